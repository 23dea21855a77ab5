#include "lower/bulk.h"

#include "lower/finish.h"

enum { NOT_BULK = MAX_BULK_INPUTS + 1 };

static bool is_local(const expr *of, const local *which) { return of->form == EXPR_LOCAL && of->local == which; }

static bool reads_neighbour(const expr *of, const query *within) {
    return within && (of->form == EXPR_OTHER || of->form == EXPR_ID) && of->count &&
           is_local(of->operands[0], within->other);
}

static bool is_own_position(const expr *of) { return of->form == EXPR_OTHER && !of->count; }

/* offset(o), which the search has measured already. */
static bool is_way_to_neighbour(const expr *of, const query *within) {
    return of->form == EXPR_OFFSET && is_own_position(of->operands[0]) && reads_neighbour(of->operands[1], within) &&
           within->reach == REACH_WITHIN && !within->from_point;
}

static bool all_have(const owner *population, const owner *wanted) {
    for (uint32_t i = 0; i < population->behaviour_count; i++)
        if (population->behaviours[i] == wanted) return true;
    return population == wanted;
}

static bool can_fault(const expr *applied) {
    if (applied->function != FN_FLOOR_DIVIDE && applied->function != FN_MODULO) return false;
    const expr *divisor = applied->operands[1];
    while (divisor->form == EXPR_CONVERT && divisor->operands[0]->type.sort == ETHO_INT) divisor = divisor->operands[0];
    uint32_t top = divisor->type.sort == ETHO_DOUBLE;
    return divisor->form != EXPR_CONSTANT || divisor->type.sort > ETHO_DOUBLE || !(divisor->words[top] << 1);
}

typedef struct input_count {
    const query *within;
    uint32_t words, seen_count;
    const void *seen[MAX_BULK_INPUTS + 1]; /* Locals and variables of the asker. */
    const struct bound_locals {
        const expr *call;
        const struct bound_locals *outer;
    } * bound;
} input_count;

static void count_once(input_count *it, const void *source, value_type type) {
    for (uint32_t i = 0; i < it->seen_count; i++)
        if (it->seen[i] == source) return;
    it->seen[it->seen_count++] = source;
    it->words += sort_words(type.sort);
}

static bool is_bound_inside(const input_count *it, const local *which) {
    for (const struct bound_locals *each = it->bound; each; each = each->outer)
        for (uint32_t i = 0; each->call->locals && i + 1 < each->call->count; i++)
            if (each->call->locals[i] == which) return true;
    return false;
}

/* Whether the form can be bulk code if its operands can. */
static bool count_own_inputs(input_count *it, const expr *of) {
    switch (of->form) {
    case EXPR_VARIABLE: count_once(it, of->variable, of->type); return true;
    case EXPR_LOCAL:
        if (!is_bound_inside(it, of->local)) count_once(it, of->local, of->type);
        return true;
    case EXPR_ID: it->words++; return !of->count || reads_neighbour(of, it->within);
    case EXPR_OTHER:
        it->words += sort_words(of->type.sort);
        return is_own_position(of) ||
               (reads_neighbour(of, it->within) && all_have(it->within->population, of->variable->owner));
    case EXPR_WORLD: return UNIFORM_WORLD + of->variable->word + MAX_ITEM_WORDS <= UINT16_MAX;
    case EXPR_APPLY: return !can_fault(of) && (!it->within || of->function < FN_RANDOM);
    case EXPR_FIELD: it->words += !it->within && of->number <= READING_AROUND; return true;
    case EXPR_CONSTANT:
    case EXPR_VECTOR:
    case EXPR_PART:
    case EXPR_CONVERT:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_NOT:
    case EXPR_IF:
    case EXPR_BIND:
    case EXPR_TICK:
    case EXPR_TIME:
    case EXPR_OFFSET:
    case EXPR_WRAPPED: return true;
    default: return false;
    }
}

static void count_inputs(input_count *it, const expr *of) {
    if (it->words >= NOT_BULK || is_way_to_neighbour(of, it->within)) return;
    bool is_plain = !of->type.capacity && of->type.sort != ETHO_TEXT && of->type.sort != ETHO_AGENT;
    if (!is_plain || !count_own_inputs(it, of)) it->words = NOT_BULK;
    struct bound_locals here = {of, it->bound};
    if (of->form == EXPR_BIND) it->bound = &here;
    for (uint32_t i = 0; of->form != EXPR_OTHER && of->form != EXPR_ID && i < of->count; i++)
        count_inputs(it, of->operands[i]);
    it->bound = here.outer;
}

uint32_t etho_bulk_words(const expr *of, const query *within) {
    input_count counted = {.within = within};
    count_inputs(&counted, of);
    return counted.words;
}

bool etho_can_fill(const expr *value) { return etho_bulk_words(value, NULL) <= MAX_BULK_INPUTS; }

void etho_open_bulk(bulk_writer *it, lowering *outer, bulk_code *code) {
    *it = (bulk_writer){
        .inner = {.b.work = outer->b.work, .program = outer->program, .bulk = it}, .outer = outer, .code = code};
    etho_begin_routine(&it->inner.b, BULK_INPUTS + MAX_BULK_INPUTS);
    it->entry = etho_new_label(&it->inner.b);
    etho_bind_label(&it->inner.b, it->entry);
}

