#include "common/lookup.h"
#include "common/words.h"
#include "run/csv.h"
#include "run/tables.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct dump {
    etho_world *world;
    console *io;
    variable_list variables;
    text field;
} dump;

static etho_status print_header(dump *table) {
    word_list taken = {0};
    etho_status status = ETHO_OK;
    text_add_string(&table->io->out, "id");
    for (size_t i = 0; i < table->variables.count; i++) {
        etho_variable_info info;
        status = etho_describe(table->world, table->variables.items[i], &info);
        if (status != ETHO_OK) break;
        csv_add_headings(&table->io->out, words_hold(&taken, info.name) ? info.owner : "", &info);
        PUSH(taken, info.name);
    }
    text_add_char(&table->io->out, '\n');
    free(taken.items);
    return status;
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
        csv_add_cells(&table->io->out, &table->field, table->world, value);
    }
    text_add_char(&table->io->out, '\n');
    console_flush_if_full(table->io);
    return ETHO_OK;
}

static etho_status print_table(console *io, etho_world *world, etho_kind kind) {
    dump table = {.world = world, .io = io, .variables = list_variables(world, kind)};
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
