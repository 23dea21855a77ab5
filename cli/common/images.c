#include "common/images.h"

#include "common/system.h"

#include <stdlib.h>

static bool read_quietly(void *context, const char *path, etho_image *read) {
    image *last = context;
    free(last->pixels);
    *last = (image){0};
    bool is_read = system_is_file(path) && !image_read(path, last);
    *read = (etho_image){(uint32_t)last->width, (uint32_t)last->height, (const uint8_t *)last->pixels};
    return is_read;
}

etho_images quiet_images(image *last) { return (etho_images){read_quietly, last}; }
