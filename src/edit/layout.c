/* Lines and indents. */
#include <string.h>

#include "edit/draft.h"

const char *etho_indent_at(draft *d, uint32_t inside) {
    uint32_t start = etho_line_start(text_of(d), inside);
    return copy_of(d, (range){start, etho_skip_blanks(text_of(d), start)});
}

static const char *past_line_end(const char *at) { return at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0'); }

const char *etho_indented(draft *d, const char *text, const char *indent) {
    ARRAY(const char *) pieces = {0};
    for (const char *line = text, *end; *line; line = past_line_end(end)) {
        if (line > text && !is_line_end(*line)) (void)ARENA_PUSH(d->memory, pieces, indent);
        for (; *line == '\t'; line++) (void)ARENA_PUSH(d->memory, pieces, d->indent);
        end = line + strcspn(line, "\r\n");
        (void)ARENA_PUSH(d->memory, pieces, etho_arena_text(d->memory, line, (size_t)(end - line)));
        if (*past_line_end(end)) (void)ARENA_PUSH(d->memory, pieces, d->newline);
    }
    return ARENA_PUSH(d->memory, pieces, NULL) ? etho_joined(d->memory, pieces.items) : "";
}

const char *etho_dedented(arena *memory, const document *in, range at) {
    uint32_t line = etho_line_start(in, at.start), depth = etho_skip_blanks(in, line) - line;
    char *text = etho_arena_take(memory, at.end - at.start + 1), *end = text;
    if (!text) return "";
    for (uint32_t i = at.start; i < at.end;) {
        *end++ = in->bytes[i++];
        if (is_line_end(end[-1])) i = MIN(i + depth, etho_skip_blanks(in, i));
    }
    return text;
}

range etho_with_comments(const document *in, const etho_part *part) {
    range whole = {etho_comments_above(in, part->at.start), part->at.end};
    if (whole.start == in->first && in->bytes[whole.start + 1] != '#')
        whole.start = part->at.start; /* The file's heading. */
    uint32_t next = whole.end + (uint32_t)strspn(in->bytes + whole.end, " \t;");
    if (in->bytes[next] == '#' && etho_starts_line(in, part->at.start))
        whole.end = next + (uint32_t)strcspn(in->bytes + next, "\r\n");
    return whole;
}

/* Turns the blanks and semicolons before `at` into a line end, unless it starts a line. */
static void break_before(draft *d, uint32_t at, const char *indent) {
    const document *text = text_of(d);
    if (etho_starts_line(text, at)) return;
    uint32_t start = at;
    while (start > text->first && (is_blank(text->bytes[start - 1]) || text->bytes[start - 1] == ';')) start--;
    etho_draft_replace(d, (range){start, at}, JOINED(d->memory, d->newline, indent));
}

/* Of the `else` inside the braces of a `select`. */
static uint32_t inner_else_start(const draft *d, const part_source *select) {
    const slot_source *branches = &select->slots.items[0];
    uint32_t count = branches->shown.part_count;
    return etho_next_mark(text_of(d), count ? branches->shown.parts[count - 1].at.end : branches->inside.start, 'e');
}

static void break_braces(draft *d, const part_source *part, const slot_source *slot) {
    const char *outer = etho_indent_at(d, part->shown->at.start);
    if (is_select(part) && slot != part->slots.items) outer = etho_indent_at(d, slot->inside.start);
    const char *inner = slot->form == SLOT_FILE ? "" : JOINED(d->memory, outer, d->indent);
    for (size_t i = 0; i < part->slots.count; i++) {
        const slot_source *sharer = &part->slots.items[i];
        for (uint32_t k = 0; sharer->inside.start == slot->inside.start && k < sharer->shown.part_count; k++)
            break_before(d, sharer->shown.parts[k].at.start, inner);
    }
    if (is_select(part) && slot == part->slots.items && part->statement->otherwise)
        break_before(d, inner_else_start(d, part), inner);
    break_before(d, slot->inside.end, outer);
    etho_draft_commit(d);
}

void etho_open_up_around(draft *d, uint32_t id) {
    const part_source *part = part_now(d, id);
    const etho_part *parent = part->shown->parent;
    if (!parent || is_stopped(d)) return;
    slot_form form = part_now(d, parent->id)->slots.items[part->slot_number].form;
    if (form == SLOT_CHAIN || form == SLOT_BRACKETS)
        etho_open_up_around(d, parent->id);
    else
        etho_open_up_slot(d, parent->id, part->slot_number);
}

static void write_slot(draft *d, uint32_t id, uint32_t number) {
    const part_source *part = part_now(d, id);
    const slot_source *slot = &part->slots.items[number];
    if (is_select(part)) {
        const char *indent = JOINED(d->memory, etho_indent_at(d, part->shown->at.start), d->indent);
        etho_draft_replace(d, range_at(etho_line_start(text_of(d), part->slots.items[0].inside.end)),
                           JOINED(d->memory, indent, "else { }", d->newline));
    } else {
        etho_draft_replace(
            d, slot->inside,
            slot->form == SLOT_BRACKETS ? "()" : JOINED(d->memory, *slot->opening ? " " : "", slot->opening, " { }"));
    }
    etho_draft_commit(d);
}

void etho_open_up_slot(draft *d, uint32_t id, uint32_t number) {
    slot_source slot = part_now(d, id)->slots.items[number];
    if (slot.form != SLOT_BRACKETS && !etho_starts_line(text_of(d), part_now(d, id)->shown->at.start))
        etho_open_up_around(d, id);
    if (number && is_select(part_now(d, id))) etho_open_up_slot(d, id, 0);
    if (!slot.shown.is_written && !is_stopped(d)) write_slot(d, id, number);
    if ((slot.form == SLOT_BRACES || slot.form == SLOT_FILE) && !is_stopped(d))
        break_braces(d, part_now(d, id), &part_now(d, id)->slots.items[number]);
}
