/* Linking a program into a world, and out again. */
#include "base/hash.h"
#include "run/space/searches.h"

static bool take_unit_slot(etho_world *world, unit *it) {
    if (world->free_units.count) {
        it->slot = world->free_units.items[--world->free_units.count];
    } else {
        /* Giving the slot back must not fail. */
        if (!RESERVE(&world->allocator, world->free_units, world->units.count + 1) ||
            !PUSH(&world->allocator, world->units, (unit_slot){0})) {
            return false;
        }
        it->slot = (uint32_t)world->units.count - 1;
    }
    unit_slot *slot = &world->units.items[it->slot];
    slot->unit = it;
    it->handle = (uint64_t)slot->generation << HANDLE_GENERATION_SHIFT | (uint64_t)it->slot << HANDLE_SLOT_SHIFT;
    it->older = world->newest;
    if (it->older) it->older->newer = it;
    world->newest = it;
    if (!world->base) world->base = it;
    return true;
}

static etho_status make_table(etho_world *world, owner_link *kind) {
    table *made = ARENA_NEW(&kind->unit->storage, table, 1);
    if (!made) return etho_fail_memory(world);
    if (world->free_tables.count) {
        made->slot = world->free_tables.items[--world->free_tables.count];
    } else if (world->tables.count == MAX_SLOTS) {
        return etho_fail(world, ETHO_ERR_LIMIT, "a world has room for %d kinds", MAX_SLOTS - 1);
    } else if (RESERVE(&world->allocator, world->free_tables, world->tables.count + 1) &&
               PUSH(&world->allocator, world->tables, NULL)) {
        made->slot = (uint16_t)(world->tables.count - 1);
    } else {
        return etho_fail_memory(world);
    }
    made->kind = kind;
    made->ids = (segment){.table = made, .payer = kind->unit};
    world->tables.items[made->slot] = kind->table = made;
    return ETHO_OK;
}

static bool mark_tick_words(owner_link *link) {
    const owner *of = link->owner;
    if (of->sort != OWNER_BEHAVIOUR || !of->tick_word_count) return true;
    link->is_tick_word = ARENA_NEW(&link->unit->storage, bool, of->words);
    for (uint32_t i = 0; link->is_tick_word && i < of->tick_word_count; i++)
        link->is_tick_word[of->tick_words[i]] = true;
    return link->is_tick_word != NULL;
}

static etho_status link_owner(etho_world *world, unit *in, size_t index) {
    const owner *of = in->program->owners.items[index];
    owner_link *link = ARENA_NEW(&in->storage, owner_link, 1);
    if (!link) return etho_fail_memory(world);
    *link = (owner_link){.owner = of,
                         .unit = in,
                         .order = ++world->next_order,
                         .handle = in->handle + index + 1,
                         .name_hash = of->name ? hash_text(of->sort, of->name, strlen(of->name)) : 0,
                         .columns = of->words};
    in->owners[index] = link;
    for (uint32_t i = 0; i < of->handler_count; i++) {
        world->needs.scratch_words = MAX(world->needs.scratch_words, INPUT_FIELDS + of->handlers[i].event->words);
        uint64_t key = handler_key(link, link_of_event(in, of->handlers[i].event));
        if (!etho_key_put(&world->allocator, &in->handlers, key, (void *)of->handlers[i].routine))
            return etho_fail_memory(world);
    }
    if (!mark_tick_words(link)) return etho_fail_memory(world);
    return of->sort == OWNER_WORLD || of->sort == OWNER_KIND ? make_table(world, link) : ETHO_OK;
}

static bool needs_link(const site *it) {
    return it->service == SERVE_LOG || it->service == SERVE_READ || it->service >= SERVE_HAS;
}

void etho_site_link(unit *in, const site *of, site_link *link) {
    *link = (site_link){.site = of, .unit = in, .service = of->service, .aim = of->aim, .action = link};
    if (of->owner) link->owner = link_of_owner(in, of->owner);
    if (of->variable) link->home = link_of_owner(in, of->variable->owner);
    if (of->event) link->action = link->event = link_of_event(in, of->event);
    for (uint32_t i = 0; i < payload_count(link); i++) link->words += payload_words(payload_type(link, i));
}

static bool link_site(etho_world *world, unit *in, const site *of) {
    site_link *link = &in->sites[in->site_count++];
    etho_site_link(in, of, link);
    link->payer = in;
    switch (of->service) {
    case SERVE_HEARD: link->event->listeners++; return true;
    case SERVE_HAS: return of->aim == AIM_SELF || etho_watch(world, link->owner, NULL, NULL);
    case SERVE_READ:
        if (!etho_watch(world, link->home, of->variable, &link->frozen_word)) return false;
        break;
    case SERVE_HOST: link->host_node = etho_host_find(world, in, of->host); break;
    default: break;
    }
    return etho_key_put(&world->allocator, &in->site_map, (uintptr_t)of, link);
}

