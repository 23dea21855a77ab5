/* A switch over an array of blocks, an agent at a time. The file CIRCUITS holds one circuit, or one for each agent. */
#include "driver/baseline.h"
#include "workloads/circuit.h"

#include <stdio.h>
#include <string.h>

static block *blocks;
static size_t stride;

static void start(uint32_t agents) {
    start_boards(agents);
    blocks = calloc(agents, BLOCKS * sizeof *blocks);
    FILE *file = fopen(CIRCUITS, "rb");
    if (!file) {
        perror(CIRCUITS);
        exit(EXIT_FAILURE);
    }
    stride = fread(blocks, BLOCKS * sizeof *blocks, agents, file) > 1 ? BLOCKS : 0;
    fclose(file);
}

static void step(int32_t tick) {
    (void)tick;
    const block *circuit = blocks;
    for (board *b = boards, *end = boards + count; b < end; b++, circuit += stride) {
        float next[BLOCKS];
        for (int i = 0; i < BLOCKS; i++) next[i] = evaluate(circuit[i], b->signals, b->signals[INPUTS + i]);
        memcpy(b->signals + INPUTS, next, sizeof next);
    }
}

EXPORT_BASELINE(start, step, agent);
