#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    exercise_source((const char *)bytes, size);
    return 0;
}
