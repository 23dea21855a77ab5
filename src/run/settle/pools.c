/* Additions to one of the world's ints give the same in any order. Where nothing in a round can tell that order, those
 * that agents make as they think are totalled at once, and take no place in the queue. */
#include "run/services/services.h"

static bool changes_world(const site_link *it) {
    return it->service == SERVE_CHANGE && it->site->variable->owner->sort == OWNER_WORLD && !it->site->variable->field;
}

static bool adds_int(const site *it) {
    return it->variable->type.sort == ETHO_INT && !it->variable->type.capacity &&
           (it->number == CHANGE_ADD || it->number == CHANGE_SUBTRACT);
}

static bool handlers_use_variables(const owner *of) {
    for (uint32_t index = 0; index < of->handler_count; index++) {
        const routine *code = of->handlers[index].routine;
        for (uint32_t i = 0; code && i < code->owner_count; i++)
            if (code->owners[i] == of) return true;
    }
    return false;
}

bool etho_link_pools(unit *base) {
    const owner *world = base->program->world;
    if (!world->variable_words || handlers_use_variables(world)) return true;
    bool *is_ordered = ARENA_NEW(&base->storage, bool, world->variable_words);
    if (!is_ordered) return false;
    size_t most = 0;
    for (size_t i = 0; i < base->site_count; i++) {
        if (!changes_world(&base->sites[i])) continue;
        is_ordered[base->sites[i].site->variable->word] |= !adds_int(base->sites[i].site);
        most++;
    }
    base->pools = ARENA_NEW(&base->storage, addition_pool, most);
    for (size_t i = 0; base->pools && i < base->site_count; i++) {
        site_link *each = &base->sites[i];
        if (!changes_world(each) || is_ordered[each->site->variable->word]) continue;
        each->pool = &base->pools[base->pool_count++];
        each->pool->word = each->site->variable->word;
    }
    return base->pools != NULL;
}

/* An addon, or a message that has been carried over, may change the variable in another way. */
bool etho_add_to_pool(worker *with, const site_link *link, const uint16_t *rows, uint32_t count) {
    const etho_world *world = with->world;
    if (!world->uniforms[UNIFORM_THINKING] || world->newest != world->base || world->carried.records.count)
        return false;
    const uint32_t *amounts = space_at(with, link->site->arguments[0].at).words;
    uint32_t total = 0;
    EACH_ROW(rows, count, are_consecutive(rows, count), total += amounts[row]);
    counter_add(&link->pool->total, link->site->number == CHANGE_ADD ? total : 0 - total);
    return true;
}

void etho_drain_pools(etho_world *world) {
    const unit *base = world->base;
    for (addition_pool *each = base->pools; each < base->pools + base->pool_count; each++) {
        *segment_column(world->tables.items[0]->own, each->word) += (uint32_t)each->total.value;
        each->total.value = 0;
    }
}
