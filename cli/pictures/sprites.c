#include "pictures/sprites.h"

#include "common/assets.h"
#include "pictures/image_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPRITES = 1024 };

static image load(sprite_store *store, const char *name) {
    static const char *const endings[] = {".png", ".jpg", "", NULL};
    image sheet = {0};
    const char *path = find_asset(store->program_path, "sprites", name, endings, &store->memory);
    const char *trouble = path ? image_read(path, &sheet) : NULL;
    if (trouble) text_print(&store->io->err, "etho: warning: cannot read %s: %s\n", path, trouble);
    pool_adopt(&store->memory, sheet.pixels);
    return sheet;
}

static const image *find_sheet(sprite_store *store, const char *name) {
    for (size_t i = 0; i < store->known.count; i++)
        if (strcmp(store->known.items[i].name, name) == 0) return &store->known.items[i].sheet;
    if (store->known.count == MOST_SPRITES) return NULL;
    sprite loaded = {pool_string(&store->memory, name), load(store, name)};
    PUSH(store->known, loaded);
    return &store->known.items[store->known.count - 1].sheet;
}

cutting sprite_frame(sprite_store *store, const char *name, int32_t frame, double aspect) {
    const image *sheet = find_sheet(store, name);
    if (!sheet || !sheet->pixels) return (cutting){0};
    double fitting = round(sheet->width / (sheet->height * aspect));
    int count = fitting >= 1 && fitting <= sheet->width && sheet->width % (int)fitting == 0 ? (int)fitting : 1;
    int width = sheet->width / count;
    return (cutting){sheet, (frame % count + count) % count * width, width};
}

void sprite_store_free(sprite_store *store) {
    free(store->known.items);
    pool_free(&store->memory);
}
