/* Reading the agents of a kind. The saved layout is not assumed: what today's compiler keeps is looked up by name or
 * key, and what it no longer needs is skipped. */
#include "program/budget.h"
#include "store/decode.h"
#include "store/meanings.h"
#include "store/rows.h"

typedef struct saved_slot {
    value_type type;
    const slot *slot; /* NULL to skip it. */
    const meaning *meaning;
} saved_slot;

typedef struct saved_position {
    const meaning *meaning;
    saved_slot *slots;
    uint32_t count;
} saved_position;

typedef struct member_decoder {
    decoder *with;
    segment *member;
    meanings meanings;
    ARRAY(saved_position) positions;
} member_decoder;

static bool refuse_running(member_decoder *it, const char *what) {
    return etho_refuse_data(it->with->in, "the running state of '%s' has %s", it->with->owner_name, what);
}

static void decode_bits(reader *in, uint64_t *bits, uint32_t count) {
    const unsigned char *bytes = etho_get_bytes(in, ((uint64_t)count + 7) / 8);
    for (uint32_t row = 0; bytes && row < count; row += 8)
        bits[row / 64] |= (bytes[row / 8] & low_bits(count - row)) << row % 64;
}

/* `column` is NULL to skip it. */
static void decode_column(decoder *with, const segment *in, const char *name, value_type type, uint32_t *column,
                          const uint64_t *bits) {
    for (uint32_t end = 0, first; !with->in->status && (first = next_row(in->table, bits, end)) < in->table->count;) {
        end = stretch_end(in->table, bits, bits, first);
        etho_decode_rows(with, name, type, column ? column + first : NULL, in->stride, end - first);
    }
}

static uint32_t *column_or_none(const segment *in, uint32_t word) {
    return in->words ? segment_column(in, word) : NULL;
}

/* They are in the order declared. */
static void decode_variable(decoder *with, const segment *in, const variable *it) {
    const char *name = etho_get_name(with->in, &with->scratch);
    if (strcmp(name, it->name) != 0)
        etho_refuse_data(with->in, "it holds '%s.%s', where its program has '%s'", with->owner_name, name, it->name);
    if (!same_storage(etho_decode_type(with), it->type))
        etho_refuse_data(with->in, "'%s.%s' is saved with the wrong type", with->owner_name, name);
    decode_column(with, in, name, it->type, column_or_none(in, it->word), rows_with_variables(in));
    const watch *frozen = watch_of(in->link, it);
    uint32_t *copy = frozen ? column_or_none(in, frozen->frozen_word) : NULL;
    for (uint32_t word = 0; copy && word < type_words(it->type); word++)
        memcpy(copy + word * in->stride, segment_column(in, it->word + word), in->table->count * sizeof(uint32_t));
    if (etho_get_number(with->in, 1, "a flag")) decode_column(with, in, name, it->type, copy, rows_frozen(in));
}

/* The slots are mostly in the same order, so the search goes on from the last one found. */
static const slot *find_slot(const position *at, const slot *after, uint64_t key) {
    for (const slot *each = after ? after->outer : NULL; each; each = each->outer) {
        if (each->key == key) return each;
    }
    const slot *each = at->innermost;
    while (each && each->key != key) each = each->outer;
    return each;
}

static bool covers(const saved_position *saved, const position *at) {
    uint32_t from = 0;
    for (const slot *each = at->innermost; each; each = each->outer) {
        uint32_t tried = 0;
        while (tried < saved->count && saved->slots[(from + tried) % saved->count].slot != each) tried++;
        if (tried == saved->count) return false;
        from += tried + 1;
    }
    return true;
}

static bool decode_new_position(member_decoder *it) {
    decoder *with = it->with;
    saved_position saved = {.meaning = position_meaning(&it->meanings, etho_get_fixed(with->in, 8))};
    if (!saved.meaning || !saved.meaning->strand) return refuse_running(it, "a node that its program lacks");
    const position *at = &saved.meaning->strand->positions[saved.meaning->number - 1];
    saved.count = etho_get_count(with->in, "the count of slots");
    saved.slots = ARENA_NEW(&with->scratch, saved_slot, saved.count);
    if (!reader_granted(with->in, saved.slots != NULL)) return false;
    for (uint32_t i = 0; i < saved.count && !with->in->status; i++) {
        uint64_t key = etho_get_fixed(with->in, 8);
        const slot *found = find_slot(at, i ? saved.slots[i - 1].slot : NULL, key);
        value_type type = etho_decode_type(with);
        bool fits = !found ? type.sort != 0 : found->strand ? type.sort == 0 : same_storage(type, found->type);
        saved.slots[i] = (saved_slot){found ? found->type : type, found, slot_meaning(&it->meanings, key)};
        if (!fits || (found && found->strand && !saved.slots[i].meaning))
            return refuse_running(it, "a value of the wrong type");
    }
    if (!covers(&saved, at)) return refuse_running(it, "a node without one of its values");
    return reader_granted(with->in, ARENA_PUSH(&with->scratch, it->positions, saved));
}

