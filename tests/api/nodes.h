// Host nodes for tests, written as lambdas. Each hook is recorded, as in "Walk update" or "Walk aborted".
#pragma once

#include <functional>
#include <list>
#include <utility>

#include "support.h"

using Registry = std::unique_ptr<etho_registry, Release>;
using Parameters = std::vector<etho_parameter>;

inline etho_parameter parameter(const char *name, const char *type, etho_passing passing = ETHO_IN,
                                const char *initial = nullptr) {
    return {name, type, initial, passing, nullptr};
}

inline Registry new_registry(const etho_allocator *allocator = nullptr) {
    etho_registry *made = nullptr;
    etho_registry_create(allocator, &made);
    return Registry(made);
}

// `parameters` must outlive it.
inline etho_node_def node_def(const char *name, etho_node_sort sort, const Parameters &parameters = {}) {
    etho_node_def def{};
    def.size = sizeof def;
    def.info = {name, sort, nullptr, nullptr, parameters.data(), uint32_t(parameters.size())};
    return def;
}

template <typename State> State &state_of(const etho_call &call) { return *static_cast<State *>(call.state); }

class Nodes {
  public:
    using Update = std::function<etho_outcome(etho_call &)>;
    struct Hooks {
        Nodes *owner;
        std::string name;
        Update update;
        std::function<etho_outcome(etho_call &, etho_outcome)> child_updated;
        std::function<void(etho_call &, etho_outcome)> terminate;
    };

    operator etho_registry *() const { return registry.get(); }

    void add(const etho_node_def &def) {
        if (etho_registry_add(*this, &def)) throw std::runtime_error(etho_registry_error(*this));
    }

    Hooks &add(const char *name, etho_node_sort sort, Update update, const Parameters &parameters = {}) {
        all.push_back({this, name, std::move(update), [](etho_call &, etho_outcome of) { return of; }, nullptr});
        etho_node_def def = node_def(name, sort, parameters);
        def.context = &all.back();
        def.initialize = [](etho_call *call) { record(call, "initialize"); };
        def.update = [](etho_call *call) { return record(call, "update").update(*call); };
        def.child_updated = [](etho_call *call, etho_outcome of) {
            return record(call, "child").child_updated(*call, of);
        };
        def.terminate = [](etho_call *call, etho_outcome how) {
            Hooks &hooks = record(call, how == ETHO_ABORTED ? "aborted" : how == ETHO_SUCCESS ? "success" : "failure");
            if (hooks.terminate) hooks.terminate(*call, how);
        };
        def.paused = [](etho_call *call, bool paused) { record(call, paused ? "paused" : "resumed"); };
        add(def);
        return all.back();
    }

    Hooks &add(const char *name, etho_node_sort sort, etho_outcome outcome, const Parameters &parameters = {}) {
        return add(
            name, sort, [=](etho_call &) { return outcome; }, parameters);
    }

    etho_compile_def compile_def() const {
        etho_compile_def def = etho_compile_def_default();
        def.nodes = *this;
        return def;
    }

    // With agents of the kind A.
    World start(const std::string &source, uint32_t agents = 1, const etho_world_def &def = etho_world_def_default()) {
        World world(compile(source, compile_def()).get(), def);
        world.spawn("A", agents);
        return world;
    }

    Lines calls() { return std::exchange(recorded, {}); }

  private:
    std::list<Hooks> all;
    Lines recorded;
    Registry registry = new_registry();

    static Hooks &record(const etho_call *call, const char *hook) {
        auto &hooks = *static_cast<Hooks *>(call->context);
        hooks.owner->recorded.push_back(hooks.name + " " + hook);
        return hooks;
    }
};
