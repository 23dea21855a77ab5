/* A reader for each format of image. Files may come from anyone, which rules out stb_image. */
#ifndef ETHO_CLI_DECODERS_H
#define ETHO_CLI_DECODERS_H

#include "pictures/canvas.h"

#include <stdio.h>

/* Reads a file from its start, and gives false if that fails. The caller frees the pixels in either case. */
typedef bool image_decoder(FILE *file, image *read);
image_decoder decode_png, decode_jpeg, decode_gif, decode_bmp, decode_pnm;

/* Gives the image clear pixels, unless it has none or too many. */
bool image_reserve(image *read, int64_t width, int64_t height);

static inline colour *image_row(const image *of, int y) { return of->pixels + (size_t)y * (size_t)of->width; }

#endif
