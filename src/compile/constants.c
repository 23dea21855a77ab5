/* Values that are known while compiling. */
#include "base/float_bits.h"
#include "base/numbers.h"
#include "compile/expression.h"

static double double_of(const uint32_t *words) { return double_from_bits((uint64_t)words[1] << 32 | words[0]); }

/* An open float is folded both ways, as its context is not known yet. */
static const expr *fold_words(compiler *c, const expr *value) {
    uint32_t words[MAX_ITEM_WORDS] = {0}, wide[MAX_ITEM_WORDS] = {0};
    if (!etho_fold(c->lowering, value, words)) return NULL;
    if (is_open(value)) {
        const expr *as_double = etho_cast(c, value, ETHO_DOUBLE);
        if (!as_double || !etho_fold(c->lowering, as_double, wide)) return NULL;
        return etho_float_constant(c, float_from_bits(words[0]), double_of(wide), TYPE_OPEN);
    }
    expr *folded = etho_make_leaf(c, EXPR_CONSTANT, value->type);
    if (folded) memcpy(folded->words, words, sort_words(value->type.sort) * sizeof *words);
    return folded;
}

static const expr *fold_items(compiler *c, const expr *list) {
    const expr **items = ARENA_NEW(c->nodes, const expr *, list->count);
    if (!items) return NULL;
    for (uint32_t i = 0; i < list->count; i++) items[i] = etho_folded(c, list->operands[i]);
    return etho_make(c, EXPR_LIST, list->type, list->count, items);
}

static const char *float_text(compiler *c, uint32_t bits) {
    char digits[NUMBER_TEXT_MAX];
    etho_format_float(float_from_bits(bits), digits);
    return etho_phrase(c, "%s", digits);
}

/* NULL for the values that only a world prints. */
static const char *constant_text(compiler *c, const expr *value) {
    if (!value || value->type.capacity) return NULL;
    const uint32_t *words = value->words;
    char digits[NUMBER_TEXT_MAX];
    switch (value->type.sort) {
    case ETHO_TEXT: return value->text.text;
    case ETHO_BOOL: return words[0] ? "true" : "false";
    case ETHO_ENUM: return value->type.enumeration->members[words[0]];
    case ETHO_INT: return etho_phrase(c, "%ld", (long)(int32_t)words[0]);
    case ETHO_FLOAT: return float_text(c, words[0]);
    case ETHO_DOUBLE: etho_format_double(double_of(words), digits); return etho_phrase(c, "%s", digits);
    case ETHO_VEC2: return etho_phrase(c, "(%s, %s)", float_text(c, words[0]), float_text(c, words[1]));
    case ETHO_VEC3:
        return etho_phrase(c, "(%s, %s, %s)", float_text(c, words[0]), float_text(c, words[1]),
                           float_text(c, words[2]));
    default: return NULL;
    }
}

static const expr *fold_format(compiler *c, const expr *format) {
    ARRAY(char) text = {0};
    for (uint32_t i = 0; i < format->count; i++) {
        const char *piece = constant_text(c, etho_folded(c, format->operands[i]));
        if (!piece) return NULL;
        for (; *piece; piece++) {
            if (text.count == MAX_TEXT_BYTES || !ARENA_PUSH(c->nodes, text, *piece)) return NULL;
        }
    }
    return ARENA_PUSH(c->nodes, text, 0) ? etho_text_constant(c, text.items, c->at) : NULL;
}

static const expr *fold_choice(compiler *c, const expr *choice) {
    const expr *test = etho_folded(c, choice->operands[0]);
    return test ? etho_folded(c, choice->operands[test->words[0] ? 1 : 2]) : NULL;
}

const expr *etho_folded(compiler *c, const expr *value) {
    if (!value || value->form == EXPR_CONSTANT || value->form == EXPR_TEXT) return value;
    if (!value->type.capacity && value->type.sort != ETHO_TEXT) return fold_words(c, value);
    switch (value->form) {
    case EXPR_LIST: return fold_items(c, value);
    case EXPR_FORMAT: return fold_format(c, value);
    case EXPR_IF: return fold_choice(c, value);
    case EXPR_CONVERT: {
        const expr *list = etho_folded(c, value->operands[0]);
        return list && list->count <= value->type.capacity ? etho_retype(c, list, value->type) : NULL;
    }
    default: return NULL;
    }
}

static const expr *build_constant(compiler *c, const ast_expr *written, const value_type *type) {
    return type ? etho_firm(c, etho_expect(c, written, *type)) : etho_expression(c, written);
}

/* The calls in a constant are expanded at once, since types and sizes depend on its value. */
static const expr *expanded_constant(compiler *c, const ast_expr *written, const value_type *type) {
    bool was_expanding = c->expanding, had_stand_ins = c->has_stand_ins;
    double size = c->size;
    c->size = 0;
    c->expanding = c->has_stand_ins = false;
    const expr *value = build_constant(c, written, type);
    if (value && c->has_stand_ins) {
        c->expanding = true;
        value = etho_size_fits(c, c->size, written->at) ? build_constant(c, written, type) : NULL;
    }
    c->size = size;
    c->expanding = was_expanding;
    c->has_stand_ins = had_stand_ins;
    return value;
}

const expr *etho_constant(compiler *c, const ast_expr *written, const value_type *type, const char *what) {
    const char *outer = c->in.constant;
    c->in.constant = what;
    const expr *value = expanded_constant(c, written, type), *folded = etho_folded(c, value);
    c->in.constant = outer;
    if (folded || !value) return folded;
    return COMPLAIN(c, written->at, "%s must be constant, but this is not known before the program runs, or faults",
                    what);
}

uint32_t etho_constant_count(compiler *c, const ast_expr *written, uint32_t most, const char *what) {
    value_type type = plain_type(ETHO_INT);
    const expr *count = etho_constant(c, written, &type, what);
    if (!count) return 0;
    if (count->words[0] >= 1 && count->words[0] <= most) return count->words[0];
    COMPLAIN(c, written->at, "%s must be from 1 to %lu, but this is %ld", what, (unsigned long)most,
             (long)(int32_t)count->words[0]);
    return 0;
}

const expr *etho_keep_constant(compiler *c, const expr *value) {
    expr *kept = value ? etho_arena_copy(c->lasting, value, sizeof(checked_expr)) : NULL;
    if (!kept) return NULL;
    if (kept->form == EXPR_TEXT) {
        kept->text.text = etho_arena_text(c->lasting, value->text.text, value->text.length);
        return kept->text.text ? kept : NULL;
    }
    /* Lists may be named many times over, so they count towards the program's size. */
    if (kept->count && !etho_size_fits(c, kept->count, c->at)) return NULL;
    kept->operands = ARENA_NEW(c->lasting, const expr *, kept->count);
    for (uint32_t i = 0; i < kept->count; i++) {
        if (!kept->operands || !(kept->operands[i] = etho_keep_constant(c, value->operands[i]))) return NULL;
    }
    return kept;
}
