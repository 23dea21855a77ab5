/* Adding, removing and moving the parts in a slot. */
#include <string.h>

#include "edit/draft.h"

static bool has_lines(const slot_source *slot) { return slot->form == SLOT_BRACES || slot->form == SLOT_FILE; }

static const slot_source *slot_around(const draft *d, const etho_part *part) {
    return &part_now(d, part->parent->id)->slots.items[part_now(d, part->id)->slot_number];
}

static uint32_t next_line(const document *in, uint32_t inside) {
    inside += (uint32_t)strcspn(in->bytes + inside, "\r\n");
    return inside + (in->bytes[inside] == '\r' && in->bytes[inside + 1] == '\n' ? 2 : inside < in->length);
}

/* The start of the line before which a new part goes. */
static uint32_t line_for(const document *in, const part_source *part, const slot_source *slot, uint32_t index) {
    const etho_part *parts = slot->shown.parts;
    if (index < slot->shown.part_count) return etho_line_start(in, etho_with_comments(in, &parts[index]).start);
    if (index) return next_line(in, parts[index - 1].at.end);
    bool comes_first = !strcmp(slot->shown.name, "transitions") || (is_select(part) && slot == part->slots.items);
    return comes_first ? next_line(in, slot->inside.start) : etho_line_start(in, slot->inside.end);
}

/* Past the comments that a text starts with. */
static size_t code_start(const char *text) {
    document plain = {.bytes = text};
    return etho_next_token(&plain, 0);
}

static void insert_lines(draft *d, const part_source *part, const slot_source *slot, uint32_t index, const char *text) {
    uint32_t count = slot->shown.part_count, at = line_for(text_of(d), part, slot, index);
    const char *indent =
        count ? etho_indent_at(d, slot->shown.parts[MIN(index, count - 1)].at.start)
              : JOINED(d->memory, etho_indent_at(d, slot->inside.end), slot->form == SLOT_FILE ? "" : d->indent);
    bool stands_apart =
        count && strchr(text, '\n') && (slot->form == SLOT_FILE || !strcmp(slot->shown.name, "members"));
    const char *lines =
        JOINED(d->memory, stands_apart && index >= count ? d->newline : "", indent, etho_indented(d, text, indent),
               d->newline, stands_apart && index < count ? d->newline : "");
    etho_draft_focus_on(d, range_at(at), lines, code_start(lines));
}

void etho_note_insert(draft *d, const part_source *part, uint32_t number, uint32_t index, const char *text) {
    const slot_source *slot = &part->slots.items[number];
    uint32_t count = slot->shown.part_count;
    index = MIN(index, count);
    if (has_lines(slot)) {
        insert_lines(d, part, slot, index, text);
        return;
    }
    const char *between = !count ? "" : slot->form == SLOT_CHAIN ? " else " : ", ";
    text = etho_indented(d, text, etho_indent_at(d, part->shown->at.start));
    if (index < count)
        etho_draft_focus_on(d, range_at(slot->shown.parts[index].at.start), JOINED(d->memory, text, between), 0);
    else
        etho_draft_focus_on(d, range_at(count ? slot->shown.parts[count - 1].at.end : slot->inside.start),
                            JOINED(d->memory, between, text), strlen(between));
}

static bool is_empty_line(const document *in, uint32_t start) {
    return is_line_end(in->bytes[etho_skip_blanks(in, start)]);
}

/* With a blank line, if two would otherwise meet, or one would end the braces. */
static range whole_lines(const document *in, range part) {
    range lines = {etho_line_start(in, part.start), next_line(in, part.end)};
    uint32_t above = lines.start > in->first ? etho_line_start(in, lines.start - 1) : lines.start;
    bool is_last = lines.end == in->length || in->bytes[etho_skip_blanks(in, lines.end)] == '}';
    if (is_empty_line(in, above) && (is_last || is_empty_line(in, lines.end))) lines.start = above;
    return lines;
}

static range room_of(const document *in, const etho_part *part) {
    range at = etho_with_comments(in, part);
    uint32_t next = at.end + (uint32_t)strspn(in->bytes + at.end, " \t;");
    bool ends_line = next == in->length || is_line_end(in->bytes[next]);
    if (ends_line && etho_starts_line(in, at.start)) return whole_lines(in, at);
    if (!ends_line && in->bytes[next] != '}' && in->bytes[next] != '#') return (range){at.start, next};
    while (is_blank(in->bytes[at.start - 1]) || in->bytes[at.start - 1] == ';') at.start--;
    return at;
}

void etho_note_removal(draft *d, const etho_part *part) {
    const slot_source *slot = slot_around(d, part);
    uint32_t index = part_now(d, part->id)->index;
    range at = range_within(part->at);
    if (has_lines(slot))
        at = room_of(text_of(d), part);
    else if (index)
        at.start = part[-1].at.end;
    else
        at.end = slot->shown.part_count > 1 ? part[1].at.start : slot->inside.end;
    etho_draft_replace(d, at, "");
}

static const char *contents_of(const slot_source *slot) {
    return holds_statements(&slot->shown) ? "body" : slot->shown.name;
}

/* Where a name that is declared in this slot of `part` could meet another. */
static range scope_of(const etho_part *part, const char *slot) {
    bool is_local = holds_statements(etho_part_slot(part, slot));
    while (is_local && part->parent && !etho_part_slot(part->parent, "members") && part->parent->parent)
        part = part->parent;
    return range_within(part->at);
}

static bool starts_part_in(const draft *d, uint32_t start, const char *slot) {
    for (size_t i = 1; i < d->now->parts.count; i++) {
        const etho_part *part = d->now->parts.items[i]->shown;
        if (part->at.start == start && !strcmp(contents_of(slot_around(d, part)), slot)) return true;
    }
    return false;
}

