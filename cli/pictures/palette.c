#include "pictures/palette.h"

#include <stdlib.h>

typedef LIST(colour_bin *) bin_list;

void palette_count(palette *table, colour pixel) {
    colour_bin *bin = palette_bin(table, pixel);
    bin->count++;
    bin->red += pixel.red;
    bin->green += pixel.green;
    bin->blue += pixel.blue;
}

static uint32_t squared_distance(colour a, colour b) {
    int red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    return (uint32_t)(red * red + green * green + blue * blue);
}

static bin_list used_bins(palette *table) {
    bin_list used = {0};
    for (colour_bin *bin = table->bins; bin < table->bins + PALETTE_BINS; bin++) {
        if (bin->count == 0) continue;
        bin->mean = (colour){(uint8_t)(bin->red / bin->count), (uint8_t)(bin->green / bin->count),
                             (uint8_t)(bin->blue / bin->count), UINT8_MAX};
        bin->error = UINT32_MAX;
        PUSH(used, bin);
    }
    return used;
}

/* Each new colour goes where most error is left, so large flat areas keep theirs and do not flicker. */
void palette_choose(palette *table) {
    bin_list used = used_bins(table);
    for (size_t chosen = 0; chosen < PALETTE_COLOURS && chosen < used.count; chosen++) {
        const colour_bin *worst = used.items[0];
        for (size_t i = 1; i < used.count; i++)
            if (used.items[i]->count * used.items[i]->error > worst->count * worst->error) worst = used.items[i];
        table->colours[chosen] = worst->mean;
        for (size_t i = 0; i < used.count; i++) {
            uint32_t error = squared_distance(used.items[i]->mean, table->colours[chosen]);
            if (error >= used.items[i]->error) continue;
            used.items[i]->error = error;
            used.items[i]->nearest = (uint8_t)chosen;
        }
    }
    free(used.items);
}
