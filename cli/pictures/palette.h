/* Chooses the few colours that stand for all those of a frame. */
#ifndef ETHO_CLI_PALETTE_H
#define ETHO_CLI_PALETTE_H

#include "common/containers.h"
#include "pictures/canvas.h"

enum { PALETTE_COLOURS = 255, PALETTE_BINS = 1 << 15 };

/* The colours that share their upper five bits. */
typedef struct colour_bin {
    uint64_t count, red, green, blue;
    colour mean;
    uint32_t error; /* The squared distance to `nearest`. */
    uint8_t nearest;
} colour_bin;

/* Zero it, count each pixel, choose, and then look each pixel up. */
typedef struct palette {
    colour_bin bins[PALETTE_BINS];
    colour colours[PALETTE_COLOURS];
} palette;

static inline colour_bin *palette_bin(palette *table, colour pixel) {
    return &table->bins[(pixel.red >> 3) << 10 | (pixel.green >> 3) << 5 | pixel.blue >> 3];
}

void palette_count(palette *table, colour pixel);
void palette_choose(palette *table);

#endif