static void commit_insert(draft *d, const char *contents) {
    if (etho_draft_commit(d) && !d->now->file->has_errors && !starts_part_in(d, d->focus, contents))
        etho_draft_refuse(d, "this does not belong here");
}

static void insert_second_branch(draft *d, const etho_edit *edit) {
    static const char between[] = " else ";
    const part_source *part = part_now(d, edit->part);
    uint32_t start = part->shown->at.start, end = part->slots.items->inside.end + 1;
    const char *branch = etho_trimmed(d, edit->text);
    if (!branch) return;
    branch = etho_indented(d, branch, etho_indent_at(d, start));
    if (edit->index)
        etho_draft_focus_on(d, range_at(end), JOINED(d->memory, between, branch), strlen(between));
    else
        etho_draft_focus_on(d, range_at(start), JOINED(d->memory, branch, between), 0);
    commit_insert(d, "branches");
}

static void insert_in_slot(draft *d, const etho_edit *edit) {
    uint32_t slot = slot_number(part_now(d, edit->part)->shown, edit->name);
    etho_open_up_slot(d, edit->part, slot);
    etho_open_up_for_extras(d, edit->part, edit->extras);
    if (is_stopped(d)) return;
    const part_source *part = part_now(d, edit->part);
    const char *contents = contents_of(&part->slots.items[slot]);
    const char *text =
        etho_with_free_names(d, scope_of(part->shown, edit->name), edit->text + strspn(edit->text, " \t\r\n"));
    etho_note_extras(d, part->shown, edit->extras);
    if (text[code_start(text)]) {
        etho_note_insert(d, part, slot, edit->index, text);
        commit_insert(d, contents);
    } else {
        etho_draft_commit(d);
    }
}

void etho_edit_insert(draft *d, const etho_edit *edit) {
    (starts_chain(part_now(d, edit->part)->shown, edit->name) ? insert_second_branch : insert_in_slot)(d, edit);
}

static void remove_transitions_to(draft *d, const etho_part *holder, const char *state) {
    const etho_slot *transitions = etho_part_slot(holder, "transitions");
    for (uint32_t i = 0; i < transitions->part_count; i++) {
        const etho_part *each = &transitions->parts[i];
        if (each->name && !strcmp(each->name, state)) etho_note_removal(d, each);
    }
}

static void remove_else(draft *d, const part_source *part, uint32_t number) {
    const slot_source *slot = &part->slots.items[number], *before = slot - 1;
    if (!number || strcmp(slot->shown.name, "else") != 0) etho_draft_refuse(d, "only an 'else' can be left out");
    if (d->refusal || !slot->shown.is_written) return;
    const etho_part *last = before->shown.part_count ? &before->shown.parts[before->shown.part_count - 1] : NULL;
    bool has_braces = before->form == SLOT_BRACES && !is_select(part);
    uint32_t from = has_braces ? before->inside.end : last ? last->at.end : before->inside.start;
    etho_part written = {.at = {etho_next_mark(text_of(d), from, 'e'), slot->inside.end + 1, 0, 0}};
    range at = {etho_back_over_blanks(text_of(d), written.at.start), written.at.end};
    etho_draft_replace(d, etho_starts_line(text_of(d), at.start) ? room_of(text_of(d), &written) : at, "");
}

void etho_edit_delete(draft *d, const etho_edit *edit) {
    const part_source *part = part_now(d, edit->part);
    const etho_part *shown = part->shown, *parent = shown->parent;
    if (edit->name) {
        remove_else(d, part, slot_number(shown, edit->name));
    } else if (!parent) {
        etho_draft_refuse(d, "the file itself cannot be deleted");
    } else {
        d->focus = parent->at.start;
        etho_note_removal(d, shown);
        const etho_slot *states = strcmp(shown->kind, "state") ? NULL : etho_part_slot(parent, "states");
        if (states) remove_transitions_to(d, parent, shown->name);
        for (uint32_t i = 0; states && i < states->part_count; i++) {
            if (&states->parts[i] != shown) remove_transitions_to(d, &states->parts[i], shown->name);
        }
    }
    etho_draft_commit(d);
}

void etho_edit_move(draft *d, const etho_edit *edit) {
    const part_source *moved = part_now(d, edit->source), *target = part_now(d, edit->part);
    uint32_t slot = slot_number(target->shown, edit->name);
    d->focus = moved->shown->at.start;
    for (const etho_part *each = target->shown; each; each = each->parent) {
        if (each == moved->shown) etho_draft_refuse(d, "nothing can be moved into itself");
    }
    if (d->refusal) return;
    if (strcmp(contents_of(slot_around(d, moved->shown)), contents_of(&target->slots.items[slot])) != 0)
        etho_draft_refuse(d, "this does not belong here");
    uint32_t index = MIN(edit->index, target->shown->slots[slot].part_count);
    bool is_sibling = moved->shown->parent == target->shown && moved->slot_number == slot;
    if (is_sibling && (index == moved->index || index == moved->index + 1)) return;
    etho_open_up_slot(d, edit->part, slot);
    if (is_stopped(d)) return;
    const etho_part *shown = part_now(d, edit->source)->shown;
    range whole = has_lines(slot_around(d, shown)) ? etho_with_comments(text_of(d), shown) : range_within(shown->at);
    etho_note_insert(d, part_now(d, edit->part), slot, index, etho_dedented(d->memory, text_of(d), whole));
    etho_note_removal(d, shown);
    etho_draft_commit(d);
}
