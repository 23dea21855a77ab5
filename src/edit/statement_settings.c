/* The properties of each statement. They are added in the order of the source, so that one which is left out knows its
 * place: the end of the header so far. */
#include "base/numbers.h"
#include "edit/structure.h"

typedef struct header {
    etho_structure *in;
    part_source *part;
} header;

static setting text_at(header h, const char *name, etho_property_sort sort, span at) {
    return etho_make_setting(h.in, name, sort, range_of(&h.in->text, at));
}

static setting value_of(header h, const char *name, const ast_expr *value) {
    return etho_value_setting(h.in, name, value);
}

static setting place_of(header h, const char *name, const ast_expr *place) {
    setting made = value_of(h, name, place);
    made.shown.sort = ETHO_PROPERTY_PLACE;
    return made;
}

static double seconds_of(const etho_structure *in, const ast_duration *duration) {
    const ast_expr *amount = duration->amount;
    if ((amount->kind != AST_INT && amount->kind != AST_DECIMAL) || strchr(amount->name.text, 'x')) return -1;
    double count = MIN(etho_parse_double(amount->name.text, strlen(amount->name.text)), (double)INT32_MAX);
    if (duration->unit == UNIT_TICKS) return count / MAX(in->analysis->index.program->rate, 1);
    return duration->unit == UNIT_SECONDS ? count : count / 1000;
}

static setting duration_of(header h, const char *name, const ast_duration *duration) {
    setting made = text_at(h, name, ETHO_PROPERTY_DURATION, duration ? duration->at : (span){0, 0});
    made.value = duration ? duration->amount : NULL;
    if (duration) made.shown.seconds = seconds_of(h.in, duration);
    return made;
}

static setting name_of(header h, const ast_stmt *of) { return text_at(h, "name", ETHO_PROPERTY_NAME, of->name.at); }

static void add(header h, setting added) { etho_add_setting(h.in, h.part, added); }

static void add_optional(header h, setting added, const char *before, const char *after) {
    add(h, etho_optional_setting(h.in, added, h.part->header_end, before, after));
}

static range next_word(header h) {
    uint32_t start = etho_next_token(&h.in->text, h.part->header_end);
    return (range){start, etho_word_end(&h.in->text, start)};
}

static void skip_word(header h) { h.part->header_end = next_word(h).end; }

static void add_reference(header h, const char *name) {
    add(h, text_at(h, name, ETHO_PROPERTY_REFERENCE, h.part->statement->name.at));
}

static void add_arguments(header h, const char *callee) {
    h.part->header_end =
        etho_add_arguments(h.in, &h.part->settings, callee, h.part->statement->arguments, h.part->header_end);
}

void etho_add_type_setting(etho_structure *in, part_source *to, const ast_type *type, uint32_t anchor) {
    setting made = text_at((header){in, to}, "type", ETHO_PROPERTY_TYPE, type ? type->at : (span){0, 0});
    etho_add_setting(in, to, etho_optional_setting(in, made, anchor, ": ", ""));
}

void etho_add_names_setting(etho_structure *in, part_source *to, const char *name, const ast_item *first,
                            clause around) {
    const ast_item *last = first;
    while (last && last->next) last = last->next;
    span names = first ? span_join(first->name.at, last->name.at) : (span){0, 0};
    setting made = etho_optional_setting(in, text_at((header){in, to}, name, ETHO_PROPERTY_LIST, names),
                                         around.at.start, around.before, around.after);
    uint32_t next = etho_skip_blanks(&in->text, around.at.start);
    if (!first && *around.after && in->text.bytes[next] == '(')
        made.clause.at.end = etho_next_mark(&in->text, next, ')') + 1;
    etho_add_setting(in, to, made);
}

static void add_assignment(header h, const ast_stmt *of) {
    const document *text = &h.in->text;
    h.part->header_end = h.part->shown->at.start;
    add(h, place_of(h, "target", of->target));
    range sign = {etho_next_token(text, h.part->header_end), etho_next_mark(text, h.part->header_end, '=') + 1};
    add(h, etho_make_setting(h.in, "operator", ETHO_PROPERTY_WORD, sign));
    add(h, value_of(h, "value", of->value));
}

static void add_definition(header h, const ast_stmt *of) {
    add(h, name_of(h, of));
    etho_add_type_setting(h.in, h.part, of->type, h.part->header_end);
    if (of->kind == STMT_REGISTER)
        add_optional(h, value_of(h, "value", of->value), " = ", "");
    else
        add(h, value_of(h, "value", of->value));
}

static void add_branch(header h, const ast_stmt *branch, ast_stmt_kind parent) {
    if (parent != STMT_UTILITY) add_optional(h, name_of(h, branch), " let ", " =");
    add(h, value_of(h, parent == STMT_UTILITY ? "value" : "test", branch->value));
    range latch = branch->flags & FLAG_LATCH ? next_word(h) : range_at(0);
    if (parent == STMT_SELECT) add_optional(h, etho_make_setting(h.in, "latch", ETHO_PROPERTY_WORD, latch), " ", "");
}

static void add_wait_for(header h, const ast_stmt *of) {
    add_reference(h, "event");
    etho_add_names_setting(h.in, h.part, "fields", of->fields, (clause){range_at(h.part->header_end), "(", ")"});
    add_optional(h, value_of(h, "where", of->value), " where ", "");
}

static void add_loop_variable(header h, const ast_stmt *of) {
    add(h, name_of(h, of));
    add(h, value_of(h, of->kind == STMT_FOR_RANGE ? "from" : "in", of->value));
    if (of->kind == STMT_FOR_RANGE) add(h, value_of(h, "to", of->limit));
}

