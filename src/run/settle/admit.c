/* The part of a round that goes in order: limits, addresses, and every change to the shape of a table. */
#include "run/settle/admission.h"

/* A heard event is kept until the next tick, so a large one counts as several deliveries. */
enum { HEARD_WORDS_A_DELIVERY = 8 };
enum { SHORT_RUN = 2, LONG_RUN = 8, MOST_SINGLY = 32 };

static const char TOO_MANY_DELIVERIES[] = "too many messages in one tick (the limit deliveries)";

/* Passes on whether room was made for the message, and refuses it if not. */
static bool has_room(admission *it, etho_status status) {
    if (status == ETHO_ERR_LIMIT) refuse(it, 1, TOO_MUCH_MEMORY);
    return granted(it->world, status != ETHO_ERR_MEMORY) && !status;
}

/* How many more the limits allow in this tick. */
static uint64_t deliveries_left(const etho_world *world, unit *payer) {
    uint64_t left = UINT64_MAX;
    for (; payer; payer = payer->base) {
        if (payer->deliveries_tick != world->tick) {
            payer->deliveries = 0;
            payer->deliveries_tick = world->tick;
        }
        left = MIN(left, payer->limits.deliveries - payer->deliveries);
    }
    return left;
}

static inline uint32_t weight_of(const site_link *link) {
    bool is_kept = link->words >= HEARD_WORDS_A_DELIVERY && link->event && link->event->listeners;
    return is_kept ? 1 + link->words / HEARD_WORDS_A_DELIVERY : 1;
}

static inline void spend_deliveries(unit *payer, uint64_t count) {
    for (; payer; payer = payer->base) payer->deliveries += count;
}

bool etho_admit_deliveries(admission *it, uint64_t count) {
    count *= weight_of(it->message->link);
    bool allowed = count <= deliveries_left(it->world, it->message->link->payer);
    if (allowed)
        spend_deliveries(it->message->link->payer, count);
    else
        refuse(it, 1, TOO_MANY_DELIVERIES);
    return allowed;
}

static bool open_buckets(etho_world *world, table *of) {
    settling *round = &world->settling;
    if (!touch(world, of)) return false;
    size_t first_bucket = round->mail.buckets.count;
    for (uint32_t first = 0; first < of->rows_before; first += 1u << round->window_shift) {
        if (!granted(world, PUSH(&world->allocator, round->mail.buckets, (job){.table = of, .first = first})))
            return false;
    }
    of->first_bucket = (uint32_t)first_bucket;
    return true;
}

static inline bool has_buckets(etho_world *world, table *it) {
    return (it->round == world->settling.round && it->first_bucket != NO_BUCKET) || open_buckets(world, it);
}

static inline size_t route_index(const site_link *link, uint32_t slot) {
    return ((uintptr_t)link / sizeof *link + 5 * (size_t)slot) % ROUTES;
}

/* A letter's `action`: the round's first message that had the same. */
static uint32_t action_number(const admission *it) {
    settling *round = &it->world->settling;
    const void *action = it->message->link->action;
    uintptr_t known = (uintptr_t)key_get(&round->actions, (uintptr_t)action);
    if (known) return (uint32_t)(known - 1);
    void *number = (void *)((uintptr_t)it->index + 1); /* NOLINT(performance-no-int-to-ptr): only a number */
    granted(it->world, etho_key_put(&it->world->allocator, &round->actions, (uintptr_t)action, number));
    return it->index;
}

static void address(admission *it, uint32_t bucket, uint32_t action, uint32_t row) {
    mail *to = &it->world->settling.mail;
    letter added = {it->index, it->message->at, action, (uint16_t)row, 0};
    granted(it->world, etho_mail_add_one(&it->world->allocator, to, bucket, added));
}

/* A call of the host is a round of one message, which must not pay for a bucket in each window of a large table. */
static void admit_alone(admission *it, location to) {
    settling *round = &it->world->settling;
    uint32_t row = to.row & ((1u << round->window_shift) - 1), bucket = (uint32_t)round->mail.buckets.count;
    job window = {.table = to.table, .first = to.row - row};
    if (touch(it->world, to.table) && granted(it->world, PUSH(&it->world->allocator, round->mail.buckets, window)))
        address(it, bucket, 0, row);
}

