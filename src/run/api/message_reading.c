/* Reads the text of a message. */
#include "base/numbers.h"
#include "run/api/message.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define DECIMAL_DIGITS "0123456789"

typedef struct typed_text {
    const char *at;
    const char *expected; /* After a failure: what should have stood at `at`. */
    etho_message *into;
} typed_text;

static const char *next_typed(typed_text *in) { return in->at += strspn(in->at, " \t"); }

static bool was_expected(typed_text *in, const char *expected) {
    next_typed(in);
    in->expected = expected;
    return false;
}

static bool typed_char(typed_text *in, char wanted) {
    if (*next_typed(in) != wanted) return false;
    in->at += wanted != '\0';
    return true;
}

static bool is_name_byte(unsigned char byte, bool is_first) {
    if (byte >= '0' && byte <= '9') return !is_first;
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' || byte >= 0x80;
}

static size_t typed_name_length(typed_text *in) {
    const char *name = next_typed(in);
    size_t length = 0;
    while (is_name_byte((unsigned char)name[length], length == 0)) length++;
    return length;
}

static bool typed_word(typed_text *in, const char *wanted) {
    size_t length = typed_name_length(in);
    if (length != strlen(wanted) || strncmp(in->at, wanted, length) != 0) return false;
    in->at += length;
    return true;
}

static const char *typed_name(typed_text *in) {
    size_t length = typed_name_length(in);
    in->at += length;
    return length ? etho_arena_text(&in->into->memory, in->at - length, length) : NULL;
}

static bool typed_whole(typed_text *in, uint64_t most, uint64_t *number) {
    const char *start = next_typed(in);
    for (*number = 0; *in->at >= '0' && *in->at <= '9'; in->at++) {
        uint64_t digit = (uint64_t)(*in->at - '0');
        if (*number > (most - digit) / 10) return false;
        *number = *number * 10 + digit;
    }
    return in->at > start;
}

static bool typed_id(typed_text *in, etho_agent *agent) {
    uint64_t id;
    if (!typed_whole(in, INT64_MAX, &id)) return was_expected(in, "an agent's id");
    *agent = etho_agent_from_id(id);
    return true;
}

static const char *past_sign(const char *at) { return at + (*at == '+' || *at == '-'); }
static const char *past_digits(const char *at) { return at + strspn(at, DECIMAL_DIGITS); }

static bool typed_real(typed_text *in, double *real) {
    const char *start = next_typed(in), *digits = past_sign(start), *end = past_digits(digits);
    if (!strncmp(digits, "inf", 3) || !strncmp(digits, "nan", 3)) {
        *real = *digits == 'n' ? NAN : *start == '-' ? -INFINITY : INFINITY;
        in->at = digits + 3;
        return true;
    }
    if (*end == '.') end = past_digits(end + 1);
    if (end == digits + (*digits == '.')) return was_expected(in, "a number");
    if ((*end == 'e' || *end == 'E') && strspn(past_sign(end + 1), DECIMAL_DIGITS))
        end = past_digits(past_sign(end + 1));
    *real = etho_parse_double(start, (size_t)(end - start));
    in->at = end;
    return true;
}

static bool typed_number(typed_text *in, etho_value *value) {
    const char *digits_end = past_digits(past_sign(next_typed(in)));
    double real;
    if (!typed_real(in, &real)) return was_expected(in, "a value");
    bool is_int = in->at == digits_end && real >= INT32_MIN && real <= INT32_MAX;
    *value = is_int ? etho_int((int32_t)real) : etho_double(real);
    return true;
}

