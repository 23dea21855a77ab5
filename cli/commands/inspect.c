#include "commands/archive.h"
#include "commands/commands.h"
#include "common/lookup.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_sources(text *out, const etho_program *program) {
    LIST(etho_source) sources = {0};
    RESERVE(sources, etho_program_sources(program, NULL, 0));
    sources.count = etho_program_sources(program, sources.items, sources.capacity);
    for (size_t i = 0; i < sources.count; i++)
        text_print(out, "%-9s %s\n", i == 0 ? "program" : "uses", sources.items[i].path);
    free(sources.items);
}

/* Those of the world come with their values. */
static void print_variables(text *out, etho_world *world, etho_kind kind) {
    variable_list variables = list_variables(world, kind);
    bool is_world = kind.bits == etho_world_kind(world).bits;
    for (size_t i = 0; i < variables.count; i++) {
        etho_variable_info info;
        etho_value value;
        if (etho_describe(world, variables.items[i], &info) != ETHO_OK) continue;
        if (!is_world) {
            text_print(out, "%s%s", i == 0 ? ", with " : ", ", info.name);
        } else if (etho_get(world, etho_the_world(), variables.items[i], &value) == ETHO_OK) {
            text_print(out, "world     %s = ", info.name);
            text_add_value(out, world, value);
            text_add_char(out, '\n');
        }
    }
    free(variables.items);
}

static void print_world(text *out, etho_world *world) {
    text_print(out, "hash      %016" PRIx64 "\n", etho_world_hash(world));
    print_sources(out, etho_addon_program(world, (etho_addon){0}));
    size_t addons = etho_world_addons(world, NULL, 0);
    if (addons > 0) text_print(out, "addons    %zu\n", addons);
    print_variables(out, world, etho_world_kind(world));
    text_print(out, "agents    %" PRIu64 "\n", etho_world_population(world));
    kind_list kinds = list_kinds(world);
    for (size_t i = 0; i < kinds.count; i++) {
        if (kinds.items[i].bits == etho_world_kind(world).bits) continue;
        text_print(out, "  %zu %s", etho_kind_agents(world, kinds.items[i], NULL, 0),
                   etho_kind_name(world, kinds.items[i]));
        print_variables(out, world, kinds.items[i]);
        text_add_char(out, '\n');
    }
    free(kinds.items);
}

static void print_heading(text *out, const char *path, const archive *opened) {
    if (opened->recording) {
        uint64_t last = etho_recording_last_tick(opened->recording);
        text_print(out, "%s: a recording of ticks %" PRIu64 " to %" PRIu64 "\ntick      %" PRIu64 "\n", path,
                   etho_recording_first_tick(opened->recording), last, last);
        return;
    }
    etho_snapshot_info info = etho_snapshot_describe(opened->snapshot);
    text_print(out, "%s: a snapshot of %s, format %" PRIu32 "\n", path, info.is_group ? "some agents" : "a world",
               info.version);
    text_print(out, "tick      %" PRIu64 "\nseed      %" PRIu64 "\nmessages  %" PRIu64 "\n", info.tick, info.seed,
               info.messages);
}

static exit_status inspect(console *io, const char *path, bool trusted) {
    archive opened;
    exit_status status = archive_open(io, path, trusted, &opened);
    if (status == EXIT_FINE) status = archive_load(io, &opened, UINT64_MAX);
    if (status == EXIT_FINE) {
        print_heading(&io->out, path, &opened);
        print_world(&io->out, opened.world);
    }
    archive_close(&opened);
    return status;
}

exit_status command_inspect(console *io, const word_list *words) {
    bool trusted = false;
    word_list paths = {0};
    exit_status status = archive_options(io, "inspect", words, &trusted, &paths);
    if (status == EXIT_FINE && !paths.count)
        status = console_error(io, EXIT_WRONG_CALL, "which files? Usage: etho inspect FILE...");
    for (size_t i = 0; status != EXIT_WRONG_CALL && i < paths.count; i++)
        if (inspect(io, paths.items[i], trusted) != EXIT_FINE) status = EXIT_FAILED;
    free(paths.items);
    return status;
}
