#include "testing/expectations.h"

#include "common/system.h"
#include "common/words.h"

#include <stdlib.h>
#include <string.h>

static bool add_problem(expectations *expected, const char *at) {
    uint64_t line;
    at = skip_blanks(at);
    if (!scan_whole_number(&at, UINT32_MAX, &line) || (*at && !is_blank(*at))) return false;
    at = skip_blanks(at);
    size_t length = strlen(at);
    while (length > 0 && is_blank(at[length - 1])) length--;
    problem added = {(uint32_t)line, pool_copy(&expected->memory, at, length)};
    PUSH(expected->problems, added);
    return true;
}

/* A mark needs a blank or the line end after it, so `#!/usr/bin/env` and `#=====` stay comments. */
static bool is_marked(const char *line) {
    return line[0] == '#' && line[1] && strchr(">=!", line[1]) && (line[2] == '\0' || is_blank(line[2]));
}

/* Returns what is wrong with the line, or NULL. */
static const char *take_line(expectations *expected, const char *line) {
    if (!is_marked(line)) return NULL;
    expected->is_test = true;
    const char *rest = line[2] ? line + 3 : line + 2;
    switch (line[1]) {
    case '>': return split_like_shell(rest, &expected->options, &expected->memory) ? NULL : "a quote is not closed";
    case '!': return add_problem(expected, rest) ? NULL : "expected '#! LINE text'";
    default: text_print(&expected->output, "%s\n", rest); return NULL;
    }
}

static bool take_lines(expectations *expected, char *at, char *end, text *complaints) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(at, byte_order_mark, strlen(byte_order_mark)) == 0) at += strlen(byte_order_mark);
    for (size_t number = 1; at < end; number++) {
        char *line_end = at + strcspn(at, "\r\n");
        bool is_pair = line_end[0] == '\r' && line_end[1] == '\n';
        *line_end = '\0';
        const char *trouble = take_line(expected, skip_blanks(at));
        if (trouble) {
            text_print(complaints, "line %zu: %s\n", number, trouble);
            return false;
        }
        at = line_end + 1 + is_pair;
    }
    return true;
}

bool expectations_read(const char *path, expectations *expected, text *complaints) {
    *expected = (expectations){0};
    text content = {0};
    int error = system_read_file(path, &content);
    if (error) text_print(complaints, "cannot read it: %s\n", strerror(error));
    bool understood =
        !error && (!content.items || take_lines(expected, content.items, content.items + content.count, complaints));
    free(content.items);
    return understood;
}

void expectations_free(expectations *expected) {
    free(expected->options.items);
    free(expected->output.items);
    free(expected->problems.items);
    pool_free(&expected->memory);
}
