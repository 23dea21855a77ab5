#include "space/grid.h"

#include <string.h>

enum {
    SAMPLE_SIZE = 64,
    POINTS_A_CELL = 4, /* Where the range is not known. */
    CROWDED_CELL = 16,
    MOST_WIDENING = 64,
    MAX_REFINEMENTS = 4
};

typedef struct sorting {
    grid *grid;
    const etho_allocator *allocator;
    const uint32_t *x, *y; /* Floats. These and the keys start at the grid's first point. */
    uint32_t *keys;
    uint32_t count;
    bounds box;
} sorting;

/* As ints that are in the order of the floats, which lets the loop be vectorised. */
static int32_t flip_negative(int32_t bits) { return bits ^ (int32_t)((uint32_t)(bits >> 31) >> 1); }

static void measure(const uint32_t *places, uint32_t count, double *low, double *high) {
    int32_t least = INT32_MAX, most = INT32_MIN;
    for (uint32_t i = 0; i < count; i++) {
        int32_t ordered = flip_negative((int32_t)places[i]);
        least = MIN(least, ordered);
        most = MAX(most, ordered);
    }
    *low = float_from_bits((uint32_t)flip_negative(least));
    *high = float_from_bits((uint32_t)flip_negative(most));
}

/* Twice the spread of the middle half of a sample, which a few strays do not change. */
static double typical_spread(const uint32_t *places, uint32_t count) {
    float sample[SAMPLE_SIZE] = {0};
    uint32_t size = MIN(count, SAMPLE_SIZE);
    for (uint32_t i = 0; i < size; i++) {
        float place = float_from_bits(places[(uint64_t)(i * 0x9E3779B9u) * count >> 32]);
        uint32_t at = i;
        for (; at && sample[at - 1] > place; at--) sample[at] = sample[at - 1];
        sample[at] = place;
    }
    return 2 * ((double)sample[size * 3 / 4] - sample[size / 4]);
}

static double guess_cell_size(const sorting *it) {
    double width = typical_spread(it->x, it->count), height = typical_spread(it->y, it->count);
    if (width + height == 0) {
        width = it->box.right - it->box.left;
        height = it->box.bottom - it->box.top;
    }
    double share = (double)POINTS_A_CELL / it->count;
    double size = MAX(sqrt(width * height * share), MAX(width, height) * share);
    return size > 0 ? size : 1;
}

static uint64_t set_cells(const sorting *it, double width, double height) {
    grid *of = it->grid;
    of->row_height = height;
    of->x_scale = 1 / width;
    of->y_scale = 1 / height;
    of->columns = (cell_range){cell_along(it->box.left, of->x_scale), cell_along(it->box.right, of->x_scale)};
    of->rows = (cell_range){cell_along(it->box.top, of->y_scale), cell_along(it->box.bottom, of->y_scale)};
    return (uint64_t)(of->columns.high - of->columns.low + 1) * (of->rows.high - of->rows.low + 1);
}

/* Narrow cells cost a search nothing, and fit its box more closely. Returns the size of the table. */
static size_t lay_out(const sorting *it, double size) {
    static const struct {
        double width, height;
        uint64_t cells_a_point;
    } choices[] = {{0.25, 1, 2}, {0.5, 1, 2}, {1, 1, 4}, {2, 2, 4}};
    it->grid->hash_bits = 0;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        uint64_t cells = set_cells(it, size * choices[i].width, size * choices[i].height);
        if (cells <= MIN(choices[i].cells_a_point * it->count + 16, INT32_MAX)) return (size_t)cells;
    }
    set_cells(it, size, size);
    uint32_t bits = 4;
    while (bits < 31 && (1u << bits) / 2 < it->count) bits++;
    it->grid->hash_bits = bits;
    return (size_t)1 << bits;
}

