#include "commands/archive.h"
#include "commands/commands.h"
#include "common/lookup.h"
#include "common/saved.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t tick_of(const archive *opened) {
    return opened->snapshot ? etho_snapshot_describe(opened->snapshot).tick : 0;
}

/* A snapshot is compared with a recording at the snapshot's tick. */
static exit_status compare(console *io, archive *one, archive *other, etho_difference *difference) {
    if (one->recording && other->recording) {
        etho_reason reason = {{0}};
        etho_status status = etho_recording_diff(one->recording, other->recording, difference, &reason);
        return report_reason(io, status, &reason, "cannot compare");
    }
    exit_status status = archive_load(io, one, tick_of(other));
    if (status == EXIT_FINE) status = archive_load(io, other, tick_of(one));
    if (status != EXIT_FINE) return status;
    return report_status(io, one->world, etho_world_diff(one->world, other->world, difference), "cannot compare");
}

static void print_difference(text *out, const word_list *paths, const etho_difference *difference) {
    text_print(out, "tick %" PRIu64, difference->tick);
    if (difference->agent.bits) {
        text_add_string(out, ", ");
        text_add_agent(out, difference->kind, difference->agent);
    }
    text_print(out, ": %s\n", difference->what);
    for (size_t i = 0; i < paths->count; i++) text_print(out, "  %s: %s\n", paths->items[i], difference->values[i]);
}

static exit_status diff(console *io, const word_list *paths, bool trusted) {
    if (paths->count != 2) return console_error(io, EXIT_WRONG_CALL, "which two files? Usage: etho diff A B");
    archive one, other = {0};
    etho_difference difference = {0};
    exit_status status = archive_open(io, paths->items[0], trusted, &one);
    if (status == EXIT_FINE) status = archive_open(io, paths->items[1], trusted, &other);
    if (status == EXIT_FINE) status = compare(io, &one, &other, &difference);
    archive_close(&one);
    archive_close(&other);
    if (status != EXIT_FINE) return status;
    if (difference.found)
        print_difference(&io->out, paths, &difference);
    else
        text_add_string(&io->out, "no difference\n");
    return difference.found ? EXIT_FAILED : EXIT_FINE;
}

exit_status command_diff(console *io, const word_list *words) {
    bool trusted = false;
    word_list paths = {0};
    exit_status status = archive_options(io, "diff", words, &trusted, &paths);
    if (status == EXIT_FINE) status = diff(io, &paths, trusted);
    free(paths.items);
    return status;
}