route etho_admit_to(admission *it, location to) {
    const site_link *link = it->message->link;
    unsigned shift = it->world->settling.window_shift;
    if (it->world->settling.messages.records.count == 1) {
        admit_alone(it, to);
        return (route){0};
    }
    if (!has_buckets(it->world, to.table)) return (route){0};
    route way = {link, to.table->slot, to.table->first_bucket, action_number(it), weight_of(link)};
    address(it, way.first_bucket + (to.row >> shift), way.action, to.row & ((1u << shift) - 1));
    return way;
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

static void admit_direct(admission *it) {
    location to = locate(it->world, it->message->other);
    if (!to.table || !etho_admit_deliveries(it, 1) || !prepare_target(it, to.table)) return;
    it->routes[route_index(it->message->link, to.table->slot)] = etho_admit_to(it, to);
}

static void admit_broadcast(admission *it) {
    etho_world *world = it->world;
    const owner_link *audience = owner_by_handle(world, it->message->other);
    if (!audience) return;
    etho_close_litter(it);
    unsigned shift = world->settling.window_shift;
    uint64_t count = 0;
    for (const segment *each = audience->segments; each; each = each->next) {
        count += MAX(segment_row_count(each), 1 + each->table->count / MAX_WINDOW_ROWS);
    }
    if (!etho_admit_deliveries(it, count)) return;
    it->broadcast_rows += count;
    for (const segment *each = audience->segments; each; each = each->next) {
        table *to = each->table;
        if (!each->is_member || !to->count || !prepare_target(it, to) || !has_buckets(world, to)) continue;
        for (uint32_t window = 0; window << shift < to->rows_before; window++) {
            address(it, to->first_bucket + window, it->index, EVERY_ROW);
        }
    }
}

static void admit_request(admission *it) {
    etho_world *world = it->world;
    if (etho_admit_deliveries(it, 1)) granted(world, PUSH(&world->allocator, world->settling.requests, it->index));
}

static void admit_one(admission *it) {
    const site_link *link = it->message->link;
    switch (link->service) {
    case SERVE_SPAWN: etho_admit_births(it, link->owner, (uint32_t)it->message->other); break;
    case SERVE_CLONE: etho_admit_births(it, owner_by_handle(it->world, it->message->other), 1); break;
    case SERVE_TAKE:
    case SERVE_CLAIM: admit_request(it); break;
    default:
        if (link->aim == AIM_ALL)
            admit_broadcast(it);
        else
            admit_direct(it);
    }
}

static inline void put_in_tray(tray *out, size_t at, const route *way, size_t index, const record *message,
                               uint32_t row, uint32_t shift) {
    out->letters[at].record = (uint32_t)index;
    out->letters[at].payload = message->at;
    out->letters[at].action = way->action;
    out->letters[at].row = (uint16_t)(row % (1u << shift));
    out->letters[at].wave = 0;
    out->buckets[at] = way->first_bucket + (row >> shift);
}

/* Admits messages for as long as they take the same known route. It starts the tray, and checks only once. */
static void admit_stretch(admission *it, uint32_t end, tray *out) {
    const etho_world *world = it->world;
    const directory listed = world->directory;
    const size_t first = it->index;
    const record *messages = world->settling.messages.records.items + first;
    uint32_t row, shift = world->settling.window_shift, slot = find_target(&listed, messages->other, &row);
    const route way = it->routes[route_index(messages->link, slot)];
    out->count = 0;
    if (way.link != messages->link || way.slot != slot) return;
    size_t count = 0, most = (size_t)MIN(end - first, deliveries_left(world, way.link->payer) / way.weight);
    for (; count < most && messages[count].link == way.link; count++) {
        if (find_target(&listed, messages[count].other, &row) != slot) break;
        put_in_tray(out, count, &way, first + count, &messages[count], row, shift);
    }
    out->count = count;
    spend_deliveries(way.link->payer, count * way.weight);
    it->index += (uint32_t)count;
}

/* Admits messages of one payer for as long as each is a request, joins the litter or has a known route, within limits.
 */
static void admit_usual(admission *it, uint32_t end, tray *out) {
    const etho_world *world = it->world;
    const directory listed = world->directory;
    const record *messages = world->settling.messages.records.items;
    unit *payer = messages[it->index].link->payer;
    const uint32_t shift = world->settling.window_shift;
    uint64_t allowed = deliveries_left(world, payer), left = allowed;
    litter open = it->litter;
    index_list requests = world->settling.requests;
    size_t index = it->index, count = out->count;
    for (; index < end; index++) {
        const record *message = &messages[index];
        const site_link *link = message->link;
        if (link->payer != payer) break;
        if (link == open.link) {
            if (!left || !join_litter(&open, (uint32_t)index, message->other)) break;
            left--;
            continue;
        }
        if (link->service == SERVE_TAKE || link->service == SERVE_CLAIM) {
            if (!left || requests.count == requests.capacity) break;
            requests.items[requests.count++] = (uint32_t)index;
            left--;
            continue;
        }
        uint32_t row, slot = find_target(&listed, message->other, &row);
        const route *way = &it->routes[route_index(link, slot)];
        if (way->link != link || way->slot != slot || way->weight > left) break;
        left -= way->weight;
        put_in_tray(out, count++, way, index, message, row, shift);
    }
    out->count = count;
    spend_deliveries(payer, allowed - left);
    it->litter = open;
    it->world->settling.requests.count = requests.count;
    it->index = (uint32_t)index;
}

/* A long run of changes to the world takes one letter. */
static bool admit_world_changes(admission *it) {
    etho_world *world = it->world;
    record *first = &world->settling.messages.records.items[it->index];
    unit *payer = first->link->payer;
    size_t count = 0, left = world->settling.messages.records.count - it->index;
    size_t most = (size_t)MIN(left, deliveries_left(world, payer));
    for (const site_link *known = NULL; count < most && first[count].other == THE_WORLD; count++) {
        if (first[count].link == known) continue;
        known = first[count].link;
        if (known->service != SERVE_CHANGE || known->payer != payer) break;
    }
    if (count < LONG_RUN || !has_buckets(world, world->tables.items[0])) return false;
    letter run = {.record = it->index, .payload = (uint32_t)count, .action = it->index, .row = WORLD_CHANGES};
    granted(world,
            etho_mail_add_one(&world->allocator, &world->settling.mail, world->tables.items[0]->first_bucket, run));
    spend_deliveries(payer, count);
    it->index += (uint32_t)count;
    return true;
}

/* The letters wait in a tray, since a processor may hold back every load until it knows where all earlier stores go,
 * and could then not overlap the directory's cache misses. */
static void admit_tray(admission *it, uint32_t end) {
    tray out;
    admit_stretch(it, end, &out);
    if (it->index < end) admit_usual(it, end, &out);
    granted(it->world, etho_mail_add(&it->world->allocator, &it->world->settling.mail, &out));
}

uint64_t etho_admit(etho_world *world) {
    settling *round = &world->settling;
    size_t count = round->messages.records.count;
    admission it = {.world = world, .refused = {.world = world}};
    /* Where messages keep needing the long way, the short one is tried less and less often. */
    for (uint32_t singly = 1; it.index < count && !is_broken(world);) {
        if (count >= LONG_RUN && admit_world_changes(&it)) continue;
        uint32_t first = it.index, end = (uint32_t)MIN(count, first + TRAY_LETTERS);
        if (first) admit_tray(&it, end);
        if (it.index == end) continue;
        singly = it.index - first >= SHORT_RUN || !first ? 1 : MIN(2 * singly, MOST_SINGLY);
        for (end = (uint32_t)MIN(count, it.index + singly); it.index < end && !is_broken(world); it.index++) {
            it.message = &round->messages.records.items[it.index];
            admit_one(&it);
        }
    }
    etho_close_litter(&it);
    etho_key_map_clear(&world->allocator, &round->actions);
    etho_refusals_report(&it.refused);
    return count + it.broadcast_rows;
}
