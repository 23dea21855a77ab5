/* Holds a world's variables against a baseline's. A difference ends the process. */
#ifndef BENCH_COMPARE_H
#define BENCH_COMPARE_H

#include "driver/session.h"

/* `how` is "bits"; "bits-in-any-order", if the baseline does not keep agents by id; or "statistics", for floats that
 * depend on random draws. */
void compare(session *s, const baseline *expected, const char *how);

/* For floats that are summed in another order. Only so many leading variables count. */
void compare_closely(session *s, const baseline *expected, uint32_t variables);

/* Returns how many pairs touch. */
size_t compare_pairs(session *s, const baseline *expected);

/* Of one agent of the kind last spawned, less references and lists. */
size_t variable_bytes(session *s);

#endif
