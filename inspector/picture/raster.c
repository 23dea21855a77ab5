#include "picture/raster.h"

#include <string.h>

#define PI 3.14159265f
#define USUAL_DOT_RADIUS 3.0f
/* Of the picture's area: what all dots cover at the least, and all shapes at the most. */
#define LEAST_COVER 0.4f
#define MOST_COVER 6.0f
/* A shape that is smaller, in pixels, only tints the pixel that it is in. */
#define SPECK_REACH 0.8f

static float smaller(float one, float other) { return one < other ? one : other; }
static float larger(float one, float other) { return one > other ? one : other; }

etho_raster etho_raster_make(etho_view view, size_t count) {
    float room = (float)view.columns * (float)view.rows / (float)count;
    return (etho_raster){.view = view,
                         .least_radius = smaller(USUAL_DOT_RADIUS, sqrtf(LEAST_COVER * room / PI)),
                         .most_reach = larger(SPECK_REACH, sqrtf(MOST_COVER * room) / 2)};
}

static uint8_t *pixel_at(const etho_raster *raster, int x, int y) {
    return raster->pixels + 4 * ((size_t)y * (size_t)raster->view.columns + (size_t)x);
}

/* Blends two channels at a time. Every channel is treated alike, so their order in the word does not matter. */
static void tint(uint8_t *pixel, uint32_t ink, float opacity) {
    const uint32_t even = 0x00FF00FF, half = 0x00800080;
    uint32_t old, share = (uint32_t)(opacity * 256 + 0.5f), rest = 256 - share;
    memcpy(&old, pixel, sizeof old);
    uint32_t low = ((ink & even) * share + (old & even) * rest + half) >> 8 & even;
    uint32_t high = ((ink >> 8 & even) * share + (old >> 8 & even) * rest + half) & ~even;
    old = low | high;
    memcpy(pixel, &old, sizeof old);
}

static void paint_specks(etho_raster *raster) {
    for (const etho_speck *each = raster->waiting; each < raster->waiting + raster->waiting_count; each++)
        tint(each->pixel, each->ink, each->opacity);
    raster->waiting_count = 0;
}

/* A crowd's pixels are scattered and seldom in the cache, so a speck waits while its own is fetched. */
static void add_speck(etho_raster *raster, etho_speck speck) {
    if (raster->waiting_count == WAITING_SPECKS) paint_specks(raster);
    __builtin_prefetch(speck.pixel);
    raster->waiting[raster->waiting_count++] = speck;
}

/* Neighbours in a crowd mostly share their colour. */
static uint32_t ink_of(etho_raster *raster, const etho_drawing *drawing) {
    const float *colour = drawing->colour, *last = raster->colour;
    if (raster->ink && colour[0] == last[0] && colour[1] == last[1] && colour[2] == last[2]) return raster->ink;
    const uint8_t levels[] = {etho_level(colour[0]), etho_level(colour[1]), etho_level(colour[2]), UINT8_MAX};
    memcpy(raster->colour, colour, sizeof raster->colour);
    memcpy(&raster->ink, levels, sizeof raster->ink);
    return raster->ink;
}

/* Every figure is a turned box with a margin: a disc has no box, and a line has one of no height. In pixels. */
typedef struct blob {
    float half[2], along[2], margin, outline;
} blob;

static blob blob_of(const etho_raster *raster, const etho_drawing *it) {
    float scale = raster->view.scale, width = fabsf(it->width) * scale;
    if (it->figure == ETHO_DRAW_LINE) {
        float across = it->to[0] - it->at[0], down = it->to[1] - it->at[1],
              length = sqrtf(across * across + down * down);
        if (!(length > 0)) return (blob){.along = {1, 0}, .margin = width / 2};
        return (blob){{length * scale / 2, 0}, {across / length, down / length}, width > 0 ? width / 2 : 0.5f, 0};
    }
    blob made = {
        {fabsf(it->size[0]) * scale / 2, fabsf(it->size[1]) * scale / 2}, {1, 0}, fabsf(it->radius) * scale, width};
    if (it->angle != 0) made.along[0] = cosf(it->angle * PI / 180), made.along[1] = sinf(it->angle * PI / 180);
    if (made.half[0] == 0 && made.outline == 0) made.margin = larger(made.margin, raster->least_radius);
    return made;
}

static float coverage(const blob *shape, float x, float y) {
    float ahead = fabsf(x * shape->along[0] + y * shape->along[1]) - shape->half[0];
    float aside = fabsf(y * shape->along[0] - x * shape->along[1]) - shape->half[1];
    float out_ahead = larger(ahead, 0), out_aside = larger(aside, 0);
    float distance =
        sqrtf(out_ahead * out_ahead + out_aside * out_aside) + smaller(larger(ahead, aside), 0) - shape->margin;
    if (shape->outline > 0) distance = fabsf(distance) - shape->outline / 2;
    return smaller(larger(0.5f - distance, 0), 1);
}

/* One that reaches too far is shrunk, so that it keeps its shape. Inlined, it would slow the loop over specks. */
__attribute__((noinline)) static void paint_blob(etho_raster *raster, const etho_drawing *drawing, etho_spot spot) {
    paint_specks(raster);
    const blob shape = blob_of(raster, drawing);
    uint32_t ink = ink_of(raster, drawing);
    float reach = smaller(spot.reach, raster->most_reach), stretch = spot.reach / reach;
    int left = (int)larger(spot.x - reach, 0), right = (int)smaller(spot.x + reach + 1, (float)raster->view.columns);
    int top = (int)larger(spot.y - reach, 0), bottom = (int)smaller(spot.y + reach + 1, (float)raster->view.rows);
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            float cover = coverage(&shape, ((float)x + 0.5f - spot.x) * stretch, ((float)y + 0.5f - spot.y) * stretch);
            if (cover > 0) tint(pixel_at(raster, x, y), ink, cover * drawing->colour[3]);
        }
    }
}

bool etho_raster_paint(etho_raster *raster, const etho_drawing *drawing, etho_spot spot) {
    const etho_view *view = &raster->view;
    spot = (etho_spot){(spot.x - view->left) * view->scale, (spot.y - view->top) * view->scale,
                       larger(spot.reach * view->scale, raster->least_radius)};
    float reach = smaller(spot.reach, raster->most_reach), past = reach > SPECK_REACH ? reach : 0;
    if (!(spot.x >= -past && spot.y >= -past && spot.x < (float)view->columns + past &&
          spot.y < (float)view->rows + past))
        return false;
    if (reach > SPECK_REACH)
        paint_blob(raster, drawing, spot);
    else
        add_speck(raster, (etho_speck){pixel_at(raster, (int)spot.x, (int)spot.y), ink_of(raster, drawing),
                                       drawing->colour[3] * smaller(PI * reach * reach, 1)});
    return true;
}

void etho_raster_finish(etho_raster *raster) {
    paint_specks(raster);
    uint8_t *end = raster->pixels + 4 * (size_t)raster->view.columns * (size_t)raster->view.rows;
    for (uint8_t *pixel = raster->pixels; pixel < end; pixel += 4) {
        if (pixel[3] == 0 || pixel[3] == UINT8_MAX) continue;
        uint32_t factor = (UINT8_MAX << 16) / pixel[3];
        for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)(pixel[i] < pixel[3] ? pixel[i] * factor >> 16 : UINT8_MAX);
    }
}
