/* Writes one routine: labels, cells and instructions. After memory is refused every call is harmless, so only the
 * end of the job needs to check. */
#ifndef ETHO_LOWER_BUILDER_H
#define ETHO_LOWER_BUILDER_H

#include "lower/number_map.h"
#include "program/ops.h"
#include "program/program.h"

typedef uint32_t label;

/* A cell; or, with cell 0, bits + uniforms[uniform]. */
typedef struct operand {
    uint32_t cell, bits, uniform;
} operand;

/* Consecutive words of an owner's segment, or of scratch if `owner` is NULL. */
typedef struct home {
    const owner *owner;
    uint32_t word;
} home;

typedef enum cell_sort {
    CELL_COLUMN,
    CELL_RESULT, /* A temporary that one instruction writes. */
    CELL_TEMP    /* One that may be written many times. */
} cell_sort;

typedef struct cell {
    cell_sort sort;
    place at;             /* Of a column. */
    uint32_t first, last; /* The instructions between which a temporary is needed. */
} cell;

typedef struct builder {
    arena *work;
    ARRAY(instruction) code;
    ARRAY(uint32_t) labels;
    ARRAY(cell) cells;
    ARRAY(site) sites;
    ARRAY(const owner *) owners;
    number_map spaces, columns;
    uint32_t last_bound;                /* Where a label was last bound. */
    uint32_t scratch_top, scratch_high; /* Scratch for services and lists is a stack. Temporaries go above it. */
} builder;

static inline operand constant(uint32_t bits) { return (operand){.bits = bits}; }
static inline operand float_constant(float value) { return constant(float_bits(value)); }
static inline operand uniform(uint32_t index) { return (operand){.uniform = index}; }
static inline bool is_constant(operand of) { return !of.cell && !of.uniform; }

/* Starts a routine whose first `input_words` of scratch are taken. */
void etho_begin_routine(builder *b, uint32_t input_words);

label etho_new_label(builder *b);
/* The first of so many consecutive ones. */
label etho_new_labels(builder *b, uint32_t count);
void etho_bind_label(builder *b, label to_here);
void etho_emit_jump(builder *b, label to);
void etho_emit_end(builder *b);
void etho_emit_site(builder *b, const site *request);

place etho_place_of(builder *b, home of);
operand etho_cell_at(builder *b, place at);
static inline operand column(builder *b, home of, uint32_t word) {
    of.word += word;
    return etho_cell_at(b, etho_place_of(b, of));
}
home etho_take_scratch(builder *b, uint32_t words);

/* A temporary lasts from here to its last mention, or to the last etho_hold. */
operand etho_new_temp(builder *b);
void etho_hold(builder *b, operand temp);
/* Call it after the jump back to `start`, so that what the loop reads lasts through all its rounds. */
void etho_close_loop(builder *b, label start);

/* These fold constants. A unary operation takes its operand twice. */
operand etho_compute(builder *b, op code, operand left, operand right);
operand etho_compute_pick(builder *b, operand condition, operand yes, operand no);
void etho_compute_wide(builder *b, op code, const operand left[2], const operand right[2], operand result[2]);
void etho_emit_move(builder *b, operand target, operand source);
/* The same value in a form that no later instruction changes. */
operand etho_steadied(builder *b, operand of);

void etho_emit_branch(builder *b, op test, operand left, operand right, label yes, label no);
void etho_emit_branch_on(builder *b, operand truth, label yes, label no);

static inline void update(builder *b, operand target, op code, operand by) {
    etho_emit_move(b, target, etho_compute(b, code, target, by));
}

static inline void jump_if(builder *b, op test, operand left, operand right, label to) {
    label next = etho_new_label(b);
    etho_emit_branch(b, test, left, right, to, next);
    etho_bind_label(b, next);
}

static inline void jump_unless(builder *b, op test, operand left, operand right, label to) {
    label next = etho_new_label(b);
    etho_emit_branch(b, test, left, right, next, to);
    etho_bind_label(b, next);
}

/* Points at the fields of an instruction that name cells which it reads, and returns their count. */
uint32_t etho_cells_read(instruction *at, uint32_t *fields[3]);

#endif
