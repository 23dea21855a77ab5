/* At each freeze, copies the populations that queries look at into their crowds. No snapshot holds those, so a world
 * that was loaded lists them again, from its frozen columns. */
#include "run/space/searches.h"

static void free_unit_space(const etho_allocator *allocator, unit_space *it) {
    if (!it) return;
    for (size_t i = 0; i < it->crowd_count; i++) etho_census_free(&it->crowds[i], allocator);
    for (size_t i = 0; i < it->search_count; i++) ARRAY_FREE(allocator, it->ahead[i].words);
    arena storage = it->storage;
    etho_arena_free(&storage);
}

void etho_crowds_free(etho_world *world) {
    for (size_t i = 0; i < world->searching.count; i++) free_unit_space(&world->allocator, world->searching.items[i]);
    ARRAY_FREE(&world->allocator, world->searching);
}

unit_space *etho_unit_space(const etho_world *world, const unit *of) {
    unit_space *found = of->slot < world->searching.count ? world->searching.items[of->slot] : NULL;
    return found && found->handle == of->handle ? found : NULL;
}

static bool add_unit_space(etho_world *world, const unit *of) {
    while (world->searching.count <= of->slot)
        if (!PUSH(&world->allocator, world->searching, NULL)) return false;
    arena storage = {.allocator = world->allocator};
    size_t crowd_count = of->program->crowds.count, search_count = of->program->searches.count;
    unit_space *made = ARENA_NEW(&storage, unit_space, 1);
    census *crowds = ARENA_NEW(&storage, census, crowd_count);
    answers *ahead = ARENA_NEW(&storage, answers, search_count);
    if (!made || !crowds || !ahead) {
        etho_arena_free(&storage);
        return false;
    }
    *made = (unit_space){of->handle, storage, crowds, ahead, crowd_count, search_count, 0};
    for (size_t i = 0; i < search_count; i++) counter_set(&ahead[i].asked, INT32_MAX);
    free_unit_space(&world->allocator, world->searching.items[of->slot]);
    world->searching.items[of->slot] = made;
    return true;
}

static uint32_t frozen_members(const segment *of) {
    uint32_t count = 0;
    for (size_t word = 0; word < bit_words(of->table->count); word++)
        count += bit_count(of->frozen_rows[word] & of->table->ids.frozen_rows[word]);
    return count;
}

static uint64_t crowd_bytes(const unit *in, const crowd_plan *plan, bool frozen) {
    enum { PLACE_BYTES = 68, SHAPE_BYTES = 28, WORD_BYTES = 8 };
    uint64_t agents = 0;
    for (const segment *each = link_of_owner(in, plan->population)->segments; each; each = each->next)
        agents += !each->table->slot ? 0 : frozen ? frozen_members(each) : segment_row_count(each);
    return agents * (PLACE_BYTES + (plan->reach == REACH_TOUCHING ? SHAPE_BYTES : WORD_BYTES * plan->words.count));
}

/* Older programs must come first, so that they have the first claim on the world's memory. */
static void list_unit(etho_world *world, const unit *in, bool frozen, unit_space *it) {
    etho_forget_summaries(world);
    for (size_t i = 0; i < it->search_count; i++) it->ahead[i].fresh = false;
    it->spare_bytes = MIN(in->limits.memory_bytes, world->spare_grid_bytes);
    for (size_t i = 0; i < it->crowd_count; i++) {
        const crowd_plan *plan = in->program->crowds.items[i];
        census *each = &it->crowds[i];
        uint64_t bytes = crowd_bytes(in, plan, frozen);
        if (bytes > it->spare_bytes) {
            etho_census_free(each, &world->allocator);
            *each = (census){.lacks_room = true};
        } else {
            each->lacks_room = false;
            it->spare_bytes -= bytes;
            world->spare_grid_bytes -= bytes;
            granted(world, etho_list_crowd(world, in, plan, frozen, each));
        }
    }
}

