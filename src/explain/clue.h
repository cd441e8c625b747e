// A sighting with its meaning worked out: what it would mean if it were the cause.
#pragma once

#include "model/log.h"
#include "model/report.h"

typedef struct {
    const gv_sighting *seen;
    gv_code code;
    gv_ints alternatives;
    int weight;
    gv_phrase message;
    gv_variables values; // the log's facts, and over them the match's groups
    const char *topic;   // whose advice fits better than that of the code; may be NULL
} gv_clue;

typedef GV_VEC(gv_clue) gv_clues;

gv_ints gv_codes_parse(gv_arena *arena, const char *names);

// Fills in a clue whose pattern names a status. Returns false if the status is unknown.
bool gv_decode_status(gv_arena *arena, const gv_log *log, gv_clue *clue);

// These word the finding for a cause whose pattern has the handler of that name.
void gv_explain_libraries(gv_arena *arena, const gv_log *log, gv_clues clues, const gv_clue *cause,
                          gv_finding *finding);
void gv_explain_memory(gv_arena *arena, const gv_clue *cause, gv_finding *finding);

// Adds what data/topics.toml says of the finding's code: the fix if it has none, what to avoid, and the next
// step. Those of the `narrower` topic, which may be NULL, go before the code's.
void gv_add_advice(gv_arena *arena, gv_finding *finding, const char *narrower);

// Ends the next step with where to ask about that framework, which may be NULL.
void gv_add_tracker(gv_arena *arena, gv_finding *finding, const char *framework);

// Where an installer found no wheel of a framework, says whether the name, index, Python or platform is why.
void gv_explain_no_wheel(gv_arena *arena, const gv_clue *cause, gv_finding *finding);

// For a status that names no library: what its number means in each that has it.
void gv_add_status_meanings(gv_arena *arena, const char *number, gv_finding *finding);

// Every value that the log gave for the fact.
gv_strings gv_fact_values(gv_arena *arena, const gv_log *log, const char *name);

// Whether the program ran on Windows itself, and not in WSL or a container there.
bool gv_clue_is_from_windows(const gv_clue *clue);

// Puts Windows' advice in place of what holds only on Linux, and writes the commands for PowerShell.
void gv_advise_for_windows(gv_arena *arena, gv_finding *finding, const char *narrower);

// The topic of the finding's code, with the advice of the `narrower` one in place of its own.
gv_topics_row gv_advice_for(const gv_finding *finding, const char *narrower);
