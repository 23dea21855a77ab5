/* What each agent may spend in a program's code in one tick. */
#ifndef ETHO_RUN_BUDGET_H
#define ETHO_RUN_BUDGET_H

#include "program/budget.h"
#include "run/storage/table.h"

static inline bool is_budget(const owner_link *link) {
    return link->unit && link->owner == link->unit->program->budget;
}

/* Gives rows of a budget's segment their whole share. */
void etho_fill_budget(segment *it, uint32_t first, uint32_t end);
/* The work that a byte of text costs in that program's code on that table, where budgets may be overdrawn so far. It
 * keeps what the table's agents can make in a tick within the limit on memory, and no thread need know of another. */
double etho_text_price(const unit *code, const table *on, uint32_t overdraft);

#endif
