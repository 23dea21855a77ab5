/* Applies the maps of positions, a row at a time. */
#include "program/pace.h"
#include "store/migration.h"
#include "store/timelines.h"

enum { EPOCH_SHIFT = 31, EPOCHS_AHEAD = 2 };

typedef struct row_pair {
    const uint32_t *from;
    uint32_t *to;
    size_t from_stride, to_stride;
} row_pair;

void etho_shift_cooldown(const migration *it, uint32_t *words, size_t stride) {
    if (it->from->tick == it->to->tick) return;
    bool is_recent = words[LAST_EPOCH * stride] > (uint32_t)(it->from->tick >> EPOCH_SHIFT);
    words[LAST_ENTRY] += (uint32_t)(it->to->tick - it->from->tick);
    words[LAST_EPOCH * stride] = is_recent ? (uint32_t)(it->to->tick >> EPOCH_SHIFT) + EPOCHS_AHEAD : 0;
}

static uint32_t moved_state(const owner_map *in, const outline *machine, uint32_t wanted) {
    const outline *state = wanted ? partner_of(&in->partners, &machine->children[wanted - 1]) : NULL;
    return state ? child_index(state) + 1 : 0;
}

static void move_slot(migration *it, const owner_map *in, const word_map *map, const row_pair *row) {
    const uint32_t *from = row->from + map->from * row->from_stride;
    uint32_t *to = row->to + map->to * row->to_stride;
    if (map->retimed) {
        uint32_t clock = row->from[map->from_clock * row->from_stride] + (uint32_t)(it->to->tick - it->from->tick);
        *to = etho_timeline_word(map->retimed, *from, clock);
        return;
    }
    if (!map->has_source) {
        *to = map->constant;
        return;
    }
    if (map->how.is_copy)
        copy_words(to, row->to_stride, from, row->from_stride, type_words(map->how.to));
    else
        etho_convert_value(it, &map->how, from, row->from_stride, to, row->to_stride);
    if (map->use == USE_TICK || map->use == USE_ROUND_TICK) *to += (uint32_t)(it->to->tick - it->from->tick);
    if (map->use == USE_COOLDOWN) etho_shift_cooldown(it, to, row->to_stride);
    if (map->use == USE_STATE) *to = moved_state(in, map->old_node, *to);
}

/* If an edit has left only children that have ended, they run again. */
static void recount(const position_map *map, const row_pair *row) {
    uint32_t all = 0, open = 0;
    const slot *each = map->recounted->innermost;
    for (; each && each->strand; each = each->outer, all++)
        open += row->to[each->word * row->to_stride] != STRAND_ENDED;
    for (each = map->recounted->innermost; !open && each && each->strand; each = each->outer)
        row->to[each->word * row->to_stride] = 0;
    if (all < map->slot_count && map->slots[all].use == USE_TALLY)
        row->to[map->slots[all].to * row->to_stride] = open ? open : all;
}

static void move_strand(migration *it, strand_map *in, const row_pair *row) {
    if (!in->to) return;
    uint32_t number = row->from[in->from->word * row->from_stride];
    const position_map *map = position_of(it, in, number);
    row->to[in->to->word * row->to_stride] = map ? map->to : number;
    if (!map) return;
    for (uint32_t i = 0; i < map->slot_count; i++) move_slot(it, in->owner, &map->slots[i], row);
    for (uint32_t i = 0; i < map->strand_count; i++) move_strand(it, &map->strands[i], row);
    if (map->recounted) recount(map, row);
}

void etho_move_running(migration *it, owner_map *of, const segment *from, segment *to, const selection *rows,
                       uint32_t first) {
    const owner *old = of->from->owner, *fresh = of->to->owner;
    if ((!old->strand_count && !old->kept_count) || !etho_map_running(it, of)) return;
    for (uint32_t i = 0; i < rows->count; i++) {
        uint32_t source = selected_row(rows, i);
        if (!bit_at(from->rows, source)) continue;
        row_pair row = {from->words + source, to->words + first + i, from->stride, to->stride};
        for (uint32_t k = 0; k < fresh->kept_count; k++) move_slot(it, of, &of->kept[k], &row);
        for (uint32_t k = 0; k < old->strand_count; k++) move_strand(it, &of->strands[k], &row);
    }
}
