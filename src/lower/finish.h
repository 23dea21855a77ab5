/* From what the builder wrote to a routine. */
#ifndef ETHO_LOWER_FINISH_H
#define ETHO_LOWER_FINISH_H

#include "lower/builder.h"

/* Marks an instruction that is dropped. The others keep their indices until the end, as temporaries refer to them. */
enum { OP_DROPPED = OP_COUNT };

static inline bool op_falls_through(unsigned code) {
    return op_computes(code) || code == OP_SERVE || code == OP_DROPPED;
}

/* For code whose jumps are resolved, and which has no unreachable part. False without memory. */
bool etho_reuse_results(builder *b, const label *entries, size_t entry_count);

/* Turns labels, `entries` among them, into indices, drops what has no effect, and marks the runs. */
bool etho_simplify(builder *b, label *entries, size_t entry_count);

/* Gives the temporaries their words of scratch, and copies the routine into the program. NULL without memory. */
routine *etho_finish_routine(builder *b, etho_program *program, label *entries, size_t entry_count);

#endif
