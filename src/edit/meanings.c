/* What the compiler has found out about the source. */
#include <stdlib.h>

#include "edit/structure.h"

static int by_start(const void *one, const void *other) {
    uint32_t a = ((const mention *)one)->at.start, b = ((const mention *)other)->at.start;
    return (a > b) - (a < b);
}

span etho_own_span(const etho_structure *in, span analysed) {
    uint32_t start = analysed.start - in->analysed_base;
    bool is_own = analysed.start >= in->analysed_base && start <= in->text.length - in->text.first;
    return is_own ? (span){start + 1, analysed.length} : (span){0, 0};
}

static void sort_mentions(etho_structure *in) {
    const source_index *index = &in->analysis->index;
    for (size_t i = 0; i < index->mentions.count; i++) {
        mention own = {etho_own_span(in, index->mentions.items[i].at), index->mentions.items[i].means};
        if (own.at.start) (void)ARENA_PUSH(&in->memory, in->mentions, own);
    }
    if (in->mentions.count) qsort(in->mentions.items, in->mentions.count, sizeof(mention), by_start);
}

static bool read_with_own_text(void *context, const char *path, const char **text, size_t *length) {
    const etho_structure *in = context;
    if (!same_text(path, source_name(in))) return in->def.files.read(in->def.files.context, path, text, length);
    *text = in->text.bytes;
    *length = in->text.length;
    return true;
}

static etho_status analyse_whole_program(etho_structure *in) {
    etho_compile_def def = in->def;
    def.files = (etho_files){read_with_own_text, in};
    etho_status status = etho_analyse(&def, in->first, NULL, 0, &in->analysis);
    if (etho_analysed_file(in->analysis, source_name(in)).tree) return status;
    etho_analysis_free(in->analysis);
    in->analysis = NULL;
    return status;
}

etho_status etho_find_meanings(etho_structure *in) {
    etho_status status = in->first ? analyse_whole_program(in) : ETHO_OK;
    if (status == ETHO_OK && !in->analysis)
        status = etho_analyse(&in->def, source_name(in), in->text.bytes, in->text.length, &in->analysis);
    if (!in->analysis) return status;
    const ast_file *analysed = etho_analysed_file(in->analysis, source_name(in)).tree;
    in->analysed_base = analysed ? analysed->source->base : 1;
    sort_mentions(in);
    return ETHO_OK;
}

const char *etho_type_at(const etho_structure *in, range expression) {
    return etho_analysis_type(in->analysis, source_name(in), (etho_text_range){expression.start, expression.end});
}

const symbol *etho_symbol_at(const etho_structure *in, uint32_t start) {
    mention wanted = {.at = {start - in->text.first + 1, 0}};
    const mention *found =
        in->mentions.count ? bsearch(&wanted, in->mentions.items, in->mentions.count, sizeof wanted, by_start) : NULL;
    return found && found->means->sort == NAMED_SYMBOL ? found->means->symbol : NULL;
}

static span declaration_of(const named_thing *thing) {
    const ast_decl *owner = thing->symbol ? thing->symbol->declaration : NULL;
    if (!owner) return thing->declared;
    for (const ast_parameter *each = owner->parameters; each && thing->sort == NAMED_PARAMETER; each = each->next) {
        if (same_text(each->name.text, thing->name)) return each->name.at;
    }
    return thing->sort == NAMED_SYMBOL ? owner->name.at : (span){0, 0};
}

range_list etho_uses_of(arena *memory, const etho_structure *in, range declared) {
    range_list uses = {0};
    for (size_t i = 0; i < in->mentions.count; i++) {
        const mention *each = &in->mentions.items[i];
        range at = range_of(&in->text, each->at);
        bool is_repeat = same_range(at, declared) || (uses.count && same_range(at, uses.items[uses.count - 1]));
        if (!is_repeat && same_range(range_of(&in->text, etho_own_span(in, declaration_of(each->means))), declared))
            (void)ARENA_PUSH(memory, uses, at);
    }
    return uses;
}

const char *etho_program_text(arena *memory, const etho_structure *in, span at) {
    const source_file *file = etho_source_line(&symbols_of(in->analysis)->sources, at).file;
    const char *text = file ? etho_arena_text(memory, span_text(file, at), at.length) : NULL;
    return text ? text : "";
}

const char *etho_plain_value(arena *memory, const etho_structure *in, const char *type, bool is_one) {
    static const char *const values[][3] = {{"bool", "false", "true"},
                                            {"int", "0", "1"},
                                            {"float", "0.0", "1.0"},
                                            {"double", "double(0)", "double(1)"},
                                            {"vec2", "vec2(0, 0)", "vec2(1, 1)"},
                                            {"vec3", "vec3(0, 0, 0)", "vec3(1, 1, 1)"},
                                            {"text", "\"\"", "\"\""},
                                            {"agent", "none", "none"}};
    if (!type) type = "int";
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        if (same_text(values[i][0], type)) return values[i][1 + is_one];
    }
    if (!strncmp(type, "list<", strlen("list<"))) return "[]";
    const symbols *all = symbols_of(in->analysis);
    if (same_text(type, "field")) {
        const enumeration *fields = all->field_type.enumeration;
        return fields && fields->count > 1 ? fields->members[1] : "none";
    }
    const symbol *named = etho_map_get(&all->table.types, type);
    return named && named->sort == SYMBOL_ENUM ? JOINED(memory, type, ".", named->declaration->items->name.text)
                                               : "none";
}
