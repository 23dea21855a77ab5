/* Moves the selected agents, a column at a time. */
#include "run/budget.h"
#include "run/space/searches.h"
#include "store/migration.h"
#include "store/rows.h"

typedef struct table_move {
    migration *migration;
    const selection *rows;
    table *to;
    uint32_t first;
} table_move;

static table *destination(migration *it, const selection *rows) {
    const owner_link *kind = etho_owner_map(it, rows->table->kind)->to;
    return kind ? kind->table : NULL;
}

/* NULL if nothing of that segment moves. */
static owner_link *heir_of(migration *it, const segment *old) {
    if (old->is_member) return etho_departs(it, old) ? NULL : etho_owner_map(it, old->link)->to;
    if (!old->link->owner) return it->journey == JOURNEY_RELOAD ? &it->to->sponsors : NULL;
    return old->link->owner->sort == OWNER_SHARED ? etho_owner_map(it, old->link)->to : NULL;
}

static etho_status make_way_for(migration *it, const selection *rows, table *to) {
    uint64_t next_id = it->to->next_id + (it->journey == JOURNEY_IN ? it->group_count : 0);
    etho_status status = etho_shell_reserve(it->to, to, rows->count, next_id);
    for (size_t i = 0; !status && i < rows->table->segments.count; i++) {
        const segment *old = rows->table->segments.items[i];
        owner_link *heir = heir_of(it, old);
        segment *made;
        if (heir)
            status =
                old->is_member ? etho_table_prepare(it->to, to, heir) : etho_table_segment(it->to, to, heir, &made);
    }
    return status;
}

/* Spare rows count against the limit on memory, so a reload keeps them where they still fit. */
static bool keep_spare_rows(migration *it) {
    for (size_t i = 0; it->journey == JOURNEY_RELOAD && i < it->selections.count; i++) {
        const selection *rows = &it->selections.items[i];
        table *to = destination(it, rows);
        if (to && etho_table_match(it->to, to, rows->table->capacity) == ETHO_ERR_MEMORY) return false;
    }
    return true;
}

etho_status etho_make_way(migration *it) {
    etho_status status = ETHO_OK;
    for (size_t i = 0; !status && i < it->selections.count; i++) {
        table *to = destination(it, &it->selections.items[i]);
        if (to) status = make_way_for(it, &it->selections.items[i], to);
    }
    return status || (!it->memory.failed && keep_spare_rows(it) && etho_workers_fit(it->to)) ? status : ETHO_ERR_MEMORY;
}

static bool add_rows(const table_move *move) {
    const selection *rows = move->rows;
    const table *from = rows->table;
    for (uint32_t i = 0, run; i < rows->count; i += run) {
        uint32_t row = selected_row(rows, i);
        uint64_t agent = etho_moved_agent(move->migration, agent_at(from, row));
        bool alive = is_alive(from, row);
        for (run = 1; i + run < rows->count; run++) {
            uint32_t next = selected_row(rows, i + run);
            if (agent_at(from, next) != agent_at(from, row) + run || is_alive(from, next) != alive) break;
        }
        if (!etho_shell_add_rows(move->migration->to, move->to, agent, run, alive)) return false;
    }
    return true;
}

static void move_bits(const table_move *move, uint64_t *to, const uint64_t *from) {
    if (!move->rows->rows && !move->first) {
        memcpy(to, from, bit_words(move->rows->count) * sizeof(uint64_t));
        return;
    }
    for (uint32_t i = 0; i < move->rows->count; i++) {
        if (bit_at(from, selected_row(move->rows, i))) bit_set(to, move->first + i);
    }
}

/* `only` is NULL if all rows have the value. */
static void move_column(const table_move *move, const conversion *how, const segment *from, uint32_t from_word,
                        segment *to, uint32_t to_word, const uint64_t *only) {
    const uint32_t *source = segment_column(from, from_word);
    uint32_t *target = segment_column(to, to_word) + move->first;
    if (how->is_copy && !only && !move->rows->rows) {
        for (uint32_t word = 0; word < type_words(how->to); word++)
            memcpy(target + word * to->stride, source + word * from->stride, move->rows->count * sizeof(uint32_t));
        return;
    }
    for (uint32_t i = 0; i < move->rows->count; i++) {
        uint32_t row = selected_row(move->rows, i);
        if (!only || bit_at(only, row))
            etho_convert_value(move->migration, how, source + row, from->stride, target + i, to->stride);
    }
}

static void move_word(const table_move *move, const segment *from, uint32_t from_word, segment *to, uint32_t to_word) {
    conversion how = etho_conversion(move->migration, plain_type(ETHO_INT), plain_type(ETHO_INT));
    move_column(move, &how, from, from_word, to, to_word, NULL);
}

