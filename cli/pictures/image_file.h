/* Reading and writing single images. */
#ifndef ETHO_CLI_IMAGE_FILE_H
#define ETHO_CLI_IMAGE_FILE_H

#include "pictures/canvas.h"

#include <stdio.h>

/* PNG, JPEG, GIF, BMP, PGM or PPM. Returns NULL, and pixels to free; or else the reason why not. */
const char *image_read(const char *path, image *read);
/* The caller learns of failed writes from the file. */
bool image_write_png(FILE *file, const image *written);

#endif
