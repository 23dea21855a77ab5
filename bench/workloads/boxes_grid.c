/* A uniform grid that is made for the even layout: a cell is as wide as the widest box, so each box goes in one cell,
 * and meets the rest of that cell and four of the cells around it. */
#include "driver/baseline.h"
#include "workloads/boxes.h"

#include <string.h>

/* An empty border spares the tests for edges. */
enum { COLUMNS = SIDE / WIDEST_EVEN_BOX + 3, CELLS = COLUMNS * COLUMNS };

static box *sorted;
static uint32_t starts[CELLS + 1];

static uint32_t cell_of(const box *b) {
    return (uint32_t)(b->y / WIDEST_EVEN_BOX) * COLUMNS + (uint32_t)(b->x / WIDEST_EVEN_BOX) + 1;
}

static void start(uint32_t agents) {
    lay_out(agents);
    sorted = calloc(agents, sizeof *sorted);
}

static void sort_into_cells(void) {
    memset(starts, 0, sizeof starts);
    for (uint32_t i = 0; i < box_count; i++) starts[cell_of(&boxes[i])]++;
    for (uint32_t cell = 0; cell < CELLS; cell++) starts[cell + 1] += starts[cell];
    for (uint32_t i = box_count; i--;) sorted[--starts[cell_of(&boxes[i])]] = boxes[i];
}

static void find_pairs(int32_t tick) {
    (void)tick;
    sort_into_cells();
    pair_count = 0;
    for (uint32_t i = 0; i < box_count; i++) {
        uint32_t cell = cell_of(&sorted[i]), below = cell + COLUMNS;
        for (uint32_t j = i + 1; j < starts[cell + 2]; j++) add_if_touching(&sorted[i], &sorted[j]);
        for (uint32_t j = starts[below - 1]; j < starts[below + 2]; j++) add_if_touching(&sorted[i], &sorted[j]);
    }
}

EXPORT_BASELINE(start, find_pairs, pair_at);
