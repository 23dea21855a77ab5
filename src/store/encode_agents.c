/* Writing the agents of a kind: variables by name, and running state by key. */
#include "store/encode.h"
#include "store/rows.h"

/* The living by id, then the destroyed that can still be read. */
typedef struct listing {
    encoder *with;
    const table *table;
    uint32_t *rows, living, count;
} listing;

static void encode_ids(const listing *all) {
    const table *of = all->table;
    uint64_t last = 0;
    for (uint32_t i = 0; of->slot && i < all->count; i++) {
        uint64_t agent = agent_at(of, all->rows[i]);
        etho_put_number(all->with->to, i < all->living ? agent - last : agent);
        last = agent;
    }
}

static void encode_bits(const listing *all, const uint64_t *bits, uint32_t count) {
    for (uint32_t first = 0; first < count; first += 8) {
        unsigned byte = 0;
        for (uint32_t i = first; i < MIN(first + 8, count); i++) byte |= (unsigned)bit_at(bits, all->rows[i]) << i % 8;
        etho_put_fixed(all->with->to, byte, 1);
    }
}

/* How many rows from that place in the listing follow each other in the table too, and have their bit set. */
static uint32_t stretch_at(const listing *all, uint32_t place, const uint64_t *bits) {
    uint32_t first = all->rows[place];
    if (place >= all->living) return bit_at(bits, first);
    return stretch_end(all->table, bits, all->table->own->rows, first) - first;
}

static void encode_column(const listing *all, const segment *in, uint32_t word, value_type type, const uint64_t *bits) {
    const uint32_t *column = segment_column(in, word);
    for (uint32_t i = 0; i < all->count;) {
        uint32_t first = all->rows[i], count = stretch_at(all, i, bits);
        etho_encode_rows(all->with, type, column + first, in->stride, count);
        i += MAX(count, 1);
    }
}

static void encode_variable(const listing *all, const segment *in, const variable *it) {
    const watch *frozen = watch_of(in->link, it);
    put_name(all->with->to, it->name);
    etho_encode_type(all->with, it->type);
    encode_column(all, in, it->word, it->type, rows_with_variables(in));
    etho_put_number(all->with->to, frozen != NULL);
    if (frozen) encode_column(all, in, frozen->frozen_word, it->type, rows_frozen(in));
}

static void describe_position(encoder *with, const position *at) {
    uint32_t count = 0;
    for (const slot *each = at->innermost; each; each = each->outer) count++;
    etho_put_fixed(with->to, at->key, 8);
    etho_put_number(with->to, count);
    for (const slot *each = at->innermost; each; each = each->outer) {
        etho_put_fixed(with->to, each->key, 8);
        etho_encode_type(with, each->strand ? plain_type((etho_sort)0) : each->type);
    }
}

static void encode_position(encoder *with, const position *at) {
    const uint32_t *known = key_get(&with->position_numbers, (uintptr_t)at);
    uint32_t number = known ? *known : with->position_numbers.count;
    etho_put_number(with->to, FIRST_POSITION + number);
    if (known) return;
    uint32_t *kept = etho_arena_copy(&with->titles.memory, &number, sizeof number);
    with->to->failed |= !kept || !etho_key_put(&with->to->allocator, &with->position_numbers, (uintptr_t)at, kept);
    describe_position(with, at);
}

static void encode_strand(encoder *with, const strand *of, const uint32_t *words, size_t stride) {
    uint32_t number = words[of->word * stride];
    if (!number || number == STRAND_ENDED) {
        etho_put_number(with->to, number ? ENDED_POSITION : NO_POSITION);
        return;
    }
    encode_position(with, &of->positions[number - 1]);
    for (const slot *live = of->positions[number - 1].innermost; live; live = live->outer) {
        if (live->strand)
            encode_strand(with, live->strand, words, stride);
        else
            etho_encode_value(with, live->type, words + live->word * stride, stride);
    }
}

static void encode_running(const listing *all, const segment *in) {
    const owner *of = in->link->owner;
    writer *to = all->with->to;
    etho_put_number(to, of->kept_count);
    for (const kept_slot *each = of->kept; each < of->kept + of->kept_count; each++) {
        etho_put_fixed(to, each->key, 8);
        etho_encode_type(all->with, each->type);
        encode_column(all, in, each->word, each->type, in->rows);
    }
    etho_put_number(to, of->tick_word_count);
    for (uint32_t i = 0; i < of->tick_word_count; i++)
        encode_column(all, in, of->tick_words[i], plain_type(ETHO_INT), in->table->own->rows);
    etho_put_number(to, of->strand_count);
    etho_key_map_free(&to->allocator, &all->with->position_numbers);
    for (uint32_t i = 0; i < of->strand_count; i++) {
        FOR_ROWS(row, in->table, in->rows) encode_strand(all->with, &of->strands[i], in->words + row, in->stride);
    }
}

static void encode_member(const listing *all, const segment *in) {
    const owner *of = in->link->owner;
    if (in != in->table->own) encode_bits(all, in->rows, all->living);
    etho_put_number(all->with->to, in->link->watched_index != 0);
    if (in->link->watched_index) encode_bits(all, in->frozen_rows, all->count);
    etho_put_number(all->with->to, of->variable_count);
    for (uint32_t i = 0; i < of->variable_count; i++) encode_variable(all, in, &of->variables[i]);
    encode_running(all, in);
}

static void encode_segment(const listing *all, const segment *in) {
    const title *named = title_of(&all->with->titles, in->link);
    if (named->role <= ROLE_BEHAVIOUR && !in->is_member) return;
    etho_put_title(all->with->to, named);
    if (in->is_member) {
        encode_member(all, in);
        return;
    }
    for (uint32_t word = first_saved_word(named); word < in->columns; word++)
        encode_column(all, in, word, plain_type(ETHO_INT), in->table->own->rows);
}

static void encode_room(const listing *all) {
    const table *of = all->table;
    writer *to = all->with->to;
    bool any_frozen = bits_count(of->ids.frozen_rows, of->count) != 0;
    size_t section = etho_open_section(to, "ROOM");
    etho_put_number(to, any_frozen);
    if (any_frozen) encode_bits(all, of->ids.frozen_rows, all->count);
    etho_put_number(to, of->capacity);
    etho_put_number(to, of->count - all->count);
    etho_close_section(to, section);
}

void etho_encode_table(encoder *with, const table *of) {
    writer *to = with->to;
    size_t bytes = (of->count + 1) * sizeof(uint32_t);
    listing all = {with, of, etho_allocate(&to->allocator, bytes), 0, 0};
    to->failed |= !all.rows;
    if (!all.rows) return;
    FOR_ROWS(row, of, of->own->rows) all.rows[all.count++] = row;
    all.living = all.count;
    FOR_ROWS(row, of, of->ids.rows) {
        if (!is_alive(of, row)) all.rows[all.count++] = row;
    }
    size_t section = etho_open_section(to, "KIND");
    etho_put_title(to, title_of(&with->titles, of->kind));
    etho_put_number(to, all.living);
    etho_put_number(to, all.count - all.living);
    encode_ids(&all);
    for (size_t i = 0; i < of->segments.count; i++) encode_segment(&all, of->segments.items[i]);
    etho_put_title(to, NULL);
    etho_close_section(to, section);
    encode_room(&all);
    etho_release(&to->allocator, all.rows, bytes);
}
