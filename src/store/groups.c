/* Taking some agents out of a world, and putting them into another. */
#include "run/api/journal.h"
#include "store/migration.h"
#include "store/rows.h"
#include "store/snapshot.h"

#include <stdlib.h>

static int by_number(const void *left, const void *right) {
    uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
    return (one > other) - (one < other);
}

static size_t sort_unique(uint64_t *numbers, size_t count) {
    size_t kept = 0;
    qsort(numbers, count, sizeof *numbers, by_number);
    for (size_t i = 0; i < count; i++) {
        if (!kept || numbers[kept - 1] != numbers[i]) numbers[kept++] = numbers[i];
    }
    return kept;
}

static void select_group(migration *it, const etho_agent *agents, size_t count) {
    uint64_t *group = ARENA_NEW(&it->memory, uint64_t, count), *places = ARENA_NEW(&it->memory, uint64_t, count);
    uint32_t *rows = ARENA_NEW(&it->memory, uint32_t, count);
    if (it->memory.failed) return;
    for (size_t i = 0; i < count; i++) {
        location at = locate(it->from, group[i] = agents[i].bits);
        places[i] = (uint64_t)at.table->slot << 32 | at.row;
    }
    it->group = group;
    it->group_count = sort_unique(group, count);
    count = sort_unique(places, count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = (uint32_t)places[i];
        bool opens = !i || places[i] >> 32 != places[i - 1] >> 32;
        if (opens &&
            !ARENA_PUSH(&it->memory, it->selections, (selection){it->from->tables.items[places[i] >> 32], rows + i, 0}))
            return;
        it->selections.items[it->selections.count - 1].count++;
    }
}

/* The world itself is there, with its variables at zero. */
static etho_status make_empty_twin(etho_world *world, etho_world **made) {
    etho_world_def def = etho_quiet_def(&world->allocator);
    def.seed = world->seed;
    etho_status status = etho_world_begin(world->base->program, &def, false, made);
    for (const unit *each = world->base; each && !status; each = each->newer)
        status = etho_shell_load(*made, each->program, each->limits, each->base ? each->handle : 0);
    if (status) return status;
    table *itself = (*made)->tables.items[0];
    etho_shell_copy_time(*made, world);
    status = etho_shell_reserve(*made, itself, 1, 0);
    if (status) return status;
    return etho_shell_copy_slots(*made, world) && etho_shell_add_rows(*made, itself, 0, 1, true) ? ETHO_OK
                                                                                                 : ETHO_ERR_MEMORY;
}

etho_status etho_world_save_agents(etho_world *world, const etho_agent *agents, size_t count,
                                   etho_snapshot **snapshot) {
    etho_status status = etho_hosts_flush(world);
    if (status) return status;
    if (!snapshot || (count && !agents)) return etho_fail_null(world);
    for (size_t i = 0; i < count; i++) {
        if (agents[i].bits == THE_WORLD) return etho_fail(world, ETHO_ERR_ARGUMENT, "the world is no agent of a group");
        if (!etho_alive(world, agents[i])) return etho_fail_gone(world, agents[i].bits);
    }
    etho_loans_read(world);
    etho_migration report = {0};
    migration it = {.journey = JOURNEY_OUT, .from = world};
    status = make_empty_twin(world, &it.to);
    if (!status) {
        etho_migration_open(&it, &report);
        select_group(&it, agents, count);
        status = etho_make_way(&it);
    }
    if (!status) status = etho_move(&it);
    etho_migration_close(&it);
    if (status) etho_discard(it.to);
    return etho_snapshot_hold(snapshot, status ? NULL : it.to, true) ? etho_fail_memory(world) : ETHO_OK;
}

static void list_living(migration *it) {
    uint64_t *group = ARENA_NEW(&it->memory, uint64_t, etho_world_population(it->from));
    it->group = group;
    it->group_count = 0;
    for (size_t i = 0; group && i < it->selections.count; i++) {
        const table *each = it->selections.items[i].table;
        if (!etho_owner_map(it, each->kind)->to) continue;
        FOR_ROWS(row, each, each->own->rows) group[it->group_count++] = agent_at(each, row);
    }
    if (group) sort_unique(group, it->group_count);
}

/* An addon's kinds count against it as well. */
static bool within_limits(migration *it) {
    for (const unit *each = it->to->base; each; each = each->newer) {
        uint64_t total = (uint64_t)counter_get(&each->agents);
        for (size_t i = 0; i < it->selections.count; i++) {
            const owner_link *kind = etho_owner_map(it, it->selections.items[i].table->kind)->to;
            if (kind && (!each->base || kind->unit == each)) total += it->selections.items[i].count;
        }
        if (total > each->limits.agents) return false;
    }
    return true;
}

etho_status etho_world_insert(etho_world *world, etho_snapshot *snapshot, etho_migration *report, etho_agent *first) {
    etho_migration unread = {0};
    if (first) first->bits = 0;
    etho_status status = check_usable(world);
    if (status) return status;
    if (!snapshot) return etho_fail_null(world);
    etho_loans_end(world);
    migration it = {.journey = JOURNEY_IN, .from = snapshot->world, .to = world, .first_agent = world->next_id + 1};
    etho_migration_open(&it, report ? report : &unread);
    float_mode host_mode = float_mode_enter();
    status = etho_survey(&it, world);
    float_mode_leave(host_mode);
    if (!status && it.needs_clean_up) status = etho_clean_up_copy(&it, snapshot->world);
    if (!status) list_living(&it);
    bool too_many = !status && !within_limits(&it);
    if (!status) status = too_many ? ETHO_ERR_LIMIT : etho_make_way(&it);
    if (!status) status = etho_move(&it);
    if (!status && first && it.group_count) first->bits = it.first_agent;
    etho_migration_close(&it);
    if (it.from != snapshot->world) etho_discard(it.from);
    if (is_broken(world)) return etho_fail_broken(world);
    if (status == ETHO_ERR_MEMORY) return etho_fail_memory(world);
    if (status == ETHO_ERR_LIMIT)
        return etho_fail(world, status, "no room for the agents (the limit %s)", too_many ? "agents" : "memory_bytes");
    return noted(world, status, (host_input){.sort = HOST_REPLACES});
}
