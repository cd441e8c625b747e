// CUDA_VISIBLE_DEVICES, as the CUDA Programming Guide defines it: the list ends at its first invalid entry.
#include "rules/case.h"
#include "rules/commands.h"

// CUDA numbers the fastest GPU first unless told otherwise. Capability stands in for speed here.
static gv_ints numbering(const gv_case *state, const bool *visible) {
    const gv_machine *machine = &state->facts->machine;
    gv_ints order = {0};
    for (size_t i = 0; i < machine->gpus.count; i++) {
        if (!visible[i])
            continue;
        GV_PUSH(state->arena, order, (int)i);
        for (size_t at = order.count - 1; at > 0 && !gv_equal(machine->device_order, "PCI_BUS_ID") &&
                                          machine->gpus.at[order.at[at - 1]].sm < machine->gpus.at[i].sm;
             at--) {
            order.at[at] = order.at[at - 1];
            order.at[at - 1] = (int)i;
        }
    }
    return order;
}

enum { INVALID = -1, UNKNOWABLE = -2 };

static int gpu_named(const gv_machine *machine, gv_ints order, const char *entry) {
    // CUDA reads the number that an entry starts with.
    if (gv_is_digit(*entry))
        return order.at && (size_t)gv_number(entry) < order.count ? order.at[gv_number(entry)] : INVALID;
    // MIG came with Ampere, and no GeForce has it.
    bool partitions = !order.count;
    GV_EACH (index, order) {
        const gv_gpu *gpu = &machine->gpus.at[*index];
        partitions = partitions || (gpu->market != GV_MARKET_CONSUMER && (!gpu->sm || gpu->sm >= 80));
    }
    if (gv_starts(entry, "MIG-"))
        return partitions ? UNKNOWABLE : INVALID;
    int found = INVALID;
    GV_EACH (index, order) {
        const char *uuid = machine->gpus.at[*index].uuid;
        if (gv_starts(entry, "GPU-") && (!uuid || gv_starts(uuid, entry)))
            found = uuid && found == INVALID ? *index : UNKNOWABLE;
    }
    return found;
}

// NULL unless the script's value replaces the one that it is started with. On Windows, Python removes a
// variable that is given an empty value.
static const gv_script_devices *set_by_script(const gv_facts *facts) {
    const gv_script_devices *own = &facts->script.devices;
    return own->value && facts->script.path && !(own->yields && facts->machine.visible_devices) &&
                   (*own->value || !gv_on_windows(facts))
               ? own
               : NULL;
}

static const char *value_in_force(const gv_facts *facts) {
    const gv_script_devices *own = set_by_script(facts);
    return own && !own->unsure ? own->value : facts->machine.visible_devices;
}

static void hidden(gv_case *state, gv_phrase message, size_t count) {
    gv_arena *arena = state->arena;
    gv_finding *finding = gv_case_error(state, GV_DEVICE_HIDDEN, GV_LOSES_GPU, message);
    if (count)
        gv_case_evidence(state, finding,
                         GV_SAY(arena, devices_available, .last = gv_decimal(arena, (long long)count - 1)));
    const gv_script_devices *own = set_by_script(state->facts);
    if (own && !own->unsure) {
        finding->file = state->facts->script.path;
        finding->line = own->line;
        gv_finding_fix(
            arena, finding,
            GV_SAY(arena, fix_script_devices, .path = finding->file, .line = gv_decimal(arena, own->line)),
            NULL);
    } else {
        gv_finding_fix(arena, finding, GV_SAY(arena, fix_unset_devices),
                       gv_act_set(state, "CUDA_VISIBLE_DEVICES", "").command);
    }
    gv_case_futile(state, finding, GV_SAY(arena, futile_reinstall));
    state->machine_failed = true;
}

// A program counts from 0 in the variable's order, whatever the numbers there.
static void note_renumbering(gv_case *state, gv_ints order, gv_ints listed) {
    gv_arena *arena = state->arena;
    gv_strings pairs = {0};
    bool differs = false;
    for (size_t i = 0; i < listed.count && i < order.count; i++) {
        const gv_gpu *gpu = &state->facts->machine.gpus.at[listed.at[i]];
        differs = differs || listed.at[i] != order.at[i];
        GV_PUSH(arena, pairs,
                gv_format(arena, "cuda:%zu = %s%s%s", i, gv_gpu_label(arena, gpu), gpu->bus ? " " : "",
                          gpu->bus ? gpu->bus : ""));
    }
    if (differs)
        gv_case_note(state, GV_DEVICE_HIDDEN,
                     GV_SAY(arena, devices_renumbered, .value = value_in_force(state->facts),
                            .numbers = gv_join(arena, pairs, ", ")));
}

void gv_rule_visible_devices(gv_case *state, bool *visible) {
    gv_arena *arena = state->arena;
    const gv_machine *machine = &state->facts->machine;
    const char *value = value_in_force(state->facts);
    const gv_script_devices *own = set_by_script(state->facts);
    if (own && own->unsure && !state->machine_failed && (!*own->value || *own->value == '-'))
        gv_case_doubt(state, GV_SAY(arena, script_may_hide, .path = state->facts->script.path,
                                    .line = gv_decimal(arena, own->line), .value = own->value));
    if (!value || state->machine_failed)
        return;
    gv_ints order = numbering(state, visible);
    gv_strings entries = gv_split(arena, value, ",");
    bool *chosen = gv_alloc(arena, machine->gpus.count + 1);
    const char *invalid = NULL;
    bool repeated = false;
    gv_ints listed = {0};
    for (size_t i = 0; i < entries.count && !invalid; i++) {
        const char *entry = gv_trim(arena, entries.at[i]);
        int gpu = !order.count && (gv_is_digit(*entry) || gv_starts(entry, "GPU-"))
                      ? UNKNOWABLE
                      : gpu_named(machine, order, entry);
        if (gpu == UNKNOWABLE)
            return;
        if (gpu == INVALID && i == 0) {
            hidden(state, GV_SAY(arena, devices_hidden, .value = value), order.count);
            break;
        }
        invalid = gpu == INVALID ? entry : NULL;
        repeated = repeated || (gpu != INVALID && chosen[gpu]);
        chosen[gpu == INVALID ? machine->gpus.count : (size_t)gpu] = true;
        if (gpu != INVALID)
            GV_PUSH(arena, listed, gpu);
    }
    if (repeated)
        hidden(state, GV_SAY(arena, devices_repeated, .value = value), order.count);
    else if (invalid && *invalid && !gv_equal(invalid, "-1"))
        gv_case_warning(state, GV_DEVICE_HIDDEN,
                        GV_SAY(arena, devices_cut, .value = value, .entry = invalid));
    else
        note_renumbering(state, order, listed);
    for (size_t i = 0; i < machine->gpus.count; i++)
        visible[i] = chosen[i] && !repeated;
}
