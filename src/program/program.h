/* The compiled form: declarations, the layout of their state, and their code. Immutable once compiled. */
#ifndef ETHO_PROGRAM_PROGRAM_H
#define ETHO_PROGRAM_PROGRAM_H

#include "base/memory.h"
#include "base/threads.h"
#include "etho/program.h"
#include "program/code.h"
#include "program/origin.h"
#include "program/space.h"
#include "program/type.h"

typedef struct owner owner;

typedef struct event_field {
    const char *name;
    value_type type;
    uint32_t word;      /* In the payload. */
    etho_value initial; /* Its sort is 0 if it has no default. */
} event_field;

/* The words of an event's `marks`. */
enum {
    MARK_HEARD,  /* 0, or a cursor to the first such event that the agent has heard; the world keeps it. */
    MARK_MERGED, /* Set once a `merged` event has been delivered in this tick. */
    MARK_WORDS
};

typedef struct event {
    const char *name;
    uint32_t index;
    const event_field *fields;
    uint32_t field_count, words;
    bool merged;
    const owner *marks;
} event;

typedef enum host_sort { HOST_ACTION, HOST_INSTANT, HOST_DECORATOR, HOST_COMPOSITE } host_sort;

/* A value that lasts while a node runs. Nodes that exclude each other share words, so a word means something only
 * while the position of its strand leads to it. */
typedef struct slot {
    uint64_t key;
    value_type type;
    uint32_t word;
    bool is_timer;               /* It holds a tick, which a pause moves on. */
    const struct slot *outer;    /* The next one that is live whenever this is, in the same strand. */
    const struct strand *strand; /* If this is the position of a strand inside that one. */
} slot;

typedef struct position {
    uint64_t key;
    const slot *innermost; /* The live slots, through `outer`. */
    const site *host_node; /* If a host node is running here, the site that aborts it. */
    uint32_t point;        /* In a traced program: 1 + the index of the node's point. */
} position;

/* A line of execution. Its word holds 1 + the index of the position that it runs at; 0 before it starts, and
 * STRAND_ENDED once a parallel is done with it. */
typedef struct strand {
    uint32_t word, position_count;
    const position *positions;
} strand;
#define STRAND_ENDED UINT32_MAX

/* State that outlasts an entry: of `once` and `cooldown`, a circuit's blocks, the tickets of `take`. */
typedef struct kept_slot {
    uint64_t key;
    value_type type;
    uint32_t word;
    bool is_cooldown;
} kept_slot;

typedef enum moment {
    AT_INIT,  /* Gives the variables their starting values. All words are zero before it. */
    AT_TICK,  /* Trees, `on tick`, rules, timelines, circuits and machines. */
    AT_LATE,  /* `on late tick`. */
    AT_ABORT, /* Aborts what runs in AT_TICK. */
    AT_SPAWN, /* The world's `on start` too. */
    AT_DESTROY,
    AT_ATTACH,
    AT_DETACH,
    AT_DRAW,
    MOMENT_COUNT
} moment;

/* Scratch words that the world fills before a handler runs; no routine changes its inputs. */
enum {
    INPUT_SENDER = 0, /* Or `parent`. */
    INPUT_FIELDS = 2, /* An event's payload. */
    INPUT_CLONED = 2
};

typedef struct handler {
    const event *event;
    const routine *routine;
} handler;

typedef enum owner_sort {
    OWNER_WORLD,
    OWNER_KIND,
    OWNER_BEHAVIOUR,
    /* Words that any agent may need, without code: an event's marks, a named `once` or `cooldown`, and the budget.
     * An attach does not reset them and a clone does not copy them. */
    OWNER_SHARED
} owner_sort;

/* Gives each of its agents a segment of `words` words: the variables first, then the running state. */
struct owner {
    const char *name;
    owner_sort sort;
    uint32_t index; /* Behaviours are numbered in program order. */
    const variable *variables;
    uint32_t variable_count, variable_words;
    /* All that it `has` or `needs`, directly or not, in program order. A kind's AT_INIT also applies the arguments of
     * its `has`, so it runs after theirs. */
    const owner **behaviours;
    uint32_t behaviour_count;

    uint32_t words;
    const routine *routines[MOMENT_COUNT]; /* NULL where there is nothing to do. */
    const handler *handlers;               /* One for each event at most. */
    const strand *strands;                 /* The outermost ones. */
    const kept_slot *kept;
    const struct outline *outline; /* NULL for OWNER_SHARED. */
    const uint32_t *tick_words;    /* Zeroed when a tick begins, and not by an attach. */
    uint32_t handler_count, strand_count, kept_count, tick_word_count;
    bool is_cooldown; /* A named one. */
};

typedef struct text_literal {
    const char *text;
    uint32_t length;
} text_literal;

/* An addon numbers its owners and events on from those of its base. */
struct etho_program {
    arena memory; /* Holds this too. */
    shared_counter references;
    etho_program *base;
    struct symbols *symbols; /* What an addon compiles against; NULL in an addon. */
    arena symbol_memory;
    origin origin;

    uint32_t rate;
    const owner *world; /* Owner 0 of the base, whether or not the source declares it. */
    /* Its words are those of budget.h. The world fills them. NULL if no code spends. */
    const owner *budget;
    bool has_loops;    /* Some code spends for going round, so it can run away. */
    const owner *pace; /* Its words are those of pace.h. NULL in an addon. */
    uint32_t first_owner, first_event;
    ARRAY(owner *) owners;
    ARRAY(event *) events;
    ARRAY(text_literal) literals; /* In the base, text i + 1 is literals[i]. All differ, and none is empty. */
    ARRAY(const site *) sites;    /* Tells the world which words to freeze and which events are listened for. */
    routine_needs needs;          /* The most of any routine. */
    ARRAY(uint32_t) paid_sizes;   /* Of an addon's stretches of code. Its traced twin is larger, and pays the same. */

    space_plan space; /* An addon's is that of its base. */
    ARRAY(crowd_plan *) crowds;
    ARRAY(const search_plan *) searches;
    routine_needs bulk_needs; /* The most of any bulk code. */
};

/* Frees nothing until the last reference is released. */
void etho_program_retain(etho_program *program);

#endif
