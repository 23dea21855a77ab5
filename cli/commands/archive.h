/* A file that may be a snapshot or a recording, opened to be looked at. */
#ifndef ETHO_CLI_ARCHIVE_H
#define ETHO_CLI_ARCHIVE_H

#include "common/console.h"

#include <etho/etho.h>

typedef struct archive {
    etho_snapshot *snapshot; /* One of these two. */
    etho_recording *recording;
    etho_world *world; /* Once loaded. */
} archive;

/* Close it whatever these return. */
exit_status archive_open(console *io, const char *path, bool trusted, archive *opened);
/* Makes `world`: the snapshot's, or the recording's at the tick nearest to `tick`. */
exit_status archive_load(console *io, archive *opened, uint64_t tick);
void archive_close(archive *opened);

/* For the commands that take only such files, and `--trust`. Free `paths` whatever this returns. */
exit_status archive_options(console *io, const char *command, const word_list *words, bool *trusted, word_list *paths);

#endif
