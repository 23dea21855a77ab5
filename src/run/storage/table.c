/* Making and growing tables and their segments, within the limits on memory. */
#include "base/prefetch.h"
#include "run/budget.h"
#include "run/storage/holds.h"

enum { PADDED_FROM = 256, MAX_ROWS = INT32_MAX - ROW_GROUP };

/* An odd number of cache lines between columns spreads them over all the cache's sets. */
static size_t stride_for(uint32_t capacity) {
    return capacity < PADDED_FROM ? capacity : capacity + CACHE_LINE / sizeof(uint32_t);
}

static size_t bits_bytes(uint32_t capacity) { return 2 * bit_words(capacity) * sizeof(uint64_t); }

static uint64_t block_bytes(uint32_t columns, uint32_t capacity) {
    if (!capacity) return 0;
    uint64_t slack = capacity > FEW_ROWS ? CACHE_LINE : 0;
    return bits_bytes(capacity) + slack + (uint64_t)columns * stride_for(capacity) * sizeof(uint32_t);
}

static uint32_t capacity_for(uint32_t rows) {
    if (rows > FEW_ROWS) return (rows + ROW_GROUP - 1) / ROW_GROUP * ROW_GROUP;
    return rows <= 2 ? rows : rows <= 4 ? 4 : FEW_ROWS;
}

static bool has_memory(const unit *payer, uint64_t bytes) {
    for (; payer; payer = payer->base) {
        if (payer->memory + bytes > payer->limits.memory_bytes) return false;
    }
    return true;
}

static void release_block(etho_world *world, segment *of) {
    uint64_t bytes = block_bytes(of->columns, of->capacity);
    if (!etho_holds_inherit(world, of, (size_t)bytes)) etho_release(&world->allocator, of->block, (size_t)bytes);
    for (unit *payer = of->payer; payer; payer = payer->base) payer->memory -= bytes;
    etho_plan_forget(world, of->table);
}

static void copy_contents(segment *to, const segment *from) {
    uint32_t rows = from->table->count;
    memcpy(to->rows, from->rows, bit_words(rows) * sizeof(uint64_t));
    memcpy(to->frozen_rows, from->frozen_rows, bit_words(rows) * sizeof(uint64_t));
    for (uint32_t word = 0; word < from->columns; word++) {
        memcpy(segment_column(to, word), segment_column(from, word), rows * sizeof(uint32_t));
    }
}

static bool replace_block(etho_world *world, segment *it, uint32_t columns, uint32_t capacity) {
    segment grown = *it;
    grown.columns = columns;
    grown.capacity = capacity;
    grown.stride = stride_for(capacity);
    uint64_t bytes = block_bytes(columns, capacity);
    if (capacity) {
        grown.block = bytes <= SIZE_MAX / 2 ? etho_allocate_zeroed(&world->allocator, (size_t)bytes) : NULL;
        if (!grown.block) return false;
        grown.rows = grown.block;
        grown.frozen_rows = grown.rows + bit_words(capacity);
        char *words = (char *)grown.block + bits_bytes(capacity);
        grown.words = (uint32_t *)(words + (capacity > FEW_ROWS ? (0 - (uintptr_t)words) % CACHE_LINE : 0));
        if (it->block) copy_contents(&grown, it);
    }
    release_block(world, it);
    for (unit *payer = it->payer; payer; payer = payer->base) payer->memory += bytes;
    *it = grown;
    return true;
}

bool etho_segment_resize(etho_world *world, segment *it, uint32_t columns, uint32_t capacity) {
    if (columns <= it->columns && capacity <= it->capacity) return true;
    return replace_block(world, it, MAX(columns, it->columns), MAX(capacity, it->capacity));
}

bool etho_segment_move(etho_world *world, segment *it) { return replace_block(world, it, it->columns, it->capacity); }

