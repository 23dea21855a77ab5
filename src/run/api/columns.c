/* Whole columns in the host's hands. A double or handle lies in two columns, so the host gets a joined copy; and a
 * bool or enum may come back out of range. Both are on loan until code next runs, and so is every column of a world
 * that is being recorded. */
#include "run/api/handles.h"
#include "run/api/journal.h"
#include "run/storage/holds.h"

#include <stdio.h>

static void reset_member(etho_world *world, const loan *of, uint32_t row, uint32_t *word) {
    char message[256];
    snprintf(message, sizeof message, "the host wrote %d to '%s', which is no member of its enum", (int)*word,
             of->variable->name);
    if (of->hold) etho_fault_report(world, (source_place){0}, agent_at(of->segment->table, row), 1, message);
    *word = 0;
}

static void read_rows(etho_world *world, const loan *of, uint32_t first, uint32_t end) {
    uint32_t *words = segment_column(of->segment, of->variable->word);
    value_type type = of->variable->type;
    for (uint32_t row = first; row < end; row++) {
        if (of->wide)
            write_wide(words + row, of->segment->stride, of->wide[row]);
        else if (type.sort == ETHO_BOOL)
            words[row] = words[row] != 0;
        else if (type.sort == ETHO_ENUM && words[row] >= type.enumeration->count)
            reset_member(world, of, row, &words[row]);
    }
}

static void write_rows(const loan *of, uint32_t first, uint32_t end) {
    const uint32_t *words = segment_column(of->segment, of->variable->word);
    for (uint32_t row = first; of->wide && row < end; row++)
        of->wide[row] = read_wide(words + row, of->segment->stride);
}

static loan *find_loan(const etho_world *world, const segment *in, const variable *of) {
    for (size_t i = 0; i < world->loans.count; i++) {
        if (world->loans.items[i].segment == in && world->loans.items[i].variable == of) return &world->loans.items[i];
    }
    return NULL;
}

void etho_loan_read_row(etho_world *world, const segment *in, const variable *read, uint32_t row) {
    const loan *lent = find_loan(world, in, read);
    if (lent) read_rows(world, lent, row, row + 1);
}

void etho_loan_write_row(etho_world *world, const segment *in, const variable *written, uint32_t row) {
    const loan *lent = find_loan(world, in, written);
    if (lent) write_rows(lent, row, row + 1);
}

void etho_loans_read(etho_world *world) {
    for (size_t i = 0; i < world->loans.count; i++)
        read_rows(world, &world->loans.items[i], 0, world->loans.items[i].count);
}

void etho_loans_end(etho_world *world) {
    etho_loans_read(world);
    for (size_t i = 0; i < world->loans.count; i++) {
        const loan *each = &world->loans.items[i];
        const owner_link *home = each->segment->link;
        noted(world, ETHO_OK,
              (host_input){.sort = HOST_WRITES_COLUMN,
                           .kind = each->segment->table->kind->handle,
                           .declaration = home->handle,
                           .number = (uint32_t)(each->variable - home->owner->variables)});
        if (!each->hold) etho_release(&world->allocator, each->wide, each->count * sizeof(uint64_t));
        etho_hold_release(each->hold);
    }
    world->loans.count = 0;
}

static void share_with_hold(loan *lent, etho_column_hold *hold) {
    if (!hold || lent->hold) return;
    reference_keep(&hold->references);
    lent->hold = hold;
    hold->wide = lent->wide;
}

static bool needs_loan(const etho_world *world, etho_sort sort) {
    return is_wide(sort) || sort == ETHO_BOOL || sort == ETHO_ENUM || world->journal;
}

static const loan *lend(etho_world *world, segment *in, const variable *of, uint32_t count) {
    const loan *known = find_loan(world, in, of);
    if (known) return known;
    if (!RESERVE(&world->allocator, world->loans, world->loans.count + 1)) return NULL;
    etho_column_hold *hold = etho_hold_find(world, in, of);
    loan *made = &world->loans.items[world->loans.count];
    *made = (loan){in, of, hold ? hold->wide : NULL, count, NULL};
    if (is_wide(of->type.sort) && !made->wide) {
        made->wide = etho_allocate(&world->allocator, count * sizeof(uint64_t));
        if (!made->wide) return NULL;
    }
    share_with_hold(made, hold);
    write_rows(made, 0, count);
    world->loans.count++;
    return made;
}

