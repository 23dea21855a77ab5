/* Nodes that choose at random on entry. */
#include "lower/lowering.h"

void etho_lower_chance(lowering *l, node *of, exits to) {
    label otherwise = etho_new_label(&l->b);
    operand odds = lower_word(l, of->value);
    jump_unless(&l->b, OP_LESS_F, etho_draw_unit(l, of->key), odds, otherwise);
    etho_lower_node(l, of->children[0], to);
    etho_bind_label(&l->b, otherwise);
    etho_lower_else(l, of, 1, to, to.success);
}

void etho_lower_choose(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    operand *sums = ARENA_NEW(b->work, operand, of->child_count), total = constant(0);
    if (!sums) return;
    for (uint32_t i = 0; i < of->child_count; i++) {
        operand weight = etho_compute(b, OP_MAX_F, lower_word(l, of->heads[i].test), constant(0));
        sums[i] = total = i ? etho_compute(b, OP_ADD_F, total, weight) : weight;
    }
    jump_unless(b, OP_GREATER_F, total, constant(0), to.failure);
    /* Rounding could give the total itself, and so a last child of no weight: stay one float below. */
    operand point = etho_compute(b, OP_MULTIPLY_F, etho_draw_unit(l, of->key), total);
    point = etho_compute(b, OP_MIN_F, point, etho_compute(b, OP_SUBTRACT_I, total, constant(1)));
    label children = etho_new_labels(b, of->child_count);
    for (uint32_t i = 0; i + 1 < of->child_count; i++) jump_if(b, OP_LESS_F, point, sums[i], children + i);
    etho_emit_jump(b, children + of->child_count - 1);
    for (uint32_t i = 0; i < of->child_count; i++) {
        etho_bind_label(b, children + i);
        etho_lower_node(l, of->children[i], to);
    }
}

static operand mix_in_if(lowering *l, operand seed, const expr *wanted, operand more, uint32_t salt) {
    builder *b = &l->b;
    operand truth = wanted ? lower_word(l, wanted) : constant(0);
    operand mixed = etho_compute(b, OP_MIX, seed, etho_compute(b, OP_MIX, more, constant(salt)));
    return etho_compute_pick(b, truth, mixed, seed);
}

static operand shuffle_seed(lowering *l, const node *of) {
    if (!of->value) return etho_draw_bits(l, of->key);
    operand seed = etho_compute(&l->b, OP_MIX, lower_word(l, of->value), constant(0x9E3779B9u));
    seed = mix_in_if(l, seed, of->target, etho_cell_at(&l->b, (place){SPACE_ID, 0}), 0x85EBCA6Bu);
    return mix_in_if(l, seed, of->limit, now(), 0xC2B2AE35u);
}

/* Children go in the order of their hashes with a seed. Those all differ, so the order needs no list: the next child
 * is the one whose hash is least past the last one's. */
static operand rank_of(builder *b, operand seed, operand passed, uint32_t index) {
    operand hash = etho_compute(b, OP_MIX, seed, constant(mix_word(index + 1)));
    return etho_compute(b, OP_SUBTRACT_I, hash, passed);
}

void etho_lower_shuffle(lowering *l, node *of, exits to) {
    builder *b = &l->b;
    bool is_sequence = of->form == NODE_SHUFFLE_SEQUENCE;
    if (of->child_count == 0) {
        etho_emit_jump(b, to.failure);
        return;
    }
    operand seed = etho_node_int(l, of, 0, of->can_run, shuffle_seed(l, of));
    operand passed = etho_node_int(l, of, 1, of->can_run, constant(0));
    operand left = etho_node_int(l, of, 2, of->can_run, constant(of->child_count));
    label round = etho_new_label(b), next = etho_new_label(b);
    etho_bind_label(b, round);
    operand least = rank_of(b, seed, passed, 0), chosen = constant(0);
    for (uint32_t i = 1; i < of->child_count; i++) {
        operand rank = rank_of(b, seed, passed, i);
        chosen = etho_compute_pick(b, etho_compute(b, OP_LESS_I, rank, least), constant(i), chosen);
        least = etho_compute(b, OP_MIN_I, least, rank);
    }
    /* Ranks are signed, so the next hash up gets the lowest rank of all. */
    update(b, passed, OP_ADD_I, etho_compute(b, OP_ADD_I, least, constant(0x80000001u)));
    label children = etho_dispatch_index(l, chosen, of->child_count);
    for (uint32_t i = 0; i < of->child_count; i++) {
        etho_bind_label(b, children + i);
        etho_lower_node(l, of->children[i], is_sequence ? on_success(to, next) : on_failure(to, next));
    }
    etho_bind_label(b, next);
    update(b, left, OP_SUBTRACT_I, constant(1));
    jump_if(b, OP_EQUAL_I, left, constant(0), is_sequence ? to.success : to.failure);
    l->fault = to.failure;
    /* A round ranks every child, which only matters to the budget when there are many. */
    if (of->child_count > 16) etho_spend(l, of->source, of->child_count / 16);
    etho_emit_jump(b, round);
    etho_close_loop(b, round);
}
