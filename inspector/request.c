#include "request.h"

#include <stdarg.h>
#include <stdio.h>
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
        json_array_append_new(list,
                              json_pack("{so sI sI sI sb so so}", "file", etho_json_text(each->file), "line",
                                        (json_int_t)each->line, "column", (json_int_t)each->column, "length",
                                        (json_int_t)each->length, "isError", each->is_error, "message",
                                        etho_json_text(each->message), "suggestion", etho_json_text(each->suggestion)));
    }
    return list;
}
