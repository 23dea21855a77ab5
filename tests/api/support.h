// Owners and shorthands for the API's tests. A shorthand throws if its call fails, which fails the test.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "etho/etho.h"

using Lines = std::vector<std::string>;
using Arguments = std::vector<etho_argument>;

struct Release {
    void operator()(etho_program *program) const { etho_program_release(program); }
    void operator()(etho_diagnostics *diagnostics) const { etho_diagnostics_free(diagnostics); }
    void operator()(etho_registry *registry) const { etho_registry_release(registry); }
    void operator()(etho_world *world) const { etho_world_destroy(world); }
};
using Program = std::unique_ptr<etho_program, Release>;

struct Compiled {
    etho_status status;
    Program program;
    std::unique_ptr<etho_diagnostics, Release> diagnostics;

    uint32_t count() const { return etho_diagnostics_count(diagnostics.get()); }
    const etho_diagnostic &at(uint32_t index) const { return *etho_diagnostics_at(diagnostics.get(), index); }
    std::string report() const;
};

// The source is named main.etho.
Compiled try_compile(const std::string &source, const etho_compile_def &def = etho_compile_def_default());
Compiled try_compile_file(const std::string &path, const etho_compile_def &def = etho_compile_def_default());
Program compile(const std::string &source, const etho_compile_def &def = etho_compile_def_default());

testing::AssertionResult holds(const std::string &text, const std::string &part);
std::string repeated(const std::string &text, size_t times);

class World {
  public:
    explicit World(const std::string &source, const etho_world_def &def = etho_world_def_default());
    explicit World(etho_program *program, const etho_world_def &def = etho_world_def_default());

    operator etho_world *() const { return world.get(); }
    void destroy() { world.reset(); }
    void require(etho_status status) const;

    etho_kind kind(const char *name) const;
    etho_behaviour behaviour(const char *name) const;
    etho_event event(const char *name) const;
    etho_variable variable(const char *kind_name, const char *name) const;
    etho_variable variable(etho_agent agent, const char *name) const;
    std::vector<etho_agent> agents(const char *kind_name) const;

    etho_agent spawn(const char *kind_name, uint32_t count = 1, const Arguments &arguments = {});
    void attach(etho_agent agent, const char *behaviour_name);
    void send(etho_agent to, const char *event_name, const Arguments &arguments = {});
    void set(etho_agent agent, const char *name, etho_value value);
    etho_value get(etho_agent agent, const char *name) const;
    std::string format(etho_value value) const;
    std::string show(etho_agent agent, const char *name) const { return format(get(agent, name)); }

    void step(int ticks = 1);
    Lines output();           // The texts that have not been taken yet.
    Lines run(int ticks = 1); // The texts of all those ticks.
    std::vector<etho_fault> faults() const;
    std::string fault_messages() const;
    uint64_t hash() const { return etho_world_hash(*this); }

  private:
    std::unique_ptr<etho_world, Release> world;
};

etho_world_def with_seed(uint64_t seed);
