/* A tick, step by step. */
#include "base/float_bits.h"
#include "base/hash.h"
#include "run/api/journal.h"
#include "run/debugger/hooks.h"
#include "run/services/services.h"
#include "run/space/fields.h"

float_mode etho_enter(etho_world *world) {
    if (world->loans.count) etho_loans_end(world);
    if (world->debugger) etho_debugger_catch_up(world);
    world->busy = true;
    world->runaways.value = 0;
    world->faults.first_spent.line = 0;
    return float_mode_enter();
}

static inline void limit_if_large(etho_world *world, box *it) {
    if (box_bytes(it) > world->least_queue_bytes) etho_box_limit(world->workers, it);
}

etho_status etho_leave(etho_world *world, float_mode host_mode) {
    if (!is_broken(world)) {
        limit_if_large(world, &world->workers->lines);
        limit_if_large(world, &world->workers->queued);
    }
    float_mode_leave(host_mode);
    world->busy = false;
    return is_broken(world) ? etho_fail_broken(world) : ETHO_OK;
}

/* What the host did counts as the first round. */
static void settle_after_host(etho_world *world) {
    if (world->workers->queued.records.count) etho_settle(world, NULL, MAX_ROUNDS - 1);
}

etho_status etho_world_settle(etho_world *world) {
    etho_status status = check_usable(world);
    if (status) return status;
    float_mode host_mode = etho_enter(world);
    settle_after_host(world);
    return noted(world, etho_leave(world, host_mode), (host_input){.sort = HOST_SETTLES});
}

static void reap(etho_world *world) {
    for (size_t i = 0; i < world->with_destroyed.count; i++) {
        table *each = world->tables.items[world->with_destroyed.items[i]];
        if (each) etho_table_reap(world, each);
    }
    world->with_destroyed.count = 0;
}

void etho_set_tick(etho_world *world, uint64_t tick) {
    world->tick = tick;
    world->uniforms[UNIFORM_TICK] = (uint32_t)tick;
    world->uniforms[UNIFORM_EPOCH] = (uint32_t)(tick >> 31);
    double seconds = (double)(int64_t)tick / world->base->program->rate;
    world->uniforms[UNIFORM_TIME] = float_bits((float)seconds);
    write_wide(world->uniforms + UNIFORM_EXACT_TIME, 1, double_bits(seconds));
    write_wide(world->uniforms + UNIFORM_DRAW, 1, hash_add(world->seed, tick));
}

static void begin_tick(etho_world *world) {
    if (world->workers->lines.records.count || world->earlier_lines.records.count || world->retired) {
        etho_output_expire(world);
    }
    reap(world);
    etho_set_tick(world, world->tick + 1);
    if (counter_get(&world->posts.count)) etho_posts_apply(world);
    if (world->texts.has_made_any) etho_texts_review(world);
    etho_freeze(world);
}

static void think(etho_world *world, bool resets) {
    if (is_broken(world) || (!world->workers_fit && !granted(world, etho_workers_fit(world)))) return;
    bool heard = world->workers->heard.records.count != 0;
    if (heard) etho_heard_publish(world);
    world->uniforms[UNIFORM_THINKING] = 1;
    const routine *const *world_code = world->base->program->world->routines;
    if (!world_code[AT_TICK] && !world_code[AT_LATE])
        etho_prepare_space(world);
    else if (world->fields)
        etho_allow_measures(world);
    etho_think(world, resets);
    world->uniforms[UNIFORM_THINKING] = 0;
    if (world->base->pool_count) etho_drain_pools(world);
    if (heard) etho_heard_forget(world);
}

static void run_tick(etho_world *world) {
    begin_tick(world);
    if (world->debugger) etho_debugger_begin_tick(world);
    world->stepping = true;
    bool has_input = world->from_host.records.count != 0;
    if (has_input) {
        etho_reset_tick_words(world);
        etho_settle(world, &world->from_host, MAX_ROUNDS);
        etho_freeze(world);
    }
    think(world, !has_input);
    if (world->carried.records.count || world->workers->queued.records.count) {
        etho_settle(world, &world->carried, MAX_ROUNDS);
    }
    world->stepping = false;
}

etho_status etho_world_step(etho_world *world) {
    etho_status status = check_usable(world);
    if (status) return status;
    float_mode host_mode = etho_enter(world);
    if (counter_get(&world->posts.wake_count)) etho_wakes_apply(world);
    settle_after_host(world);
    if (!is_broken(world)) run_tick(world);
    return noted(world, etho_leave(world, host_mode), (host_input){.sort = HOST_STEPS});
}
