/* Expressions. Each gives its value in cells or constants; a fault leaves by `fault`. */
#include "lower/bulk.h"
#include "lower/tracing.h"

enum { CHEAP_EXPRESSION = 12 };

/* Whether evaluating it where it is not wanted goes unnoticed, and costs less than a branch. */
static bool is_cheap(const expr *of, int *room) {
    if (--*room < 0 || of->type.capacity || of->type.sort == ETHO_AGENT) return false;
    switch (of->form) {
    case EXPR_CONSTANT:
    case EXPR_VARIABLE:
    case EXPR_WORLD:
    case EXPR_INPUT:
    case EXPR_TICK:
    case EXPR_TIME: return true;
    case EXPR_ID: return !of->count;
    case EXPR_LOCAL: return !of->local->binding || !of->local->binding->sound.cell;
    case EXPR_APPLY:
        if (of->function == FN_FLOOR_DIVIDE || of->function == FN_MODULO || of->function >= FN_SIN) return false;
        break;
    case EXPR_VECTOR:
    case EXPR_PART:
    case EXPR_CONVERT:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_NOT:
    case EXPR_IF: break;
    default: return false;
    }
    for (uint32_t i = 0; i < of->count; i++)
        if (!is_cheap(of->operands[i], room)) return false;
    return true;
}

static bool all_cheap(const expr *const *of, uint32_t count) {
    int room = CHEAP_EXPRESSION;
    for (uint32_t i = 0; i < count; i++)
        if (!is_cheap(of[i], &room)) return false;
    return true;
}

static value lower_logic(lowering *l, const expr *of) {
    builder *b = &l->b;
    bool is_and = of->form == EXPR_AND;
    value left = etho_lower_value(l, of->operands[0]);
    if (is_constant(left.parts[0]))
        return (left.parts[0].bits != 0) == is_and ? etho_lower_value(l, of->operands[1]) : left;
    if (all_cheap(of->operands + 1, 1))
        return word_value(ETHO_BOOL,
                          etho_compute(b, is_and ? OP_AND : OP_OR, left.parts[0], lower_word(l, of->operands[1])));
    label right = etho_new_label(b), done = etho_new_label(b);
    operand result = etho_new_temp(b);
    etho_emit_move(b, result, left.parts[0]);
    etho_emit_branch_on(b, result, is_and ? right : done, is_and ? done : right);
    etho_bind_label(b, right);
    etho_emit_move(b, result, lower_word(l, of->operands[1]));
    etho_bind_label(b, done);
    return word_value(ETHO_BOOL, result);
}

static value lower_choice(lowering *l, const expr *of) {
    builder *b = &l->b;
    operand truth = lower_word(l, of->operands[0]);
    if (is_constant(truth)) return etho_lower_value(l, of->operands[truth.bits ? 1 : 2]);
    if (all_cheap(of->operands + 1, 2)) {
        value yes = etho_lower_value(l, of->operands[1]), no = etho_lower_value(l, of->operands[2]);
        for (uint32_t i = 0; i < sort_words(of->type.sort); i++)
            yes.parts[i] = etho_compute_pick(b, truth, yes.parts[i], no.parts[i]);
        return yes;
    }
    label sides[2] = {etho_new_label(b), etho_new_label(b)}, done = etho_new_label(b);
    etho_emit_branch_on(b, truth, sides[0], sides[1]);
    value result = etho_new_value(l, of->type);
    for (int side = 0; side < 2; side++) {
        etho_bind_label(b, sides[side]);
        etho_store(l, &result, etho_lower_value(l, of->operands[1 + side]));
        etho_emit_jump(b, done);
    }
    etho_bind_label(b, done);
    return result;
}

void etho_lower_logic_as_jumps(lowering *l, const expr *of, label yes, label no) {
    if (of->form == EXPR_NOT) {
        etho_lower_condition(l, of->operands[0], no, yes);
        return;
    }
    label right = etho_new_label(&l->b);
    etho_lower_condition(l, of->operands[0], of->form == EXPR_AND ? right : yes, of->form == EXPR_AND ? no : right);
    etho_bind_label(&l->b, right);
    etho_lower_condition(l, of->operands[1], yes, no);
}

void etho_lower_condition(lowering *l, const expr *of, label yes, label no) {
    builder *b = &l->b;
    if (of->form != EXPR_NOT && of->form != EXPR_AND && of->form != EXPR_OR) {
        uint32_t top = b->scratch_top;
        etho_emit_branch_on(b, lower_word(l, of), yes, no);
        b->scratch_top = top;
    } else if (l->tracing && of->mark && !l->bulk && !l->trap) {
        etho_trace_logic(l, of, yes, no);
    } else {
        etho_lower_logic_as_jumps(l, of, yes, no);
    }
}

