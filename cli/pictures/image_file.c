#include "pictures/image_file.h"

#include <errno.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

enum { CHANNELS = sizeof(colour), MOST_PIXELS = 1 << 26 };

static const char *decode(FILE *file, image *read) {
    int width, height;
    if (!stbi_info_from_file(file, &width, &height, NULL) || width <= 0 || height <= 0)
        return "it is not a PNG, JPEG, GIF, BMP or PNM image";
    if (width > MOST_PIXELS / height) return "it has more than 67 million pixels";
    read->pixels = (colour *)stbi_load_from_file(file, &read->width, &read->height, NULL, CHANNELS);
    return read->pixels ? NULL : "it is damaged";
}

const char *image_read(const char *path, image *read) {
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);
    const char *trouble = decode(file, read);
    fclose(file);
    return trouble;
}

static void write_bytes(void *file, void *bytes, int count) { fwrite(bytes, 1, (size_t)count, file); }

bool image_write_png(FILE *file, const image *written) {
    return stbi_write_png_to_func(write_bytes, file, written->width, written->height, CHANNELS, written->pixels, 0);
}
