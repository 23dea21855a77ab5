/* Putting a statement inside another, and taking that away again. */
#include <string.h>

#include "edit/draft.h"

static bool is_statement(const draft *d, const etho_part *part) {
    return part->parent && holds_statements(&part->parent->slots[part_now(d, part->id)->slot_number]);
}

/* The tabs that start the last line of `head`. */
static const char *last_indent(draft *d, const char *head) {
    const char *line = strrchr(head, '\n'),
               *tabs = line ? etho_arena_text(d->memory, line + 1, strspn(line + 1, "\t")) : "";
    return tabs ? etho_indented(d, tabs, "") : "";
}

void etho_edit_wrap(draft *d, const etho_edit *edit) {
    const char *open = etho_empty_braces(edit->text);
    if (!open) etho_draft_refuse(d, "this holds no statements");
    if (!is_statement(d, part_now(d, edit->part)->shown)) etho_draft_refuse(d, "only a statement can be wrapped");
    etho_open_up_around(d, edit->part);
    etho_open_up_for_extras(d, edit->part, edit->extras);
    const char *head = open ? etho_arena_text(d->memory, edit->text, (size_t)(open + 1 - edit->text)) : NULL;
    if (!head || is_stopped(d)) return;

    const document *text = text_of(d);
    const etho_part *part = part_now(d, edit->part)->shown;
    range whole = etho_with_comments(text, part);
    const char *outer = etho_indent_at(d, whole.start), *closing = last_indent(d, head);
    const char *deeper = JOINED(d->memory, closing, d->indent);
    etho_note_extras(d, part, edit->extras);
    etho_draft_focus_on(d, range_at(whole.start),
                        JOINED(d->memory, etho_indented(d, head, outer), d->newline, outer, deeper), 0);
    for (uint32_t at = whole.start + 1; at < whole.end; at++) {
        if (is_line_end(text->bytes[at - 1]) && !is_line_end(text->bytes[at]))
            etho_draft_replace(d, range_at(at), deeper);
    }
    etho_draft_replace(d, range_at(whole.end),
                       JOINED(d->memory, d->newline, outer, closing, etho_indented(d, strchr(open, '}'), outer)));
    etho_draft_commit(d);
}

static const slot_source *only_filled_slot(const part_source *part) {
    const slot_source *found = NULL;
    for (size_t i = 0; i < part->slots.count; i++) {
        if (!part->slots.items[i].shown.part_count) continue;
        if (found) return NULL;
        found = &part->slots.items[i];
    }
    return found && holds_statements(&found->shown) ? found : NULL;
}

void etho_edit_unwrap(draft *d, const etho_edit *edit) {
    const part_source *part = part_now(d, edit->part);
    const slot_source *slot = only_filled_slot(part);
    if (!slot || !is_statement(d, part->shown)) {
        etho_draft_refuse(d, "only a statement with one list of statements in it can be unwrapped");
        return;
    }
    uint32_t number = (uint32_t)(slot - part->slots.items);
    etho_open_up_around(d, edit->part);
    etho_open_up_slot(d, edit->part, number);
    if (is_stopped(d)) return;
    part = part_now(d, edit->part);
    const document *text = text_of(d);
    range inside = part->slots.items[number].inside;
    inside.start += (uint32_t)strspn(text->bytes + inside.start, " \t\r\n;");
    while (is_blank(text->bytes[inside.end - 1]) || is_line_end(text->bytes[inside.end - 1])) inside.end--;
    const char *lines = etho_dedented(d->memory, text, inside);
    etho_draft_focus_on(d, range_within(part->shown->at),
                        etho_indented(d, lines, etho_indent_at(d, part->shown->at.start)), 0);
    if (etho_draft_commit(d)) d->focus = etho_next_token(text_of(d), d->focus);
}
