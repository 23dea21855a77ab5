/* Reads BMP files that are not compressed. */
#include "common/containers.h"
#include "pictures/decoders.h"

#include <stdlib.h>

/* Places in the file. */
enum { START = 10, INFO = 14, WIDTH = 18, HEIGHT = 22, BITS = 28, METHOD = 30, MASKS = 54, MASKS_END = 70 };
enum { PLAIN = 0, MASKED = 3, CHANNELS = 4 };

typedef struct layout {
    uint32_t bits, masks[CHANNELS];
    uint8_t palette[256][CHANNELS]; /* Blue first. */
} layout;

static uint32_t number_at(const uint8_t *bytes, uint32_t size) {
    uint32_t number = 0;
    while (size--) number = number << 8 | bytes[size];
    return number;
}

/* A channel that has no bits is full, as alpha then must be. */
static uint8_t level_of(uint32_t pixel, uint32_t mask) {
    return mask ? (uint8_t)(((uint64_t)(pixel & mask) * UINT8_MAX + mask / 2) / mask) : UINT8_MAX;
}

static colour pixel_at(const layout *in, const uint8_t *row, size_t x) {
    size_t bit = x * in->bits;
    if (in->bits <= 8) {
        const uint8_t *entry = in->palette[row[bit / 8] >> (8 - in->bits - bit % 8) & ((1u << in->bits) - 1)];
        return (colour){entry[2], entry[1], entry[0], UINT8_MAX};
    }
    uint32_t pixel = number_at(row + bit / 8, in->bits / 8);
    return (colour){level_of(pixel, in->masks[0]), level_of(pixel, in->masks[1]), level_of(pixel, in->masks[2]),
                    level_of(pixel, in->masks[3])};
}

static bool read_layout(FILE *file, const uint8_t *heading, layout *read) {
    uint32_t bits = number_at(heading + BITS, 2), method = number_at(heading + METHOD, 4);
    int64_t info_end = INFO + (int64_t)number_at(heading + INFO, 4), start = number_at(heading + START, 4);
    *read = bits == 16 ? (layout){bits, {0x7C00, 0x3E0, 0x1F}, {{0}}} : (layout){bits, {0xFF0000, 0xFF00, 0xFF}, {{0}}};
    for (size_t i = 0; method == MASKED && i < (info_end >= MASKS_END ? CHANNELS : CHANNELS - 1); i++)
        read->masks[i] = number_at(heading + MASKS + 4 * i, 4);
    if (method == PLAIN && bits == 32) read->masks[CHANNELS - 1] = 0xFF000000;
    bool is_known = bits == 1 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    if (!is_known || (method != PLAIN && method != MASKED) || info_end < MASKS || start < info_end) return false;
    size_t gap = (size_t)(start - info_end), size = gap < sizeof read->palette ? gap : sizeof read->palette;
    return !fseek(file, (long)info_end, SEEK_SET) && fread(read->palette, 1, size, file) == size &&
           !fseek(file, (long)start, SEEK_SET);
}

/* In a plain file of 32 bits, some programs write alpha and others leave that byte 0. */
static void show_if_all_clear(image *it) {
    size_t count = (size_t)it->width * (size_t)it->height;
    for (size_t i = 0; i < count; i++)
        if (it->pixels[i].alpha) return;
    for (size_t i = 0; i < count; i++) it->pixels[i].alpha = UINT8_MAX;
}

bool decode_bmp(FILE *file, image *read) {
    uint8_t heading[MASKS_END] = {0};
    layout form;
    if (fread(heading, 1, sizeof heading, file) < MASKS || !read_layout(file, heading, &form)) return false;
    int64_t height = (int32_t)number_at(heading + HEIGHT, 4); /* It is negative if the top row is first. */
    if (!image_reserve(read, (int32_t)number_at(heading + WIDTH, 4), llabs(height))) return false;
    size_t size = ((size_t)read->width * form.bits + 31) / 32 * 4;
    uint8_t *row = allocate_zeroed(size, 1);
    int done = 0;
    for (; done < read->height && fread(row, 1, size, file) == size; done++) {
        colour *to = image_row(read, height < 0 ? done : read->height - 1 - done);
        for (size_t x = 0; x < (size_t)read->width; x++) to[x] = pixel_at(&form, row, x);
    }
    free(row);
    if (form.bits == 32 && number_at(heading + METHOD, 4) == PLAIN) show_if_all_clear(read);
    return done == read->height;
}