bool etho_table_resize(etho_world *world, table *it, uint32_t rows) {
    if (rows <= it->capacity) return true;
    uint32_t capacity = capacity_for(rows);
    if (!etho_segment_resize(world, &it->ids, 1, capacity)) return false;
    for (size_t i = 0; i < it->segments.count; i++) {
        if (!etho_segment_resize(world, it->segments.items[i], 0, capacity)) return false;
    }
    it->capacity = capacity;
    if (capacity > world->largest_table) {
        world->largest_table = capacity;
        world->workers_fit = false;
    }
    return true;
}

static uint64_t growth_bytes(const table *of, uint32_t rows) {
    uint32_t capacity = capacity_for(rows);
    uint64_t bytes = block_bytes(1, capacity) - block_bytes(1, of->capacity);
    for (size_t i = 0; i < of->segments.count; i++) {
        uint32_t columns = of->segments.items[i]->columns;
        bytes += block_bytes(columns, capacity) - block_bytes(columns, of->capacity);
    }
    return bytes;
}

/* The addons whose behaviours are in the table have no say, or one of them could stop the births of any kind. */
etho_status etho_table_reserve(etho_world *world, table *in, uint32_t more_rows) {
    if (more_rows <= in->capacity - in->count) return ETHO_OK;
    if (more_rows > MAX_ROWS - in->count) return ETHO_ERR_LIMIT;
    uint32_t needed = in->count + more_rows, doubled = MIN(in->capacity * 2, (uint32_t)MAX_ROWS);
    uint32_t spare = doubled > needed ? doubled - needed : 0;
    while (!has_memory(in->kind->unit, growth_bytes(in, needed + spare))) {
        if (!spare) return ETHO_ERR_LIMIT;
        spare /= 4;
    }
    return etho_table_resize(world, in, needed + spare) ? ETHO_OK : ETHO_ERR_MEMORY;
}

etho_status etho_table_match(etho_world *world, table *in, uint32_t capacity) {
    if (capacity <= in->capacity) return ETHO_OK;
    if (capacity > MAX_ROWS + 1u || !has_memory(in->kind->unit, growth_bytes(in, capacity))) return ETHO_ERR_LIMIT;
    return etho_table_resize(world, in, capacity) ? ETHO_OK : ETHO_ERR_MEMORY;
}

void etho_segment_clear(segment *it, uint32_t first, uint32_t end) {
    for (uint32_t word = 0; word < it->columns; word++) {
        memset(segment_column(it, word) + first, 0, (end - first) * sizeof(uint32_t));
    }
    if (is_budget(it->link)) etho_fill_budget(it, first, end);
}

#define INSERT_AT(array, at, item)                                                                         \
    (memmove((array).items + (at) + 1, (array).items + (at), ((array).count++ - (at)) * ITEM_SIZE(array)), \
     (array).items[at] = (item))
#define REMOVE_AT(array, at) \
    memmove((array).items + (at), (array).items + (at) + 1, (--(array).count - (at)) * ITEM_SIZE(array))

/* `asker` must be able to afford it too. */
static etho_status make_segment(etho_world *world, table *in, owner_link *link, const unit *asker, segment **made) {
    *made = find_segment(in, link);
    if (*made) return ETHO_OK;
    unit *payer = link->unit && link->unit->base ? link->unit : in->kind->unit;
    uint64_t bytes = block_bytes(link->columns, in->capacity);
    if (!has_memory(payer, bytes) || !has_memory(asker, bytes)) return ETHO_ERR_LIMIT;
    if (!RESERVE(&world->allocator, in->segments, in->segments.count + 1)) return ETHO_ERR_MEMORY;
    segment *fresh = etho_allocate(&world->allocator, sizeof *fresh);
    if (!fresh) return ETHO_ERR_MEMORY;
    *fresh = (segment){.link = link, .table = in, .payer = payer, .next = link->segments};
    /* A table whose first births are refused has no rows. Its arrays are then empty, but C needs them to be somewhere.
     */
    fresh->words = (uint32_t *)(fresh->rows = fresh->frozen_rows = (uint64_t *)fresh);
    if (!etho_segment_resize(world, fresh, link->columns, in->capacity)) {
        etho_release(&world->allocator, fresh, sizeof *fresh);
        return ETHO_ERR_MEMORY;
    }
    if (in->count && is_budget(link)) etho_segment_clear(fresh, 0, in->count);
    if (fresh->next) fresh->next->previous = fresh;
    link->segments = fresh;
    size_t rank = segment_rank(in, link);
    INSERT_AT(in->segments, rank, fresh);
    *made = fresh;
    return ETHO_OK;
}

