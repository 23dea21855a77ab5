#include "request.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

json_t *etho_refuse(etho_request *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(request->refusal.text, sizeof request->refusal.text, format, arguments);
    va_end(arguments);
    return NULL;
}

json_t *etho_refuse_status(etho_request *request, etho_status status) {
    const char *reason = request->world ? etho_world_error(request->world) : NULL;
    return etho_refuse(request, "%s", reason && *reason ? reason : etho_status_text(status));
}

bool etho_unpack(etho_request *request, const char *format, ...) {
    json_error_t error;
    va_list arguments;
    va_start(arguments, format);
    bool fits = json_vunpack_ex(request->body, &error, 0, format, arguments) == 0;
    va_end(arguments);
    if (!fits) etho_refuse(request, "the request is malformed: %s", error.text);
    return fits;
}

/* Jansson does not export its check of UTF-8, but refuses to make a string of anything else. */
static size_t character_length(const char *at, size_t left) {
    unsigned char first = (unsigned char)*at;
    if (first < 0x80) return 1;
    size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    json_t *character = length <= left ? json_stringn(at, length) : NULL;
    if (!character) return 0;
    json_decref(character);
    return length;
}

static json_t *mended_string(const char *text, size_t length) {
    static const char replacement[3] = {'\xEF', '\xBF', '\xBD'};
    char *mended = malloc(length * sizeof replacement + 1);
    if (!mended) return NULL;
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        size_t whole = character_length(text + at, length - at), added = whole ? whole : sizeof replacement;
        memcpy(mended + used, whole ? text + at : replacement, added);
        used += added;
        at += whole ? whole : 1;
    }
    json_t *string = json_stringn(mended, used);
    free(mended);
    return string;
}

json_t *etho_json_bytes(const char *text, size_t length) {
    json_t *string = json_stringn(text, length);
    return string ? string : mended_string(text, length);
}

json_t *etho_json_text(const char *text) { return text ? etho_json_bytes(text, strlen(text)) : json_null(); }

json_t *etho_json_value(etho_world *world, etho_value value) {
    char text[2048];
    if (etho_world_format(world, value, text, sizeof text) >= sizeof text)
        memcpy(text + sizeof text - sizeof "...", "...", sizeof "...");
    return etho_json_text(text);
}

json_t *etho_json_agent(etho_agent agent) {
    if (agent.bits == 0) return json_null();
    return json_integer(agent.bits == etho_the_world().bits ? -1 : (json_int_t)etho_agent_id(agent));
}

etho_agent etho_agent_from_json(const json_t *id) {
    json_int_t number = json_integer_value(id);
    if (!json_is_integer(id) || number < -1) return (etho_agent){0};
    return number == -1 ? etho_the_world() : etho_agent_from_id((uint64_t)number);
}

json_t *etho_json_diagnostics(const etho_diagnostics *diagnostics) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < etho_diagnostics_count(diagnostics); i++) {
        const etho_diagnostic *each = etho_diagnostics_at(diagnostics, i);
        json_array_append_new(list, json_pack("{so sI sI sI sb so so}", "file", etho_json_text(each->file), "line",
                                              (json_int_t)each->line, "column", (json_int_t)each->column, "length",
                                              (json_int_t)each->length, "isError", each->is_error, "message",
                                              etho_json_text(each->message), "suggestion",
                                              etho_json_text(each->suggestion)));
    }
    return list;
}
