#include "run/series.h"

#include "common/lookup.h"
#include "run/csv.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void note_kind(series *table, etho_kind kind) {
    for (size_t i = 0; i < table->kinds.count; i++)
        if (table->kinds.items[i].bits == kind.bits) return;
    PUSH(table->kinds, kind);
}

/* Finds the vector that a name such as `pos.x` is a part of. */
static bool find_part(etho_world *world, const char *name, series_column *into, etho_variable_info *info) {
    const char *dot = strrchr(name, '.');
    if (!dot || dot[1] < 'x' || dot[1] > 'z' || dot[2]) return false;
    text whole = {0};
    text_add(&whole, name, (size_t)(dot - name));
    bool found = etho_find_variable(world, into->kind, text_string(&whole), &into->variable) == ETHO_OK &&
                 etho_describe(world, into->variable, info) == ETHO_OK && dot[1] - 'x' < csv_axis_count(info);
    free(whole.items);
    if (!found) return false;
    into->axis = 1 + dot[1] - 'x';
    info->sort = ETHO_FLOAT;
    return true;
}

static etho_status add_variable(series *table, etho_world *world, const char *owner, const char *name) {
    series_column added = {0};
    etho_variable_info info;
    etho_status status = find_kind_or_world(world, owner, &added.kind);
    if (status == ETHO_OK && !find_part(world, name, &added, &info)) {
        status = etho_find_variable(world, added.kind, name, &added.variable);
        if (status == ETHO_OK) status = etho_describe(world, added.variable, &info);
    }
    if (status != ETHO_OK) return status;
    added.source = added.kind.bits == etho_world_kind(world).bits ? OF_WORLD : OF_AGENTS;
    info.name = name;
    added.cells = csv_add_headings(&table->header, owner, &info);
    if (added.source == OF_AGENTS) note_kind(table, added.kind);
    PUSH(table->columns, added);
    return ETHO_OK;
}

/* A name without a dot is a kind to count, or else another variable of the last `owner`. */
static etho_status add_column(series *table, etho_world *world, const char *name, text *owner) {
    const char *dot = strchr(name, '.');
    if (dot) {
        text_clear(owner);
        text_add(owner, name, (size_t)(dot - name));
        return add_variable(table, world, text_string(owner), dot + 1);
    }
    series_column added = {.source = COUNT_OF_KIND, .cells = 1};
    etho_status status = etho_find_kind(world, name, &added.kind);
    if (status != ETHO_OK) return owner->count > 0 ? add_variable(table, world, text_string(owner), name) : status;
    text_print(&table->header, ",%s", name);
    PUSH(table->columns, added);
    return ETHO_OK;
}

exit_status series_bind(series *table, etho_world *world) {
    const word_list *names = &table->options->series;
    table->columns.count = table->kinds.count = 0;
    text_clear(&table->header);
    text owner = {0};
    etho_status status = ETHO_OK;
    for (size_t i = 0; status == ETHO_OK && i < names->count; i++)
        status = add_column(table, world, names->items[i], &owner);
    free(owner.items);
    return report_status(table->io, world, status, "--record");
}

static exit_status cannot_write(const series *table) {
    return report_unwritable(table->io, table->options->series_path, errno);
}

static exit_status begin(series *table) {
    const char *path = table->options->series_path;
    table->file = path ? fopen(path, "wb") : NULL;
    if (path && !table->file) return cannot_write(table);
    table->has_begun = true;
    text_print(&table->rows, "tick%s%s\n", table->kinds.count > 0 ? ",id" : "", text_string(&table->header));
    return EXIT_FINE;
}

static void add_cells(series *table, etho_world *world, const series_column *column, etho_kind kind, etho_agent agent) {
    etho_value value;
    bool applies = column->source == OF_WORLD || column->kind.bits == kind.bits;
    etho_agent holder = column->source == OF_WORLD ? etho_the_world() : agent;
    if (column->source == COUNT_OF_KIND)
        text_print(&table->rows, ",%zu", etho_kind_agents(world, column->kind, NULL, 0));
    else if (applies && etho_get(world, holder, column->variable, &value) == ETHO_OK)
        csv_add_cells(&table->rows, &table->scratch, world,
                      column->axis ? etho_float(value.as.vector[column->axis - 1]) : value);
    else
        text_add(&table->rows, ",,,", (size_t)column->cells);
}

/* With no agent, the row holds only what belongs to the world. */
static exit_status write_row(series *table, etho_world *world, etho_kind kind, etho_agent agent) {
    text *rows = &table->rows;
    text_print(rows, "%" PRIu64 "%s", etho_world_tick(world), table->kinds.count > 0 ? "," : "");
    if (agent.bits) text_print(rows, "%" PRIu64, etho_agent_id(agent));
    for (size_t i = 0; i < table->columns.count; i++) add_cells(table, world, &table->columns.items[i], kind, agent);
    text_add_char(rows, '\n');

    if (table->file && fwrite(rows->items, 1, rows->count, table->file) != rows->count) return cannot_write(table);
    if (!table->file) text_add(&table->io->out, rows->items, rows->count);
    text_clear(rows);
    console_flush_if_full(table->io);
    return EXIT_FINE;
}

exit_status series_sample(series *table, etho_world *world) {
    exit_status status = series_bind(table, world);
    if (status == EXIT_FINE && !table->has_begun) status = begin(table);
    size_t written = 0;
    for (size_t k = 0; status == EXIT_FINE && k < table->kinds.count; k++) {
        agent_list agents = list_agents(world, table->kinds.items[k]);
        for (size_t i = 0; status == EXIT_FINE && i < agents.count; i++, written++)
            status = write_row(table, world, table->kinds.items[k], agents.items[i]);
        free(agents.items);
    }
    if (status == EXIT_FINE && written == 0) status = write_row(table, world, (etho_kind){0}, (etho_agent){0});
    return status;
}

exit_status series_close(series *table) {
    bool was_reported = table->file && ferror(table->file);
    exit_status status = table->file && fclose(table->file) != 0 && !was_reported ? cannot_write(table) : EXIT_FINE;
    free(table->columns.items);
    free(table->kinds.items);
    free(table->header.items);
    free(table->rows.items);
    free(table->scratch.items);
    return status;
}
