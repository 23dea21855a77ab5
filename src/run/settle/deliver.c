/* The letters of one window. Wave k holds each row's k-th letter, and runs as one batch for each action. */
#include "base/prefetch.h"
#include "run/budget.h"

/* A bucket is delivered in piles that stay in the cache, unless a larger one is needed to make its waves wide. */
enum { PILE_LETTERS = 8192, WIDE_WAVE = 256, LARGEST_PILE = UINT16_MAX - CHUNK_LETTERS };

typedef struct pile {
    letter *waves;   /* Each row's first letter; once they are sorted, the later waves follow. */
    letter *repeats; /* The other letters; once they are sorted, room for a batch. */
    uint32_t first_count, repeat_count;
} pile;

static void store_newborns(worker *with, const site_link *link, const uint16_t *rows, uint32_t count) {
    const segment *to = find_segment(with->table, link->home);
    uint32_t *words = segment_column(to, link->site->variable->word) + with->first;
    for (uint32_t i = 0; i < count; i++) write_wide(words + rows[i], to->stride, with->notes.record[rows[i]]->other);
}

static const site_link *action_of(const worker *at, const letter *it) {
    return at->world->settling.messages.records.items[it->action].link;
}

/* The letters share an action. Their rows, which are distinct and alive, are in the worker's batch. */
static void carry_out(worker *with, letter *letters, uint32_t count) {
    if (!count) return;
    const site_link *link = action_of(with, letters);
    uint16_t *rows = with->notes.batch;
    if (link->service == SERVE_SEND) {
        etho_carry_out_event(with, link->event, letters, rows, count);
        return;
    }
    if (link->service == SERVE_CHANGE) {
        etho_carry_out_changes(with, link, letters, count);
        return;
    }
    const record *messages = with->world->settling.messages.records.items, **record_of = with->notes.record;
    for (uint32_t i = 0; i < count; i++) record_of[rows[i]] = &messages[letters[i].record];
    switch (link->service) {
    case SERVE_ATTACH: etho_carry_out_attach(with, link, rows, count); break;
    case SERVE_DETACH: etho_carry_out_detach(with, link->owner, rows, count); break;
    case SERVE_DESTROY: etho_carry_out_destroy(with, rows, count); break;
    default: store_newborns(with, link, rows, count);
    }
}

/* Lists the letters' rows in the worker's batch, and tells whether they can be carried out as they stand. */
static bool is_one_batch(worker *with, const letter *letters, size_t count) {
    const table *in = with->table;
    uint16_t *rows = with->notes.batch;
    uint32_t unlike = 0;
    for (size_t i = 0; i < count; i++) {
        rows[i] = letters[i].row;
        unlike |= letters[i].action ^ letters[0].action;
    }
    if (unlike) return false;
    bool all_alive = true;
    if (segment_row_count(in->own) == segment_row_count(&in->ids)) return all_alive;
    for (size_t i = 0; i < count; i++) all_alive &= is_alive(in, with->first + rows[i]);
    return all_alive;
}

static size_t drop_dead(worker *with, letter *letters, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint16_t row = with->notes.batch[kept] = letters[i].row;
        letters[kept] = letters[i];
        kept += is_alive(with->table, with->first + row);
    }
    return kept;
}

/* The letters are for distinct rows, and are used up. Actions are often mixed at random, so parting them has no branch.
 */
static void run_wave(worker *with, letter *letters, size_t count, letter *batch) {
    while (!is_one_batch(with, letters, count)) {
        size_t like = 0, left = 0;
        for (size_t i = 0, action = letters[0].action; i < count; i++) {
            size_t is_like = letters[i].action == action;
            batch[like] = letters[i];
            letters[left] = letters[i];
            like += is_like;
            left += 1 - is_like;
        }
        if (!is_one_batch(with, batch, like)) like = drop_dead(with, batch, like);
        carry_out(with, batch, (uint32_t)like);
        count = left;
    }
    carry_out(with, letters, (uint32_t)count);
}

/* The letters are all for one row. */
static void run_line(worker *with, letter *letters, uint32_t count) {
    uint16_t row = letters[0].row;
    for (uint32_t begin = 0, end; begin < count && is_alive(with->table, with->first + row); begin = end) {
        const site_link *link = action_of(with, &letters[begin]);
        end = begin + 1;
        bool goes_in_turn = link->service == SERVE_SEND || link->service == SERVE_CHANGE;
        while (goes_in_turn && end < count && letters[end].action == letters[begin].action) end++;
        if (link->service == SERVE_SEND) {
            etho_carry_out_events_in_turn(with, link->event, letters + begin, end - begin);
        } else if (link->service == SERVE_CHANGE) {
            etho_carry_out_changes(with, link, letters + begin, end - begin);
        } else {
            with->notes.batch[0] = row;
            carry_out(with, letters + begin, 1);
        }
    }
}

/* Puts the repeats behind the first wave, by wave. Returns how many waves there are, and leaves where each ends. */
static uint32_t sort_waves(const pile *it, uint32_t *ends) {
    const letter *repeats = it->repeats;
    letter *sorted = it->waves;
    size_t count = it->repeat_count;
    uint32_t waves = 1;
    ends[0] = it->first_count;
    for (size_t i = 0; i < count; i++) {
        uint32_t wave = repeats[i].wave;
        if (wave == waves) ends[waves++] = 0;
        ends[wave]++;
    }
    for (uint32_t wave = 1, start = ends[0]; wave < waves; wave++) {
        uint32_t size = ends[wave];
        ends[wave] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) sorted[ends[repeats[i].wave]++] = repeats[i];
    return waves;
}

