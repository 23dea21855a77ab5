/* Asks all that an editor can about a source, and holds the layout to its promises. */
#include <stdlib.h>
#include <string.h>

#include "etho/assist.h"
#include "exercise.h"

enum { PLACES = 3 };

typedef struct copy {
    char *text;
    size_t length;
} copy;

static void keep(void *into, const char *text, size_t length) {
    copy *kept = into;
    *kept = (copy){calloc(length + 1, 1), length};
    REQUIRE(kept->text);
    memcpy(kept->text, text, length);
}

static void require_same_but_for_spaces(const char *one, const char *other) {
    do {
        one += strspn(one, " \t\r\n");
        other += strspn(other, " \t\r\n");
        REQUIRE(*one == *other++);
    } while (*one++);
}

static void exercise_layout(copy source) {
    copy once, twice;
    if (etho_format_source(NULL, "a", source.text, source.length, keep, &once, NULL) != ETHO_OK) return;
    REQUIRE(etho_format_source(NULL, "a", once.text, once.length, keep, &twice, NULL) == ETHO_OK);
    REQUIRE(!strcmp(once.text, twice.text));
    require_same_but_for_spaces(source.text, once.text);
    free(once.text);
    free(twice.text);
}

static void require_order(void *painted_to, etho_text_range range, etho_style style) {
    (void)style;
    REQUIRE(range.start >= *(uint32_t *)painted_to && range.end > range.start);
    *(uint32_t *)painted_to = range.end;
}

static bool read_nothing(void *context, const char *path, const char **text, size_t *length) {
    (void)context, (void)path;
    *text = NULL;
    *length = 0;
    return false;
}

static void exercise_analysis(copy source) {
    etho_compile_def def = etho_compile_def_default();
    def.allocator = fuzz_allocator();
    def.files.read = read_nothing;
    def.max_nodes = 20000;
    etho_analysis *analysis;
    if (etho_analyse(&def, "a", source.text, source.length, &analysis) != ETHO_OK) return;
    const etho_heading *headings;
    size_t count;
    etho_analysis_headings(analysis, NULL, &headings, &count);
    for (size_t i = 1; i <= PLACES; i++) {
        uint32_t place = (uint32_t)(source.length * i / PLACES);
        etho_completions completions;
        etho_text_range word;
        etho_term term;
        if (etho_analysis_complete(analysis, NULL, place, &completions) == ETHO_OK)
            REQUIRE(completions.replaced.end <= source.length);
        if (etho_analysis_explain(analysis, NULL, place, &word, &term) == ETHO_OK)
            REQUIRE(word.start <= place + 3 && place <= word.end && term.signature && term.doc);
    }
    etho_analysis_free(analysis);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    copy source;
    uint32_t painted_to = 0;
    keep(&source, (const char *)bytes, size);
    exercise_layout(source);
    etho_highlight(NULL, source.text, source.length, require_order, &painted_to);
    exercise_analysis(source);
    free(source.text);
    return 0;
}
