#include "base/diagnostics.h"

#include <stdio.h>
#include <string.h>

#include "base/excerpt.h"

enum { LONGEST_MESSAGE = 2000 };

typedef struct entry {
    etho_diagnostic shown;
    uint32_t offset; /* Spans order files and lines alike. */
} entry;

struct etho_diagnostics {
    arena memory;
    uint32_t count, errors;
    entry entries[2 * MAX_DIAGNOSTICS + 1];
};

char *etho_arena_format(arena *memory, size_t longest, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    size_t size = MIN((size_t)MAX(length, 0), longest) + 1;
    char *text = etho_arena_take(memory, size);
    if (text) vsnprintf(text, size, format, arguments);
    return text;
}

static char *format_in(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
static char *format_in(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = etho_arena_format(memory, SIZE_MAX / 2, format, arguments);
    va_end(arguments);
    return text;
}

static bool is_kept(const etho_diagnostics *list, span at, const char *message) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->entries[i].offset == at.start && !strcmp(list->entries[i].shown.message, message)) return true;
    return false;
}

static void insert_sorted(etho_diagnostics *list, entry added) {
    uint32_t i = list->count++;
    for (; i > 0 && list->entries[i - 1].offset > added.offset; i--) list->entries[i] = list->entries[i - 1];
    list->entries[i] = added;
    list->errors += added.shown.is_error;
}

/* Fills in the place and the rendering, and moves the texts into `memory`. */
static bool complete(arena *memory, const source_set *sources, span at, etho_diagnostic *shown) {
    source_line line = etho_source_line(sources, at);
    excerpt source = {0};
    char place[32] = "";
    if (line.file) {
        etho_excerpt(line, at, &source);
        snprintf(place, sizeof place, ":%lu:%lu", (unsigned long)line.number, (unsigned long)source.column);
        shown->file = line.file->path;
    }
    shown->line = line.number;
    shown->column = source.column;
    shown->length = source.length;
    char *heading =
        format_in(memory, "%s%s: %s: %s", shown->file, place, shown->is_error ? "error" : "warning", shown->message);
    if (!heading) return false;
    etho_make_printable(heading);
    shown->rendered = format_in(memory, "%s\n%s", heading, source.text);
    shown->file = format_in(memory, "%s", shown->file);
    shown->message = format_in(memory, "%s", shown->message);
    if (shown->suggestion) shown->suggestion = format_in(memory, "%s", shown->suggestion);
    return !memory->failed;
}

static bool keep(reporter *to, span at, etho_diagnostic shown) {
    if (!to->kept) {
        to->kept = etho_allocate_zeroed(&to->allocator, sizeof *to->kept);
        if (!to->kept) return false;
        to->kept->memory.allocator = to->allocator;
    }
    if (is_kept(to->kept, at, shown.message)) return true;
    bool is_last = shown.is_error && to->kept->errors == MAX_DIAGNOSTICS;
    if (is_last) {
        shown.message = "too many errors; the rest are left out";
        shown.suggestion = NULL;
    }
    if (!complete(&to->kept->memory, &to->sources, at, &shown)) return false;
    insert_sorted(to->kept, (entry){shown, is_last ? UINT32_MAX : at.start});
    return true;
}

static bool has_room(const reporter *to, bool is_error) {
    if (to->muted) return false;
    if (!to->kept) return true;
    return is_error ? to->kept->errors <= MAX_DIAGNOSTICS : to->kept->count - to->kept->errors < MAX_DIAGNOSTICS;
}

static void add(reporter *to, span at, etho_diagnostic shown, const char *format, va_list arguments) PRINTF_LIKE(4, 0);
static void add(reporter *to, span at, etho_diagnostic shown, const char *format, va_list arguments) {
    to->error_count += shown.is_error;
    if (!has_room(to, shown.is_error)) return;
    arena scratch = {.allocator = to->allocator};
    char *message = etho_arena_format(&scratch, LONGEST_MESSAGE, format, arguments);
    if (message && shown.suggestion) message = format_in(&scratch, "%s; did you mean '%s'?", message, shown.suggestion);
    if (message) etho_make_printable(message);
    shown.message = message;
    if (!message || !keep(to, at, shown)) to->out_of_memory = true;
    etho_arena_free(&scratch);
}

void etho_report(reporter *to, bool is_error, span at, const char *suggestion, const char *format, va_list arguments) {
    const char *first_file = to->sources.count ? to->sources.items[0]->path : "";
    add(to, at, (etho_diagnostic){.is_error = is_error, .file = first_file, .suggestion = suggestion}, format,
        arguments);
}

void etho_error(reporter *to, span at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    etho_report(to, true, at, NULL, format, arguments);
    va_end(arguments);
}

void etho_warning(reporter *to, span at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    etho_report(to, false, at, NULL, format, arguments);
    va_end(arguments);
}

void etho_error_suggest(reporter *to, span at, const char *suggestion, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    etho_report(to, true, at, suggestion, format, arguments);
    va_end(arguments);
}

void etho_file_error(reporter *to, const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(to, (span){0, 0}, (etho_diagnostic){.is_error = true, .file = path}, format, arguments);
    va_end(arguments);
}

bool etho_reporter_full(const reporter *to) { return !has_room(to, true); }

etho_diagnostics *etho_reporter_finish(reporter *to) {
    etho_diagnostics *list = to->kept;
    to->kept = NULL;
    if (etho_diagnostics_count(list)) return list;
    etho_diagnostics_free(list);
    return NULL;
}

uint32_t etho_diagnostics_count(const etho_diagnostics *diagnostics) { return diagnostics ? diagnostics->count : 0; }

const etho_diagnostic *etho_diagnostics_at(const etho_diagnostics *diagnostics, uint32_t index) {
    return index < etho_diagnostics_count(diagnostics) ? &diagnostics->entries[index].shown : NULL;
}

void etho_diagnostics_free(etho_diagnostics *diagnostics) {
    if (!diagnostics) return;
    etho_allocator allocator = diagnostics->memory.allocator;
    etho_arena_free(&diagnostics->memory);
    etho_release(&allocator, diagnostics, sizeof *diagnostics);
}
