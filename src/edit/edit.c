/* The public way in to edits: checks the request, makes it, and lets the compiler judge the result. */
#include <string.h>

#include "edit/draft.h"

typedef struct owned_change {
    etho_change shown;
    arena memory; /* Holds this too. */
} owned_change;

typedef enum requirement {
    NEEDS_TEXT = 1,
    NEEDS_SLOT = 2,
    NEEDS_BLOCK = 4,
    NEEDS_PORT = 8,
    MAY_ADD_PORT = 16
} requirement;

static const struct action {
    void (*make)(draft *d, const etho_edit *edit);
    unsigned requirements;
} actions[] = {
    [ETHO_EDIT_INSERT] = {etho_edit_insert, NEEDS_TEXT | NEEDS_SLOT},
    [ETHO_EDIT_DELETE] = {etho_edit_delete, 0},
    [ETHO_EDIT_MOVE] = {etho_edit_move, NEEDS_SLOT},
    [ETHO_EDIT_WRAP] = {etho_edit_wrap, NEEDS_TEXT},
    [ETHO_EDIT_UNWRAP] = {etho_edit_unwrap, 0},
    [ETHO_EDIT_SET] = {etho_edit_set, 0},
    [ETHO_EDIT_CONNECT] = {etho_edit_connect, NEEDS_BLOCK | NEEDS_PORT | MAY_ADD_PORT},
    [ETHO_EDIT_DISCONNECT] = {etho_edit_disconnect, NEEDS_BLOCK | NEEDS_PORT},
    [ETHO_EDIT_SET_PORT] = {etho_edit_set_port, NEEDS_BLOCK | NEEDS_PORT | MAY_ADD_PORT},
    [ETHO_EDIT_DELETE_BLOCK] = {etho_edit_delete_block, NEEDS_BLOCK},
    [ETHO_EDIT_NAME_BLOCK] = {etho_edit_name_block, NEEDS_BLOCK},
    [ETHO_EDIT_DELAY_BLOCK] = {etho_edit_delay_block, NEEDS_BLOCK},
};

static bool is_valid_block(const etho_part *part, const etho_edit *edit, unsigned needs) {
    if (edit->block >= part->block_count || (edit->action == ETHO_EDIT_CONNECT && edit->source >= part->block_count))
        return false;
    const etho_block *block = &part->blocks[edit->block];
    return !(needs & NEEDS_PORT) || edit->index < block->port_count + (needs & MAY_ADD_PORT && block->takes_more);
}

static bool is_valid_edit(const etho_structure *in, const etho_edit *edit) {
    const etho_part *part = etho_structure_part(in, edit->part);
    if (!part || (size_t)edit->action >= COUNT_OF(actions)) return false;
    unsigned needs = actions[edit->action].requirements;
    if (needs & NEEDS_BLOCK) return is_valid_block(part, edit, needs);
    if (edit->action == ETHO_EDIT_SET) return etho_part_property(part, edit->name) != NULL;
    if (edit->action == ETHO_EDIT_MOVE && !etho_structure_part(in, edit->source)) return false;
    if (edit->action == ETHO_EDIT_INSERT && starts_chain(part, edit->name)) return edit->text;
    bool names_slot = needs & NEEDS_SLOT || (edit->action == ETHO_EDIT_DELETE && edit->name);
    return (!names_slot || etho_part_slot(part, edit->name)) && (edit->text || !(needs & NEEDS_TEXT));
}

/* The first error of `after` whose message `before` does not have as often. */
static const char *new_error(arena *memory, const etho_diagnostics *before, const etho_diagnostics *after) {
    bool *is_matched = ARENA_NEW(memory, bool, etho_diagnostics_count(before));
    for (uint32_t i = 0; is_matched && i < etho_diagnostics_count(after); i++) {
        const etho_diagnostic *found = etho_diagnostics_at(after, i);
        uint32_t k = 0, count = etho_diagnostics_count(before);
        while (k < count && (is_matched[k] || strcmp(etho_diagnostics_at(before, k)->message, found->message) != 0))
            k++;
        if (k < count)
            is_matched[k] = true;
        else if (found->is_error)
            return JOINED(memory, found->message);
    }
    return NULL;
}

