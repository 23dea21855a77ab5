/* Starting values that differ between the newborns of one call from the host. */
#ifndef ETHO_RUN_SERIES_H
#define ETHO_RUN_SERIES_H

#include "etho/bulk.h"
#include "run/api/journal.h"

typedef struct start_column {
    const variable *variable;
    const owner_link *home;
    const uint32_t *words; /* Those of each newborn in turn. */
} start_column;

/* Checks and encodes the values. The result may point into the series, and into `scratch`. */
etho_status etho_series_encode(etho_world *world, owner_link *kind, const etho_series *series, uint32_t count,
                               arena *scratch, start_column *encoded);
/* Gives these rows of newborns their values from `world->start_columns`. */
void etho_series_apply(const etho_world *world, const table *in, uint32_t first, uint32_t end);
/* For the journal, adds the values of `world->start_columns` to the arguments of a spawn. Only the first value of a
 * series has its name. False when memory is refused. */
bool etho_series_describe(etho_world *world, const etho_series *series, arena *scratch, host_input *spawn);
/* Repeats a spawn that was so described. */
etho_status etho_series_replay(etho_world *world, const host_input *spawn, arena *scratch);

#endif
