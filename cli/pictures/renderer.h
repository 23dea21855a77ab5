/* Turns a world's draw list into pixels, for pictures, movies and the window alike. */
#ifndef ETHO_CLI_RENDERER_H
#define ETHO_CLI_RENDERER_H

#include "pictures/lettering.h"
#include "pictures/sprites.h"
#include "pictures/view.h"

typedef struct renderer {
    console *io;
    const picture_options *options;
    view view; /* As of the last frame. */
    sprite_store sprites;
    font *face; /* Read when first needed. */
} renderer;

renderer renderer_make(console *io, const run_options *options);
exit_status renderer_paint(renderer *artist, etho_world *world, image *canvas);
void renderer_free(renderer *artist);

#endif
