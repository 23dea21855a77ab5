/* Settling. A round admits its messages one by one, in order, and then carries them out a window at a time: a handler
 * changes only its own agent, so only the order of each agent's messages matters. */
#ifndef ETHO_RUN_SETTLE_H
#define ETHO_RUN_SETTLE_H

#include "run/settle/letters.h"

enum { MAX_ROUNDS = 16 };

/* The additions to one of the world's floats. */
typedef struct running_sum {
    double total;
    uint64_t round;
} running_sum;

/* The additions of this round to a cell of a field. */
typedef struct cell_sum {
    double total;
    const uint32_t *cell;
} cell_sum;

typedef ARRAY(uint32_t) index_list;

/* A request to take or claim, with its places looked up. */
typedef struct bid {
    uint32_t *words, *ticket;
    uint32_t message, payload, stride;
    etho_sort sort;
} bid;

/* Room for granting requests. */
typedef struct auction {
    ARRAY(bid) bids;
    ARRAY(uint8_t) rivals;
    ARRAY(uint64_t) turns;
    index_list starts;
} auction;

typedef struct settling {
    uint64_t round; /* Counts all that have been run. */
    unsigned window_shift;
    box messages;
    index_list requests; /* The messages that take or claim. */
    auction auction;
    ARRAY(table *) touched;
    mail mail;
    key_map actions;            /* For each action, 1 + the first message of the round that had it. */
    ARRAY(uint32_t) next_heard; /* For each heard event, the cursor after it. */
    running_sum *sums;          /* For each word of the world's variables. */
    ARRAY(cell_sum) cell_sums;
} settling;

/* Carries out the settling's `messages` as they stand, and empties them. */
void etho_run_round(etho_world *world);
/* Runs rounds until nothing is queued; what is left after them is carried over. `opening` goes first, and may be NULL.
 */
void etho_settle(etho_world *world, box *opening, uint32_t rounds);
void etho_settling_free(etho_world *world);

/* Applies the limits, gives the newborns their ids and rows, and addresses the letters. Returns about how many
 * deliveries they will make. */
uint64_t etho_admit(etho_world *world);
/* Makes sure that the host's births will all be admitted, or sets the world's error. */
etho_status etho_make_room(etho_world *world, owner_link *kind, uint32_t count);
/* For a counter that no other thread can be using, which spares an atomic addition for each message. */
static inline void count_alone(shared_counter *counter, int64_t amount) { counter->value += amount; }
/* What the column of sponsors holds for an addon: its slot and part of its generation. */
static inline uint32_t sponsor_number(const unit *of) { return (uint32_t)(of->handle >> HANDLE_SLOT_SHIFT); }

/* Gives the round's newborns their starting values, and runs their handlers. */
void etho_run_births(etho_world *world);
/* The same for the world itself, once. */
void etho_bear_world(etho_world *world);
/* A job_function for a bucket of letters. */
void etho_deliver(worker *with, const job *bucket);
void etho_grant_requests(etho_world *world);
void etho_auction_free(const etho_allocator *allocator, auction *it);

/* Delivers letters for distinct living rows, which `rows` lists in the same order. It may change both. */
void etho_carry_out_event(worker *with, event_link *sent, letter *letters, uint16_t *rows, uint32_t count);
/* The same for one letter to those of the window's first `rows` that are in the table's `audience`. False, with nothing
 * done, for an event that needs a letter for each. */
bool etho_announce_event(worker *with, const event_link *sent, letter it, const uint64_t *audience, uint32_t rows);
/* The same for letters that are all for one row. */
void etho_carry_out_events_in_turn(worker *with, event_link *sent, letter *letters, uint32_t count);
/* These carry out one action for living rows, whose messages are in the worker's notes. They may change `rows`. */
void etho_carry_out_attach(worker *with, const site_link *link, uint16_t *rows, uint32_t count);
void etho_carry_out_detach(worker *with, const owner_link *behaviour, uint16_t *rows, uint32_t count);
void etho_carry_out_destroy(worker *with, uint16_t *rows, uint32_t count);
/* In order, for living rows, which may repeat. */
void etho_carry_out_changes(worker *with, const site_link *link, const letter *letters, uint32_t count);
/* For messages that all change the world. */
void etho_change_world(worker *with, const record *messages, uint32_t count);

/* False when memory is refused. */
bool etho_link_pools(unit *base);
/* For a site that has a pool. False, with nothing done, if the changes must be queued after all. */
bool etho_add_to_pool(worker *with, const site_link *link, const uint16_t *rows, uint32_t count);
void etho_drain_pools(etho_world *world);

/* Whether a handler reads any of the first `words` of its inputs. For a small batch it says so without looking. */
bool etho_may_read_inputs(const routine *code, uint32_t words, uint32_t batch_size);
void etho_count_rows(segment *member, int64_t change);

/* Chains what each agent has heard from its mark, for steps 2 and 3; and forgets it after them. */
void etho_heard_publish(etho_world *world);
void etho_heard_forget(etho_world *world);

#endif
