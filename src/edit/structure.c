/* The public way in to a structure. */
#include "edit/structure.h"

#include <string.h>

#include "syntax/parse.h"

enum { TEXT_COPIES = 3 }; /* Two, and their indexes. */

static bool parse_source(etho_structure *into, const char *name, const char *text, size_t length) {
    if (!etho_document_start(&into->memory, &into->text, name, text, length)) return false;
    reporter errors = {.allocator = into->memory.allocator, .sources = into->text.sources};
    into->file = etho_parse(&into->memory, &errors, into->text.sources.items[0]);
    reporter_hand_over(&errors, NULL);
    if (!into->file) return false;
    into->text.comments = into->file->comments.items;
    into->text.comment_count = into->file->comments.count;
    return true;
}

static etho_status read_source(etho_structure *into, const char *name, const char *text, size_t length) {
    etho_part *file = parse_source(into, name, text, length) ? ARENA_NEW(&into->memory, etho_part, 1) : NULL;
    etho_status status = file && !into->memory.failed ? etho_find_meanings(into) : ETHO_ERR_MEMORY;
    if (status != ETHO_OK) return status;
    etho_read_declarations(into, file);
    return into->memory.failed ? ETHO_ERR_MEMORY : answer_status(into->analysis);
}

etho_status etho_structure_read_used(const etho_compile_def *def, const char *first, const char *name, const char *text,
                                     size_t length, etho_structure **structure) {
    etho_compile_def defaults = etho_compile_def_default();
    if (!def) def = &defaults;
    if (structure) *structure = NULL;
    if (!structure || !name || (length && !text) || def->size != sizeof *def ||
        !def->allocator.allocate != !def->allocator.release)
        return ETHO_ERR_ARGUMENT;
    if (first && !def->files.read) return ETHO_ERR_ARGUMENT;
    if (length > def->max_source_bytes) return ETHO_ERR_LIMIT;

    /* A part takes a hundred times its text, and nested expressions each keep a copy of theirs. */
    int64_t allowance = ((int64_t)ETHO_MAX_STRUCTURE_MIB << 20) + (int64_t)length * TEXT_COPIES;
    arena memory = {.allocator = def->allocator, .allowance = &allowance};
    etho_structure *made = ARENA_NEW(&memory, etho_structure, 1);
    if (!made) return ETHO_ERR_MEMORY;
    *made = (etho_structure){.memory = memory, .def = *def};
    if (first && !same_text(first, name)) made->first = JOINED(&made->memory, first);
    etho_status status = read_source(made, name, text ? text : "", length);
    made->memory.allowance = NULL;
    if (allowance < 0) status = ETHO_ERR_LIMIT;
    if (status != ETHO_OK) {
        etho_structure_free(made);
        return status;
    }
    *structure = made;
    return ETHO_OK;
}

etho_status etho_structure_read(const etho_compile_def *def, const char *name, const char *text, size_t length,
                                etho_structure **structure) {
    return etho_structure_read_used(def, NULL, name, text, length, structure);
}

void etho_structure_free(etho_structure *structure) {
    if (!structure) return;
    etho_analysis_free(structure->analysis);
    arena memory = structure->memory;
    etho_arena_free(&memory);
}

const etho_part *etho_structure_part(const etho_structure *structure, uint32_t id) {
    return structure && id < structure->parts.count ? structure->parts.items[id]->shown : NULL;
}

bool etho_structure_is_whole(const etho_structure *structure) { return structure && !structure->file->has_errors; }

const etho_property *etho_part_property(const etho_part *part, const char *name) {
    for (uint32_t i = 0; part && name && i < part->property_count; i++)
        if (!strcmp(part->properties[i].name, name)) return &part->properties[i];
    return NULL;
}

const etho_slot *etho_part_slot(const etho_part *part, const char *name) {
    for (uint32_t i = 0; part && name && i < part->slot_count; i++)
        if (!strcmp(part->slots[i].name, name)) return &part->slots[i];
    return NULL;
}
