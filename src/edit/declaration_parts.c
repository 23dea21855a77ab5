/* The parts for the file, its declarations and their members. */
#include "edit/structure.h"

static const char *const declaration_kinds[] = {
    [DECL_USE_LIBRARY] = "use",     [DECL_USE_FILE] = "use",  [DECL_WORLD] = "world",     [DECL_AGENT] = "agent",
    [DECL_BEHAVIOUR] = "behaviour", [DECL_EVENT] = "event",   [DECL_ENUM] = "enum",       [DECL_CONST] = "const",
    [DECL_FUNC] = "func",           [DECL_EXTERN] = "extern", [DECL_CIRCUIT] = "circuit", [DECL_TREE] = "tree",
    [DECL_RATE] = "rate",           [DECL_HAS] = "has",       [DECL_VAR] = "var",         [DECL_HANDLER] = "handler",
    [DECL_RULE] = "rule",           [DECL_ROOT] = "tree",     [DECL_SIZE] = "size",       [DECL_FIELD] = "field"};

static void add_declarations(etho_structure *in, part_source *to, slot_source slot, const ast_decl *first);

static void add_text(etho_structure *in, part_source *to, const char *name, etho_property_sort sort, span at) {
    etho_add_setting(in, to, etho_make_setting(in, name, sort, range_of(&in->text, at)));
}

static void add_value(etho_structure *in, part_source *to, const char *name, const ast_expr *value) {
    etho_add_setting(in, to, etho_value_setting(in, name, value));
}

static void add_clause(etho_structure *in, part_source *to, const char *name, const ast_expr *value,
                       const char *before) {
    etho_add_setting(in, to,
                     etho_optional_setting(in, etho_value_setting(in, name, value), to->header_end, before, ""));
}

static void read_parameter(etho_structure *in, etho_part *shown, const ast_parameter *parameter, uint32_t start) {
    span last = parameter->initial ? parameter->initial->at : parameter->type->at;
    part_source *part = etho_start_part(in, shown, "parameter", (range){start, range_of(&in->text, last).end});
    if (!part) return;
    shown->name = parameter->name.text;
    range word = {start, parameter->passing == PASS_VALUE ? start : etho_word_end(&in->text, start)};
    setting passing =
        etho_optional_setting(in, etho_make_setting(in, "passing", ETHO_PROPERTY_WORD, word), start, "", "");
    passing.clause = (clause){{start, range_of(&in->text, parameter->name.at).start}, "", " "};
    etho_add_setting(in, part, passing);
    add_text(in, part, "name", ETHO_PROPERTY_NAME, parameter->name.at);
    etho_add_type_setting(in, part, parameter->type, part->header_end);
    add_clause(in, part, "value", parameter->initial, " = ");
    etho_finish_part(in, part);
}

static void add_parameters(etho_structure *in, part_source *to) {
    const document *text = &in->text;
    uint32_t next = etho_next_token(text, to->header_end);
    slot_source slot = {
        {"parameters", text->bytes[next] == '(', 0, NULL, 0}, SLOT_BRACKETS, range_at(to->header_end), NULL};
    for (const ast_parameter *each = to->declaration->parameters; each; each = each->next) slot.shown.part_count++;
    etho_part *shown = etho_add_slot(in, to, slot);
    if (!shown || !slot.shown.is_written) return;
    slot.inside = range_at(next + 1);
    for (const ast_parameter *each = to->declaration->parameters; each && !in->memory.failed; each = each->next) {
        read_parameter(in, shown, each, etho_next_token(text, next + 1));
        slot.inside.end = shown++->at.end;
        next = etho_next_token(text, slot.inside.end);
    }
    slot.inside.end = etho_next_mark(text, slot.inside.end, ')');
    to->slots.items[to->slots.count - 1].inside = slot.inside;
    to->slots.items[to->slots.count - 1].shown.start = slot.inside.start - 1;
    to->header_end = slot.inside.end + 1;
}

static void add_result(etho_structure *in, part_source *to) {
    const ast_decl *of = to->declaration;
    setting type =
        etho_make_setting(in, "type", ETHO_PROPERTY_TYPE, of->type ? range_of(&in->text, of->type->at) : range_at(0));
    etho_add_setting(in, to, etho_optional_setting(in, type, to->header_end, " -> ", ""));
    add_value(in, to, "value", of->value);
}

static void add_needs(etho_structure *in, part_source *to) {
    etho_add_names_setting(in, to, "needs", to->declaration->items, (clause){range_at(to->header_end), " needs ", ""});
}

static slot_source own_braces(const etho_structure *in, const part_source *of, const char *name) {
    uint32_t end = of->shown->at.end, start = MIN(end, etho_next_mark(&in->text, of->header_end, '{') + 1);
    if (of->header_end >= end) return (slot_source){{name, false, 0, NULL, 0}, SLOT_BRACES, range_at(end), ""};
    return (slot_source){{name, true, 0, NULL, 0}, SLOT_BRACES, {start, MAX(start, end - 1)}, NULL};
}

