/* What a world draws, and the part of it that the page shows. */
#ifndef ETHO_INSPECTOR_SCENE_H
#define ETHO_INSPECTOR_SCENE_H

#include "request.h"

#include <math.h>

typedef struct etho_scene {
    etho_world *world;
    const etho_drawing *drawings;
    size_t count;
    etho_drawing *stand_ins; /* From malloc. */
} etho_scene;

/* For a world that draws nothing, it has a dot for each agent with a vec2 named `pos`. */
etho_status etho_scene_take(etho_scene *scene, etho_world *world);
void etho_scene_free(etho_scene *scene);
/* NULL if nothing has a place. */
json_t *etho_scene_bounds(const etho_scene *scene);
etho_agent etho_scene_pick(const etho_scene *scene, float x, float y, float reach);

/* A square that holds all of a drawing but text and fields. */
typedef struct etho_spot {
    float x, y, reach;
} etho_spot;

static inline etho_spot etho_spot_of(const etho_drawing *it) {
    float edge = fabsf(it->width) / 2, x = it->at[0], y = it->at[1];
    if (it->figure != ETHO_DRAW_LINE)
        return (etho_spot){x, y, fabsf(it->radius) + (fabsf(it->size[0]) + fabsf(it->size[1])) / 2 + edge};
    float across = fabsf(it->to[0] - x), down = fabsf(it->to[1] - y);
    return (etho_spot){(x + it->to[0]) / 2, (y + it->to[1]) / 2, (across > down ? across : down) / 2 + edge};
}

/* Picks one in `among`, and the same in each frame, so that a thinned crowd does not flicker. */
static inline bool etho_is_sampled(uint64_t key, uint64_t among) {
    return (key * 0x9E3779B97F4A7C15u >> 32) * among >> 32 == 0;
}

/* The part of the world that a picture of `columns` by `rows` pixels shows. */
typedef struct etho_view {
    float left, top, scale;
    int columns, rows;
} etho_view;

#endif
