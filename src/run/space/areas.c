/* The host's hit tests. They see all bodies as they are now. */
#include "run/space/searches.h"
#include "space/pairs.h"

enum { WORK_A_CANDIDATE = 256 };

typedef struct host_search {
    etho_world *world;
    census bodies;
    figure_list boxes;
    ARRAY(uint64_t) found;
    ARRAY(etho_agent) agents;
    pair_list pairs;
} host_search;

void etho_host_search_free(etho_world *world) {
    host_search *it = world->host_search;
    if (!it) return;
    etho_census_free(&it->bodies, &world->allocator);
    ARRAY_FREE(&world->allocator, it->boxes);
    ARRAY_FREE(&world->allocator, it->found);
    ARRAY_FREE(&world->allocator, it->agents);
    ARRAY_FREE(&world->allocator, it->pairs);
    etho_release(&world->allocator, it, sizeof *it);
}

/* NULL when memory is refused. */
static host_search *open_search(etho_world *world) {
    if (!world->host_search) world->host_search = etho_allocate_zeroed(&world->allocator, sizeof(host_search));
    host_search *it = world->host_search;
    if (!it) return NULL;
    it->world = world;
    it->found.count = it->agents.count = it->pairs.count = 0;
    etho_loans_read(world);
    return it;
}

static inline float length_in(const uint32_t *column, uint32_t row) {
    return column ? fabsf(float_from_bits(column[row])) : 0;
}

/* A quick test along x, with room for rounding. It leaves out shapes of several boxes. */
static inline bool is_far(const body_columns *body, uint32_t row, const figure *area, const figure *at) {
    if (body->parts[BODY_BOXES] && body->parts[BODY_BOXES][row]) return false;
    float way = body->extent.wraps ? wrap_way(at->x - area->x, body->extent.width) : at->x - area->x;
    float reach = length_in(body->parts[BODY_BOX], row) / 2 + length_in(body->parts[BODY_RADIUS], row);
    return fabsf(way) > (reach + area->half_x + area->radius) * 1.001f + 1e-18f;
}

/* Sorting all into a grid would take longer than this one look at each. */
static bool search_table(host_search *it, const table *in, const shape *area) {
    const etho_allocator *allocator = &it->world->allocator;
    body_columns body = etho_body_columns(it->world, in, false);
    for (uint32_t row = 0; body.segment && row < in->count; row++) {
        shape other = {0};
        if (!read_place(body.parts[BODY_POS] + row, body.segment->stride, body.extent, &other.outline)) continue;
        if (is_far(&body, row, &area->outline, &other.outline) || !bit_at(body.segment->rows, row)) continue;
        if (!is_alive(in, row) || (body.parts[BODY_SOLID] && !body.parts[BODY_SOLID][row])) continue;
        it->boxes.count = 0;
        if (!etho_read_shape(allocator, &body, row, &it->boxes, &other)) return false;
        if (etho_shapes_touch(area, &other, body.extent) && !PUSH(allocator, it->found, agent_at(in, row)))
            return false;
    }
    return true;
}

static bool search_area(host_search *it, etho_area area) {
    const etho_world *world = it->world;
    const uint32_t centre[] = {float_bits(area.x), float_bits(area.y)};
    shape own = {
        .outline = {.half_x = sane_length(fabsf(area.width) / 2), .half_y = sane_length(fabsf(area.height) / 2)}};
    if (own.outline.half_x + own.outline.half_y == 0) own.outline.radius = sane_length(area.radius);
    if (!read_place(centre, 1, world->base->program->space.extent, &own.outline)) return true;
    for (size_t slot = 1; slot < world->tables.count; slot++) {
        if (world->tables.items[slot] && !search_table(it, world->tables.items[slot], &own)) return false;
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
    bool sound = open_search(world) && search_area(world->host_search, area);
    float_mode_leave(host_mode);
    *agents = sound ? world->host_search->agents.items : NULL;
    *count = sound ? world->host_search->agents.count : 0;
    return sound ? ETHO_OK : etho_fail_memory(world);
}

static etho_status search_pairs(host_search *it) {
    etho_world *world = it->world;
    const variable *pos = world->base->program->space.body[BODY_POS];
    crowd_plan everyone = {.population = pos ? pos->owner : NULL, .reach = REACH_TOUCHING};
    if (pos && !etho_list_crowd(world, world->base, &everyone, false, &it->bodies)) return ETHO_ERR_MEMORY;
    const searcher *with = etho_searcher(world->workers, world->base);
    if (!with) return ETHO_ERR_MEMORY;
    const etho_limits *limits = &world->base->limits;
    pair_search search = {&it->bodies.crowd, with->sift, &it->world->allocator, limits->queue_bytes / sizeof(etho_pair),
                          limits->total_work / WORK_A_CANDIDATE};
    return etho_crowd_pairs(&search, &it->pairs);
}

etho_status etho_touching_pairs(etho_world *world, const etho_pair **pairs, size_t *count) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!pairs || !count) return etho_fail_null(world);
    float_mode host_mode = float_mode_enter();
    status = open_search(world) ? search_pairs(world->host_search) : ETHO_ERR_MEMORY;
    float_mode_leave(host_mode);
    *pairs = status ? NULL : world->host_search->pairs.items;
    *count = status ? 0 : world->host_search->pairs.count;
    if (status == ETHO_ERR_LIMIT)
        return etho_fail(world, status, "too many shapes overlap (the limits queue_bytes and total_work)");
    return status ? etho_fail_memory(world) : ETHO_OK;
}
