#include "authoring/authoring.h"
#include "common/lookup.h"
#include "common/system.h"
#include "options/option.h"

#include <etho/assist.h>
#include <stdlib.h>
#include <string.h>

static const option_rule rules[] = {
    {"--check", "", NO_VALUE, take_flag, 0, 1,
     "Change nothing; list the files that would change, and fail if there are any."},
};
static const option_table table = {rules, COUNT_OF(rules), 1, "fmt"};

void describe_fmt(text *to) { options_describe(to, &table); }

static void keep_text(void *into, const char *characters, size_t length) { text_add(into, characters, length); }

static exit_status format(console *io, const char *path, const text *source, text *formatted) {
    etho_diagnostics *diagnostics;
    etho_status status =
        etho_format_source(NULL, path, source->items, source->count, keep_text, formatted, &diagnostics);
    for (uint32_t i = 0; i < etho_diagnostics_count(diagnostics); i++)
        text_add_string(&io->err, etho_diagnostics_at(diagnostics, i)->rendered);
    etho_diagnostics_free(diagnostics);
    return status == ETHO_ERR_PROGRAM ? EXIT_FAILED : report_status(io, NULL, status, path);
}

static exit_status replace(console *io, const char *path, const text *formatted) {
    int error = system_check_writable(path);
    if (error) return report_unwritable(io, path, error);
    etho_reason reason;
    etho_status status = etho_save_source(path, formatted->items, formatted->count, &reason);
    return status == ETHO_OK ? EXIT_FINE : console_error(io, EXIT_FAILED, "%s", reason.text);
}

exit_status read_source(console *io, const char *path, text *source) {
    int error = system_read_file(path, source);
    if (error) return console_error(io, EXIT_FAILED, "cannot read %s: %s", path, strerror(error));
    uint32_t most = etho_compile_def_default().max_source_bytes;
    return source->count <= most
               ? EXIT_FINE
               : console_error(io, EXIT_FAILED, "%s is larger than the limit of %lu bytes", path, (unsigned long)most);
}

static exit_status format_file(console *io, const char *path, bool only_checks) {
    text source = {0}, formatted = {0};
    exit_status status = read_source(io, path, &source);
    if (status == EXIT_FINE) status = format(io, path, &source, &formatted);
    if (status == EXIT_FINE && strcmp(text_string(&source), text_string(&formatted)) != 0) {
        if (only_checks) text_print(&io->out, "%s\n", path);
        status = only_checks ? EXIT_FAILED : replace(io, path, &formatted);
    }
    free(source.items);
    free(formatted.items);
    return status;
}

static exit_status format_path(console *io, const char *path, bool only_checks) {
    if (!system_is_folder(path)) return format_file(io, path, only_checks);
    word_list found = {0};
    pool memory = {0};
    int error = system_find_files(path, ".etho", &found, &memory);
    exit_status status =
        error ? console_error(io, EXIT_FAILED, "cannot search %s: %s", path, strerror(error)) : EXIT_FINE;
    for (size_t i = 0; i < found.count; i++) {
        if (format_file(io, found.items[i], only_checks) != EXIT_FINE) status = EXIT_FAILED;
    }
    free(found.items);
    pool_free(&memory);
    return status;
}

exit_status command_fmt(console *io, const word_list *words) {
    bool only_checks = false;
    word_list paths = {0};
    pool memory = {0};
    exit_status status = options_parse(io, &table, words, &only_checks, &memory, &paths);
    if (status == EXIT_FINE && !paths.count)
        status = console_error(io, EXIT_WRONG_CALL, "which files? Usage: etho fmt PATH...");
    for (size_t i = 0; status != EXIT_WRONG_CALL && i < paths.count; i++) {
        if (format_path(io, paths.items[i], only_checks) != EXIT_FINE) status = EXIT_FAILED;
    }
    free(paths.items);
    pool_free(&memory);
    return status;
}
