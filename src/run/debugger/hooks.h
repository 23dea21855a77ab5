/* Where the rest of a world meets its debugger. */
#ifndef ETHO_RUN_DEBUGGER_HOOKS_H
#define ETHO_RUN_DEBUGGER_HOOKS_H

#include "run/world.h"

/* These four are only for a world that has one. */
/* Before code runs: traces the programs that are new. False if memory was refused, and nothing is traced for now. */
bool etho_debugger_catch_up(etho_world *world);
void etho_debugger_begin_tick(etho_world *world);
/* As etho_run_member and etho_run_member_mask, with traced code in place of the plain. */
void etho_run_watched_rows(worker *with, const segment *member, const routine *code, const uint16_t *rows,
                           uint32_t count);
void etho_run_watched_mask(worker *with, const segment *member, const routine *code, const uint64_t *mask);

/* For when the texts that were traced may be gone. */
void etho_debugger_forget_tick(etho_world *world);
/* For when the world's state is replaced: forgets the hits too. */
void etho_debugger_forget(etho_world *world);

/* Around a search of the base that is answered before its node asks. */
void etho_debugger_start_clock(const worker *with);
void etho_debugger_charge_search(const worker *with, const search_plan *search);

#endif
