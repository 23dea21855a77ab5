/* The numbers of a node's slots are those that src/lower gives them. */
#include "store/meanings.h"

#include "program/host.h"

enum { NUMBERS_OF_A_NODE = 3, STATE_ENDINGS = 2, SHUFFLE_LEFT = 2 };

uint64_t etho_meaning_key(const meaning *of) {
    const outline *node = of->node;
    switch (of->sort) {
    case MEANS_STARTING: return start_key(node->key);
    case MEANS_ENDED:
    case MEANS_NUMBER: return hash_add(node->key, of->which);
    case MEANS_LOCAL: return node->locals[of->which].key;
    case MEANS_STRAND: return hash_add(node->parent->key, node->key);
    default: return node->key;
    }
}

slot_use etho_slot_use(const meaning *of) {
    node_form form = of ? of->node->form : NODE_SEQUENCE;
    if (of && of->sort == MEANS_KEPT) return form == NODE_COOLDOWN ? USE_COOLDOWN : USE_VALUE;
    if (!of || of->sort != MEANS_NUMBER) return USE_VALUE;
    if (of->node->parent->form == NODE_TIMELINE) return of->which == ENTRY_DUE ? USE_TICK : USE_VALUE;
    switch (form) {
    case NODE_WAIT:
    case NODE_TIMEOUT: return USE_TICK;
    case NODE_TIMELINE: return of->which == TIMELINE_CLOCK ? USE_TICK : USE_VALUE;
    case NODE_LOOP: return USE_ROUND_TICK;
    case NODE_MACHINE: return USE_STATE;
    case NODE_PARALLEL: return USE_TALLY;
    case NODE_FOR_LIST: return of->which ? USE_VALUE : USE_LIST_INDEX;
    case NODE_SHUFFLE_SEQUENCE:
    case NODE_SHUFFLE_FALLBACK: return of->which == SHUFFLE_LEFT ? USE_CHILDREN_LEFT : USE_VALUE;
    default: return USE_VALUE;
    }
}

static void add(meanings *to, meaning_sort sort, const outline *node, uint32_t first, uint32_t count) {
    key_map *map = sort <= MEANS_ENDED ? &to->positions : &to->slots;
    for (uint32_t which = first; which < first + count; which++) {
        meaning *made =
            etho_arena_copy(&to->memory, &(meaning){.sort = sort, .which = which, .node = node}, sizeof *made);
        if (!made || !etho_key_put(&to->memory.allocator, map, etho_meaning_key(made), made)) to->memory.failed = true;
    }
}

static void add_node(meanings *to, const outline *node) {
    node_form form = node->form, above = node->parent->form;
    add(to, MEANS_LOCAL, node, 0, node->local_count);
    add(to, MEANS_KEPT, node, 0, form == NODE_ONCE || form == NODE_COOLDOWN || form == NODE_TAKE || form == NODE_CLAIM);
    if (above == NODE_TIMELINE) add(to, MEANS_NUMBER, node, ENTRY_EVERY, NUMBERS_OF_A_NODE);
    if (above == NODE_MACHINE) add(to, MEANS_ENDED, node, 0, STATE_ENDINGS);
    for (uint32_t i = 0; i < node->child_count; i++) add_node(to, &node->children[i]);
    if (!node->can_run) return;
    add(to, MEANS_RUNNING, node, 0, form != NODE_SEQUENCE);
    add(to, MEANS_STARTING, node, 0, node->child_count != 0);
    add(to, MEANS_STRAND, node, 0, form_forks(above));
    /* The key of a number is also that of a child, which matters only where the child keeps something. */
    if (form == NODE_HOST)
        add(to, MEANS_NUMBER, node, 0, HOST_WORDS + node->argument_count);
    else if (form != NODE_SEQUENCE && form != NODE_ONCE)
        add(to, MEANS_NUMBER, node, 0, NUMBERS_OF_A_NODE);
}

/* The strands under a position are its innermost slots. */
static void number_positions(meanings *in, const strand *of) {
    for (uint32_t i = 0; i < of->position_count; i++) {
        meaning *known = key_get(&in->positions, of->positions[i].key);
        if (known) known->strand = of;
        if (known) known->number = i + 1;
        for (const slot *each = of->positions[i].innermost; each && each->strand; each = each->outer)
            number_positions(in, each->strand);
    }
}

bool etho_meanings_open(meanings *it, const etho_allocator *allocator, const owner *of) {
    *it = (meanings){.memory.allocator = *allocator};
    for (uint32_t i = 0; of->outline && i < of->outline->child_count; i++) add_node(it, &of->outline->children[i]);
    for (uint32_t i = 0; i < of->strand_count; i++) number_positions(it, &of->strands[i]);
    return !it->memory.failed;
}

void etho_meanings_close(meanings *it) {
    etho_key_map_free(&it->memory.allocator, &it->positions);
    etho_key_map_free(&it->memory.allocator, &it->slots);
    etho_arena_free(&it->memory);
}