static operand scratch_word(bulk_writer *it, uint32_t word) { return column(&it->inner.b, (home){0}, word); }

/* Equal inputs share a word. */
static operand input_for(bulk_writer *it, bulk_input wanted, operand supply) {
    bulk_code *code = it->code;
    uint32_t i = 0;
    for (; i < code->input_count; i++) {
        const bulk_input *known = &code->inputs[i];
        if (known->sort == wanted.sort && known->number == wanted.number && it->supplies[i].cell == supply.cell) break;
    }
    if (i == code->input_count) {
        code->inputs[code->input_count++] = wanted;
        it->supplies[i] = supply;
    }
    return scratch_word(it, BULK_INPUTS + i);
}

static value from_asker(bulk_writer *it, const expr *of) {
    value made = etho_lower_value(it->outer, of);
    for (uint32_t i = 0; i < sort_words(of->type.sort); i++) {
        if (!made.parts[i].cell) continue;
        it->asks_agent = true;
        made.parts[i] = input_for(it, (bulk_input){BULK_ARGUMENT, 0}, made.parts[i]);
    }
    return made;
}

static value from_neighbour(bulk_writer *it, const variable *read) {
    crowd_plan *crowd = it->crowd;
    value made = {.type = read->type};
    for (uint32_t word = 0; word < sort_words(read->type.sort); word++) {
        uint32_t at = 0;
        while (at < crowd->words.count &&
               (crowd->words.items[at].variable != read || crowd->words.items[at].word != word))
            at++;
        if (at == crowd->words.count)
            (void)ARENA_PUSH(&it->outer->program->memory, crowd->words, (variable_word){read, word});
        made.parts[word] = input_for(it, (bulk_input){BULK_COLUMN, at}, constant(0));
    }
    return made;
}

/* A read at `here`, of a field with the cells of the one being filled. */
static const field *aligned_field(const bulk_writer *it, const expr *read) {
    const expr *which = read->operands[0];
    if (!it->fill || read->number > READING_AROUND || which->form != EXPR_CONSTANT || !which->words[0]) return NULL;
    const field *source = &it->outer->program->space.fields[which->words[0] - 1];
    bool fits = source->cell_size == it->fill->variable->field->cell_size &&
                (read->number == READING_AROUND || source->variable.type.sort == read->type.sort);
    return fits && is_local(read->operands[1], it->fill->local) ? source : NULL;
}

bool etho_bulk_input(bulk_writer *it, const expr *of, value *supplied) {
    const field *aligned = of->form == EXPR_FIELD ? aligned_field(it, of) : NULL;
    if (aligned) {
        bulk_input cells = {of->number == READING_CELL ? BULK_CELL : BULK_AROUND, aligned->index};
        *supplied = word_value(of->type.sort, input_for(it, cells, constant(0)));
    } else if (it->fill ? is_local(of, it->fill->local) : is_way_to_neighbour(of, it->query)) {
        *supplied = etho_value_at(&it->inner, of->type, (home){NULL, BULK_POINT});
        it->code->reads_point = true;
    } else if (reads_neighbour(of, it->query)) {
        *supplied = of->form == EXPR_ID ? word_value(ETHO_INT, input_for(it, (bulk_input){BULK_ID, 0}, constant(0)))
                                        : from_neighbour(it, of->variable);
    } else if (of->form == EXPR_VARIABLE || of->form == EXPR_ID || of->form == EXPR_OTHER ||
               (of->form == EXPR_LOCAL && !etho_binding_of(it->outer, of->local)->in_bulk)) {
        *supplied = from_asker(it, of);
    } else {
        return false;
    }
    return true;
}

uint32_t etho_bulk_result(bulk_writer *it, operand result) {
    const builder *b = &it->inner.b;
    value word = word_value(ETHO_INT, result);
    return b->work->failed ? 0 : etho_value_place(&it->inner, &word).word;
}

site_argument *etho_close_bulk(bulk_writer *it, uint32_t leading, site *request) {
    builder *b = &it->inner.b;
    etho_program *program = it->outer->program;
    bool computes = b->code.count != 0;
    etho_emit_end(b);
    /* Bulk code has a runner of its own, so it must not raise the needs of the other. */
    routine_needs outer_needs = program->needs;
    program->needs = program->bulk_needs;
    const routine *made = etho_finish_routine(b, program, &it->entry, 1);
    program->bulk_needs = program->needs;
    program->needs = outer_needs;
    it->code->routine = computes ? made : NULL;

    site_argument *arguments = etho_new_arguments(it->outer, leading + it->code->input_count);
    request->arguments = arguments;
    request->argument_count = leading;
    for (uint32_t i = 0; arguments && i < it->code->input_count; i++) {
        if (it->code->inputs[i].sort != BULK_ARGUMENT) continue;
        arguments[request->argument_count++] =
            etho_argument_of(it->outer, word_value(ETHO_INT, it->supplies[i]), plain_type(ETHO_INT));
    }
    return arguments;
}
