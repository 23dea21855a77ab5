/* A site is a place where code asks the world for something that is more than arithmetic. */
#ifndef ETHO_PROGRAM_SITE_H
#define ETHO_PROGRAM_SITE_H

#include "program/type.h"

/* A column, or the first of a value's consecutive columns. */
typedef struct place {
    uint32_t space, word;
} place;

typedef struct source_place {
    const char *file;
    uint32_t line, column;
} source_place;

typedef struct site_argument {
    value_type type;
    place at;
    const struct variable *variable; /* The one that it starts, for spawn, clone and attach. */
    const char *text;                /* A literal piece of a log or format, in place of all the above. */
} site_argument;

/* `a` are the arguments. Code has spent the budget and checked indices before it asks. A service that "can fault"
 * reports that itself, and writes 0 to `ok`, else 1. A reference to a destroyed agent counts as `none` everywhere. */
typedef enum service {
    SERVE_FAULT,       /* Reports `text`. */
    SERVE_LOG,         /* The pieces a. */
    SERVE_FORMAT,      /* result = the pieces a, as text. Can fault. */
    SERVE_LITERAL,     /* result = the program's literals[number]; for addons, whose texts have no fixed numbers. */
    SERVE_TEXT_ORDER,  /* result = the sign of a0 - a1, as texts go by their bytes. */
    SERVE_TEXT_NUMBER, /* result = the double that the text a0 spells, or NaN. */
    SERVE_TEXT_LENGTH, /* result = the number of characters in the text a0. */
    SERVE_FIXED, /* result = the number a0 as a text with a1 decimals, and at least a2 whole digits if that is given. */

    SERVE_LIST_GET,    /* result = a0[a1] */
    SERVE_LIST_SET,    /* a0[a1] = a2 */
    SERVE_LIST_REMOVE, /* Removes a0[a1], and shortens it. */
    SERVE_LIST_COPY,   /* result = a0, which fits. */

    /* Of the field a0, a value of the type `field`. They see it live for AIM_WORLD, and else frozen. */
    SERVE_FIELD, /* result = the field_reading `number` at the point a1, or from there to a2. */
    SERVE_CELL,  /* result = the index of the cell at the point a1, or NO_CELL. */
    SERVE_WRITE, /* Changes a cell now, as SERVE_CHANGE would later. */
    SERVE_FILL,  /* Runs `fill`; a0 varies its draws, and the other a are the arguments of its code. */

    /* a0 is the range, a1 the centre, and the other a are the arguments of the search's code. They spend from the
     * budget `count`, of which they may always take `number`, and can fault. */
    SERVE_TALLY, /* result = the search's tallies. */
    SERVE_FIND,  /* result = a cursor over the agents found, by id, and its end. */
    SERVE_NEXT,  /* result = the agent at the cursor `target`. */

    SERVE_DRAW, /* The figure `number`, with the DRAW_ words at `result`, and the pieces a as its text. */

    SERVE_SELF,  /* result = this agent; `none` for the world. */
    SERVE_LIVE,  /* result = a0, or `none`. */
    SERVE_READ,  /* result = the frozen `variable` of the target. Can fault. */
    SERVE_IS,    /* result = whether the target is of the kind `owner`. */
    SERVE_HAS,   /* result = whether the target has `owner` attached: now for AIM_SELF, else as frozen. */
    SERVE_HEARD, /* Loads the heard `event` at the cursor a0, and moves a0 to the next, or to 0. result = its sender,
                  * then its payload. With no arguments it is never reached, and only marks `event` as listened for. */

    /* These are queued. */
    SERVE_SEND,    /* `event` to the target; a are its fields in order. */
    SERVE_SPAWN,   /* `count` of the kind `owner`, starting with a. With `variable`: `as` that one, the last born. */
    SERVE_CLONE,   /* With a; `variable` as above. */
    SERVE_DESTROY, /* The target. */
    SERVE_ATTACH,  /* `owner` to the target, starting with a. */
    SERVE_DETACH,  /* `owner` from the target. */
    SERVE_CHANGE,  /* The target's `variable`, by a0, in the way `number`: a change_way. */
    /* Where the variable of these three is a field's, the target is the world, and a1 the index of a cell. */
    /* Asks for a0 of the target's `variable`. `result` is the ticket: an even number, in the segment of `owner`. A
     * grant sets its low bit, unless it has changed since. A claim whose ticket has changed, or whose agent is gone,
     * is void; a take is not. */
    SERVE_TAKE,
    SERVE_CLAIM,

    SERVE_HOST,  /* The call `host`, at the host_moment `number`. */
    SERVE_PROBE, /* Tells the debugger what `probe` describes. Only traced code has it. */
    SERVICE_COUNT
} service;

typedef enum change_way { CHANGE_SET, CHANGE_ADD, CHANGE_SUBTRACT, CHANGE_MAX, CHANGE_MIN } change_way;

typedef enum aim {
    AIM_SELF,
    AIM_AGENT, /* The reference at `target`. */
    AIM_WORLD,
    AIM_HOST,
    AIM_ALL /* Of the kind `owner`, or with the behaviour `owner` attached. */
} aim;

typedef struct site {
    service service;
    aim aim;
    source_place source;
    const site_argument *arguments;
    uint32_t argument_count, number;
    place target, count, result, ok;
    const struct owner *owner;
    const struct variable *variable;
    const struct event *event;
    const struct search_plan *search;
    const struct fill *fill;
    const char *text;
    const struct host_use *host;
    const struct probe_site *probe; /* Set in each site that traced code has and plain code lacks. */
} site;

#endif
