// The dynamic symbols of an ELF file, found through its hash table as the loader finds them.
#pragma once

#include "parse/elf.h"

// A symbol that a file expects another to define.
typedef struct {
    uint32_t index, hash;
    const char *name;
    const gv_symbol_version *version; // NULL when any will do
} gv_import;

enum { GV_IMPORT_BATCH = 128 };

// Imports that are looked up together, which is faster than one by one.
typedef struct {
    size_t count;
    gv_import at[GV_IMPORT_BATCH];
} gv_import_batch;

typedef enum { GV_BOUND_NEVER, GV_BOUND_AT_CALL, GV_BOUND_AT_LOAD } gv_binding;

// How many entries of the symbol table can be imports.
uint32_t gv_elf_import_limit(const gv_elf *elf);

// Fills `import` and returns true if the entry is one that must be found. Weak ones need not be.
bool gv_elf_import(const gv_elf *elf, uint32_t index, gv_import *import);

// When the loader looks up each entry below the import limit, as a gv_binding. This reads every relocation,
// so ask only once a symbol is missing.
const uint8_t *gv_elf_bindings(gv_arena *arena, const gv_elf *elf);

// Leaves in the batch, in their order, the imports that the file does not define.
void gv_elf_drop_satisfied(const gv_elf *elf, gv_import_batch *batch);

bool gv_elf_defines(const gv_elf *elf, const char *symbol, const char *version);
bool gv_elf_defines_version(const gv_elf *elf, const char *version);

// The code or data of an exported symbol; no data when the file does not define it.
gv_bytes gv_elf_symbol_bytes(const gv_elf *elf, const char *symbol);
