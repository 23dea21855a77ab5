/* A timeline whose schedule is edited keeps its age, and is set as if it had always had the new one. */
#ifndef ETHO_STORE_TIMELINES_H
#define ETHO_STORE_TIMELINES_H

#include "store/meanings.h"

/* The timeline that a slot belongs to, or NULL. */
const outline *etho_timeline_of(const meaning *slot_means);
bool etho_has_fixed_schedule(const outline *timeline);
/* What that slot of such a timeline holds at that age, which it reached on the tick `clock`. */
uint32_t etho_timeline_word(const meaning *slot_means, uint32_t age, uint32_t clock);

#endif
