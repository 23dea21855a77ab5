/* The letters of one window. Wave k holds each row's k-th letter, and runs as one batch for each action. */
#include "run/world.h"

enum { FEW_LETTERS = 4 };

static void store_newborns(worker *with, const site_link *link, const uint16_t *rows, uint32_t count) {
    const segment *to = find_segment(with->table, link->home);
    uint32_t *words = segment_column(to, link->site->variable->word) + with->first;
    for (uint32_t i = 0; i < count; i++) write_wide(words + rows[i], to->stride, with->notes.record[rows[i]]->other);
}

static void carry_out(worker *with, const site_link *link, uint16_t *rows, uint32_t count) {
    if (!count) return;
    switch (link->service) {
    case SERVE_SEND: etho_carry_out_event(with, link->event, rows, count); break;
    case SERVE_ATTACH: etho_carry_out_attach(with, link, rows, count); break;
    case SERVE_DETACH: etho_carry_out_detach(with, link->owner, rows, count); break;
    case SERVE_DESTROY: etho_carry_out_destroy(with, rows, count); break;
    case SERVE_CHANGE: etho_carry_out_change(with, link, rows, count); break;
    default: store_newborns(with, link, rows, count);
    }
}

/* The letters are for distinct rows, and are used up. */
static void run_wave(worker *with, letter *letters, uint32_t count) {
    const record *messages = with->world->settling.messages.records.items;
    const uint64_t *alive = with->table->own->rows + with->first / 64;
    const record **record_of = with->notes.record;
    uint16_t *batch = with->notes.batch;
    while (count) {
        const site_link *link = messages[letters[0].record].link;
        uint32_t batched = 0, left = 0;
        for (uint32_t i = 0; i < count; i++) {
            letter each = letters[i];
            const record *message = &messages[each.record];
            if (message->link != link && message->link->action != link->action) {
                letters[left++] = each;
                continue;
            }
            record_of[each.row] = message;
            batch[batched] = (uint16_t)each.row;
            batched += bit_at(alive, each.row);
        }
        carry_out(with, link, batch, batched);
        count = left;
    }
}

/* Counts the letters of each wave into `sizes`, and returns how many waves there are. */
static uint32_t measure_waves(uint32_t *seen, const letter *letters, uint32_t count, uint32_t *sizes) {
    uint32_t waves = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t wave = seen[letters[i].row]++;
        if (wave == waves) sizes[waves++] = 0;
        sizes[wave]++;
    }
    return waves;
}

static void run_waves(worker *with, letter *letters, uint32_t count) {
    etho_world *world = with->world;
    if (count <= FEW_LETTERS || with->rows == 1) {
        for (uint32_t i = 0; i < count; i++) run_wave(with, &letters[i], 1);
        return;
    }
    if (!granted(world, RESERVE(&world->allocator, with->waves, count) &&
                            RESERVE(&world->allocator, with->wave_starts, count))) {
        return;
    }
    uint32_t *seen = with->notes.letter_count, *starts = with->wave_starts.items;
    uint32_t waves = measure_waves(seen, letters, count, starts);
    for (uint32_t wave = 1; wave < waves; wave++) starts[wave] += starts[wave - 1];
    /* Going backwards turns each wave's end into its start, and leaves `seen` at zero. */
    for (uint32_t i = count; i--;) with->waves.items[--starts[--seen[letters[i].row]]] = letters[i];
    for (uint32_t wave = 0; wave < waves; wave++) {
        uint32_t end = wave + 1 < waves ? starts[wave + 1] : count;
        run_wave(with, with->waves.items + starts[wave], end - starts[wave]);
    }
}

static void run_broadcast(worker *with, const record *message) {
    const segment *audience = find_segment(with->table, owner_by_handle(with->world, message->other));
    uint32_t count = 0, end = MIN(with->rows, with->table->rows_before - with->first);
    for (size_t word = 0; word < bit_words(end); word++) {
        for (uint64_t bits = audience->rows[with->first / 64 + word] & range_bits(word, 0, end); bits;
             bits &= bits - 1) {
            uint16_t row = (uint16_t)(word * 64 + lowest_bit(bits));
            with->notes.record[row] = message;
            with->notes.batch[count++] = row;
        }
    }
    carry_out(with, message->link, with->notes.batch, count);
}

void etho_deliver(worker *with, const job *bucket) {
    const settling *round = &with->world->settling;
    letter *letters = round->letters.items;
    for (uint32_t begin = bucket->begin, end = begin; begin < bucket->end; begin = ++end) {
        while (end < bucket->end && letters[end].row != EVERY_ROW) end++;
        run_waves(with, letters + begin, end - begin);
        if (end < bucket->end) run_broadcast(with, &round->messages.records.items[letters[end].record]);
    }
}
