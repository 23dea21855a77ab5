#include "store/trust.h"

void etho_check_saved_limits(reader *in, const etho_read_def *def, const etho_limits *saved, const origin *source,
                             bool is_addon) {
    if (def && def->trusted) return;
    const etho_limits most = def ? def->limits : etho_read_def_default().limits;
    const etho_compile_def usual = etho_compile_def_default();
    const struct {
        const char *name;
        unsigned long long saved, most;
    } limits[] = {
        {"agents", saved->agents, most.agents},
        {"agent_work", saved->agent_work, most.agent_work},
        {"total_work", saved->total_work, most.total_work},
        {"deliveries", saved->deliveries, most.deliveries},
        {"queue_bytes", saved->queue_bytes, most.queue_bytes},
        {"memory_bytes", saved->memory_bytes, most.memory_bytes},
        {is_addon ? "max_addon_source_bytes" : "max_source_bytes", source->max_source_bytes,
         is_addon ? usual.max_addon_source_bytes : usual.max_source_bytes},
        {is_addon ? "max_addon_nodes" : "max_nodes", source->max_nodes,
         is_addon ? usual.max_addon_nodes : usual.max_nodes},
        {"max_agent_bytes", source->max_agent_bytes, usual.max_agent_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(limits) && !in->status; i++) {
        if (limits[i].saved <= limits[i].most) continue;
        in->status = etho_explain(in->reason, ETHO_ERR_LIMIT,
                                  "it sets %s limit %s to %llu, and may not pass %llu unless it is read as trusted",
                                  is_addon ? "an addon's" : "the", limits[i].name, limits[i].saved, limits[i].most);
    }
}
