/* Compiling source into a program: immutable, and shared by any number of worlds and threads. */
#ifndef ETHO_PROGRAM_H
#define ETHO_PROGRAM_H

#include "etho/registry.h"

typedef struct etho_program etho_program;
typedef struct etho_diagnostics etho_diagnostics;

typedef struct etho_diagnostic {
    bool is_error; /* Else a warning. */
    const char *file;
    uint32_t line, column, length; /* From 1, in characters. All 0 when the file itself is the trouble. */
    const char *message;           /* The cause, with the nearest known name if there is one. */
    const char *suggestion;        /* That name alone, or NULL. */
    const char *rendered; /* `FILE:LINE:COLUMN: error: message`, the line and a marker; ends with a line end. */
} etho_diagnostic;

/* Where source files come from. All zero: the file system. */
typedef struct etho_files {
    /* False if there is no such file. The text must last until the next call, or until compiling ends. */
    bool (*read)(void *context, const char *path, const char **text, size_t *length);
    void *context;
} etho_files;

/* Rows from the top, and four bytes for a pixel: red, green, blue and alpha. */
typedef struct etho_image {
    uint32_t width, height;
    const uint8_t *pixels;
} etho_image;

/* Where `image("path")` gets its pixels. All zero: it is a compile error. */
typedef struct etho_images {
    /* False if the file cannot be read. The pixels must last until the next call, or until compiling ends. */
    bool (*read)(void *context, const char *path, etho_image *image);
    void *context;
} etho_images;

typedef struct etho_compile_def {
    uint32_t size;             /* Set by the default. */
    uint32_t max_source_bytes; /* Of all files together. */
    uint32_t max_nodes;        /* Statements and expressions, after calls are expanded. */
    uint32_t max_agent_bytes;  /* The variables and running state that one kind or behaviour gives an agent. */
    etho_allocator allocator;
    etho_files files;

    /* For etho_world_add: the program that the world was created with. The new one sees its declarations, reads no
     * file unless `files` is set, and may change only what it declares itself and what `grants` names. */
    const etho_program *base;
    /* What an addon may do beyond that. Without the grant it is a compile error, even in a tree of the base.
     *   - an event: send it; an event of the addon's own needs this only to go to the host
     *   - a kind: spawn it; destroy, attach to or detach from a reference of that kind
     *   - a behaviour: attach or detach it, write to its variables, name it after a behaviour's `needs`
     *   - a host node: call it, even if the addon declares it
     *   - world.x, Owner.x or a field: change it or take from it
     *   - destroy, clone, halt: do that to whichever agent a behaviour of the addon is attached to
     * A name that is none of these is an error. */
    const char *const *grants;
    uint32_t grant_count;

    /* The host nodes that it may call without declaring them. For an addon, NULL means those of its base. */
    etho_registry *nodes;
    etho_images images;
    /* With a `base` these lower limits hold too, as an addon may come from anyone. */
    uint32_t max_addon_source_bytes, max_addon_nodes;
} etho_compile_def;

static inline etho_compile_def etho_compile_def_default(void) {
    etho_compile_def def = {sizeof(etho_compile_def),
                            64u << 20,
                            4000000,
                            1u << 20,
                            {NULL, NULL, NULL},
                            {NULL, NULL},
                            NULL,
                            NULL,
                            0,
                            NULL,
                            {NULL, NULL},
                            1u << 20,
                            250000};
    return def;
}

/* `def` and `diagnostics` may be NULL. `*diagnostics` is set on success too, for the warnings, and is NULL when there
 * are none. `name` stands in messages, and `use "file"` is relative to it. */
ETHO_API etho_status etho_compile_text(const etho_compile_def *def, const char *name, const char *text, size_t length,
                                       etho_program **program, etho_diagnostics **diagnostics);
ETHO_API etho_status etho_compile_file(const etho_compile_def *def, const char *path, etho_program **program,
                                       etho_diagnostics **diagnostics);

/* A program lives on while a world or another program uses it. Like all that follow, this accepts NULL. */
ETHO_API void etho_program_release(etho_program *program);

/* In order of file and line. */
ETHO_API uint32_t etho_diagnostics_count(const etho_diagnostics *diagnostics);
ETHO_API const etho_diagnostic *etho_diagnostics_at(const etho_diagnostics *diagnostics, uint32_t index);
ETHO_API void etho_diagnostics_free(etho_diagnostics *diagnostics);

#endif
