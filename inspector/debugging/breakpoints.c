#include "debugging/breakpoints.h"

#include "text_positions.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BREAKPOINTS = 256 };

/* The texts are lent by the object. */
static bool unpack_breakpoint(json_t *object, etho_breakpoint *into, const char **line_text) {
    int id, line = 0, column = 0, selected_only = 0;
    bool fits =
        !json_unpack(object, "{si ss si si ss ss sb}", "id", &id, "file", &into->file, "line", &line, "column", &column,
                     "lineText", line_text, "condition", &into->condition, "selectedOnly", &selected_only);
    into->line = (uint32_t)line;
    into->column = (uint32_t)column;
    into->selected_only = selected_only;
    return fits && line > 0 && column >= 0;
}

bool etho_check_breakpoints(etho_request *request, json_t *list) {
    if (json_array_size(list) > MOST_BREAKPOINTS)
        return etho_refuse(request, "There can be at most %d breakpoints.", MOST_BREAKPOINTS);
    bool fits = json_is_array(list);
    for (size_t i = 0; fits && i < json_array_size(list); i++)
        fits = unpack_breakpoint(json_array_get(list, i), &(etho_breakpoint){0}, &(const char *){NULL});
    return fits || etho_refuse(request, "The breakpoints are malformed.");
}

static bool has_line(const etho_source *source, uint32_t line, const char *text) {
    etho_text_positions positions = {.text = source->text, .length = source->length};
    size_t start = etho_bytes_from_column(&positions, line, 1),
           end = etho_bytes_from_column(&positions, line, SIZE_MAX);
    return end - start == strlen(text) && memcmp(source->text + start, text, end - start) == 0;
}

etho_status etho_set_breakpoints(etho_world *world, json_t *list) {
    const etho_program *program = etho_addon_program(world, (etho_addon){0});
    size_t source_count = etho_program_sources(program, NULL, 0), count = json_array_size(list);
    etho_source *sources = calloc(source_count, sizeof *sources);
    if (!sources) return ETHO_ERR_MEMORY;
    etho_program_sources(program, sources, source_count);
    etho_breakpoint breakpoints[MOST_BREAKPOINTS];
    for (size_t i = 0; i < count; i++) {
        etho_breakpoint *each = &breakpoints[i];
        const char *line_text;
        bool is_there = false;
        unpack_breakpoint(json_array_get(list, i), each, &line_text);
        for (size_t k = 0; k < source_count && !is_there; k++)
            is_there = strcmp(sources[k].path, each->file) == 0 && has_line(&sources[k], each->line, line_text);
        if (!is_there) each->line = 0;
    }
    free(sources);
    return etho_probe_break(world, breakpoints, count);
}
