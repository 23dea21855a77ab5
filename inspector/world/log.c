#include "world/log.h"

#include <etho/probe.h>
#include <string.h>

static size_t place_of(const etho_log *log, size_t index) { return (log->oldest + index) % MOST_LOG_LINES; }

static void copy_cut(char to[LONGEST_LOG_LINE + 1], const char *text) {
    size_t length = strnlen(text, LONGEST_LOG_LINE);
    memcpy(to, text, length);
    to[length] = '\0';
}

static void add_line(etho_log *log, const etho_output *line) {
    etho_log_line *added = &log->ring[place_of(log, log->count)];
    if (log->count < MOST_LOG_LINES)
        log->count++;
    else
        log->oldest = place_of(log, 1);
    added->serial = ++log->serial;
    added->tick = line->tick;
    added->writer = line->writer;
    added->is_event = line->event != NULL;
    copy_cut(added->kind, line->kind);
    copy_cut(added->text, line->text);
}

void etho_log_add(etho_log *log, etho_world *world) {
    const etho_output *lines;
    size_t count, skipped;
    if (etho_probe_last_output(world, MOST_LOG_LINES, &lines, &count, &skipped)) return;
    log->serial += (json_int_t)skipped;
    for (size_t i = 0; i < count; i++) add_line(log, &lines[i]);
}

void etho_log_clear(etho_log *log) { log->count = 0; }

void etho_log_cut(etho_log *log, uint64_t last_tick) {
    while (log->count && log->ring[place_of(log, log->count - 1)].tick > last_tick) log->count--;
}

static json_t *line_json(const etho_log_line *line) {
    return json_pack("{sI sI so so sb so}", "serial", line->serial, "tick", (json_int_t)line->tick, "agent",
                     etho_json_agent(line->writer), "kind", etho_json_text(line->kind), "isEvent", line->is_event,
                     "text", etho_json_text(line->text));
}

/* A serial that is yet to come is from an earlier run of the server. */
json_t *etho_log_after(const etho_log *log, json_int_t serial) {
    json_t *lines = json_array();
    for (size_t i = 0; i < log->count; i++) {
        const etho_log_line *line = &log->ring[place_of(log, i)];
        if (line->serial > serial || serial > log->serial) json_array_append_new(lines, line_json(line));
    }
    return lines;
}
