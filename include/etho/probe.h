/* Watching a world think: what one agent did in the last tick and why, where the crowd is, and breakpoints.
 * Watching changes nothing that the world does, and a world that is not watched pays nothing for it. */
#ifndef ETHO_PROBE_H
#define ETHO_PROBE_H

#include "etho/world.h"

/* These three take effect with the next code that runs, and last through reloads and restores. */

/* Traces one agent, or the world, in full. `none` traces nobody. */
ETHO_API etho_status etho_probe_select(etho_world *world, etho_agent agent);

/* A time in any unit that never falls. All the world's threads call it. */
typedef uint64_t etho_probe_clock(void);
/* Counts and times every node for all agents, which slows a tick severalfold. NULL stops that. */
ETHO_API etho_status etho_probe_profile(etho_world *world, etho_probe_clock *clock);

/* It is hit when an agent enters the first node of that line that starts at the column or later. */
typedef struct etho_breakpoint {
    const char *file;
    uint32_t line, column;
    /* An Etho expression of the agent's variables and the node's locals; or NULL. One that faults is false. */
    const char *condition;
    bool selected_only;
} etho_breakpoint;
/* Replaces all breakpoints. A hit does not stop the tick: ask for the hits after it. */
ETHO_API etho_status etho_probe_break(etho_world *world, const etho_breakpoint *breakpoints, size_t count);

/* Ends all watching, and frees what it held. */
ETHO_API void etho_probe_stop(etho_world *world);

/* For a console that shows only the newest lines: as etho_world_peek_output, but it spends no time on those before the
 * last `most`. `*skipped` gets how many they are. */
ETHO_API etho_status etho_probe_last_output(etho_world *world, size_t most, const etho_output **lines, size_t *count,
                                            size_t *skipped);
/* Forgets the lines that have not been taken, as a take does. The array of the last look at them stays valid. */
ETHO_API etho_status etho_probe_drop_output(etho_world *world);

typedef struct etho_hits {
    const char *problem; /* Why it cannot be hit, such as an error in its condition; or NULL. */
    uint64_t count;
    uint64_t tick;    /* Of the first hit. */
    etho_agent agent; /* The lowest id that hit it on that tick. */
} etho_hits;
/* One for each breakpoint, in order, with its hits since the last take or restore. They last until the next call on
 * this world. */
ETHO_API etho_status etho_probe_take_hits(etho_world *world, const etho_hits **hits, size_t *count);

typedef enum etho_point_sort {
    ETHO_POINT_MEMBER, /* A tree, handler, rule, machine, circuit or timeline; also the body of a called tree. */
    ETHO_POINT_STATEMENT,
    ETHO_POINT_ASSIGNMENT, /* Also a `let`, and a line of a circuit. */
    ETHO_POINT_BRANCH,     /* An `if`, `when`, `score`, `weight` or `at` with its block; an `else` or `finally`. */
    ETHO_POINT_STATE,
    ETHO_POINT_TRANSITION,
    ETHO_POINT_VALUE /* An expression, or a part of one. All the others are nodes. */
} etho_point_sort;

typedef enum etho_point_outcome {
    ETHO_POINT_UNVISITED,
    ETHO_POINT_RUNNING,   /* Also the current state of a machine, even if its body has ended. */
    ETHO_POINT_SUCCEEDED, /* For a value: it was computed. */
    ETHO_POINT_FAILED,
    ETHO_POINT_ABORTED,
    ETHO_POINT_REFUSED /* A branch, rule or transition that was considered, and not taken. */
} etho_point_outcome;

#define ETHO_NO_POINT UINT32_MAX
#define ETHO_POINT_LIST_ITEMS 16

/* A node or an expression. Each call of a tree, func or circuit has points of its own. */
typedef struct etho_point {
    etho_point_sort sort;
    uint32_t parent;   /* The index of an earlier point, or ETHO_NO_POINT. A branch is the parent of its test. */
    const char *owner; /* The kind or behaviour whose code it is, or "world". */
    const char *file;
    uint32_t line, column, end_line, end_column; /* From 1, in characters. The end is just past it. */
    const char *text;                            /* Its source up to its block, on one line, cut if it is long. */
    /* Which one of its sort it is. A statement or branch: its first words, as in "wait until", "score" and "else"; or
     * "sequence", "call", "branch" (of an `if`). A member: "tree", "rule", "machine", "timeline", "circuit", "on" (an
     * event), "on tick" and the like. An assignment: "let", "block", "=", "+=" and the like. A value: "query" or "". */
    const char *form;
    /* What an assignment sets; a rule; a state, or the one that a transition leads to; a value's operator, or
     * "literal"; "else" or "finally". Otherwise "". */
    const char *name;

    /* For the selected agent, since the last tick began. Of several visits, the last is told. */
    etho_point_outcome outcome;
    uint32_t visits;  /* How often it was entered or computed. Going on from an earlier tick is no entry. */
    etho_value value; /* Its sort is 0 if there is none. A list is cut to ETHO_POINT_LIST_ITEMS. */

    /* For all agents, while profiling. */
    uint64_t running;                      /* How many are in this node now. */
    uint64_t entries, successes, failures; /* Since the last tick began. */
    uint64_t time;                         /* In the same ticks, by the clock, without that of the nodes in it. */
} etho_point;

typedef struct etho_probe_report {
    const etho_point *points; /* Of all programs but for `on draw`, each before those in it. */
    size_t count;
    /* Whether the last tick ran under this selection, and under profiling. If not, only `running` is known. */
    bool is_traced, is_profiled;
} etho_probe_report;
/* The report lasts until the next call on this world, except for etho_world_format. */
ETHO_API etho_status etho_probe_read(etho_world *world, etho_probe_report *report);

#endif
