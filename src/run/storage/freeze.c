/* Frozen copies of what others can read, and of nothing else. */
#include "run/space/fields.h"
#include "run/space/searches.h"

/* Of a list, only as many as the longest uses. */
static uint32_t words_in_use(const segment *of, const variable *read, uint32_t first, uint32_t end) {
    if (!read->type.capacity) return type_words(read->type);
    const uint32_t *lengths = segment_column(of, read->word);
    uint32_t longest = 0;
    for (uint32_t row = first; row < end; row++) longest = MAX(longest, lengths[row]);
    return 1 + MIN(longest, read->type.capacity) * sort_words(read->type.sort);
}

void etho_freeze_variables(segment *of, uint32_t first, uint32_t end) {
    for (size_t i = 0; i < of->link->watches.count; i++) {
        const watch *each = &of->link->watches.items[i];
        for (uint32_t word = 0, words = words_in_use(of, each->variable, first, end); word < words; word++) {
            memcpy(segment_column(of, each->frozen_word + word) + first,
                   segment_column(of, each->variable->word + word) + first, (end - first) * sizeof(uint32_t));
        }
    }
}

/* Those destroyed earlier in the tick keep what they showed before. */
static void freeze_living(segment *of) {
    const table *in = of->table;
    for (size_t word = 0; word < bit_words(in->count); word++) {
        of->frozen_rows[word] = of->rows[word] | (of->frozen_rows[word] & ~in->own->rows[word]);
    }
    for (uint32_t first = 0, end = 0; first < in->count; first = ++end) {
        while (end < in->count && is_alive(in, end)) end++;
        etho_freeze_variables(of, first, end);
    }
}

static void freeze_segment(segment *of) {
    const table *in = of->table;
    if (!in->count) return;
    if (in->has_destroyed) {
        freeze_living(of);
        return;
    }
    memcpy(of->frozen_rows, of->rows, bit_words(in->count) * sizeof(uint64_t));
    etho_freeze_variables(of, 0, in->count);
}

void etho_freeze_uniforms(etho_world *world) {
    const segment *own = world->tables.items[0]->own;
    if (world->searching.count) etho_forget_summaries(world);
    copy_words(world->uniforms + UNIFORM_WORLD, 1, own->words, own->stride, own->link->owner->variable_words);
}

void etho_freeze_world_table(etho_world *world) {
    const table *itself = world->tables.items[0];
    for (size_t i = 0; i < itself->members.count; i++) {
        if (itself->members.items[i]->link->watched_index) freeze_segment(itself->members.items[i]);
    }
    etho_freeze_uniforms(world);
    etho_prepare_space(world);
}

void etho_prepare_space(etho_world *world) {
    if (world->fields) etho_freeze_fields(world, true);
    if (world->searching.count) etho_search_ahead(world);
}

void etho_freeze(etho_world *world) {
    for (size_t i = 0; i < world->watched.count; i++) {
        for (segment *each = world->watched.items[i]->segments; each; each = each->next) freeze_segment(each);
    }
    etho_freeze_uniforms(world);
    if (world->fields) etho_freeze_fields(world, world->tick == 0);
    if (world->searching.count || world->searching_order != world->next_order) etho_freeze_crowds(world);
}

static bool add_watch(etho_world *world, owner_link *link, const variable *read) {
    uint32_t words = type_words(read->type);
    for (segment *each = link->segments; each; each = each->next) {
        if (!etho_segment_resize(world, each, link->columns + words, 0)) return false;
        for (uint32_t row = 0; row < each->table->count; row++) {
            copy_words(segment_column(each, link->columns) + row, each->stride, segment_column(each, read->word) + row,
                       each->stride, words);
        }
    }
    if (!PUSH(&world->allocator, link->watches, (watch){read, link->columns})) return false;
    link->columns += words;
    return true;
}

bool etho_watch(etho_world *world, owner_link *link, const variable *read, uint32_t *frozen_word) {
    if (!link->watched_index) {
        if (!PUSH(&world->allocator, world->watched, link)) return false;
        link->watched_index = (uint32_t)world->watched.count;
        for (segment *each = link->segments; each; each = each->next) freeze_segment(each);
    }
    if (!read) return true;
    size_t at = 0;
    while (at < link->watches.count && link->watches.items[at].variable != read) at++;
    if (at == link->watches.count && !add_watch(world, link, read)) return false;
    *frozen_word = link->watches.items[at].frozen_word;
    return true;
}

void etho_unwatch(etho_world *world, owner_link *link) {
    if (!link->watched_index) return;
    owner_link *moved = world->watched.items[--world->watched.count];
    world->watched.items[link->watched_index - 1] = moved;
    moved->watched_index = link->watched_index;
    ARRAY_FREE(&world->allocator, link->watches);
}