static bool open_column(etho_world *world, table *in, const owner_link *home, const variable *of, etho_column *column) {
    if (!etho_table_pack(world, in)) return false;
    segment *holder = find_segment(in, home);
    etho_sort sort = of->type.sort;
    uint32_t count = segment_row_count(in->own);
    if (needs_loan(world, sort)) {
        const loan *lent = lend(world, holder, of, count);
        if (!lent) return false;
        column->parts[0] = lent->wide;
    }
    for (uint32_t i = 0; !is_wide(sort) && i < sort_words(sort); i++)
        column->parts[i] = segment_column(holder, of->word + i);
    column->count = count;
    return true;
}

etho_status etho_fail_no_column(etho_world *world, const variable *of) {
    return etho_fail(world, ETHO_ERR_TYPE, "'%s' is a text, reference or list, and so has no column", of->name);
}

etho_status etho_get_column(etho_world *world, etho_kind kind, etho_variable handle, etho_column *column) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!column) return etho_fail_null(world);
    *column = (etho_column){0};
    owner_link *home, *link = owner_of_sort(world, kind.bits, OWNER_KIND);
    if (!link) return etho_fail_handle(world, kind.bits, "kind");
    const variable *it = variable_by_handle(world, handle, &home);
    if (!it) return etho_fail_handle(world, handle.owner, "variable");
    if (link != home && !has_or_needs(link, home)) {
        return etho_fail(world, ETHO_ERR_TYPE, "not every %s has '%s.%s'", link->owner->name, home->owner->name,
                         it->name);
    }
    if (!has_column(it->type)) return etho_fail_no_column(world, it);
    column->sort = it->type.sort;
    return !link->table->count || open_column(world, link->table, home, it, column) ? ETHO_OK : etho_fail_memory(world);
}

etho_status etho_hold_column(etho_world *world, etho_kind kind, etho_variable handle, etho_column *column,
                             etho_column_hold **hold) {
    if (hold) *hold = NULL;
    etho_status status = etho_get_column(world, kind, handle, column);
    if (!status && !hold) return etho_fail_null(world);
    if (status || !column->count) return status;
    owner_link *home;
    const variable *held = variable_by_handle(world, handle, &home);
    segment *in = find_segment(owner_by_handle(world, kind.bits)->table, home);
    *hold = etho_hold_find(world, in, held);
    if (!*hold) *hold = etho_hold_create(world, in, held, (uint32_t)column->count);
    if (!*hold) return etho_fail_memory(world);
    reference_keep(&(*hold)->references);
    loan *lent = find_loan(world, in, held);
    if (lent) share_with_hold(lent, *hold);
    return ETHO_OK;
}

etho_status etho_hold_renew(etho_world *world, etho_column_hold *hold) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!hold) return etho_fail_null(world);
    if (hold->segment && !etho_holds_end_outdated(world, hold->segment->table)) return etho_fail_memory(world);
    if (!hold->segment) return etho_fail(world, ETHO_ERR_GONE, "the rows of that column have changed");
    if (!needs_loan(world, hold->variable->type.sort)) return ETHO_OK;
    return lend(world, hold->segment, hold->variable, hold->count) ? ETHO_OK : etho_fail_memory(world);
}

etho_status etho_column_index(etho_world *world, etho_agent agent, size_t *index) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!index) return etho_fail_null(world);
    location at = locate_living(world, agent.bits);
    *index = at.row;
    return at.table ? ETHO_OK : etho_fail_gone(world, agent.bits);
}

etho_status etho_agent_at(etho_world *world, etho_kind kind, size_t index, etho_agent *agent) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!agent) return etho_fail_null(world);
    const owner_link *link = owner_of_sort(world, kind.bits, OWNER_KIND);
    if (!link) return etho_fail_handle(world, kind.bits, "kind");
    table *in = link->table;
    if (!in->count || index >= segment_row_count(in->own))
        return etho_fail(world, ETHO_ERR_ARGUMENT, "there are not that many agents of '%s'", kind_name_of(in));
    if (!etho_table_pack(world, in)) return etho_fail_memory(world);
    agent->bits = as_target(agent_at(in, (uint32_t)index));
    return ETHO_OK;
}
