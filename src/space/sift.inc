/* The sift kernels that are plain loops for the compiler to vectorise. The file that includes this has
 * defined `within`, `touching` and SIFT_KERNELS. */

/* GCC unrolls so short a loop before it tries vectors, unless it is told not to. */
#if defined(__GNUC__) && !defined(__clang__)
#define LANE_LOOP _Pragma("GCC unroll 1")
#else
#define LANE_LOOP
#endif

static void frame(const crowd *in, uint32_t level, uint32_t first, uint32_t count, float range, windows *restrict to) {
    const grid cells = in->levels[level];
    const etho_extent extent = in->extent;
    const uint32_t *x = sorted_column(in, CROWD_X) + first, *y = sorted_column(in, CROWD_Y) + first;
    double reach_x[MAX_ASKERS], reach_y[MAX_ASKERS];
    for (uint32_t i = 0; i < count; i++) reach_x[i] = reach_y[i] = range;
    for (size_t i = 0, end = in->has_shapes ? count : 0; i < end; i++) {
        double radius = float_from_bits(sorted_column(in, CROWD_RADIUS)[first + i]);
        reach_x[i] = float_from_bits(sorted_column(in, CROWD_HALF_X)[first + i]) + radius;
        reach_y[i] = float_from_bits(sorted_column(in, CROWD_HALF_Y)[first + i]) + radius;
    }
    for (size_t i = 0; i < count; i++) {
        cell_window each =
            window_of(&cells, extent,
                      widened(&cells, extent, float_from_bits(x[i]), float_from_bits(y[i]), reach_x[i], reach_y[i]));
        to->left[i] = each.columns.low;
        to->right[i] = each.columns.high;
        to->top[i] = each.rows.low;
        to->bottom[i] = each.rows.high;
        to->is_plain[i] = each.is_plain;
    }
}

static void mask_blocks(uint32_t *restrict mask, const uint8_t *askers, const uint32_t *ends, uint32_t blocks) {
    for (uint32_t block = 0; block < blocks; block++, mask += SIFT_LANES) {
        int32_t left = (int32_t)(ends[askers[block]] - block * SIFT_LANES);
        LANE_LOOP for (int32_t lane = 0; lane < SIFT_LANES; lane++) mask[lane] = lane < left ? UINT32_MAX : 0;
    }
}

static inline uint32_t sum_of_floats(uint32_t a, uint32_t b) {
    return float_bits(float_from_bits(a) + float_from_bits(b));
}
static inline uint32_t sum_of_ints(uint32_t a, uint32_t b) { return a + b; }

#define SUM_KERNELS(sort)                                                                                           \
    static void add_##sort(uint32_t *restrict sums, const uint32_t *restrict values, const uint32_t *restrict mask, \
                           const uint32_t *restrict test, const uint8_t *restrict askers, uint32_t blocks) {        \
        for (size_t block = 0; block < blocks; block++) {                                                           \
            uint32_t *sum = sums + (size_t)askers[block] * SIFT_LANES;                                              \
            LANE_LOOP for (size_t lane = 0; lane < SIFT_LANES; lane++) {                                            \
                size_t i = block * SIFT_LANES + lane;                                                               \
                sum[lane] = sum_of_##sort(sum[lane], values[i] & mask[i] & (0 - test[i]));                          \
            }                                                                                                       \
        }                                                                                                           \
    }                                                                                                               \
    static inline void halve_##sort(uint32_t *restrict to, const uint32_t *restrict from, size_t count) {           \
        for (size_t i = 0; i < count; i++) to[i] = sum_of_##sort(from[2 * i], from[2 * i + 1]);                     \
    }                                                                                                               \
    static void total_##sort(uint32_t *totals, uint32_t *sums, uint32_t count) {                                    \
        uint32_t halves[MAX_ASKERS * SIFT_LANES / 2];                                                               \
        halve_##sort(halves, sums, (size_t)count * 4);                                                              \
        halve_##sort(sums, halves, (size_t)count * 2);                                                              \
        halve_##sort(totals, sums, count);                                                                          \
    }
SUM_KERNELS(floats)
SUM_KERNELS(ints)

const sift_kernels SIFT_KERNELS = {
    frame, within, touching, mask_blocks, {add_floats, add_ints}, {total_floats, total_ints}};
