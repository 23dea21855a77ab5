/* The sift kernels that are plain loops for the compiler to vectorise. The file that includes this has
 * defined the others, and SIFT_KERNELS. */

static inline void put_window(windows *to, size_t index, cell_window each) {
    to->left[index] = each.columns.low;
    to->right[index] = each.columns.high;
    to->top[index] = each.rows.low;
    to->bottom[index] = each.rows.high;
    to->is_plain[index] = each.is_plain;
}

static inline cell_window window_at(const grid *in, etho_extent extent, uint32_t x, uint32_t y, double reach_x,
                                    double reach_y) {
    return window_of(in, extent, widened(in, extent, float_from_bits(x), float_from_bits(y), reach_x, reach_y));
}

/* Without joined edges, nearly half the arithmetic falls away. */
static void frame_points(const crowd *in, uint32_t level, const uint32_t *x, const uint32_t *y, const double *reach_x,
                         const double *reach_y, uint32_t count, windows *restrict to) {
    const grid cells = in->levels[level];
    const etho_extent extent = in->extent, open = {0};
    if (extent.wraps)
        for (size_t i = 0; i < count; i++)
            put_window(to, i, window_at(&cells, extent, x[i], y[i], reach_x[i], reach_y[i]));
    else
        for (size_t i = 0; i < count; i++)
            put_window(to, i, window_at(&cells, open, x[i], y[i], reach_x[i], reach_y[i]));
}

static void frame(const crowd *in, uint32_t level, uint32_t first, uint32_t count, float range, windows *restrict to) {
    double reach_x[MAX_ASKERS], reach_y[MAX_ASKERS];
    for (size_t i = 0, end = in->has_shapes ? 0 : count; i < end; i++) reach_x[i] = reach_y[i] = range;
    for (size_t i = 0, end = in->has_shapes ? count : 0; i < end; i++) {
        double radius = float_from_bits(sorted_column(in, CROWD_RADIUS)[first + i]);
        reach_x[i] = float_from_bits(sorted_column(in, CROWD_HALF_X)[first + i]) + radius;
        reach_y[i] = float_from_bits(sorted_column(in, CROWD_HALF_Y)[first + i]) + radius;
    }
    frame_points(in, level, sorted_column(in, CROWD_X) + first, sorted_column(in, CROWD_Y) + first, reach_x, reach_y,
                 count, to);
}

/* Gives the places of the rows in the grid's table; none for those that a window lacks. */
static inline void place_rows(const grid *in, const windows *restrict seen, uint32_t count, near_rows *restrict to,
                              uint32_t *restrict fits) {
    const grid cells = *in;
    const uint32_t places = (uint32_t)cells.starts.count - 1;
    /* Rows that are laid over each other share no place while they are this short. */
    const uint32_t widest = cells.hash_bits ? places / 8 : places;
    for (size_t i = 0; i < count; i++) {
        fits[i] = seen->is_plain[i] & (seen->bottom[i] - seen->top[i] < NEAR_ROWS) &
                  (seen->right[i] - seen->left[i] < widest);
    }
    for (uint32_t row = 0; row < NEAR_ROWS; row++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t first = place_of_cell(&cells, seen->top[i] + row, seen->left[i]);
            uint32_t end = first + seen->right[i] - seen->left[i] + 1;
            uint32_t mask = 0 - (uint32_t)(seen->top[i] + row <= seen->bottom[i]);
            to->first[row][i] = first & mask;
            to->end[row][i] = end & mask;
            fits[i] &= (end & mask) <= places;
        }
    }
}

/* A bit for each word that is not 0. */
static inline uint64_t bits_of(const uint32_t *words, uint32_t count) {
    uint32_t halves[2] = {0, 0};
    for (uint32_t first = 0; first < count; first += 32) {
        uint32_t bits = 0;
        for (uint32_t i = 0, end = MIN(count - first, 32); i < end; i++)
            bits |= (uint32_t)(words[(size_t)first + i] != 0) << i;
        halves[first / 32] = bits;
    }
    return (uint64_t)halves[1] << 32 | halves[0];
}

static uint64_t later_rows(const grid *in, const windows *seen, uint32_t first, uint32_t count,
                           near_rows *restrict to) {
    const uint32_t *starts = in->starts.items;
    uint32_t fits[MAX_ASKERS], sizes[MAX_ASKERS];
    uint64_t total = 0;
    place_rows(in, seen, count, to, fits);
    to->unlisted = ~bits_of(fits, count) & UINT64_MAX >> (MAX_ASKERS - count);
    for (uint32_t row = 0; row < NEAR_ROWS; row++) {
        uint32_t *firsts = to->first[row], *ends = to->end[row];
        for (size_t i = 0; i < count; i++) {
            uint32_t mask = 0 - fits[i], low = starts[firsts[i] & mask], high = starts[ends[i] & mask];
            firsts[i] = low;
            ends[i] = high;
        }
        for (uint32_t i = 0; i < count; i++) {
            firsts[i] = MAX(firsts[i], first + i + 1);
            sizes[i] = MAX(firsts[i], ends[i]) - firsts[i];
            total += sizes[i];
        }
        to->held[row] = bits_of(sizes, count);
    }
    return total;
}

const sift_kernels SIFT_KERNELS = {frame,   frame_points,           later_rows, within, touching, meet,
                                   prepare, {add_floats, add_ints}, contenders};