static void add_entry(header h, const ast_stmt *of) {
    add(h, duration_of(h, "at", of->duration));
    add_optional(h, duration_of(h, "every", of->period), " every ", "");
    if (of->period) add_optional(h, value_of(h, "times", of->value), " times ", "");
    if (of->value && !h.in->memory.failed)
        h.part->settings.items[1].clause.at.end = h.part->header_end; /* `times` goes with `every`. */
}

static void add_transition(header h, const ast_stmt *of) {
    add(h, value_of(h, "test", of->value));
    uint32_t target = etho_next_token(&h.in->text, etho_next_mark(&h.in->text, h.part->header_end, '>') + 1);
    add(h, etho_make_setting(h.in, "target", ETHO_PROPERTY_REFERENCE, (range){target, h.part->shown->at.end}));
}

static void add_send(header h, const ast_stmt *of) {
    add_reference(h, "event");
    add_arguments(h, of->name.text);
    skip_word(h);
    setting receiver =
        etho_make_setting(h.in, "to", ETHO_PROPERTY_VALUE, (range){next_word(h).start, h.part->shown->at.end});
    receiver.value = of->target;
    add(h, receiver);
}

static void add_birth(header h, const ast_stmt *of) {
    if (of->kind == STMT_SPAWN) {
        add_optional(h, value_of(h, "count", of->value), " ", "");
        add_reference(h, "kind");
    }
    add_arguments(h, of->kind == STMT_SPAWN ? of->name.text : "clone");
    add_optional(h, place_of(h, "as", of->target), " as ", "");
}

static void add_attachment(header h, const ast_stmt *of) {
    bool attaches = of->kind == STMT_ATTACH;
    add_reference(h, "behaviour");
    if (attaches) add_arguments(h, of->name.text);
    add_optional(h, value_of(h, attaches ? "to" : "from", of->target), attaches ? " to " : " from ", "");
}

static void add_destroy(header h, const ast_stmt *of) {
    setting target = etho_optional_setting(h.in, value_of(h, "target", of->target), h.part->header_end, " ", "");
    target.clause.at.end = h.part->shown->at.end; /* With any empty brackets. */
    add(h, target);
}

/* The name of the one value of a statement that has no other property; NULL for the others. */
static const char *only_value(ast_stmt_kind kind) {
    switch (kind) {
    case STMT_CHECK:
    case STMT_WAIT_UNTIL:
    case STMT_GUARD:
    case STMT_UNTIL:
    case STMT_WHILE: return "test";
    case STMT_REPEAT:
    case STMT_RETRY: return "count";
    case STMT_CHANCE: return "odds";
    case STMT_LOG:
    case STMT_WEIGHT: return "value";
    default: return NULL;
    }
}

void etho_add_statement_settings(etho_structure *in, part_source *to, const ast_stmt *parent) {
    header h = {in, to};
    const ast_stmt *of = to->statement;
    skip_word(h);
    if (only_value(of->kind)) add(h, value_of(h, only_value(of->kind), of->value));
    switch (of->kind) {
    case STMT_ASSIGN: add_assignment(h, of); break;
    case STMT_LET:
    case STMT_REGISTER: add_definition(h, of); break;
    case STMT_WAIT: add(h, duration_of(h, "duration", of->duration)); break;
    case STMT_WAIT_FOR: add_wait_for(h, of); break;
    case STMT_IF:
        if (of->child_count == 1) add_branch(h, of->children, STMT_IF);
        break;
    case STMT_BRANCH: add_branch(h, of, parent->kind); break;
    case STMT_SHUFFLE_SEQUENCE:
    case STMT_SHUFFLE_FALLBACK:
        skip_word(h);
        add_arguments(h, "shuffle");
        break;
    case STMT_UTILITY: add_arguments(h, "utility"); break;
    case STMT_PARALLEL:
        add(h, of->value ? value_of(h, "needed", of->value)
                         : etho_make_setting(in, "needed", ETHO_PROPERTY_VALUE, next_word(h)));
        break;
    case STMT_FOR_RANGE:
    case STMT_FOR_EACH: add_loop_variable(h, of); break;
    case STMT_COOLDOWN:
        add_optional(h, name_of(h, of), " ", ":");
        add(h, duration_of(h, "pause", of->duration));
        break;
    case STMT_TIMEOUT: add(h, duration_of(h, "limit", of->duration)); break;
    case STMT_ONCE: add_optional(h, name_of(h, of), " ", ""); break;
    case STMT_CALL:
    case STMT_DRAW:
        to->header_end = to->shown->at.start;
        add_reference(h, of->kind == STMT_CALL ? "callee" : "figure");
        add_arguments(h, of->name.text);
        break;
    case STMT_AT: add_entry(h, of); break;
    case STMT_STATE: add(h, name_of(h, of)); break;
    case STMT_TRANSITION: add_transition(h, of); break;
    case STMT_GOTO: add_reference(h, "target"); break;
    case STMT_SEND: add_send(h, of); break;
    case STMT_SPAWN:
    case STMT_CLONE: add_birth(h, of); break;
    case STMT_DESTROY: add_destroy(h, of); break;
    case STMT_ATTACH:
    case STMT_DETACH: add_attachment(h, of); break;
    case STMT_TAKE:
        add(h, value_of(h, "amount", of->value));
        add(h, value_of(h, "from", of->target));
        break;
    case STMT_CLAIM: add(h, value_of(h, "from", of->target)); break;
    case STMT_FILL:
        add_reference(h, "field");
        add(h, value_of(h, "value", of->value));
        add_optional(h, value_of(h, "where", of->limit), " where ", "");
        break;
    default: break;
    }
}