void etho_freeze_crowds(etho_world *world) {
    for (const unit *each = world->newest; each && world->searching_order != world->next_order; each = each->older) {
        if (each->program->searches.count && !etho_unit_space(world, each) &&
            !granted(world, add_unit_space(world, each)))
            return;
    }
    world->searching_order = world->next_order;
    for (size_t slot = 0; world->searching.count && slot < world->tables.count; slot++) {
        table *each = world->tables.items[slot];
        if (!each) continue;
        each->frozen_count = each->own ? segment_row_count(each->own) : 0;
        if (each->own && each->count)
            memcpy(each->ids.frozen_rows, each->own->rows, bit_words(each->count) * sizeof(uint64_t));
    }
    for (size_t slot = 0; slot < world->searching.count; slot++) {
        const unit *in = world->units.items[slot].unit;
        if (in && etho_unit_space(world, in)) continue;
        free_unit_space(&world->allocator, world->searching.items[slot]);
        world->searching.items[slot] = NULL;
    }
    world->spare_grid_bytes = world->base->limits.memory_bytes;
    for (const unit *each = world->base; each && world->searching.count; each = each->newer) {
        unit_space *it = etho_unit_space(world, each);
        if (it) list_unit(world, each, false, it);
    }
}

/* NULL if none was added since then. */
static const unit *oldest_added_since(const etho_world *world, uint64_t order) {
    const unit *oldest = NULL;
    for (const unit *each = world->newest; each; each = each->older) {
        if (each->program->owners.count && each->owners[0]->order <= order) break;
        oldest = each;
    }
    return oldest;
}

static void count_frozen_rows(etho_world *world) {
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        table *each = world->tables.items[slot];
        if (each) each->frozen_count = bits_count(each->ids.frozen_rows, each->count);
    }
}

void etho_recall_crowds(etho_world *world) {
    if (world->searching_order == world->next_order) return;
    bool was_loaded = !world->searching_order;
    const unit *first = oldest_added_since(world, world->searching_order);
    world->searching_order = world->next_order;
    if (was_loaded) {
        count_frozen_rows(world);
        world->spare_grid_bytes = world->base->limits.memory_bytes;
    }
    for (const unit *each = first; each; each = each->newer) {
        if (!each->program->searches.count) continue;
        if (!was_loaded && !world->searching.count) count_frozen_rows(world); /* Freezes have not kept the counts. */
        if (!etho_unit_space(world, each) && !granted(world, add_unit_space(world, each))) return;
        list_unit(world, each, true, etho_unit_space(world, each));
    }
}

static bool watch_variable(etho_world *world, const unit *in, const variable *read) {
    uint32_t word;
    return !read || etho_watch(world, link_of_owner(in, read->owner), read, &word);
}

static bool watch_crowd(etho_world *world, const unit *in, const crowd_plan *plan) {
    bool sound = etho_watch(world, link_of_owner(in, plan->population), NULL, NULL);
    body_part last = plan->reach == REACH_TOUCHING ? BODY_SOLID : BODY_POS;
    for (body_part part = BODY_POS; sound && plan->reach != REACH_ALL && part <= last; part++)
        sound = watch_variable(world, in, in->program->space.body[part]);
    for (size_t i = 0; sound && i < plan->words.count; i++)
        sound = watch_variable(world, in, plan->words.items[i].variable);
    return sound;
}

static bool watch_routine(etho_world *world, const unit *in, const routine *code) {
    for (uint32_t i = 0; code && i < code->site_count; i++) {
        const search_plan *search = code->sites[i]->search;
        if (search && !watch_crowd(world, in, in->program->crowds.items[search->crowd])) return false;
    }
    return true;
}

bool etho_watch_crowds(etho_world *world, const unit *in) {
    bool sound = true;
    for (size_t i = 0; in->program->searches.count && i < in->program->owners.count; i++) {
        const owner *of = in->program->owners.items[i];
        for (int at = AT_ABORT; sound && at < MOMENT_COUNT; at++) sound = watch_routine(world, in, of->routines[at]);
        for (uint32_t k = 0; sound && k < of->handler_count; k++)
            sound = watch_routine(world, in, of->handlers[k].routine);
    }
    return sound;
}