/* The few that code would follow out of its memory, or round a loop without end. */
static bool is_possible(const meaning *of, uint32_t value) {
    switch (etho_slot_use(of)) {
    case USE_LIST_INDEX: return value < MAX_LIST_CAPACITY;
    case USE_CHILDREN_LEFT: return value >= 1 && value <= of->node->child_count;
    case USE_STATE: return value <= of->node->child_count;
    default: return true;
    }
}

static void decode_strand(member_decoder *it, const strand *of, bool can_end, uint32_t *words) {
    reader *in = it->with->in;
    size_t stride = it->member->stride;
    uint64_t number = etho_get_number(in, FIRST_POSITION + it->positions.count, "a position");
    if (number == ENDED_POSITION && !can_end) refuse_running(it, "an ended branch outside a parallel");
    words[of->word * stride] = number == ENDED_POSITION ? STRAND_ENDED : 0;
    if (number < FIRST_POSITION || (number - FIRST_POSITION == it->positions.count && !decode_new_position(it))) return;
    saved_position at = it->positions.items[number - FIRST_POSITION];
    if (at.meaning->strand != of) refuse_running(it, "a node in the wrong branch");
    words[of->word * stride] = at.meaning->number;
    for (const saved_slot *each = at.slots; each < at.slots + at.count && !in->status; each++) {
        if (each->slot && each->slot->strand) {
            decode_strand(it, each->slot->strand, may_end(each->meaning->node), words);
            continue;
        }
        uint32_t *value = each->slot ? words + each->slot->word * stride : NULL;
        etho_decode_value(it->with, "(a local)", each->type, value, stride);
        if (value && !is_possible(each->meaning, *value)) refuse_running(it, "a count that is out of range");
    }
}

static void decode_kept(member_decoder *it) {
    decoder *with = it->with;
    const owner *of = it->member->link->owner;
    for (uint32_t i = 0, count = etho_get_count(with->in, "the count of slots"); i < count && !with->in->status; i++) {
        uint64_t key = etho_get_fixed(with->in, 8);
        value_type type = etho_decode_type(with);
        const kept_slot *found = NULL;
        for (uint32_t k = 0; !found && k < of->kept_count; k++) {
            if (of->kept[(i + k) % of->kept_count].key == key) found = &of->kept[(i + k) % of->kept_count];
        }
        if (!found || !same_storage(type, found->type))
            refuse_running(it, "a value that its program does not keep");
        else
            decode_column(with, it->member, "(a kept value)", found->type, column_or_none(it->member, found->word),
                          it->member->rows);
    }
}

/* Counts of draws have no keys, and matter only to handlers that run before the next tick. */
static void decode_tick_words(decoder *with, const segment *in) {
    const owner *of = in->link->owner;
    uint32_t count = (uint32_t)etho_get_number(with->in, 1u << 24, "the count of draws");
    for (uint32_t i = 0; i < count && !with->in->status && in->table->count; i++) {
        uint32_t *column = count == of->tick_word_count ? segment_column(in, of->tick_words[i]) : NULL;
        decode_column(with, in, "", plain_type(ETHO_INT), column, in->table->own->rows);
        if (!bit_at(in->table->own->rows, 0)) return;
    }
}

static void decode_running(decoder *with, segment *in) {
    const owner *of = in->link->owner;
    member_decoder it = {.with = with, .member = in};
    reader_granted(with->in, etho_meanings_open(&it.meanings, &with->world->allocator, of));
    etho_shell_wake(with->world, in, 0);
    decode_kept(&it);
    decode_tick_words(with, in);
    if (etho_get_number(with->in, UINT32_MAX, "the count of members") != of->strand_count)
        refuse_running(&it, "the wrong number of members");
    for (uint32_t i = 0; i < of->strand_count && !with->in->status; i++) {
        FOR_ROWS(row, in->table, in->rows) decode_strand(&it, &of->strands[i], false, in->words + row);
    }
    etho_meanings_close(&it.meanings);
}

static void decode_member(decoder *with, segment *in, uint32_t living) {
    const owner *of = in->link->owner;
    if (in != in->table->own) decode_bits(with->in, in->rows, living);
    if (etho_get_number(with->in, 1, "a flag"))
        decode_bits(with->in, in->frozen_rows, in->table->count);
    else if (in->table->count)
        memcpy(in->frozen_rows, in->rows, bit_words(in->table->count) * sizeof(uint64_t));
    if (etho_get_number(with->in, UINT32_MAX, "the count of variables") != of->variable_count)
        etho_refuse_data(with->in, "'%s' is saved with the wrong number of variables", of->name);
    for (uint32_t i = 0; i < of->variable_count && !with->in->status; i++) decode_variable(with, in, &of->variables[i]);
    if (!with->in->status) decode_running(with, in);
}

