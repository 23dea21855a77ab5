#include "pictures/view.h"

#include <math.h>

#define MARGIN 0.06
#define LEAST_MARGIN 1.0

static view asked_for(const picture_options *wanted, const etho_world *world) {
    const float *area = wanted->view;
    etho_extent extent = etho_world_extent(world);
    view shown = {.low = {area[0], area[1]}, .high = {(double)area[0] + area[2], (double)area[1] + area[3]}};
    if (area[2] == 0) shown.high = (point){extent.width, extent.height};
    shown.is_set = shown.has_edges = shown.high.x > shown.low.x && shown.high.y > shown.low.y;
    return shown;
}

image canvas_for(const picture_options *wanted, const etho_world *world) {
    image canvas = {NULL, (int)wanted->width, (int)wanted->height};
    if (canvas.height == 0) {
        view shown = asked_for(wanted, world);
        double aspect = shown.is_set ? (shown.high.x - shown.low.x) / (shown.high.y - shown.low.y) : 4.0 / 3;
        canvas.height = (int)fmax(1, round(canvas.width * fmin(1, 1 / aspect)));
        canvas.width = (int)fmax(1, round(canvas.width * fmin(1, aspect)));
    }
    canvas.pixels = allocate_zeroed((size_t)canvas.width * (size_t)canvas.height, sizeof *canvas.pixels);
    return canvas;
}

static void take_in(view *bounds, const float at[2], double reach) {
    if (!isfinite(at[0] + reach + at[1])) return;
    point low = {at[0] - reach, at[1] - reach}, high = {at[0] + reach, at[1] + reach};
    bounds->low = bounds->is_set ? (point){fmin(low.x, bounds->low.x), fmin(low.y, bounds->low.y)} : low;
    bounds->high = bounds->is_set ? (point){fmax(high.x, bounds->high.x), fmax(high.y, bounds->high.y)} : high;
    bounds->is_set = true;
}

static bool holds(const view *outer, const view *inner) {
    return outer->is_set && inner->low.x >= outer->low.x && inner->low.y >= outer->low.y &&
           inner->high.x <= outer->high.x && inner->high.y <= outer->high.y;
}

void view_update(view *shown, const picture_options *wanted, const etho_world *world, const etho_drawing *drawings,
                 size_t count) {
    view fixed = asked_for(wanted, world), bounds = {0};
    if (fixed.is_set) {
        *shown = fixed;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const etho_drawing *drawing = &drawings[i];
        take_in(&bounds, drawing->at,
                fabsf(drawing->radius) + fmaxf(fabsf(drawing->size[0]), fabsf(drawing->size[1])) / 2);
        if (drawing->figure == ETHO_DRAW_LINE) take_in(&bounds, drawing->to, 0);
    }
    if (!bounds.is_set || holds(shown, &bounds)) return;
    double margin = fmax(LEAST_MARGIN, MARGIN * fmax(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y));
    take_in(shown, (const float[]){(float)bounds.low.x, (float)bounds.low.y}, margin);
    take_in(shown, (const float[]){(float)bounds.high.x, (float)bounds.high.y}, margin);
}

void view_fit(view *shown, const image *canvas) {
    point size = {shown->high.x - shown->low.x, shown->high.y - shown->low.y};
    shown->scale = shown->is_set ? fmin(canvas->width / size.x, canvas->height / size.y) : 1;
    shown->origin = (point){canvas->width / 2.0 - (shown->low.x + size.x / 2) * shown->scale,
                            canvas->height / 2.0 - (shown->low.y + size.y / 2) * shown->scale};
}
