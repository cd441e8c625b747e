#include "parse/wrappers.h"

#include "base/path.h"

gv_strings gv_strings_from(gv_strings words, size_t first) {
    first = first < words.count ? first : words.count;
    return (gv_strings){first < words.count ? words.at + first : NULL, words.count - first,
                        words.count - first};
}

gv_strings gv_past_options(gv_strings words, const char *valued) {
    while (words.count && gv_starts(words.at[0], "-"))
        words = gv_strings_from(words, gv_glob_any(valued, words.at[0]) ? 2 : 1);
    return words;
}

bool gv_is_assignment(const char *word) {
    size_t length = 0;
    while (gv_is_alnum(word[length]) || word[length] == '_')
        length++;
    return length && word[length + (word[length] == '+')] == '=';
}

bool gv_unwrap(gv_strings words, gv_strings *command) {
    const struct {
        const char *names, *valued;
        size_t operands; // before the command
    } wrappers[] = {
        {"nohup command setsid catatonit nvidia_entrypoint.sh", "", 0},
        {"exec", "-a", 0},
        {"env", "-u --unset -C --chdir", 0},
        {"time", "-f --format -o --output", 0},
        {"tini tini-static", "-p -e", 0},
        {"dumb-init", "-r --rewrite", 0},
        {"nice ionice", "-n --adjustment -c --class --classdata", 0},
        {"stdbuf", "-i -o -e --input --output --error", 0},
        {"numactl", "-[NmCipPw] --*bind --*interleave --preferred --preferred-many", 0},
        {"timeout", "-s --signal -k --kill-after", 1},
        {"taskset chrt gosu su-exec s6-setuidgid", "", 1},
    };
    for (size_t i = 0; i < GV_COUNT(wrappers); i++) {
        if (gv_glob_any(wrappers[i].names, gv_path_name(words.at[0]))) {
            gv_strings operands = gv_past_options(gv_strings_from(words, 1), wrappers[i].valued);
            *command = gv_strings_from(operands, wrappers[i].operands);
            return true;
        }
    }
    return false;
}

// A name alone is no command: `ln -s python3 python` starts nothing.
gv_strings gv_command_among(gv_strings arguments) {
    for (; arguments.count > 1; arguments = gv_strings_from(arguments, 1)) {
        const char *name = gv_path_name(arguments.at[0]);
        const char *next = arguments.at[1];
        if ((gv_glob_any("python python3 python3.[0-9]*", name) && gv_glob_any("*.py -[muIOB]*", next)) ||
            (gv_equal(name, "env") && gv_is_assignment(next)) ||
            (gv_glob_any("sh bash", name) && gv_glob_any("*.sh -c -[a-z]c", next)))
            return arguments;
    }
    return (gv_strings){0};
}
