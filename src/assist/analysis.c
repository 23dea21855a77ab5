#include "assist/analysis.h"

#include <stdlib.h>

#include "compile/expression.h"

static int by_span(const void *a, const void *b) {
    span first = ((const indexed_code *)a)->at, second = ((const indexed_code *)b)->at;
    if (first.start != second.start) return first.start < second.start ? -1 : 1;
    return (first.length > second.length) - (first.length < second.length);
}

static void sort_expressions(etho_analysis *a) {
    for (size_t i = 0; i < a->index.code.count; i++) {
        if (a->index.code.items[i].type.sort) (void)ARENA_PUSH(&a->memory, a->typed, a->index.code.items[i]);
    }
    if (a->typed.count) qsort(a->typed.items, a->typed.count, ITEM_SIZE(a->typed), by_span);
}

static void add_declaration(etho_analysis *a, ast_name name, named_sort sort, const symbol *of) {
    named_thing thing = {.sort = sort, .name = name.text, .symbol = of};
    const named_thing *kept = name.text ? etho_arena_copy(&a->memory, &thing, sizeof thing) : NULL;
    if (kept) (void)ARENA_PUSH(&a->memory, a->index.mentions, (mention){name.at, kept});
}

/* The compiler notes where symbols are used. Where they are declared is in the symbols themselves. */
static void add_declarations(etho_analysis *a, const symbol_table *table) {
    for (size_t i = 0; i < table->all.count; i++) {
        const symbol *each = table->all.items[i];
        if (each->members) add_declarations(a, each->members);
        if (!each->declaration) continue;
        add_declaration(a, each->declaration->name, NAMED_SYMBOL, each);
        for (const ast_parameter *one = each->declaration->parameters; one; one = one->next)
            add_declaration(a, one->name, NAMED_PARAMETER, each);
        for (const ast_item *one = each->declaration->items; one && each->sort == SYMBOL_ENUM; one = one->next)
            add_declaration(a, one->name, NAMED_MEMBER, each);
    }
}

etho_status etho_analyse(const etho_compile_def *def, const char *name, const char *text, size_t length,
                         etho_analysis **analysis) {
    etho_compile_def defaults = etho_compile_def_default();
    if (!def) def = &defaults;
    if (!analysis) return ETHO_ERR_ARGUMENT;
    *analysis = NULL;
    if (def->size != sizeof *def || !def->allocator.allocate != !def->allocator.release) return ETHO_ERR_ARGUMENT;
    arena memory = {.allocator = def->allocator};
    etho_analysis *made = ARENA_NEW(&memory, etho_analysis, 1);
    if (!made) return ETHO_ERR_MEMORY;
    made->memory = memory;
    etho_status status = etho_compile_index(def, name, text, length, &made->index);
    if (status == ETHO_OK) {
        add_declarations(made, &symbols_of(made)->table);
        sort_expressions(made);
        status = answer_status(made);
    }
    if (status == ETHO_OK)
        *analysis = made;
    else
        etho_analysis_free(made);
    return status;
}

void etho_analysis_free(etho_analysis *analysis) {
    if (!analysis) return;
    etho_analysis_free(analysis->mended);
    etho_index_free(&analysis->index);
    arena memory = analysis->memory;
    etho_arena_free(&memory);
}

const etho_diagnostics *etho_analysis_diagnostics(const etho_analysis *analysis) {
    return analysis ? analysis->index.diagnostics : NULL;
}

analysed_file etho_analysed_file(const etho_analysis *a, const char *path) {
    for (size_t i = 0; a && i < a->index.files.count; i++) {
        const ast_file *each = a->index.files.items[i];
        if (path ? !same_text(each->source->path, path) : each->source->index != 0) continue;
        const kept_file *kept = &a->index.program->origin.files.items[each->source->index];
        return (analysed_file){each, kept->text, kept->length};
    }
    return (analysed_file){0};
}

const char *etho_analysis_text(const etho_analysis *analysis, const char *file, size_t *length) {
    analysed_file found = etho_analysed_file(analysis, file);
    if (length) *length = found.length;
    return found.text;
}

const char *etho_analysis_type(etho_analysis *analysis, const char *file, etho_text_range expression) {
    analysed_file in = etho_analysed_file(analysis, file);
    if (!in.tree || !analysis->typed.count) return NULL;
    indexed_code wanted = {
        .at = {span_start_of(in.tree->source, in.length, expression.start), expression.end - expression.start}};
    const indexed_code *found = bsearch(&wanted, analysis->typed.items, analysis->typed.count, sizeof wanted, by_span);
    const char *name = found && !is_untyped_list(found->type) ? etho_type_text(&analysis->memory, found->type) : "";
    return *name ? name : NULL;
}

const named_thing *etho_meaning_at(const etho_analysis *a, uint32_t start) {
    for (size_t i = a->index.mentions.count; i-- > 0;) {
        if (a->index.mentions.items[i].at.start == start) return a->index.mentions.items[i].means;
    }
    return NULL;
}
