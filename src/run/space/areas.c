/* The host's hit tests. They have a crowd of their own, of all bodies as they are now. */
#include "run/space/searches.h"
#include "space/pairs.h"

enum { WORK_A_CANDIDATE = 256 };

typedef struct host_search {
    etho_world *world;
    census bodies;
    ARRAY(uint64_t) found;
    ARRAY(etho_agent) agents;
    pair_list pairs;
} host_search;

void etho_host_search_free(etho_world *world) {
    host_search *it = world->host_search;
    if (!it) return;
    etho_census_free(&it->bodies, &world->allocator);
    ARRAY_FREE(&world->allocator, it->found);
    ARRAY_FREE(&world->allocator, it->agents);
    ARRAY_FREE(&world->allocator, it->pairs);
    etho_release(&world->allocator, it, sizeof *it);
}

/* NULL when memory is refused. */
static searcher *open_search(etho_world *world) {
    if (!world->host_search) world->host_search = etho_allocate_zeroed(&world->allocator, sizeof(host_search));
    host_search *it = world->host_search;
    if (!it) return NULL;
    it->world = world;
    it->found.count = it->agents.count = it->pairs.count = 0;
    etho_loans_read(world);
    const variable *pos = world->base->program->space.body[BODY_POS];
    crowd_plan everyone = {.population = pos ? pos->owner : NULL, .reach = REACH_TOUCHING};
    return !pos || etho_list_crowd(world, world->base, &everyone, false, &it->bodies)
               ? etho_searcher(world->workers, world->base)
               : NULL;
}

static bool add_agent(void *context, uint32_t index) {
    host_search *it = context;
    return PUSH(&it->world->allocator, it->found, crowd_agent(&it->bodies.crowd, index));
}

static bool search_area(host_search *it, searcher *with, etho_area area) {
    const crowd *all = &it->bodies.crowd;
    const uint32_t centre[] = {float_bits(area.x), float_bits(area.y)};
    shape own = {
        .outline = {.half_x = sane_length(fabsf(area.width) / 2), .half_y = sane_length(fabsf(area.height) / 2)}};
    if (own.outline.half_x + own.outline.half_y == 0) own.outline.radius = sane_length(area.radius);
    if (!read_place(centre, 1, all->extent, &own.outline)) return true;
    for (uint32_t level = 0; level < all->level_count; level++) {
        find_near_shape(with, all, level, &own.outline);
        if (!each_touching(with, all, &own, UINT32_MAX, add_agent, it)) return false;
    }
    etho_sort_agents(it->found.items, it->found.count);
    for (size_t i = 0; i < it->found.count; i++)
        if (!PUSH(&it->world->allocator, it->agents, (etho_agent){it->found.items[i]})) return false;
    return true;
}

etho_status etho_touching_area(etho_world *world, etho_area area, const etho_agent **agents, size_t *count) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!agents || !count) return etho_fail_null(world);
    float_mode host_mode = float_mode_enter();
    searcher *with = open_search(world);
    bool sound = with && search_area(world->host_search, with, area);
    float_mode_leave(host_mode);
    *agents = sound ? world->host_search->agents.items : NULL;
    *count = sound ? world->host_search->agents.count : 0;
    return sound ? ETHO_OK : etho_fail_memory(world);
}

static etho_status search_pairs(host_search *it, const searcher *with) {
    const etho_limits *limits = &it->world->base->limits;
    pair_search search = {&it->bodies.crowd, with->sift, &it->world->allocator, limits->queue_bytes / sizeof(etho_pair),
                          limits->total_work / WORK_A_CANDIDATE};
    return etho_crowd_pairs(&search, &it->pairs);
}

etho_status etho_touching_pairs(etho_world *world, const etho_pair **pairs, size_t *count) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!pairs || !count) return etho_fail_null(world);
    float_mode host_mode = float_mode_enter();
    searcher *with = open_search(world);
    status = with ? search_pairs(world->host_search, with) : ETHO_ERR_MEMORY;
    float_mode_leave(host_mode);
    *pairs = status ? NULL : world->host_search->pairs.items;
    *count = status ? 0 : world->host_search->pairs.count;
    if (status == ETHO_ERR_LIMIT)
        return etho_fail(world, status, "too many shapes overlap (the limits queue_bytes and total_work)");
    return status ? etho_fail_memory(world) : ETHO_OK;
}
