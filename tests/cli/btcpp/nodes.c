/* A plugin with one of each sort of node that XML can use. */
#include <etho/plugin.h>
#include <stdio.h>

static etho_outcome grow(etho_call *call) {
    *etho_call_float(call, 1) = *etho_call_float(call, 0) += 1.5F;
    return ETHO_SUCCESS;
}

static etho_outcome drive(etho_call *call) {
    printf("%s %d\n", call->batch->entered ? "start" : "drive", *etho_call_int(call, 0));
    return ++*etho_call_int(call, 1) < 3 ? ETHO_RUNNING : ETHO_SUCCESS;
}

static void stop(etho_call *call, etho_outcome how) {
    if (how == ETHO_ABORTED) printf("halt %d\n", *etho_call_int(call, 0));
}

static etho_outcome say(etho_call *call) {
    etho_value items = etho_call_get(call, 2);
    printf("'%s' %s", etho_call_get(call, 0).as.text, *etho_call_int(call, 1) ? "loud" : "soft");
    for (uint32_t i = 0; i < items.as.list.count; i++) printf(" %d", items.as.list.items[i].as.integer);
    puts("");
    return ETHO_SUCCESS;
}

static etho_outcome plan(etho_call *call) {
    etho_value stops[] = {{ETHO_INT, {.integer = 7}}, {ETHO_INT, {.integer = 9}}};
    return etho_call_set(call, 0, (etho_value){ETHO_LIST, {.list = {stops, 2}}}) ? ETHO_FAILURE : ETHO_SUCCESS;
}

static etho_outcome break_down(etho_call *call) { return etho_call_error(call, "a flat tyre"); }

static etho_outcome start_at_last(etho_call *call) {
    if (call->batch->entered) call->child = call->batch->child_count - 1;
    return ETHO_TICK_CHILD;
}

static etho_outcome go_backwards(etho_call *call, etho_outcome result) {
    if (result != ETHO_SUCCESS || call->child == 0) return result;
    call->child--;
    return ETHO_TICK_CHILD;
}

#ifdef WITH_PIPELINE
static etho_outcome start_at_first(etho_call *call) {
    call->child = 0;
    return ETHO_TICK_CHILD;
}

static etho_outcome go_on(etho_call *call, etho_outcome result) {
    return result != ETHO_FAILURE && ++call->child < call->batch->child_count ? ETHO_TICK_CHILD : result;
}
#endif

static etho_outcome open_gate(etho_call *call) { return *etho_call_int(call, 0) ? ETHO_TICK_CHILD : ETHO_FAILURE; }

static const etho_parameter grow_ports[] = {{"spot", "vec2", NULL, ETHO_OUT, NULL},
                                            {"size", "float", NULL, ETHO_OUT, NULL}};
static const etho_parameter drive_ports[] = {{"to", "int", "0", ETHO_LIVE, NULL},
                                             {"steps", "int", NULL, ETHO_OUT, NULL}};
static const etho_parameter say_ports[] = {{"words", "text", "\"x\"", ETHO_IN, NULL},
                                           {"loudly", "bool", "false", ETHO_IN, NULL},
                                           {"items", "list<int, 4>", "[]", ETHO_IN, NULL}};
static const etho_parameter plan_ports[] = {{"stops", "list<int, 4>", NULL, ETHO_OUT, NULL}};
static const etho_parameter gate_ports[] = {{"is_open", "bool", NULL, ETHO_LIVE, NULL}};

static const etho_node_def nodes[] = {
    {sizeof *nodes, {"Grow", ETHO_INSTANT_ACTION, NULL, NULL, grow_ports, 2}, .update = grow},
    {sizeof *nodes, {"Drive", ETHO_ACTION, NULL, NULL, drive_ports, 2}, .update = drive, .terminate = stop},
    {sizeof *nodes, {"Say", ETHO_INSTANT_ACTION, NULL, NULL, say_ports, 3}, .update = say},
    {sizeof *nodes, {"Plan", ETHO_INSTANT_ACTION, NULL, NULL, plan_ports, 1}, .update = plan},
    {sizeof *nodes, {"BreakDown", ETHO_ACTION, NULL, NULL, NULL, 0}, .update = break_down},
    {sizeof *nodes,
     {"Backwards", ETHO_COMPOSITE, NULL, NULL, NULL, 0},
     .update = start_at_last,
     .child_updated = go_backwards},
    {sizeof *nodes, {"Gate", ETHO_DECORATOR, NULL, NULL, gate_ports, 1}, .update = open_gate},
#ifdef WITH_PIPELINE
    {sizeof *nodes,
     {"PipelineSequence", ETHO_COMPOSITE, NULL, NULL, NULL, 0},
     .update = start_at_first,
     .child_updated = go_on},
#endif
};

ETHO_PLUGIN_EXPORT uint32_t etho_plugin_abi(void) { return ETHO_PLUGIN_ABI; }

ETHO_PLUGIN_EXPORT bool etho_plugin_load(etho_plugin_host *host) {
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) {
        if (host->add(host, &nodes[i]) != ETHO_OK) return false;
    }
    return true;
}

ETHO_PLUGIN_EXPORT void etho_plugin_unload(void *context) { (void)context; }
