/* The part of a round that goes in order: limits, ids, and every change to the shape of a table. */
#include "base/hash.h"
#include "run/world.h"

#define NO_BUCKET UINT32_MAX

/* A heard event is kept until the next tick, so a large one counts as several deliveries. */
enum { HEARD_WORDS_A_DELIVERY = 8 };
/* Equal sites this far apart suggest a stretch of like messages. */
enum { STRETCH = 8 };

static const char TOO_MANY_DELIVERIES[] = "the limit on deliveries in a tick is reached";
static const char TOO_MANY_AGENTS[] = "the limit on agents is reached";
static const char TOO_MUCH_MEMORY[] = "the limit on memory is reached";

typedef struct admission {
    etho_world *world;
    refusals refused;
    uint32_t index; /* Of the message at hand. */
    record *message;
    const table *stretch_table; /* Where the last direct message went. */
} admission;

static void refuse(admission *it, uint64_t count, const char *why) {
    etho_refuse(&it->refused, it->message->link->site, it->message->agent, count, why);
}

/* Passes on whether room was made for the message, and refuses it if not. */
static bool has_room(admission *it, etho_status status) {
    if (status == ETHO_ERR_LIMIT) refuse(it, 1, TOO_MUCH_MEMORY);
    return granted(it->world, status != ETHO_ERR_MEMORY) && !status;
}

/* How many more messages like the one at hand the limits allow in this tick. */
static inline uint64_t deliveries_left(const admission *it) {
    uint64_t left = UINT64_MAX;
    for (unit *each = it->message->link->payer; each; each = each->base) {
        if (each->deliveries_tick != it->world->tick) {
            each->deliveries = 0;
            each->deliveries_tick = it->world->tick;
        }
        left = MIN(left, each->limits.deliveries - each->deliveries);
    }
    return left;
}

static inline uint32_t weight_of(const site_link *link) {
    bool is_kept = link->words >= HEARD_WORDS_A_DELIVERY && link->event && link->event->listeners;
    return is_kept ? 1 + link->words / HEARD_WORDS_A_DELIVERY : 1;
}

static inline void spend_deliveries(const site_link *link, uint64_t count) {
    for (unit *each = link->payer; each; each = each->base) each->deliveries += count;
}

static inline bool count_deliveries(admission *it, uint64_t count) {
    count *= weight_of(it->message->link);
    bool allowed = count <= deliveries_left(it);
    if (allowed)
        spend_deliveries(it->message->link, count);
    else
        refuse(it, 1, TOO_MANY_DELIVERIES);
    return allowed;
}

static inline bool touch(etho_world *world, table *it) {
    if (it->round == world->settling.round) return true;
    it->round = world->settling.round;
    it->rows_before = it->count;
    it->first_bucket = NO_BUCKET;
    it->births.count = 0;
    return granted(world, PUSH(&world->allocator, world->settling.touched, it));
}

static bool open_buckets(etho_world *world, table *of) {
    settling *round = &world->settling;
    if (!touch(world, of)) return false;
    size_t first_bucket = round->buckets.count;
    for (uint32_t first = 0; first < of->rows_before; first += 1u << round->window_shift) {
        if (!granted(world, PUSH(&world->allocator, round->buckets, (job){.table = of, .first = first}))) return false;
    }
    of->first_bucket = (uint32_t)first_bucket;
    return true;
}

static inline bool has_buckets(etho_world *world, table *it) {
    return (it->round == world->settling.round && it->first_bucket != NO_BUCKET) || open_buckets(world, it);
}

static inline void address(admission *it, uint32_t bucket, uint32_t row) {
    settling *round = &it->world->settling;
    if (!granted(it->world,
                 PUSH(&it->world->allocator, round->addressed, (addressed_letter){{it->index, row}, bucket})))
        return;
    round->buckets.items[bucket].end++;
}

static inline void address_to(admission *it, location to) {
    unsigned shift = it->world->settling.window_shift;
    if (!has_buckets(it->world, to.table)) return;
    address(it, to.table->first_bucket + (to.row >> shift), to.row & ((1u << shift) - 1));
}

/* An addon's merged events get their marks with their handlers, so that it cannot fill the tables of others. */
static inline bool prepare_target(admission *it, table *to) {
    const site_link *link = it->message->link;
    if (link->service == SERVE_ATTACH) {
        const segment *known = find_segment(to, link->owner);
        if (link->owner->unit->leaving) return false;
        return (known && known->is_member) || has_room(it, etho_table_prepare(it->world, to, link->owner));
    }
    if (link->service != SERVE_SEND) return link->service != SERVE_DESTROY || to->slot;
    segment *marks;
    if (!link->event->event->merged || link->event->program->base) return true;
    return has_room(it, etho_table_segment(it->world, to, &link->event->marks, &marks));
}

/* Addresses the messages that follow the one at hand, as long as they are like it and for the same table. This is the
 * loop that most messages go through, and it is short so that the processor overlaps its cache misses. */
