/* The outline of a file. */
#include "assist/analysis.h"

typedef struct outliner {
    etho_analysis *of;
    analysed_file file;
    ARRAY(etho_heading) headings;
} outliner;

static void add_heading(outliner *it, etho_term term, span whole, uint32_t depth) {
    etho_heading added = {term, range_in_text(it->file.tree->source, it->file.length, whole), depth};
    (void)ARENA_PUSH(&it->of->memory, it->headings, added);
}

static void add_states(outliner *it, const ast_stmt *first, uint32_t depth) {
    for (const ast_stmt *each = first; each; each = each->next) {
        bool is_state = each->kind == STMT_STATE;
        if (is_state)
            add_heading(it, etho_term_at(it->of, ETHO_TERM_STATE, each->name.text, each->name.at), each->at, depth);
        add_states(it, each->children, depth);
        add_states(it, each->body, depth + is_state);
        add_states(it, each->otherwise, depth);
    }
}

/* What has no name of its own goes by its first words, as "on late tick". */
static const char *title_of(outliner *it, const ast_decl *of) {
    if (of->name.text && of->kind != DECL_HANDLER) return of->name.text;
    const char *text = span_text(it->file.tree->source, of->at);
    size_t length = strcspn(text, "({#\r\n");
    while (text[length - 1] == ' ' || text[length - 1] == '\t') length--;
    return etho_arena_text(&it->of->memory, text, length);
}

static bool has_heading(ast_decl_kind kind) {
    return kind != DECL_USE_FILE && kind != DECL_USE_LIBRARY && kind != DECL_HAS && kind != DECL_RATE &&
           kind != DECL_SIZE;
}

static void add_declarations(outliner *it, const ast_decl *first, uint32_t depth) {
    for (const ast_decl *each = first; each; each = each->next) {
        if (!has_heading(each->kind)) continue;
        add_heading(it, etho_term_at(it->of, etho_sort_declared_by(each->kind), title_of(it, each), each->name.at),
                    each->at, depth);
        add_declarations(it, each->members, depth + 1);
        add_states(it, each->body, depth + 1);
    }
}

etho_status etho_analysis_headings(etho_analysis *analysis, const char *file, const etho_heading **headings,
                                   size_t *count) {
    if (!analysis || !headings || !count) return ETHO_ERR_ARGUMENT;
    outliner it = {.of = analysis, .file = etho_analysed_file(analysis, file)};
    if (it.file.tree) add_declarations(&it, it.file.tree->declarations, 0);
    *headings = it.headings.items;
    *count = analysis->memory.failed ? 0 : it.headings.count;
    return it.file.tree ? answer_status(analysis) : ETHO_ERR_NAME;
}
