#include "run/storage/walk.h"

static void visit_value(visitor *with, uint64_t key, value_type type, const uint32_t *words, size_t stride) {
    if (with->value) with->value(with, key, type, words, stride);
}

static void walk_variables(visitor *with, const owner *of, const uint32_t *words, size_t stride) {
    for (uint32_t i = 0; i < of->variable_count; i++) {
        visit_value(with, i, of->variables[i].type, words + of->variables[i].word * stride, stride);
    }
}

static void walk_strand(visitor *with, uint64_t key, const strand *of, const uint32_t *words, size_t stride) {
    uint32_t index = words[of->word * stride];
    if (!index) return;
    const position *at = index <= of->position_count ? &of->positions[index - 1] : NULL;
    for (const slot *live = at ? at->innermost : NULL; live; live = live->outer) {
        if (live->strand)
            walk_strand(with, live->key, live->strand, words, stride);
        else
            visit_value(with, live->key, live->type, words + live->word * stride, stride);
    }
    if (with->position) with->position(with, key, at);
}

void etho_walk_row(visitor *with, const segment *in, uint32_t row) {
    const owner *of = in->link->owner;
    const uint32_t *words = in->words + row;
    if (of->sort == OWNER_SHARED) {
        for (uint32_t i = 0; i < of->words; i++)
            visit_value(with, i, plain_type(ETHO_INT), words + i * in->stride, in->stride);
        return;
    }
    if (has_variables(in, row)) walk_variables(with, of, words, in->stride);
    if (!bit_at(in->rows, row)) return;
    for (uint32_t i = 0; i < of->kept_count; i++) {
        visit_value(with, of->kept[i].key, of->kept[i].type, words + of->kept[i].word * in->stride, in->stride);
    }
    for (uint32_t i = 0; i < of->strand_count; i++) walk_strand(with, i, &of->strands[i], words, in->stride);
}

void etho_walk_record(visitor *with, const etho_world *world, const box *in, const record *of) {
    const uint32_t *words = payload_of(in, of), *end = words + of->words;
    for (uint32_t i = 0; i < payload_count(of->link); i++) {
        value_type type = payload_type(of->link, i);
        if (type.sort) visit_value(with, i, type, words, 1);
        words += payload_words(type);
    }
    for (; of->link->service == SERVE_CLONE && words < end; words += COPY_VARIABLES + words[COPY_WORDS]) {
        const owner_link *copied = owner_by_handle(world, read_wide(words + COPY_OWNER, 1));
        if (!copied) continue;
        visit_value(with, copied->name_hash, plain_type(ETHO_BOOL), words + COPY_ATTACHED, 1);
        walk_variables(with, copied->owner, words + COPY_VARIABLES, 1);
    }
}
