/* The arguments of a call, matched with the parameters of what it calls. */
#include "assist/glossary.h"
#include "compile/expression.h"
#include "edit/structure.h"

typedef ARRAY(etho_parameter) parameter_list;

static etho_parameter parameter_of(etho_structure *in, const char *name, value_type type, const ast_expr *initial) {
    return (etho_parameter){.name = name,
                            .type = type.sort ? etho_type_text(&in->memory, type) : NULL,
                            .initial = initial ? etho_program_text(&in->memory, in, initial->at) : NULL};
}

/* A spawn or an attach can give each of them a starting value. */
static void add_variables(etho_structure *in, parameter_list *to, const symbol *owner) {
    for (size_t i = 0; i < owner->members->all.count; i++) {
        const symbol *each = owner->members->all.items[i];
        if (each->sort != SYMBOL_VARIABLE || !each->declaration) continue;
        etho_parameter added = parameter_of(in, each->name, each->type, each->declaration->value);
        if (!added.initial) added.initial = etho_plain_value(&in->memory, in, added.type, false);
        (void)ARENA_PUSH(&in->memory, *to, added);
    }
}

static void add_declared(etho_structure *in, parameter_list *to, const symbol *callee) {
    if (callee->sort & AGENT_SYMBOLS) add_variables(in, to, callee);
    for (uint32_t i = 0; callee->sort == SYMBOL_KIND && i < callee->behaviour_count; i++)
        add_variables(in, to, callee->behaviours[i]);
    for (const ast_parameter *each = callee->declaration ? callee->declaration->parameters : NULL; each;
         each = each->next) {
        const parameter *resolved = etho_map_get(&callee->names, each->name.text);
        etho_parameter added =
            parameter_of(in, each->name.text, resolved ? resolved->type : (value_type){0}, each->initial);
        (void)ARENA_PUSH(&in->memory, *to, added);
    }
}

static const char *usage_of(const char *callee) {
    if (same_text(callee, "utility")) return "(hysteresis: 0)";
    if (same_text(callee, "shuffle")) return "(seed: 0, per_agent: false, per_tick: false)";
    if (same_text(callee, "push")) return "(items, value)";
    if (same_text(callee, "remove")) return "(items, index)";
    for (const glossary_entry *each = etho_glossary; each->name; each++) {
        if (each->places & (AS_FUNCTION | AS_FIGURE) && same_text(each->name, callee)) return strchr(each->usage, '(');
    }
    return NULL;
}

/* From a usage such as "(at, radius, colour: vec3(1))". */
static void add_built_in(etho_structure *in, parameter_list *to, const char *usage) {
    for (const char *next = usage; next && *next;) {
        next += strspn(next, "(, ");
        size_t length = strcspn(next, ":,)"), whole = strcspn(next, ",");
        if (!next[whole]) whole--;
        etho_parameter added = {.name = etho_arena_text(&in->memory, next, length)};
        if (next[length] == ':') added.initial = etho_arena_text(&in->memory, next + length + 2, whole - length - 2);
        if (added.name && *next != '.') (void)ARENA_PUSH(&in->memory, *to, added);
        next += whole + 1;
    }
}

static etho_parameter *parameter_for(const parameter_list *among, const ast_argument *argument, size_t position) {
    if (!argument->name.text) return position < among->count ? &among->items[position] : NULL;
    for (size_t i = 0; i < among->count; i++) {
        if (among->items[i].name && same_text(among->items[i].name, argument->name.text)) return &among->items[i];
    }
    return NULL;
}

static uint32_t start_of(const etho_structure *in, const ast_argument *argument) {
    return range_of(&in->text, argument->name.text ? argument->name.at : argument->value->at).start;
}

/* Takes the name from the parameter that it is for. `before` is the end of the argument before it, or 0. */
static setting written_argument(etho_structure *in, const ast_argument *argument, etho_parameter *for_which,
                                size_t position, uint32_t before) {
    const char *name = for_which ? for_which->name : argument->name.text;
    setting made = etho_value_setting(in, name ? name : etho_number_text(&in->memory, position + 1), argument->value);
    made.shown.sort = ETHO_PROPERTY_ARGUMENT;
    made.shown.initial = for_which ? for_which->initial : NULL;
    bool shifts_others = !argument->name.text && argument->next && !argument->next->name.text;
    made.shown.is_optional = !shifts_others && (!for_which || for_which->initial);
    made.clause.at = (range){before ? before : start_of(in, argument), made.shown.at.end};
    if (!before)
        made.clause.at.end =
            argument->next ? start_of(in, argument->next) : etho_next_mark(&in->text, made.shown.at.end, ')');
    if (for_which) for_which->name = NULL;
    return made;
}

/* `around` is how the brackets, or the comma, are still to be written. */
static setting missing_argument(etho_structure *in, const etho_parameter *of, clause around) {
    setting made =
        etho_optional_setting(in, etho_make_setting(in, of->name, ETHO_PROPERTY_ARGUMENT, range_at(0)), around.at.start,
                              JOINED(&in->memory, around.before, of->name, ": "), around.after);
    made.shown.type = of->type;
    made.shown.initial = of->initial;
    return made;
}

uint32_t etho_add_arguments(etho_structure *in, setting_list *to, const char *callee, const ast_argument *first,
                            uint32_t name_end) {
    const symbol *declared = etho_symbol_at(in, name_end - (uint32_t)strlen(callee));
    parameter_list parameters = {0};
    if (declared)
        add_declared(in, &parameters, declared);
    else
        add_built_in(in, &parameters, usage_of(callee));

    uint32_t open = etho_skip_blanks(&in->text, name_end), end = 0;
    size_t position = 0;
    for (const ast_argument *each = first; each; each = each->next, position++) {
        setting made = written_argument(in, each, parameter_for(&parameters, each, position), position, end);
        end = made.shown.at.end;
        (void)ARENA_PUSH(&in->memory, *to, made);
    }
    bool has_brackets = in->text.bytes[open] == '(';
    clause around = first          ? (clause){range_at(end), ", ", ""}
                    : has_brackets ? (clause){range_at(open + 1), "", ""}
                                   : (clause){range_at(name_end), "(", ")"};
    for (size_t i = 0; i < parameters.count; i++) {
        const etho_parameter *each = &parameters.items[i];
        if (each->name && (declared || each->initial))
            (void)ARENA_PUSH(&in->memory, *to, missing_argument(in, each, around));
    }
    return has_brackets ? etho_next_mark(&in->text, around.at.start, ')') + 1 : name_end;
}
