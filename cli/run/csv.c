#include "run/csv.h"

#include "common/lookup.h"

#include <string.h>

static int axis_count(etho_sort sort) { return sort == ETHO_VEC2 ? 2 : sort == ETHO_VEC3 ? 3 : 0; }

int csv_axis_count(const etho_variable_info *info) { return info->capacity > 0 ? 0 : axis_count(info->sort); }

int csv_add_headings(text *out, const char *owner, const etho_variable_info *info) {
    const char *dot = *owner ? "." : "";
    int axes = csv_axis_count(info);
    if (axes == 0) text_print(out, ",%s%s%s", owner, dot, info->name);
    for (int axis = 0; axis < axes; axis++) text_print(out, ",%s%s%s.%c", owner, dot, info->name, "xyz"[axis]);
    return axes > 0 ? axes : 1;
}

static void add_field(text *out, const char *field) {
    if (!strpbrk(field, ",\"\r\n")) {
        text_add_string(out, field);
        return;
    }
    text_add_char(out, '"');
    for (const char *at = field; *at; at++) {
        if (*at == '"') text_add_char(out, '"');
        text_add_char(out, *at);
    }
    text_add_char(out, '"');
}

static bool looks_like_formula(etho_value value) {
    return value.sort == ETHO_TEXT && value.as.text[0] && strchr("=+-@\t\r", value.as.text[0]);
}

static void add_cell(text *out, text *scratch, etho_world *world, etho_value value) {
    text_clear(scratch);
    /* A spreadsheet takes a leading apostrophe to mean "this is text". */
    if (looks_like_formula(value)) text_add_char(scratch, '\'');
    text_add_value(scratch, world, value);
    text_add_char(out, ',');
    add_field(out, text_string(scratch));
}

void csv_add_cells(text *out, text *scratch, etho_world *world, etho_value value) {
    int axes = axis_count(value.sort);
    if (axes == 0) add_cell(out, scratch, world, value);
    for (int axis = 0; axis < axes; axis++) add_cell(out, scratch, world, etho_float(value.as.vector[axis]));
}
