#include "exercise.h"
#include "sealing.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *sealed = sealed_copy(bytes, size);
    etho_read_def read_def = fuzz_read_def();
    etho_world_def world_def = fuzz_world_def();
    etho_snapshot *snapshot = NULL;
    etho_world *world = NULL;
    etho_reason reason = {""};
    if (etho_snapshot_decode(&read_def, sealed, size, &snapshot, &reason))
        REQUIRE(reason.text[0]);
    else if (has_small_limits(snapshot) && !etho_world_load(snapshot, &world_def, &world))
        exercise_world(world, true);
    etho_world_destroy(world);
    etho_snapshot_free(snapshot);
    free(sealed);
    return 0;
}
