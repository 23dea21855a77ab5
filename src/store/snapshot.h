/* In memory, a snapshot is a world that never runs. So saving and restoring are one copy, in two directions. */
#ifndef ETHO_STORE_SNAPSHOT_H
#define ETHO_STORE_SNAPSHOT_H

#include "store/bytes.h"

struct etho_snapshot {
    etho_world *world;
    writer encoded;
    uint32_t version;
    bool is_group;
};

extern const file_sort etho_snapshot_file;

/* Where a strand is, in a file. */
enum { NO_POSITION, ENDED_POSITION, FIRST_POSITION };

/* Of a segment that is no member. Between ticks nothing is heard. */
static inline uint32_t first_saved_word(const title *of) { return of->role == ROLE_EVENT ? MARK_MERGED : 0; }

/* Takes the world, and discards it if memory is refused. `*snapshot` may be an earlier one. */
etho_status etho_snapshot_hold(etho_snapshot **snapshot, etho_world *world, bool is_group);

/* encode.c: appends a whole file. */
void etho_encode(writer *to, etho_snapshot *snapshot);
/* decode.c: reads a whole file. NULL after a failure. `def` may be NULL. */
etho_snapshot *etho_decode(reader *in, const etho_read_def *def, const etho_allocator *allocator);

#endif
