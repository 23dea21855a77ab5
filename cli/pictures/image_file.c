#include "pictures/image_file.h"

#include "common/containers.h"
#include "pictures/decoders.h"

#include <errno.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = sizeof(colour), MOST_PIXELS = 1 << 26, TOO_LARGE = -1 };

bool image_reserve(image *read, int64_t width, int64_t height) {
    if (width <= 0 || height <= 0) return false;
    if (width > MOST_PIXELS / height)
        read->width = TOO_LARGE;
    else
        *read = (image){allocate_zeroed((size_t)(width * height), sizeof(colour)), (int)width, (int)height};
    return read->pixels;
}

static image_decoder *decoder_for(FILE *file) {
    static const struct {
        char start[3];
        image_decoder *decode;
    } formats[] = {{"\x89P", decode_png}, {"\xFF\xD8", decode_jpeg}, {"GI", decode_gif}, {"BM", decode_bmp},
                   {"P2", decode_pnm},    {"P3", decode_pnm},        {"P5", decode_pnm}, {"P6", decode_pnm}};
    char start[3] = {0};
    if (fread(start, 2, 1, file) != 1 || fseek(file, 0, SEEK_SET)) return NULL;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!strcmp(start, formats[i].start)) return formats[i].decode;
    return NULL;
}

const char *image_read(const char *path, image *read) {
    FILE *file = fopen(path, "rb");
    if (!file) return strerror(errno);
    image_decoder *decode = decoder_for(file);
    image found = {0};
    bool is_read = decode && decode(file, &found);
    fclose(file);
    if (is_read) {
        *read = found;
        return NULL;
    }
    free(found.pixels);
    if (!decode) return "it is not a PNG, JPEG, GIF, BMP, PGM or PPM image";
    return found.width == TOO_LARGE ? "it has more than 67 million pixels" : "it is damaged, or in a rare form";
}

static void write_bytes(void *file, void *bytes, int count) { fwrite(bytes, 1, (size_t)count, file); }

bool image_write_png(FILE *file, const image *written) {
    return stbi_write_png_to_func(write_bytes, file, written->width, written->height, CHANNELS, written->pixels, 0);
}
