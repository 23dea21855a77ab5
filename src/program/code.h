/* Flow code: every statement lowered to operations on columns, and branches. An agent's running state is where it
 * resumes, and a node's status is where it jumps. */
#ifndef ETHO_PROGRAM_CODE_H
#define ETHO_PROGRAM_CODE_H

#include "program/site.h"

/* Words that are the same for all agents. The world keeps them. */
enum {
    UNIFORM_ZERO,
    UNIFORM_TICK,       /* The low 32 bits. */
    UNIFORM_EPOCH,      /* tick >> 31 */
    UNIFORM_TIME,       /* A float: tick / rate in double, rounded once. */
    UNIFORM_EXACT_TIME, /* Two words: that double, the low word first. */
    UNIFORM_EXACT_TIME_HIGH,
    UNIFORM_DRAW, /* Two words: hash_add(seed, tick), the low word first. */
    UNIFORM_DRAW_HIGH,
    UNIFORM_THINKING, /* 1 in steps 2 and 3 of a tick, and 0 while settling. */
    UNIFORM_SPARED,   /* While a reload aborts part of a member: how many of the outermost clean-ups are to stay. */
    UNIFORM_WORLD     /* The frozen words of the world's variables, from here on. */
};

enum {
    STARTS_RUN = 1, /* A run is a stretch of operations that is entered only at its start, and the branch after it. */
    PACKS_RUN = 2   /* On a list of rows, this run is faster gathered into vectors than a row at a time. */
};

/* d = op(a, b, c) on cells; or a branch on a and b, to d if true and else to c. In an operation's constant form, b is
 * no cell: the operand is b + uniforms[uniform]. */
typedef struct instruction {
    uint8_t op, flags;
    uint16_t uniform;
    uint32_t d, a, b, c;
} instruction;

/* The first spaces of every routine; those of `owners` follow. */
enum { SPACE_SCRATCH, SPACE_ID /* One word: the low bits of the id; all ones for the world. */, SPACE_OWNERS };

typedef struct routine_needs {
    uint32_t scratch_words, cells, spaces;
} routine_needs;

typedef struct routine {
    const instruction *code;
    const uint32_t *entries;     /* One for each member; each is run to its end before the next. */
    const place *cells;          /* The first `local_count` hold nothing outside a run. */
    const struct owner **owners; /* Whose segments it uses. An agent must have them all before it runs this. */
    const site **sites;
    uint32_t length, entry_count, cell_count, local_count, owner_count, site_count;
    bool calls_host;
} routine;

#endif
