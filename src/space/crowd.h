/* A copy of some agents' positions and other words, sorted by cell. Shapes of very different sizes go into different
 * grids, so that a few large ones do not make every search look far. */
#ifndef ETHO_SPACE_CROWD_H
#define ETHO_SPACE_CROWD_H

#include "space/grid.h"

enum {
    CROWD_X,
    CROWD_Y,
    CROWD_TAG,   /* The low word of the id. */
    CROWD_RANK,  /* Its place as listed. */
    CROWD_WORDS, /* Whatever else searches read; or, for shapes, these three: */
    CROWD_HALF_X = CROWD_WORDS,
    CROWD_HALF_Y,
    CROWD_RADIUS,
    CROWD_SHAPE_COLUMNS
};

enum { MAX_LEVELS = 8 };

typedef ARRAY(figure) figure_list;

typedef struct crowd {
    etho_extent extent;
    bool has_shapes;
    bool has_long_ids; /* Some id does not fit in its tag. */
    uint32_t count, column_count, level_count;
    size_t stride; /* Leaves room to read a whole vector past the end. */
    ARRAY(uint32_t) listed, sorted, work;
    uint32_t *in_order;      /* The items of `sorted`, or of `listed` where they needed no sorting. */
    grid levels[MAX_LEVELS]; /* From the smallest shapes up. */
    /* By rank. */
    ARRAY(uint64_t) agents;
    ARRAY(uint32_t) box_ends;
    figure_list boxes;
} crowd;

static inline uint32_t *listed_column(const crowd *of, uint32_t column) {
    return of->listed.items + column * of->stride;
}
static inline uint32_t *sorted_column(const crowd *of, uint32_t column) { return of->in_order + column * of->stride; }

/* Columns hold words, some of which are floats. */
static inline float sorted_float(const crowd *of, uint32_t column, uint32_t index) {
    return float_from_bits(sorted_column(of, column)[index]);
}

/* Empties it, and makes room to list that many. These give false when memory is refused. */
bool etho_crowd_open(crowd *it, const etho_allocator *allocator, uint32_t most, uint32_t column_count);
bool etho_crowd_sort(crowd *it, const etho_allocator *allocator, float range);
/* In place of sorting, for a crowd whose members all stand at the origin. */
bool etho_crowd_keep_order(crowd *it, const etho_allocator *allocator);
void etho_crowd_free(crowd *it, const etho_allocator *allocator);

/* Of the agent at that place in the sorted columns. */
static inline figure crowd_outline(const crowd *of, uint32_t index) {
    return (figure){sorted_float(of, CROWD_X, index), sorted_float(of, CROWD_Y, index),
                    sorted_float(of, CROWD_HALF_X, index), sorted_float(of, CROWD_HALF_Y, index),
                    sorted_float(of, CROWD_RADIUS, index)};
}

/* The column that tells who a member is. The tag spares a cache miss. */
static inline uint32_t naming_column(const crowd *of) { return of->has_long_ids ? CROWD_RANK : CROWD_TAG; }

/* From a word of that column. A reference is the id plus one. */
static inline uint64_t agent_named(const crowd *of, uint32_t name) {
    return of->has_long_ids ? of->agents.items[name] : (uint64_t)name + 1;
}

static inline void name_agents(const crowd *of, const uint32_t *names, size_t count, uint64_t *restrict agents) {
    for (size_t i = 0; i < count; i++) agents[i] = agent_named(of, names[i]);
}

static inline uint64_t crowd_agent(const crowd *of, uint32_t index) {
    return agent_named(of, sorted_column(of, naming_column(of))[index]);
}

static inline shape crowd_shape(const crowd *of, uint32_t index) {
    shape made = {crowd_outline(of, index), NULL, 0};
    if (!of->boxes.count) return made;
    uint32_t rank = sorted_column(of, CROWD_RANK)[index], first = rank ? of->box_ends.items[rank - 1] : 0;
    made.boxes = of->boxes.items + first;
    made.box_count = of->box_ends.items[rank] - first;
    return made;
}

#endif
