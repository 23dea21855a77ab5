#include "etho/assist.h"
#include "support.h"

TEST(Assist, TellsTheTypesOfExpressionsBesideErrors) {
    const std::string text = "\xEF\xBB\xBF"
                             "const BROKEN = = 1\n"
                             "agent A { var v: vec2; circuit { block far = length(v) > 2; v = (v * 2) + lost } }";
    etho_analysis *analysis = nullptr;
    ASSERT_EQ(etho_analyse(nullptr, "a.etho", text.data(), text.size(), &analysis), ETHO_OK);
    auto type_of = [&](const std::string &written) {
        auto start = uint32_t(text.find(written));
        return etho_analysis_type(analysis, "a.etho", {start, start + uint32_t(written.size())});
    };
    EXPECT_STREQ(type_of("length(v)"), "float");
    EXPECT_STREQ(type_of("far"), "bool");
    EXPECT_STREQ(type_of("(v * 2)"), "vec2");
    EXPECT_STREQ(type_of("(v * 2) + lost"), nullptr);
    EXPECT_EQ(etho_diagnostics_count(etho_analysis_diagnostics(analysis)), 2u);
    etho_analysis_free(analysis);
}

TEST(Assist, PaintsAWordAsAKeywordOnlyInItsPlace) {
    struct Painting {
        std::string text, styles;
    } painting{"tree T() { wait score ticks; score = \"{2}\" } # s", ""};
    painting.styles.assign(painting.text.size(), ' ');
    auto paint = [](void *context, etho_text_range range, etho_style style) {
        size_t length = range.end - range.start;
        static_cast<Painting *>(context)->styles.replace(range.start, length, length, "#klxtc"[style]);
    };
    ASSERT_EQ(etho_highlight(nullptr, painting.text.data(), painting.text.size(), paint, &painting), ETHO_OK);
    EXPECT_EQ(painting.styles, "kkkk c     kkkk       kkkkk          xxlxx   ###");
}
