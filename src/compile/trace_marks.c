#include "compile/trace_marks.h"

#include "lower/number_map.h"
#include "syntax/statement_names.h"

/* How a block is shown, where it belongs to what is written before it. With no span it is not shown. */
typedef struct heading {
    etho_point_sort sort;
    const char *form;
    span at;
    const char *name;
} heading;

typedef struct marker {
    number_map blocks; /* 1 + the index of each one's heading. */
    ARRAY(heading) headings;
} marker;

static marker *marker_of(const compiler *c) {
    const tracing *plan = c->program->origin.tracing;
    return plan ? plan->marker : NULL;
}

static void add_heading(compiler *c, const ast_stmt *block, heading added) {
    marker *all = marker_of(c);
    uint32_t *number = block ? etho_number_for(&c->work, &all->blocks, (uintptr_t)block) : NULL;
    if (number && !*number && ARENA_PUSH(&c->work, all->headings, added)) *number = (uint32_t)all->headings.count;
}

static void head_otherwise(compiler *c, const ast_stmt *block, const char *word) {
    if (block) add_heading(c, block, (heading){ETHO_POINT_BRANCH, word, block->at, word});
}

static const char *member_form(const ast_decl *of) {
    static const char *const handlers[] = {
        [ON_EVENT] = "on",         [ON_TICK] = "on tick",       [ON_LATE_TICK] = "on late tick",
        [ON_SPAWN] = "on spawn",   [ON_DESTROY] = "on destroy", [ON_ATTACH] = "on attach",
        [ON_DETACH] = "on detach", [ON_START] = "on start",     [ON_DRAW] = "on draw"};
    if (of->kind == DECL_HANDLER) return handlers[of->moment];
    if (of->kind == DECL_RULE) return "rule";
    return of->body->kind == STMT_BLOCK ? "tree" : etho_statement_name(of->body, NULL);
}

static void head_declarations(compiler *c, const ast_decl *first) {
    for (const ast_decl *each = first; each; each = each->next) {
        const char *name = each->kind == DECL_RULE ? each->name.text : NULL;
        if (each->body) add_heading(c, each->body, (heading){ETHO_POINT_MEMBER, member_form(each), each->at, name});
        head_otherwise(c, each->otherwise, "else");
        head_declarations(c, each->members);
    }
}

static void head_blocks(compiler *c, const ast_stmt *written) {
    add_heading(c, written->body, (heading){0});
    head_otherwise(c, written->otherwise, written->kind == STMT_DO ? "finally" : "else");
    for (const ast_stmt *child = written->children; child; child = child->next) {
        const char *form = etho_statement_name(child, written);
        if (child->kind == STMT_STATE)
            add_heading(c, child->body, (heading){ETHO_POINT_STATE, form, child->at, child->name.text});
        if (child->kind == STMT_BRANCH || child->kind == STMT_WEIGHT || child->kind == STMT_AT)
            add_heading(c, child->body, (heading){ETHO_POINT_BRANCH, form, child->at, NULL});
    }
}

void etho_start_marking(compiler *c) {
    tracing *plan = c->program->origin.tracing;
    if (!plan) return;
    plan->marker = ARENA_NEW(&c->work, marker, 1);
    for (size_t i = 0; plan->marker && i < c->files.count; i++) head_declarations(c, c->files.items[i]->declarations);
    for (size_t i = 0; i < plan->breakpoint_count; i++) plan->breakpoints[i].column = 0;
}

static source_piece piece_at(const compiler *c, span at) {
    const source_file *file = etho_source_line(&c->in.home->sources, at).file;
    return file ? (source_piece){file->text + (at.start - file->base), at.length} : (source_piece){"", 0};
}

static source_piece piece_of(const char *text) { return (source_piece){text ? text : "", text ? strlen(text) : 0}; }

/* In the text itself, even if that was generated and names another file for its faults. */
static source_place place_at(compiler *c, uint32_t offset) {
    source_place outer_place = c->place;
    span outer_at = c->at;
    etho_move_to(c, (span){offset, 0});
    c->place = outer_place;
    c->at = outer_at;
    return (source_place){c->in.home->file_names.items[c->cursor.file->index], c->cursor.line, c->cursor.column};
}

static trace_mark *new_mark(compiler *c, etho_point_sort sort, const char *form, span at, source_piece name) {
    trace_mark *made = ARENA_NEW(c->nodes, trace_mark, 1);
    if (!made) return NULL;
    *made =
        (trace_mark){.sort = sort, .form = form, .start = place_at(c, at.start), .text = piece_at(c, at), .name = name};
    made->end = place_at(c, at.start + at.length);
    return made;
}

