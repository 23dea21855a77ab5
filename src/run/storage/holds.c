#include "run/storage/holds.h"

static void drop_bequest(const etho_allocator *allocator, bequest *it) {
    if (!reference_drop(&it->references)) return;
    etho_release(allocator, it->block, it->bytes);
    etho_release(allocator, it, sizeof *it);
}

void etho_hold_release(etho_column_hold *hold) {
    if (!hold || !reference_drop(&hold->references)) return;
    etho_allocator allocator = hold->allocator;
    if (hold->memory) drop_bequest(&allocator, hold->memory);
    etho_release(&allocator, hold->wide, hold->count * sizeof(uint64_t));
    etho_release(&allocator, hold, sizeof *hold);
}

static void end_hold(etho_world *world, size_t index) {
    etho_column_hold *ended = world->holds.items[index];
    world->holds.items[index] = world->holds.items[--world->holds.count];
    ended->segment = NULL;
    etho_hold_release(ended);
}

bool etho_hold_is_current(const etho_column_hold *it) {
    const table *in = it->segment->table;
    if (segment_row_count(in->own) != it->count) return false;
    for (size_t word = 0; it->count < in->count && word < bit_words(it->count); word++) {
        if (in->own->rows[word] != range_bits(word, 0, it->count)) return false;
    }
    return true;
}

bool etho_has_current_hold(const etho_world *world, const table *of) {
    for (size_t i = 0; i < world->holds.count; i++) {
        if (world->holds.items[i]->segment->table == of && etho_hold_is_current(world->holds.items[i])) return true;
    }
    return false;
}

etho_column_hold *etho_hold_find(const etho_world *world, const segment *in, const variable *of) {
    for (size_t i = 0; i < world->holds.count; i++) {
        if (world->holds.items[i]->segment == in && world->holds.items[i]->variable == of) return world->holds.items[i];
    }
    return NULL;
}

static bequest *share_bequest(etho_world *world, const segment *of) {
    bequest *it = NULL;
    for (size_t i = 0; !it && i < world->holds.count; i++) {
        if (world->holds.items[i]->segment == of) it = world->holds.items[i]->memory;
    }
    if (!it) it = etho_allocate_zeroed(&world->allocator, sizeof *it);
    if (it) reference_keep(&it->references);
    return it;
}

etho_column_hold *etho_hold_create(etho_world *world, segment *in, const variable *of, uint32_t count) {
    if (!RESERVE(&world->allocator, world->holds, world->holds.count + 1)) return NULL;
    etho_column_hold *made = etho_allocate(&world->allocator, sizeof *made);
    if (!made) return NULL;
    *made = (etho_column_hold){{1}, in, of, count, share_bequest(world, in), NULL, world->allocator};
    if (made->memory) return world->holds.items[world->holds.count++] = made;
    etho_hold_release(made);
    return NULL;
}

/* Moving a segment ends other holds too, so the list is begun again. */
static bool end_holds(etho_world *world, const table *outdated_of) {
    for (size_t i = 0; i < world->holds.count;) {
        etho_column_hold *each = world->holds.items[i];
        if (outdated_of && (each->segment->table != outdated_of || etho_hold_is_current(each))) {
            i++;
        } else if (each->wide || counter_get(&each->references) == 1) {
            end_hold(world, i);
        } else {
            if (!etho_segment_move(world, each->segment)) return false;
            i = 0;
        }
    }
    return true;
}

bool etho_holds_end_outdated(etho_world *world, const table *of) { return end_holds(world, of); }
bool etho_holds_end_all(etho_world *world) { return end_holds(world, NULL); }

bool etho_holds_inherit(etho_world *world, const segment *from, size_t bytes) {
    bool is_held = false;
    for (size_t i = world->holds.count; i--;) {
        etho_column_hold *each = world->holds.items[i];
        if (each->segment != from) continue;
        is_held = true;
        each->memory->block = from->block;
        each->memory->bytes = bytes;
        end_hold(world, i);
    }
    return is_held;
}
