/* Birds are sorted into a uniform grid on every tick. SIZE is the side of the world.
 * Sums run in another order than Etho's, so positions agree closely, not bit for bit. */
#include "driver/baseline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RANGE = 5, CELLS = SIZE / RANGE };

typedef struct bird {
    int seen;
    float x, y, vx, vy;
    int id;
} bird;

static int32_t mix(int32_t h) { return (int32_t)((uint32_t)(h ^ (h >> 15)) * 739982445u + 12345u); }
static float unit(int32_t h) { return (float)((h >> 12) & 65535) / 65536.0f; }
static float wrap(float v) { return v < 0 ? v + SIZE : v >= SIZE ? v - SIZE : v; }
static int cell_of(const bird *b) { return (int)(b->y / RANGE) % CELLS * CELLS + (int)(b->x / RANGE) % CELLS; }

static void head(bird *b, float vx, float vy) {
    float length = sqrtf(vx * vx + vy * vy);
    b->vx = vx / length;
    b->vy = vy / length;
}

/* Leaves cell c at sorted[start[c] .. start[c + 1]). */
static void sort_into_cells(const bird *birds, int count, bird *sorted, int *start) {
    memset(start, 0, (CELLS * CELLS + 1) * sizeof *start);
    for (int i = 0; i < count; i++) start[cell_of(&birds[i])]++;
    for (int c = 0; c < CELLS * CELLS; c++) start[c + 1] += start[c];
    for (int i = count; i--;) sorted[--start[cell_of(&birds[i])]] = birds[i];
}

static bird steer(const bird *sorted, const int *start, int self) {
    bird b = sorted[self];
    float cohere_x = 0, cohere_y = 0, align_x = 0, align_y = 0, crowd_x = 0, crowd_y = 0;
    int cell = cell_of(&b);
    b.seen = 0;
    for (int row = cell / CELLS - 1; row <= cell / CELLS + 1; row++)
        for (int column = cell % CELLS - 1; column <= cell % CELLS + 1; column++) {
            int c = (row + CELLS) % CELLS * CELLS + (column + CELLS) % CELLS;
            for (int j = start[c]; j < start[c + 1]; j++) {
                float dx = sorted[j].x - b.x, dy = sorted[j].y - b.y;
                dx += dx > SIZE / 2 ? -SIZE : dx < -SIZE / 2 ? SIZE : 0;
                dy += dy > SIZE / 2 ? -SIZE : dy < -SIZE / 2 ? SIZE : 0;
                float squared = dx * dx + dy * dy;
                if (squared > RANGE * RANGE || j == self) continue;
                b.seen++;
                cohere_x += dx, cohere_y += dy;
                align_x += sorted[j].vx, align_y += sorted[j].vy;
                if (squared < 1) crowd_x += dx, crowd_y += dy;
            }
        }
    float n = b.seen > 1 ? (float)b.seen : 1;
    head(&b, b.vx + (cohere_x * 0.03f + align_x * 0.05f - crowd_x * 0.015f) / n,
         b.vy + (cohere_y * 0.03f + align_y * 0.05f - crowd_y * 0.015f) / n);
    b.x = wrap(b.x + b.vx);
    b.y = wrap(b.y + b.vy);
    return b;
}

static bird *flock, *spare;
static int flock_size, cell_starts[CELLS * CELLS + 1];

static void hatch(uint32_t agents) {
    flock_size = (int)agents;
    flock = calloc(agents, sizeof *flock);
    spare = calloc(agents, sizeof *spare);
    for (int i = 0; i < flock_size; i++) {
        int32_t a = mix(mix(i)), b = mix(a), c = mix(b);
        flock[i] = (bird){.x = unit(a) * SIZE, .y = unit(b) * SIZE, .id = i};
        head(&flock[i], unit(c) - 0.501f, unit(mix(c)) - 0.501f);
    }
}

static void step(int32_t tick) {
    (void)tick;
    sort_into_cells(flock, flock_size, spare, cell_starts);
    for (int i = 0; i < flock_size; i++) flock[i] = steer(spare, cell_starts, i);
}

/* Asking for the first bird puts them all in order of id. */
static const void *agent(uint32_t index) {
    if (index == 0)
        for (int i = 0; i < flock_size; i++) spare[flock[i].id] = flock[i];
    return index < (uint32_t)flock_size ? &spare[index] : NULL;
}

EXPORT_BASELINE(hatch, step, agent);