static void run_waves(worker *with, const pile *it) {
    uint32_t *ends = with->wave_starts.items;
    uint32_t waves = sort_waves(it, ends), begin = 0, count = it->first_count + it->repeat_count;
    /* Waves never grow, so after one with a single letter all the rest are for that row. */
    for (uint32_t wave = 0; wave < waves && ends[wave] - begin > 1; begin = ends[wave++]) {
        run_wave(with, it->waves + begin, ends[wave] - begin, it->repeats);
    }
    if (begin < count) run_line(with, it->waves + begin, count - begin);
}

static void run_pile(worker *with, pile *it) {
    uint32_t *seen = with->notes.letter_count;
    if (it->first_count > with->rows / 16)
        memset(seen, 0, with->rows * sizeof *seen);
    else
        for (uint32_t i = 0; i < it->first_count; i++) seen[it->waves[i].row] = 0;
    if (it->first_count == 1) {
        run_line(with, it->waves, 1);
        if (it->repeat_count) run_line(with, it->repeats, it->repeat_count);
    } else {
        run_waves(with, it);
    }
    it->first_count = it->repeat_count = 0;
}

/* Takes letters of one chunk, up to one for every row, and returns how many. */
static size_t add_to_pile(pile *to, uint32_t *seen, const letter *letters, size_t count) {
    uint32_t waves[CHUNK_LETTERS];
    size_t taken = 0;
    for (; taken < count && letters[taken].row != EVERY_ROW; taken++) waves[taken] = seen[letters[taken].row]++;
    /* Parting without a branch. Only the repeats, which are fewer, are then copied a second time. */
    uint8_t repeated[CHUNK_LETTERS];
    letter *firsts = to->waves + to->first_count, *repeats = to->repeats + to->repeat_count;
    size_t repeat_count = 0;
    for (size_t i = 0; i < taken; i++) {
        firsts[i - repeat_count] = letters[i];
        repeated[repeat_count] = (uint8_t)i;
        repeat_count += waves[i] != 0;
    }
    for (size_t i = 0; i < repeat_count; i++) {
        repeats[i] = letters[repeated[i]];
        repeats[i].wave = (uint16_t)waves[repeated[i]];
    }
    to->first_count += (uint32_t)(taken - repeat_count);
    to->repeat_count += (uint32_t)repeat_count;
    return taken;
}

static bool is_ripe(const pile *it) {
    bool may_widen = it->first_count > 1 && it->first_count < WIDE_WAVE;
    return it->first_count + it->repeat_count >= (may_widen ? LARGEST_PILE : PILE_LETTERS);
}

static void run_broadcast(worker *with, letter sent, letter *batch) {
    uint64_t handle = with->world->settling.messages.records.items[sent.record].other;
    const segment *audience = find_segment(with->table, owner_by_handle(with->world, handle));
    uint32_t count = 0, end = MIN(with->rows, with->table->rows_before - with->first);
    const site_link *link = action_of(with, &sent);
    if (link->service == SERVE_SEND && etho_announce_event(with, link->event, sent, audience->rows, end)) return;
    for (size_t word = 0; word < bit_words(end); word++) {
        for (uint64_t bits = audience->rows[with->first / 64 + word] & range_bits(word, 0, end); bits;
             bits &= bits - 1) {
            batch[count] = sent;
            batch[count].row = with->notes.batch[count] = (uint16_t)(word * 64 + lowest_bit(bits));
            count++;
        }
    }
    carry_out(with, batch, count);
}

/* A window of one row, as the world's is, has no use for a pile. */
static void take_chunk(worker *with, pile *onto, letter *letters, size_t count) {
    for (size_t done = 0; done < count; done++) {
        size_t first = done;
        if (with->rows > 1) {
            done += add_to_pile(onto, with->notes.letter_count, letters + done, count - done);
        } else {
            while (done < count && !letters[done].row) done++;
            if (done > first) run_line(with, letters + first, (uint32_t)(done - first));
        }
        if (done == count) return;
        run_pile(with, onto);
        if (letters[done].row == WORLD_CHANGES)
            etho_change_world(with, with->world->settling.messages.records.items + letters[done].record,
                              letters[done].payload);
        else
            run_broadcast(with, letters[done], onto->repeats);
    }
}

/* A lone letter, as a call of the host makes, must not pay for a look at the whole window. */
static runaway_watch watch_receivers(const worker *at, const job *bucket) {
    uint32_t row = at->world->settling.mail.letters.items[bucket->begin].row;
    bool is_alone = bucket->end - bucket->begin == 1 && row < at->rows;
    return is_alone ? watch_runaways(at, row, row + 1) : watch_runaways(at, 0, at->rows);
}

void etho_deliver(worker *with, const job *bucket) {
    etho_world *world = with->world;
    const mail *all = &world->settling.mail;
    size_t room = MAX(MIN(all->letters.count, LARGEST_PILE + CHUNK_LETTERS), with->rows) + 1;
    if (!granted(world, RESERVE(&world->allocator, with->waves, 2 * room) &&
                            RESERVE(&world->allocator, with->wave_starts, room))) {
        return;
    }
    pile it = {.waves = with->waves.items, .repeats = with->waves.items + room};
    runaway_watch runaways = watch_receivers(with, bucket);
    for (uint32_t chunk = bucket->begin, end = 0, after; end != bucket->end; chunk = after) {
        after = all->chunk_after.items[chunk / CHUNK_LETTERS];
        end = MIN(chunk + CHUNK_LETTERS, bucket->end);
        if (after) prefetch_bytes(all->letters.items + after, CHUNK_LETTERS * sizeof(letter));
        take_chunk(with, &it, all->letters.items + chunk, end - chunk);
        if (end == bucket->end || is_ripe(&it)) run_pile(with, &it);
    }
    review_runaways(with, runaways);
}
