// A host node of any sort that checks the order of its hooks and counts them. Its state is an allocation of its own.
#pragma once

#include <atomic>
#include <cstring>

#include "nodes.h"

// Probe(n) runs for n % 4 ticks, and fails if n % 3 is 0. Around and InTurn run their children as a sequence does.
class Probes : public Nodes {
  public:
    std::atomic<int> entries{0}, finishes{0}, aborts{0}, loads{0}, releases{0};

    explicit Probes(bool saves = true) {
        Parameters parameters{parameter("n", "int")};
        for (auto [name, sort] :
             {std::pair{"Probe", ETHO_ACTION}, {"Around", ETHO_DECORATOR}, {"InTurn", ETHO_COMPOSITE}}) {
            etho_node_def def = node_def(name, sort, parameters);
            def.context = this;
            def.thread_safe = true;
            def.initialize = [](etho_call *call) { of(call->context).entries++, state_of<Entry *>(*call) = new Entry; };
            def.update = sort == ETHO_ACTION ? act : nullptr;
            def.child_updated = go_on;
            def.terminate = terminate;
            def.release = [](void *context, void *state) {
                of(context).releases++, delete *static_cast<Entry **>(state);
            };
            if (saves) def.save = save, def.load = load;
            add(def);
        }
    }
    ~Probes() { EXPECT_EQ(releases, entries + loads); }

    int running() const { return entries - finishes - aborts; }

  private:
    struct Entry {
        int32_t ticks = 0;
        bool ended = false;
    };

    static Probes &of(void *context) { return *static_cast<Probes *>(context); }

    static Entry &running_entry(const etho_call *call) {
        Entry &entry = *state_of<Entry *>(*call);
        EXPECT_FALSE(entry.ended);
        return entry;
    }

    static etho_outcome act(etho_call *call) {
        int n = *etho_call_int(call, 0);
        return running_entry(call).ticks++ < n % 4 ? ETHO_RUNNING : n % 3 ? ETHO_SUCCESS : ETHO_FAILURE;
    }

    static etho_outcome go_on(etho_call *call, etho_outcome outcome) {
        running_entry(call).ticks++;
        if (outcome == ETHO_RUNNING && *etho_call_int(call, 0) % 2) return ETHO_SUSPENDED;
        if (outcome != ETHO_SUCCESS || call->child + 1 == call->batch->child_count) return outcome;
        return call->child++, ETHO_TICK_CHILD;
    }

    static void terminate(etho_call *call, etho_outcome how) {
        running_entry(call).ended = true;
        (how == ETHO_ABORTED ? of(call->context).aborts : of(call->context).finishes)++;
    }

    static size_t save(void *, const void *state, void *bytes, size_t capacity) {
        if (capacity >= sizeof(int32_t)) memcpy(bytes, &(*static_cast<Entry *const *>(state))->ticks, sizeof(int32_t));
        return sizeof(int32_t);
    }

    static bool load(etho_call *call, const void *bytes, size_t size) {
        of(call->context).loads++;
        memcpy(&(state_of<Entry *>(*call) = new Entry)->ticks, bytes, size);
        return size == sizeof(int32_t);
    }
};
