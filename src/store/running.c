/* Where each old position leads. It goes on if every node on the way to it survives and has its values; else the
 * nearest node above that does starts again. */
#include "store/migration.h"
#include "store/timelines.h"

static const outline *partner(const owner_map *in, const outline *node) { return partner_of(&in->partners, node); }

static bool needs_all(const outline *parallel) { return parallel->number == parallel->child_count; }

/* Such a parallel has ended only children of one outcome, so it can count them again. */
static bool can_recount(const outline *old, const outline *fresh) {
    return old->form == NODE_PARALLEL &&
           ((needs_all(old) && needs_all(fresh)) || (old->number == 1 && fresh->number == 1));
}

static bool same_children(const owner_map *in, const outline *old, const outline *fresh) {
    if (old->child_count != fresh->child_count || old->number != fresh->number) return false;
    for (uint32_t i = 0; i < old->child_count; i++) {
        const outline *was = &old->children[i], *is = &fresh->children[i];
        if (partner(in, was) != is || was->head != is->head) return false;
        if (old->form == NODE_PARALLEL && was->can_run != is->can_run) return false;
    }
    return true;
}

static bool gains_local(const owner_map *in, const outline *old, const outline *fresh) {
    for (const outline *each = fresh->parent->children; fresh->parent->form == NODE_SEQUENCE && each < fresh; each++) {
        bool binds = each->form == NODE_LET || (each->form == NODE_WAIT_FOR && each->local_count);
        if (binds && (!partner(in, each) || partner(in, each) > old)) return true;
    }
    return false;
}

static bool survives(const migration *it, const owner_map *in, const outline *old) {
    const outline *fresh = partner(in, old);
    if (!fresh || !fresh->can_run || gains_local(in, old, fresh)) return false;
    switch (old->form) {
    case NODE_CLAIM: return it->journey != JOURNEY_IN;
    case NODE_PARALLEL: return can_recount(old, fresh) || same_children(in, old, fresh);
    case NODE_TIMELINE: return etho_has_fixed_schedule(fresh) || same_children(in, old, fresh);
    case NODE_HOST:
    case NODE_SHUFFLE_SEQUENCE:
    case NODE_SHUFFLE_FALLBACK: return same_children(in, old, fresh);
    default: return true;
    }
}

/* By key while that still means the same, as blocks of circuits that are used twice share their names. */
static bool find_old_local(const outline *old, const outline *fresh, uint32_t *which) {
    const outline_local *wanted = &fresh->locals[*which];
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < *which; i++) earlier += fresh->locals[i].name == wanted->name;
    for (*which = 0; *which < old->local_count; ++*which) {
        const outline_local *each = &old->locals[*which];
        if (old->key == fresh->key ? each->key == wanted->key : each->name == wanted->name && !earlier--) return true;
    }
    return false;
}

/* What a new slot was called before the edit. False if it was not there. */
static bool old_meaning(const owner_map *in, uint64_t key, meaning *old) {
    const meaning *fresh = slot_meaning(&in->after, key);
    if (!fresh) return false;
    *old = *fresh;
    old->node = partner(in, fresh->node);
    return old->node && (old->sort != MEANS_LOCAL || find_old_local(old->node, fresh->node, &old->which));
}

static void take_from(migration *it, word_map *map, uint32_t word, value_type from, value_type to) {
    map->from = word;
    map->how = etho_conversion(it, from, to);
    map->has_source = map->how.possible && !map->how.narrows && !map->how.may_miss;
}

static const slot *slot_for(const position *at, meaning wanted) {
    uint64_t key = etho_meaning_key(&wanted);
    const slot *found = at->innermost;
    while (found && found->key != key) found = found->outer;
    return found;
}

