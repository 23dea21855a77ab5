/* Points sorted into cells, row by row, so that the cells of a row that a search needs are one stretch of memory.
 * Where most cells would be empty, rows are laid over each other in a table whose size follows the points. */
#ifndef ETHO_SPACE_GRID_H
#define ETHO_SPACE_GRID_H

#include "space/plane.h"

typedef struct stretch {
    uint32_t first, end;
} stretch;

/* Both ends are included. */
typedef struct cell_range {
    uint32_t low, high;
} cell_range;

typedef struct grid {
    stretch points;
    double row_height, x_scale, y_scale;
    cell_range columns, rows; /* That hold points. */
    uint32_t hash_bits;       /* 0 if each of those cells has a place of its own. */
    ARRAY(uint32_t) starts;   /* Of each place in the table, and the end of the last. */
    float reach_x, reach_y;   /* Of the largest shape, from its centre. */
} grid;

/* Lays out the grid for its `points`, which are finite, and for searches of about that range (0 if it is not known).
 * `order` gets their indices by cell, and within a cell as they were. `keys` is room to work in. */
bool etho_grid_sort(grid *it, const etho_allocator *allocator, const uint32_t *x, const uint32_t *y, float range,
                    uint32_t *keys, uint32_t *order);

enum { MAX_STRETCH_ROWS = 96, MAX_STRETCHES = 8 * MAX_STRETCH_ROWS };

/* Where the sorted points are that may lie in a box: in rising order, and none twice. */
typedef struct candidates {
    uint32_t count, stretch_count;
    bool cross_edge; /* Some may lie across a joined edge. */
    stretch stretches[MAX_STRETCHES];
} candidates;

/* A box, already widened against rounding. */
typedef struct bounds {
    double left, right, top, bottom;
} bounds;

void etho_grid_search(const grid *in, etho_extent extent, const bounds *box, candidates *found);

/* Cells are numbered from far to the left of zero, so that truncating rounds down. */
static inline uint32_t cell_along(double place, double scale) {
    double cell = place * scale + 0x1p30;
    cell = cell > 0 ? cell : 0;
    return (uint32_t)(int32_t)(cell < 0x1p31 - 2 ? cell : 0x1p31 - 2);
}

static inline cell_range cells_between(double low, double high, double scale, cell_range held) {
    uint32_t first = cell_along(low, scale), last = cell_along(high, scale);
    return (cell_range){MAX(first, held.low), MIN(last, held.high)};
}

static inline uint32_t plain_place(const grid *in, uint32_t row, uint32_t column) {
    return (row - in->rows.low) * (in->columns.high - in->columns.low + 1) + (column - in->columns.low);
}

/* Steps of the golden ratio keep neighbouring rows far apart. */
static inline uint32_t hashed_place(uint32_t bits, uint32_t row, uint32_t column) {
    return ((row * 0x9E3779B9u >> (32 - bits)) + column) & ((1u << bits) - 1);
}

static inline uint32_t place_of_cell(const grid *in, uint32_t row, uint32_t column) {
    return in->hash_bits ? hashed_place(in->hash_bits, row, column) : plain_place(in, row, column);
}

static inline const uint32_t *row_starts(const grid *in, uint32_t row, uint32_t column) {
    return in->starts.items + plain_place(in, row, column);
}

static inline void add_stretch(candidates *to, uint32_t first, uint32_t end) {
    to->stretches[to->stretch_count++] = (stretch){first, end};
    to->count += end - first;
}

static inline void add_plain_rows(const grid *in, cell_range columns, cell_range rows, candidates *to) {
    const size_t across = columns.high - columns.low + 1, down = in->columns.high - in->columns.low + 1;
    const uint32_t *starts = row_starts(in, rows.low, columns.low), row_count = rows.high - rows.low + 1;
    stretch *next = to->stretches + to->stretch_count;
    uint32_t count = 0;
    for (size_t row = 0; row < row_count; row++) {
        next[row] = (stretch){starts[row * down], starts[row * down + across]};
        count += next[row].end - next[row].first;
    }
    to->stretch_count += row_count;
    to->count += count;
}

/* The cells that a search looks at. It is plain if it holds some, in few rows, and crosses no joined edge. */
typedef struct cell_window {
    cell_range columns, rows;
    uint32_t is_plain;
} cell_window;

static inline bounds widened(const grid *in, etho_extent extent, float x, float y, double reach_x, double reach_y) {
    double slack = extent.wraps ? MAX(extent.width, extent.height) * 0x1p-22 + 1e-22 : 1e-22;
    reach_x = (reach_x + in->reach_x) * (1 + 0x1p-20) + slack;
    reach_y = (reach_y + in->reach_y) * (1 + 0x1p-20) + slack;
    return (bounds){x - reach_x, x + reach_x, y - reach_y, y + reach_y};
}

/* These two have no branches, so that a loop over many searches can be vectorised. */
static inline uint32_t crosses_edge(etho_extent extent, bounds box) {
    double low = MIN(box.left, box.top), high = MAX(box.right - extent.width, box.bottom - extent.height);
    double outside = (low < 0 ? 1.0 : 0.0) + (high >= 0 ? 1.0 : 0.0);
    return (uint32_t)extent.wraps & (uint32_t)((int32_t)outside != 0);
}

static inline cell_window window_of(const grid *in, etho_extent extent, bounds box) {
    cell_range columns = cells_between(box.left, box.right, in->x_scale, in->columns);
    cell_range rows = cells_between(box.top, box.bottom, in->y_scale, in->rows);
    int fits = (columns.low <= columns.high) & (rows.high - rows.low < MAX_STRETCH_ROWS);
    return (cell_window){columns, rows, (uint32_t)fits & (crosses_edge(extent, box) ^ 1)};
}

static inline void find_in_window(const grid *in, cell_range columns, cell_range rows, candidates *found) {
    found->count = found->stretch_count = 0;
    found->cross_edge = false;
    add_plain_rows(in, columns, rows, found);
}

static inline void find_candidates(const grid *in, etho_extent extent, float x, float y, double reach_x, double reach_y,
                                   candidates *found) {
    bounds box = widened(in, extent, x, y, reach_x, reach_y);
    cell_window window = window_of(in, extent, box);
    if (window.is_plain && !in->hash_bits)
        find_in_window(in, window.columns, window.rows, found);
    else
        etho_grid_search(in, extent, &box, found);
}

static inline void find_near_figure(const grid *in, etho_extent extent, const figure *own, candidates *found) {
    find_candidates(in, extent, own->x, own->y, (double)own->half_x + own->radius, (double)own->half_y + own->radius,
                    found);
}

#endif
