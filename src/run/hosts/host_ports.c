/* A node writes straight to the words of its refs, while code trusts every word to be a value of its type. */
#include "run/api/values.h"
#include "run/hosts/host_batch.h"

/* An agent that is gone counts as `none`, so only one that is yet to come could turn out to be of another kind. */
static bool is_fit_reference(const etho_world *world, value_type type, uint64_t agent) {
    if (agent > world->next_id) return false;
    const table *in = agent ? locate(world, agent).table : NULL;
    return !in || !type.owner || type.owner->sort != OWNER_KIND || type.owner == in->kind->owner;
}

static bool is_fit_item(etho_world *world, value_type type, const uint32_t *words, size_t stride) {
    switch (type.sort) {
    case ETHO_ENUM: return words[0] < type.enumeration->count;
    case ETHO_TEXT: return !words[0] || etho_text_at(world, words[0]).length;
    case ETHO_AGENT: return is_fit_reference(world, type, read_wide(words, stride));
    default: return true;
    }
}

static bool mend_value(etho_world *world, value_type type, uint32_t *words, size_t stride) {
    if (type.capacity && words[0] > type.capacity) {
        words[0] = 0;
        return false;
    }
    bool fits = true;
    for (uint32_t i = 0; i < item_count(type, words); i++) {
        uint32_t *item = words + (item_words(type, words, stride, i) - words);
        if (type.sort == ETHO_BOOL) item[0] = item[0] != 0;
        if (is_fit_item(world, type, item, stride)) continue;
        for (uint32_t k = 0; k < sort_words(type.sort); k++) item[k * stride] = 0;
        fits = false;
    }
    return fits;
}

void etho_check_ports(host_batch *in, uint32_t row) {
    for (uint32_t i = 0; i < in->use->port_count; i++) {
        const host_port *port = &in->use->ports[i];
        if (!needs_checking(port) ||
            mend_value(in->worker->world, port->type, in->shown.ports[i].words + row, in->shown.ports[i].stride))
            continue;
        etho_host_fault(in, row, "wrote bits that are no value of its type to ", in->node->def.info.parameters[i].name);
    }
}