/* False if the old timeline did not need to know its age. */
static bool map_retimed(const position *old, const outline *timeline, const meaning *means, word_map *map) {
    const slot *age = slot_for(old, (meaning){.sort = MEANS_NUMBER, .which = TIMELINE_AGE, .node = timeline});
    const slot *clock = slot_for(old, (meaning){.sort = MEANS_NUMBER, .which = TIMELINE_CLOCK, .node = timeline});
    if (!age || !clock) return false;
    *map = (word_map){.to = map->to, .retimed = means, .from = age->word, .from_clock = clock->word};
    return true;
}

/* False if it needs a value and has none. The strands that go on are written later, over these constants. */
static bool map_slot(migration *it, const owner_map *in, const position *old, const slot *fresh, word_map *map) {
    const meaning *means = slot_meaning(&in->after, fresh->key);
    meaning was;
    bool existed = old_meaning(in, fresh->key, &was);
    *map = (word_map){.to = fresh->word, .use = etho_slot_use(means), .old_node = existed ? was.node : NULL};
    if (fresh->strand) {
        if (existed && !was.node->can_run && may_end(means->node)) map->constant = STRAND_ENDED;
        return true;
    }
    const outline *timeline = etho_timeline_of(means), *earlier = timeline ? partner(in, timeline) : NULL;
    if (earlier && !same_children(in, earlier, timeline)) return map_retimed(old, earlier, means, map);
    const slot *source = existed ? slot_for(old, was) : NULL;
    if (source) take_from(it, map, source->word, source->type, fresh->type);
    if (map->use == USE_ROUND_TICK) map->constant = (uint32_t)it->to->tick;
    return map->has_source || map->use == USE_ROUND_TICK || map->use == USE_STATE || map->use == USE_TALLY;
}

static bool lead_to(migration *it, const strand_map *in, const position *old, const meaning *target,
                    position_map *map) {
    const position *fresh = &in->to->positions[target->number - 1];
    uint32_t count = 0;
    for (const slot *each = fresh->innermost; each; each = each->outer) count++;
    word_map *slots = ARENA_NEW(&it->memory, word_map, count), *next = slots;
    for (const slot *each = fresh->innermost; each; each = each->outer) {
        if (!slots || !map_slot(it, in->owner, old, each, next++)) return false;
    }
    *map = (position_map){.to = target->number, .slots = slots, .slot_count = count};
    return true;
}

static const meaning *new_position(const strand_map *in, meaning old) {
    old.node = partner(in->owner, old.node);
    const meaning *found = old.node ? position_meaning(&in->owner->after, etho_meaning_key(&old)) : NULL;
    return found && found->strand == in->to ? found : NULL;
}

static void map_strands(migration *it, const strand_map *in, const position *old, position_map *map) {
    owner_map *of = in->owner;
    const position *fresh = &in->to->positions[map->to - 1];
    for (const slot *each = old->innermost; each && each->strand; each = each->outer) map->strand_count++;
    map->strands = ARENA_NEW(&it->memory, strand_map, map->strand_count);
    if (!map->strands) map->strand_count = 0;
    const slot *each = old->innermost;
    for (uint32_t i = map->strand_count; i--; each = each->outer) {
        const outline *root = slot_meaning(&of->before, each->key)->node, *heir = partner(of, root);
        uint64_t key = heir ? etho_meaning_key(&(meaning){.sort = MEANS_STRAND, .node = heir}) : 0;
        const slot *same = heir ? fresh->innermost : NULL;
        while (same && same->key != key) same = same->outer;
        map->strands[i] = (strand_map){of, each->strand, same ? same->strand : NULL, root, NULL};
    }
}

/* The outermost node on the way to a position that does not survive, or NULL. */
static const outline *first_lost(const migration *it, const strand_map *in, const meaning *at) {
    const outline *lost = NULL;
    for (const outline *each = at->node; each != in->root->parent; each = each->parent) {
        bool has_ended = each == at->node && at->sort == MEANS_ENDED;
        if (has_ended ? !partner(in->owner, each) : !survives(it, in->owner, each)) lost = each;
    }
    return lost;
}

