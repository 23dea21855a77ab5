// Circuits as blocks and wires, and edits of them.
#include "editing.h"

namespace {

std::string with_lines(const std::vector<std::string> &lines) {
    std::string text = "use space\nworld { size 99, 99; field light }\nagent Cell {\n    has Body\n    circuit {\n";
    for (const std::string &line : lines) text += "        " + line + "\n";
    return text + "    }\n}\n";
}

TEST(Blocks, HaveTypedPortsAndWires) {
    Edited source(with_lines({"block way = gradient(light, pos)", "vel = way * 2 * radius"}));
    const etho_block *blocks = source["circuit"].blocks;
    const etho_block &way = blocks[source.block("way")], &product = blocks[source.block("*")];
    EXPECT_TRUE(way.is_delayed);
    EXPECT_STREQ(way.type, "vec2");
    EXPECT_STREQ(way.ports[0].text, "light");
    EXPECT_FALSE(way.ports[0].takes_wire);
    EXPECT_STREQ(way.ports[1].name, "point");
    EXPECT_EQ(blocks[way.ports[1].from].sort, ETHO_BLOCK_INPUT);
    ASSERT_EQ(product.port_count, 3u);
    EXPECT_EQ(product.ports[0].from, source.block("way"));
    EXPECT_STREQ(product.ports[2].type, "float");
    EXPECT_EQ(blocks[source.block("vel")].ports[0].from, source.block("*"));
}

TEST(Wires, BuildAFollowerFromNothing) {
    Edited source(with_lines({}));
    for (const char *name : {"nearest Cell", "exists", "way to", "towards light", "if", "set vel"})
        ASSERT_EQ(source.drop(name, "circuit", "lines"), "");
    EXPECT_EQ(source.connect("if", "vel"), "");
    EXPECT_EQ(source.connect("nearest", "!="), "");
    EXPECT_EQ(source.connect("!=", "if"), "");
    EXPECT_EQ(source.connect("offset", "if", 1), "");
    EXPECT_EQ(source.connect("nearest", "offset"), "");
    EXPECT_EQ(source.connect("gradient", "if", 2), "");
    EXPECT_EQ(source.edit_block(ETHO_EDIT_NAME_BLOCK, "nearest", 0, "leader"), "");
    EXPECT_EQ(source.text, with_lines({"let leader = nearest(o in Cell within 10)",
                                       "vel = if leader != none then offset(leader) else gradient(light, pos)"}));
}

TEST(Wires, RefuseAWrongTypeAndALoop) {
    std::string before = with_lines({"let near = radius < 1", "vel = normalize(pos * 2)"});
    Edited source(before);
    EXPECT_NE(source.connect("near", "vel").find("bool"), std::string::npos);
    EXPECT_NE(source.connect("normalize", "*").find("loop"), std::string::npos);
    EXPECT_EQ(source.text, before);
}

TEST(Wires, GetBracketsOnlyWhereTheyNeedThem) {
    Edited source(with_lines({"let wire_1 = 1 - 2", "let wire_2 = 3 / 4", "angle = 5 * 6 + 7"}));
    EXPECT_EQ(source.connect("-", "*", 1), "");
    EXPECT_EQ(source.connect("/", "+", 2), "");
    EXPECT_EQ(source.text, with_lines({"angle = 5 * (1 - 2) + 7 + 3 / 4"}));
    EXPECT_EQ(source.edit_block(ETHO_EDIT_SET_PORT, "+", 1), "");
    EXPECT_EQ(source.edit_block(ETHO_EDIT_DISCONNECT, "*", 1), "");
    EXPECT_EQ(source.text, with_lines({"let wire_1 = 1 - 2", "angle = 5 * 1 + 3 / 4"}));
}

TEST(Blocks, LeaveTheirNeighboursWhenDeleted) {
    Edited source(with_lines({"block level = abs(level - 1)", "angle = sin(level)"}));
    EXPECT_EQ(source.edit_block(ETHO_EDIT_DELETE_BLOCK, "level"), "");
    EXPECT_EQ(source.edit_block(ETHO_EDIT_DELAY_BLOCK, "sin"), "");
    EXPECT_EQ(source.text, with_lines({"let wire_1 = 0.0 - 1", "block wire_2 = sin(0.0)", "angle = wire_2"}));
}

} // namespace
