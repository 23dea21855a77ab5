#include "testing/verdict.h"

#include "common/words.h"
#include "run/drivers.h"

#include <inttypes.h>
#include <string.h>

/* A test without `--ticks` whose agents live on fails after MOST_TICKS, where it would otherwise hang. */
enum { MOST_TICKS = 1000000, LINES_SHOWN = 3 };

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return *at ? at + 1 : at;
}

static void show_lines(text *to, const char *label, const char *at) {
    for (int shown = 0; shown < LINES_SHOWN; shown++, at = next_line(at), label = "") {
        if (*at == '\0') {
            text_print(to, "  %-9s (no more lines)\n", label);
            return;
        }
        text_print(to, "  %-9s \"%.*s\"\n", label, (int)strcspn(at, "\n"), at);
    }
}

/* Blanks at the end of a line cannot be seen, and editors strip them, so they do not count. */
static size_t visible_length(const char *line) {
    size_t length = strcspn(line, "\n");
    while (length > 0 && is_blank(line[length - 1])) length--;
    return length;
}

static void compare_output(const char *wanted, const char *printed, text *complaints) {
    size_t line = 1;
    for (; *wanted && *printed; wanted = next_line(wanted), printed = next_line(printed), line++) {
        size_t length = visible_length(wanted);
        if (length != visible_length(printed) || memcmp(wanted, printed, length) != 0) break;
    }
    if (!*wanted && !*printed) return;
    text_print(complaints, "the output differs from its line %zu on\n", line);
    show_lines(complaints, "expected:", wanted);
    show_lines(complaints, "printed:", printed);
}

static bool has_happened(const problems *found, problem wanted) {
    for (size_t i = 0; i < found->list.count; i++)
        if (found->list.items[i].line == wanted.line && strstr(found->list.items[i].message, wanted.message))
            return true;
    return false;
}

static void compare(const expectations *expected, const text *printed, const problems *found, text *complaints) {
    for (size_t i = 0; i < expected->problems.count; i++) {
        problem wanted = expected->problems.items[i];
        if (!has_happened(found, wanted))
            text_print(complaints, "expected an error on line %" PRIu32 " that says \"%s\"\n", wanted.line,
                       wanted.message);
    }
    if (expected->problems.count == 0 || expected->output.count > 0)
        compare_output(text_string(&expected->output), text_string(printed), complaints);
}

static ending run_test(console *io, const char *path, const word_list *words, problems *found) {
    run_options options;
    exit_status status = run_options_parse(io, COMMAND_RUN, words, &options);
    if (status == EXIT_FINE && options.file)
        status = console_error(io, EXIT_WRONG_CALL, "'%s' is not an option", options.file);
    if (status == EXIT_FINE && options.interactive)
        status = console_error(io, EXIT_WRONG_CALL, "a test cannot be interactive; use --send");
    options.file = path;
    if (options.until_empty) options.ticks = MOST_TICKS;
    ending end = status == EXIT_FINE ? simulate(io, &options, drive_unseen, found) : RUN_WRONG_CALL;
    run_options_free(&options);
    return end;
}

void judge_test(const char *path, const expectations *expected, struct etho_registry *nodes, text *complaints) {
    console io = {.captured = true, .nodes = nodes};
    problems found = {0};
    ending end = run_test(&io, path, &expected->options, &found);
    if (end == RUN_FINISHED || (end == RUN_NOT_COMPILED && expected->problems.count > 0))
        compare(expected, &io.out, &found, complaints);
    else if (end == RUN_OUT_OF_TICKS)
        text_print(complaints, "agents are still alive after %d ticks; give --ticks in a '#>' line\n", MOST_TICKS);
    else
        text_add_string(complaints, end == RUN_NOT_COMPILED ? "it does not compile\n" : "it cannot be run\n");
    if (complaints->count > 0) text_add_string(complaints, text_string(&io.err));
    problems_free(&found);
    console_close(&io, EXIT_FINE);
}
