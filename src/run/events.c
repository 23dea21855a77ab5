/* Events as they reach their receivers: merging, handlers, and what was heard. */
#include "run/services.h"

/* The mark holds 1 + the tick of the last delivery, so it never needs clearing. */
static uint32_t drop_repeats(worker *with, const event_link *sent, uint16_t *rows, uint32_t count) {
    const segment *marks = find_segment(with->table, &sent->marks);
    if (!marks) return count;
    uint32_t *last = segment_column(marks, MARK_MERGED) + with->first, now = (uint32_t)with->world->tick + 1, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint16_t row = rows[i];
        rows[kept] = row;
        kept += last[row] != now;
        last[row] = now;
    }
    return kept;
}

static void record_heard(worker *with, const event_link *sent, const uint16_t *rows, uint32_t count) {
    etho_world *world = with->world;
    uint32_t words = sent->event->words;
    if (!granted(world, box_reserve(&world->allocator, &with->heard, count, (size_t)count * words))) return;
    for (uint32_t i = 0; i < count; i++) {
        const record *message = with->notes.record[rows[i]];
        uint32_t *payload = box_add(&with->heard, worker_agent(with, rows[i]), message->agent, &sent->to_one, words);
        copy_words(payload, 1, payload_of(&world->settling.messages, message), 1, words);
    }
}

static const routine *handler_for(const owner_link *in, const event_link *sent) {
    for (uint32_t i = 0; i < in->owner->handler_count; i++) {
        if (link_of_event(in->unit, in->owner->handlers[i].event) == sent) return in->owner->handlers[i].routine;
    }
    return NULL;
}

static void write_inputs(worker *with, uint32_t words, const uint16_t *rows, uint32_t count) {
    space scratch = with->runner.spaces[SPACE_SCRATCH];
    const record **record_of = with->notes.record;
    for (uint32_t i = 0; i < count; i++) {
        write_wide(scratch.words + INPUT_SENDER * scratch.stride + rows[i], scratch.stride, record_of[rows[i]]->agent);
    }
    for (uint32_t word = 0; word < words; word++) {
        const uint32_t *payloads = with->world->settling.messages.words.items + word;
        uint32_t *column = scratch.words + (INPUT_FIELDS + word) * scratch.stride;
        for (uint32_t i = 0; i < count; i++) column[rows[i]] = payloads[record_of[rows[i]]->at];
    }
}

void etho_carry_out_event(worker *with, event_link *sent, uint16_t *rows, uint32_t count) {
    const table *in = with->table;
    if (sent->event->merged) count = drop_repeats(with, sent, rows, count);
    if (sent->listeners) record_heard(with, sent, rows, count);
    bool has_inputs = false;
    for (size_t i = 0; i < in->members.count; i++) {
        const segment *member = in->members.items[i];
        const routine *code = handler_for(member->link, sent);
        if (!code) continue;
        if (!has_inputs) write_inputs(with, sent->event->words, rows, count);
        has_inputs = true;
        if (member == in->own) {
            etho_run_member(with, member, code, rows, count);
        } else {
            uint32_t attached = select_rows(with, member->rows, true, rows, count, with->notes.chosen);
            etho_run_member(with, member, code, with->notes.chosen, attached);
        }
    }
}

/* NULL if the receiver is gone, or has no code that listens. */
static uint32_t *heard_mark(const etho_world *world, const record *heard) {
    location at = locate(world, as_target(heard->agent));
    const segment *marks = at.table ? find_segment(at.table, &heard->link->event->marks) : NULL;
    return marks ? segment_column(marks, MARK_HEARD) + at.row : NULL;
}

void etho_heard_publish(etho_world *world) {
    const box *heard = &world->workers->heard;
    if (!granted(world, RESERVE(&world->allocator, world->settling.next_heard, heard->records.count))) return;
    for (size_t cursor = heard->records.count; cursor; cursor--) {
        uint32_t *mark = heard_mark(world, &heard->records.items[cursor - 1]);
        if (!mark) continue;
        world->settling.next_heard.items[cursor - 1] = *mark;
        *mark = (uint32_t)cursor;
    }
}

void etho_heard_forget(etho_world *world) {
    box *heard = &world->workers->heard;
    for (size_t i = 0; i < heard->records.count; i++) {
        uint32_t *mark = heard_mark(world, &heard->records.items[i]);
        if (mark) *mark = 0;
    }
    box_clear(heard);
}

void etho_serve_heard(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const etho_world *world = with->world;
    const box *heard = &world->workers->heard;
    uint32_t *cursors = space_at(with, at->arguments[0].at).words;
    space result = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = cursors[rows[i]] - 1, *loaded = result.words + rows[i];
        const record *found = &heard->records.items[index];
        write_wide(loaded + INPUT_SENDER * result.stride, result.stride, found->other);
        copy_words(loaded + INPUT_FIELDS * result.stride, result.stride, payload_of(heard, found), 1, found->words);
        cursors[rows[i]] = world->settling.next_heard.items[index];
    }
}
