/* Parameters, and the arguments that go to them. */
#include "compile/expression.h"

static void set_default(compiler *c, parameter *of, const expr *initial) {
    of->optional = true;
    of->initial = etho_keep_constant(c, etho_firm(c, initial));
    if (of->initial) of->type = of->initial->type;
}

static void resolve_parameter(compiler *c, const ast_parameter *written, parameter *into) {
    *into = (parameter){.name = written->name.text, .passing = written->passing, .optional = written->initial};
    if (etho_is_tag(c, written->type)) {
        set_default(c, into, etho_tag_default(c, written->name.at));
        return;
    }
    if (written->type) into->type = etho_type(c, written->type);
    if (!written->initial) return;
    if (written->passing == PASS_REF)
        COMPLAIN(c, written->initial->at, "a 'ref' parameter cannot have a default");
    else
        set_default(c, into, etho_constant(c, written->initial, written->type ? &into->type : NULL, "a default"));
}

void etho_resolve_parameters(compiler *c, symbol *callee) {
    uint32_t count = 0;
    for (const ast_parameter *written = callee->declaration->parameters; written; written = written->next) count++;
    if (!callee->parameters) callee->parameters = ARENA_NEW(c->lasting, parameter, count);
    if (!callee->parameters) return;
    callee->parameter_count = count;
    parameter *next = callee->parameters;
    for (const ast_parameter *written = callee->declaration->parameters; written; written = written->next, next++) {
        resolve_parameter(c, written, next);
        const parameter *first = etho_map_get(&callee->names, next->name);
        if (!first) etho_map_put(c->lasting, &callee->names, next->name, next);
        if (first && first != next) COMPLAIN(c, written->name.at, "'%s' has '%s' twice", callee->name, next->name);
    }
}

void etho_bind_parameters(compiler *c, symbol *callee) {
    const ast_parameter *written = callee->declaration->parameters;
    for (uint32_t i = 0; i < callee->parameter_count; i++, written = written->next) {
        parameter *bound = &callee->parameters[i];
        local *stand_in = etho_new_local(c, bound->type, 0);
        local_name *name = etho_bind_name(c, bound->name, etho_read_local(c, stand_in));
        if (!stand_in || !name) continue;
        note_declaration(c, written->name);
        local_details(stand_in)->stands_in = bound->passing == PASS_REF;
        if (bound->passing == PASS_LIVE) name->read_only = "a 'live' parameter; a 'ref' one can";
        if (callee->sort == SYMBOL_CIRCUIT) name->read_only = "an input of the circuit";
        if (bound->passing != PASS_VALUE) name->reads = &bound->reads;
    }
}

static const char *parameter_noun(const symbol *callee) { return callee->sort == SYMBOL_EVENT ? "field" : "parameter"; }

const parameter *etho_expect_parameter(compiler *c, const symbol *callee, ast_name name) {
    const parameter *found = etho_map_get(&callee->names, name.text);
    if (found) note_part(c, name, NAMED_PARAMETER, callee);
    if (found || etho_reporter_full(&c->errors)) return found;
    nearest search = etho_nearest_start(name.text);
    for (uint32_t i = 0; i < callee->parameter_count; i++) etho_nearest_offer(&search, callee->parameters[i].name);
    return etho_complain(c, name.at, etho_nearest_best(&search), "'%s' has no %s '%s'", callee->name,
                         parameter_noun(callee), name.text);
}

void *etho_check_arguments(compiler *c, const ast_argument *written) {
    for (; written; written = written->next) etho_open_expression(c, written->value);
    return NULL;
}

static const parameter *parameter_for(compiler *c, const symbol *callee, const ast_argument *written, uint32_t place) {
    if (written->name.text) return etho_expect_parameter(c, callee, written->name);
    if (place < callee->parameter_count) return &callee->parameters[place];
    if (place > callee->parameter_count) return NULL;
    return COMPLAIN(c, written->value->at, "one argument too many: '%s' has %lu %s%s", callee->name,
                    (unsigned long)place, parameter_noun(callee), plural(place));
}

actual *etho_match_arguments(compiler *c, const symbol *callee, const ast_argument *written, span call) {
    actual *arguments = ARENA_NEW(c->nodes, actual, callee->parameter_count), *next = arguments;
    bool *given = ARENA_NEW(c->nodes, bool, callee->parameter_count);
    c->size += c->weight * callee->parameter_count;
    if (!arguments || !given) return NULL;
    bool matched = true;
    uint32_t place = 0;
    for (const ast_argument *argument = written; argument; argument = argument->next) {
        const parameter *to = parameter_for(c, callee, argument, place++);
        if (to && given[to - callee->parameters]) to = COMPLAIN(c, argument->name.at, "'%s' is given twice", to->name);
        matched &= to != NULL;
        if (!to) continue;
        given[to - callee->parameters] = true;
        *next++ = (actual){.parameter = to, .written = argument->value};
    }
    for (uint32_t i = 0; matched && i < callee->parameter_count; i++) {
        const parameter *left_out = &callee->parameters[i];
        if (given[i]) continue;
        *next++ = (actual){.parameter = left_out};
        matched = left_out->optional;
        if (!matched) COMPLAIN(c, call, "'%s' needs a value for '%s'", callee->name, left_out->name);
    }
    return matched ? arguments : etho_check_arguments(c, written);
}

static const expr *ref_argument(compiler *c, const actual *argument) {
    const parameter *to = argument->parameter;
    const expr *target = etho_target(c, argument->written, false);
    if (!target || !to->type.sort) return NULL;
    if (etho_same_type(target->type, to->type)) return target;
    return COMPLAIN(c, argument->written->at, "'ref %s' needs exactly %s, but this is %s", to->name,
                    etho_type_name(c, to->type), etho_type_name(c, target->type));
}

const expr *etho_argument_value(compiler *c, const actual *argument) {
    const parameter *to = argument->parameter;
    double weight = c->weight;
    c->weight *= MAX(to->reads, 1);
    const expr *value = to->initial;
    if (!argument->written)
        c->size += value ? c->weight * (1 + value->count) : 0;
    else if (to->passing == PASS_REF)
        value = ref_argument(c, argument);
    else
        value = etho_firm(c, etho_expect(c, argument->written, to->type));
    c->weight = weight;
    return value;
}

actual *etho_arguments(compiler *c, const symbol *callee, const ast_argument *written, span call) {
    if (!callee) return etho_check_arguments(c, written);
    actual *arguments = etho_match_arguments(c, callee, written, call);
    bool complete = arguments;
    for (uint32_t i = 0; arguments && i < callee->parameter_count; i++) {
        arguments[i].value = etho_argument_value(c, &arguments[i]);
        complete &= arguments[i].value != NULL;
    }
    return complete ? arguments : NULL;
}
