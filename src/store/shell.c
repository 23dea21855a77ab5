#include "store/shell.h"

#include "run/debugger/hooks.h"
#include "run/space/searches.h"

etho_world_def etho_quiet_def(const etho_allocator *allocator) {
    etho_world_def def = etho_world_def_default();
    def.allocator = *allocator;
    def.limits.memory_bytes = UINT64_MAX; /* The real limits come with each program. */
    return def;
}

etho_world_def etho_def_like(const etho_world *world) {
    etho_world_def def = etho_quiet_def(&world->allocator);
    def.threads = world->worker_count;
    def.seed = world->seed;
    def.logs = world->logs;
    def.nodes = world->hosts.registry;
    return def;
}

/* Giving a slot back must not fail, so the free list has room for all. */
bool etho_shell_open_slots(etho_world *world, size_t count) {
    if (!RESERVE(&world->allocator, world->units, count) || !RESERVE(&world->allocator, world->free_units, count))
        return false;
    while (world->units.count < count) world->units.items[world->units.count++] = (unit_slot){0};
    return true;
}

etho_status etho_shell_load(etho_world *world, etho_program *program, etho_limits limits, uint64_t handle) {
    uint32_t slot = handle_slot(handle);
    unit *loaded;
    if (!etho_shell_open_slots(world, slot + 1)) return ETHO_ERR_MEMORY;
    world->units.items[slot].generation = (uint32_t)(handle >> HANDLE_GENERATION_SHIFT);
    world->free_units.items[0] = (uint16_t)slot;
    world->free_units.count = 1;
    etho_status status = etho_unit_load(world, program, limits, &loaded);
    return status || slot || etho_texts_start(world) ? status : ETHO_ERR_MEMORY;
}

bool etho_shell_copy_slots(etho_world *to, const etho_world *from) {
    if (!etho_shell_open_slots(to, from->units.count)) return false;
    to->units.count = from->units.count;
    for (size_t i = 1; i < from->units.count; i++) to->units.items[i].generation = from->units.items[i].generation;
    to->free_units.count = from->free_units.count;
    memcpy(to->free_units.items, from->free_units.items, from->free_units.count * sizeof(uint16_t));
    return true;
}

void etho_shell_copy_time(etho_world *to, const etho_world *from) {
    float_mode host_mode = float_mode_enter();
    etho_set_tick(to, from->tick);
    float_mode_leave(host_mode);
    to->next_id = from->next_id;
    const unit *theirs = from->base;
    for (unit *mine = to->base; mine; mine = mine->newer, theirs = theirs->newer) {
        mine->deliveries = theirs->deliveries;
        mine->deliveries_tick = theirs->deliveries_tick;
    }
}

etho_status etho_shell_reserve(etho_world *world, table *in, uint32_t count, uint64_t next_id) {
    etho_status status = etho_table_prepare(world, in, in->kind);
    if (!status) status = etho_table_reserve(world, in, count);
    if (status || (in->slot && next_id <= (uint64_t)1 << 32)) return status;
    return etho_segment_resize(world, &in->ids, 2, 0) ? ETHO_OK : ETHO_ERR_MEMORY;
}

bool etho_shell_add_rows(etho_world *world, table *to, uint64_t agent, uint32_t count, bool alive) {
    uint32_t first = to->count;
    if (to->slot && !directory_add(&world->allocator, &world->directory, agent, to->slot, first, count)) return false;
    for (uint32_t word = 0; word < to->ids.columns; word++) {
        uint32_t *column = segment_column(&to->ids, word) + first;
        for (uint32_t i = 0; i < count; i++) column[i] = (uint32_t)((agent - 1 + i) >> 32 * word);
    }
    to->count += count;
    bits_set_range(to->ids.rows, first, to->count);
    if (alive) bits_set_range(to->own->rows, first, to->count);
    return true;
}

/* An alarm that no position names must not lie ahead, and zero does for half of all ticks. */
void etho_shell_wake(const etho_world *world, segment *member, uint32_t first) {
    const owner *of = member->link->owner;
    uint32_t now = (uint32_t)world->tick, end = member->table->count;
    if (now <= INT32_MAX / 2) return;
    for (uint32_t word = of->variable_words; word < of->words; word++) {
        for (uint32_t row = first; row < end; row++) segment_column(member, word)[row] = now;
    }
    for (uint32_t row = first; row < end; row++) {
        for (uint32_t i = 0; i < of->strand_count; i++) segment_column(member, of->strands[i].word)[row] = 0;
        for (uint32_t i = 0; i < of->tick_word_count; i++) segment_column(member, of->tick_words[i])[row] = 0;
        for (const kept_slot *kept = of->kept; kept < of->kept + of->kept_count; kept++) {
            for (uint32_t i = 0; i < type_words(kept->type); i++) segment_column(member, kept->word + i)[row] = 0;
        }
    }
}

