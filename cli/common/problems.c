#include "common/problems.h"

#include "common/lookup.h"

#include <inttypes.h>
#include <stdlib.h>

static void record(problems *found, uint32_t line, const char *message) {
    problem added = {line, pool_string(&found->memory, message)};
    PUSH(found->list, added);
}

etho_program *compile_and_report(console *io, const char *path, problems *found) {
    etho_program *program = NULL;
    etho_diagnostics *diagnostics = NULL;
    etho_status status = etho_compile_file(NULL, path, &program, &diagnostics);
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

exit_status report_faults(console *io, etho_world *world, problems *found) {
    const etho_fault *faults;
    size_t count;
    etho_status status = etho_world_faults(world, &faults, &count);
    if (status != ETHO_OK) return report_status(io, world, status, "cannot list the faults");
    for (size_t i = 0; i < count; i++) {
        print_fault(&io->err, &faults[i]);
        record(found, faults[i].line, faults[i].message);
    }
    return EXIT_FINE;
}

void problems_free(problems *found) {
    free(found->list.items);
    pool_free(&found->memory);
}
