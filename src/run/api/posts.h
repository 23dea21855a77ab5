/* The values that other threads have handed in. Hold the box's lock to go through them. */
#ifndef ETHO_RUN_POSTS_H
#define ETHO_RUN_POSTS_H

#include "run/api/journal.h"

typedef struct post {
    struct post *next;
    etho_agent agent;
    etho_variable variable;
    etho_value value;
} post;

void etho_posts_drop(etho_world *world);

static inline void note_value(etho_world *world, etho_status status, input_sort sort, etho_agent agent,
                              etho_variable variable, etho_value value) {
    if (!world->journal) return;
    etho_argument given = {NULL, value};
    noted(world, status, (host_input){sort, agent.bits, 0, variable.owner, variable.index, &given, 1});
}

#endif
