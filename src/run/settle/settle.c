/* The rounds of settling. */
#include "run/services/services.h"

enum { LARGEST_WINDOW_SHIFT = 12, LETTERS_FOR_THREADS = 4096 };

/* Makes a job of each bucket that has letters. */
static bool list_buckets(etho_world *world) {
    const settling *it = &world->settling;
    world->jobs.count = 0;
    if (!RESERVE(&world->allocator, world->jobs, it->mail.buckets.count)) return false;
    for (size_t i = 0; i < it->mail.buckets.count; i++) {
        job bucket = it->mail.buckets.items[i];
        bucket.rows = MIN(1u << it->window_shift, bucket.table->count - bucket.first);
        if (bucket.end) world->jobs.items[world->jobs.count++] = bucket;
    }
    return true;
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
    it->cell_sums.count = 0;
    it->touched.count = 0;
    mail_clear(&it->mail);
    it->window_shift = MIN(lowest_bit(world->window_limit), LARGEST_WINDOW_SHIFT);
    uint64_t deliveries = is_broken(world) ? 0 : etho_admit(world);
    /* Births come first, since a parent may read its newborn in this round. No message of the round is for them. */
    if (!is_broken(world)) etho_run_births(world);
    if (!is_broken(world) && it->mail.letters.count && granted(world, list_buckets(world))) {
        etho_run_jobs(world, etho_deliver, deliveries >= LETTERS_FOR_THREADS);
        note_destroyed(world);
    }
    if (!is_broken(world) && it->requests.count) etho_grant_requests(world);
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
    box *messages = &world->settling.messages, *queued = &world->workers->queued;
    if (opening) granted(world, etho_box_append(&world->allocator, messages, opening));
    for (; rounds && !is_broken(world); rounds--) {
        take_queued(world, messages);
        if (!messages->records.count) return;
        etho_run_round(world);
        /* The next tick's messages go to memory that is in the cache, and the other box can stay small. */
        if (!queued->records.count && queued->records.capacity < messages->records.capacity) box_swap(queued, messages);
    }
    if (!is_broken(world)) take_queued(world, &world->carried);
}

void etho_settling_free(etho_world *world) {
    settling *it = &world->settling;
    etho_box_free(&world->allocator, &it->messages);
    ARRAY_FREE(&world->allocator, it->requests);
    ARRAY_FREE(&world->allocator, it->cell_sums);
    etho_auction_free(&world->allocator, &it->auction);
    ARRAY_FREE(&world->allocator, it->touched);
    etho_key_map_free(&world->allocator, &it->actions);
    etho_mail_free(&world->allocator, &it->mail);
    ARRAY_FREE(&world->allocator, it->next_heard);
}