etho_status etho_table_segment(etho_world *world, table *in, owner_link *link, segment **made) {
    return make_segment(world, in, link, NULL, made);
}

static etho_status prepare_routine(etho_world *world, table *in, const unit *of, const routine *code) {
    etho_status status = ETHO_OK;
    segment *made;
    if (!code) return status;
    etho_hosts_prepare(in, of, code);
    for (uint32_t i = 0; !status && i < code->owner_count; i++) {
        status = make_segment(world, in, link_of_owner(of, code->owners[i]), of, &made);
    }
    return status;
}

static etho_status prepare_code(etho_world *world, table *in, const owner_link *link) {
    etho_status status = ETHO_OK;
    for (int at = 0; !status && at < MOMENT_COUNT; at++) {
        status = prepare_routine(world, in, link->unit, link->owner->routines[at]);
    }
    for (uint32_t i = 0; !status && i < link->owner->handler_count; i++) {
        const handler *each = &link->owner->handlers[i];
        segment *marks;
        status = prepare_routine(world, in, link->unit, each->routine);
        if (status || !each->event->merged) continue;
        status = make_segment(world, in, &link_of_event(link->unit, each->event)->marks, link->unit, &marks);
    }
    return status;
}

static etho_status add_member(etho_world *world, table *in, owner_link *link, bool in_kind) {
    segment *member;
    etho_status status = make_segment(world, in, link, NULL, &member);
    if (status || member->is_member) return status;
    status = prepare_code(world, in, link);
    if (status) return status;
    if (!RESERVE(&world->allocator, in->members, in->members.count + 1)) return ETHO_ERR_MEMORY;
    size_t at = in->members.count - (in->own != NULL);
    while (link != in->kind && at && in->members.items[at - 1]->link->order > link->order) at--;
    INSERT_AT(in->members, at, member);
    member->is_member = true;
    member->in_kind = in_kind;
    if (link == in->kind) in->own = member;
    etho_plan_forget(world, in);
    return ETHO_OK;
}

etho_status etho_table_prepare(etho_world *world, table *in, owner_link *link) {
    const segment *known = find_segment(in, link);
    if (known && known->is_member) return ETHO_OK;
    etho_status status = ETHO_OK;
    for (uint32_t i = 0; !status && i < link->owner->behaviour_count; i++) {
        status = add_member(world, in, link_of_owner(link->unit, link->owner->behaviours[i]), link == in->kind);
    }
    return status ? status : add_member(world, in, link, link == in->kind);
}

static void free_segment(etho_world *world, segment *it) {
    table *in = it->table;
    size_t rank = segment_rank(in, it->link);
    REMOVE_AT(in->segments, rank);
    if (it->is_member) {
        size_t at = in->members.count - 1;
        while (in->members.items[at] != it) at--;
        REMOVE_AT(in->members, at);
    }
    *(it->previous ? &it->previous->next : &it->link->segments) = it->next;
    if (it->next) it->next->previous = it->previous;
    release_block(world, it);
    etho_release(&world->allocator, it, sizeof *it);
}

void etho_segments_free(etho_world *world, owner_link *of) {
    while (of->segments) free_segment(world, of->segments);
}

void etho_table_free(etho_world *world, table *it) {
    while (it->segments.count) free_segment(world, it->segments.items[it->segments.count - 1]);
    release_block(world, &it->ids);
    ARRAY_FREE(&world->allocator, it->segments);
    ARRAY_FREE(&world->allocator, it->members);
    ARRAY_FREE(&world->allocator, it->births);
}
