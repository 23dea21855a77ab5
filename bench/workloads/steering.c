/* RANDOM_GUSTS is 1 or 0. A draw is a hash of tick, id and place, so it does not depend on the order of agents. */
#include "driver/baseline.h"
#include "workloads/seeds.h"

#include <stdlib.h>

typedef struct vec3 {
    float x, y, z;
} vec3;

typedef struct flyer {
    vec3 pos, vel, goal;
    float effort;
} flyer;

static flyer *flyers;
static uint32_t count;

static inline vec3 add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec3 subtract(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec3 scale(vec3 a, float k) { return (vec3){a.x * k, a.y * k, a.z * k}; }
static inline float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float length(vec3 a) { return sqrtf(dot(a, a)); }
static inline vec3 centred(vec3 unit, float reach) {
    return subtract(scale(unit, 2 * reach), (vec3){reach, reach, reach});
}

static inline vec3 normalize(vec3 a) {
    float size = length(a);
    return size == 0 ? (vec3){0, 0, 0} : (vec3){a.x / size, a.y / size, a.z / size};
}

/* The finaliser of MurmurHash3. */
static inline uint32_t scramble(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x85EBCA6Bu;
    x = (x ^ (x >> 13)) * 0xC2B2AE35u;
    return x ^ (x >> 16);
}

static inline float draw(uint32_t stream, uint32_t place) {
    return (float)(int32_t)(scramble(stream + place * 0x9E3779B9u) >> 8) / 16777216.0f;
}

static inline vec3 gust_for(const flyer *f, uint32_t id, uint32_t tick_key) {
    if (!RANDOM_GUSTS) return centred((vec3){fract(f->pos.y * 7), fract(f->pos.z * 7), fract(f->pos.x * 7)}, 3);
    uint32_t stream = scramble(id ^ tick_key);
    return centred((vec3){draw(stream, 1), draw(stream, 2), draw(stream, 3)}, 3);
}

static inline void fly(flyer *f, vec3 gust) {
    vec3 way = subtract(f->goal, f->pos);
    float pace = length(way) * 0.5f;
    vec3 wanted = scale(normalize(way), pace < 4 ? pace : 4);
    vec3 whirl = scale((vec3){-f->pos.z, 0.25f, f->pos.x}, 3 / (1 + dot(f->pos, f->pos)));
    vec3 drag = scale(f->vel, length(f->vel) * 0.05f);
    vec3 push = subtract(add(add(wanted, whirl), gust), drag);
    f->vel = add(f->vel, scale(subtract(push, f->vel), 0.1f));
    f->pos = add(f->pos, scale(f->vel, 0.125f));
    f->effort = f->effort * 0.9f + length(subtract(f->vel, wanted)) * 0.1f;
    if (dot(way, way) < 4) f->goal = (vec3){-f->goal.y, -f->goal.z, -f->goal.x};
}

static void start(uint32_t agents) {
    flyers = calloc(count = agents, sizeof *flyers);
    for (uint32_t id = 0; id < agents; id++)
        flyers[id].goal = centred((vec3){seeded(id, 0), seeded(id, 1), seeded(id, 2)}, 10);
}

static void step(int32_t tick) {
    uint32_t tick_key = scramble((uint32_t)tick);
    for (uint32_t id = 0; id < count; id++) fly(&flyers[id], gust_for(&flyers[id], id, tick_key));
}

static const void *agent(uint32_t index) { return index < count ? &flyers[index] : NULL; }

EXPORT_BASELINE(start, step, agent);
