/* Finds the known name that a wrong one most likely stands for: start, offer every candidate, ask for the best. */
#ifndef ETHO_BASE_NEAREST_H
#define ETHO_BASE_NEAREST_H

#include <stddef.h>

typedef struct nearest {
    const char *wrong, *best;
    size_t wrong_length;
    unsigned cost_to_beat;
    unsigned comparisons_left; /* Bounds the work in a program with very many names. */
} nearest;

/* Neither call copies its name. Of equally near candidates the first wins; NULL and `wrong` itself are passed over. */
nearest etho_nearest_start(const char *wrong);
void etho_nearest_offer(nearest *search, const char *candidate);
/* NULL if none is near enough to be a slip. */
const char *etho_nearest_best(const nearest *search);

#endif
