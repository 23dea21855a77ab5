/* Moving agents from a world into one whose programs may differ. A reload, saving a group and inserting one are all
 * this. What becomes of each variable and position is worked out once, and then applied to whole columns. */
#ifndef ETHO_STORE_MIGRATION_H
#define ETHO_STORE_MIGRATION_H

#include "etho/snapshot.h"
#include "store/catalogue.h"
#include "store/match.h"
#include "store/meanings.h"

/* How a value of one type becomes one of another. */
typedef struct conversion {
    value_type from, to;
    bool possible;
    bool narrows;            /* Every value is suspect. */
    bool may_miss;           /* Some values do not fit. */
    bool is_copy;            /* The words stay as they are. */
    const uint32_t *members; /* Of an enum: the new index of each, or UINT32_MAX. */
} conversion;

/* Where a new variable or slot gets its value: from the old word `from`, or else it is `constant`. */
typedef struct word_map {
    uint32_t from, to, constant;
    bool has_source;
    slot_use use;
    conversion how;
    const variable *old_variable;
    const outline *old_node;
    const meaning *retimed; /* Of an edited timeline: the slot follows from the old age, `from`, and `from_clock`. */
    uint32_t from_clock;
} word_map;

typedef struct strand_map {
    struct owner_map *owner;
    const strand *from, *to; /* `to` is NULL if its root is gone. */
    const outline *root;     /* The old one. */
    struct position_map **positions;
} strand_map;

typedef struct position_map {
    uint32_t to;
    const outline *cut; /* The old node under which all is aborted, or NULL if all goes on. */
    word_map *slots;
    uint32_t slot_count;
    strand_map *strands; /* The old ones under the position, if that goes on. */
    uint32_t strand_count;
    const position *recounted; /* The new position of a parallel whose tally follows from its strands. */
} position_map;

typedef struct owner_map {
    owner_link *from, *to; /* `to` is NULL if it is gone. */
    word_map *variables;   /* For each new one. */
    word_map *kept;
    strand_map *strands; /* For each old outermost one. NULL until the outlines have been compared. */
    meanings before, after;
    key_map partners;
    struct owner_map *next;
} owner_map;

/* Some rows of a table, in order. */
typedef struct selection {
    table *table;
    const uint32_t *rows; /* NULL for all from 0. */
    uint32_t count;
} selection;

static inline uint32_t selected_row(const selection *of, uint32_t index) { return of->rows ? of->rows[index] : index; }

/* An agent to destroy, or to detach a behaviour from. */
typedef struct ending {
    uint64_t agent, behaviour;
} ending;

typedef enum journey {
    JOURNEY_RELOAD, /* All of a world. */
    JOURNEY_OUT,    /* A group, into an empty world of the same programs. */
    JOURNEY_IN      /* All that lives in a snapshot, into a running world. */
} journey;

typedef struct migration {
    journey journey;
    etho_world *from, *to;
    arena memory; /* Its `failed` stands for every refused allocation. */
    catalogue before, after;
    key_map owners, sites, losses;
    owner_map *newest, nothing; /* The second stands in when memory is refused. */
    uint32_t *texts;            /* The new number of each old text, once it is known. */
    ARRAY(selection) selections;
    ARRAY(ending) endings; /* Queued by statements that are gone. */

    const uint64_t *group; /* Unless it is a reload: the agents that move, in order. */
    size_t group_count;
    uint64_t first_agent; /* That they become on JOURNEY_IN. */

    /* What the survey has found. */
    etho_migration *report;
    bool wants_starts;   /* A block should start again, and the new program has no position for that. */
    bool needs_clean_up; /* Code of the old program has to run. */
} migration;

/* migration.c. Close it even if opening fails, which shows in its memory. `report` is cleared. */
void etho_migration_open(migration *it, etho_migration *report);
void etho_migration_close(migration *it);
/* Never NULL. */
owner_map *etho_owner_map(migration *it, owner_link *from);
/* Whether the agents of a table lose that member. */
bool etho_departs(migration *it, const segment *member);
/* Finds the losses and the restarts, and changes nothing. ETHO_ERR_LOSS is explained in `told`. */
etho_status etho_survey(migration *it, etho_world *told);
void etho_note_loss(migration *it, const char *owner_name, const char *name, const char *why);

/* conversion.c */
conversion etho_conversion(migration *it, value_type from, value_type to);
/* False if the value did not fit. A member that is gone leaves `to` as it was. */
bool etho_convert_value(migration *it, const conversion *how, const uint32_t *from, size_t from_stride, uint32_t *to,
                        size_t to_stride);
/* 0 if it does not move. */
uint64_t etho_moved_agent(const migration *it, uint64_t agent);

/* running.c. The first makes `kept` and `strands`, and gives false when memory is refused; the second then gives NULL.
 */
bool etho_map_running(migration *it, owner_map *of);
const position_map *etho_map_position(migration *it, strand_map *in, uint32_t number);

static inline const position_map *position_of(migration *it, strand_map *in, uint32_t number) {
    if (number - 1 >= in->from->position_count) return NULL;
    return in->positions && in->positions[number - 1] ? in->positions[number - 1] : etho_map_position(it, in, number);
}

/* clean_up.c: aborts and detaches what does not survive, in a copy of `original` that becomes `it->from`, and that the
 * caller discards. */
etho_status etho_clean_up_copy(migration *it, etho_world *original);
/* Runs a routine of a member on the rows from `first` on that are among `bits`. */
void etho_run_moment(etho_world *world, const segment *member, moment at, const uint64_t *bits, uint32_t first);

/* move.c. Making room changes nothing that can be seen; moving fails only by breaking the new world. */
etho_status etho_make_way(migration *it);
etho_status etho_move(migration *it);
/* move_running.c: for selected rows that are attached, to the rows from `first`. */
void etho_move_running(migration *it, owner_map *of, const segment *from, segment *to, const selection *rows,
                       uint32_t first);
/* Moves a cooldown that was just copied to the time of its new world. */
void etho_shift_cooldown(const migration *it, uint32_t *words, size_t stride);
/* fields.c */
void etho_survey_fields(migration *it);
void etho_move_fields(migration *it);
/* move_messages.c */
void etho_move_messages(migration *it);

#endif
