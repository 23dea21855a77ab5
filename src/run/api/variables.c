/* One variable of one agent, for the host. */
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

etho_status etho_store_variable(etho_world *world, etho_agent agent, etho_variable variable, etho_value value) {
    cell it = {0};
    etho_status status = find_cell(world, agent, variable, &it);
    if (status) return status;
    status = etho_value_write(world, it.variable->name, it.variable->type, value, words_of(it), it.segment->stride);
    if (!status && world->loans.count) etho_loan_write_row(world, it.segment, it.variable, it.row);
    return status;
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
    if (world->texts.bytes > world->texts.collect_at) etho_texts_collect(world);
    return status;
}

etho_status etho_set(etho_world *world, etho_agent agent, etho_variable variable, etho_value value) {
    return set_plain(world, agent, variable, false, &value) ? ETHO_OK : set_any(world, agent, variable, &value);
}
