#include "support.h"

#include <stdexcept>

std::string Compiled::report() const {
    std::string text;
    for (uint32_t i = 0; i < count(); i++) text += at(i).rendered;
    return text;
}

template <typename Call> static Compiled compiled_by(Call call) {
    etho_program *program = nullptr;
    etho_diagnostics *diagnostics = nullptr;
    etho_status status = call(&program, &diagnostics);
    return {status, Program(program), {diagnostics, Release()}};
}

Compiled try_compile(const std::string &source, const etho_compile_def &def) {
    return compiled_by([&](etho_program **program, etho_diagnostics **diagnostics) {
        return etho_compile_text(&def, "main.etho", source.data(), source.size(), program, diagnostics);
    });
}

Compiled try_compile_file(const std::string &path, const etho_compile_def &def) {
    return compiled_by([&](etho_program **program, etho_diagnostics **diagnostics) {
        return etho_compile_file(&def, path.c_str(), program, diagnostics);
    });
}

Program compile(const std::string &source, const etho_compile_def &def) {
    Compiled made = try_compile(source, def);
    if (made.status != ETHO_OK) throw std::runtime_error(etho_status_text(made.status) + ("\n" + made.report()));
    return std::move(made.program);
}

testing::AssertionResult holds(const std::string &text, const std::string &part) {
    bool found = text.find(part) != std::string::npos;
    return testing::AssertionResult(found) << "'" << part << "' is " << (found ? "" : "not ") << "in '" << text << "'";
}

std::string repeated(const std::string &text, size_t times) {
    std::string all;
    for (size_t i = 0; i < times; i++) all += text;
    return all;
}

etho_world_def with_seed(uint64_t seed) {
    etho_world_def def = etho_world_def_default();
    def.seed = seed;
    return def;
}

World::World(const std::string &source, const etho_world_def &def) : World(compile(source).get(), def) {}

World::World(etho_program *program, const etho_world_def &def) {
    etho_world *made = nullptr;
    require(etho_world_create(program, &def, &made));
    world.reset(made);
}

void World::require(etho_status status) const {
    if (status == ETHO_OK) return;
    throw std::runtime_error(std::string(etho_status_text(status)) + ": " + (world ? etho_world_error(*this) : ""));
}

etho_kind World::kind(const char *name) const {
    etho_kind found{};
    require(etho_find_kind(*this, name, &found));
    return found;
}

etho_behaviour World::behaviour(const char *name) const {
    etho_behaviour found{};
    require(etho_find_behaviour(*this, name, &found));
    return found;
}

etho_event World::event(const char *name) const {
    etho_event found{};
    require(etho_find_event(*this, name, &found));
    return found;
}

etho_variable World::variable(const char *kind_name, const char *name) const {
    etho_variable found{};
    require(etho_find_variable(*this, kind(kind_name), name, &found));
    return found;
}

etho_variable World::variable(etho_agent agent, const char *name) const {
    etho_kind owner{};
    etho_variable found{};
    require(etho_kind_of(*this, agent, &owner));
    require(etho_find_variable(*this, owner, name, &found));
    return found;
}

std::vector<etho_agent> World::agents(const char *kind_name) const {
    std::vector<etho_agent> all(etho_kind_agents(*this, kind(kind_name), nullptr, 0));
    etho_kind_agents(*this, kind(kind_name), all.data(), all.size());
    return all;
}

etho_agent World::spawn(const char *kind_name, uint32_t count, const Arguments &arguments) {
    etho_agent first{};
    require(etho_spawn(*this, kind(kind_name), count, arguments.data(), uint32_t(arguments.size()), &first));
    return first;
}

void World::attach(etho_agent agent, const char *behaviour_name) {
    require(etho_attach(*this, agent, behaviour(behaviour_name), nullptr, 0, nullptr));
}

void World::send(etho_agent to, const char *event_name, const Arguments &arguments) {
    require(etho_send(*this, to, event(event_name), arguments.data(), uint32_t(arguments.size())));
}

void World::set(etho_agent agent, const char *name, etho_value value) {
    require(etho_set(*this, agent, variable(agent, name), value));
}

etho_value World::get(etho_agent agent, const char *name) const {
    etho_value value{};
    require(etho_get(*this, agent, variable(agent, name), &value));
    return value;
}

std::string World::format(etho_value value) const {
    std::vector<char> text(8192);
    etho_world_format(*this, value, text.data(), text.size());
    return text.data();
}

void World::step(int ticks) {
    for (int i = 0; i < ticks; i++) require(etho_world_step(*this));
}

Lines World::output() {
    const etho_output *taken = nullptr;
    size_t count = 0;
    require(etho_world_take_output(*this, &taken, &count));
    Lines texts;
    for (size_t i = 0; i < count; i++) texts.emplace_back(taken[i].text);
    return texts;
}

Lines World::run(int ticks) {
    Lines all;
    for (int i = 0; i < ticks; i++) {
        step();
        for (const std::string &line : output()) all.push_back(line);
    }
    return all;
}

std::vector<etho_fault> World::faults() const {
    const etho_fault *first = nullptr;
    size_t count = 0;
    require(etho_world_faults(*this, &first, &count));
    return {first, first + count};
}

std::string World::fault_messages() const {
    std::string all;
    for (const etho_fault &fault : faults()) all += std::string(fault.message) + "\n";
    return all;
}
