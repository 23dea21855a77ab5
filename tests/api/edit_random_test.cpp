// Seeded edits of the examples. Whatever is accepted still compiles, and keeps every comment that was not deleted.
#include <etho/assist.h>

#include <random>
#include <set>

#include "editing.h"

namespace {

std::multiset<std::string> comments_in(const std::string &text) {
    std::pair<const std::string &, std::multiset<std::string>> found{text, {}};
    auto keep = [](void *context, etho_text_range at, etho_style style) {
        auto &[all, kept] = *static_cast<decltype(found) *>(context);
        if (style == ETHO_STYLE_COMMENT) kept.insert(all.substr(at.start, at.end - at.start));
    };
    etho_highlight(nullptr, text.data(), text.size(), keep, &found);
    return found.second;
}

class Editor {
  public:
    explicit Editor(Edited &edited, unsigned seed) : source(edited), random(seed) {}

    etho_edit next() {
        std::vector<const etho_part *> all = source.parts(), circuits;
        std::copy_if(all.begin(), all.end(), std::back_inserter(circuits),
                     [](auto *each) { return each->block_count; });
        if (!circuits.empty() && below(2)) return block_edit(*circuits[below(circuits.size())]);
        const etho_part &part = *all[below(all.size())];
        etho_edit edit = {etho_edit_action(below(ETHO_EDIT_SET + 1)),
                          part.id,
                          0,
                          below(3),
                          below(all.size()),
                          nullptr,
                          nullptr,
                          {},
                          false};
        if (edit.action == ETHO_EDIT_SET) return part.property_count ? setting(edit, part) : next();
        if (edit.action == ETHO_EDIT_INSERT || edit.action == ETHO_EDIT_MOVE) {
            if (!part.slot_count) return next();
            edit.name = part.slots[below(part.slot_count)].name;
        }
        if (edit.action == ETHO_EDIT_INSERT || edit.action == ETHO_EDIT_WRAP) {
            std::vector<etho_offer> offers = source.offers(part.id);
            const etho_offer &offer = offers[below(offers.size())];
            edit.text = offer.text;
            edit.extras = offer.extras;
        }
        return edit;
    }

  private:
    Edited &source;
    std::mt19937 random;

    uint32_t below(size_t count) { return uint32_t(random() % count); }

    const char *any_text() {
        const char *texts[] = {nullptr, "2", "1 + 2", "true", "3s", "fresh", "1 }", "1 # no", "not true", "vec2(1, 2)"};
        return texts[below(std::size(texts))];
    }

    etho_edit setting(etho_edit edit, const etho_part &part) {
        edit.name = part.properties[below(part.property_count)].name;
        edit.text = any_text();
        return edit;
    }

    etho_edit block_edit(const etho_part &circuit) {
        uint32_t block = below(circuit.block_count), ports = circuit.blocks[block].port_count;
        auto action = etho_edit_action(ETHO_EDIT_CONNECT + below(ETHO_EDIT_DELAY_BLOCK + 1 - ETHO_EDIT_CONNECT));
        if (!ports && action <= ETHO_EDIT_SET_PORT) return next();
        return {action,     circuit.id, block, below(ports ? ports : 1), below(circuit.block_count), nullptr,
                any_text(), {},         false};
    }
};

bool may_drop_comments(etho_edit_action action) {
    return action == ETHO_EDIT_DELETE || action == ETHO_EDIT_DELETE_BLOCK || action == ETHO_EDIT_UNWRAP;
}

unsigned long rounds() {
    const char *wanted = getenv("ETHO_EDIT_ROUNDS");
    return wanted ? strtoul(wanted, nullptr, 10) : 1;
}

class RandomEdits : public testing::TestWithParam<const char *> {};

TEST_P(RandomEdits, KeepTheProgramAndItsComments) {
    int accepted = 0;
    for (unsigned seed = 0; seed < rounds(); seed++) {
        Edited source(source_file(GetParam()));
        Editor editor(source, seed);
        for (int step = 0; step < 40; step++) {
            std::string before = source.text;
            etho_edit edit = editor.next();
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step << ", action " << edit.action);
            if (!source.apply(edit).empty()) {
                ASSERT_EQ(source.text, before);
                continue;
            }
            accepted++;
            ASSERT_TRUE(source.compiles()) << source.text;
            if (may_drop_comments(edit.action)) continue;
            ASSERT_EQ(comments_in(source.text), comments_in(before));
        }
    }
    EXPECT_GE(accepted, 4);
}

// The refusal, if the edit is tried with errors of names and types allowed.
std::string tried(const Edited &source, etho_edit edit) {
    etho_change *change = nullptr;
    edit.allows_errors = true;
    EXPECT_EQ(etho_structure_edit(source.structure, &edit, &change), ETHO_OK);
    std::string refusal = change && change->refusal ? change->refusal : "";
    etho_change_free(change);
    return refusal;
}

void expect_editable(Edited &source, const etho_part &part, const etho_slot &slot) {
    SCOPED_TRACE(testing::Message() << "line " << part.at.line << ": " << part.label);
    const char *copy = nullptr;
    ASSERT_EQ(etho_structure_copy(source.structure, part.id, ETHO_NO_BLOCK, &copy), ETHO_OK);
    EXPECT_EQ(tried(source, {ETHO_EDIT_INSERT, part.parent->id, 0, 1, 0, slot.name, copy, {}, true}), "");
    EXPECT_EQ(tried(source, {ETHO_EDIT_MOVE, part.parent->id, 0, 0, part.id, slot.name, nullptr, {}, true}), "");
    if (slot.part_count > 1 || slot.name != std::string("states")) {
        EXPECT_EQ(tried(source, {ETHO_EDIT_DELETE, part.id, 0, 0, 0, nullptr, nullptr, {}, true}), "");
    }
    if (slot.name == std::string("body")) {
        EXPECT_EQ(tried(source, {ETHO_EDIT_WRAP, part.id, 0, 0, 0, nullptr, "try { }", {}, true}), "");
    }
    for (uint32_t i = 0; i < part.property_count; i++) {
        const etho_property &each = part.properties[i];
        if (!each.is_optional || each.sort == ETHO_PROPERTY_WORD) continue;
        const char *other = each.text ? nullptr : each.sort == ETHO_PROPERTY_DURATION ? "1s" : "x";
        std::string refusal = tried(source, {ETHO_EDIT_SET, part.id, 0, 0, 0, each.name, other, {}, true});
        EXPECT_TRUE(refusal.empty() || refusal.find("needs a type or a value") != std::string::npos)
            << each.name << ": " << refusal;
    }
}

// A refusal would hide an edit that garbles the text, so these must all be accepted.
TEST_P(RandomEdits, CanCopyMoveDeleteWrapAndSetAnyPart) {
    Edited source(source_file(GetParam()));
    std::mt19937 random;
    for (const etho_part *parent : source.parts())
        for (uint32_t i = 0; i < parent->slot_count; i++)
            for (uint32_t k = 0; k < parent->slots[i].part_count; k++)
                if (random() % 8 < rounds()) expect_editable(source, parent->slots[i].parts[k], parent->slots[i]);
}

INSTANTIATE_TEST_SUITE_P(Examples, RandomEdits,
                         testing::Values("examples/dish.etho", "examples/guards.etho", "examples/dialogue.etho",
                                         "examples/thermostat.etho", "examples/turret.etho", "examples/widgets.etho",
                                         "examples/wolf_sheep.etho", "lib/blocks.etho"));

} // namespace
