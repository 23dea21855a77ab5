/* Changes to the variables of others, and to those of the world and its fields. */
#include "run/settle/amounts.h"
#include "run/space/fields.h"

/* The payloads of changes from one site, in order. */
typedef struct change_list {
    const uint32_t *words;
    const letter *letters; /* If it is NULL, they are for the world, and lie `step` words apart. */
    size_t step, count;
} change_list;

static inline const uint32_t *payload_at(change_list of, size_t index) {
    return of.words + (of.letters ? of.letters[index].payload : index * of.step);
}

/* The variable always shows the total so far. Once anything else has changed it, a new total begins. */
static void add_to_sum(const settling *round, uint32_t part, running_sum *sum, uint32_t *word, double sign,
                       change_list all) {
    bool goes_on = sum->round == round->round && float_bits((float)sum->total) == *word;
    double total = goes_on ? sum->total : float_from_bits(*word);
    for (size_t i = 0; i < all.count; i++) total += sign * float_from_bits(payload_at(all, i)[part]);
    *sum = (running_sum){total, round->round};
    *word = float_bits((float)total);
}

static inline void change_value(value_type type, change_way way, uint32_t *words, size_t stride, const uint32_t *by) {
    if (way == CHANGE_SET) {
        copy_words(words, stride, by, 1, type_words(type));
    } else if (type.sort == ETHO_VEC2 || type.sort == ETHO_VEC3) {
        for (uint32_t i = 0; i < sort_words(type.sort); i++)
            change_number(ETHO_FLOAT, way, words + i * stride, stride, by + i);
    } else {
        change_number(type.sort, way, words, stride, by);
    }
}

static inline void change_cell(field_state *in, change_way way, const uint32_t *payload) {
    uint32_t *word = cell_to_change(in, payload[1]);
    if (word) change_value(in->of->variable.type, way, word, 1, payload);
}

/* As add_to_sum. A cell's spare word says where its total is, and counts only if that total names the cell in turn. So
 * nothing has to be cleared, and a `fill` may overwrite it. */
static void add_to_cells(etho_world *world, field_state *in, double sign, change_list all) {
    settling *round = &world->settling;
    if (!granted(world, RESERVE(&world->allocator, round->cell_sums, round->cell_sums.count + all.count))) return;
    cell_sum *sums = round->cell_sums.items;
    uint32_t *cells = in->cells, *places = in->spare, used = (uint32_t)round->cell_sums.count;
    const uint32_t cell_count = field_cells(in->of);
    etho_field_changed(in);
    for (size_t i = 0; i < all.count; i++) {
        const uint32_t index = payload_at(all, i)[1];
        if (index >= cell_count) continue;
        uint32_t *word = &cells[index], at = used ? places[index] : 0;
        bool is_kept = at < used && sums[at].cell == word;
        bool goes_on = is_kept && float_bits((float)sums[at].total) == *word;
        double total =
            (goes_on ? sums[at].total : float_from_bits(*word)) + sign * float_from_bits(*payload_at(all, i));
        *word = float_bits((float)total);
        if (!is_kept && total == (float)total) continue; /* The cell holds it all. */
        if (!is_kept) at = places[index] = used++;
        sums[at] = (cell_sum){total, word};
    }
    round->cell_sums.count = used;
}

void etho_change_cell(etho_world *world, const site *asked, const uint32_t *payload) {
    change_cell(&world->fields[asked->variable->field->index], (change_way)asked->number, payload);
}

static void apply_changes(worker *with, const site_link *link, change_list all) {
    const settling *round = &with->world->settling;
    const variable *changed = link->site->variable;
    change_way way = (change_way)link->site->number;
    int sign = (way == CHANGE_ADD) - (way == CHANGE_SUBTRACT);
    if (changed->field) {
        field_state *in = &with->world->fields[changed->field->index];
        if (sign && changed->type.sort == ETHO_FLOAT)
            add_to_cells(with->world, in, sign, all);
        else
            for (size_t i = 0; i < all.count; i++) change_cell(in, way, payload_at(all, i));
        return;
    }
    const segment *home = find_segment(with->table, link->home);
    if (!home) return;
    uint32_t *words = segment_column(home, changed->word) + with->first;
    etho_sort sort = changed->type.sort;
    if (changed->owner->sort == OWNER_WORLD && (sort == ETHO_FLOAT || sort == ETHO_VEC2 || sort == ETHO_VEC3)) {
        for (uint32_t part = 0; part < sort_words(sort); part++) {
            running_sum *sum = &round->sums[changed->word + part];
            if (sign)
                add_to_sum(round, part, sum, words + part * home->stride, sign, all);
            else
                sum->round = 0;
        }
        if (sign) return;
    }
    if (changed->owner->sort == OWNER_WORLD && changed->type.sort == ETHO_INT && way == CHANGE_ADD) {
        uint32_t total = *words;
        for (size_t i = 0; i < all.count; i++) total += *payload_at(all, i);
        *words = total;
        return;
    }
    for (size_t i = 0; i < all.count; i++)
        change_value(changed->type, way, words + (all.letters ? all.letters[i].row : 0), home->stride,
                     payload_at(all, i));
}

void etho_carry_out_changes(worker *with, const site_link *link, const letter *letters, uint32_t count) {
    apply_changes(with, link, (change_list){with->world->settling.messages.words.items, letters, 0, count});
}

void etho_change_world(worker *with, const record *messages, uint32_t count) {
    for (const record *first = messages, *end = messages + count, *next; first < end; first = next) {
        uint32_t at = first->at + first->words;
        for (next = first + 1; next < end && next->link == first->link && next->at == at; next++) at += first->words;
        const uint32_t *words = payload_of(&with->world->settling.messages, first);
        apply_changes(with, first->link, (change_list){words, NULL, first->words, (size_t)(next - first)});
    }
}
