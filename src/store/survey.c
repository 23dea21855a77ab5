/* What a migration would cost, found out before anything is changed. */
#include "base/hash.h"
#include "store/migration.h"
#include "store/rows.h"

#include <stdio.h>

static const char MORE[] = ", ...";

void etho_note_loss(migration *it, const char *owner_name, const char *name, const char *why) {
    etho_migration *report = it->report;
    char loss[256];
    snprintf(loss, sizeof loss, "%s%s%s (%s)", owner_name, name ? "." : "", name ? name : "", why);
    uint64_t key = hash_text(0, loss, strlen(loss));
    if (key_get(&it->losses, key)) return;
    it->memory.failed |= !etho_key_put(&it->memory.allocator, &it->losses, key, it);
    size_t used = strlen(report->losses), room = sizeof report->losses - used;
    if (strstr(report->losses, MORE) == NULL) {
        bool fits = strlen(loss) + 2 + sizeof MORE <= room;
        snprintf(report->losses + used, room, "%s%s", !fits ? MORE : used ? ", " : "", fits ? loss : "");
    }
    report->loss_count++;
}

static bool all_fit(migration *it, const word_map *map, const segment *in) {
    uint32_t *scratch = ARENA_NEW(&it->memory, uint32_t, type_words(map->how.to));
    FOR_ROWS(row, in->table, rows_with_variables(in)) {
        if (scratch && !etho_convert_value(it, &map->how, segment_column(in, map->from) + row, in->stride, scratch, 1))
            return false;
    }
    return true;
}

/* NULL if nothing is lost. */
static const char *why_lost(migration *it, const word_map *map, const segment *in, char *text, size_t capacity) {
    static const char *const sorts[] = {"",     "bool", "int",     "float",       "double", "vec2",
                                        "vec3", "text", "an enum", "a reference", "handle"};
    value_type from = map->how.from, to = map->how.to;
    if (map->has_source && !map->how.narrows) {
        if (!map->how.may_miss || all_fit(it, map, in)) return NULL;
        if (to.capacity < from.capacity) return "a list is too long";
        return to.sort == ETHO_ENUM ? "a member that is in use is removed" : "a value does not fit the new type";
    }
    snprintf(text, capacity, "%s%s to %s%s", from.capacity ? "list of " : "", sorts[from.sort],
             to.capacity ? "list of " : "", sorts[to.sort]);
    return text;
}

static void survey_variables(migration *it, const owner_map *of, const segment *in, bool departs) {
    const owner *old = in->link->owner;
    bool *kept = ARENA_NEW(&it->memory, bool, old->variable_count);
    for (uint32_t i = 0; kept && !departs && i < of->to->owner->variable_count; i++) {
        const word_map *map = &of->variables[i];
        char text[64];
        if (!map->old_variable) continue;
        kept[map->old_variable - old->variables] = true;
        const char *why = why_lost(it, map, in, text, sizeof text);
        if (why) etho_note_loss(it, old->name, map->old_variable->name, why);
    }
    for (uint32_t i = 0; kept && i < old->variable_count; i++) {
        if (!kept[i]) etho_note_loss(it, old->name, old->variables[i].name, "removed");
    }
}

static void survey_strand(migration *it, strand_map *in, const uint32_t *words, size_t stride) {
    const position_map *at = position_of(it, in, words[in->from->word * stride]);
    if (!at) return;
    it->report->restarted += at->cut != NULL;
    it->needs_clean_up |= at->cut && at->cut->needs_abort;
    for (uint32_t i = 0; i < at->strand_count; i++) survey_strand(it, &at->strands[i], words, stride);
}

static void survey_member(migration *it, const segment *in) {
    owner_map *map = etho_owner_map(it, in->link);
    const owner *old = in->link->owner;
    bool departs = etho_departs(it, in);
    if (segment_row_count(in->in_kind ? in->table->own : in)) survey_variables(it, map, in, departs);
    if (!segment_row_count(in)) return;
    it->needs_clean_up |= departs && (old->routines[AT_ABORT] || old->routines[AT_DETACH]);
    if (departs || !old->strand_count || !etho_map_running(it, map)) return;
    for (uint32_t i = 0; i < old->strand_count; i++) {
        FOR_ROWS(row, in->table, in->rows) survey_strand(it, &map->strands[i], in->words + row, in->stride);
    }
}

etho_status etho_survey(migration *it, etho_world *told) {
    for (size_t i = 0; i < it->selections.count && !it->memory.failed; i++) {
        table *each = it->selections.items[i].table;
        if (segment_row_count(each->own) && !etho_owner_map(it, each->kind)->to)
            etho_note_loss(it, each->kind->owner->name, NULL, "a kind that has agents is removed");
        for (size_t k = 0; k < each->members.count; k++) survey_member(it, each->members.items[k]);
    }
    if (it->journey == JOURNEY_RELOAD) etho_survey_fields(it);
    if (it->memory.failed) return etho_fail_memory(told);
    if (!it->report->loss_count || it->report->allow_loss) return ETHO_OK;
    return etho_fail(told, ETHO_ERR_LOSS, "stored values would be lost: %s", it->report->losses);
}
