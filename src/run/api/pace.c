/* Pauses, periods and the frame clock. Timers hold ticks of the world, so a pause moves them on by its length: those of
 * running nodes when it ends, and cooldowns as it goes, since handlers look at them meanwhile. */
#include "run/api/pace.h"

#include "etho/pace.h"
#include "program/pace.h"
#include "run/api/journal.h"
#include "run/hosts/host_batch.h"

static void hold_cooldown(const segment *in, uint32_t word, const worker *at, const uint32_t *paused) {
    uint32_t *entries = segment_column(in, word + LAST_ENTRY) + at->first;
    const uint32_t *epochs = segment_column(in, word + LAST_EPOCH) + at->first;
    for (uint32_t row = 0; row < at->rows; row++) entries[row] += (paused[row] != 0) & (epochs[row] != 0);
}

static void hold_cooldowns(const worker *at, const uint32_t *paused) {
    for (size_t i = 0; i < at->table->segments.count; i++) {
        const segment *each = at->table->segments.items[i];
        const owner *of = each->link->unit ? each->link->owner : NULL;
        if (of && of->is_cooldown) hold_cooldown(each, 0, at, paused);
        for (uint32_t k = 0; of && k < of->kept_count; k++) {
            if (of->kept[k].is_cooldown) hold_cooldown(each, of->kept[k].word, at, paused);
        }
    }
}

/* An event is heard for one tick only, so whoever has heard one thinks on that tick. */
static void rouse_hearers(const worker *at, paced_rows *rows) {
    for (size_t i = 0; at->world->workers->heard.records.count && i < at->table->segments.count; i++) {
        const segment *marks = at->table->segments.items[i];
        if (marks->link->unit || marks->link == &at->world->sponsors) continue;
        const uint32_t *heard = segment_column(marks, MARK_HEARD) + at->first;
        for (uint32_t row = 0; row < at->rows; row++) {
            if (heard[row] && bit_at(rows->unpaused, row)) bit_set(rows->thinking, row);
        }
    }
}

void etho_pace_window(const worker *at, const segment *pace, paced_rows *rows) {
    uint32_t *paused = segment_column(pace, PACE_PAUSED) + at->first,
             *left = segment_column(pace, PACE_LEFT) + at->first;
    const uint32_t *skips = segment_column(pace, PACE_SKIPS) + at->first;
    uint32_t any_paused = 0;
    for (uint32_t first = 0; first < at->rows; first += 64) {
        uint64_t unpaused = 0, due = 0;
        for (uint32_t row = first, end = MIN(first + 64, at->rows); row < end; row++) {
            uint32_t runs = paused[row] == 0, is_due = left[row] == 0;
            unpaused |= (uint64_t)runs << (row - first);
            due |= (uint64_t)is_due << (row - first);
            left[row] += runs * (is_due * (skips[row] + 1) - 1);
            any_paused |= paused[row];
            paused[row] += !runs;
        }
        rows->unpaused[first / 64] = unpaused;
        rows->thinking[first / 64] = unpaused & due;
    }
    if (any_paused) hold_cooldowns(at, paused);
    rouse_hearers(at, rows);
}

static void delay_strand(const strand *of, uint32_t *words, size_t stride, uint32_t ticks) {
    uint32_t index = words[of->word * stride] - 1;
    for (const slot *live = index < of->position_count ? of->positions[index].innermost : NULL; live;
         live = live->outer) {
        if (live->strand) delay_strand(live->strand, words, stride, ticks);
        if (live->is_timer) words[live->word * stride] += ticks;
    }
}

static void delay_timers(location at, uint32_t ticks) {
    for (size_t i = 0; i < at.table->members.count; i++) {
        const segment *member = at.table->members.items[i];
        const owner *of = member->link->owner;
        for (uint32_t k = 0; k < of->strand_count && bit_at(member->rows, at.row); k++)
            delay_strand(&of->strands[k], member->words + at.row, member->stride, ticks);
    }
}

