/* What a program says about space: the world's size, Body, fields, and the searches behind its queries. */
#ifndef ETHO_PROGRAM_SPACE_H
#define ETHO_PROGRAM_SPACE_H

#include "base/memory.h"
#include "etho/space.h"
#include "program/code.h"

enum { MAX_FIELD_CELLS = 1 << 24 };
#define NO_CELL UINT32_MAX

typedef struct field {
    variable variable; /* Its name and the type of its cells. */
    uint32_t index, columns, rows;
    float cell_size;
    const uint32_t *image;             /* The cells that it starts with, or NULL. */
    const struct field *goals, *walls; /* Of a distance field, which may lack the second. */
} field;

static inline uint32_t field_cells(const field *of) { return of->columns * of->rows; }

/* A cell is read as a float, except by READING_WHOLE. */
typedef enum field_reading {
    READING_CELL,
    READING_AROUND,
    READING_GRADIENT,
    READING_CLEAR,
    READING_WHOLE
} field_reading;

/* The variables of Body that the engine reads. */
typedef enum body_part { BODY_POS, BODY_RADIUS, BODY_BOX, BODY_BOXES, BODY_SOLID, BODY_PARTS } body_part;

typedef struct space_plan {
    etho_extent extent;
    const variable *body[BODY_PARTS]; /* NULL for those that it lacks. */
    field *fields;                    /* The value of the type `field` that names one is 1 + its index. */
    uint32_t field_count;
} space_plan;

/* Bulk code is a routine whose rows are not agents, but an asker's neighbours or the cells of a field. Its first words
 * of scratch are the point (the way to the neighbour, or the cell's centre), and then its inputs. */
enum { BULK_POINT = 0, BULK_INPUTS = 2 };

typedef enum bulk_input_sort {
    BULK_ARGUMENT, /* One word from the asker, in the site's next argument. */
    BULK_COLUMN,   /* The word `number` of the crowd's `words`. */
    BULK_ID,       /* The neighbour's. */
    BULK_CELL,     /* This cell of the field `number`. */
    BULK_AROUND    /* The mean of those beside it. */
} bulk_input_sort;

typedef struct bulk_input {
    bulk_input_sort sort;
    uint32_t number;
} bulk_input;

enum { MAX_BULK_INPUTS = 32 };

typedef struct bulk_code {
    const routine *routine; /* NULL if there is nothing to compute. */
    bulk_input inputs[MAX_BULK_INPUTS];
    uint32_t input_count;
    bool reads_point;
    uint64_t sight_cells; /* The most that its calls of `clear` can look at for a row. */
} bulk_code;

typedef struct fill {
    const field *field;
    bulk_code code;
    uint32_t result; /* A word of scratch. */
} fill;

typedef enum query_reach { REACH_ALL, REACH_WITHIN, REACH_TOUCHING } query_reach;

typedef struct variable_word {
    const variable *variable;
    uint32_t word;
} variable_word;

/* The agents of a kind or behaviour, as each freeze sorts them for the searches of one reach. */
typedef struct crowd_plan {
    const struct owner *population;
    query_reach reach;
    float range; /* That the cells are made for; 0 if it is not known. */
    ARRAY(variable_word) words;
} crowd_plan;

typedef enum tally_sort {
    TALLY_SUM_FLOAT,
    TALLY_SUM_INT,
    TALLY_COUNT,
    TALLY_MIN_FLOAT,
    TALLY_MAX_FLOAT,
    TALLY_MIN_INT,
    TALLY_MAX_INT,
    TALLY_BEST_FLOAT, /* These two give a reference, so two words. */
    TALLY_BEST_INT
} tally_sort;

#define NO_TEST UINT32_MAX
enum { MAX_TALLIES = 32 };

/* Combines a word of the bulk code's scratch over the neighbours for which the word `test` is true. */
typedef struct tally_plan {
    tally_sort sort;
    uint32_t value, test;
} tally_plan;

static inline bool is_sum(const tally_plan *of) { return of->sort <= TALLY_COUNT; }
static inline bool is_choice(const tally_plan *of) { return of->sort >= TALLY_BEST_FLOAT; }
static inline uint32_t tally_words(const tally_plan *of) { return 1 + is_choice(of); }

/* A search's site has the range and the centre as arguments, and then those of its code. */
enum { SEARCH_ARGUMENTS = 2 };

typedef struct search_plan {
    uint32_t index, crowd; /* Among the program's. */
    bool from_point;
    bool in_cells;    /* The range is counted in the grid's cells, and reaches no further than `range`. */
    bool is_fixed;    /* Its result depends on the asker's position alone, and `range` is constant. */
    bool wants_one;   /* It only asks whether there is anyone, so it may stop at the first. */
    bool only_counts; /* It lists agents, but only their number is used. */
    float range;
    bulk_code code;
    const tally_plan *tallies;
    uint32_t tally_count, result_words;
} search_plan;

/* What a `draw` statement hands over. */
enum {
    DRAW_LAYER = 0,
    DRAW_COLOUR = 1,
    DRAW_ALPHA = 4,
    DRAW_AT = 5,
    DRAW_TO = 7,
    DRAW_SIZE = 9,
    DRAW_HEIGHT = 10,
    DRAW_RADIUS,
    DRAW_ANGLE,
    DRAW_WIDTH,
    DRAW_LOW,
    DRAW_HIGH,
    DRAW_FRAME,
    DRAW_FIELD,
    DRAW_WORDS
};

#endif
