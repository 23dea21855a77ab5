/* The lines of the source, and the names and texts in them. */
#include <stdio.h>

#include "importer.h"

enum { INDENT = 4, LINE_WIDTH = 120, MOST_BREAKS = 64 };

const char *etho_bt_keep(importer *im, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = etho_arena_format(&im->memory, SIZE_MAX, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

const char *etho_bt_say(importer *im, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = etho_arena_format(&im->pass_memory, SIZE_MAX, format, arguments);
    va_end(arguments);
    return text ? text : "";
}

size_t etho_bt_reserve_line(importer *im) {
    return ARENA_PUSH(&im->pass_memory, im->lines, (line){NULL, im->place}) ? im->lines.count - 1 : SIZE_MAX;
}

void etho_bt_fill_line(importer *im, size_t index, const char *text) {
    if (index < im->lines.count) im->lines.items[index].text = text;
    im->written_lines++;
}

void etho_bt_line(importer *im, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = etho_arena_format(&im->pass_memory, SIZE_MAX, format, arguments);
    etho_bt_fill_line(im, etho_bt_reserve_line(im), text ? text : "");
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
        " handle min max abs round floor len text_order text_number Status IDLE RUNNING SUCCESS FAILURE SKIPPED HALTED"
        " WAS_IDLE WAS_RUNNING ENDLESS yield_if_fresh ticks_in period_at time_limit status_in same high_bits low_bits "
        "join_bits"
        " bit_and bit_or bit_xor number_in UNSET is_set ref live root_status ";
    return strstr(words, etho_bt_say(im, " %s ", name));
}

/* Names that start with an underscore are left for the locals of the generated code. */
static const char *plain_name(importer *im, const char *wanted) {
    char *plain = etho_arena_text(&im->pass_memory, wanted, strlen(wanted));
    if (!plain) return "";
    for (char *at = plain; *at; at++) {
        if (!is_letter(*at) && !is_digit(*at)) *at = '_';
    }
    if (!is_letter(*plain) || *plain == '_') return etho_bt_say(im, "x%s", plain);
    return is_reserved(im, plain) ? etho_bt_say(im, "%s_", plain) : plain;
}

const char *etho_bt_name(importer *im, name_map *taken, const char *wanted) {
    const char *stem = plain_name(im, wanted), *name = etho_bt_keep(im, "%s", stem);
    for (unsigned number = taken->count; etho_map_get(taken, name) && !im->memory.failed; number++)
        name = etho_bt_keep(im, "%s_%u", stem, number);
    etho_map_put(&im->memory, taken, name, im);
    return name;
}

static bool is_taken(const importer *im, const char *name) {
    return etho_map_get(&im->pass_names, name) || etho_map_get(&im->member_names, name) ||
           etho_map_get(&im->global_names, name);
}

const char *etho_bt_member_name(importer *im, const char *wanted) {
    const char *stem = plain_name(im, wanted), *name = stem;
    unsigned *uses = etho_map_get(&im->pass_names, stem);
    if (!uses && !(uses = ARENA_NEW(&im->pass_memory, unsigned, 1))) return "";
    while (is_taken(im, name) && !im->pass_memory.failed) name = etho_bt_say(im, "%s_%u", stem, ++*uses + 1);
    etho_map_put(&im->pass_memory, &im->pass_names, stem, uses);
    etho_map_put(&im->pass_memory, &im->pass_names, name, uses);
    return name;
}

const char *etho_bt_kept(importer *im, const node *of, const char *what, const char *type) {
    const char *key = etho_bt_say(im, "%u %s", of ? (unsigned)of->number : 0, what);
    const char *name = etho_map_get(&im->kept_names, key);
    if (name) return name;
    name = etho_bt_member_name(im, of ? etho_bt_say(im, "%s_%s", of->label, what) : what);
    etho_map_put(&im->pass_memory, &im->kept_names, key, (void *)name);
    (void)ARENA_PUSH(&im->pass_memory, im->kept_variables, etho_bt_say(im, "var %s: %s", name, type));
    return name;
}

/* A reload keeps a local by its name. So it is numbered among its like, which most edits leave as they are. */
const char *etho_bt_local(importer *im, const node *of, const char *what) {
    const char *key = etho_bt_say(im, "%u _%s", (unsigned)of->number, what), *sort = etho_bt_say(im, "_%s", what);
    const char *name = etho_map_get(&im->kept_names, key);
    if (name) return name;
    unsigned *count = etho_map_get(&im->kept_names, sort);
    if (!count && !(count = ARENA_NEW(&im->pass_memory, unsigned, 1))) return "";
    etho_map_put(&im->pass_memory, &im->kept_names, sort, count);
    name = etho_bt_say(im, "%s%u", sort, ++*count);
    etho_map_put(&im->pass_memory, &im->kept_names, key, (void *)name);
    return name;
}

const char *etho_bt_temporary(importer *im) { return etho_bt_say(im, "_t%u", (unsigned)++im->temporaries); }

const char *etho_bt_bare(importer *im, const char *code) {
    if (*code != '(') return code;
    const char *at = code;
    bool in_text = false;
    for (size_t depth = 1; depth && *++at;) {
        in_text ^= *at == '"';
        if (!in_text) depth += (size_t)((*at == '(') - (*at == ')'));
        at += *at == '\\';
    }
    return *at && !at[1] ? etho_bt_say(im, "%.*s", (int)(at - code - 1), code + 1) : code;
}

/* Every expression with an operator is in brackets, so a leading `not` covers the rest. */
const char *etho_bt_not(importer *im, const char *condition) {
    const char *bare = etho_bt_bare(im, condition);
    if (bare != condition && strncmp(bare, "not ", strlen("not ")) == 0) return etho_bt_bare(im, bare + strlen("not "));
    return etho_bt_say(im, "not %s", condition);
}

static bool opens_block(const char *text) { return *text && *text != '#' && text[strlen(text) - 1] == '{'; }

void etho_bt_close_statement(importer *im, size_t opening) {
    size_t statements = 0, depth = 0;
    for (size_t i = opening; i < im->lines.count && statements < 2; i++) {
        const char *text = im->lines.items[i].text;
        if (!text || !*text || *text == '#') continue;
        statements += !depth;
        depth += (size_t)(opens_block(text) - (*text == '}'));
    }
    if (statements == 0) etho_bt_line(im, "succeed");
    if (statements < 2) return;
    etho_bt_fill_line(im, opening, "{");
    etho_bt_line(im, "}");
}

const char *etho_bt_hint(importer *im, const nearest *search) {
    const char *best = etho_nearest_best(search);
    return best ? etho_bt_say(im, "; did you mean '%s'?", best) : "";
}

static const char *mark_for(importer *im, const line *each) {
    source_line found = etho_source_line(&im->errors.sources, each->from);
    if (!found.file || !*each->text || *each->text == '#' || same_text(each->text, "}")) return "";
    const char *path = found.file->path;
    unsigned column = each->from.start - found.file->base - found.file->line_starts[found.number - 1] + 1;
    return etho_bt_say(im, " #@ %s:%u:%u", clean(im, path, strlen(path), false), (unsigned)found.number, column);
}

/* How much of the text goes on a line: up to the last comma that fits, or else the first. */
static size_t fitting_length(const char *text, size_t indent) {
    size_t chosen = 0, at = 0;
    for (bool in_text = false; text[at] && !(chosen && indent + at >= LINE_WIDTH); at++) {
        in_text ^= text[at] == '"';
        if (text[at] == '\\' && text[at + 1]) at++;
        if (!in_text && text[at] == ',' && text[at + 1] == ' ') chosen = at + 1;
    }
    return chosen && text[at] ? chosen : at;
}

/* Further lines start under the first argument, as `etho fmt` has them. */
static const char *wrapped(importer *im, const char *text, int indent) {
    const char *done = "", *bracket = strpbrk(text, "([");
    int margin = indent + (bracket ? (int)(bracket - text) + 1 : INDENT);
    for (int lines = 0; *text != '#' && lines < MOST_BREAKS; lines++) {
        size_t length = fitting_length(text, (size_t)(lines ? margin : indent));
        if (!text[length]) break;
        done = etho_bt_say(im, "%s%.*s\n%*s", done, (int)length, text, margin, "");
        text += length + 1;
    }
    return etho_bt_say(im, "%s%s", done, text);
}

/* Indents by the braces that start and end lines, and gives the size of all. */
static size_t lay_out(importer *im) {
    size_t size = 0;
    int indent = 0;
    for (line *each = im->lines.items; each < im->lines.items + im->lines.count; each++) {
        const char *text = each->text;
        if (!text) continue;
        if (*text == '}') indent -= INDENT;
        each->text = im->def->is_unmarked
                         ? etho_bt_say(im, "%*s%s\n", *text ? indent : 0, "", wrapped(im, text, indent))
                         : etho_bt_say(im, "%*s%s%s\n", *text ? indent : 0, "", text, mark_for(im, each));
        size += strlen(each->text);
        if (opens_block(text)) indent += INDENT;
    }
    return size;
}

char *etho_bt_join_lines(importer *im) {
    size_t size = lay_out(im);
    char *source = im->pass_memory.failed ? NULL : etho_allocate_zeroed(&im->def->allocator, size + 1), *end = source;
    for (size_t i = 0; source && i < im->lines.count; i++) {
        const char *text = im->lines.items[i].text;
        size_t length = text ? strlen(text) : 0;
        if (text) memcpy(end, text, length + 1);
        end += length;
    }
    return source;
}
