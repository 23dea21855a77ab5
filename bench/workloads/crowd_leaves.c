/* A plugin with the leaves of a make_crowd.py tree: in the batch form if BATCH is defined, else for each agent. */
#include <etho/plugin.h>

enum { WORK, AMOUNT };

static inline etho_outcome add(float *work, float amount) {
    *work += amount;
    return ETHO_SUCCESS;
}

static inline etho_outcome fill(float *work, float rate) {
    bool filling = *work < 1;
    *work = filling ? *work + rate : 0;
    return filling ? ETHO_RUNNING : ETHO_SUCCESS;
}

static inline etho_outcome count_down(uint32_t *waited, uint32_t ticks) {
    return (*waited)++ < ticks ? ETHO_RUNNING : ETHO_SUCCESS;
}

#ifdef BATCH
static inline void change_all(const etho_batch *batch, etho_outcome (*change)(float *, float)) {
    float *work = (float *)batch->ports[WORK].words;
    etho_port amounts = batch->ports[AMOUNT];
    uint32_t *outcomes = batch->outcomes;
    for (const uint16_t *row = batch->rows, *end = row + batch->count; row < end; row++)
        outcomes[*row] = change(&work[*row], ((const float *)amounts.words)[*row * amounts.step]);
}

static void add_node(const etho_batch *batch) { change_all(batch, add); }
static void fill_node(const etho_batch *batch) { change_all(batch, fill); }

static void wait_node(const etho_batch *batch) {
    etho_port ticks = batch->ports[0];
    uint32_t *outcomes = batch->outcomes, *waited = batch->state[0];
    for (const uint16_t *row = batch->rows, *end = row + batch->count; row < end; row++)
        outcomes[*row] = count_down(&waited[*row], ticks.words[*row * ticks.step]);
}
#define UPDATE update_batch
#else
static etho_outcome add_node(etho_call *call) {
    return add(etho_call_float(call, WORK), *etho_call_float(call, AMOUNT));
}
static etho_outcome fill_node(etho_call *call) {
    return fill(etho_call_float(call, WORK), *etho_call_float(call, AMOUNT));
}
static etho_outcome wait_node(etho_call *call) { return count_down(call->state, *etho_call_word(call, 0, 0)); }
#define UPDATE update
#endif

static const etho_parameter changes[] = {{.name = "work", .type = "float", .passing = ETHO_OUT},
                                         {.name = "amount", .type = "float"}};
static const etho_parameter span = {.name = "ticks", .type = "int"};

static const etho_node_def nodes[] = {
    {sizeof *nodes, {"Add", ETHO_INSTANT_ACTION, NULL, NULL, changes, 2}, .UPDATE = add_node},
    {sizeof *nodes, {"Fill", ETHO_ACTION, NULL, NULL, changes, 2}, .UPDATE = fill_node},
    {sizeof *nodes, {"Wait", ETHO_ACTION, NULL, NULL, &span, 1}, .UPDATE = wait_node},
};

ETHO_PLUGIN_EXPORT uint32_t etho_plugin_abi(void) { return ETHO_PLUGIN_ABI; }
ETHO_PLUGIN_EXPORT void etho_plugin_unload(void *context) { (void)context; }

ETHO_PLUGIN_EXPORT bool etho_plugin_load(etho_plugin_host *host) {
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) host->add(host, &nodes[i]);
    return true;
}