static void add_traps(compiler *c, trace_mark *to) {
    const tracing *plan = c->program->origin.tracing;
    for (size_t i = 0; to && i < plan->breakpoint_count; i++) {
        breakpoint *each = &plan->breakpoints[i];
        const etho_breakpoint *asked = &each->asked;
        if (asked->line != to->start.line || asked->column > to->start.column) continue;
        if (!same_text(asked->file, to->start.file) || (asked->selected_only && plan->depth < TRACE_VALUES)) continue;
        if (!each->column || to->start.column < each->column) {
            each->column = to->start.column;
            each->sort = to->sort;
        }
        trap *added = ARENA_NEW(c->nodes, trap, 1);
        if (!added) return;
        *added = (trap){.of = each, .next = to->traps};
        to->traps = added;
        if (asked->condition) etho_compile_condition(c, added);
    }
}

static const char *assignment_form(const ast_stmt *written) {
    if (written->kind != STMT_ASSIGN) return etho_statement_name(written, NULL);
    switch (written->op) {
    case OPERATOR_ADD: return "+=";
    case OPERATOR_SUBTRACT: return "-=";
    case OPERATOR_MULTIPLY: return "*=";
    case OPERATOR_DIVIDE: return "/=";
    case OPERATOR_MAX: return "max=";
    case OPERATOR_MIN: return "min=";
    default: return "=";
    }
}

static trace_mark *mark_assignment(compiler *c, const ast_stmt *written) {
    span target = written->kind == STMT_ASSIGN ? written->target->at : written->name.at;
    return new_mark(c, ETHO_POINT_ASSIGNMENT, assignment_form(written), written->at, piece_at(c, target));
}

/* Leaves the blocks out of a mark's text. */
static void cut_at_block(trace_mark *mark, const ast_stmt *written, span shown) {
    const ast_stmt *block = written->at.start > shown.start ? written : written->body;
    bool has_braces = block || written->children || written->kind == STMT_BLOCK;
    if (block && mark->sort != ETHO_POINT_STATE) {
        mark->text.length = block->at.start - shown.start;
    } else if (has_braces) {
        const char *brace = memchr(mark->text.text, '{', mark->text.length);
        if (brace) mark->text.length = (size_t)(brace - mark->text.text);
    }
}

void etho_mark_statement(compiler *c, const ast_stmt *written, node *built) {
    marker *all = marker_of(c);
    if (!all) return;
    head_blocks(c, written);
    uint32_t number = *etho_number_for(&c->work, &all->blocks, (uintptr_t)written);
    heading own = {ETHO_POINT_STATEMENT, etho_statement_name(written, NULL), written->at, NULL};
    heading shown = number ? all->headings.items[number - 1] : own;
    if (!shown.at.length) return;
    bool assigns = written->kind == STMT_ASSIGN || written->kind == STMT_LET;
    built->mark =
        assigns ? mark_assignment(c, written) : new_mark(c, shown.sort, shown.form, shown.at, piece_of(shown.name));
    if (built->mark) cut_at_block(built->mark, written, shown.at);
    add_traps(c, built->mark);
}

static transition *mark_lines_of(compiler *c, const ast_stmt *holder, transition *next) {
    for (const ast_stmt *line = holder->transitions; line; line = line->next, next++) {
        const char *target = line->name.text ? line->name.text : line->flags & FLAG_SUCCEED ? "succeed" : "fail";
        next->mark = new_mark(c, ETHO_POINT_TRANSITION, etho_statement_name(line, NULL), line->at, piece_of(target));
        add_traps(c, next->mark);
    }
    return next;
}

void etho_mark_transitions(compiler *c, const ast_stmt *written, node *built) {
    if (!marker_of(c) || !built->transitions || etho_out_of_memory(c)) return;
    c->in.in_transition = true;
    transition *next = mark_lines_of(c, written, built->transitions);
    for (const ast_stmt *state = written->children; state; state = state->next) next = mark_lines_of(c, state, next);
    c->in.in_transition = false;
}

void etho_mark_line(compiler *c, const ast_stmt *written, node *built) {
    if (!marker_of(c) || !built) return;
    built->mark = mark_assignment(c, written);
    add_traps(c, built->mark);
}

static const char *operator_of(const ast_expr *written) {
    if (written->kind == AST_UNARY || written->kind == AST_BINARY) return etho_operator_text(written->op);
    return written->kind <= AST_TEXT ? "literal" : NULL;
}

const expr *etho_mark_value(compiler *c, const ast_expr *written, const expr *value) {
    if (!marker_of(c) || !value || is_untyped_list(value->type)) return value;
    /* Lowering knows a query that stands in two places by its address, and answers it once. */
    if (value->form == EXPR_QUERY && written->kind != AST_QUERY) return value;
    checked_expr *copy = etho_arena_copy(c->nodes, details_of(value), sizeof *copy);
    const char *form = written->kind == AST_QUERY ? "query" : "";
    trace_mark *mark = new_mark(c, ETHO_POINT_VALUE, form, written->at, piece_of(operator_of(written)));
    if (!copy || !mark) return NULL;
    mark->inner = value->mark;
    copy->expr.mark = mark;
    return &copy->expr;
}