static void move_member(const table_move *move, const segment *from, segment *to) {
    owner_map *map = etho_owner_map(move->migration, from->link);
    const owner *old = from->link->owner, *fresh = to->link->owner;
    if (to != move->to->own) move_bits(move, to->rows, from->rows);
    for (const word_map *each = map->variables; each < map->variables + fresh->variable_count; each++) {
        if (each->has_source)
            move_column(move, &each->how, from, each->from, to, each->to, from->in_kind ? NULL : from->rows);
    }
    for (uint32_t i = 0; old->tick_word_count == fresh->tick_word_count && i < old->tick_word_count; i++)
        move_word(move, from, old->tick_words[i], to, fresh->tick_words[i]);
    etho_move_running(move->migration, map, from, to, move->rows, move->first);
}

/* In another world, a budget and the marks of merged events start afresh. */
static void move_shared(const table_move *move, const segment *from, segment *to) {
    migration *it = move->migration;
    role is = title_of(&it->after, to->link)->role;
    if (it->journey == JOURNEY_IN && (is == ROLE_BUDGET || is == ROLE_EVENT)) return;
    /* An edit may add a word to the budget. */
    if (is == ROLE_BUDGET && to->columns > from->columns) etho_fill_budget(to, move->first, move->to->count);
    for (uint32_t word = 0; word < MIN(from->columns, to->columns); word++) move_word(move, from, word, to, word);
    for (uint32_t i = 0; is == ROLE_COOLDOWN && i < move->rows->count; i++)
        etho_shift_cooldown(it, to->words + move->first + i, to->stride);
}

/* Until the next tick, others must see what they saw before the reload. */
static void move_frozen(const table_move *move, const segment *from, segment *to) {
    const owner_map *map = etho_owner_map(move->migration, from->link);
    if (!from->link->watched_index) return;
    memset(to->frozen_rows, 0, bit_words(move->to->count) * sizeof(uint64_t));
    move_bits(move, to->frozen_rows, from->frozen_rows);
    for (size_t i = 0; i < to->link->watches.count; i++) {
        const watch *fresh = &to->link->watches.items[i];
        const word_map *source = &map->variables[fresh->variable - to->link->owner->variables];
        const watch *old = source->has_source ? watch_of(from->link, source->old_variable) : NULL;
        if (old)
            move_column(move, &source->how, from, old->frozen_word, to, fresh->frozen_word,
                        from->in_kind ? NULL : from->frozen_rows);
    }
}

/* A program without queries has not noted who was there at the last freeze. */
static void move_crowd_bits(const table_move *move) {
    const migration *it = move->migration;
    const table *from = move->rows->table;
    bool starts_searching = it->to->base->program->searches.count && !it->from->base->program->searches.count;
    move_bits(move, move->to->ids.frozen_rows, starts_searching ? from->own->rows : from->ids.frozen_rows);
}

static void start_rows(const table_move *move) {
    etho_world *world = move->migration->to;
    table *to = move->to;
    for (size_t i = 0; i < to->segments.count; i++) {
        segment *each = to->segments.items[i];
        if (move->migration->journey == JOURNEY_IN || !each->is_member)
            etho_segment_clear(each, move->first, to->count);
        if (each->is_member) etho_shell_wake(world, each, move->first);
    }
    for (size_t i = 0; i < to->members.count; i++)
        etho_run_moment(world, to->members.items[i], AT_INIT, to->ids.rows, move->first);
}

static void freeze_rows(const table_move *move) {
    for (size_t i = 0; i < move->to->members.count; i++) {
        segment *each = move->to->members.items[i];
        etho_freeze_variables(each, move->first, move->to->count);
        for (size_t word = move->first / 64; word < bit_words(move->to->count); word++)
            each->frozen_rows[word] |= each->rows[word] & range_bits(word, move->first, move->to->count);
    }
}

static void move_table(const table_move *move) {
    migration *it = move->migration;
    const table *from = move->rows->table;
    it->memory.failed |= !add_rows(move);
    if (it->memory.failed) return;
    start_rows(move);
    for (size_t i = 0; i < from->segments.count; i++) {
        const segment *old = from->segments.items[i];
        owner_link *heir = heir_of(it, old);
        if (heir) (old->is_member ? move_member : move_shared)(move, old, find_segment(move->to, heir));
    }
    freeze_rows(move);
    if (it->journey != JOURNEY_RELOAD) return;
    move_crowd_bits(move);
    for (size_t i = 0; i < from->members.count; i++) {
        owner_link *heir = heir_of(it, from->members.items[i]);
        if (heir) move_frozen(move, from->members.items[i], find_segment(move->to, heir));
    }
}

