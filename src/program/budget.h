/* The words of a program's budget: what an agent may still spend in this tick. */
#ifndef ETHO_PROGRAM_BUDGET_H
#define ETHO_PROGRAM_BUDGET_H

enum { BUDGET_WORK, BUDGET_REQUESTS /* Messages and lines; only in a program that makes some. */ };

/* How a fault tells that the work has run out. */
#define WORK_LIMIT "the limit agent_work"

/* The work of making a text. */
enum { TEXT_COST = 16 };

/* `finally` blocks may overdraw the work by this much. */
enum { FINALLY_RESERVE = 1 << 16 };

#endif
