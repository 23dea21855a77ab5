#include "compile/index.h"

#include "compile/expression.h"

static void add_mention(source_index *to, span at, const named_thing *means) {
    if (means) (void)ARENA_PUSH(&to->memory, to->mentions, (mention){at, means});
}

void etho_index_mention(compiler *c, span at, named_thing means) {
    add_mention(c->index, at, etho_arena_copy(&c->index->memory, &means, sizeof means));
}

void etho_index_use(compiler *c, span at, const char *path) {
    used_file added = {at, path ? etho_arena_text(&c->index->memory, path, strlen(path)) : NULL};
    if (added.path) (void)ARENA_PUSH(&c->index->memory, c->index->uses, added);
}

static const named_thing *noted_in_frame(const compiler *c, const local_name *named) {
    return named && named->frame == c->in.frame ? named->noted : NULL;
}

void etho_index_code(compiler *c, span at, value_type type) {
    indexed_code added = {at, type, c->in.scope, noted_in_frame(c, c->in.locals)};
    (void)ARENA_PUSH(&c->index->memory, c->index->code, added);
}

void etho_index_binding(compiler *c, local_name *bound) {
    named_thing local = {.sort = NAMED_LOCAL, .name = bound->name, .older = noted_in_frame(c, bound->older)};
    if (bound->value) local.type = bound->value->type;
    bound->noted = etho_arena_copy(&c->index->memory, &local, sizeof local);
}

void etho_index_local(compiler *c, span at, const local_name *named, bool declares) {
    if (!named || !named->noted) return;
    if (declares) named->noted->declared = at;
    if (named->value) named->noted->type = named->value->type;
    if (declares && named->value) etho_index_code(c, at, named->value->type);
    add_mention(c->index, at, named->noted);
}

void etho_index_free(source_index *index) {
    etho_diagnostics_free(index->diagnostics);
    etho_program_release(index->program);
    etho_arena_free(&index->memory);
}