/* For each of the table's segments, `words` apart: the moved rows whose kind or behaviours call for it. A row that has
 * detached what its kind had before stays without it. */
static uint64_t *rows_that_need(const table_move *move, size_t words) {
    migration *it = move->migration;
    const table *from = move->rows->table, *in = move->to;
    uint64_t *needs = ARENA_NEW(&it->memory, uint64_t, in->segments.count * words);
    bool *was_in_kind = ARENA_NEW(&it->memory, bool, in->segments.count);
    if (!needs || !was_in_kind) return NULL;
    for (size_t i = 0; i < from->members.count; i++) {
        const owner_link *heir = from->members.items[i]->in_kind ? heir_of(it, from->members.items[i]) : NULL;
        if (heir) was_in_kind[segment_rank(in, heir)] = true;
    }
    for (size_t i = 0; i < in->members.count; i++) {
        const segment *asker = in->members.items[i];
        for (uint32_t k = 0; k < asker->link->owner->behaviour_count; k++) {
            size_t rank = segment_rank(in, link_of_owner(asker->link->unit, asker->link->owner->behaviours[k]));
            if (asker == in->own && was_in_kind[rank]) continue;
            for (size_t word = move->first / 64; word < words; word++)
                needs[rank * words + word] |= asker->rows[word] & range_bits(word, move->first, in->count);
        }
    }
    return needs;
}

/* Attaches what a kind now has, and what an attached behaviour now needs. */
static void attach_arrivals(const table_move *move) {
    table *in = move->to;
    size_t words = bit_words(in->count);
    uint64_t *needs = rows_that_need(move, words);
    for (size_t i = 0; needs && i + 1 < in->members.count; i++) {
        segment *member = in->members.items[i];
        uint64_t arrivals = 0, *wanted = needs + segment_rank(in, member->link) * words;
        for (size_t word = 0; word < words; word++) {
            wanted[word] &= ~member->rows[word];
            member->rows[word] |= wanted[word];
            member->frozen_rows[word] |= wanted[word];
            arrivals |= wanted[word];
        }
        if (!arrivals) continue;
        etho_recall_crowds(move->migration->to);
        etho_run_moment(move->migration->to, member, AT_ATTACH, wanted, move->first);
    }
}

static void move_uniforms(migration *it) {
    const owner_map *map = etho_owner_map(it, it->from->tables.items[0]->kind);
    etho_freeze_uniforms(it->to);
    for (uint32_t i = 0; map->to && i < map->to->owner->variable_count; i++) {
        const word_map *each = &map->variables[i];
        if (!each->has_source) continue;
        etho_convert_value(it, &each->how, it->from->uniforms + UNIFORM_WORLD + each->from, 1,
                           it->to->uniforms + UNIFORM_WORLD + each->to, 1);
    }
}

static void keep_holes(migration *it, const selection *rows) {
    table *to = destination(it, rows);
    if (to) to->count = MIN(rows->table->count, to->capacity);
}

/* Budgets that are new get their shares while the rows are moved, before anyone has been counted. */
static void expect_agents(const migration *it) {
    const unit *theirs = it->from->base;
    for (unit *mine = it->to->base; mine; mine = mine->newer, theirs = theirs->newer)
        counter_set(&mine->agents, counter_get(&theirs->agents));
}

static void move_all(migration *it) {
    ARRAY(table_move) moves = {0};
    if (it->journey == JOURNEY_RELOAD) expect_agents(it);
    for (size_t i = 0; i < it->selections.count && !it->memory.failed; i++) {
        const selection *rows = &it->selections.items[i];
        table *to = rows->count ? destination(it, rows) : NULL;
        if (to && ARENA_PUSH(&it->memory, moves, (table_move){it, rows, to, to->count}))
            move_table(&moves.items[moves.count - 1]);
    }
    if (it->memory.failed) return;
    if (it->journey == JOURNEY_RELOAD) {
        move_uniforms(it);
        etho_move_fields(it);
        for (size_t i = 0; i < it->selections.count; i++) keep_holes(it, it->selections.items + i);
    }
    if (it->journey == JOURNEY_IN) it->to->next_id += it->group_count;
    etho_move_messages(it);
    it->memory.failed |= !etho_shell_recount(it->to);
    for (size_t i = 0; i < moves.count && !it->memory.failed; i++) attach_arrivals(&moves.items[i]);
    it->memory.failed |= !etho_shell_recount(it->to);
}

etho_status etho_move(migration *it) {
    float_mode host_mode = etho_enter(it->to);
    move_all(it);
    granted(it->to, !it->memory.failed);
    return etho_leave(it->to, host_mode);
}
