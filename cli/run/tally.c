#include "common/lookup.h"
#include "run/tables.h"

#include <stdlib.h>

/* Only a value that comes from an agent knows its enum member's name, so each number keeps an agent that holds it. */
typedef struct holding {
    int32_t number;
    etho_agent agent;
} holding;

typedef LIST(holding) holding_list;

static exit_status find_countable(console *io, etho_world *world, count_option wanted, etho_kind *kind,
                                  etho_variable *variable) {
    etho_variable_info info;
    etho_status status = find_kind_or_world(world, wanted.kind, kind);
    if (status == ETHO_OK) status = etho_find_variable(world, *kind, wanted.variable, variable);
    if (status == ETHO_OK) status = etho_describe(world, *variable, &info);
    if (status != ETHO_OK) return report_status(io, world, status, "--count");
    if (info.capacity == 0 && (info.sort == ETHO_ENUM || info.sort == ETHO_BOOL || info.sort == ETHO_INT))
        return EXIT_FINE;
    return console_error(io, EXIT_WRONG_CALL, "--count: %s.%s is not an enum, a bool or an int", wanted.kind,
                         wanted.variable);
}

exit_status tally_check(console *io, etho_world *world, count_option wanted) {
    etho_kind kind;
    etho_variable variable;
    return find_countable(io, world, wanted, &kind, &variable);
}

static int32_t number_of(etho_value value) {
    if (value.sort == ETHO_BOOL) return value.as.truth;
    return value.sort == ETHO_ENUM ? value.as.member.index : value.as.integer;
}

static int compare_holdings(const void *left, const void *right) {
    int32_t a = ((const holding *)left)->number, b = ((const holding *)right)->number;
    return (a > b) - (a < b);
}

/* Agents that lack the variable, which belongs to a behaviour that they do not have, are left out. */
static holding_list sorted_holdings(etho_world *world, etho_kind kind, etho_variable variable) {
    agent_list agents = list_agents(world, kind);
    holding_list holdings = {0};
    RESERVE(holdings, agents.count);
    for (size_t i = 0; i < agents.count; i++) {
        etho_value value;
        if (etho_get(world, agents.items[i], variable, &value) == ETHO_OK)
            holdings.items[holdings.count++] = (holding){number_of(value), agents.items[i]};
    }
    free(agents.items);
    qsort(holdings.items, holdings.count, sizeof *holdings.items, compare_holdings);
    return holdings;
}

static void print_rows(console *io, etho_world *world, etho_variable variable, const holding_list *holdings) {
    text name = {0};
    for (size_t first = 0, end = 0; first < holdings->count; first = end) {
        while (end < holdings->count && holdings->items[end].number == holdings->items[first].number) end++;
        etho_value value;
        text_clear(&name);
        if (etho_get(world, holdings->items[first].agent, variable, &value) == ETHO_OK)
            text_add_value(&name, world, value);
        double percent = 100.0 * (double)(end - first) / (double)holdings->count;
        text_print(&io->out, "  %-16s %9zu %5.1f%%\n", text_string(&name), end - first, percent);
        console_flush_if_full(io);
    }
    free(name.items);
}

exit_status tally_print(console *io, etho_world *world, count_option wanted) {
    etho_kind kind = {0};
    etho_variable variable = {0};
    exit_status status = find_countable(io, world, wanted, &kind, &variable);
    if (status != EXIT_FINE) return status;
    holding_list holdings = sorted_holdings(world, kind, variable);
    text_print(&io->out, "%s.%s\n", wanted.kind, wanted.variable);
    print_rows(io, world, variable, &holdings);
    free(holdings.items);
    return EXIT_FINE;
}
