// What the command and the studio's server borrow from the core.
#include "etho/assist.h"
#include "support.h"

#include <cerrno>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;

TEST(Helpers, TheNearerNameWinsIfItIsNearEnough) {
    EXPECT_STREQ(etho_nearer_name("tikcs", "tricks", "ticks"), "ticks");
    EXPECT_STREQ(etho_nearer_name("tikcs", "ticks", nullptr), "ticks");
    EXPECT_EQ(etho_nearer_name("tikcs", nullptr, "seed"), nullptr);
}

TEST(Helpers, ACharacterIsReadWithinItsBytes) {
    uint32_t code_point;
    EXPECT_EQ(etho_read_character("\xE2\x82\xAC!", 4, &code_point), 3u);
    EXPECT_EQ(code_point, 0x20ACu);
    EXPECT_EQ(etho_read_character("\xE2\x82\xAC", 2, &code_point), 0u);
    EXPECT_EQ(etho_read_character("\xED\xA0\x80", 3, &code_point), 0u);
    EXPECT_EQ(etho_read_character("a", 0, &code_point), 0u);
}

struct Replacing : testing::Test {
    fs::path path = fs::path(testing::TempDir()) / ("etho-replacing-" + std::to_string(getpid()));
    int folder = (fs::create_directory(path), open(path.c_str(), O_RDONLY));

    ~Replacing() override {
        close(folder);
        fs::remove_all(path);
    }
    int write(const std::string &name, const std::string &text, etho_veto *veto = nullptr) const {
        return etho_replace_file(folder, name.c_str(), text.data(), text.size(), veto, nullptr);
    }
    std::string read(const std::string &name) const {
        std::string text;
        std::ifstream(path / name) >> text;
        return text;
    }
};

TEST_F(Replacing, AVetoLeavesTheOldFileAndNothingElse) {
    const std::string longest(255, 'n');
    ASSERT_EQ(write(longest, "old"), 0);
    EXPECT_EQ(write(longest, "new", [](void *) { return EBUSY; }), EBUSY);
    EXPECT_EQ(read(longest), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(path), {}), 1);
}

TEST_F(Replacing, ALinkIsNotFollowed) {
    ASSERT_EQ(write("target", "old"), 0);
    fs::create_symlink("target", path / "link");
    ASSERT_EQ(write("link", "new"), 0);
    EXPECT_EQ(read("target") + read("link"), "oldnew");
}

} // namespace
