/* Recordings in files. Entries are checked when they are played, and all else here. */
#include "base/files.h"
#include "store/cap.h"
#include "store/recording.h"

#include <stdio.h>

static const file_sort recording_file = {"ETHOTAPE", "recording", 1};

static void encode_recording(writer *to, const etho_recording *it) {
    size_t file = etho_open_file(to, &recording_file), section = etho_open_section(to, "JRNL");
    etho_put_number(to, it->step_ends.count - 1);
    for (size_t i = 1; i < it->step_ends.count; i++) {
        size_t begin = it->step_ends.items[i - 1];
        etho_put_text(to, (const char *)it->entries.bytes.items + begin, it->step_ends.items[i] - begin);
    }
    etho_close_section(to, section);
    for (const keyframe *each = it->keyframes.items; each < it->keyframes.items + it->keyframes.count; each++) {
        if (each->offset > it->step_ends.items[it->step_ends.count - 1]) break;
        section = etho_open_section(to, "SNAP");
        etho_put_number(to, each->offset);
        etho_encode(to, each->snapshot);
        etho_close_section(to, section);
    }
    etho_close_file(to, file);
}

etho_status etho_recording_write(etho_recording *recording, const char *path, etho_reason *reason) {
    if (!recording || !path) return explain_status(reason, ETHO_ERR_ARGUMENT);
    writer to = {.allocator = recording->entries.allocator};
    encode_recording(&to, recording);
    etho_status status = to.failed ? explain_status(reason, ETHO_ERR_MEMORY)
                                   : etho_write_file(path, to.bytes.items, to.bytes.count, reason);
    ARRAY_FREE(&to.allocator, to.bytes);
    return status;
}

static void decode_journal(reader *in, etho_recording *into) {
    const unsigned char *outer = etho_enter_section(in, "JRNL");
    writer *entries = &into->entries;
    uint32_t steps = etho_get_count(in, "the count of ticks");
    for (uint32_t i = 0;
         reader_granted(in, PUSH(&entries->allocator, into->step_ends, entries->bytes.count)) && i < steps; i++) {
        text_literal tick = etho_get_text(in);
        etho_put_bytes(entries, tick.text, tick.length);
        if (!tick.length) etho_refuse_data(in, "a tick has no step");
        reader_granted(in, !entries->failed);
    }
    etho_leave_section(in, outer);
}

/* Its offset must lie in the stretch that follows the step of its tick. */
static bool is_in_place(const etho_recording *in, const keyframe *it) {
    uint64_t index = keyframe_tick(it) - in->first_tick;
    if (index >= in->step_ends.count || it->offset < in->step_ends.items[index]) return false;
    if (it == in->keyframes.items ? it->offset != 0 : it->offset <= it[-1].offset) return false;
    return index + 1 == in->step_ends.count || it->offset < in->step_ends.items[index + 1];
}

static void decode_keyframe(reader *in, const etho_read_def *def, etho_recording *into) {
    const etho_allocator *allocator = &into->entries.allocator;
    const unsigned char *outer = etho_enter_section(in, "SNAP");
    keyframe added = {.offset = (size_t)etho_get_number(in, into->entries.bytes.count, "the place of a snapshot")};
    if (!reader_granted(in, RESERVE(allocator, into->keyframes, into->keyframes.count + 1))) return;
    added.snapshot = etho_decode(in, def, allocator);
    if (!added.snapshot) return;
    etho_leave_section(in, outer);
    if (!into->keyframes.count) into->first_tick = keyframe_tick(&added);
    into->keyframes.items[into->keyframes.count++] = added;
    if (!is_in_place(into, &into->keyframes.items[into->keyframes.count - 1]))
        etho_refuse_data(in, "a snapshot is out of place");
}

static etho_status decode_recording(const etho_read_def *def, const writer *file, etho_recording **made,
                                    etho_reason *reason) {
    reader in = reader_over(file->bytes.items, file->bytes.count, reason);
    etho_recording *it = etho_recording_create(&file->allocator);
    if (!it) return explain_status(reason, ETHO_ERR_MEMORY);
    etho_enter_file(&in, &recording_file);
    decode_journal(&in, it);
    do decode_keyframe(&in, def, it);
    while (etho_at_section(&in, "SNAP"));
    etho_leave_file(&in);
    if (in.status)
        etho_recording_free(it);
    else
        *made = it;
    return in.status;
}

etho_status etho_recording_read(const etho_read_def *def, const char *path, etho_recording **recording,
                                etho_reason *reason) {
    writer file = {0};
    if (recording) *recording = NULL;
    if (!path || !recording) return explain_status(reason, ETHO_ERR_ARGUMENT);
    etho_status status = etho_cap_open(def, &file.allocator, reason);
    if (status) return status;
    status = etho_read_file(path, &recording_file, &file, reason);
    if (!status) status = decode_recording(def, &file, recording, reason);
    ARRAY_FREE(&file.allocator, file.bytes);
    return etho_cap_lift(&file.allocator, status, reason);
}

bool etho_is_recording_file(const char *path) {
    char magic[sizeof recording_file.magic] = {0};
    FILE *stream = path ? etho_open_stream(path, TO_READ) : NULL;
    if (!stream) return false;
    bool is_whole = fread(magic, sizeof magic - 1, 1, stream) == 1;
    fclose(stream);
    return is_whole && !strcmp(magic, recording_file.magic);
}
