/* What each agent may spend in a program's code in one tick. */
#ifndef ETHO_RUN_BUDGET_H
#define ETHO_RUN_BUDGET_H

#include "program/budget.h"
#include "run/world.h"

static inline bool is_budget(const owner_link *link) {
    return link->unit && link->owner == link->unit->program->budget;
}

/* Gives rows of a budget's segment their whole share. */
void etho_fill_budget(segment *it, uint32_t first, uint32_t end);
/* The work that a byte of text costs in that program's code on that table, where budgets may be overdrawn so far. It
 * keeps what the table's agents can make in a tick within the limit on memory, and no thread need know of another. */
double etho_text_price(const unit *code, const table *on, uint32_t overdraft);

/* A crowd shares the world's work as if it were at most this many, so that it leaves no agent too little. If the
 * budgets that are then spent whole pass the limit, the tick is stopped. No order of running can change that. */
enum { MOST_SHARES = 1 << 14 };

/* The rows of a worker's window that are about to run, and how many of them have spent their whole budgets already. */
typedef struct runaway_watch {
    uint32_t first, end, before;
} runaway_watch;

uint32_t etho_count_runaways(const worker *at, uint32_t first, uint32_t end);
/* Whether that many whole budgets pass the limit. */
bool etho_too_many_runaways(const etho_world *world, uint64_t count);
void etho_add_runaways(etho_world *world, uint32_t count);

/* 0 where they cannot matter. */
static inline uint32_t runaways_in(const worker *at, uint32_t first, uint32_t end) {
    bool may_matter = at->world->next_id > MOST_SHARES && at->world->base->program->has_loops;
    return may_matter ? etho_count_runaways(at, first, end) : 0;
}

static inline runaway_watch watch_runaways(const worker *at, uint32_t first, uint32_t end) {
    return (runaway_watch){first, end, runaways_in(at, first, end)};
}

/* After the rows have run. */
static inline void review_runaways(const worker *at, runaway_watch watched) {
    uint32_t now = runaways_in(at, watched.first, watched.end);
    if (now > watched.before) etho_add_runaways(at->world, now - watched.before);
}

#endif
