/* Every two shapes of a crowd that touch. */
#ifndef ETHO_SPACE_PAIRS_H
#define ETHO_SPACE_PAIRS_H

#include "space/sift.h"

typedef ARRAY(etho_pair) pair_list;

typedef struct pair_search {
    const crowd *crowd;
    const sift_kernels *sift;
    const etho_allocator *allocator;
    uint64_t most_pairs, most_candidates;
} pair_search;

/* Appends each pair once, in an order that follows from the cells alone. ETHO_ERR_LIMIT or ETHO_ERR_MEMORY may stop it.
 */
etho_status etho_crowd_pairs(const pair_search *search, pair_list *to);

#endif
