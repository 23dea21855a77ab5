/* Bodies that pace as in bodies.etho, a uniform grid of them, and fields. */
enum { CELL = 3, COLUMNS = SIDE / CELL + 1 };

typedef struct neighbour {
    float x, y;
    uint32_t id, h;
} neighbour;

static neighbour sorted[AGENTS];
static uint32_t cell_ends[COLUMNS * COLUMNS + 1], cell_of[AGENTS];
static float field[SIDE * SIDE];

static inline int clamped(float at, int size) { return at < 0 ? 0 : at >= (float)size ? size - 1 : (int)at; }
static inline int column_at(float at) { return clamped(at / CELL, COLUMNS); }
static inline float *cell_at(float x, float y) { return &field[clamped(y, SIDE) * SIDE + clamped(x, SIDE)]; }

static inline void place(unit *u, uint32_t id) {
    u->px = seeded(id, 0) * SIDE, u->py = seeded(id, 1) * SIDE;
    u->vx = seeded(id, 2) - 0.5f, u->vy = seeded(id, 3) - 0.5f;
}

static inline void pace(unit *u, int32_t tick) {
    if (tick % 16 == 0) u->vx = -u->vx, u->vy = -u->vy;
    u->px += u->vx / 32, u->py += u->vy / 32;
}

static inline void sort_bodies(void) {
    memset(cell_ends, 0, sizeof cell_ends);
    for (uint32_t i = 0; i < count; i++)
        cell_ends[cell_of[i] = column_at(units[i].py) * COLUMNS + column_at(units[i].px)]++;
    for (uint32_t i = 1; i <= COLUMNS * COLUMNS; i++) cell_ends[i] += cell_ends[i - 1];
    for (uint32_t i = count; i--;)
        sorted[--cell_ends[cell_of[i]]] = (neighbour){units[i].px, units[i].py, i, units[i].h};
}

static inline void checker(void) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) field[y * SIDE + x] = (x * 3 + y * 5) % 16 == 0;
}

/* Runs the statement for each other body `o` within the range, whose square distance is `far`. */
#define FOR_NEIGHBOURS(range, ...)                                                                    \
    for (int y = column_at(u->py - (range)), last = column_at(u->py + (range)); y <= last; y++)       \
        for (const neighbour *o = sorted + cell_ends[y * COLUMNS + column_at(u->px - (range))],       \
                             *end = sorted + cell_ends[y * COLUMNS + column_at(u->px + (range)) + 1]; \
             o < end; o++) {                                                                          \
            float far = (o->x - u->px) * (o->x - u->px) + (o->y - u->py) * (o->y - u->py);            \
            if (far <= (range) * (range) && o->id != id) {                                            \
                __VA_ARGS__                                                                           \
            }                                                                                         \
        }
