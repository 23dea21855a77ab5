/* Serves the studio from inside a program. Link etho::inspector. See docs/inspector.md.
 * Make all these calls on the thread that steps the world; callbacks run there too, unless stated. */
#ifndef ETHO_INSPECTOR_H
#define ETHO_INSPECTOR_H

#include <etho/etho.h>

typedef struct etho_inspector etho_inspector;

enum {
    ETHO_ANY_PORT = 0,
    ETHO_USUAL_PORT = -1, /* One that the program's path picks, so a browser finds its drafts again; or any if taken. */
    ETHO_NO_PORT = -2     /* Nothing listens: for etho_inspector_ask. */
};

typedef struct etho_inspector_def {
    uint32_t size; /* Set by the default. */
    int32_t port;
    etho_world *world; /* A game's. It must outlast the inspector. */
    /* The page has edited or rewound the game's world: look up its handles again, and take over its state. Without
     * this, the page may do neither. */
    void (*changed)(void *context, etho_world *world);
    void *context; /* For all callbacks. */

    etho_registry *nodes; /* To compile edits with. */
    etho_images images;   /* The same. It is called on the server's threads, one compile at a time. */
    const char *folder;   /* Nothing outside it is read or written. NULL: that of the program's first file. */
    /* For rewinding, which records a game's world while a page is open. 0 leaves the world free for another recording.
     */
    uint64_t history_bytes;
    bool paused; /* No tick runs until a page says so. */

    /* The rest is for an inspector that has no game, and runs a world of its own. */

    const char *file;    /* It may have errors, or not exist yet. */
    const char *starter; /* The text of `file` while it does not exist. */
    /* Makes the world, at first and for each restart. */
    etho_status (*create)(void *context, etho_program *program, etho_world **world, etho_reason *reason);
    /* If this is set, `file` is in another language. Gives its source, from malloc, or NULL; and any diagnostics. It is
     * called on the server's threads, and must read through `files`. */
    char *(*import)(void *context, const char *path, etho_files files, etho_diagnostics **diagnostics);
    double speed; /* Times real time, at first. */
} etho_inspector_def;

ETHO_API etho_inspector_def etho_inspector_def_default(void);

/* Listens on 127.0.0.1, on threads of its own, and makes the process ignore SIGPIPE. ETHO_ERR_FILE: the port or the
 * folder cannot be used. `reason` may be NULL. */
ETHO_API etho_status etho_inspector_open(const etho_inspector_def *def, etho_inspector **inspector,
                                         etho_reason *reason);
/* Accepts NULL. */
ETHO_API void etho_inspector_close(etho_inspector *inspector);

/* False if npm was missing when the library was built. Requests are still answered. */
ETHO_API bool etho_inspector_has_page(void);
/* To open in a browser. It holds the secret that every request needs. */
ETHO_API const char *etho_inspector_address(const etho_inspector *inspector);
/* Leads to that address, once. Start a browser with this, as other users can read a command's arguments. */
ETHO_API const char *etho_inspector_invitation(const etho_inspector *inspector);

/* Call this in place of etho_world_step. It answers the page, and steps unless that has paused or slowed the world.
 * `*stepped` tells which, and may be NULL. With a NULL inspector it only steps. */
ETHO_API etho_status etho_inspector_step(etho_inspector *inspector, etho_world *world, bool *stepped);
/* Answers the page for that long, as while a game shows a menu. A world of the inspector's own runs meanwhile. */
ETHO_API void etho_inspector_serve(etho_inspector *inspector, double seconds);

typedef struct etho_answer {
    int status;  /* As in HTTP. */
    char *bytes; /* Free them with `free`. NULL if memory ran out. */
    size_t size;
} etho_answer;

/* Answers `POST /api/NAME` with that JSON body at once, with no socket. */
ETHO_API etho_answer etho_inspector_ask(etho_inspector *inspector, const char *name, const char *body, size_t size);

#endif
