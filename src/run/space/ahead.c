/* Answers a search for its whole crowd before anyone asks, in the order of the cells. */
#include "base/prefetch.h"
#include "run/debugger/hooks.h"
#include "run/space/tallying.h"

enum { MOST_AHEAD = 4096, ASKERS_A_TASK = 2048 };

/* Of candidates. A larger search waits until someone has the budget for it, or may stop early. */
static uint32_t most_ahead(const search_plan *of) { return of->wants_one ? PIECE : MOST_AHEAD; }

typedef struct ahead_task {
    etho_world *world;
    const search_plan *search;
    const crowd *among;
    uint32_t *words;
} ahead_task;

static void answer_batch(tallying *it, uint32_t *words, uint32_t first, uint32_t count) {
    const crowd *among = it->sieve.crowd;
    const uint32_t *tags = sorted_column(among, CROWD_TAG) + first, most = most_ahead(it->search);
    const float range = it->search->range, limit = squared_range(range);
    const uint32_t *ranks = sorted_column(among, CROWD_RANK) + first, result_words = it->search->result_words;
    uint32_t sizes[MAX_ASKERS] = {0}, *starts[MAX_ASKERS] = {0};
    windows seen;
    it->with->sift->frame(among, 0, first, count, range, &seen);
    for (etho_begin_tallies(it, count); it->asker < count; next_asker(it)) {
        const uint32_t i = it->asker;
        starts[i] = words + (size_t)ranks[i] * (1 + result_words);
        prefetch_bytes(starts[i], 1);
        prefetch_bytes(starts[i] + result_words, 1);
        aim_asker(it, sorted_float(among, CROWD_X, first + i), sorted_float(among, CROWD_Y, first + i), limit, tags[i]);
        sizes[i] = look_around(it, &seen, range);
        if (sizes[i] <= most) add_neighbours(it);
    }
    etho_flush_tallies(it);
    for (size_t word = 0; word <= result_words; word++) {
        const uint32_t *from = word ? it->with->results[word - 1] : sizes;
        for (size_t i = 0; i < count; i++) starts[i][word] = from[i];
    }
}

static void answer_ahead(void *context, size_t index, uint32_t worker_index) {
    const ahead_task *task = context;
    searcher *with = etho_searcher(&task->world->workers[worker_index], task->world->base);
    if (!with) return;
    etho_debugger_start_clock(&task->world->workers[worker_index]);
    tallying it;
    etho_open_tallying(&it, with, task->search, task->among);
    uint32_t first = (uint32_t)index * ASKERS_A_TASK, end = MIN(first + ASKERS_A_TASK, task->among->count);
    for (; first < end; first += MAX_ASKERS) answer_batch(&it, task->words, first, MIN(end - first, MAX_ASKERS));
    etho_debugger_charge_search(&task->world->workers[worker_index], task->search);
}

/* Not for addons, whose work must stay within their limits. */
void etho_search_ahead(etho_world *world) {
    unit_space *known = etho_unit_space(world, world->base);
    uint64_t spare_words = known ? known->spare_bytes / sizeof(uint32_t) : 0;
    for (size_t i = 0; known && i < known->search_count && !is_broken(world); i++) {
        const search_plan *search = world->base->program->searches.items[i];
        const crowd *among = &known->crowds[search->crowd].crowd;
        answers *ahead = &known->ahead[i];
        bool is_wanted = search->is_fixed && search->range >= 0 && among->count > MAX_ASKERS &&
                         counter_get(&ahead->asked) > (int64_t)among->count * 3 / 5;
        counter_set(&ahead->asked, 0);
        size_t words = (size_t)among->count * (1 + search->result_words);
        if (!is_wanted || words > spare_words || !granted(world, RESERVE(&world->allocator, ahead->words, words)))
            continue;
        spare_words -= words;
        ahead_task task = {world, search, among, ahead->words.items};
        size_t tasks = (among->count - 1) / ASKERS_A_TASK + 1;
        if (world->tasks && tasks > 1)
            etho_tasks_run(world->tasks, tasks, answer_ahead, &task);
        else
            for (size_t k = 0; k < tasks; k++) answer_ahead(&task, k, 0);
        ahead->fresh = !is_broken(world);
    }
}

uint32_t etho_hand_out(inquiry *it, const uint16_t *rows, uint32_t count, uint16_t *rest) {
    const worker *with = it->worker;
    const search_plan *search = it->site->search;
    bool is_this_tick = it->census && search->is_fixed && with->world->stepping;
    bool is_member = is_this_tick && part_for(it->census, with->table);
    answers *ahead = is_member ? &etho_unit_space(with->world, with->unit)->ahead[search->index] : NULL;
    if (ahead) counter_add(&ahead->asked, count);
    if (!ahead || !ahead->fresh) {
        memcpy(rest, rows, count * sizeof *rows);
        return count;
    }
    const space result = space_at(with, it->site->result);
    const size_t result_words = search->result_words;
    const uint32_t *all = ahead->words.items, most = most_ahead(search);
    uint32_t left = 0, ranks[BULK_ROWS];
    etho_find_ranks(it, rows, count, ranks);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *words = ranks[i] == NO_RANK ? NULL : all + ranks[i] * (1 + result_words);
        if (!words || words[0] > most)
            rest[left++] = rows[i];
        else if (pay_for(it, rows[i], words[0]))
            copy_words(result.words + rows[i], result.stride, words + 1, 1, result_words);
    }
    return left;
}