static bool link_sites(etho_world *world, unit *in) {
    const etho_program *program = in->program;
    size_t count = 0;
    for (size_t i = 0; i < program->sites.count; i++) count += needs_link(program->sites.items[i]);
    in->sites = ARENA_NEW(&in->storage, site_link, count);
    for (size_t i = 0; in->sites && i < program->sites.count; i++) {
        if (needs_link(program->sites.items[i]) && !link_site(world, in, program->sites.items[i])) return false;
    }
    return in->sites && (in->base || etho_link_pools(in));
}

static void raise_needs(etho_world *world, const unit *by) {
    routine_needs *all = &world->needs, its = by->program->needs;
    all->scratch_words = MAX(MAX(all->scratch_words, its.scratch_words), INPUT_CLONED + 1);
    all->cells = MAX(all->cells, its.cells);
    all->spaces = MAX(all->spaces, its.spaces);
    world->window_limit = etho_window_limit(*all);
    world->workers_fit = false;
    world->least_queue_bytes =
        by->base ? MIN(world->least_queue_bytes, by->limits.queue_bytes) : by->limits.queue_bytes;
}

static etho_status link_all(etho_world *world, unit *in) {
    const etho_program *program = in->program;
    for (size_t i = 0; i < program->events.count; i++) {
        const event *declared = program->events.items[i];
        in->events[i] = etho_event_link(world, in, declared);
        if (!in->events[i]) return etho_fail_memory(world);
        in->owners[declared->marks->index - program->first_owner] = &in->events[i]->marks;
    }
    for (size_t i = 0; i < program->owners.count; i++) {
        etho_status status = in->owners[i] ? ETHO_OK : link_owner(world, in, i);
        if (status) return status;
    }
    if (!link_sites(world, in) || !etho_watch_crowds(world, in)) return etho_fail_memory(world);
    raise_needs(world, in);
    return ETHO_OK;
}

etho_status etho_unit_load(etho_world *world, etho_program *program, etho_limits limits, unit **loaded) {
    if (world->units.count == MAX_SLOTS && !world->free_units.count) {
        return etho_fail(world, ETHO_ERR_LIMIT, "a world has room for %d addons", MAX_SLOTS - 1);
    }
    arena storage = {.allocator = world->allocator};
    unit *it = ARENA_NEW(&storage, unit, 1);
    owner_link **owners = ARENA_NEW(&storage, owner_link *, program->owners.count);
    event_link **events = ARENA_NEW(&storage, event_link *, program->events.count);
    if (it) *it = (unit){.limits = limits, .base = world->base, .program = program, .owners = owners, .events = events};
    if (!it || storage.failed || !take_unit_slot(world, it)) {
        etho_arena_free(&storage);
        return etho_fail_memory(world);
    }
    it->storage = storage;
    it->limits.queue_bytes = MIN(limits.queue_bytes, UINT32_MAX);
    it->lines_at_load = world->workers->lines_written;
    etho_program_retain(program);
    etho_status status = link_all(world, it);
    if (status) {
        etho_unit_unlink(world, it);
        etho_unit_free(world, it);
    } else {
        *loaded = it;
    }
    return status;
}

static void unlink_owner(etho_world *world, owner_link *link) {
    if (link->table) {
        world->tables.items[link->table->slot] = NULL;
        world->free_tables.items[world->free_tables.count++] = link->table->slot;
        etho_table_free(world, link->table);
    }
    etho_segments_free(world, link);
    etho_unwatch(world, link);
}

void etho_unit_unlink(etho_world *world, unit *it) {
    for (size_t i = 0; i < it->site_count; i++) {
        if (it->sites[i].service == SERVE_HEARD) it->sites[i].event->listeners--;
    }
    for (size_t i = 0; i < it->program->owners.count; i++) {
        if (it->owners[i] && it->owners[i]->unit) unlink_owner(world, it->owners[i]);
    }
    for (size_t i = 0; i < it->program->events.count && it->events[i]; i++) etho_event_unlink(world, it->events[i]);
    unit_slot *slot = &world->units.items[it->slot];
    *slot = (unit_slot){NULL, slot->generation + 1};
    world->free_units.items[world->free_units.count++] = (uint16_t)it->slot;
    *(it->newer ? &it->newer->older : &world->newest) = it->older;
    if (it->older) it->older->newer = it->newer;
}

void etho_unit_free(etho_world *world, unit *it) {
    etho_key_map_free(&world->allocator, &it->site_map);
    etho_key_map_free(&world->allocator, &it->handlers);
    etho_program_release(it->program);
    etho_arena_free(&it->storage);
}
