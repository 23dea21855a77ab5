/* Aborting what an edit takes away. The routine that aborts an agent's whole member does it: the strands that go on
 * are hidden from it, and UNIFORM_SPARED keeps it from the clean-up of the nodes above. */
#include "run/budget.h"
#include "run/space/searches.h"
#include "store/migration.h"
#include "store/rows.h"

/* A strand that is running, in a list where those inside it follow it up to `end`. */
typedef struct live_strand {
    uint32_t *word, number, end;
    const outline *cut;
} live_strand;

typedef struct cleaner {
    migration *migration;
    const segment *member;
    ARRAY(live_strand) strands;
} cleaner;

void etho_run_moment(etho_world *world, const segment *member, moment at, const uint64_t *bits, uint32_t first) {
    const routine *code = member->link->owner->routines[at];
    worker *with = world->workers;
    table *in = member->table;
    uint32_t size = MIN(with->notes.capacity, world->window_limit);
    for (uint32_t start = first / ROW_GROUP * ROW_GROUP; code && start < in->count && !is_broken(world);
         start += size) {
        uint32_t rows = MIN(size, in->count - start), count = 0;
        for (size_t word = 0; word < bit_words(rows); word++) {
            with->notes.mask[word] =
                bits[start / 64 + word] & range_bits(word, first > start ? first - start : 0, rows);
            count += bit_count(with->notes.mask[word]);
        }
        if (!count) continue;
        worker_move(with, in, start, rows);
        if (at == AT_ATTACH)
            memset(column_at(&with->runner, (place){SPACE_SCRATCH, INPUT_CLONED}, 0), 0, rows * sizeof(uint32_t));
        etho_bind(with, member, code);
        runaway_watch runaways = watch_runaways(with, 0, rows);
        etho_run_mask(&with->runner, code, rows, count == rows ? NULL : with->notes.mask);
        review_runaways(with, runaways);
    }
}

/* The strands inside a cut are aborted with it, and are not listed. */
static void list_strands(cleaner *it, strand_map *in, uint32_t row) {
    uint32_t *word = segment_column(it->member, in->from->word) + row;
    const position_map *at = position_of(it->migration, in, *word);
    size_t index = it->strands.count;
    if (!ARENA_PUSH(&it->migration->memory, it->strands, (live_strand){word, *word, 0, at ? at->cut : NULL})) return;
    for (uint32_t i = 0; at && i < at->strand_count; i++) list_strands(it, &at->strands[i], row);
    it->strands.items[index].end = (uint32_t)it->strands.count;
}

static void abort_cut(cleaner *it, size_t index, uint32_t row) {
    etho_world *world = it->migration->from;
    const live_strand *all = it->strands.items;
    for (size_t i = 0; i < it->strands.count; i++) *all[i].word = i <= index && index < all[i].end ? all[i].number : 0;
    uint32_t first = row / ROW_GROUP * ROW_GROUP;
    uint16_t only = (uint16_t)(row - first);
    world->uniforms[UNIFORM_SPARED] = all[index].cut->guards_above;
    worker_move(world->workers, it->member->table, first, only + 1u);
    runaway_watch runaways = watch_runaways(world->workers, only, only + 1u);
    etho_run_member(world->workers, it->member, it->member->link->owner->routines[AT_ABORT], &only, 1);
    review_runaways(world->workers, runaways);
    world->uniforms[UNIFORM_SPARED] = 0;
    for (size_t i = 0; i < it->strands.count; i++) *all[i].word = all[i].number;
}

static void abort_cuts(cleaner *it) {
    const segment *in = it->member;
    owner_map *map = etho_owner_map(it->migration, in->link);
    if (!in->link->owner->routines[AT_ABORT] || !etho_map_running(it->migration, map)) return;
    FOR_ROWS(row, in->table, in->rows) {
        if (is_broken(it->migration->from)) return;
        it->strands.count = 0;
        for (uint32_t i = 0; i < in->link->owner->strand_count; i++) list_strands(it, &map->strands[i], row);
        for (size_t i = 0; i < it->strands.count && !it->migration->memory.failed; i++) {
            if (it->strands.items[i].cut && it->strands.items[i].cut->needs_abort) abort_cut(it, i, row);
        }
    }
}

static void take_away(etho_world *world, segment *member) {
    if (!segment_row_count(member)) return;
    etho_run_moment(world, member, AT_ABORT, member->rows, 0);
    etho_run_moment(world, member, AT_DETACH, member->rows, 0);
    if (member == member->table->own) return;
    memset(member->rows, 0, bit_words(member->table->count) * sizeof(uint64_t));
    etho_count_rows(member, -(int64_t)segment_row_count(member));
}

static bool ends_nodes(void *context, const record *message, const uint32_t *payload) {
    (void)payload;
    return (message->link->service == SERVE_DESTROY || message->link->service == SERVE_DETACH) == *(bool *)context;
}

/* What clean-up queues is settled under the old program, which may be the only one to have such a statement. But the
 * lost branches still look as if they ran, so a destroy or a detach, which would abort them again, waits. */
static void settle_round(etho_world *world) {
    const etho_allocator *allocator = &world->allocator;
    box *queued = &world->workers->queued, *spare = &world->workers->spare, *messages = &world->settling.messages;
    bool waits = true, other = false;
    etho_box_limit(world->workers, queued);
    size_t records = queued->records.count, words = queued->words.count;
    if (!records || !granted(world, etho_box_append(allocator, messages, queued))) return;
    queued->records.count = records;
    queued->words.count = words;
    if (granted(world, etho_box_filter(allocator, messages, spare, ends_nodes, &other) &&
                           etho_box_filter(allocator, queued, spare, ends_nodes, &waits)))
        etho_run_round(world);
}

static etho_status clean_up(migration *it) {
    etho_world *world = it->from;
    cleaner with = {.migration = it};
    if (it->memory.failed || !etho_workers_fit(world)) return ETHO_ERR_MEMORY;
    float_mode host_mode = etho_enter(world);
    etho_recall_crowds(world);
    for (size_t i = 0; i < it->selections.count; i++) {
        const table *each = it->selections.items[i].table;
        for (size_t k = each->members.count; k-- && !it->memory.failed;) {
            with.member = each->members.items[k];
            if (etho_departs(it, with.member))
                take_away(world, each->members.items[k]);
            else
                abort_cuts(&with);
        }
    }
    for (int round = 1; round < MAX_ROUNDS && !is_broken(world); round++) settle_round(world);
    etho_status status = etho_leave(world, host_mode);
    return it->memory.failed ? ETHO_ERR_MEMORY : status;
}

static void reopen(migration *it, etho_world *from) {
    migration fresh = {.journey = it->journey, .from = from, .to = it->to, .first_agent = it->first_agent};
    etho_migration *report = it->report, found = *report;
    etho_migration_close(it);
    *it = fresh;
    etho_migration_open(it, report);
    *report = found;
}

/* Settling may add rows, so they are selected again after it. */
etho_status etho_clean_up_copy(migration *it, etho_world *original) {
    etho_world_def def = etho_def_like(original);
    etho_world *copy;
    def.threads = 1;
    etho_status status = etho_clone(original, &def, false, original->base->handle, &copy);
    if (status) return status;
    reopen(it, copy);
    etho_swap_faults(copy, original);
    copy->hosts.woken = original;
    etho_swap_blocks(copy, original);
    status = clean_up(it);
    etho_swap_blocks(copy, original);
    etho_swap_faults(copy, original);
    reopen(it, copy);
    return status;
}
