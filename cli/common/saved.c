#include "common/saved.h"

#include "common/lookup.h"

#include <string.h>

exit_status report_reason(console *io, etho_status status, const etho_reason *reason, const char *context) {
    if (status == ETHO_OK) return EXIT_FINE;
    const char *cause = reason->text[0] ? reason->text : etho_status_text(status);
    if (strstr(cause, context)) return console_error(io, EXIT_FAILED, "%s", cause);
    return console_error(io, EXIT_FAILED, "%s: %s", context, cause);
}

static etho_read_def read_def(bool trusted) {
    etho_read_def def = etho_read_def_default();
    def.trusted = trusted;
    if (trusted) def.memory_bytes = UINT64_MAX;
    return def;
}

static void report_reading(console *io, etho_status status, const etho_reason *reason, const char *path) {
    if (status == ETHO_ERR_LIMIT)
        console_error(io, EXIT_FAILED, "%s: %s; if the file is your own, give --trust", path, reason->text);
    else
        report_reason(io, status, reason, path);
}

etho_snapshot *read_snapshot(console *io, const char *path, bool trusted) {
    if (etho_is_recording_file(path)) {
        console_error(io, EXIT_FAILED, "%s is a recording, not a snapshot; see 'etho help replay'", path);
        return NULL;
    }
    etho_snapshot *snapshot = NULL;
    etho_reason reason = {{0}};
    etho_read_def def = read_def(trusted);
    report_reading(io, etho_snapshot_read(&def, path, &snapshot, &reason), &reason, path);
    return snapshot;
}

etho_recording *read_recording(console *io, const char *path, bool trusted) {
    etho_recording *recording = NULL;
    etho_reason reason = {{0}};
    etho_read_def def = read_def(trusted);
    report_reading(io, etho_recording_read(&def, path, &recording, &reason), &reason, path);
    return recording;
}

exit_status write_snapshot(console *io, etho_world *world, const char *path) {
    etho_snapshot *snapshot = NULL;
    etho_reason reason = {{0}};
    exit_status status = report_status(io, world, etho_world_save(world, &snapshot), "cannot take a snapshot");
    if (status == EXIT_FINE) status = report_reason(io, etho_snapshot_write(snapshot, path, &reason), &reason, path);
    etho_snapshot_free(snapshot);
    return status;
}

exit_status write_recording(console *io, etho_recording *recording, const char *path) {
    etho_reason reason = {{0}};
    return report_reason(io, etho_recording_write(recording, path, &reason), &reason, path);
}
