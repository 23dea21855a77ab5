/* Pairing the owners and variables of two worlds. */
#include "store/migration.h"

static void select_rows_of(migration *it, table *in) {
    selection all = {in, NULL, in->count};
    const segment *chosen = it->journey == JOURNEY_RELOAD ? &in->ids : in->own;
    if (segment_row_count(chosen) != in->count) {
        uint32_t *rows = ARENA_NEW(&it->memory, uint32_t, segment_row_count(chosen));
        all = (selection){in, rows, 0};
        for (uint32_t row = 0; rows && row < in->count; row++) {
            if (bit_at(chosen->rows, row)) rows[all.count++] = row;
        }
    }
    (void)ARENA_PUSH(&it->memory, it->selections, all);
}

void etho_migration_open(migration *it, etho_migration *report) {
    it->memory.allocator = it->to->allocator;
    it->report = report;
    *report = (etho_migration){.allow_loss = report->allow_loss};
    it->texts = ARENA_NEW(&it->memory, uint32_t, it->from->texts.by_number.count);
    it->memory.failed |= !etho_catalogue_open(&it->before, it->from);
    it->memory.failed |= !etho_catalogue_open(&it->after, it->to);
    for (size_t slot = it->journey == JOURNEY_IN; it->journey != JOURNEY_OUT && slot < it->from->tables.count; slot++) {
        table *each = it->from->tables.items[slot];
        if (each && each->own) select_rows_of(it, each);
    }
}

void etho_migration_close(migration *it) {
    for (owner_map *each = it->newest; each; each = each->next) {
        etho_meanings_close(&each->before);
        etho_meanings_close(&each->after);
        etho_key_map_free(&it->memory.allocator, &each->partners);
    }
    etho_catalogue_close(&it->before);
    etho_catalogue_close(&it->after);
    etho_key_map_free(&it->memory.allocator, &it->owners);
    etho_key_map_free(&it->memory.allocator, &it->sites);
    etho_key_map_free(&it->memory.allocator, &it->losses);
    etho_arena_free(&it->memory);
}

/* In another world an addon has another number, and is known by its source. */
static owner_link *counterpart(migration *it, const owner_link *from) {
    const title *old = title_of(&it->before, from);
    if (!old) return NULL;
    title wanted = *old;
    if (it->journey == JOURNEY_IN && wanted.slot) {
        uint64_t source = it->from->units.items[wanted.slot].unit->program->origin.fingerprint;
        const unit *same = it->to->newest;
        while (same->base && same->program->origin.fingerprint != source) same = same->older;
        if (!same->base) return NULL;
        wanted.slot = same->slot;
    }
    const title *found = etho_catalogue_find(&it->after, &wanted);
    return found ? found->link : NULL;
}

/* The search starts where the last one ended, which is mostly right. */
static const variable *find_variable(const owner *in, const char *name, uint32_t *next) {
    for (uint32_t tried = 0; tried < in->variable_count; tried++) {
        const variable *each = &in->variables[(*next)++ % in->variable_count];
        if (!strcmp(each->name, name)) return each;
    }
    return NULL;
}

/* A renaming that the old program has as well has been done already. */
static const variable *renamed_from(const owner *old, const variable *it) {
    uint32_t next = 0;
    const variable *namesake = it->was ? find_variable(old, it->name, &next) : NULL;
    if (!it->was || (namesake && namesake->was && !strcmp(namesake->was, it->was))) return NULL;
    return find_variable(old, it->was, &next);
}

static void map_variables(migration *it, owner_map *of) {
    const owner *old = of->from->owner, *fresh = of->to->owner;
    bool *renamed = ARENA_NEW(&it->memory, bool, old->variable_count);
    of->variables = ARENA_NEW(&it->memory, word_map, fresh->variable_count);
    if (!renamed || !of->variables) {
        of->to = NULL;
        return;
    }
    for (uint32_t i = 0; i < fresh->variable_count; i++) {
        of->variables[i].old_variable = renamed_from(old, &fresh->variables[i]);
        if (of->variables[i].old_variable) renamed[of->variables[i].old_variable - old->variables] = true;
    }
    for (uint32_t i = 0, next = 0; i < fresh->variable_count; i++) {
        word_map *map = &of->variables[i];
        const variable *namesake = map->old_variable ? NULL : find_variable(old, fresh->variables[i].name, &next);
        if (namesake && !renamed[namesake - old->variables]) map->old_variable = namesake;
        map->to = fresh->variables[i].word;
        if (!map->old_variable) continue;
        map->from = map->old_variable->word;
        map->how = etho_conversion(it, map->old_variable->type, fresh->variables[i].type);
        map->has_source = map->how.possible;
    }
}

owner_map *etho_owner_map(migration *it, owner_link *from) {
    owner_map *map = key_get(&it->owners, (uintptr_t)from);
    if (map) return map;
    map = ARENA_NEW(&it->memory, owner_map, 1);
    if (!map || !etho_key_put(&it->memory.allocator, &it->owners, (uintptr_t)from, map)) {
        it->memory.failed = true;
        return &it->nothing;
    }
    *map = (owner_map){.from = from, .to = counterpart(it, from), .next = it->newest};
    it->newest = map;
    if (map->to && from->owner) map_variables(it, map);
    return map;
}

bool etho_departs(migration *it, const segment *member) {
    const owner_link *kind = etho_owner_map(it, member->table->kind)->to, *to = etho_owner_map(it, member->link)->to;
    return !kind || !to || (member->in_kind && to != kind && !has_or_needs(kind, to));
}
