/* The limits on queued bytes. What passes is the records that fit, in the order of their agents. A worker sees only
 * some of them, so while they are still arriving it drops just those that its own records are enough to rule out. */
#include "run/services/services.h"

enum { ROWS_AT_ONCE = 256 };

typedef struct cutting {
    box *box;
    uint64_t *unit_bytes; /* By slot. While trimming, the base's entry counts its own records alone. */
    refusals refused;
} cutting;

static const char *overflow_message(const site_link *link) {
    return is_line(link) ? "too much output in one tick (the limit queue_bytes)" : TOO_MANY_QUEUED;
}

static uint64_t record_bytes(const record *of, const uint32_t *payload) {
    uint64_t text_bytes = is_line(of->link) ? payload[of->link->words + LINE_TEXT_BYTES] : 0;
    return sizeof(record) + of->words * sizeof(uint32_t) + text_bytes;
}

static bool refuse(cutting *it, const record *refused) {
    etho_note_refusal(&it->refused, refused->link->site, refused->agent, 1, overflow_message(refused->link));
    return false;
}

static bool fits(void *context, const record *tested, const uint32_t *payload) {
    cutting *it = context;
    for (const unit *each = tested->link->unit; each; each = each->base) {
        it->unit_bytes[each->slot] += record_bytes(tested, payload);
        if (it->unit_bytes[each->slot] > each->limits.queue_bytes) return refuse(it, tested);
    }
    return true;
}

/* Keeps the first record that overflows, since that is what rules out those after it. */
static bool may_fit(void *context, const record *tested, const uint32_t *payload) {
    cutting *it = context;
    const unit *of = tested->link->unit;
    for (const unit *each = of; each; each = each->base) {
        if (it->unit_bytes[each->slot] > each->limits.queue_bytes) return refuse(it, tested);
    }
    it->unit_bytes[of->slot] += record_bytes(tested, payload);
    if (!of->base && it->unit_bytes[0] > of->limits.queue_bytes) it->box->refuses_from = tested->agent + 1;
    return true;
}

static void cut(worker *with, box *it, record_test *keeps) {
    etho_world *world = with->world;
    if (!granted(world, RESERVE(&world->allocator, with->unit_bytes, world->units.count))) return;
    memset(with->unit_bytes.items, 0, world->units.count * sizeof(uint64_t));
    cutting state = {it, with->unit_bytes.items, {.world = world}};
    granted(world, etho_box_sort(&world->allocator, it, &with->spare) &&
                       etho_box_filter(&world->allocator, it, &with->spare, keeps, &state));
    etho_refusals_report(&state.refused);
    it->kept_bytes = box_bytes(it);
}

void etho_box_limit(worker *with, box *it) {
    etho_world *world = with->world;
    it->refuses_from = 0;
    if (box_bytes(it) > world->least_queue_bytes)
        cut(with, it, fits);
    else
        granted(world, etho_box_sort(&world->allocator, it, &with->spare));
}

void etho_box_trim(worker *with, box *it) { cut(with, it, may_fit); }

void etho_box_offer(worker *with, const box *to, const site_link *link, const uint16_t *rows, uint32_t count,
                    box_filler *fill) {
    if (!to->refuses_from) {
        fill(with, link, rows, count);
        return;
    }
    uint16_t hopeful[ROWS_AT_ONCE];
    uint32_t hopeful_count = 0, refused = 0, first_refused = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (worker_agent(with, rows[i]) + 1 < to->refuses_from) {
            hopeful[hopeful_count++] = rows[i];
        } else {
            refused++;
            first_refused = MIN(first_refused, rows[i]);
        }
        if (hopeful_count < ROWS_AT_ONCE) continue;
        fill(with, link, hopeful, hopeful_count);
        hopeful_count = 0;
    }
    if (hopeful_count) fill(with, link, hopeful, hopeful_count);
    if (refused) {
        etho_fault_report(with->world, link->site->source, worker_agent(with, first_refused), refused,
                          overflow_message(link));
    }
}