/* From after the opening bracket. A `size` of 0 allows both 2 and 3. */
static bool typed_vector(typed_text *in, int size, etho_value *value) {
    double x, y, z = 0;
    if (!typed_real(in, &x)) return false;
    if (!typed_char(in, ',')) return was_expected(in, "','");
    if (!typed_real(in, &y)) return false;
    bool has_z = size != 2 && typed_char(in, ',');
    if (size == 3 && !has_z) return was_expected(in, "','");
    if (has_z && !typed_real(in, &z)) return false;
    *value = has_z ? etho_vec3((float)x, (float)y, (float)z) : etho_vec2((float)x, (float)y);
    return typed_char(in, ')') || was_expected(in, "')'");
}

static bool typed_handle(typed_text *in, etho_value *value) {
    uint64_t bits;
    if (!typed_whole(in, UINT64_MAX, &bits)) return was_expected(in, "a whole number of 64 bits");
    *value = etho_handle(bits);
    return typed_char(in, ')') || was_expected(in, "')'");
}

/* From inside quotes to the closing one, or to the end. */
static const char *closing_quote(const char *at) {
    while (*at && *at != '"') at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

static bool typed_quotation(typed_text *in, etho_value *value) {
    static const char escapes[] = "{\"\\nt", meanings[] = "{\"\\\n\t";
    const char *close = closing_quote(in->at);
    char *to = etho_arena_take(&in->into->memory, (size_t)(close - in->at) + 1);
    if (!to) return false;
    *value = etho_text(to);
    for (; in->at < close; in->at++) {
        *to++ = *in->at;
        if (*in->at != '\\') continue;
        const char *escape = in->at[1] ? strchr(escapes, in->at[1]) : NULL;
        if (!escape) return was_expected(in, "one of the escapes \\{ \\\" \\\\ \\n \\t");
        to[-1] = meanings[escape - escapes];
        in->at++;
    }
    return typed_char(in, '"') || was_expected(in, "a closing '\"'");
}

static bool typed_mention(typed_text *in, const char *kind, etho_value *value) {
    agent_mention found = {.kind = kind, .slot = value};
    *value = etho_reference((etho_agent){0});
    return typed_id(in, &found.agent) && ARENA_PUSH(&in->into->memory, in->into->mentions, found);
}

static bool typed_after_name(typed_text *in, const char *name, etho_value *value) {
    if (!strcmp(name, "vec2") && typed_char(in, '(')) return typed_vector(in, 2, value);
    if (!strcmp(name, "vec3") && typed_char(in, '(')) return typed_vector(in, 3, value);
    if (!strcmp(name, "handle") && typed_char(in, '(')) return typed_handle(in, value);
    if (typed_char(in, '#')) return typed_mention(in, name, value);
    if (typed_char(in, '.')) {
        *value = etho_member(typed_name(in));
        return value->as.member.name || was_expected(in, "a member of the enum");
    }
    if (!strcmp(name, "true") || !strcmp(name, "false"))
        *value = etho_bool(name[0] == 't');
    else
        *value = !strcmp(name, "none") ? etho_reference((etho_agent){0}) : etho_member(name);
    return true;
}

static bool typed_item(typed_text *in, etho_value *value) {
    if (typed_char(in, '"')) return typed_quotation(in, value);
    if (typed_char(in, '(')) return typed_vector(in, 0, value);
    const char *name = typed_name(in);
    return name ? typed_after_name(in, name, value) : typed_number(in, value);
}

/* Mentions point into the arrays of items, so those must not move: each gets room for as many as could follow. */
static size_t most_typed_items(const char *at, char closing) {
    size_t most = 1;
    for (; *at && *at != closing; at += *at != '\0') {
        most += *at == ',';
        if (*at == '"') at = closing_quote(at + 1);
    }
    return most;
}

static bool typed_value(typed_text *in, etho_value *value) {
    if (!typed_char(in, '[')) return typed_item(in, value);
    etho_value *items = ARENA_NEW(&in->into->memory, etho_value, most_typed_items(in->at, ']'));
    uint32_t count = 0;
    while (items && !typed_char(in, ']')) {
        if (count > 0 && !typed_char(in, ',')) return was_expected(in, "',' or ']'");
        if (!typed_item(in, &items[count++])) return false;
    }
    *value = etho_list(items, count);
    return items != NULL;
}

static const char *typed_label(typed_text *in) {
    const char *start = in->at, *name = typed_name(in);
    if (name && typed_char(in, ':')) return name;
    in->at = start;
    return NULL;
}

static bool typed_arguments(typed_text *in, char closing) {
    etho_message *into = in->into;
    into->arguments = ARENA_NEW(&into->memory, etho_argument, most_typed_items(in->at, '\0'));
    while (into->arguments && !typed_char(in, closing)) {
        if (into->argument_count > 0 && !typed_char(in, ',')) return was_expected(in, closing ? "',' or ')'" : "','");
        etho_argument *argument = &into->arguments[into->argument_count++];
        argument->name = typed_label(in);
        if (!typed_value(in, &argument->value)) return false;
    }
    return into->arguments != NULL;
}

static bool typed_receiver(typed_text *in, agent_mention *receiver) {
    if (typed_word(in, "world")) return true;
    bool is_all = typed_word(in, "all");
    receiver->kind = typed_name(in);
    if (!receiver->kind) return was_expected(in, is_all ? "a kind" : "'Kind#ID', 'all Kind' or 'world'");
    if (is_all) return true;
    if (!typed_char(in, '#')) return was_expected(in, "'#' and an id after the kind, or 'all' before it");
    return typed_id(in, &receiver->agent);
}

static bool typed_message(typed_text *in) {
    in->into->event = typed_name(in);
    if (!in->into->event) return was_expected(in, "the name of an event");
    if (typed_char(in, '(') && !typed_arguments(in, ')')) return false;
    if (!typed_word(in, "to")) return was_expected(in, "'to' and a receiver");
    return typed_receiver(in, &in->into->receiver) && (typed_char(in, '\0') || was_expected(in, "nothing more"));
}

static bool typed_arguments_alone(typed_text *in) { return typed_arguments(in, '\0'); }

static etho_status explain_typed(const typed_text *in, etho_status status, etho_reason *reason) {
    if (reason && status == ETHO_ERR_DATA)
        snprintf(reason->text, sizeof reason->text, *in->at ? "expected %s at '%s'" : "expected %s at the end%s",
                 in->expected, in->at);
    else if (reason)
        snprintf(reason->text, sizeof reason->text, "%s", etho_status_text(status));
    return status;
}

static etho_status read_typed(const etho_allocator *allocator, const char *text, bool (*form)(typed_text *),
                              etho_message **message, etho_reason *reason) {
    arena memory = {.allocator = allocator ? *allocator : (etho_allocator){0}};
    typed_text in = {.at = text};
    if (message) *message = NULL;
    if (!text || !message) return explain_typed(&in, ETHO_ERR_ARGUMENT, reason);
    in.into = ARENA_NEW(&memory, etho_message, 1);
    if (!in.into) return explain_typed(&in, ETHO_ERR_MEMORY, reason);
    in.into->memory = memory;
    bool is_understood = form(&in);
    etho_status status = in.into->memory.failed ? ETHO_ERR_MEMORY : is_understood ? ETHO_OK : ETHO_ERR_DATA;
    if (status)
        etho_message_free(in.into);
    else
        *message = in.into;
    return explain_typed(&in, status, reason);
}

etho_status etho_message_read(const etho_allocator *allocator, const char *text, etho_message **message,
                              etho_reason *reason) {
    return read_typed(allocator, text, typed_message, message, reason);
}

etho_status etho_message_read_arguments(const etho_allocator *allocator, const char *text, etho_message **message,
                                        etho_reason *reason) {
    return read_typed(allocator, text, typed_arguments_alone, message, reason);
}

void etho_message_free(etho_message *message) {
    if (!message) return;
    arena memory = message->memory;
    etho_arena_free(&memory);
}
