#include "picture/scene.h"

#include <stdlib.h>

/* Of more agents a sample is shown: they are read one by one, as a column would be journalled as if written. */
enum { MOST_STAND_INS = 1 << 17, MOST_STAND_IN_KINDS = 64 };

static void add_stand_ins(etho_scene *scene, etho_kind kind, const float colour[3], etho_agent *agents) {
    etho_variable position;
    etho_value at;
    if (etho_find_variable(scene->world, kind, "pos", &position)) return;
    size_t population = (size_t)etho_world_population(scene->world), among = population / MOST_STAND_INS + 1;
    size_t count = etho_kind_agents(scene->world, kind, agents, population);
    for (size_t i = 0; i < count && scene->count < MOST_STAND_INS; i++) {
        if (!etho_is_sampled(agents[i].bits, among)) continue;
        if (etho_get(scene->world, agents[i], position, &at) || at.sort != ETHO_VEC2) return;
        scene->stand_ins[scene->count++] = (etho_drawing){.figure = ETHO_DRAW_DOT,
                                                          .agent = agents[i],
                                                          .colour = {colour[0], colour[1], colour[2], 1},
                                                          .at = {at.as.vector[0], at.as.vector[1]}};
    }
}

static etho_status make_stand_ins(etho_scene *scene) {
    static const float colours[][3] = {{0.35f, 0.7f, 1}, {1, 0.6f, 0.2f}, {0.4f, 0.85f, 0.45f}};
    size_t room = (size_t)etho_world_population(scene->world) + 1;
    etho_agent *agents = malloc(room * sizeof *agents);
    scene->drawings = scene->stand_ins = malloc((room < MOST_STAND_INS ? room : MOST_STAND_INS) * sizeof(etho_drawing));
    etho_status status = agents && scene->stand_ins ? ETHO_OK : ETHO_ERR_MEMORY;
    etho_kind kinds[MOST_STAND_IN_KINDS];
    size_t count = status ? 0 : etho_kinds(scene->world, kinds, MOST_STAND_IN_KINDS);
    for (size_t i = 0; i < count && i < MOST_STAND_IN_KINDS; i++)
        add_stand_ins(scene, kinds[i], colours[i % (sizeof colours / sizeof *colours)], agents);
    free(agents);
    return status;
}

etho_status etho_scene_take(etho_scene *scene, etho_world *world) {
    *scene = (etho_scene){.world = world};
    etho_status status = etho_world_draw(world, &scene->drawings, &scene->count);
    return status || scene->count ? status : make_stand_ins(scene);
}

void etho_scene_free(etho_scene *scene) { free(scene->stand_ins); }

static json_t *pack_area(double left, double top, double width, double height) {
    return json_pack("{sf sf sf sf}", "left", left, "top", top, "width", width, "height", height);
}

json_t *etho_scene_bounds(const etho_scene *scene) {
    etho_extent extent = etho_world_extent(scene->world);
    if (extent.width > 0 && extent.height > 0) return pack_area(0, 0, extent.width, extent.height);
    float left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < scene->count; i++) {
        etho_spot spot = etho_spot_of(&scene->drawings[i]);
        if (!isfinite(spot.x + spot.y + spot.reach)) continue;
        left = spot.x - spot.reach < left ? spot.x - spot.reach : left;
        top = spot.y - spot.reach < top ? spot.y - spot.reach : top;
        right = spot.x + spot.reach > right ? spot.x + spot.reach : right;
        bottom = spot.y + spot.reach > bottom ? spot.y + spot.reach : bottom;
    }
    return left <= right ? pack_area(left - 1, top - 1, (double)right - left + 2, (double)bottom - top + 2) : NULL;
}

/* An outline or a line is more often a mark than a body, so only its first point counts. */
static float body_radius(const etho_drawing *it) {
    if (it->width != 0 || it->figure == ETHO_DRAW_LINE) return 0;
    return fabsf(it->radius) + (fabsf(it->size[0]) + fabsf(it->size[1])) / 4;
}

etho_agent etho_scene_pick(const etho_scene *scene, float x, float y, float reach) {
    etho_agent found = {0};
    float least = INFINITY;
    for (size_t i = 0; i < scene->count; i++) {
        const etho_drawing *each = &scene->drawings[i];
        if (each->agent.bits == etho_the_world().bits || each->figure == ETHO_DRAW_FIELD) continue;
        float across = each->at[0] - x, down = each->at[1] - y, square = across * across + down * down;
        float allowed = body_radius(each) + reach;
        if (!(square <= least && square <= allowed * allowed)) continue;
        least = square;
        found = each->agent;
    }
    return found;
}
