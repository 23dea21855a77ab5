/* A diff of two outlines. Children that are unchanged at either end are paired first, then those that are unmistakable
 * wherever they have moved, and the rest by the best alignment that keeps their order. */
#include "store/match.h"

#include "base/bits.h"

enum { MAX_TABLE_CELLS = 1 << 22, UNCHANGED_SCORE = 100, SHARED_TEXT_SCORE = 30, SAME_LINE_SCORE = 8, RUNS_SCORE = 4 };

typedef struct matcher {
    const etho_allocator *allocator;
    key_map *partners;
    bool failed;
} matcher;

typedef struct siblings {
    const outline *first;
    size_t count;
} siblings;

static bool may_pair(const outline *one, const outline *other) {
    return one->form == other->form && one->label == other->label;
}

static bool is_unchanged(const outline *one, const outline *other) {
    return may_pair(one, other) && one->content == other->content;
}

static void pair(matcher *it, const outline *before, const outline *after) {
    it->failed |= !etho_key_put(it->allocator, it->partners, (uintptr_t)before, (void *)after) ||
                  !etho_key_put(it->allocator, it->partners, (uintptr_t)after, (void *)before);
}

/* A state is known by its name. NULL unless exactly one of them is like the node. */
static const outline *only_like(const outline *node, siblings among) {
    const outline *found = NULL;
    for (const outline *each = among.first; each < among.first + among.count; each++) {
        if (node->parent->form == NODE_MACHINE ? !may_pair(node, each) : !is_unchanged(node, each)) continue;
        if (found) return NULL;
        found = each;
    }
    return found;
}

static uint32_t score(const matcher *it, const outline *before, const outline *after) {
    const outline *known = partner_of(it->partners, before);
    if (known || partner_of(it->partners, after)) return known == after ? UNCHANGED_SCORE : 0;
    if (!may_pair(before, after)) return 0;
    if (is_unchanged(before, after)) return UNCHANGED_SCORE;
    return 1 + SAME_LINE_SCORE * (before->own == after->own) + RUNS_SCORE * (before->can_run == after->can_run) +
           SHARED_TEXT_SCORE * bit_count(before->sketch & after->sketch) / bit_count(before->sketch | after->sketch);
}

/* Cell (i, k) holds the best total for the siblings from i and from k on. */
static void align(matcher *it, siblings before, siblings after) {
    size_t width = after.count + 1, bytes = (before.count + 1) * width * sizeof(uint32_t);
    uint32_t *best = etho_allocate_zeroed(it->allocator, bytes);
    it->failed |= !best;
    if (!best) return;
    for (size_t i = before.count; i--;) {
        for (size_t k = after.count; k--;) {
            uint32_t *cell = best + i * width + k,
                     paired = score(it, before.first + i, after.first + k) + cell[width + 1];
            *cell = MAX(paired, MAX(cell[1], cell[width]));
        }
    }
    for (size_t i = 0, k = 0; i < before.count && k < after.count;) {
        const uint32_t *cell = best + i * width + k;
        uint32_t gained = score(it, before.first + i, after.first + k);
        if (gained && *cell == gained + cell[width + 1])
            pair(it, before.first + i++, after.first + k++);
        else if (*cell == cell[width])
            i++;
        else
            k++;
    }
    etho_release(it->allocator, best, bytes);
}

static void pair_by_place(matcher *it, siblings before, siblings after) {
    for (size_t i = 0; i < MIN(before.count, after.count); i++) {
        if (may_pair(before.first + i, after.first + i)) pair(it, before.first + i, after.first + i);
    }
}

static void pair_lists(matcher *it, siblings before, siblings after) {
    for (; before.count && after.count && is_unchanged(before.first, after.first); before.count--, after.count--)
        pair(it, before.first++, after.first++);
    while (before.count && after.count && is_unchanged(before.first + before.count - 1, after.first + after.count - 1))
        pair(it, before.first + --before.count, after.first + --after.count);
    if (!before.count || !after.count) return;
    if ((uint64_t)MAX(before.count, after.count) * before.count > MAX_TABLE_CELLS) {
        pair_by_place(it, before, after);
        return;
    }
    for (const outline *each = before.first; each < before.first + before.count; each++) {
        const outline *moved = only_like(each, after);
        if (moved && only_like(moved, before)) pair(it, each, moved);
    }
    align(it, before, after);
}

/* As opposed to a body and an `else`, whose places tell what they are. */
static bool has_list(node_form form) {
    return form != NODE_TIMEOUT && form != NODE_COOLDOWN && form != NODE_FINALLY && form != NODE_CHANCE &&
           form != NODE_TAKE && form != NODE_CLAIM;
}

static void match_children(matcher *it, const outline *before, const outline *after) {
    siblings old = {before->children, before->child_count}, fresh = {after->children, after->child_count};
    if (!old.count || !fresh.count) return;
    (has_list(before->form) ? pair_lists : pair_by_place)(it, old, fresh);
    for (size_t i = 0; i < old.count && !it->failed; i++) {
        const outline *partner = partner_of(it->partners, old.first + i);
        if (partner) match_children(it, old.first + i, partner);
    }
}

bool etho_match(const etho_allocator *allocator, key_map *partners, const outline *before, const outline *after) {
    matcher it = {allocator, partners, false};
    pair(&it, before, after);
    match_children(&it, before, after);
    return !it.failed;
}
