/* The words that pause an agent or slow it down, and those of the cooldowns that a pause holds back. */
#ifndef ETHO_PROGRAM_PACE_H
#define ETHO_PROGRAM_PACE_H

enum {
    PACE_PAUSED, /* 0, or 1 + the ticks that have passed since the pause began. */
    PACE_SKIPS,  /* How many ticks it sits out after each on which it thinks. */
    PACE_LEFT,   /* Of those. */
    PACE_WORDS
};

/* The epoch tells a recent entry from one whose low bits only look so. Only a named cooldown has the span. */
enum { LAST_ENTRY, LAST_EPOCH, LAST_SPAN, COOLDOWN_WORDS };

#endif