static void admit_followers(admission *it, const table *to) {
    etho_world *world = it->world;
    settling *round = &world->settling;
    const site_link *link = it->message->link;
    uint64_t most = MIN(round->messages.records.count - it->index - 1, deliveries_left(it) / weight_of(link));
    if (!granted(world, RESERVE(&world->allocator, round->addressed, round->addressed.count + most))) return;
    addressed_letter *letters = round->addressed.items + round->addressed.count;
    const record *next = it->message + 1;
    const directory listed = world->directory;
    const uint32_t shift = round->window_shift, first = it->index + 1, slot = to->slot, first_bucket = to->first_bucket;
    uint32_t count = 0;
    for (; count < most && next[count].link == link; count++) {
        const directory_entry *entry = directory_find(&listed, next[count].other);
        uint32_t row = entry ? entry_row(entry) : 0;
        if (entry ? entry->table != slot : slot || next[count].other != THE_WORLD) break;
        letters[count] = (addressed_letter){{first + count, row & ((1u << shift) - 1)}, first_bucket + (row >> shift)};
    }
    for (uint32_t i = 0; i < count; i++) round->buckets.items[letters[i].bucket].end++;
    round->addressed.count += count;
    spend_deliveries(link, (uint64_t)count * weight_of(link));
    it->index += count;
}

static inline void admit_direct(admission *it) {
    const settling *round = &it->world->settling;
    const record *message = it->message;
    location to = locate(it->world, message->other);
    if (!to.table || !count_deliveries(it, 1) || !prepare_target(it, to.table) || !has_buckets(it->world, to.table))
        return;
    address_to(it, to);
    bool is_stretch = it->index + STRETCH < round->messages.records.count && message[STRETCH].link == message->link &&
                      message[1].link == message->link && it->stretch_table == to.table;
    it->stretch_table = to.table;
    if (is_stretch) admit_followers(it, to.table);
}

static void admit_broadcast(admission *it) {
    etho_world *world = it->world;
    const owner_link *audience = owner_by_handle(world, it->message->other);
    if (!audience) return;
    unsigned shift = world->settling.window_shift;
    uint64_t count = 0;
    for (const segment *each = audience->segments; each; each = each->next) {
        count += MAX(segment_row_count(each), 1 + each->table->count / MAX_WINDOW_ROWS);
    }
    if (!count_deliveries(it, count)) return;
    for (const segment *each = audience->segments; each; each = each->next) {
        table *to = each->table;
        if (!each->is_member || !to->count || !prepare_target(it, to) || !has_buckets(world, to)) continue;
        for (uint32_t window = 0; window << shift < to->rows_before; window++) {
            address(it, to->first_bucket + window, EVERY_ROW);
        }
    }
}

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

static bool append_rows(etho_world *world, table *to, uint32_t message, uint32_t count) {
    uint32_t first = to->count;
    if (!touch(world, to) || !PUSH(&world->allocator, to->births, (birth){message, first, count})) return false;
    if (!directory_add(&world->allocator, &world->directory, world->next_id + 1, to->slot, first, count)) return false;
    uint32_t *low = to->ids.words + first, first_id = (uint32_t)world->next_id;
    for (uint32_t i = 0; i < count; i++) low[i] = first_id + i;
    for (uint32_t i = 0; to->ids.columns > 1 && i < count; i++) {
        low[to->ids.stride + i] = (uint32_t)((world->next_id + i) >> 32);
    }
    world->next_id += count;
    to->count += count;
    return true;
}

/* A clone has its original's table, so all its segments are there. */
static void admit_births(admission *it, owner_link *kind, uint32_t wanted) {
    etho_world *world = it->world;
    const site_link *link = it->message->link;
    if (!kind || !kind->table->slot || kind->unit->leaving || !count_deliveries(it, 1)) return;
    unit *sponsor = sponsor_of(kind, link->unit), *counted = sponsor ? sponsor : world->base;
    uint32_t allowed = agents_allowed(counted, wanted), count = allowed;
    etho_status status = ETHO_OK;
    while (count && (status = make_rows(world, kind, sponsor && sponsor != kind->unit, count)) == ETHO_ERR_LIMIT) {
        count /= 2;
    }
    if (count < wanted) refuse(it, wanted - count, count < allowed ? TOO_MUCH_MEMORY : TOO_MANY_AGENTS);
    if (!count || !granted(world, !status && append_rows(world, kind->table, it->index, count))) return;
    for (; counted; counted = counted->base) count_alone(&counted->agents, count);
    if (!link->site->variable) return;
    location parent = locate(world, as_target(it->message->agent));
    it->message->other = world->next_id;
    if (parent.table) address_to(it, parent);
}

static void admit_request(admission *it) {
    etho_world *world = it->world;
    box *requests = &world->settling.requests;
    if (!count_deliveries(it, 1) || !granted(world, box_reserve(&world->allocator, requests, 1, 0))) return;
    uint64_t drawn = hash_add(hash_add(world->seed, world->tick), it->message->agent - 1);
    box_add(requests, drawn >> 32, it->index, it->message->link, 0);
}

void etho_admit(etho_world *world) {
    box *messages = &world->settling.messages;
    admission it = {.world = world, .refused = {.world = world}};
    for (size_t count = messages->records.count; it.index < count && !is_broken(world); it.index++) {
        it.message = &messages->records.items[it.index];
        const site_link *link = it.message->link;
        switch (link->service) {
        case SERVE_SPAWN: admit_births(&it, link->owner, (uint32_t)it.message->other); break;
        case SERVE_CLONE: admit_births(&it, owner_by_handle(world, it.message->other), 1); break;
        case SERVE_TAKE:
        case SERVE_CLAIM: admit_request(&it); break;
        default:
            if (link->aim == AIM_ALL)
                admit_broadcast(&it);
            else
                admit_direct(&it);
        }
    }
    etho_refusals_report(&it.refused);
}
