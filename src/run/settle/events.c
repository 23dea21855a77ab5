/* Events as they reach their receivers: merging, handlers, and what was heard. */
#include "run/services/services.h"

/* The mark holds 1 + the tick of the last delivery, so it never needs clearing. */
static uint32_t drop_repeats(worker *with, const event_link *sent, letter *letters, uint16_t *rows, uint32_t count) {
    const segment *marks = find_segment(with->table, &sent->marks);
    if (!marks) return count;
    uint32_t *last = segment_column(marks, MARK_MERGED) + with->first, now = (uint32_t)with->world->tick + 1, kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint16_t row = rows[i];
        letters[kept] = letters[i];
        rows[kept] = row;
        kept += last[row] != now;
        last[row] = now;
    }
    return kept;
}

static void record_heard(worker *with, const event_link *sent, const letter *letters, uint32_t count) {
    etho_world *world = with->world;
    const box *messages = &world->settling.messages;
    uint32_t words = sent->event->words;
    if (!granted(world, box_reserve(&world->allocator, &with->heard, count, (size_t)count * words))) return;
    for (const letter *each = letters; each < letters + count; each++) {
        uint64_t sender = messages->records.items[each->record].agent;
        uint32_t *payload = box_add(&with->heard, worker_agent(with, each->row), sender, &sent->to_one, words);
        copy_words(payload, 1, messages->words.items + each->payload, 1, words);
    }
}

/* Senders are in the records, each a cache miss away, so they are written only for code that may read them. */
static inline void write_senders(const worker *with, const letter *letters, uint32_t count) {
    space scratch = with->runner.spaces[SPACE_SCRATCH];
    const record *messages = with->world->settling.messages.records.items;
    uint32_t *column = scratch.words + INPUT_SENDER * scratch.stride;
    for (uint32_t i = 0; i < count; i++) {
        write_wide(column + letters[i].row, scratch.stride, messages[letters[i].record].agent);
    }
}

static inline void write_fields(const worker *with, uint32_t words, const letter *letters, uint32_t count) {
    space scratch = with->runner.spaces[SPACE_SCRATCH];
    for (uint32_t word = 0; word < words; word++) {
        const uint32_t *payloads = with->world->settling.messages.words.items + word;
        uint32_t *column = scratch.words + (INPUT_FIELDS + word) * scratch.stride;
        for (uint32_t i = 0; i < count; i++) column[letters[i].row] = payloads[letters[i].payload];
    }
}

void etho_carry_out_event(worker *with, event_link *sent, letter *letters, uint16_t *rows, uint32_t count) {
    const table *in = with->table;
    if (sent->event->merged) count = drop_repeats(with, sent, letters, rows, count);
    if (sent->listeners) record_heard(with, sent, letters, count);
    bool has_fields = false, has_senders = false;
    for (size_t i = 0; i < in->members.count; i++) {
        const segment *member = in->members.items[i];
        const routine *code = handler_for(member->link, sent);
        if (!code) continue;
        if (!has_fields) write_fields(with, sent->event->words, letters, count);
        has_fields = true;
        if (!has_senders && etho_may_read_inputs(code, INPUT_FIELDS, count)) {
            write_senders(with, letters, count);
            has_senders = true;
        }
        if (member == in->own) {
            etho_run_member(with, member, code, rows, count);
        } else {
            uint32_t attached = select_rows(with, member->rows, true, rows, count, with->notes.chosen);
            etho_run_member(with, member, code, with->notes.chosen, attached);
        }
    }
}

static void spread_inputs(const worker *with, const event_link *sent, letter it, uint32_t rows) {
    const box *messages = &with->world->settling.messages;
    space scratch = with->runner.spaces[SPACE_SCRATCH];
    uint32_t sender[INPUT_FIELDS];
    write_wide(sender + INPUT_SENDER, 1, messages->records.items[it.record].agent);
    for (size_t word = 0; word < INPUT_FIELDS + (size_t)sent->event->words; word++) {
        uint32_t input = word < INPUT_FIELDS ? sender[word] : messages->words.items[it.payload + word - INPUT_FIELDS];
        spread_word(scratch.words + word * scratch.stride, input, rows);
    }
}

bool etho_announce_event(worker *with, const event_link *sent, letter it, const uint64_t *audience, uint32_t rows) {
    const table *in = with->table;
    /* Filling whole columns pays only where a fair part of the window listens. */
    if (sent->event->merged || sent->listeners || bits_count(audience + with->first / 64, rows) <= rows / 16)
        return false;
    bool has_inputs = false;
    for (size_t i = 0; i < in->members.count; i++) {
        const segment *member = in->members.items[i];
        const routine *code = handler_for(member->link, sent);
        uint64_t *mask = with->notes.mask, any = 0;
        if (!code) continue;
        memset(mask, 0, bit_words(with->rows) * sizeof *mask);
        for (size_t word = 0, at = with->first / 64; word < bit_words(rows); word++)
            any |= mask[word] = audience[at + word] & member->rows[at + word] & range_bits(word, 0, rows);
        if (!any) continue;
        if (!has_inputs) spread_inputs(with, sent, it, rows);
        has_inputs = true;
        etho_run_member_mask(with, member, code, mask);
    }
    return true;
}

/* NULL unless exactly one of the row's members handles the event. */
static const routine *sole_handler(const worker *at, const event_link *sent, uint16_t row) {
    const routine *found = NULL;
    for (size_t i = 0; i < at->table->members.count; i++) {
        const segment *member = at->table->members.items[i];
        const routine *code = bit_at(member->rows, at->first + row) ? handler_for(member->link, sent) : NULL;
        if (code && found) return NULL;
        if (code) found = code;
    }
    return found;
}

/* Handlers only queue, so who handles the event cannot change on the way. A sole one is still bound after the first. */
void etho_carry_out_events_in_turn(worker *with, event_link *sent, letter *letters, uint32_t count) {
    uint16_t row = letters[0].row;
    etho_carry_out_event(with, sent, letters, &row, 1);
    bool can_repeat = count > 1 && !sent->event->merged && !with->world->debugger;
    const routine *code = can_repeat ? sole_handler(with, sent, row) : NULL;
    if (!code) {
        for (uint32_t i = 1; i < count; i++) etho_carry_out_event(with, sent, letters + i, &row, 1);
        return;
    }
    if (sent->listeners) record_heard(with, sent, letters + 1, count - 1);
    bool needs_senders = etho_may_read_inputs(code, INPUT_FIELDS, count);
    for (uint32_t i = 1, words = sent->event->words; i < count; i++) {
        if (needs_senders) write_senders(with, letters + i, 1);
        write_fields(with, words, letters + i, 1);
        etho_run_again(&with->runner, code, row);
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
