#include "run/budget.h"

/* However large its kind is, an agent may make this many. */
enum { LEAST_REQUESTS = 1024 };
/* A budget counts as spent once less than this part is left, as the request that it refused may have been large. */
enum { LAST_PART = 64 };

static uint64_t equal_share(uint64_t whole, int64_t agents) { return whole / (uint64_t)MAX(agents, 1); }

static uint64_t work_share(const unit *of) {
    int64_t agents = counter_get(&of->agents) + counter_get(&of->attachments);
    uint64_t share = equal_share(of->limits.total_work, of->base ? agents : MIN(agents, MOST_SHARES));
    uint64_t most = of->base ? work_share(of->base) : INT32_MAX;
    return MIN(MIN(share, of->limits.agent_work), most);
}

void etho_fill_budget(segment *it, uint32_t first, uint32_t end) {
    const unit *of = it->link->unit;
    int64_t kind_size = it->table->own ? segment_row_count(it->table->own) : 0;
    /* The world is only one, so no crowd narrows its share. */
    uint64_t work = it->table->slot || of->base ? work_share(of) : MIN(of->limits.agent_work, (uint32_t)INT32_MAX);
    /* An addon's agents are held to its limits in the base's code too. */
    const unit *kind_unit = it->table->kind->unit;
    uint64_t kind_work = kind_unit->base && kind_unit != of ? work_share(kind_unit) : work;
    work = MIN(work, kind_work);
    /* A crowd that only sends would otherwise go on long after the queue is full. */
    uint64_t requests = MAX(equal_share(of->limits.deliveries, kind_size), LEAST_REQUESTS);
    uint32_t shares[] = {[BUDGET_WORK] = (uint32_t)work, [BUDGET_REQUESTS] = (uint32_t)MIN(requests, INT32_MAX)};
    for (uint32_t word = 0; word < it->link->owner->words; word++) {
        uint32_t *column = segment_column(it, word), share = shares[word];
        for (uint32_t row = first; row < end; row++) column[row] = share;
    }
}

static uint64_t share_in_crowd(const etho_limits *limits) {
    return MIN(MIN(limits->total_work / MOST_SHARES, limits->agent_work), (uint32_t)INT32_MAX);
}

/* An addon's agents keep to an equal share, so they are left out. */
uint32_t etho_count_runaways(const worker *at, uint32_t first, uint32_t end) {
    const unit *base = at->world->base;
    const segment *in =
        at->table->kind->unit == base ? find_segment(at->table, link_of_owner(base, base->program->budget)) : NULL;
    if (!in) return 0;
    const uint32_t *left = segment_column(in, BUDGET_WORK) + at->first;
    const int32_t little = (int32_t)(share_in_crowd(&base->limits) / LAST_PART);
    uint32_t count = 0;
    for (size_t row = first; row < end; row++) count += (int32_t)left[row] < little;
    return count;
}

bool etho_too_many_runaways(const etho_world *world, uint64_t count) {
    return count * share_in_crowd(&world->base->limits) > world->base->limits.total_work;
}

void etho_add_runaways(etho_world *world, uint32_t count) {
    counter_add(&world->runaways, count);
    if (etho_too_many_runaways(world, (uint64_t)counter_get(&world->runaways)))
        counter_set(&world->broken, BROKEN_BY_WORK);
}

/* The capacity stands for the count of agents, which handlers on other threads may be changing. */
static double text_price_in(const unit *of, const table *on, uint32_t overdraft) {
    const etho_limits *limits = &of->limits;
    double rows = (double)(of->base ? MIN(on->capacity, limits->agents) : on->capacity);
    double shared = (double)limits->total_work * (of->base ? 1 : MAX(rows / MOST_SHARES, 1));
    double work = MIN(shared, rows * (double)MIN(limits->agent_work, (uint32_t)INT32_MAX)) + rows * overdraft;
    return work / (double)MAX(limits->memory_bytes, 1);
}

double etho_text_price(const unit *code, const table *on, uint32_t overdraft) {
    double own = text_price_in(code, on, overdraft), of_kind = text_price_in(on->kind->unit, on, overdraft);
    return on->kind->unit->base ? MAX(own, of_kind) : own;
}
