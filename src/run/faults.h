/* Faults, merged by their place in the source. Any thread may report one. */
#ifndef ETHO_RUN_FAULTS_H
#define ETHO_RUN_FAULTS_H

#include "run/links.h"

/* Both faults and refused calls say these. */
#define TOO_MUCH_MEMORY "the limit on memory is reached (the limit memory_bytes)"
#define TOO_MANY_QUEUED "too many queued messages (the limit queue_bytes)"

typedef struct fault_table {
    etho_mutex lock;
    key_map by_place;
    ARRAY(struct fault *) all;
    ARRAY(etho_fault) shown;
    source_place first_spent; /* Where a budget of work first ran out since code was entered; else its line is 0. */
} fault_table;

/* `agent` is the first of `count` that faulted there, as agent_at gives it. */
void etho_fault_report(etho_world *world, source_place at, uint64_t agent, uint64_t count, const char *message);
/* The same for rows of the window that a runner is working on. */
struct runner;
void etho_fault_rows(struct runner *in, const site *at, const uint16_t *rows, uint32_t count, const char *message);
void etho_faults_free(etho_world *world);

/* Gathers the refusals of a long list of messages, so that each costs next to nothing. Start it as {.world = ...}. */
typedef struct refusals {
    etho_world *world;
    uint32_t count;
    struct refusal {
        const site *site;
        const char *message;
        uint64_t agent, count;
    } recent[8];
} refusals;

void etho_note_refusal(refusals *to, const site *at, uint64_t agent, uint64_t count, const char *message);
void etho_refusals_report(refusals *all);

#endif
