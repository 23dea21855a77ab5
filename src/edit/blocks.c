/* Edits of a circuit's blocks as a whole. */
#include <string.h>

#include "edit/board.h"

void etho_open_up_lines(draft *d, uint32_t circuit) {
    etho_open_up_slot(d, circuit, slot_number(part_now(d, circuit)->shown, "lines"));
}

static void cut_wires_from(draft *d, uint32_t circuit, uint32_t source) {
    const block_list *blocks = &part_now(d, circuit)->blocks;
    for (uint32_t i = 0; i < blocks->count; i++) {
        const etho_block *reader = &blocks->items[i].shown;
        for (uint32_t port = 0; port < reader->port_count; port++) {
            if (reader->ports[port].from == source) etho_note_neutral(d, circuit, i, port);
        }
    }
}

static void keep_operations_before(draft *d, uint32_t circuit, const block_source *block) {
    for (uint32_t port = 0; port < block->shown.port_count; port++) {
        uint32_t from = block->shown.ports[port].from;
        if (from != ETHO_NO_BLOCK && block_now(d, circuit, from)->is_nested)
            etho_note_kept_source(d, circuit, block, port);
    }
}

void etho_edit_delete_block(draft *d, const etho_edit *edit) {
    const block_source *block = block_now(d, edit->part, edit->block);
    if (block->shown.sort == ETHO_BLOCK_OUTPUT && block->shown.line->id == edit->part)
        etho_draft_refuse(d, "a named circuit keeps its result");
    etho_open_up_lines(d, edit->part);
    if (is_stopped(d)) return;
    cut_wires_from(d, edit->part, edit->block);
    /* Named blocks come first, so this one keeps its number; and what fed back from it is gone before it is copied. */
    if (block->shown.name && !etho_draft_commit(d)) return;
    block = block_now(d, edit->part, edit->block);
    keep_operations_before(d, edit->part, block);
    if (block->shown.name || block->shown.sort == ETHO_BLOCK_OUTPUT) etho_note_removal(d, block->shown.line);
    if (block->driver) etho_note_removal(d, block->driver);
    etho_draft_commit(d);
}

static void give_own_line(draft *d, const etho_edit *edit, const char *word, const char *name) {
    if (!block_now(d, edit->part, edit->block)->is_nested)
        etho_draft_refuse(d, "this stands for a variable, which has its own name");
    etho_open_up_lines(d, edit->part);
    if (is_stopped(d)) return;
    const block_source *block = block_now(d, edit->part, edit->block);
    etho_draft_replace(d, range_within(block->shown.at), etho_note_own_line(d, edit->part, block, word, name));
    etho_draft_commit(d);
}

void etho_edit_name_block(draft *d, const etho_edit *edit) {
    const etho_block *block = &block_now(d, edit->part, edit->block)->shown;
    const part_source *line = part_now(d, block->line->id);
    const char *name = etho_trimmed(d, edit->text);
    if (block->name && name)
        etho_rename(d, line, etho_find_setting(line, "name"), name);
    else if (etho_check_new_name(d, range_within(part_now(d, edit->part)->shown->at), name))
        give_own_line(d, edit, "let", name);
}

void etho_edit_delay_block(draft *d, const etho_edit *edit) {
    const etho_block *block = &block_now(d, edit->part, edit->block)->shown;
    if (!block->name) {
        give_own_line(d, edit, "block", NULL);
        return;
    }
    uint32_t start = block->line->at.start;
    etho_draft_replace(d, (range){start, etho_word_end(text_of(d), start)}, block->is_delayed ? "let" : "block");
    etho_draft_commit(d);
}