/* Leaves the count of each place in the next one's start. */
static bool count_points(const sorting *it, double size) {
    grid *of = it->grid;
    size_t places = lay_out(it, size);
    if (!RESERVE(it->allocator, of->starts, places + 1)) return false;
    of->starts.count = places + 1;
    const grid fixed = *of;
    const uint32_t count = it->count;
    for (uint32_t i = 0; i < count; i++) {
        it->keys[i] = place_of_cell(&fixed, cell_along(float_from_bits(it->y[i]), fixed.y_scale),
                                    cell_along(float_from_bits(it->x[i]), fixed.x_scale));
    }
    memset(fixed.starts.items, 0, (places + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) fixed.starts.items[it->keys[i] + 1]++;
    return true;
}

/* How many points share a square cell with a typical one. */
static double crowding(const sorting *it) {
    const grid *of = it->grid;
    uint64_t pairs = 0;
    for (size_t i = 1; i < of->starts.count; i++) pairs += (uint64_t)of->starts.items[i] * of->starts.items[i];
    return (double)pairs / it->count * of->x_scale / of->y_scale;
}

/* Points that are thinly but evenly spread are found faster in larger cells than in rows laid over each other. */
static bool count_for_range(const sorting *it, double range) {
    lay_out(it, range);
    if (!it->grid->hash_bits) return count_points(it, range);
    double area = (it->box.right - it->box.left) * (it->box.bottom - it->box.top), size = sqrt(area / it->count);
    if (size > range && size < MOST_WIDENING * range) {
        if (!count_points(it, size)) return false;
        if (crowding(it) < CROWDED_CELL) return true;
    }
    return count_points(it, range);
}

/* Clusters need smaller cells than their spread suggests; points that lie on each other do not. */
static bool count_by_density(const sorting *it) {
    double size = guess_cell_size(it);
    if (!count_points(it, size)) return false;
    double crowd = crowding(it);
    for (int round = 0; round < MAX_REFINEMENTS && crowd > CROWDED_CELL; round++) {
        double smaller = size * POINTS_A_CELL / crowd, before = crowd;
        if (!count_points(it, smaller)) return false;
        crowd = crowding(it);
        if (crowd > before / 2) return count_points(it, size);
        if (crowd < POINTS_A_CELL) return count_points(it, sqrt(size * smaller));
        size = smaller;
    }
    return true;
}

bool etho_grid_sort(grid *it, const etho_allocator *allocator, const uint32_t *x, const uint32_t *y, float range,
                    uint32_t *keys, uint32_t *order) {
    uint32_t first = it->points.first;
    sorting work = {it, allocator, x + first, y + first, keys, it->points.end - first, {0, 0, 0, 0}};
    measure(work.x, work.count, &work.box.left, &work.box.right);
    measure(work.y, work.count, &work.box.top, &work.box.bottom);
    /* Cells that are finer than the floats round a typical point would only run out of numbers. */
    float finest =
        MAX(fabsf(float_from_bits(work.x[work.count / 2])), fabsf(float_from_bits(work.y[work.count / 2]))) * 0x1p-24f;
    if (!(range > finest ? count_for_range(&work, range) : count_by_density(&work))) return false;
    uint32_t *starts = it->starts.items, total = starts[0] = first;
    for (size_t i = 1; i < it->starts.count; i++) {
        uint32_t count = starts[i];
        starts[i] = total;
        total += count;
    }
    /* In one loop, each load could have to wait for the cache miss that gives the address of the store before it. */
    for (uint32_t i = 0; i < work.count; i++) keys[i] = starts[keys[i] + 1]++;
    for (uint32_t i = 0; i < work.count; i++) order[keys[i]] = first + i;
    return true;
}

/* The cells along one axis, in two ranges if they cross a joined edge. */
static uint32_t split_range(double low, double high, double side, double scale, cell_range held, cell_range ranges[2]) {
    bool splits = side > 0 && (low < 0 || high >= side) && high - low < side;
    ranges[0] = side > 0 && high - low >= side ? held : cells_between(low, high, scale, held);
    if (splits)
        ranges[1] = low < 0 ? cells_between(low + side, side, scale, held) : cells_between(0, high - side, scale, held);
    return 1 + splits;
}

static void add_hashed_rows(const grid *in, cell_range columns, cell_range rows, candidates *to) {
    const uint32_t *starts = in->starts.items;
    uint32_t places = 1u << in->hash_bits;
    for (uint32_t row = rows.low; row <= rows.high; row++) {
        uint32_t first = hashed_place(in->hash_bits, row, columns.low), end = first + columns.high - columns.low + 1;
        add_stretch(to, starts[first], starts[MIN(end, places)]);
        if (end > places) add_stretch(to, starts[0], starts[end - places]);
    }
}

static void add_cells(const grid *in, cell_range columns, cell_range rows, candidates *to) {
    if (columns.low > columns.high || rows.low > rows.high) return;
    bool is_tall = rows.high - rows.low >= MAX_STRETCH_ROWS;
    if (in->hash_bits && (is_tall || (columns.high - columns.low + 1) >> in->hash_bits))
        add_stretch(to, in->points.first, in->points.end);
    else if (in->hash_bits)
        add_hashed_rows(in, columns, rows, to);
    else if (is_tall)
        add_stretch(to, *row_starts(in, rows.low, columns.low), row_starts(in, rows.high, columns.high)[1]);
    else
        add_plain_rows(in, columns, rows, to);
}

static void join_stretches(candidates *it) {
    stretch *all = it->stretches;
    uint32_t sorted = 0;
    for (uint32_t i = 0; i < it->stretch_count; i++) {
        stretch next = all[i];
        if (next.first == next.end) continue;
        uint32_t at = sorted++;
        for (; at && all[at - 1].first > next.first; at--) all[at] = all[at - 1];
        all[at] = next;
    }
    it->count = it->stretch_count = 0;
    for (uint32_t i = 0; i < sorted;) {
        stretch joined = all[i++];
        for (; i < sorted && all[i].first <= joined.end; i++) joined.end = MAX(joined.end, all[i].end);
        add_stretch(it, joined.first, joined.end);
    }
}

void etho_grid_search(const grid *in, etho_extent extent, const bounds *box, candidates *found) {
    cell_range columns[2], rows[2];
    found->count = found->stretch_count = 0;
    found->cross_edge = crosses_edge(extent, *box);
    uint32_t across =
        split_range(box->left, box->right, extent.wraps ? extent.width : 0, in->x_scale, in->columns, columns);
    uint32_t down = split_range(box->top, box->bottom, extent.wraps ? extent.height : 0, in->y_scale, in->rows, rows);
    for (uint32_t y = 0; y < down; y++)
        for (uint32_t x = 0; x < across; x++) add_cells(in, columns[x], rows[y], found);
    join_stretches(found);
}
