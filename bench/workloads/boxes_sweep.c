/* A sweep from left to right. It is slow, but right for any layout, so it only checks Etho's pairs. */
#include "driver/baseline.h"
#include "workloads/boxes.h"

static float left_of(const box *b) { return b->x - b->width / 2; }
static int by_left(const void *a, const void *b) { return (left_of(a) > left_of(b)) - (left_of(a) < left_of(b)); }

static void find_pairs(int32_t tick) {
    (void)tick;
    qsort(boxes, box_count, sizeof *boxes, by_left);
    pair_count = 0;
    for (const box *a = boxes; a < boxes + box_count; a++)
        for (const box *b = a + 1; b < boxes + box_count && left_of(b) <= a->x + a->width / 2; b++)
            add_if_touching(a, b);
}

EXPORT_BASELINE(lay_out, find_pairs, pair_at);
