/* Positions, hit shapes and fields, between steps. These calls see the world as it is now, and change no run. */
#ifndef ETHO_SPACE_H
#define ETHO_SPACE_H

#include "etho/agent.h"

typedef struct etho_extent {
    float width, height; /* Both 0 if the world has no `size`. */
    bool wraps;
} etho_extent;
ETHO_API etho_extent etho_world_extent(const etho_world *world);

/* A box centred on (x, y); or, if its width and height are 0, a circle. */
typedef struct etho_area {
    float x, y, width, height, radius;
} etho_area;

typedef struct etho_pair {
    etho_agent first, second; /* The lower id first. */
} etho_pair;

/* The arrays from these two last until the next call of either. Each call looks at every Body once. */

/* The agents whose hit shapes touch the area, by id. */
ETHO_API etho_status etho_touching_area(etho_world *world, etho_area area, const etho_agent **agents, size_t *count);
/* Every two agents that touch, once, in an order that is the same on every machine. ETHO_ERR_LIMIT if that would take
 * more than the world's limits allow. */
ETHO_API etho_status etho_touching_pairs(etho_world *world, const etho_pair **pairs, size_t *count);

/* The cell at (x, y) is cells[y * columns + x], and covers the square from (x, y) * cell_size. */
typedef struct etho_field {
    const char *name;
    etho_sort sort; /* ETHO_FLOAT, or ETHO_INT for int32_t. */
    uint32_t columns, rows;
    float cell_size;
    const void *cells; /* Valid until the next call that runs code or writes a field. */
} etho_field;

/* Fields are numbered from 0, as declared. */
ETHO_API uint32_t etho_field_count(const etho_world *world);
ETHO_API etho_status etho_find_field(etho_world *world, const char *name, uint32_t *index);
ETHO_API etho_status etho_get_field(etho_world *world, uint32_t index, etho_field *field);
/* Copies columns * rows cells in. ETHO_ERR_TYPE for another count, and for a `distance_to` field. */
ETHO_API etho_status etho_set_field(etho_world *world, uint32_t index, const void *cells, size_t count);

#endif
