#include "pictures/image_file.h"

#include "pictures/pnm.h"

#include <errno.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = sizeof(colour), MOST_PIXELS = 1 << 26 };

static const char *check_size(int64_t width, int64_t height) {
    if (width <= 0 || height <= 0) return "it is not a PNG, JPEG, GIF, BMP, PGM or PPM image";
    return width > MOST_PIXELS / height ? "it has more than 67 million pixels" : NULL;
}

static const char *decode_pnm(FILE *file, const pnm_heading *heading, image *read) {
    const char *trouble = check_size(heading->width, heading->height);
    if (!trouble) *read = (image){pnm_read_pixels(file, heading), (int)heading->width, (int)heading->height};
    return trouble;
}

static const char *decode_other(FILE *file, image *read) {
    int width, height;
    if (!stbi_info_from_file(file, &width, &height, NULL)) width = height = 0;
    const char *trouble = check_size(width, llabs(height)); /* A BMP that starts at the top has a negative height. */
    if (!trouble) read->pixels = (colour *)stbi_load_from_file(file, &read->width, &read->height, NULL, CHANNELS);
    return trouble;
}

const char *image_read(const char *path, image *read) {
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);
    pnm_heading heading;
    const char *trouble =
        pnm_read_heading(file, &heading) ? decode_pnm(file, &heading, read) : decode_other(file, read);
    fclose(file);
    return trouble || read->pixels ? trouble : "it is damaged";
}

static void write_bytes(void *file, void *bytes, int count) { fwrite(bytes, 1, (size_t)count, file); }

bool image_write_png(FILE *file, const image *written) {
    return stbi_write_png_to_func(write_bytes, file, written->width, written->height, CHANNELS, written->pixels, 0);
}
