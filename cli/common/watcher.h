/* Notices when the files that a program was compiled from are saved. It compares what each path leads to now with what
 * it led to then, so it does not matter whether an editor writes in place or renames. */
#ifndef ETHO_CLI_WATCHER_H
#define ETHO_CLI_WATCHER_H

#include "common/containers.h"

#include <etho/etho.h>

typedef struct watched_file {
    const char *path;
    uint64_t compiled, seen; /* Its stamps when it was read, and at the last look. */
} watched_file;

typedef struct watcher {
    LIST(watched_file) files;
    text content;
    double last_look;
    pool memory;
} watcher;

/* Forgets all files, and returns a reader for the compiler that adds those it is asked for, present or not. */
etho_files watcher_restart(watcher *eyes);
void watcher_add(watcher *eyes, const char *path);
/* True once a file has changed and all have then stayed the same for a moment, so that none is read half written. It
 * may be called as often as one likes. */
bool watcher_saw_a_save(watcher *eyes);
void watcher_free(watcher *eyes);

#endif
