/* What a world looks like, as a list for the host to render. */
#ifndef ETHO_DRAW_H
#define ETHO_DRAW_H

#include "etho/space.h"

typedef enum etho_figure {
    ETHO_DRAW_DOT,    /* at, radius: a Body with no `on draw`. Show it however small it is. */
    ETHO_DRAW_CIRCLE, /* at, radius, width */
    ETHO_DRAW_BOX,    /* at, size, angle, width */
    ETHO_DRAW_LINE,   /* at, to, width */
    ETHO_DRAW_TEXT,   /* at, text; size[1] is its height, or 0 */
    ETHO_DRAW_SPRITE, /* at, text (its name), size or zero, frame, angle */
    ETHO_DRAW_FIELD /* field, low, high: a cell's opacity is (cell - low) / (high - low), held in 0 to 1, times alpha */
} etho_figure;

/* What a figure does not use is zero. Numbers are as the program gave them, so they may be negative or not finite. */
typedef struct etho_drawing {
    etho_figure figure;
    int32_t layer;
    etho_agent agent; /* Who drew it. */
    float colour[4];  /* Red, green, blue and alpha, from 0 to 1. */
    float at[2];      /* The centre, or where a line starts. */
    float to[2], size[2];
    float radius, angle;
    float width; /* Of a line or an outline. 0 fills a circle or box, and makes a line as thin as will show. */
    float low, high;
    int32_t frame;
    uint32_t field; /* For etho_get_field. */
    const char *text;
} etho_drawing;

/* Runs every `on draw`. The list is in painting order: by layer, then id, then as drawn. It lasts until the next call
 * of this. What would pass the limit `queue_bytes` is left out, and is a fault. A crowd that runs away with
 * `total_work` gives ETHO_ERR_LIMIT, and the world can go on. */
ETHO_API etho_status etho_world_draw(etho_world *world, const etho_drawing **drawings, size_t *count);

#endif