static void resolve(migration *it, const strand_map *in, const position *old, position_map *map) {
    const meaning *at = position_meaning(&in->owner->before, old->key);
    *map = (position_map){.cut = in->root};
    if (!in->to || !at) return;
    const outline *lost = first_lost(it, in, at);
    const meaning *target = lost ? NULL : new_position(in, *at);
    if (target && lead_to(it, in, old, target, map)) {
        map_strands(it, in, old, map);
        if (can_recount(at->node, target->node)) map->recounted = &in->to->positions[map->to - 1];
        return;
    }
    if (lost == in->root) return;
    const outline *again = lost ? lost->parent : at->node;
    /* A state whose body no longer waits cannot be entered from outside, so it counts as done. */
    if (lost && again->form == NODE_MACHINE && partner(in->owner, lost) && !partner(in->owner, lost)->can_run) {
        target = new_position(in, (meaning){.sort = MEANS_ENDED, .node = lost});
        if (target && lead_to(it, in, old, target, map)) {
            map->cut = lost;
            return;
        }
    }
    for (; again != in->root; again = again->parent) {
        target = new_position(in, (meaning){.sort = MEANS_STARTING, .node = again});
        it->wants_starts |= again->child_count && !in->owner->to->unit->program->origin.restartable;
        if (target && lead_to(it, in, old, target, map)) break;
    }
    map->cut = again;
}

const position_map *etho_map_position(migration *it, strand_map *in, uint32_t number) {
    if (!in->positions) in->positions = ARENA_NEW(&it->memory, position_map *, in->from->position_count);
    position_map *made = in->positions ? ARENA_NEW(&it->memory, position_map, 1) : NULL;
    if (!made) return NULL;
    resolve(it, in, &in->from->positions[number - 1], made);
    return in->positions[number - 1] = made;
}

static void map_kept(migration *it, owner_map *of) {
    const owner *old = of->from->owner, *fresh = of->to->owner;
    for (uint32_t i = 0, next = 0; i < fresh->kept_count; i++) {
        meaning was;
        of->kept[i].to = fresh->kept[i].word;
        if (!old_meaning(of, fresh->kept[i].key, &was)) continue;
        of->kept[i].use = etho_slot_use(&was);
        for (uint32_t tried = 0; tried < old->kept_count; tried++) {
            const kept_slot *each = &old->kept[next++ % old->kept_count];
            if (each->key != etho_meaning_key(&was)) continue;
            take_from(it, &of->kept[i], each->word, each->type, fresh->kept[i].type);
            of->kept[i].has_source = of->kept[i].how.possible;
            break;
        }
    }
}

/* The members that can run have the outermost strands, in order. */
static const strand *strand_of_member(const owner *in, const outline *member) {
    uint32_t index = 0;
    if (!member || !member->can_run) return NULL;
    for (const outline *each = in->outline->children; each < member; each++) index += each->can_run;
    return &in->strands[index];
}

bool etho_map_running(migration *it, owner_map *of) {
    if (of->strands || it->memory.failed) return !it->memory.failed;
    const etho_allocator *allocator = &it->memory.allocator;
    const owner *old = of->from->owner, *fresh = of->to->owner;
    of->kept = ARENA_NEW(&it->memory, word_map, fresh->kept_count);
    of->strands = ARENA_NEW(&it->memory, strand_map, old->strand_count);
    it->memory.failed = it->memory.failed || !etho_meanings_open(&of->before, allocator, old) ||
                        !etho_meanings_open(&of->after, allocator, fresh) ||
                        !etho_match(allocator, &of->partners, old->outline, fresh->outline);
    if (it->memory.failed) return false;
    map_kept(it, of);
    for (uint32_t i = 0, count = 0; i < old->outline->child_count; i++) {
        const outline *member = &old->outline->children[i];
        if (!member->can_run) continue;
        of->strands[count] =
            (strand_map){of, &old->strands[count], strand_of_member(fresh, partner(of, member)), member, NULL};
        count++;
    }
    return !it->memory.failed;
}
