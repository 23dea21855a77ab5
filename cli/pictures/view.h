/* Which part of a world shows, and where on the canvas. */
#ifndef ETHO_CLI_VIEW_H
#define ETHO_CLI_VIEW_H

#include "options/run_options.h"
#include "pictures/canvas.h"

typedef struct view {
    point low, high; /* Its corners in the world. */
    bool is_set, has_edges;
    double scale; /* Pixels for a unit. */
    point origin; /* The pixel of the world's (0, 0). */
} view;

/* An empty canvas of the size that the options ask for, or else that suits the world. Free its pixels. */
image canvas_for(const picture_options *wanted, const etho_world *world);

/* Shows `--view`, or else the whole world. Of a world with no size, it shows all that has been drawn so far. */
void view_update(view *shown, const picture_options *wanted, const etho_world *world, const etho_drawing *drawings,
                 size_t count);
void view_fit(view *shown, const image *canvas);

static inline point view_pixel(const view *shown, double x, double y) {
    return (point){shown->origin.x + x * shown->scale, shown->origin.y + y * shown->scale};
}
static inline point view_place(const view *shown, double x, double y) {
    return (point){(x - shown->origin.x) / shown->scale, (y - shown->origin.y) / shown->scale};
}

#endif
