#include "options/literals.h"

#include "common/words.h"

#include <stdlib.h>
#include <string.h>

bool scan_fail(scanner *in, const char *expected) {
    in->at = skip_blanks(in->at);
    in->expected = expected;
    return false;
}

bool accept_char(scanner *in, char wanted) {
    in->at = skip_blanks(in->at);
    if (*in->at != wanted) return false;
    in->at++;
    return true;
}

static bool starts_name(char character) {
    unsigned char byte = (unsigned char)character;
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' || byte >= 0x80;
}

static size_t name_length(scanner *in) {
    in->at = skip_blanks(in->at);
    size_t length = 0;
    while (starts_name(in->at[length]) || (length > 0 && is_digit(in->at[length]))) length++;
    return length;
}

bool accept_word(scanner *in, const char *wanted) {
    size_t length = name_length(in);
    if (length != strlen(wanted) || strncmp(in->at, wanted, length) != 0) return false;
    in->at += length;
    return true;
}

const char *accept_name(scanner *in) {
    size_t length = name_length(in);
    if (length == 0) return NULL;
    const char *name = pool_copy(in->memory, in->at, length);
    in->at += length;
    return name;
}

bool scan_agent_id(scanner *in, etho_agent *agent) {
    uint64_t id;
    if (!scan_whole_number(&in->at, INT64_MAX, &id)) return scan_fail(in, "an agent's id");
    *agent = etho_agent_from_id(id);
    return true;
}

/* The command never sets a locale, so strtod takes a decimal point everywhere. */
static bool scan_real(scanner *in, double *real) {
    in->at = skip_blanks(in->at);
    char *end;
    *real = strtod(in->at, &end);
    if (end == in->at) return scan_fail(in, "a number");
    in->at = end;
    return true;
}

static bool scan_number(scanner *in, etho_value *value) {
    const char *digits_end = in->at + strspn(in->at, "+-0123456789");
    double real;
    if (!scan_real(in, &real)) return false;
    bool is_int = in->at <= digits_end && real >= INT32_MIN && real <= INT32_MAX;
    *value = is_int ? etho_int((int32_t)real) : etho_double(real);
    return true;
}

/* From after the opening bracket. A `size` of 0 allows both 2 and 3. */
static bool scan_vector(scanner *in, int size, etho_value *value) {
    double x, y, z = 0;
    if (!scan_real(in, &x)) return false;
    if (!accept_char(in, ',')) return scan_fail(in, "','");
    if (!scan_real(in, &y)) return false;
    bool has_z = size != 2 && accept_char(in, ',');
    if (size == 3 && !has_z) return scan_fail(in, "','");
    if (has_z && !scan_real(in, &z)) return false;
    *value = has_z ? etho_vec3((float)x, (float)y, (float)z) : etho_vec2((float)x, (float)y);
    return accept_char(in, ')') || scan_fail(in, "')'");
}

static bool scan_handle(scanner *in, etho_value *value) {
    uint64_t bits;
    in->at = skip_blanks(in->at);
    if (!scan_whole_number(&in->at, UINT64_MAX, &bits)) return scan_fail(in, "a whole number of 64 bits");
    *value = etho_handle(bits);
    return accept_char(in, ')') || scan_fail(in, "')'");
}

static bool scan_text(scanner *in, etho_value *value) {
    static const char escapes[] = "{\"\\nt", meanings[] = "{\"\\\n\t";
    char *characters = pool_string(in->memory, in->at), *end = characters;
    for (; *in->at != '"'; in->at++) {
        if (*in->at == '\0') return scan_fail(in, "a closing '\"'");
        if (*in->at != '\\') {
            *end++ = *in->at;
            continue;
        }
        const char *escape = in->at[1] ? strchr(escapes, in->at[1]) : NULL;
        if (!escape) return scan_fail(in, "one of the escapes \\{ \\\" \\\\ \\n \\t");
        *end++ = meanings[escape - escapes];
        in->at++;
    }
    in->at++;
    *end = '\0';
    *value = etho_text(characters);
    return true;
}

static bool scan_mention(scanner *in, const char *kind, etho_value *value) {
    mention found = {.kind = kind, .slot = value};
    if (!scan_agent_id(in, &found.agent)) return false;
    *value = etho_reference((etho_agent){0});
    PUSH(in->mentions, found);
    return true;
}

static bool scan_named(scanner *in, const char *name, etho_value *value) {
    if (strcmp(name, "vec2") == 0 && accept_char(in, '(')) return scan_vector(in, 2, value);
    if (strcmp(name, "vec3") == 0 && accept_char(in, '(')) return scan_vector(in, 3, value);
    if (strcmp(name, "handle") == 0 && accept_char(in, '(')) return scan_handle(in, value);
    if (accept_char(in, '#')) return scan_mention(in, name, value);
    if (accept_char(in, '.')) {
        const char *member = accept_name(in);
        *value = etho_member(member);
        return member || scan_fail(in, "a member of the enum");
    }
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0)
        *value = etho_bool(name[0] == 't');
    else
        *value = strcmp(name, "none") == 0 ? etho_reference((etho_agent){0}) : etho_member(name);
    return true;
}

static bool scan_item(scanner *in, etho_value *value) {
    if (accept_char(in, '"')) return scan_text(in, value);
    if (accept_char(in, '(')) return scan_vector(in, 0, value);
    const char *name = accept_name(in);
    if (name) return scan_named(in, name, value);
    return scan_number(in, value) || scan_fail(in, "a value");
}

/* Mentions point into these arrays, so they must not move: each gets room for as many items as could follow. */
static void *room_for_items(scanner *in, size_t item_size) {
    size_t most = 1, capacity = 0;
    for (const char *at = in->at; *at; at++) most += *at == ',';
    return pool_adopt(in->memory, reserve(NULL, &capacity, most, item_size));
}

static bool scan_value(scanner *in, etho_value *value) {
    if (!accept_char(in, '[')) return scan_item(in, value);
    etho_value *items = room_for_items(in, sizeof *items);
    uint32_t count = 0;
    while (!accept_char(in, ']')) {
        if (count > 0 && !accept_char(in, ',')) return scan_fail(in, "',' or ']'");
        if (!scan_item(in, &items[count++])) return false;
    }
    *value = etho_list(items, count);
    return true;
}

static const char *accept_label(scanner *in) {
    const char *start = in->at, *name = accept_name(in);
    if (name && accept_char(in, ':')) return name;
    in->at = start;
    return NULL;
}

bool scan_arguments(scanner *in, const etho_argument **arguments, uint32_t *count) {
    *arguments = NULL;
    *count = 0;
    if (!accept_char(in, '(')) return true;
    etho_argument *items = room_for_items(in, sizeof *items);
    *arguments = items;
    while (!accept_char(in, ')')) {
        if (*count > 0 && !accept_char(in, ',')) return scan_fail(in, "',' or ')'");
        etho_argument *argument = &items[(*count)++];
        argument->name = accept_label(in);
        if (!scan_value(in, &argument->value)) return false;
    }
    return true;
}
