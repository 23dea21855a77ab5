#define _GNU_SOURCE
#include "exercise.h"
#include "sealing.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static etho_recording *read_recording(const uint8_t *bytes, size_t size) {
    int file = memfd_create("recording", 0);
    REQUIRE(file >= 0 && write(file, bytes, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    etho_read_def def = fuzz_read_def();
    etho_recording *recording = NULL;
    etho_reason reason = {""};
    if (etho_recording_read(&def, path, &recording, &reason)) REQUIRE(reason.text[0]);
    close(file);
    return recording;
}

static bool is_quick(etho_world *world) {
    etho_snapshot *snapshot = NULL;
    bool quick = !etho_world_save(world, &snapshot) && has_small_limits(snapshot);
    etho_snapshot_free(snapshot);
    return quick;
}

static void play(etho_recording *recording, etho_world *world) {
    uint64_t first = etho_recording_first_tick(recording), last = etho_recording_last_tick(recording);
    for (uint64_t tick = first; tick < last; tick++)
        if (!is_quick(world) || etho_recording_replay(recording, world)) return;
    if (!etho_recording_seek(recording, first + (last - first) / 2, world) && is_quick(world))
        exercise_world(world, true);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *sealed = sealed_copy(bytes, size);
    etho_recording *recording = read_recording(sealed, size);
    etho_world_def def = fuzz_world_def();
    etho_world *world = NULL;
    if (recording && !etho_recording_load(recording, &def, &world)) play(recording, world);
    etho_world_destroy(world);
    etho_recording_free(recording);
    free(sealed);
    return 0;
}
