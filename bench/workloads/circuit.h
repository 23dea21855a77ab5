/* What the two circuit baselines share. circuits.py numbers the operations and the signals in the same way. */
#ifndef BENCH_CIRCUIT_H
#define BENCH_CIRCUIT_H

#include "workloads/seeds.h"

#include <stdlib.h>

enum { INPUTS = 2, BLOCKS = 30 };
enum { ADD, MULTIPLY, DIFFERENCE, LEAST, MOST, COMPARE, SWITCH, SMOOTH, OSCILLATOR };

typedef struct block {
    uint8_t operation, a, b, c;
    float k;
} block;

typedef struct board {
    float signals[INPUTS + BLOCKS];
} board;

static board *boards;
static uint32_t count;

/* Given a constant block, this folds to the one expression. */
__attribute__((always_inline)) static inline float evaluate(block of, const float *s, float own) {
    switch (of.operation) {
    case ADD: return fract(s[of.a] + s[of.b]);
    case MULTIPLY: return 1 - s[of.a] * s[of.b];
    case DIFFERENCE: return fabsf(s[of.a] - s[of.b]);
    case LEAST: return s[of.a] < s[of.b] ? s[of.a] : s[of.b];
    case MOST: return s[of.a] > s[of.b] ? s[of.a] : s[of.b];
    case COMPARE: return s[of.a] < s[of.b] ? 1.0f : 0.0f;
    case SWITCH: return s[of.a] > of.k ? s[of.b] : s[of.c];
    case SMOOTH: {
        float smoothed = own + (s[of.a] - own) * of.k;
        return smoothed > 0.001f ? smoothed : 0.001f;
    }
    default: return fract(own + s[of.a] * of.k);
    }
}

static void start_boards(uint32_t agents) {
    boards = calloc(count = agents, sizeof *boards);
    for (uint32_t id = 0; id < agents; id++)
        for (uint32_t i = 0; i < INPUTS; i++) boards[id].signals[i] = seeded(id, i);
}

static const void *agent(uint32_t index) { return index < count ? &boards[index] : NULL; }

#endif
