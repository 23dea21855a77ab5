/* The cells of a world's fields. */
#ifndef ETHO_RUN_FIELDS_H
#define ETHO_RUN_FIELDS_H

#include "run/world.h"
#include "space/cells.h"

typedef struct field_state {
    const field *of;
    uint32_t *cells;
    uint32_t *frozen;       /* A distance field changes only while no agent runs, so its cells serve as both. */
    uint32_t *spare;        /* Where a `fill` writes, as it reads the old cells. Between fills, see add_to_cells. */
    bool changed;           /* Since the last freeze. */
    bool stale;             /* Of a distance field: its sources have changed. */
    uint32_t measures_left; /* Of a distance field: how often the world's reads may still bring it up to date. */
} field_state;

static inline void etho_field_changed(field_state *it) { it->changed = true; }

static inline field_view view_of_field(const etho_world *world, uint32_t index, bool live) {
    const field_state *it = &world->fields[index];
    return (field_view){it->of, live ? it->cells : it->frozen, world->base->program->space.extent};
}

uint64_t etho_fields_bytes(const space_plan *of);
/* False when memory is refused. */
bool etho_fields_start(etho_world *world, const space_plan *plan);
void etho_freeze_fields(etho_world *world, bool with_distances);
/* Until the next freeze the world runs alone, so its reads of a distance field can follow the sources. */
void etho_allow_measures(etho_world *world);
void etho_update_distances(etho_world *world, const site *reader, field_state *it);
uint64_t etho_fields_hash(const etho_world *world, uint64_t hash);

/* NULL for NO_CELL. */
static inline uint32_t *cell_to_change(field_state *in, uint32_t index) {
    etho_field_changed(in);
    return index < field_cells(in->of) ? &in->cells[index] : NULL;
}
/* The payload is the amount and the cell's index. */
void etho_change_cell(etho_world *world, const site *asked, const uint32_t *payload);
/* SERVE_FIELD and SERVE_CELL, for any runner. */
void etho_read_fields(etho_world *world, const runner *in, const site *at, const uint16_t *rows, uint32_t count);

#endif
