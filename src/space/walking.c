/* Walking distances by fast marching: a front spreads from the goals, and is round rather than square. */
#include "space/cells.h"

#include "base/bits.h"

/* A cell's state, in bits. */
enum { WALL = 1, FINISHED = 2, ON_EDGE = 4 };

/* The front is sorted only into bands of distance. A neighbour that is hardly nearer than a cell has almost no say in
 * its distance, so the order within a band hardly matters. The front is never deeper than a cell, and fits the ring. */
enum { BANDS = 64, BANDS_A_CELL = BANDS - 4 };

typedef ARRAY(uint32_t) cell_list;

typedef struct march {
    const etho_allocator *allocator;
    field_view view;
    uint32_t *distances;
    uint8_t *states;
    double bands_a_unit;
    uint64_t band; /* The one being finished. */
    uint64_t held; /* A bit for each band from there on, if it has cells. */
    cell_list front[BANDS];
} march;

static inline bool offer(march *it, uint32_t cell, float distance) {
    /* Rounding may put a long distance outside the ring. */
    double beyond = distance * it->bands_a_unit - (double)(int64_t)it->band;
    uint32_t ahead = (uint32_t)MIN(MAX(beyond, 0), BANDS - 1);
    it->distances[cell] = float_bits(distance);
    it->held |= (uint64_t)1 << ahead;
    cell_list *band = &it->front[(it->band + ahead) % BANDS];
    return PUSH(it->allocator, *band, cell);
}

static inline void neighbours(const march *it, uint32_t cell, uint32_t beside[4]) {
    const uint32_t columns = it->view.of->columns;
    if (it->states[cell] & ON_EDGE) {
        cells_beside(&it->view, (cell_place){cell % columns, cell / columns}, beside);
        return;
    }
    beside[0] = cell - 1;
    beside[1] = cell + 1;
    beside[2] = cell - columns;
    beside[3] = cell + columns;
}

/* As bits, which for distances are in the same order. Infinity unless the cell is finished. */
static inline uint32_t final_distance(const march *it, uint32_t cell) {
    uint32_t unknown = it->states[cell] & FINISHED ? 0 : float_bits(INFINITY);
    return MAX(it->distances[cell], unknown);
}

static inline float arrival(const march *it, uint32_t cell) {
    uint32_t beside[4], known[4];
    neighbours(it, cell, beside);
    for (size_t i = 0; i < 4; i++) known[i] = final_distance(it, beside[i]);
    double across = float_from_bits(MIN(known[0], known[1])), down = float_from_bits(MIN(known[2], known[3]));
    double apart = fabs(across - down), size = it->view.of->cell_size;
    return (float)(apart < size ? (across + down + sqrt(2 * size * size - apart * apart)) / 2
                                : MIN(across, down) + size);
}

static inline bool finish(march *it, uint32_t cell) {
    uint32_t beside[4];
    if (it->states[cell] & FINISHED) return true;
    it->states[cell] |= FINISHED;
    neighbours(it, cell, beside);
    for (size_t i = 0; i < 4; i++) {
        if (it->states[beside[i]] & (WALL | FINISHED)) continue;
        float distance = arrival(it, beside[i]);
        if (distance < float_from_bits(it->distances[beside[i]]) && !offer(it, beside[i], distance)) return false;
    }
    return true;
}

static bool spread(march *it) {
    for (; it->held; it->held &= ~(uint64_t)1) {
        it->band += lowest_bit(it->held);
        it->held >>= lowest_bit(it->held);
        cell_list *band = &it->front[it->band % BANDS];
        for (size_t i = 0; i < band->count; i++)
            if (!finish(it, band->items[i])) return false;
        band->count = 0;
    }
    return true;
}

/* The cell of another field that holds the centre of one along the same axis. */
static inline uint32_t matching_cell(const field *of, uint32_t cell, const field *other, uint32_t other_cells) {
    return field_cell_along(((float)(int32_t)cell + 0.5f) * of->cell_size, other->cell_size, other_cells);
}

/* Leaves 1 for each cell of a row whose centre lies where `in` is above 0. */
static void find_marks(const field_view *in, const field *of, uint32_t row, uint32_t *restrict marks) {
    const field own = *of, other = *in->of;
    const uint32_t *cells = in->cells + (size_t)matching_cell(of, row, &other, other.rows) * other.columns;
    const uint32_t highest = highest_word(in);
    for (uint32_t x = 0; x < own.columns; x++) marks[x] = matching_cell(&own, x, &other, other.columns);
    for (uint32_t x = 0; x < own.columns; x++) marks[x] = cells[marks[x]] - 1 < highest;
}

/* The row's distances serve as room to work in, until they are set. */
static bool start_row(march *it, uint32_t row, const field_view *goals, const field_view *walls) {
    const field *of = it->view.of;
    const uint32_t columns = of->columns, first = row * columns;
    uint32_t *words = it->distances + first;
    uint8_t *states = it->states + first, edge = row == 0 || row + 1 == of->rows ? ON_EDGE : 0;
    if (walls) find_marks(walls, of, row, words);
    for (size_t x = 0; x < columns; x++) states[x] = edge | (walls && words[x] ? WALL : 0);
    states[0] |= ON_EDGE;
    states[columns - 1] |= ON_EDGE;
    find_marks(goals, of, row, words);
    for (uint32_t x = 0; x < columns; x++) {
        bool is_goal = words[x] && !(states[x] & WALL);
        words[x] = float_bits(INFINITY);
        if (is_goal && !offer(it, first + x, 0)) return false;
    }
    return true;
}

bool etho_walking_distances(const etho_allocator *allocator, const field *of, const field_view *goals,
                            const field_view *walls, uint32_t *distances) {
    march it = {.allocator = allocator, .view = {of, distances, goals->extent}, .distances = distances};
    it.bands_a_unit = BANDS_A_CELL / (double)of->cell_size;
    it.states = etho_allocate(allocator, field_cells(of));
    bool sound = it.states != NULL;
    for (uint32_t row = 0; sound && row < of->rows; row++) sound = start_row(&it, row, goals, walls);
    sound = sound && spread(&it);
    etho_release(allocator, it.states, field_cells(of));
    for (size_t i = 0; i < BANDS; i++) ARRAY_FREE(allocator, it.front[i]);
    return sound;
}
