#include "common/lookup.h"
#include "common/words.h"
#include "run/tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct dump {
    etho_world *world;
    console *io;
    LIST(etho_variable) variables;
    text field;
} dump;

static int axis_count(etho_sort sort) { return sort == ETHO_VEC2 ? 2 : sort == ETHO_VEC3 ? 3 : 0; }

static void print_headings(text *out, const etho_variable_info *info, bool qualified) {
    const char *owner = qualified ? info->owner : "", *dot = qualified ? "." : "";
    int axes = info->capacity > 0 ? 0 : axis_count(info->sort);
    if (axes == 0) text_print(out, ",%s%s%s", owner, dot, info->name);
    for (int axis = 0; axis < axes; axis++) text_print(out, ",%s%s%s.%c", owner, dot, info->name, "xyz"[axis]);
}

static etho_status print_header(dump *table) {
    word_list taken = {0};
    etho_status status = ETHO_OK;
    text_add_string(&table->io->out, "id");
    for (size_t i = 0; i < table->variables.count; i++) {
        etho_variable_info info;
        status = etho_describe(table->world, table->variables.items[i], &info);
        if (status != ETHO_OK) break;
        print_headings(&table->io->out, &info, words_hold(&taken, info.name));
        PUSH(taken, info.name);
    }
    text_add_char(&table->io->out, '\n');
    free(taken.items);
    return status;
}

static void print_field(text *out, const char *field) {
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

static void print_cell(dump *table, etho_value value) {
    text_clear(&table->field);
    /* A spreadsheet takes a leading apostrophe to mean "this is text". */
    if (looks_like_formula(value)) text_add_char(&table->field, '\'');
    text_add_value(&table->field, table->world, value);
    text_add_char(&table->io->out, ',');
    print_field(&table->io->out, text_string(&table->field));
}

static etho_status print_row(dump *table, etho_agent agent) {
    if (agent.bits == etho_the_world().bits)
        text_add_string(&table->io->out, "world");
    else
        text_print(&table->io->out, "%" PRIu64, etho_agent_id(agent));
    for (size_t i = 0; i < table->variables.count; i++) {
        etho_value value;
        etho_status status = etho_get(table->world, agent, table->variables.items[i], &value);
        if (status != ETHO_OK) return status;
        int axes = axis_count(value.sort);
        if (axes == 0) print_cell(table, value);
        for (int axis = 0; axis < axes; axis++) print_cell(table, etho_float(value.as.vector[axis]));
    }
    text_add_char(&table->io->out, '\n');
    console_flush_if_full(table->io);
    return ETHO_OK;
}

static etho_status print_table(console *io, etho_world *world, etho_kind kind) {
    dump table = {.world = world, .io = io};
    RESERVE(table.variables, etho_kind_variables(world, kind, NULL, 0));
    table.variables.count = etho_kind_variables(world, kind, table.variables.items, table.variables.capacity);
    agent_list agents = list_agents(world, kind);
    etho_status status = print_header(&table);
    for (size_t i = 0; status == ETHO_OK && !io->write_error && i < agents.count; i++)
        status = print_row(&table, agents.items[i]);
    free(agents.items);
    free(table.variables.items);
    free(table.field.items);
    return status;
}

exit_status dump_print(console *io, etho_world *world, const char *kind_name) {
    etho_kind kind;
    etho_status status = find_kind_or_world(world, kind_name, &kind);
    if (status == ETHO_OK) status = print_table(io, world, kind);
    return report_status(io, world, status, "--dump");
}
