/* The lines of the source, and the names and texts in them. */
#include <stdio.h>

#include "importer.h"

static const char *format_in(arena *memory, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
static const char *format_in(arena *memory, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = etho_arena_take(memory, size);
    if (text) vsnprintf(text, size, format, arguments);
    return text ? text : "";
}

const char *etho_bt_keep(importer *im, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_in(&im->memory, format, arguments);
    va_end(arguments);
    return text;
}

const char *etho_bt_say(importer *im, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_in(&im->pass_memory, format, arguments);
    va_end(arguments);
    return text;
}

size_t etho_bt_reserve_line(importer *im) {
    return ARENA_PUSH(&im->pass_memory, im->lines, NULL) ? im->lines.count - 1 : SIZE_MAX;
}

void etho_bt_fill_line(importer *im, size_t index, const char *line) {
    if (index < im->lines.count) im->lines.items[index] = line;
    im->written_lines++;
}

void etho_bt_line(importer *im, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    etho_bt_fill_line(im, etho_bt_reserve_line(im), format_in(&im->pass_memory, format, arguments));
    va_end(arguments);
}

/* Source must be UTF-8, so a byte of another encoding is read as Latin-1. */
static const char *clean(importer *im, const char *text, size_t length, bool escapes) {
    char *cleaned = etho_arena_take(&im->pass_memory, 2 * length + 1), *to = cleaned;
    if (!cleaned) return "";
    for (size_t at = 0, size; at < length; at += MAX(size, 1)) {
        uint32_t code = 0;
        unsigned char first = (unsigned char)text[at];
        size = etho_utf8_decode(text + at, &code);
        if (!size) {
            *to++ = (char)(0xC0 | first >> 6);
            *to++ = (char)(0x80 | (first & 0x3F));
        } else if (escapes && strchr("\"\\{\n\t", first)) {
            *to++ = '\\';
            *to++ = (char)(first == '\n' ? 'n' : first == '\t' ? 't' : first);
        } else if (first < ' ') {
            *to++ = ' ';
        } else {
            memcpy(to, text + at, size);
            to += size;
        }
    }
    return cleaned;
}

const char *etho_bt_escape(importer *im, const char *text) { return clean(im, text, strlen(text), true); }

void etho_bt_comment(importer *im, const char *mark, const char *text) {
    while (*(text += strspn(text, " \t\r\n"))) {
        size_t length = strcspn(text, "\r\n"), shown = length;
        while (text[shown - 1] == ' ' || text[shown - 1] == '\t') shown--;
        etho_bt_line(im, "%s %s", mark, clean(im, text, shown, false));
        text += length;
    }
}

void etho_bt_comments(importer *im, const element *of) {
    for (const xml_comment *each = of->comments; each; each = each->next) etho_bt_comment(im, "#", each->text);
    const char *description = attribute_value(of, "_description");
    if (description) etho_bt_comment(im, "#", description);
}

static bool is_reserved(importer *im, const char *name) {
    static const char words[] =
        " and or not if then else let true false none id self tick time dt world host sender parent cloned done failed"
        " check succeed fail idle log wait select utility guard until fallback reactive parallel race repeat for break"
        " retry loop while timeout cooldown invert try once do chance choose shuffle timeline circuit machine goto send"
        " spawn clone destroy attach detach take claim push remove agent bool int float double vec2 vec3 list text"
        " handle min max abs round floor text_order text_number Status IDLE RUNNING SUCCESS FAILURE SKIPPED HALTED"
        " ENDLESS TreeError throw ended threshold due_after same high_bits low_bits join_bits bit_and bit_or bit_xor"
        " number_in UNSET is_set ref live root_status node_result woken ";
    return strstr(words, etho_bt_say(im, " %s ", name));
}

/* Names that start with an underscore are left for the locals of the generated code. */
const char *etho_bt_name(importer *im, name_map *taken, const char *wanted) {
    char *plain = etho_arena_text(&im->memory, wanted, strlen(wanted));
    if (!plain) return "";
    for (char *at = plain; *at; at++) {
        if (!is_letter(*at) && !is_digit(*at)) *at = '_';
    }
    const char *stem = is_letter(*plain) && *plain != '_' ? plain : etho_bt_keep(im, "x%s", plain);
    const char *name = is_reserved(im, stem) ? etho_bt_keep(im, "%s_", stem) : stem;
    for (unsigned number = taken->count; etho_map_get(taken, name) && !im->memory.failed; number++)
        name = etho_bt_keep(im, "%s_%u", stem, number);
    etho_map_put(&im->memory, taken, name, im);
    return name;
}

const char *etho_bt_temporary(importer *im) { return etho_bt_say(im, "_t%u", (unsigned)++im->temporaries); }

const char *etho_bt_throw(importer *im, span at, const char *cause) {
    source_line line = etho_source_line(&im->errors.sources, at);
    return etho_bt_say(im, "throw(\"%s:%u:%u: error: %s\")", etho_bt_escape(im, line.file->path), (unsigned)line.number,
                       (unsigned)(at.start - line.file->base - line.file->line_starts[line.number - 1] + 1), cause);
}

const char *etho_bt_hint(importer *im, const nearest *search) {
    const char *best = etho_nearest_best(search);
    return best ? etho_bt_say(im, "; did you mean '%s'?", best) : "";
}

/* Indents by the braces that start and end lines. With no `to` it only measures. */
static size_t render(const importer *im, char *to) {
    size_t size = 0, depth = 0;
    for (size_t i = 0; i < im->lines.count; i++) {
        const char *line = im->lines.items[i];
        if (!line) continue;
        depth -= line[0] == '}';
        size_t length = strlen(line), indent = length ? 4 * depth : 0;
        if (to) {
            memset(to + size, ' ', indent);
            memcpy(to + size + indent, line, length + 1);
            to[size + indent + length] = '\n';
        }
        size += indent + length + 1;
        depth += length && line[0] != '#' && line[length - 1] == '{';
    }
    return size;
}

char *etho_bt_join_lines(importer *im) {
    char *source = etho_allocate_zeroed(&im->def->allocator, render(im, NULL) + 1);
    if (source) render(im, source);
    return source;
}
