#include "store/recording.h"

uint64_t etho_recording_bytes(const etho_recording *recording) {
    if (!recording) return 0;
    uint64_t bytes = recording->entries.bytes.capacity + recording->step_ends.capacity * sizeof(size_t);
    for (size_t i = 0; i < recording->keyframes.count; i++) {
        const etho_snapshot *each = recording->keyframes.items[i].snapshot;
        bytes += etho_snapshot_describe(each).state_bytes + each->world->texts.bytes;
        /* Snapshots in a row share their program, until it is edited. */
        const etho_program *program = each->world->base->program;
        if (i == 0 || program != recording->keyframes.items[i - 1].snapshot->world->base->program)
            bytes += program->memory.held;
    }
    return bytes;
}
