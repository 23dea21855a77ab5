/* What the fuzzers do with whatever was accepted. A broken promise aborts, as a sanitizer's finding does. */
#ifndef ETHO_FUZZ_EXERCISE_H
#define ETHO_FUZZ_EXERCISE_H

#include "etho/etho.h"

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
void fuzz_fail(const char *condition, const char *file, int line);

/* Refuses large blocks, so that a huge field or count is met quickly, and by the code for running out of memory. */
etho_allocator fuzz_allocator(void);
etho_world_def fuzz_world_def(void);
etho_read_def fuzz_read_def(void);

/* Spawns some agents of each kind. False if memory was refused. */
bool populate(etho_world *world);
/* Compiles the text, reading no file, and exercises a world of it with some agents of each kind. */
void exercise_source(const char *text, size_t length);
/* Steps and draws it, and requires that a copy made through a snapshot's bytes goes on in the same way. So must one
 * that is reloaded, unless its state is forged: a reload may mend what no run could have reached. */
void exercise_world(etho_world *world, bool is_forged);
/* False if its limits, which a file can set to anything, would let a tick take seconds. */
bool has_small_limits(const etho_snapshot *snapshot);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
