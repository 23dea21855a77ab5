#include "window/input.h"

#include "common/lookup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool has_controls(etho_world *world, etho_kind kind) {
    variable_list variables = list_variables(world, kind);
    bool is_found = false;
    for (size_t i = 0; !is_found && i < variables.count; i++) {
        etho_variable_info info;
        is_found = etho_describe(world, variables.items[i], &info) == ETHO_OK && strcmp(info.owner, "Controls") == 0;
    }
    free(variables.items);
    return is_found;
}

/* Names are looked up each time, since the program may have been edited. */
static void broadcast(etho_world *world, const char *name, const etho_argument *fields, uint32_t count) {
    etho_event event;
    if (etho_find_event(world, name, &event) != ETHO_OK) return;
    if (etho_send(world, etho_the_world(), event, fields, count) != ETHO_OK) return;
    kind_list kinds = list_kinds(world);
    for (size_t i = 0; i < kinds.count; i++)
        if (kinds.items[i].bits != etho_world_kind(world).bits && has_controls(world, kinds.items[i]))
            etho_send_all(world, kinds.items[i], event, fields, count);
    free(kinds.items);
}

void input_key(etho_world *world, const char *name, bool is_down) {
    text lower = {0};
    for (; *name; name++) text_add_char(&lower, (char)(*name >= 'A' && *name <= 'Z' ? tolower(*name) : *name));
    etho_argument key = {NULL, etho_text(text_string(&lower))};
    if (lower.count > 0) broadcast(world, is_down ? "KeyDown" : "KeyUp", &key, 1);
    free(lower.items);
}

void input_mouse_move(etho_world *world, point place) {
    etho_argument where = {NULL, etho_vec2((float)place.x, (float)place.y)};
    broadcast(world, "MouseMove", &where, 1);
}

void input_mouse_button(etho_world *world, point place, int button, bool is_down) {
    etho_argument fields[] = {{NULL, etho_vec2((float)place.x, (float)place.y)}, {NULL, etho_int(button)}};
    broadcast(world, is_down ? "MouseDown" : "MouseUp", fields, COUNT_OF(fields));
}
