/* The rounds of settling. */
#include "run/services.h"

enum { LARGEST_WINDOW_SHIFT = 12, LETTERS_FOR_THREADS = 4096 };

/* Sorts the letters by bucket, and makes a job of each bucket that has any. Returns a measure of the work. */
static size_t sort_letters(etho_world *world) {
    settling *it = &world->settling;
    world->jobs.count = 0;
    if (!granted(world, RESERVE(&world->allocator, it->letters, it->addressed.count) &&
                            RESERVE(&world->allocator, world->jobs, it->buckets.count))) {
        return 0;
    }
    uint32_t total = 0;
    for (job *bucket = it->buckets.items; bucket < it->buckets.items + it->buckets.count; bucket++) {
        uint32_t count = bucket->end;
        bucket->begin = total;
        bucket->end = total += count;
        bucket->rows = MIN(1u << it->window_shift, bucket->table->count - bucket->first);
        if (count) world->jobs.items[world->jobs.count++] = *bucket;
    }
    size_t work = 0;
    for (size_t i = 0; i < it->addressed.count; i++) {
        addressed_letter each = it->addressed.items[i];
        job *bucket = &it->buckets.items[each.bucket];
        it->letters.items[bucket->begin++] = each.letter;
        work += each.letter.row == EVERY_ROW ? bucket->rows : 1;
    }
    return work;
}

static void note_destroyed(etho_world *world) {
    for (size_t i = 0; i < world->settling.touched.count; i++) {
        table *each = world->settling.touched.items[i];
        if (each->has_destroyed || segment_row_count(each->own) == segment_row_count(&each->ids)) continue;
        each->has_destroyed = granted(world, PUSH(&world->allocator, world->with_destroyed, each->slot));
    }
}

void etho_run_round(etho_world *world) {
    settling *it = &world->settling;
    it->round++;
    it->touched.count = it->buckets.count = it->addressed.count = 0;
    it->window_shift = MIN(lowest_bit(world->window_limit), LARGEST_WINDOW_SHIFT);
    if (!is_broken(world)) etho_admit(world);
    /* Births come first, since a parent may read its newborn in this round. No message of the round is for them. */
    if (!is_broken(world)) etho_run_births(world);
    if (!is_broken(world) && it->addressed.count) {
        etho_run_jobs(world, etho_deliver, sort_letters(world) >= LETTERS_FOR_THREADS);
        note_destroyed(world);
    }
    if (!is_broken(world) && it->requests.records.count) etho_grant_requests(world);
    box_clear(&it->messages);
}

/* Puts what has been queued behind what the box holds. */
static void take_queued(etho_world *world, box *to) {
    box *queued = &world->workers->queued;
    if (!queued->records.count) return;
    etho_box_limit(world->workers, queued);
    if (to->records.count)
        granted(world, etho_box_append(&world->allocator, to, queued));
    else
        box_swap(to, queued);
    box_clear(queued);
}

void etho_settle(etho_world *world, box *opening, uint32_t rounds) {
    box *messages = &world->settling.messages;
    if (opening) granted(world, etho_box_append(&world->allocator, messages, opening));
    for (; rounds && !is_broken(world); rounds--) {
        take_queued(world, messages);
        if (!messages->records.count) return;
        etho_run_round(world);
    }
    if (!is_broken(world)) take_queued(world, &world->carried);
}

void etho_settling_free(etho_world *world) {
    settling *it = &world->settling;
    etho_box_free(&world->allocator, &it->messages);
    etho_box_free(&world->allocator, &it->requests);
    ARRAY_FREE(&world->allocator, it->touched);
    ARRAY_FREE(&world->allocator, it->buckets);
    ARRAY_FREE(&world->allocator, it->addressed);
    ARRAY_FREE(&world->allocator, it->letters);
    ARRAY_FREE(&world->allocator, it->next_heard);
}
