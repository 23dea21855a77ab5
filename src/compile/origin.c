#include "compile/origin.h"

#include "base/hash.h"
#include "program/registry.h"

#include <string.h>

enum { SIZE_BYTES = 8, PIXEL_BYTES = 4 };

typedef struct kept_files {
    const origin *from;
    size_t next; /* Files are asked for in the order that they were kept. */
} kept_files;

static bool read_kept(void *context, const char *path, const char **text, size_t *length) {
    kept_files *kept = context;
    size_t count = kept->from->files.count;
    for (size_t tried = 0; tried < count; tried++) {
        const kept_file *file = &kept->from->files.items[kept->next++ % count];
        if (strcmp(file->path, path) != 0) continue;
        *text = file->text;
        *length = file->length;
        return true;
    }
    return false;
}

static bool read_kept_image(void *context, const char *path, etho_image *image) {
    const char *text;
    size_t length;
    if (!read_kept(context, path, &text, &length) || length < SIZE_BYTES) return false;
    const uint8_t *bytes = (const uint8_t *)text;
    uint64_t size = 0;
    for (unsigned i = 0; i < SIZE_BYTES; i++) size |= (uint64_t)bytes[i] << 8 * i;
    *image = (etho_image){.width = (uint32_t)size, .height = (uint32_t)(size >> 32), .pixels = bytes + SIZE_BYTES};
    return (uint64_t)image->width * image->height == (length - SIZE_BYTES) / PIXEL_BYTES;
}

static kept_files *kept_files_of(const etho_compile_def *def) {
    return def->files.read == read_kept ? def->files.context : NULL;
}

etho_status etho_compile_again(const origin *from, const etho_allocator *allocator, const etho_program *base,
                               etho_program **program, etho_diagnostics **diagnostics) {
    kept_files kept = {from, 0};
    etho_compile_def def = etho_compile_def_default();
    def.max_source_bytes = def.max_addon_source_bytes = from->max_source_bytes;
    def.max_nodes = def.max_addon_nodes = from->max_nodes;
    def.max_agent_bytes = from->max_agent_bytes;
    def.allocator = *allocator;
    def.files = (etho_files){read_kept, &kept};
    def.images = (etho_images){read_kept_image, &kept};
    def.base = base;
    def.nodes = from->nodes;
    def.grants = from->grants.items;
    def.grant_count = (uint32_t)from->grants.count;
    return etho_compile_file(&def, from->files.items[0].path, program, diagnostics);
}

void etho_origin_start(etho_program *into, const etho_compile_def *def) {
    const kept_files *kept = kept_files_of(def);
    into->origin =
        (origin){.nodes = etho_registry_retain(def->nodes || !def->base ? def->nodes : def->base->origin.nodes),
                 .max_source_bytes = MIN(def->max_source_bytes, def->base ? def->max_addon_source_bytes : UINT32_MAX),
                 .max_nodes = MIN(def->max_nodes, def->base ? def->max_addon_nodes : UINT32_MAX),
                 .max_agent_bytes = def->max_agent_bytes,
                 .restartable = kept && kept->from->restartable,
                 .tracing = kept ? kept->from->tracing : NULL};
    for (uint32_t i = 0; i < def->grant_count; i++) {
        const char *grant = etho_arena_text(&into->memory, def->grants[i], strlen(def->grants[i]));
        (void)ARENA_PUSH(&into->memory, into->origin.grants, grant);
    }
}

static void keep(etho_program *into, kept_file kept) {
    if (kept.text && ARENA_PUSH(&into->memory, into->origin.files, kept))
        into->origin.fingerprint = hash_text(into->origin.fingerprint, kept.text, kept.length);
}

void etho_origin_add(etho_program *into, const char *path, const char *text, size_t length) {
    keep(into, (kept_file){path, etho_arena_text(&into->memory, text, length), length});
}

void etho_origin_add_image(etho_program *into, const char *path, const etho_image *image) {
    size_t length = SIZE_BYTES + (size_t)image->width * image->height * PIXEL_BYTES;
    uint64_t size = (uint64_t)image->height << 32 | image->width;
    uint8_t *bytes = etho_arena_take(&into->memory, length + 1);
    if (!bytes) return;
    for (unsigned i = 0; i < SIZE_BYTES; i++) bytes[i] = (uint8_t)(size >> 8 * i);
    memcpy(bytes + SIZE_BYTES, image->pixels, length - SIZE_BYTES);
    keep(into, (kept_file){etho_arena_text(&into->memory, path, strlen(path)), (const char *)bytes, length});
}

void etho_origin_library(const etho_compile_def *def, kept_file *library) {
    kept_files *kept = kept_files_of(def);
    if (kept) read_kept(kept, library->path, &library->text, &library->length);
}
