/* Lays out an owner's running state, and binds locals. */
#include "lower/lowering.h"

#include "base/hash.h"

scope etho_open_scope(const lowering *l) { return (scope){l->slot_top, l->b.scratch_top, l->strand.innermost}; }

void etho_close_scope(lowering *l, scope opened) {
    l->slot_top = opened.slot_top;
    l->b.scratch_top = opened.scratch_top;
    l->strand.innermost = opened.innermost;
}

static void grow_segment(lowering *l, uint32_t words, bool shared) {
    for (uint32_t i = 0; i < words && !l->b.work->failed; i++)
        (void)ARENA_PUSH(l->b.work, l->next_shared, l->owner->words + (shared ? i : words));
    l->owner->words += words;
}

home etho_own_words(lowering *l, uint32_t words) {
    home taken = {l->owner, l->owner->words};
    grow_segment(l, words, false);
    return taken;
}

home etho_keep_words(lowering *l, uint64_t key, value_type type) {
    home taken = etho_own_words(l, type_words(type));
    (void)ARENA_PUSH(l->b.work, l->kept, (kept_slot){key, type, taken.word, false});
    return taken;
}

home etho_tick_word(lowering *l) {
    home taken = etho_own_words(l, 1);
    (void)ARENA_PUSH(l->b.work, l->tick_words, taken.word);
    return taken;
}

/* Remembers the answer, so that a long stretch of other words is walked only once. */
static uint32_t first_shared(lowering *l, uint32_t from) {
    uint32_t *next = l->next_shared.items, base = l->owner->variable_words, word = from;
    while (word - base < l->next_shared.count && next[word - base] != word) word = next[word - base];
    if (word != from) next[from - base] = word;
    return word;
}

/* Slots are a stack that steps over the words which are not shared. */
home etho_take_slot(lowering *l, uint32_t words) {
    uint32_t start = l->slot_top;
    for (uint32_t word = start; word < start + words;) {
        uint32_t shared = first_shared(l, word);
        if (shared != word) start = shared;
        word = shared + 1;
    }
    l->slot_top = start + words;
    l->slot_reach = MAX(l->slot_reach, l->slot_top);
    if (l->slot_top > l->owner->words) grow_segment(l, l->slot_top - l->owner->words, true);
    return (home){l->owner, start};
}

slot *etho_declare_slot(lowering *l, uint64_t key, value_type type, home at) {
    slot *made = ARENA_NEW(&l->program->memory, slot, 1);
    if (!made) return NULL;
    *made = (slot){.key = key, .type = type, .word = at.word, .outer = l->strand.innermost};
    l->strand.innermost = made;
    return made;
}

operand etho_node_int(lowering *l, const node *of, uint32_t which, bool lasting, operand initial) {
    home at = lasting ? etho_take_slot(l, 1) : (home){0};
    operand made = lasting ? column(&l->b, at, 0) : etho_new_temp(&l->b);
    etho_emit_move(&l->b, made, initial);
    if (lasting) etho_declare_slot(l, hash_add(of->key, which), plain_type(ETHO_INT), at);
    return made;
}

binding *etho_binding_of(lowering *l, local *of) {
    if (!of->binding) of->binding = ARENA_NEW(l->b.work, binding, 1);
    return of->binding ? of->binding : &l->spare_binding;
}

static bool is_constant_value(const value *of) {
    for (uint32_t i = 0; i < sort_words(of->type.sort); i++)
        if (!is_constant(of->parts[i])) return false;
    return !of->type.capacity;
}

void etho_bind_local(lowering *l, local *of, value to) {
    binding *bound = etho_binding_of(l, of);
    bound->in_bulk = l->bulk != NULL;
    if (!of->assigned && !of->type.capacity && (!bound->lasting || is_constant_value(&to))) {
        for (uint32_t i = 0; i < sort_words(of->type.sort); i++) to.parts[i] = etho_steadied(&l->b, to.parts[i]);
        bound->held = to;
        return;
    }
    home at = bound->lasting ? etho_take_slot(l, type_words(of->type)) : (home){0};
    bound->held = bound->lasting ? etho_value_at(l, of->type, at) : etho_new_value(l, of->type);
    etho_store(l, &bound->held, to);
    if (bound->lasting) etho_declare_slot(l, of->key, of->type, at);
}