static uint32_t count_errors(const etho_diagnostics *among) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < etho_diagnostics_count(among); i++) count += etho_diagnostics_at(among, i)->is_error;
    return count;
}

/* Putting one error right may bring out another that it hid, so only a rise in their number is refused. */
static void judge(draft *d, bool allows_errors) {
    if (is_stopped(d) || d->now == d->original || (allows_errors && !d->now->file->has_errors)) return;
    const etho_diagnostics *before = etho_analysis_diagnostics(d->original->analysis);
    const etho_diagnostics *after = etho_analysis_diagnostics(d->now->analysis);
    if (d->now->file->has_errors || count_errors(after) > count_errors(before))
        d->refusal = new_error(d->memory, before, after);
}

/* If no way works, the refusal is that of the first, which is the plainest. */
static void make_change(arena *memory, const etho_structure *in, const etho_edit *edit, etho_change *change) {
    const char *refusal = in->file->has_errors ? "the text has a syntax error, which has to be put right first" : NULL;
    uint32_t start = etho_structure_part(in, edit->part)->at.start;
    for (uint32_t way = 0, ways = !refusal; way < ways && !memory->failed && !change->text; way++) {
        draft d = etho_draft_start(memory, in, way);
        d.focus = start;
        actions[edit->action].make(&d, edit);
        judge(&d, edit->allows_errors);
        if (!is_stopped(&d)) etho_draft_describe(&d, change);
        if (!refusal) refusal = d.refusal;
        ways = d.way_count;
        etho_draft_end(&d);
    }
    if (change->text) return;
    *change = (etho_change){refusal,         0,    NULL, etho_text_in(memory, &in->text, (range){0, in->text.length}),
                            in->text.length, start};
}

etho_status etho_structure_edit(const etho_structure *structure, const etho_edit *edit, etho_change **change) {
    if (change) *change = NULL;
    if (!change || !edit || !is_valid_edit(structure, edit)) return ETHO_ERR_ARGUMENT;
    arena memory = {.allocator = structure->def.allocator};
    owned_change *made = ARENA_NEW(&memory, owned_change, 1);
    if (made) make_change(&memory, structure, edit, &made->shown);
    if (!made || memory.failed) {
        etho_arena_free(&memory);
        return ETHO_ERR_MEMORY;
    }
    made->memory = memory;
    *change = &made->shown;
    return ETHO_OK;
}

void etho_change_free(etho_change *change) {
    if (!change) return;
    arena memory = ((owned_change *)change)->memory;
    etho_arena_free(&memory);
}

etho_status etho_structure_copy(etho_structure *structure, uint32_t part, uint32_t block, const char **text) {
    const etho_part *copied = etho_structure_part(structure, part);
    if (!copied || !text || (block != ETHO_NO_BLOCK && block >= copied->block_count)) return ETHO_ERR_ARGUMENT;
    arena *memory = &structure->memory;
    const block_source *of = block == ETHO_NO_BLOCK ? NULL : &source_of(structure, copied)->blocks.items[block];
    bool is_line =
        of && !of->driver && of->shown.line != copied && (of->shown.name || of->shown.sort == ETHO_BLOCK_OUTPUT);
    if (of && !is_line)
        *text = JOINED(memory, of->driver ? "block " : "let ",
                       LOOSE_STEM "_1 = ", etho_block_text(memory, &structure->text, of));
    else
        *text =
            etho_dedented(memory, &structure->text, etho_with_comments(&structure->text, of ? of->shown.line : copied));
    return memory->failed ? ETHO_ERR_MEMORY : ETHO_OK;
}