operand etho_is_someone(lowering *l, const value *reference) {
    value live = etho_live_reference(l, reference);
    operand bits = etho_compute(&l->b, OP_OR, live.parts[0], live.parts[1]);
    return etho_compute(&l->b, OP_XOR, etho_compute(&l->b, OP_EQUAL_I, bits, constant(0)), constant(1));
}

static value lower_literal(lowering *l, text_literal text) {
    if (text.length == 0) return word_value(ETHO_TEXT, constant(0));
    etho_program *program = l->program;
    uint32_t *index = etho_map_find(&l->literals, text.text, text.length);
    if (!index) {
        text.text = etho_arena_text(&program->memory, text.text, text.length);
        index = ARENA_NEW(l->b.work, uint32_t, 1);
        if (!text.text || !index || !ARENA_PUSH(&program->memory, program->literals, text))
            return word_value(ETHO_TEXT, constant(0));
        *index = (uint32_t)program->literals.count - 1;
        etho_map_put(l->b.work, &l->literals, text.text, index);
    }
    if (!program->base) return word_value(ETHO_TEXT, constant(*index + 1));
    return etho_serve_value(l, &(site){.service = SERVE_LITERAL, .number = *index}, plain_type(ETHO_TEXT), false);
}

void etho_lower_pieces(lowering *l, const expr *text, site *into) {
    bool several = text->form == EXPR_FORMAT;
    uint32_t count = several ? text->count : 1;
    site_argument *pieces = etho_new_arguments(l, count);
    if (!pieces) return;
    for (uint32_t i = 0; i < count; i++) {
        const expr *piece = several ? text->operands[i] : text;
        if (piece->form == EXPR_TEXT) {
            pieces[i].text = etho_arena_text(&l->program->memory, piece->text.text, piece->text.length);
            continue;
        }
        value held = etho_lower_value(l, piece);
        if (!held.type.capacity) held.type = piece->type;
        pieces[i] = (site_argument){.type = held.type, .at = etho_value_place(l, &held)};
    }
    into->arguments = pieces;
    into->argument_count = count;
}

static value lower_format(lowering *l, const expr *of) {
    site format = {.service = SERVE_FORMAT, .source = of->source};
    etho_lower_pieces(l, of, &format);
    etho_spend_on_text(l, &format);
    return etho_serve_value(l, &format, of->type, true);
}

static value lower_world_variable(lowering *l, const expr *of) {
    uint32_t first = UNIFORM_WORLD + of->variable->word;
    if (of->type.capacity || first + MAX_ITEM_WORDS > UINT16_MAX) {
        site read = {.service = SERVE_READ, .aim = AIM_WORLD, .source = of->source, .variable = of->variable};
        return etho_serve_value(l, &read, of->type, true);
    }
    return (value){.type = of->type, .parts = {uniform(first), uniform(first + 1), uniform(first + 2)}};
}

/* A question about the agent in the first operand, or about this one. */
static value lower_question(lowering *l, const expr *of) {
    site question = {.source = of->source};
    if (of->count) {
        value target = etho_lower_value(l, of->operands[0]);
        question.aim = AIM_AGENT;
        question.target = etho_value_place(l, &target);
    }
    if (of->form == EXPR_OTHER)
        question.variable = of->variable;
    else
        question.owner = of->owner;
    question.service = of->form == EXPR_OTHER ? SERVE_READ
                       : of->form == EXPR_IS  ? SERVE_IS
                       : of->form == EXPR_HAS ? SERVE_HAS
                                              : SERVE_SELF;
    return etho_serve_value(l, &question, of->type, of->form == EXPR_OTHER);
}

operand etho_first_heard(lowering *l, const event *which) {
    (void)ARENA_PUSH(l->b.work, l->b.sites, (site){.service = SERVE_HEARD, .event = which});
    return column(&l->b, (home){which->marks, MARK_HEARD}, 0);
}

static value lower_heard(lowering *l, const expr *of) {
    builder *b = &l->b;
    operand cursor = etho_compute(b, OP_MULTIPLY_I, etho_first_heard(l, of->event), uniform(UNIFORM_THINKING));
    return word_value(ETHO_BOOL,
                      etho_compute(b, OP_XOR, etho_compute(b, OP_EQUAL_I, cursor, constant(0)), constant(1)));
}

static value lower_application(lowering *l, const expr *of) {
    value operands[3] = {0};
    for (uint32_t i = 0; i < of->count; i++) operands[i] = etho_lower_value(l, of->operands[i]);
    return of->function >= FN_RANDOM ? etho_lower_draw(l, of, operands)
                                     : etho_apply(l, of->function, operands, of->source);
}

static value lower_call(lowering *l, const expr *of) {
    for (uint32_t i = 0; i + 1 < of->count; i++)
        etho_bind_local(l, of->locals[i], etho_lower_value(l, of->operands[i]));
    return etho_lower_value(l, of->operands[of->count - 1]);
}

