/* One variable of one agent, or of each of many, for the host. */
#include "etho/bulk.h"
#include "run/api/handles.h"
#include "run/api/posts.h"
#include "run/api/values.h"

/* Keeps the general way, and its use of the stack, out of the short one. */
#ifdef __GNUC__
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

typedef struct cell {
    const variable *variable;
    const segment *segment;
    uint32_t row;
} cell;

static inline etho_status find_cell(etho_world *world, etho_agent agent, etho_variable handle, cell *found) {
    owner_link *home;
    found->variable = variable_by_handle(world, handle, &home);
    if (!found->variable) return etho_fail_handle(world, handle.owner, "variable");
    location at = locate_living(world, agent.bits);
    if (!at.table) return etho_fail_gone(world, agent.bits);
    found->segment = find_segment(at.table, home);
    found->row = at.row;
    if (found->segment && has_variables(found->segment, at.row)) return ETHO_OK;
    return etho_fail(world, ETHO_ERR_TYPE, "this %s has no '%s.%s'", kind_name_of(at.table), home->owner->name,
                     found->variable->name);
}

static uint32_t *words_of(cell it) { return segment_column(it.segment, it.variable->word) + it.row; }

/* The word of a variable that needs no conversion, check or note; NULL leaves all else to the general way. Without
 * `of_behaviours` it searches for no segment, and so needs few registers. */
static inline uint32_t *plain_word(const etho_world *world, etho_agent agent, etho_variable handle, bool of_behaviours,
                                   etho_sort *sort) {
    if (!world || world->busy || is_broken(world) || world->loans.count) return NULL;
    const directory_entry *entry = directory_find(&world->directory, agent.bits);
    if (!entry) return NULL;
    const table *in = world->tables.items[entry->table];
    const owner_link *home = in->kind;
    const segment *words = in->own;
    uint32_t row = entry_row(entry);
    if (handle.owner != home->handle) {
        home = of_behaviours ? owner_by_handle(world, handle.owner) : NULL;
        words = home ? find_segment(in, home) : NULL;
        if (!words || !has_variables(words, row)) return NULL;
    }
    if (handle.index >= home->owner->variable_count || !is_alive(in, row)) return NULL;
    const variable *it = &home->owner->variables[handle.index];
    *sort = it->type.sort;
    return !it->type.capacity && (*sort == ETHO_INT || *sort == ETHO_FLOAT) ? segment_column(words, it->word) + row
                                                                            : NULL;
}

OUT_OF_LINE static etho_status get_any(etho_world *world, etho_agent agent, etho_variable variable, etho_value *value) {
    cell it = {0};
    etho_status status = check_usable(world);
    if (!status) status = value ? find_cell(world, agent, variable, &it) : etho_fail_null(world);
    if (status) return status;
    value_type type = it.variable->type;
    if (!RESERVE(&world->allocator, world->values, type.capacity)) return etho_fail_memory(world);
    if (world->loans.count) etho_loan_read_row(world, it.segment, it.variable, it.row);
    *value = etho_value_read(world, type, words_of(it), it.segment->stride, world->values.items);
    return ETHO_OK;
}

etho_status etho_get(etho_world *world, etho_agent agent, etho_variable variable, etho_value *value) {
    etho_sort sort;
    const uint32_t *word = value ? plain_word(world, agent, variable, true, &sort) : NULL;
    if (!word) return get_any(world, agent, variable, value);
    *value = (etho_value){sort, {.integer = (int32_t)*word}};
    return ETHO_OK;
}

static inline etho_status store_in_cell(etho_world *world, cell it, const etho_value *value) {
    etho_status status =
        etho_value_write(world, it.variable->name, it.variable->type, *value, words_of(it), it.segment->stride);
    if (!status && world->loans.count) etho_loan_write_row(world, it.segment, it.variable, it.row);
    return status;
}

etho_status etho_store_variable(etho_world *world, etho_agent agent, etho_variable variable, etho_value value) {
    cell it = {0};
    etho_status status = find_cell(world, agent, variable, &it);
    return status ? status : store_in_cell(world, it, &value);
}

