#include "world/log.h"

#include <string.h>

enum { MOST_LINES = 200, LONGEST_LINE = 500 };

void etho_log_add(etho_log *log, const etho_output *lines, size_t count) {
    size_t skipped = count > MOST_LINES ? count - MOST_LINES : 0;
    log->serial += (json_int_t)skipped;
    for (size_t i = skipped; i < count; i++) {
        const etho_output *line = &lines[i];
        if (json_array_size(log->lines) == MOST_LINES) json_array_remove(log->lines, 0);
        json_array_append_new(log->lines,
                              json_pack("{sI sI so so sb so}", "serial", ++log->serial, "tick", (json_int_t)line->tick,
                                        "agent", etho_json_agent(line->writer), "kind", etho_json_text(line->kind),
                                        "isEvent", line->event != NULL, "text",
                                        etho_json_bytes(line->text, strnlen(line->text, LONGEST_LINE))));
    }
}

static json_int_t number_of(const etho_log *log, size_t index, const char *key) {
    return json_integer_value(json_object_get(json_array_get(log->lines, index), key));
}

void etho_log_cut(etho_log *log, uint64_t last_tick) {
    for (size_t i = json_array_size(log->lines); i-- > 0 && number_of(log, i, "tick") > (json_int_t)last_tick;)
        json_array_remove(log->lines, i);
}

/* A serial that is yet to come is from an earlier run of the server. */
json_t *etho_log_after(const etho_log *log, json_int_t serial) {
    json_t *lines = json_array();
    for (size_t i = 0; i < json_array_size(log->lines); i++)
        if (number_of(log, i, "serial") > serial || serial > log->serial)
            json_array_append_new(lines, json_deep_copy(json_array_get(log->lines, i)));
    return lines;
}