uint32_t *etho_extend_record(const etho_allocator *allocator, box *in, uint32_t words) {
    if (!box_reserve(allocator, in, 0, words)) return NULL;
    in->records.items[in->records.count - 1].words += words;
    in->words.count += words;
    return memset(in->words.items + in->words.count - words, 0, words * sizeof(uint32_t));
}

static int64_t recount_segment(segment *it) {
    int64_t count = bits_count(it->rows, it->table->count);
    counter_set(&it->row_count, count);
    return count;
}

static void recount_sponsors(etho_world *world, const table *in) {
    const segment *sponsors = find_segment(in, &world->sponsors);
    for (uint32_t row = 0; sponsors && row < in->count; row++) {
        uint32_t number = is_alive(in, row) ? sponsors->words[row] : 0;
        unit *sponsor = number ? world->units.items[number % MAX_SLOTS].unit : NULL;
        if (sponsor && sponsor_number(sponsor) == number) count_alone(&sponsor->agents, 1);
    }
}

static bool recount_table(etho_world *world, table *it) {
    for (size_t i = 0; i < it->members.count; i++) {
        segment *member = it->members.items[i];
        unit *of = member->link->unit;
        int64_t count = recount_segment(member);
        if (member != it->own && of->base) count_alone(&of->attachments, count);
        for (; member == it->own && it->slot && of; of = of->base) count_alone(&of->agents, count);
    }
    recount_sponsors(world, it);
    it->has_destroyed = recount_segment(&it->ids) != segment_row_count(it->own);
    return !it->has_destroyed || PUSH(&world->allocator, world->with_destroyed, it->slot);
}

bool etho_shell_recount(etho_world *world) {
    world->with_destroyed.count = 0;
    for (unit *each = world->base; each; each = each->newer) {
        counter_set(&each->agents, 0);
        counter_set(&each->attachments, 0);
    }
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        table *each = world->tables.items[slot];
        if (each && each->own && !recount_table(world, each)) return false;
    }
    return true;
}

bool etho_shell_ready(etho_world *world) {
    if (world->workers->queued.records.count) {
        float_mode host_mode = float_mode_enter();
        etho_recall_crowds(world);
        float_mode_leave(host_mode);
    }
    return etho_workers_fit(world) && !is_broken(world);
}

void etho_discard(etho_world *world) {
    for (size_t slot = 0; world && slot < world->tables.count; slot++) {
        if (world->tables.items[slot]) world->tables.items[slot]->calls_host = false;
    }
    etho_world_destroy(world);
}

static void swap_bytes(etho_world *one, etho_world *other, size_t begin, size_t end) {
    for (char *left = (char *)one, *right = (char *)other; begin < end; begin++) {
        char held = left[begin];
        left[begin] = right[begin];
        right[begin] = held;
    }
}

#define END_OF(member) (offsetof(etho_world, member) + sizeof(((etho_world *)0)->member))
#define SWAP_MEMBER(one, other, member) swap_bytes(one, other, offsetof(etho_world, member), END_OF(member))

void etho_swap_faults(etho_world *one, etho_world *other) {
    SWAP_MEMBER(one, other, faults);
    SWAP_MEMBER(one, other, faults.lock);
}

void etho_swap_blocks(etho_world *one, etho_world *other) { SWAP_MEMBER(one, other, hosts.blocks); }

static void mend_pointers(etho_world *world) {
    world->hosts.woken = world;
    for (uint32_t i = 0; i < world->worker_count; i++) world->workers[i].world = world;
    for (segment *each = world->sponsors.segments; each; each = each->next) each->link = &world->sponsors;
}

/* Another thread may be posting, so the posts are not touched. What the host holds, or gave, is swapped back. */
void etho_adopt(etho_world *world, etho_world *other) {
    swap_bytes(world, other, 0, offsetof(etho_world, posts));
    swap_bytes(world, other, END_OF(posts), sizeof *world);
    SWAP_MEMBER(world, other, busy);
    SWAP_MEMBER(world, other, journal);
    SWAP_MEMBER(world, other, debugger);
    SWAP_MEMBER(world, other, texts.lock);
    SWAP_MEMBER(world, other, hosts.lock);
    SWAP_MEMBER(world, other, faults);
    SWAP_MEMBER(world, other, tasks);
    SWAP_MEMBER(world, other, taken);
    mend_pointers(world);
    mend_pointers(other);
    etho_discard(other);
    etho_debugger_forget(world);
}
