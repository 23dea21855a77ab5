#include "common/problems.h"

#include "btcpp/trees.h"
#include "common/lookup.h"
#include "pictures/image_file.h"

#include <inttypes.h>
#include <stdlib.h>

static void record(problems *found, uint32_t line, const char *message) {
    problem added = {line, pool_string(&found->memory, message)};
    PUSH(found->list, added);
}

typedef struct image_reader {
    console *io;
    watcher *eyes;
    image last;
} image_reader;

static bool read_image(void *context, const char *path, etho_image *read) {
    image_reader *reader = context;
    if (reader->eyes) watcher_add(reader->eyes, path);
    free(reader->last.pixels);
    reader->last = (image){0};
    const char *trouble = image_read(path, &reader->last);
    if (trouble) text_print(&reader->io->err, "etho: note: cannot read %s: %s\n", path, trouble);
    *read =
        (etho_image){(uint32_t)reader->last.width, (uint32_t)reader->last.height, (const uint8_t *)reader->last.pixels};
    return !trouble;
}

etho_program *compile_and_report(console *io, const char *path, watcher *eyes, problems *found) {
    etho_program *program = NULL;
    etho_diagnostics *diagnostics = NULL;
    etho_compile_def def = etho_compile_def_default();
    image_reader reader = {.io = io, .eyes = eyes};
    def.images = (etho_images){read_image, &reader};
    def.nodes = io->nodes;
    if (eyes) def.files = watcher_restart(eyes);
    if (is_tree_file(path))
        return compile_tree(
            io, &(etho_btcpp_def){.size = sizeof(etho_btcpp_def), .files = def.files, .nodes = def.nodes}, &def, path);
    etho_status status = etho_compile_file(&def, path, &program, &diagnostics);
    free(reader.last.pixels);
    for (uint32_t i = 0; i < etho_diagnostics_count(diagnostics); i++) {
        const etho_diagnostic *diagnostic = etho_diagnostics_at(diagnostics, i);
        text_add_string(&io->err, diagnostic->rendered);
        if (diagnostic->is_error) record(found, diagnostic->line, diagnostic->message);
    }
    etho_diagnostics_free(diagnostics);
    if (status != ETHO_ERR_PROGRAM) report_status(io, NULL, status, path);
    console_flush(io);
    return status == ETHO_OK ? program : NULL;
}

static void print_fault(text *to, const etho_fault *fault) {
    if (fault->file && fault->line > 0)
        text_print(to, "%s:%" PRIu32 ":%" PRIu32, fault->file, fault->line, fault->column);
    else
        text_add_string(to, "etho");
    text_print(to, ": error: %s (", fault->message);
    text_add_agent(to, fault->kind, fault->agent);
    text_print(to, ", tick %" PRIu64 "; %" PRIu64 " %s)\n", fault->tick, fault->count,
               fault->count == 1 ? "time" : "times in all");
}

/* `found` may be NULL. */
static exit_status print_faults(console *io, etho_world *world, size_t *shown, problems *found) {
    const etho_fault *faults;
    size_t count;
    etho_status status = etho_world_faults(world, &faults, &count);
    if (status == ETHO_ERR_STATE) return EXIT_FINE; /* What broke the world has been reported. */
    if (status != ETHO_OK) return report_status(io, world, status, "cannot list the faults");
    for (size_t i = *shown; i < count; i++) {
        print_fault(&io->err, &faults[i]);
        if (found) record(found, faults[i].line, faults[i].message);
    }
    *shown = count;
    return EXIT_FINE;
}

exit_status report_faults(console *io, etho_world *world, problems *found) {
    size_t shown = 0;
    return print_faults(io, world, &shown, found);
}

exit_status report_new_faults(console *io, etho_world *world, size_t *shown) {
    return print_faults(io, world, shown, NULL);
}

void problems_free(problems *found) {
    free(found->list.items);
    pool_free(&found->memory);
}