typedef struct paced_agent {
    location at;
    segment *pace; /* NULL if its table has none, and none was needed. */
} paced_agent;

static uint32_t *pace_word(paced_agent of, uint32_t word) { return segment_column(of.pace, word) + of.at.row; }

static etho_status find_paced(etho_world *world, etho_agent agent, bool needs_words, paced_agent *found) {
    etho_status status = check_usable(world);
    if (status) return status;
    found->at = locate_living(world, agent.bits);
    if (!found->at.table) return etho_fail_gone(world, agent.bits);
    found->pace = pace_of(world, found->at.table);
    if (found->pace || !needs_words) return ETHO_OK;
    owner_link *link = link_of_owner(world->base, world->base->program->pace);
    status = etho_table_segment(world, found->at.table, link, &found->pace);
    if (status == ETHO_ERR_LIMIT) return etho_fail(world, status, TOO_MUCH_MEMORY);
    return status ? etho_fail_memory(world) : ETHO_OK;
}

static etho_status tell_of_pause(etho_world *world, location at, bool paused) {
    if (!at.table->calls_host) return ETHO_OK;
    float_mode host_mode = etho_enter(world);
    if (granted(world, etho_workers_fit(world))) etho_tell_host_nodes(world, at, paused ? HOST_PAUSED : HOST_UNPAUSED);
    return etho_leave(world, host_mode);
}

etho_status etho_set_paused(etho_world *world, etho_agent agent, bool paused) {
    paced_agent it = {0};
    etho_status status = find_paced(world, agent, paused, &it);
    if (status || !it.pace) return status;
    uint32_t *word = pace_word(it, PACE_PAUSED);
    if (paused == (*word != 0)) return ETHO_OK;
    if (!paused) delay_timers(it.at, *word - 1);
    *word = paused;
    return noted(world, tell_of_pause(world, it.at, paused),
                 (host_input){.sort = HOST_PAUSES, .agent = agent.bits, .number = paused});
}

etho_status etho_set_period(etho_world *world, etho_agent agent, uint32_t period) {
    paced_agent it = {0};
    bool is_valid = period >= 1 && period <= ETHO_MAX_PERIOD;
    etho_status status = find_paced(world, agent, is_valid && period > 1, &it);
    if (status) return status;
    if (!is_valid) return etho_fail(world, ETHO_ERR_ARGUMENT, "a period must be from 1 to %d ticks", ETHO_MAX_PERIOD);
    if (!it.pace || *pace_word(it, PACE_SKIPS) == period - 1) return ETHO_OK;
    *pace_word(it, PACE_SKIPS) = period - 1;
    *pace_word(it, PACE_LEFT) = period - 1 - (uint32_t)((world->tick + etho_agent_id(agent)) % period);
    return noted(world, ETHO_OK, (host_input){.sort = HOST_SLOWS, .agent = agent.bits, .number = period});
}

etho_status etho_get_pace(etho_world *world, etho_agent agent, etho_pace *pace) {
    paced_agent it = {0};
    etho_status status = find_paced(world, agent, false, &it);
    if (status) return status;
    if (!pace) return etho_fail_null(world);
    *pace =
        it.pace ? (etho_pace){*pace_word(it, PACE_PAUSED) != 0, *pace_word(it, PACE_SKIPS) + 1} : (etho_pace){false, 1};
    return ETHO_OK;
}

uint32_t etho_clock_advance(etho_clock *clock, double seconds) {
    /* Without it, frames of exactly one tick would now and then give none, and then two. */
    const double rounding = 1e-6;
    if (!clock || !(seconds > 0)) return 0;
    double due = clock->fraction + seconds * clock->rate;
    if (!(due + rounding < clock->max_ticks + 1.0)) {
        clock->fraction = 0;
        return clock->max_ticks;
    }
    uint32_t ticks = due > 0 ? (uint32_t)(due + rounding) : 0;
    clock->fraction = due > ticks ? due - ticks : 0;
    return ticks;
}