static void collect_if_due(etho_world *world) {
    if (world->texts.bytes > world->texts.collect_at) etho_texts_collect(world);
}

static inline bool set_plain(etho_world *world, etho_agent agent, etho_variable variable, bool of_behaviours,
                             const etho_value *value) {
    etho_sort sort;
    uint32_t *word = plain_word(world, agent, variable, of_behaviours, &sort);
    if (!word || sort != value->sort || world->journal) return false;
    *word = (uint32_t)value->as.integer;
    return true;
}

OUT_OF_LINE static etho_status set_any(etho_world *world, etho_agent agent, etho_variable variable,
                                       const etho_value *value) {
    if (set_plain(world, agent, variable, true, value)) return ETHO_OK;
    etho_status status = check_usable(world);
    if (status) return status;
    status = etho_store_variable(world, agent, variable, *value);
    note_value(world, status, HOST_SETS, agent, variable, *value);
    collect_if_due(world);
    return status;
}

etho_status etho_set(etho_world *world, etho_agent agent, etho_variable variable, etho_value value) {
    return set_plain(world, agent, variable, false, &value) ? ETHO_OK : set_any(world, agent, variable, &value);
}

/* As find_cell, and quick if the agent is of the same kind as the one that `*at` was found for. */
static inline etho_status move_cell(etho_world *world, etho_agent agent, etho_variable handle, cell *at) {
    uint32_t row, slot = directory_read(&world->directory, agent.bits, &row);
    const segment *in = at->segment;
    if (!in || !slot || slot != in->table->slot || !is_alive(in->table, row) || !has_variables(in, row))
        return find_cell(world, agent, handle, at);
    at->row = row;
    return ETHO_OK;
}

static inline bool is_one_text(value_type type) { return type.sort == ETHO_TEXT && !type.capacity; }

etho_status etho_get_each(etho_world *world, const etho_agent *agents, size_t count, etho_variable variable,
                          etho_value *values, uint32_t *lengths) {
    etho_status status = check_agents(world, agents, count);
    if (!status && count && !values) return etho_fail_null(world);
    cell it = {0};
    uint32_t last_word = 0;
    for (size_t i = 0; !status && i < count; i++) {
        status = move_cell(world, agents[i], variable, &it);
        if (status) break;
        if (world->loans.count) etho_loan_read_row(world, it.segment, it.variable, it.row);
        const uint32_t *words = words_of(it);
        uint32_t length = item_count(it.variable->type, words);
        if (i && is_one_text(it.variable->type) && *words == last_word)
            *values = (etho_value){ETHO_TEXT, {.text = values[-1].as.text}};
        else if (length)
            etho_items_read(world, it.variable->type, words, it.segment->stride, values);
        last_word = *words;
        values += length;
        if (lengths) lengths[i] = length;
    }
    return status;
}

static bool is_same_text(const etho_value *one, const etho_value *other) {
    return one->sort == ETHO_TEXT && other->sort == ETHO_TEXT && one->as.text == other->as.text;
}

/* Texts are collected only at the end, as the values may be those that etho_get_each lent. */
etho_status etho_set_each(etho_world *world, const etho_agent *agents, size_t count, etho_variable variable,
                          const etho_value *values, size_t step) {
    etho_status status = check_agents(world, agents, count);
    if (status || !count) return status;
    if (!values) return etho_fail_null(world);
    cell it = {0};
    for (size_t i = 0; !status && i < count; i++) status = move_cell(world, agents[i], variable, &it);
    for (size_t i = 0; !status && i < count; i++) {
        const etho_value *value = values + i * step;
        const uint32_t *last = words_of(it);
        move_cell(world, agents[i], variable, &it);
        if (i && is_same_text(value, value - step))
            *words_of(it) = *last;
        else
            status = store_in_cell(world, it, value);
        note_value(world, status, HOST_SETS, agents[i], variable, *value);
    }
    collect_if_due(world);
    return status;
}
