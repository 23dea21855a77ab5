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

/* Spreadsheets may trim spaces and quotes first, and in some languages take the full-width signs too. */
static bool looks_like_formula(const char *cell) {
    static const char *const signs[] = {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
    cell += strspn(cell, " \t\r\"");
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strncmp(cell, signs[i], strlen(signs[i])) == 0) return true;
    return false;
}

/* An apostrophe keeps a cell text. Where the decimal mark is a comma, spreadsheets split at semicolons, and then do not
 * see our quotes; so a cell may also start after one of those, a tab or a line end. */
static void add_field(text *out, const char *field, bool may_hold_text) {
    bool is_quoted = strpbrk(field, ",\"\r\n") != NULL;
    if (is_quoted) text_add_char(out, '"');
    for (const char *at = field; *at; at++) {
        bool may_start_cell = at == field || (strchr(";\t\r\n", at[-1]) && !strchr("\t\r", *at));
        if (may_hold_text && may_start_cell && looks_like_formula(at)) text_add_char(out, '\'');
        if (*at == '"') text_add_char(out, '"');
        text_add_char(out, *at);
    }
    if (is_quoted) text_add_char(out, '"');
}

static void add_cell(text *out, text *scratch, etho_world *world, etho_value value) {
    text_clear(scratch);
    text_add_value(scratch, world, value);
    text_add_char(out, ',');
    add_field(out, text_string(scratch), value.sort == ETHO_TEXT || value.sort == ETHO_LIST);
}

void csv_add_cells(text *out, text *scratch, etho_world *world, etho_value value) {
    int axes = axis_count(value.sort);
    if (axes == 0) add_cell(out, scratch, world, value);
    for (int axis = 0; axis < axes; axis++) add_cell(out, scratch, world, etho_float(value.as.vector[axis]));
}
