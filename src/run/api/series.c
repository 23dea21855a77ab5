#include "run/api/series.h"

#include "run/api/handles.h"
#include "run/api/values.h"

static etho_status check_range(etho_world *world, const variable *of, const uint32_t *items, uint32_t count) {
    if (of->type.sort != ETHO_BOOL && of->type.sort != ETHO_ENUM) return ETHO_OK;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++) highest = MAX(highest, items[i]);
    if (highest < (of->type.sort == ETHO_BOOL ? 2 : of->type.enumeration->count)) return ETHO_OK;
    return etho_fail(world, ETHO_ERR_TYPE, "'%s' has no value with the number %d", of->name, (int)highest);
}

etho_status etho_series_encode(etho_world *world, owner_link *kind, const etho_series *series, uint32_t count,
                               arena *scratch, start_column *encoded) {
    if (!series->name || !(series->items || series->values)) return etho_fail_null(world);
    etho_variable handle;
    owner_link *home;
    etho_status status = etho_resolve_variable(world, kind, series->name, false, &handle);
    if (status) return status;
    const variable *it = variable_by_handle(world, handle, &home);
    *encoded = (start_column){it, home, series->items};
    if (!series->values && !has_column(it->type)) return etho_fail_no_column(world, it);
    if (!series->values && !is_wide(it->type.sort)) return check_range(world, it, series->items, count);
    size_t each = type_words(it->type);
    uint32_t *words = ARENA_NEW(scratch, uint32_t, count * each + 1);
    if (!words) return etho_fail_memory(world);
    encoded->words = words;
    for (size_t i = 0; !series->values && i < count; i++) {
        uint64_t bits;
        memcpy(&bits, (const char *)series->items + i * sizeof bits, sizeof bits);
        write_wide(words + i * each, 1, bits);
    }
    for (size_t i = 0; series->values && !status && i < count; i++)
        status = etho_value_write(world, it->name, it->type, series->values[i], words + i * each, 1);
    return status;
}

void etho_series_apply(const etho_world *world, const table *in, uint32_t first, uint32_t end) {
    for (uint32_t i = 0; i < world->start_column_count; i++) {
        const start_column *from = &world->start_columns[i];
        const segment *to = find_segment(in, from->home);
        size_t each = type_words(from->variable->type);
        const uint32_t *words = from->words + (first - in->rows_before) * each;
        for (uint32_t word = 0; to && word < each; word++) {
            uint32_t *column = segment_column(to, from->variable->word + word) + first;
            if (each == 1) memcpy(column, words, (end - first) * sizeof *words);
            for (size_t row = 0; each > 1 && row < end - first; row++) column[row] = words[row * each + word];
        }
    }
}

bool etho_series_describe(etho_world *world, const etho_series *series, arena *scratch, host_input *spawn) {
    uint64_t total = spawn->argument_count + (uint64_t)world->start_column_count * spawn->number;
    etho_argument *all = total < UINT32_MAX ? ARENA_NEW(scratch, etho_argument, (size_t)total) : NULL, *next = all;
    if (!all) return false;
    for (uint32_t i = 0; i < spawn->argument_count; i++) *next++ = spawn->arguments[i];
    for (uint32_t i = 0; i < world->start_column_count; i++) {
        const start_column *from = &world->start_columns[i];
        value_type type = from->variable->type;
        for (size_t k = 0; k < spawn->number; k++, next++) {
            next->name = k ? NULL : series[i].name;
            next->value = series[i].values ? series[i].values[k]
                                           : etho_item_read(world, type, from->words + k * type_words(type), 1);
        }
    }
    spawn->arguments = all;
    spawn->argument_count = (uint32_t)total;
    return true;
}

etho_status etho_series_replay(etho_world *world, const host_input *spawn, arena *scratch) {
    const etho_argument *given = spawn->arguments;
    uint32_t shared = 0, total = spawn->argument_count, count = spawn->number;
    while (shared < total && (shared + 1 == total || given[shared + 1].name)) shared++;
    if (!count || (total - shared) % count) return ETHO_ERR_DATA;
    uint32_t series_count = (total - shared) / count;
    etho_series *series = ARENA_NEW(scratch, etho_series, series_count + 1);
    etho_value *values = ARENA_NEW(scratch, etho_value, total - shared + 1);
    if (!series || !values) return etho_fail_memory(world);
    for (uint32_t i = 0; i < total - shared; i++) {
        values[i] = given[shared + i].value;
        if (i % count == 0) series[i / count] = (etho_series){given[shared + i].name, NULL, values + i};
    }
    return etho_spawn_each(world, (etho_kind){spawn->kind}, count, given, shared, series, series_count, NULL);
}