static value lower_item(lowering *l, const expr *of) {
    value list = etho_lower_value(l, of->operands[0]);
    operand index = lower_word(l, of->operands[1]);
    etho_check_index(l, &list, index, of->source);
    return etho_list_item(l, &list, index);
}

static value lower_local(lowering *l, const expr *of) {
    const binding *bound = etho_binding_of(l, of->local);
    if (bound->sound.cell) etho_leave_unless(l, bound->sound);
    return bound->held;
}

static value lower_conversion(lowering *l, const expr *of) {
    value from = etho_lower_value(l, of->operands[0]);
    return of->type.capacity ? etho_convert_list(l, from, of->type, of->source) : etho_convert(l, from, of->type.sort);
}

static operand id_of_other(lowering *l, const expr *of) {
    value other = etho_lower_value(l, of->operands[0]);
    etho_fault_unless(l, etho_is_someone(l, &other), of->source, "'id' is read through none");
    return etho_compute(&l->b, OP_SUBTRACT_I, other.parts[0], constant(1));
}

static value lower_word_form(lowering *l, const expr *of) {
    builder *b = &l->b;
    value made = {.type = of->type};
    operand *word = made.parts;
    switch (of->form) {
    case EXPR_CONSTANT:
        for (uint32_t i = 0; i < MAX_ITEM_WORDS; i++) word[i] = constant(of->words[i]);
        break;
    case EXPR_VECTOR:
        for (uint32_t i = 0; i < of->count; i++) word[i] = lower_word(l, of->operands[i]);
        break;
    case EXPR_PART: *word = etho_lower_value(l, of->operands[0]).parts[of->number]; break;
    case EXPR_LEN: *word = column(b, etho_lower_value(l, of->operands[0]).list, 0); break;
    case EXPR_NOT: *word = etho_compute(b, OP_XOR, lower_word(l, of->operands[0]), constant(1)); break;
    case EXPR_ID: *word = of->count ? id_of_other(l, of) : etho_cell_at(b, (place){SPACE_ID, 0}); break;
    case EXPR_READY: *word = etho_is_ready(l, of->owner); break;
    case EXPR_TICK: *word = now(); break;
    case EXPR_TIME:
        word[0] = uniform(of->type.sort == ETHO_DOUBLE ? UNIFORM_EXACT_TIME : UNIFORM_TIME);
        word[1] = uniform(UNIFORM_EXACT_TIME_HIGH);
        break;
    default: *word = etho_state_has_ended(l, of->form == EXPR_FAILED); break;
    }
    return made;
}

static value lower_text(lowering *l, const expr *of) { return lower_literal(l, of->text); }

static value lower_stored(lowering *l, const expr *of) {
    if (of->form == EXPR_INPUT) return etho_value_at(l, of->type, (home){NULL, of->number});
    return etho_value_at(l, of->variable->type, (home){of->variable->owner, of->variable->word});
}

/* In a table, so that none is inlined: their frames together would overflow the stack on a long chain. */
static value (*const lowerers[])(lowering *l, const expr *of) = {
    [EXPR_TEXT] = lower_text,
    [EXPR_FORMAT] = lower_format,
    [EXPR_LIST] = etho_lower_list,
    [EXPR_VARIABLE] = lower_stored,
    [EXPR_LOCAL] = lower_local,
    [EXPR_INPUT] = lower_stored,
    [EXPR_WORLD] = lower_world_variable,
    [EXPR_OTHER] = lower_question,
    [EXPR_IS] = lower_question,
    [EXPR_HAS] = lower_question,
    [EXPR_SELF] = lower_question,
    [EXPR_ITEM] = lower_item,
    [EXPR_CONVERT] = lower_conversion,
    [EXPR_APPLY] = lower_application,
    [EXPR_AND] = lower_logic,
    [EXPR_OR] = lower_logic,
    [EXPR_IF] = lower_choice,
    [EXPR_BIND] = lower_call,
    [EXPR_HEARD] = lower_heard,
    [EXPR_QUERY] = etho_lower_query,
    [EXPR_OFFSET] = etho_lower_offset,
    [EXPR_WRAPPED] = etho_lower_wrapped,
    [EXPR_FIELD] = etho_lower_field,
    [EXPR_CELL] = etho_lower_field,
};

value etho_lower_by_form(lowering *l, const expr *of) {
    return ((size_t)of->form < COUNT_OF(lowerers) && lowerers[of->form] ? lowerers[of->form] : lower_word_form)(l, of);
}

value etho_lower_value(lowering *l, const expr *of) {
    value supplied;
    if (l->bulk && etho_bulk_input(l->bulk, of, &supplied)) return supplied;
    return l->tracing && !l->bulk ? etho_trace_value(l, of) : etho_lower_by_form(l, of);
}
