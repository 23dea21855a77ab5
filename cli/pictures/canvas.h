/* Paints shapes with smooth edges. All lengths are in pixels, with y down; whatever is not finite paints nothing. */
#ifndef ETHO_CLI_CANVAS_H
#define ETHO_CLI_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct colour {
    uint8_t red, green, blue, alpha;
} colour;

typedef struct image {
    colour *pixels; /* Row after row, from the top. */
    int width, height;
} image;

typedef struct point {
    double x, y;
} point;

/* A rectangle that may be turned about its centre, from x towards y. */
typedef struct oblong {
    point centre, half;
    double degrees;
} oblong;

/* `width` columns of an image, from `left` on. */
typedef struct cutting {
    const image *from;
    int left, width;
} cutting;

/* Lays `ink` over an opaque pixel. `coverage` is from 0 to 1. */
static inline void blend(colour *under, colour ink, double coverage) {
    int weight = (int)(coverage * ink.alpha * (256.0 / 255.0) + 0.5);
    under->red = (uint8_t)((ink.red * weight + under->red * (256 - weight)) >> 8);
    under->green = (uint8_t)((ink.green * weight + under->green * (256 - weight)) >> 8);
    under->blue = (uint8_t)((ink.blue * weight + under->blue * (256 - weight)) >> 8);
}

void paint_all(image *canvas, colour ink);
/* An `outline` above 0 paints only a rim of that width. What is too small to see is made just large enough. */
void paint_disc(image *canvas, point centre, double radius, double outline, colour ink);
void paint_box(image *canvas, oblong place, double outline, colour ink);
void paint_line(image *canvas, point from, point to, double width, colour ink);
/* The colours are multiplied by `tint`. A negative half mirrors the image. */
void paint_image(image *canvas, cutting source, oblong place, colour tint);

#endif
