/* A plugin with one composite, which runs its children in a shuffled order.
 *
 *     cc -shared -fPIC -Iinclude examples/plugins/random_sequence.c -o random_sequence.so
 *     etho run examples/plugins/chores.etho --plugin random_sequence.so --spawn Robot=2 --ticks 7
 */
#include <etho/plugin.h>

enum { SEED, USE_AGENT_ID, USE_ANIMATED_SEED };

/* It fits the inline state for any number of children, since the order follows from the key. */
typedef struct progress {
    uint32_t key, done;
} progress;

static uint32_t mix(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B1u + 0x7F4A7C15u;
    hash = (hash ^ hash >> 16) * 0x85EBCA6Bu;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35u;
    return hash ^ hash >> 16;
}

/* A Fisher-Yates shuffle swaps each place with one at or after it. Undoing the swaps finds who ends up at `place`. */
static uint32_t child_at(uint32_t key, uint32_t place, uint32_t count) {
    for (uint32_t swapped = place + 1; swapped--;) {
        uint32_t partner = swapped + mix(key, swapped) % (count - swapped);
        place = place == swapped ? partner : place == partner ? swapped : place;
    }
    return place;
}

static void initialize(etho_call *call) {
    progress *state = call->state;
    state->key = mix(0, (uint32_t)*etho_call_int(call, SEED));
    if (*etho_call_int(call, USE_AGENT_ID))
        state->key = mix(state->key, (uint32_t)etho_agent_id(etho_call_agent(call)));
    if (*etho_call_int(call, USE_ANIMATED_SEED)) state->key = mix(state->key, (uint32_t)call->batch->tick);
}

static etho_outcome update(etho_call *call) {
    const progress *state = call->state;
    if (call->batch->child_count == 0) return ETHO_FAILURE;
    call->child = child_at(state->key, state->done, call->batch->child_count);
    return ETHO_TICK_CHILD;
}

static etho_outcome child_updated(etho_call *call, etho_outcome outcome) {
    progress *state = call->state;
    if (outcome == ETHO_RUNNING) return ETHO_SUSPENDED;
    if (outcome == ETHO_FAILURE || ++state->done >= call->batch->child_count) return outcome;
    return update(call);
}

static const etho_parameter parameters[] = {
    [SEED] = {"seed", "int", "0", ETHO_IN, "Picks the order."},
    [USE_AGENT_ID] = {"use_agent_id", "bool", "true", ETHO_IN, "Gives each agent an order of its own."},
    [USE_ANIMATED_SEED] = {"use_animated_seed", "bool", "false", ETHO_IN,
                           "Makes the order depend on the tick of entry."},
};

static const etho_node_def random_sequence = {
    .size = sizeof(etho_node_def),
    .info = {"MyRandomSequence", ETHO_COMPOSITE, "Examples",
             "Runs its children in a shuffled order, and fails with the first that fails, or if it has none.",
             parameters, sizeof parameters / sizeof *parameters},
    .thread_safe = true,
    .initialize = initialize,
    .update = update,
    .child_updated = child_updated,
};

ETHO_PLUGIN_EXPORT uint32_t etho_plugin_abi(void) { return ETHO_PLUGIN_ABI; }
ETHO_PLUGIN_EXPORT bool etho_plugin_load(etho_plugin_host *host) {
    return host->add(host, &random_sequence) == ETHO_OK;
}
ETHO_PLUGIN_EXPORT void etho_plugin_unload(void *context) { (void)context; }
