#include "edit/draft.h"

#include <stdlib.h>
#include <string.h>

#define NEW_BYTE UINT32_MAX

static const char *newline_of(const document *in) {
    const char *first = in->bytes + strcspn(in->bytes, "\r\n");
    return first[0] != '\r' ? "\n" : first[1] == '\n' ? "\r\n" : "\r";
}

/* That of the first member or statement which starts a line one level in. */
static const char *indent_of(arena *memory, const etho_structure *in) {
    for (size_t i = 1; i < in->parts.count; i++) {
        const part_source *part = in->parts.items[i];
        range before = {etho_line_start(&in->text, part->shown->at.start), part->shown->at.start};
        bool is_inside = part->shown->parent->parent && strcmp(part->shown->kind, "parameter") != 0;
        if (is_inside && before.end > before.start && etho_starts_line(&in->text, before.end))
            return etho_text_in(memory, &in->text, before);
    }
    return "    ";
}

draft etho_draft_start(arena *memory, const etho_structure *original, uint32_t way) {
    return (draft){.memory = memory,
                   .original = original,
                   .now = original,
                   .newline = newline_of(&original->text),
                   .indent = indent_of(memory, original),
                   .way = way,
                   .way_count = 1};
}

void etho_draft_end(draft *d) {
    for (size_t i = 0; i < d->steps.count; i++) etho_structure_free(d->steps.items[i]);
}

void etho_draft_refuse(draft *d, const char *reason) {
    if (!d->refusal) d->refusal = reason;
}

void etho_draft_replace(draft *d, range at, const char *text) {
    (void)ARENA_PUSH(d->memory, d->pending, (replacement){at, text, (uint32_t)d->pending.count, NO_FOCUS});
}

void etho_draft_focus_on(draft *d, range at, const char *text, size_t skip) {
    (void)ARENA_PUSH(d->memory, d->pending, (replacement){at, text, (uint32_t)d->pending.count, (uint32_t)skip});
}

static int by_place(const void *one, const void *other) {
    const replacement *a = one, *b = other;
    if (a->at.start != b->at.start) return a->at.start < b->at.start ? -1 : 1;
    if (a->at.end != b->at.end) return a->at.end < b->at.end ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Neighbours that are both removed may each claim the blanks between them. Gives the length of the new text. */
static size_t put_in_order(draft *d) {
    qsort(d->pending.items, d->pending.count, sizeof(replacement), by_place);
    size_t length = text_of(d)->length;
    for (size_t i = 0; i < d->pending.count; i++) {
        range *at = &d->pending.items[i].at;
        if (i) at->start = MAX(at->start, d->pending.items[i - 1].at.end);
        at->end = MAX(at->start, at->end);
        length = length + strlen(d->pending.items[i].text) - (at->end - at->start);
    }
    return length;
}

static uint32_t moved_place(const draft *d, uint32_t place) {
    uint32_t moved = place;
    for (size_t i = 0; i < d->pending.count; i++) {
        const replacement *each = &d->pending.items[i];
        if (each->at.end <= place)
            moved += (uint32_t)strlen(each->text) - (each->at.end - each->at.start);
        else if (each->at.start < place)
            moved -= place - each->at.start;
    }
    return moved;
}

static void apply_pending(draft *d, char *bytes, uint32_t *origins) {
    const document *old = text_of(d);
    uint32_t from = 0, to = 0;
    for (size_t i = 0; i <= d->pending.count; i++) {
        replacement next =
            i < d->pending.count ? d->pending.items[i] : (replacement){range_at(old->length), "", 0, NO_FOCUS};
        for (; from < next.at.start; from++, to++) {
            bytes[to] = old->bytes[from];
            origins[to] = d->origins ? d->origins[from] : from;
        }
        if (next.focus != NO_FOCUS) d->focus = to + next.focus;
        for (const char *c = next.text; *c; c++, to++) {
            bytes[to] = *c;
            origins[to] = NEW_BYTE;
        }
        from = next.at.end;
    }
}

bool etho_draft_commit(draft *d) {
    if (is_stopped(d) || !d->pending.count) return !is_stopped(d);
    size_t length = put_in_order(d);
    if (length > d->original->def.max_source_bytes) etho_draft_refuse(d, "the source would be longer than the limit");
    char *bytes = d->refusal ? NULL : etho_arena_take(d->memory, length + 1);
    uint32_t *origins = bytes ? ARENA_NEW(d->memory, uint32_t, length) : NULL;
    if (!origins) return false;
    d->focus = moved_place(d, d->focus);
    for (size_t i = 0; i < COUNT_OF(d->marks); i++) d->marks[i] = moved_place(d, d->marks[i]);
    apply_pending(d, bytes, origins);
    etho_structure *next;
    if (etho_structure_read_used(&d->original->def, d->original->first, source_name(d->original), bytes, length,
                                 &next) == ETHO_ERR_LIMIT) {
        etho_draft_refuse(d, "the structure would be larger than the limit");
        return false;
    }
    if (!next || !ARENA_PUSH(d->memory, d->steps, next)) {
        etho_structure_free(next);
        d->memory->failed = true;
        return false;
    }
    d->now = next;
    d->origins = origins;
    d->pending.count = 0;
    return true;
}

void etho_draft_describe(draft *d, etho_change *change) {
    const document *text = text_of(d);
    ARRAY(etho_replacement) found = {0};
    for (uint32_t at = 0, old = 0; d->origins && at <= text->length; at++, old++) {
        uint32_t start = at;
        while (at < text->length && d->origins[at] == NEW_BYTE) at++;
        uint32_t kept = at < text->length ? d->origins[at] : d->original->text.length;
        if (at > start || kept > old)
            (void)ARENA_PUSH(d->memory, found, (etho_replacement){old, kept, copy_of(d, (range){start, at})});
        old = kept;
    }
    *change = (etho_change){
        NULL, (uint32_t)found.count, found.items, copy_of(d, (range){0, text->length}), text->length, d->focus};
}