/* The list from the end of the header to the end of the part, or what its braces hold. */
static void add_whole_list(etho_structure *in, part_source *to, const char *name, bool has_braces) {
    range list = has_braces ? own_braces(in, to, name).inside : (range){to->header_end, to->shown->at.end};
    list.start = etho_next_token(&in->text, list.start);
    for (const ast_item *each = to->declaration->items; has_braces && each; each = each->next)
        list.end = range_of(&in->text, each->name.at).end;
    etho_add_setting(in, to, etho_make_setting(in, name, ETHO_PROPERTY_LIST, list));
}

static void add_handler(etho_structure *in, part_source *to) {
    const ast_decl *of = to->declaration;
    range moment = range_of(&in->text, of->name.at);
    if (of->moment == ON_LATE_TICK) moment.end = etho_word_end(&in->text, etho_next_token(&in->text, moment.end));
    etho_add_setting(in, to, etho_make_setting(in, "on", ETHO_PROPERTY_REFERENCE, moment));
    if (of->moment == ON_DRAW) add_clause(in, to, "layer", of->value, " layer ");
    if (of->moment == ON_EVENT)
        etho_add_names_setting(in, to, "fields", of->items, (clause){range_at(moment.end), "(", ")"});
}

static void add_storage(etho_structure *in, part_source *to) {
    const ast_decl *of = to->declaration;
    range was = range_of(&in->text, of->was.at);
    if (was.end && was.end < to->shown->at.end) to->header_end = was.end;
    etho_add_type_setting(in, to, of->type, to->header_end);
    if (of->kind == DECL_FIELD) add_clause(in, to, "cell", of->measure, " cell ");
    if (of->kind == DECL_CONST)
        add_value(in, to, "value", of->value);
    else
        add_clause(in, to, "value", of->value, " = ");
}

static void add_contents(etho_structure *in, part_source *to) {
    const ast_decl *of = to->declaration;
    switch (of->kind) {
    case DECL_BEHAVIOUR:
    case DECL_WORLD:
    case DECL_AGENT:
        if (of->kind == DECL_BEHAVIOUR) add_needs(in, to);
        add_declarations(in, to, own_braces(in, to, "members"), of->members);
        break;
    case DECL_EVENT:
    case DECL_EXTERN: add_parameters(in, to); break;
    case DECL_ENUM: add_whole_list(in, to, "members", true); break;
    case DECL_HAS: add_whole_list(in, to, "behaviours", false); break;
    case DECL_CONST:
    case DECL_VAR:
    case DECL_FIELD: add_storage(in, to); break;
    case DECL_FUNC:
    case DECL_CIRCUIT:
        add_parameters(in, to);
        add_result(in, to);
        if (of->body) etho_add_statement_slot(in, to, own_braces(in, to, "lines"), of->body->children, of->body);
        return;
    case DECL_TREE:
        add_parameters(in, to);
        add_needs(in, to);
        break;
    case DECL_RATE: add_value(in, to, "value", of->value); break;
    case DECL_SIZE:
        add_value(in, to, "width", of->value);
        add_value(in, to, "height", of->measure);
        break;
    case DECL_HANDLER: add_handler(in, to); break;
    case DECL_RULE: add_clause(in, to, "test", of->value, " when "); break;
    default: break;
    }
    if (of->body) etho_add_block_slot(in, to, "body", of->body);
    if (of->kind == DECL_RULE) etho_add_block_slot(in, to, "else", of->otherwise);
}

static void read_declaration(etho_structure *in, etho_part *shown, const ast_decl *of) {
    if (of->kind == DECL_ROOT && of->body->kind != STMT_BLOCK) {
        etho_read_statement(in, shown, of->body, NULL);
        return;
    }
    part_source *part = etho_start_part(in, shown, declaration_kinds[of->kind], range_of(&in->text, of->at));
    if (!part) return;
    part->declaration = of;
    part->header_end = etho_word_end(&in->text, shown->at.start);
    shown->name = of->name.text;
    bool is_use = of->kind == DECL_USE_LIBRARY || of->kind == DECL_USE_FILE;
    if (of->name.text && of->kind != DECL_HANDLER)
        add_text(in, part, "name", is_use ? ETHO_PROPERTY_REFERENCE : ETHO_PROPERTY_NAME, of->name.at);
    add_contents(in, part);
    etho_finish_part(in, part);
    if (of->kind == DECL_CIRCUIT) etho_read_circuit_blocks(in, part);
}

static void add_declarations(etho_structure *in, part_source *to, slot_source slot, const ast_decl *first) {
    for (const ast_decl *each = first; each; each = each->next) slot.shown.part_count++;
    etho_part *next = etho_add_slot(in, to, slot);
    for (const ast_decl *each = first; next && each; each = each->next) read_declaration(in, next++, each);
}

void etho_read_declarations(etho_structure *in, etho_part *shown) {
    range all = {in->text.first, in->text.length};
    part_source *file = etho_start_part(in, shown, "file", all);
    if (!file) return;
    add_declarations(in, file, (slot_source){{"declarations", true, 0, NULL, 0}, SLOT_FILE, all, NULL},
                     in->file->declarations);
    etho_finish_part(in, file);
}
