/* Messages that are on their way. One goes on if the new program has a statement that queues the same. */
#include "store/migration.h"

typedef struct site_map {
    const site_link *to; /* NULL if its messages are dropped. */
    word_map *arguments;
} site_map;

static uint64_t moved_ticket_key(migration *it, const site_link *old) {
    owner_map *map = has_ticket(old) ? etho_owner_map(it, old->owner) : NULL;
    const meaning *ticket =
        map && map->to && etho_map_running(it, map) ? slot_meaning(&map->before, etho_ticket_key(old)) : NULL;
    const outline *node = ticket ? partner_of(&map->partners, ticket->node) : NULL;
    return node ? node->key : 0;
}

/* The one on the nearest line is likeliest to be the same statement. */
static const site_link *same_site(migration *it, const site_link *old) {
    const unit *in = it->to->units.items[old->unit->slot].unit;
    const site_link *best = NULL;
    uint64_t shape = etho_site_shape(old->site), ticket = moved_ticket_key(it, old), nearest_line = UINT64_MAX;
    for (const site_link *each = in->sites; each < in->sites + in->site_count; each++) {
        if (!etho_site_queues(each) || etho_site_shape(each->site) != shape || etho_ticket_key(each) != ticket)
            continue;
        uint32_t line = each->site->source.line, old_line = old->site->source.line;
        uint64_t distance = MAX(line, old_line) - MIN(line, old_line);
        if (distance < nearest_line) best = each;
        nearest_line = MIN(nearest_line, distance);
    }
    return best;
}

static const site_link *moved_site(migration *it, const site_link *old) {
    const site_link *same = is_from_host(old) ? NULL : same_site(it, old);
    if (same || !old->event) return same;
    const owner_link *marks = etho_owner_map(it, &old->event->marks)->to;
    if (!marks) return NULL;
    return old->aim == AIM_ALL ? &event_of_marks(marks)->to_all : &event_of_marks(marks)->to_one;
}

/* An event's fields go by name, and other arguments by place. */
static void map_arguments(migration *it, const site_link *old, site_map *map) {
    for (uint32_t i = 0, to = 0; i < payload_count(map->to); to += type_words(payload_type(map->to, i++))) {
        for (uint32_t k = 0, from = 0; k < payload_count(old); from += type_words(payload_type(old, k++))) {
            if (old->event ? strcmp(old->site->event->fields[k].name, map->to->site->event->fields[i].name) != 0
                           : k != i)
                continue;
            conversion how = etho_conversion(it, payload_type(old, k), payload_type(map->to, i));
            map->arguments[i] = (word_map){.from = from, .to = to, .has_source = how.possible, .how = how};
        }
    }
}

static const site_map *site_map_of(migration *it, const site_link *old) {
    site_map *map = key_get(&it->sites, (uintptr_t)old);
    if (map) return map;
    map = ARENA_NEW(&it->memory, site_map, 1);
    it->memory.failed |= !map || !etho_key_put(&it->memory.allocator, &it->sites, (uintptr_t)old, map);
    if (it->memory.failed) return NULL;
    map->to = moved_site(it, old);
    map->arguments = ARENA_NEW(&it->memory, word_map, map->to ? payload_count(map->to) : 0);
    if (map->to && map->arguments) map_arguments(it, old, map);
    return it->memory.failed ? NULL : map;
}

static void move_values(migration *it, const word_map *maps, uint32_t count, const uint32_t *from, uint32_t *to) {
    for (const word_map *each = maps; each < maps + count; each++) {
        if (each->has_source) etho_convert_value(it, &each->how, from + each->from, 1, to + each->to, 1);
    }
}

static owner_link *moved_owner(migration *it, uint64_t handle) {
    owner_link *old = owner_by_handle(it->from, handle);
    return old ? etho_owner_map(it, old)->to : NULL;
}

/* A variable that is new gets the value that the original has now. */
static void move_copies(migration *it, const record *old, const uint32_t *payload, box *to) {
    location original = locate(it->to, old->agent);
    const table *kind = moved_owner(it, old->other)->table;
    for (const uint32_t *copy = payload + old->link->words; copy < payload + old->words;
         copy += COPY_VARIABLES + copy[COPY_WORDS]) {
        uint64_t handle = read_wide(copy + COPY_OWNER, 1);
        const owner_link *heir = moved_owner(it, handle);
        const segment *home = heir ? find_segment(kind, heir) : NULL;
        if (!home || !home->is_member) continue;
        uint32_t count = heir->owner->variable_words,
                 *words = etho_extend_record(&it->to->allocator, to, COPY_VARIABLES + count);
        it->memory.failed |= !words;
        if (!words) return;
        write_wide(words + COPY_OWNER, 1, heir->handle);
        words[COPY_ATTACHED] = copy[COPY_ATTACHED];
        words[COPY_WORDS] = count;
        if (original.table == kind)
            copy_words(words + COPY_VARIABLES, 1, home->words + original.row, home->stride, count);
        move_values(it, etho_owner_map(it, owner_by_handle(it->from, handle))->variables, heir->owner->variable_count,
                    copy + COPY_VARIABLES, words + COPY_VARIABLES);
    }
}

/* These two need nothing of their statement, so without it the host asks for them. */
static void keep_for_host(migration *it, const record *old) {
    const owner_link *behaviour = old->link->service == SERVE_DETACH ? etho_owner_map(it, old->link->owner)->to : NULL;
    if (behaviour || old->link->service == SERVE_DESTROY)
        (void)ARENA_PUSH(&it->memory, it->endings, (ending){old->other, behaviour ? behaviour->handle : 0});
}

static void move_record(migration *it, const box *from, const record *old, box *to) {
    uint64_t agent = etho_moved_agent(it, old->agent), other = etho_moved_agent(it, old->other);
    if (it->journey != JOURNEY_RELOAD && !agent) return;
    const site_map *map = site_map_of(it, old->link);
    if (map && !map->to) keep_for_host(it, old);
    if (!map || !map->to) return;
    if (names_owner(old->link)) {
        const owner_link *named = moved_owner(it, old->other);
        if (!named) return;
        other = named->handle;
    }
    const table *sender = locate(it->to, as_target(agent)).table;
    if (is_birth(map->to) && map->to->home && sender && !find_segment(sender, map->to->home)) return;
    it->memory.failed |= !box_reserve(&it->to->allocator, to, 1, map->to->words + 1);
    if (it->memory.failed) return;
    box_add(to, agent, other, map->to, 0);
    uint32_t *words = etho_extend_record(&it->to->allocator, to, map->to->words + has_ticket(map->to));
    move_values(it, map->arguments, payload_count(map->to), payload_of(from, old), words);
    if (has_ticket(map->to)) words[map->to->words] = payload_of(from, old)[old->link->words];
    if (old->link->service == SERVE_CLONE) move_copies(it, old, payload_of(from, old), to);
}

/* A group takes along only what it has heard. */
void etho_move_messages(migration *it) {
    for (int which = BOX_HEARD; which < (it->journey == JOURNEY_RELOAD ? BOX_COUNT : BOX_HEARD + 1); which++) {
        const box *from = box_of(it->from, which);
        for (size_t i = 0; i < from->records.count && !it->memory.failed; i++)
            move_record(it, from, &from->records.items[i], box_of(it->to, which));
    }
}
