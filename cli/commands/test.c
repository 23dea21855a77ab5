#include "commands/commands.h"
#include "common/system.h"
#include "testing/verdict.h"

#include <stdlib.h>
#include <string.h>

typedef struct score {
    size_t passed, failed;
} score;

static void report_failure(console *io, const char *path, const char *complaints, score *total) {
    total->failed++;
    text_print(&io->out, "FAIL %s\n", path);
    for (const char *at = complaints; *at;) {
        size_t length = strcspn(at, "\n");
        text_print(&io->out, "    %.*s\n", (int)length, at);
        at += length + (at[length] == '\n');
    }
}

/* A file that was only found in a folder may be a plain program, or one that tests use; it is then passed over. */
static void test_file(console *io, const char *path, bool was_named, score *total) {
    expectations expected;
    text complaints = {0};
    console_progress(io, "%zu passed, %zu failed so far", total->passed, total->failed);
    bool runs = expectations_read(path, &expected, &complaints) && (expected.is_test || was_named);
    if (runs) judge_test(path, &expected, io->nodes, &complaints);
    if (complaints.count > 0)
        report_failure(io, path, text_string(&complaints), total);
    else if (runs)
        total->passed++;
    expectations_free(&expected);
    free(complaints.items);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void test_folder(console *io, const char *folder, score *total) {
    word_list paths = {0};
    pool memory = {0};
    int error = system_find_files(folder, ".etho", &paths, &memory);
    if (error) report_failure(io, folder, strerror(error), total);
    if (paths.count > 0) qsort(paths.items, paths.count, sizeof *paths.items, compare_paths);
    for (size_t i = 0; i < paths.count; i++) test_file(io, paths.items[i], false, total);
    free(paths.items);
    pool_free(&memory);
}

exit_status command_test(console *io, const word_list *paths) {
    score total = {0};
    for (size_t i = 0; i < paths->count; i++) {
        if (system_is_folder(paths->items[i]))
            test_folder(io, paths->items[i], &total);
        else
            test_file(io, paths->items[i], true, &total);
    }
    text_print(&io->out, "%zu passed, %zu failed\n", total.passed, total.failed);
    if (total.passed + total.failed == 0)
        return console_error(io, EXIT_FAILED, "no tests found: a test is an .etho file with a '#>', '#=' or '#!' line");
    return total.failed > 0 ? EXIT_FAILED : EXIT_FINE;
}