/* What is left of it is spent by the handlers that run before the next tick. */
static void check_budget(decoder *with, const segment *in) {
    const int64_t most = in->link->unit->limits.agent_work;
    FOR_ROWS(row, in->table, in->table->own->rows) {
        if ((int32_t)segment_column(in, BUDGET_WORK)[row] > most)
            etho_refuse_data(with->in, "an agent's budget passes the limit agent_work");
    }
}

static void decode_shared(decoder *with, segment *in, const title *named) {
    for (uint32_t word = first_saved_word(named); word < in->columns; word++)
        decode_column(with, in, "", plain_type(ETHO_INT), column_or_none(in, word), in->table->own->rows);
    if (named->role == ROLE_BUDGET && !with->in->status) check_budget(with, in);
    for (uint32_t row = 0; named->role == ROLE_SPONSORS && row < in->table->count; row++) {
        if (in->words[row] % MAX_SLOTS >= with->world->units.count)
            etho_refuse_data(with->in, "an agent belongs to an addon that never was");
    }
}

static void decode_segment(decoder *with, table *in, const title *named, uint32_t living) {
    segment *it = NULL;
    with->owner_name = named->name;
    if (named->role <= ROLE_KIND && named->link != in->kind) {
        etho_refuse_data(with->in, "a %s holds the state of '%s'", in->kind->owner->name, named->name);
    } else if (named->role <= ROLE_BEHAVIOUR) {
        if (etho_reader_accepts(with->in, etho_table_prepare(with->world, in, named->link)))
            decode_member(with, find_segment(in, named->link), living);
    } else if (etho_reader_accepts(with->in, etho_table_segment(with->world, in, named->link, &it))) {
        decode_shared(with, it, named);
    }
}

static bool next_byte_is(const reader *in, unsigned char byte) { return in->at < in->end && *in->at == byte; }

/* The living whose ids follow each other get their rows together. */
static void decode_ids(decoder *with, table *in, uint32_t living, uint32_t count) {
    etho_world *world = with->world;
    uint64_t agent = 0;
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < count && !with->in->status; i++) {
        if (i >= living) agent = 0;
        uint64_t step = in->slot ? etho_get_number(with->in, world->next_id - agent, "an id") : 0;
        agent += step;
        if (in->slot && (!step || directory_find(&world->directory, agent))) {
            etho_refuse_data(with->in, "two agents have one id");
            return;
        }
        waiting++;
        if (i + 1 < living && next_byte_is(with->in, 1)) continue;
        reader_granted(with->in, etho_shell_add_rows(world, in, agent + 1 - waiting, waiting, i < living));
        waiting = 0;
    }
}

static table *decode_kind(decoder *with) {
    const title *kind = etho_decode_title(with, ROLE_WORLD, ROLE_KIND);
    uint32_t living = etho_get_count(with->in, "the count of agents");
    uint32_t count = living + etho_get_count(with->in, "the count of agents");
    table *in = kind ? kind->link->table : NULL;
    if (!in || in->own || (!in->slot && (living != 1 || count != 1)))
        etho_refuse_data(with->in, "a kind is saved wrongly");
    if (!in || with->in->status) return NULL;
    if (!etho_reader_accepts(with->in, etho_shell_reserve(with->world, in, count, with->world->next_id))) return NULL;
    decode_ids(with, in, living, count);
    key_map seen = {0};
    for (const title *each; (each = etho_decode_title(with, ROLE_WORLD, ROLE_SPONSORS)) != NULL;) {
        if (key_get(&seen, (uintptr_t)each->link)) etho_refuse_data(with->in, "'%s' is saved twice", each->name);
        if (reader_granted(with->in, etho_key_put(&with->world->allocator, &seen, (uintptr_t)each->link, in)))
            decode_segment(with, in, each, living);
    }
    etho_key_map_free(&with->world->allocator, &seen);
    return in;
}

/* The holes go last, as only their number matters. */
static void decode_room(decoder *with, table *in) {
    if (etho_get_number(with->in, 1, "a flag")) decode_bits(with->in, in->ids.frozen_rows, in->count);
    uint32_t capacity = (uint32_t)etho_get_number(with->in, in->slot ? INT32_MAX : 1, "the count of rows");
    if (with->in->status || !etho_reader_accepts(with->in, etho_table_match(with->world, in, capacity))) return;
    in->count += (uint32_t)etho_get_number(with->in, in->capacity - in->count, "the count of holes");
}

void etho_decode_table(decoder *with) {
    const unsigned char *outer = etho_enter_section(with->in, "KIND");
    table *in = with->in->status ? NULL : decode_kind(with);
    etho_leave_section(with->in, outer);
    if (!in || !etho_at_section(with->in, "ROOM")) return;
    outer = etho_enter_section(with->in, "ROOM");
    decode_room(with, in);
    etho_leave_section(with->in, outer);
}
