/* Values on their way to another type, and to another world's texts and ids. */
#include "base/float_bits.h"
#include "run/api/values.h"
#include "store/migration.h"

static bool is_number(etho_sort sort) { return sort == ETHO_INT || sort == ETHO_FLOAT || sort == ETHO_DOUBLE; }
static bool is_vector(etho_sort sort) { return sort == ETHO_VEC2 || sort == ETHO_VEC3; }

static void map_members(migration *it, conversion *how) {
    const enumeration *from = how->from.enumeration, *to = how->to.enumeration;
    uint32_t *members = ARENA_NEW(&it->memory, uint32_t, from->count), next = 0;
    how->members = members;
    how->possible = members != NULL;
    for (uint32_t i = 0; members && i < from->count; i++) {
        members[i] = UINT32_MAX;
        for (uint32_t tried = 0; tried < to->count && members[i] == UINT32_MAX;
             tried++, next = (next + 1) % to->count) {
            if (!strcmp(from->members[i], to->members[next])) members[i] = next;
        }
        how->may_miss |= members[i] == UINT32_MAX;
        how->is_copy &= members[i] == i;
    }
}

static bool asks_for_kind(value_type from, value_type to) {
    return to.owner && to.owner->sort == OWNER_KIND && (!from.owner || strcmp(from.owner->name, to.owner->name) != 0);
}

conversion etho_conversion(migration *it, value_type from, value_type to) {
    conversion how = {.from = from, .to = to};
    bool related = (is_number(from.sort) && is_number(to.sort)) || (is_vector(from.sort) && is_vector(to.sort));
    how.possible = !from.capacity == !to.capacity && (from.sort == to.sort || related);
    if (!how.possible) return how;
    how.narrows = to.sort < from.sort;
    how.may_miss =
        to.capacity < from.capacity || (from.sort == ETHO_INT && to.sort == ETHO_FLOAT) || asks_for_kind(from, to);
    how.is_copy = from.sort == to.sort && from.capacity == to.capacity && !how.may_miss && to.sort != ETHO_TEXT &&
                  (to.sort != ETHO_AGENT || it->journey == JOURNEY_RELOAD);
    if (to.sort == ETHO_ENUM) map_members(it, &how);
    return how;
}

uint64_t etho_moved_agent(const migration *it, uint64_t agent) {
    if (it->journey == JOURNEY_RELOAD) return agent;
    size_t low = 0, high = it->group_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (it->group[middle] < agent)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == it->group_count || it->group[low] != agent) return 0;
    return it->journey == JOURNEY_IN ? it->first_agent + low : agent;
}

static uint32_t moved_text(migration *it, uint32_t number) {
    if (!it->texts || number - 1 >= it->from->texts.by_number.count) return 0;
    uint32_t *known = &it->texts[number - 1];
    if (*known) return *known;
    text_literal text = etho_text_at(it->from, number);
    it->memory.failed |= !etho_text_intern(it->to, text.text, text.length, known);
    return *known;
}

static bool convert_number(etho_sort from, const uint32_t *words, size_t stride, etho_sort to, uint32_t *result) {
    double wide = from == ETHO_INT     ? (int32_t)*words
                  : from == ETHO_FLOAT ? (double)float_from_bits(*words)
                                       : double_from_bits(read_wide(words, stride));
    if (to == ETHO_DOUBLE) write_wide(result, 1, double_bits(wide));
    if (to == ETHO_FLOAT) *result = float_bits((float)wide);
    if (to == ETHO_INT) *result = wide == wide ? (uint32_t)(int32_t)MAX(MIN(wide, INT32_MAX), INT32_MIN) : 0;
    return from != ETHO_INT || to != ETHO_FLOAT || (double)float_from_bits(*result) == wide;
}

static bool convert_reference(const migration *it, const conversion *how, uint64_t agent, uint32_t *result) {
    const table *in = how->may_miss && asks_for_kind(how->from, how->to) ? locate(it->from, agent).table : NULL;
    bool fits = !in || !strcmp(in->kind->owner->name, how->to.owner->name);
    write_wide(result, 1, fits ? etho_moved_agent(it, agent) : 0);
    return fits;
}

static bool convert_item(migration *it, const conversion *how, const uint32_t *from, size_t from_stride, uint32_t *to,
                         size_t to_stride) {
    etho_sort sort = how->to.sort;
    uint32_t result[MAX_ITEM_WORDS] = {0};
    bool fits = true;
    if (sort == ETHO_ENUM) {
        result[0] = *from < how->from.enumeration->count ? how->members[*from] : 0;
        if (result[0] == UINT32_MAX) return false;
    } else if (sort == ETHO_TEXT) {
        result[0] = moved_text(it, *from);
    } else if (sort == ETHO_AGENT) {
        fits = convert_reference(it, how, read_wide(from, from_stride), result);
    } else if (is_number(sort) && sort != how->from.sort) {
        fits = convert_number(how->from.sort, from, from_stride, sort, result);
    } else {
        copy_words(result, 1, from, from_stride, sort_words(how->from.sort));
    }
    copy_words(to, to_stride, result, 1, sort_words(sort));
    return fits;
}

bool etho_convert_value(migration *it, const conversion *how, const uint32_t *from, size_t from_stride, uint32_t *to,
                        size_t to_stride) {
    if (!how->to.capacity) return convert_item(it, how, from, from_stride, to, to_stride);
    uint32_t count = item_count(how->from, from), kept = 0;
    bool fits = count <= how->to.capacity;
    for (uint32_t i = 0; i < count && kept < how->to.capacity; i++) {
        uint32_t *item = to + (1 + kept * sort_words(how->to.sort)) * to_stride;
        bool item_fits =
            convert_item(it, how, item_words(how->from, from, from_stride, i), from_stride, item, to_stride);
        kept += item_fits || how->to.sort != ETHO_ENUM;
        fits &= item_fits;
    }
    *to = kept;
    return fits;
}
