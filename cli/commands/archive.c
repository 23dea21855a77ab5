#include "commands/archive.h"

#include "commands/commands.h"
#include "common/lookup.h"
#include "common/saved.h"
#include "options/option.h"

static const option_rule trust = {"--trust", "", NO_VALUE, take_flag, 0, 1, TRUST_HELP};

void describe_archive(text *to) { options_describe(to, &(option_table){&trust, 1, 1, ""}); }

exit_status archive_options(console *io, const char *command, const word_list *words, bool *trusted, word_list *paths) {
    pool memory = {0};
    exit_status status = options_parse(io, &(option_table){&trust, 1, 1, command}, words, trusted, &memory, paths);
    pool_free(&memory);
    return status;
}

exit_status archive_open(console *io, const char *path, bool trusted, archive *opened) {
    *opened = (archive){0};
    if (etho_is_recording_file(path))
        opened->recording = read_recording(io, path, trusted);
    else
        opened->snapshot = read_snapshot(io, path, trusted);
    return opened->recording || opened->snapshot ? EXIT_FINE : EXIT_FAILED;
}

exit_status archive_load(console *io, archive *opened, uint64_t tick) {
    if (opened->snapshot)
        return report_status(io, NULL, etho_world_load(opened->snapshot, NULL, &opened->world),
                             "cannot load the snapshot");
    uint64_t last = etho_recording_last_tick(opened->recording);
    etho_status status = etho_recording_load(opened->recording, NULL, &opened->world);
    if (status == ETHO_OK && tick > etho_recording_first_tick(opened->recording))
        status = etho_recording_seek(opened->recording, tick < last ? tick : last, opened->world);
    return report_status(io, opened->world, status, "cannot load the recording");
}

void archive_close(archive *opened) {
    etho_world_destroy(opened->world);
    etho_recording_free(opened->recording);
    etho_snapshot_free(opened->snapshot);
}
