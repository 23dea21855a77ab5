#include "base/hash.h"
#include "program/budget.h"
#include "run/world.h"

#include <stdio.h>
#include <stdlib.h>

/* It owns its texts, since the program that faulted may be dropped. */
typedef struct fault {
    chained by_place;
    uint64_t tick, agent, count;
    uint32_t line, column;
    char kind[128], message[256];
    char file[];
} fault;

static size_t fault_bytes(const char *file) { return sizeof(fault) + strlen(file) + 1; }

static fault *fault_at(etho_world *world, fault_table *all, source_place at) {
    uint64_t hash = hash_text((uint64_t)at.line << 32 | at.column, at.file, strlen(at.file));
    for (chained *each = key_get(&all->by_place, hash); each; each = each->next) {
        fault *known = (fault *)each;
        if (known->line == at.line && known->column == at.column && !strcmp(known->file, at.file)) return known;
    }
    if (!RESERVE(&world->allocator, all->all, all->all.count + 1)) return NULL;
    fault *made = etho_allocate(&world->allocator, fault_bytes(at.file));
    if (!made) return NULL;
    *made = (fault){.by_place.hash = hash, .line = at.line, .column = at.column};
    memcpy(made->file, at.file, strlen(at.file) + 1);
    all->all.items[all->all.count++] = made;
    return etho_chain_add(&world->allocator, &all->by_place, &made->by_place) ? made : NULL;
}

/* When a refusal is found out depends on the threads, so one agent's faults of a tick are ranked by their words. */
static bool comes_first(const fault *known, uint64_t tick, uint64_t agent, const char *message) {
    if (!known->count) return true;
    if (tick != known->tick || agent > known->agent) return false;
    return agent < known->agent || strcmp(message, known->message) < 0;
}

void etho_fault_report(etho_world *world, source_place at, uint64_t agent, uint64_t count, const char *message) {
    if (!at.file) at.file = "host";
    etho_mutex_lock(&world->faults.lock);
    fault *known = fault_at(world, &world->faults, at);
    if (granted(world, known != NULL)) {
        if (comes_first(known, world->tick, agent, message)) {
            const table *in = locate(world, as_target(agent)).table;
            known->tick = world->tick;
            known->agent = agent;
            snprintf(known->kind, sizeof known->kind, "%s", in ? kind_name_of(in) : "agent");
            snprintf(known->message, sizeof known->message, "%s", message);
        }
        known->count += count;
        if (!world->faults.first_spent.line && strstr(message, WORK_LIMIT))
            world->faults.first_spent = (source_place){known->file, at.line, at.column};
    }
    etho_mutex_unlock(&world->faults.lock);
}

void etho_fault_rows(runner *in, const site *at, const uint16_t *rows, uint32_t count, const char *message) {
    const worker *with = (const worker *)in;
    uint16_t first = UINT16_MAX;
    for (uint32_t i = 0; i < count; i++) first = MIN(first, rows[i]);
    etho_fault_report(with->world, at->source, worker_agent(with, first), count, message);
}

void etho_refusals_report(refusals *all) {
    for (const struct refusal *each = all->recent; each < all->recent + all->count; each++) {
        etho_fault_report(all->world, each->site->source, each->agent, each->count, each->message);
    }
    all->count = 0;
}

void etho_note_refusal(refusals *to, const site *at, uint64_t agent, uint64_t count, const char *message) {
    for (struct refusal *each = to->recent; each < to->recent + to->count; each++) {
        if (each->site != at || each->message != message) continue;
        each->agent = MIN(each->agent, agent);
        each->count += count;
        return;
    }
    if (to->count == COUNT_OF(to->recent)) etho_refusals_report(to);
    to->recent[to->count++] = (struct refusal){at, message, agent, count};
}

static int compare_faults(const void *one, const void *other) {
    const fault *a = *(const fault *const *)one, *b = *(const fault *const *)other;
    if (a->tick != b->tick) return a->tick < b->tick ? -1 : 1;
    if (a->agent != b->agent) return a->agent < b->agent ? -1 : 1;
    int by_file = strcmp(a->file, b->file);
    if (by_file) return by_file;
    if (a->line != b->line) return a->line < b->line ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

etho_status etho_world_faults(etho_world *world, const etho_fault **faults, size_t *count) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!faults || !count) return etho_fail_null(world);
    fault_table *it = &world->faults;
    if (!RESERVE(&world->allocator, it->shown, it->all.count)) return etho_fail_memory(world);
    /* Those that the host has seen keep their places. */
    size_t seen = it->shown.count;
    if (seen < it->all.count) qsort(it->all.items + seen, it->all.count - seen, sizeof(fault *), compare_faults);
    for (size_t i = 0; i < it->all.count; i++) {
        const fault *each = it->all.items[i];
        it->shown.items[i] =
            (etho_fault){each->tick, each->count, {as_target(each->agent)}, each->kind, each->file, each->message,
                         each->line, each->column};
    }
    *faults = it->shown.items;
    *count = it->shown.count = it->all.count;
    return ETHO_OK;
}

static void empty_table(etho_world *world, fault_table *it) {
    for (size_t i = 0; i < it->all.count; i++) {
        etho_release(&world->allocator, it->all.items[i], fault_bytes(it->all.items[i]->file));
    }
    ARRAY_FREE(&world->allocator, it->all);
    ARRAY_FREE(&world->allocator, it->shown);
    etho_key_map_free(&world->allocator, &it->by_place);
}

static bool add_copy(etho_world *world, fault_table *to, const etho_fault *given) {
    fault *made =
        fault_at(world, to, (source_place){.file = given->file, .line = given->line, .column = given->column});
    if (!made) return false;
    made->tick = given->tick;
    made->agent = given->agent.bits == THE_WORLD ? 0 : given->agent.bits;
    made->count += given->count;
    snprintf(made->kind, sizeof made->kind, "%s", given->kind);
    snprintf(made->message, sizeof made->message, "%s", given->message);
    return true;
}

/* The new list is made aside, as `faults` may be the world's own. */
etho_status etho_world_set_faults(etho_world *world, const etho_fault *faults, size_t count) {
    etho_status status = check_usable(world);
    if (status) return status;
    for (size_t i = 0; i < count; i++)
        if (!faults || !faults[i].file || !faults[i].kind || !faults[i].message) return etho_fail_null(world);
    fault_table made = {0}, *own = &world->faults;
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < count; i++) is_whole = add_copy(world, &made, &faults[i]);
    empty_table(world, is_whole ? own : &made);
    if (!is_whole) return etho_fail_memory(world);
    own->by_place = made.by_place;
    own->all = made.all;
    return ETHO_OK;
}

void etho_faults_free(etho_world *world) {
    empty_table(world, &world->faults);
    etho_mutex_destroy(&world->faults.lock);
}
