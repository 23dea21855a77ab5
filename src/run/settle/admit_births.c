/* Admitting births: the limits on agents and memory, and the newborns' ids and rows. */
#include "run/settle/admission.h"

static const char TOO_MANY_AGENTS[] = "too many agents (the limit agents)";

/* The addon that a birth counts against, if any. */
static unit *sponsor_of(const owner_link *kind, unit *asker) {
    return kind->unit->base ? kind->unit : asker->base ? asker : NULL;
}

static uint32_t agents_allowed(const unit *by, uint32_t wanted) {
    for (; by; by = by->base) {
        int64_t room = (int64_t)by->limits.agents - counter_get(&by->agents);
        wanted = (uint32_t)MIN((int64_t)wanted, MAX(room, 0));
    }
    return wanted;
}

static inline etho_status make_rows(etho_world *world, owner_link *kind, bool sponsored, uint32_t count) {
    table *in = kind->table;
    segment *sponsors;
    etho_status status = in->own ? ETHO_OK : etho_table_prepare(world, in, kind);
    if (!status && sponsored) status = etho_table_segment(world, in, &world->sponsors, &sponsors);
    if (!status && count > in->capacity - in->count) status = etho_table_reserve(world, in, count);
    if (status || world->next_id + count <= (uint64_t)1 << 32) return status;
    return etho_segment_resize(world, &in->ids, 2, 0) ? ETHO_OK : ETHO_ERR_MEMORY;
}

etho_status etho_make_room(etho_world *world, owner_link *kind, uint32_t count) {
    const char *limit = TOO_MANY_AGENTS;
    etho_status status = ETHO_ERR_LIMIT;
    if (agents_allowed(kind->unit, count) == count) {
        limit = TOO_MUCH_MEMORY;
        status = make_rows(world, kind, false, count);
    }
    if (status == ETHO_ERR_LIMIT) return etho_fail(world, status, "no room for '%s': %s", kind->owner->name, limit);
    return status ? etho_fail_memory(world) : ETHO_OK;
}

/* Gives ids and rows to newborns whose births have been listed. */
static bool append_rows(etho_world *world, table *to, unit *counted, uint32_t count) {
    uint32_t first = to->count;
    if (!directory_add(&world->allocator, &world->directory, world->next_id + 1, to->slot, first, count)) return false;
    uint32_t *low = to->ids.words + first, first_id = (uint32_t)world->next_id;
    for (uint32_t i = 0; i < count; i++) low[i] = first_id + i;
    for (uint32_t i = 0; to->ids.columns > 1 && i < count; i++) {
        low[to->ids.stride + i] = (uint32_t)((world->next_id + i) >> 32);
    }
    world->next_id += count;
    to->count += count;
    for (; counted; counted = counted->base) count_alone(&counted->agents, count);
    return true;
}

static void open_litter(admission *it, table *in, unit *counted) {
    uint32_t room = agents_allowed(counted, in->capacity - in->count);
    if (in->ids.columns == 1) room = (uint32_t)MIN(room, ((uint64_t)1 << 32) - it->world->next_id);
    it->litter = (litter){.link = it->message->link,
                          .table = in,
                          .counted = counted,
                          .cloned = it->message->link->service == SERVE_CLONE ? in->kind->handle : 0,
                          .next = in->births.items + in->births.count,
                          .last = in->births.items + in->births.capacity,
                          .end = in->count,
                          .limit = in->count + room};
}

void etho_close_litter(admission *it) {
    litter *open = &it->litter;
    if (!open->link) return;
    table *in = open->table;
    in->births.count = (size_t)(open->next - in->births.items);
    granted(it->world, append_rows(it->world, in, open->counted, open->end - in->count));
    open->link = NULL;
}

/* A clone has its original's table, so all its segments are there. */
void etho_admit_births(admission *it, owner_link *kind, uint32_t wanted) {
    etho_world *world = it->world;
    const site_link *link = it->message->link;
    etho_close_litter(it);
    if (!kind || !kind->table->slot || kind->unit->leaving || !etho_admit_deliveries(it, 1)) return;
    unit *sponsor = sponsor_of(kind, link->unit), *counted = sponsor ? sponsor : world->base;
    uint32_t allowed = agents_allowed(counted, wanted), count = allowed;
    etho_status status = ETHO_OK;
    while (count && (status = make_rows(world, kind, sponsor && sponsor != kind->unit, count)) == ETHO_ERR_LIMIT) {
        count /= 2;
    }
    if (count < wanted) refuse(it, wanted - count, count < allowed ? TOO_MUCH_MEMORY : TOO_MANY_AGENTS);
    table *in = kind->table;
    if (!count || !granted(world, !status && touch(world, in) &&
                                      PUSH(&world->allocator, in->births, (birth){it->index, in->count, count}) &&
                                      append_rows(world, in, counted, count))) {
        return;
    }
    if (!link->site->variable) {
        open_litter(it, in, counted);
        return;
    }
    location parent = locate(world, as_target(it->message->agent));
    it->message->other = world->next_id;
    if (parent.table) etho_admit_to(it, parent);
}
