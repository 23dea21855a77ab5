/* `etho studio`: an inspector that runs a world of its own, made as `etho run` would. */
#include "studio/studio.h"

#include "btcpp/trees.h"
#include "common/images.h"
#include "common/lookup.h"
#include "common/system.h"
#include "run/first_agents.h"
#include "run/origin.h"

#include <etho/inspector.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif
#define SECONDS_BETWEEN_LOOKS 0.1

extern char **environ;

static const char starter[] = "# Cells in a dish. Wire the circuit to tell them where to go.\n"
                              "use blocks\n"
                              "use space\n"
                              "\n"
                              "world {\n"
                              "    size 160, 100\n"
                              "    field light = 1 - distance(here, vec2(80, 50)) / 100\n"
                              "\n"
                              "    on start { spawn 50 Cell(pos: random(vec2(0), world.size)) }\n"
                              "    on draw layer -1 { draw field(light, colour: vec3(0.55, 0.42, 0.25)) }\n"
                              "}\n"
                              "\n"
                              "agent Cell {\n"
                              "    has Body(radius: 1), Bounded(held_in: true)\n"
                              "\n"
                              "    circuit {\n"
                              "    }\n"
                              "}\n";

typedef struct studio {
    const run_options *options;
    console *io;
} studio;

static exit_status make_world(simulation *run, etho_program *program) {
    exit_status status = open_world(run, program);
    if (status == EXIT_FINE) status = simulation_populate(run);
    if (status != EXIT_FINE || run->options->load || run->options->spawns.count > 0) return status;
    return etho_world_population(run->world) > 0 ? EXIT_FINE : spawn_first_agents(run->io, run->world);
}

/* What the command has to say of it goes to the page too. */
static etho_status create_world(void *context, etho_program *program, etho_world **world, etho_reason *reason) {
    const studio *it = context;
    console aside = {.captured = true, .nodes = it->io->nodes};
    simulation run = {.io = &aside, .options = it->options};
    bool is_made = make_world(&run, program) == EXIT_FINE;
    const char *complaint = text_string(&aside.err), *cause = strstr(complaint, "error: ");
    cause = cause ? cause + strlen("error: ") : complaint;
    if (!is_made) snprintf(reason->text, sizeof reason->text, "%.*s", (int)strcspn(cause, "\n"), cause);
    text_add_string(&it->io->err, complaint);
    console_flush(it->io);
    console_close(&aside, EXIT_FINE);
    if (!is_made) etho_world_destroy(run.world);
    *world = is_made ? run.world : NULL;
    return is_made ? ETHO_OK : ETHO_ERR_ARGUMENT;
}

#ifdef ETHO_HAS_BTCPP
/* Nodes that no plugin supplies must not keep a tree from being shown. */
static char *import_xml(void *context, const char *path, etho_files files, etho_diagnostics **diagnostics) {
    const studio *it = context;
    etho_btcpp_def def = {.size = sizeof def, .purpose = ETHO_BTCPP_MOCK, .files = files, .nodes = it->io->nodes};
    def.is_unmarked = true; /* The debugger works on the lines of the source that it shows. */
    char *source;
    etho_btcpp_import(&def, path, &source, diagnostics);
    char *copy = source ? strdup(source) : NULL;
    etho_btcpp_free(&def, source);
    return copy;
}
#endif

static exit_status choose_import(console *io, etho_inspector_def *def) {
    if (!is_tree_file(def->file)) return EXIT_FINE;
    def->starter = NULL;
#ifdef ETHO_HAS_BTCPP
    (void)io;
    def->import = import_xml;
    return EXIT_FINE;
#else
    return import_tree(io, NULL, def->file, NULL) ? EXIT_FINE : EXIT_FAILED;
#endif
}

/* In a process group of its own, so that Ctrl-C does not end the browser too. */
static void open_browser(console *io, const char *address) {
    char *const words[] = {OPENER, (char *)address, NULL};
    pid_t child;
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error = posix_spawnp(&child, OPENER, NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    if (error) text_print(&io->err, "etho: note: cannot start a browser with " OPENER ": %s\n", strerror(error));
}

static void interrupt(int number) {
    (void)number;
    raise(SIGINT);
}

/* As for Ctrl-C, so that a file that is being saved is finished. A signal that is ignored, as under nohup, stays so. */
static void end_gently_on(int number) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    if (action.sa_handler != SIG_IGN) action.sa_handler = interrupt;
    sigaction(number, &action, NULL);
}

static exit_status serve(console *io, const studio_options *options, const etho_inspector_def *def) {
    etho_inspector *inspector;
    etho_reason reason;
    if (etho_inspector_open(def, &inspector, &reason)) return console_error(io, EXIT_FAILED, "%s", reason.text);
    system_catch_interrupt();
    end_gently_on(SIGTERM);
    end_gently_on(SIGHUP);
    text_print(&io->out, "%s\n", etho_inspector_address(inspector));
    console_flush(io);
    if (!options->stays_closed) open_browser(io, etho_inspector_invitation(inspector));
    if (system_is_terminal(STANDARD_ERROR))
        text_add_string(&io->err, "The studio is at that address until you press Ctrl-C.\n");
    console_flush(io);
    while (!system_interrupted()) etho_inspector_serve(inspector, SECONDS_BETWEEN_LOOKS);
    etho_inspector_close(inspector);
    return EXIT_FINE;
}

exit_status run_studio(console *io, const run_options *options) {
    if (!options->file) return console_error(io, EXIT_WRONG_CALL, "the studio needs the program's file too");
    if (!etho_inspector_has_page() && !options->studio.stays_closed)
        return console_error(io, EXIT_FAILED, "this build has no page for the studio; run 'make studio' to add it");
    image last_image = {0};
    etho_inspector_def def = etho_inspector_def_default();
    def.context = &(studio){options, io};
    def.nodes = io->nodes;
    def.images = quiet_images(&last_image);
    def.file = options->file;
    def.folder = options->studio.folder;
    def.starter = starter;
    def.create = create_world;
    def.paused = options->studio.paused;
    if (options->speed > 0) def.speed = options->speed;
    if (options->studio.has_port) def.port = (int32_t)options->studio.port;
    if (options->studio.history) def.history_bytes = (uint64_t)options->studio.history << 20;
    exit_status status = choose_import(io, &def);
    if (status == EXIT_FINE) status = serve(io, &options->studio, &def);
    free(last_image.pixels);
    return status;
}
