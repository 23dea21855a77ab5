// A source that tests edit as the studio does.
#pragma once

#include <etho/etho.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

inline std::string source_file(const std::string &path) {
    std::stringstream all;
    all << std::ifstream(ETHO_SOURCE_DIR "/" + path, std::ios::binary).rdbuf();
    return all.str();
}

class Edited {
  public:
    std::string text;
    etho_structure *structure = nullptr;
    uint32_t focus = 0;

    explicit Edited(std::string source, etho_registry *nodes = nullptr) : text(std::move(source)) {
        def.nodes = nodes;
        read();
    }
    Edited(const Edited &) = delete;
    ~Edited() { etho_structure_free(structure); }

    std::vector<const etho_part *> parts() const {
        std::vector<const etho_part *> all;
        while (const etho_part *next = etho_structure_part(structure, uint32_t(all.size()))) all.push_back(next);
        return all;
    }

    // The first whose label starts so.
    const etho_part &operator[](const std::string &label) const {
        for (const etho_part *each : parts())
            if (each->id && std::string(each->label).rfind(label, 0) == 0) return *each;
        throw std::runtime_error("no part " + label + " in\n" + text);
    }

    // The last block of the first circuit that has this name or label.
    uint32_t block(const std::string &name) const {
        const etho_part &circuit = (*this)["circuit"];
        for (uint32_t i = circuit.block_count; i-- > 0;)
            if (name == circuit.blocks[i].label || (circuit.blocks[i].name && name == circuit.blocks[i].name)) return i;
        throw std::runtime_error("no block " + name + " in\n" + text);
    }

    std::vector<etho_offer> offers(uint32_t part) {
        const etho_offer *all = nullptr;
        size_t count = 0;
        EXPECT_EQ(etho_structure_offers(structure, part, &all, &count), ETHO_OK);
        return {all, all + count};
    }

    // Gives the refusal, or "". The replacements must add up to the new text.
    std::string apply(const etho_edit &edit) {
        etho_change *change = nullptr;
        if (etho_structure_edit(structure, &edit, &change) != ETHO_OK) throw std::runtime_error("a bad edit");
        for (uint32_t i = change->replacement_count; i-- > 0;) {
            const etho_replacement &each = change->replacements[i];
            text.replace(each.start, each.end - each.start, each.text);
        }
        EXPECT_EQ(text, std::string(change->text, change->length));
        std::string refusal = change->refusal ? change->refusal : "";
        focus = change->focus;
        etho_change_free(change);
        if (refusal.empty()) read();
        return refusal;
    }

    std::string edit(etho_edit_action action, const std::string &label, const char *name = nullptr,
                     const char *value = nullptr, uint32_t index = 0, uint32_t source = 0) {
        return apply({action, (*this)[label].id, 0, index, source, name, value, {}, false});
    }

    std::string edit_block(etho_edit_action action, const std::string &name, uint32_t port = 0,
                           const char *value = nullptr, uint32_t source = 0) {
        return apply({action, (*this)["circuit"].id, block(name), port, source, nullptr, value, {}, false});
    }

    std::string connect(const std::string &source, const std::string &target, uint32_t port = 0) {
        return edit_block(ETHO_EDIT_CONNECT, target, port, nullptr, block(source));
    }

    std::string drop(const std::string &name, const std::string &label, const char *slot) {
        for (const etho_offer &each : offers((*this)[label].id))
            if (name == each.name)
                return apply(
                    {ETHO_EDIT_INSERT, (*this)[label].id, 0, UINT32_MAX, 0, slot, each.text, each.extras, false});
        return "not offered";
    }

    bool compiles() const {
        etho_program *program = nullptr;
        etho_compile_text(&def, "edited.etho", text.data(), text.size(), &program, nullptr);
        etho_program_release(program);
        return program != nullptr;
    }

  private:
    etho_compile_def def = etho_compile_def_default();

    void read() {
        etho_structure_free(structure);
        if (etho_structure_read(&def, "edited.etho", text.data(), text.size(), &structure) != ETHO_OK)
            throw std::runtime_error("cannot read " + text);
    }
};
