#include "etho/btcpp.h"
#include "exercise.h"

#include <string.h>

static const char xml_path[] = "fuzz.xml";

static bool read_input(void *context, const char *path, const char **text, size_t *length) {
    const etho_source *input = context;
    *text = input->text, *length = input->length;
    return !strcmp(path, input->path);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    etho_source input = {xml_path, (const char *)bytes, size};
    etho_btcpp_def def = {
        .size = sizeof def, .purpose = ETHO_BTCPP_MOCK, .allocator = fuzz_allocator(), .files = {read_input, &input}};
    char *source = NULL;
    etho_diagnostics *diagnostics = NULL;
    etho_status status = etho_btcpp_import(&def, xml_path, &source, &diagnostics);
    REQUIRE(status != ETHO_ERR_PROGRAM || etho_diagnostics_count(diagnostics) > 0);
    if (!status) exercise_source(source, strlen(source));
    etho_btcpp_free(&def, source);
    etho_diagnostics_free(diagnostics);
    return 0;
}
