/* The images that a program draws by name, each read once. */
#ifndef ETHO_CLI_SPRITES_H
#define ETHO_CLI_SPRITES_H

#include "common/console.h"
#include "pictures/canvas.h"

typedef struct sprite {
    const char *name;
    image sheet; /* No pixels if there is no file. */
} sprite;

typedef struct sprite_store {
    console *io;
    const char *program_path;
    LIST(sprite) known;
    pool memory;
} sprite_store;

/* One of the frames that stand side by side in the file, each about `aspect` times as wide as it is high. The count
 * goes round. `from` is NULL if there is no such sprite, and else lasts until the next call. */
cutting sprite_frame(sprite_store *store, const char *name, int32_t frame, double aspect);
void sprite_store_free(sprite_store *store);

#endif
