/* Keeps track of where the compiler stands: for messages, source places, keys and limits. */
#include <stdio.h>

#include "compile/expression.h"
#include "compile/marks.h"

/* Levels for the nodes that wrap a member or a statement, which are not counted one by one. */
enum { DEPTH_MARGIN = 8 };

void *etho_complain(compiler *c, span at, const char *suggestion, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    etho_report(&c->errors, true, shown_span(c, at), suggestion, format, arguments);
    va_end(arguments);
    return NULL;
}

const char *etho_phrase(compiler *c, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = etho_arena_format(c->nodes, SIZE_MAX, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

bool etho_out_of_memory(const compiler *c) {
    return c->out_of_memory || c->errors.out_of_memory || c->work.failed || c->scratch.failed ||
           c->program->memory.failed || c->program->symbol_memory.failed;
}

bool etho_has_failed(const compiler *c) { return c->errors.error_count || etho_out_of_memory(c); }

void etho_move_to(compiler *c, span at) {
    if (is_indexing(c)) etho_index_code(c, at, (value_type){0});
    source_line line = etho_source_line(&c->in.home->sources, at);
    if (!line.file) return;
    if (line.file != c->cursor.file || line.number != c->cursor.line) {
        c->cursor.file = line.file;
        c->cursor.line = line.number;
        c->cursor.offset = line.file->line_starts[line.number - 1];
        c->cursor.column = 1;
    }
    uint32_t offset = at.start - line.file->base;
    c->cursor.column += characters_between(line.file->text, c->cursor.offset, offset);
    c->cursor.column -= characters_between(line.file->text, offset, c->cursor.offset);
    c->cursor.offset = offset;
    c->at = shown_span(c, at);
    c->place = (source_place){c->in.home->file_names.items[line.file->index], line.number, c->cursor.column};
    etho_follow_mark(c, line);
}

bool etho_depth_fits(compiler *c, uint32_t levels) {
    if (c->depth + levels + DEPTH_MARGIN <= MAX_NODE_DEPTH) return true;
    if (!c->too_deep) {
        etho_error(&c->errors, c->in.outermost_call.length ? c->in.outermost_call : c->at,
                   "this nests too deeply: with its calls expanded, it passes the limit of %d levels", MAX_NODE_DEPTH);
    }
    c->too_deep = true;
    return false;
}

bool etho_size_fits(compiler *c, double size, span at) {
    c->total_size += size;
    if (c->total_size <= c->program->origin.max_nodes) return true;
    if (!c->too_large) {
        COMPLAIN(c, at, "the program is too large: with its calls expanded, it passes the limit of %lu nodes here",
                 (unsigned long)c->program->origin.max_nodes);
    }
    c->too_large = true;
    return false;
}

uint64_t etho_next_key(compiler *c) { return hash_add(~c->in.key, c->in.keys_taken++); }

static const symbol *scope_of(const symbol *callee) {
    if (callee->sort & OWNER_SYMBOLS) return callee;
    bool has_own_scope = callee->sort == SYMBOL_TREE && (callee->declaration->items || !callee->container);
    return has_own_scope ? callee : callee->container;
}

void etho_enter_code(compiler *c, const symbol *callee, span call, context *outer) {
    uint64_t key = hash_name(etho_next_key(c), callee->name);
    *outer = c->in;
    c->in = (context){
        .home = callee->home,
        .scope = scope_of(callee),
        .locals = outer->locals,
        .constant = outer->constant,
        .key = key,
        .frame = ++c->frames,
        .outermost_call = outer->outermost_call.length ? outer->outermost_call : call,
        .own_call = shown_span(c, call),
        .exposure = outer->exposure,
        .drawing = outer->drawing,
        .layer = outer->layer,
    };
}

void etho_leave_code(compiler *c, const context *outer) {
    etho_unbind_names(c, outer->locals);
    c->in = *outer;
}
