/* Finding and listing kinds, behaviours, events and variables. */
#include "run/api/handles.h"

etho_status etho_fail_handle(etho_world *world, uint64_t handle, const char *sort) {
    size_t slot = (handle >> HANDLE_SLOT_SHIFT) % MAX_SLOTS;
    if (slot < world->units.count && handle >> HANDLE_GENERATION_SHIFT < world->units.items[slot].generation) {
        return etho_fail(world, ETHO_ERR_GONE, "that %s has been dropped, or its program reloaded; look it up again",
                         sort);
    }
    return etho_fail(world, ETHO_ERR_ARGUMENT, "the handle names no %s of this world", sort);
}

typedef enum name_sort { KIND_NAME, BEHAVIOUR_NAME, EVENT_NAME } name_sort;

static size_t declaration_count(const etho_program *in, name_sort sort) {
    return sort == EVENT_NAME ? in->events.count : in->owners.count;
}

/* NULL if the declaration at that index is of another sort. */
static const char *name_at(const etho_program *in, name_sort sort, size_t index) {
    if (sort == EVENT_NAME) return in->events.items[index]->name;
    const owner *each = in->owners.items[index];
    return each->sort == (sort == KIND_NAME ? OWNER_KIND : OWNER_BEHAVIOUR) ? each->name : NULL;
}

/* Gives a handle, or 0. With a `search`, it also offers every name that it passes. */
static uint64_t search_unit(const unit *in, name_sort sort, const char *name, size_t length, nearest *search) {
    for (size_t i = 0; i < declaration_count(in->program, sort); i++) {
        const char *each = name_at(in->program, sort, i);
        if (each && !strncmp(each, name, length) && !each[length]) return in->handle + i + 1;
        if (search) etho_nearest_offer(search, each);
    }
    return 0;
}

static uint64_t search_units(const etho_world *world, const unit *only, name_sort sort, const char *name, size_t length,
                             nearest *search) {
    uint64_t found = search_unit(only ? only : world->base, sort, name, length, search);
    for (const unit *each = world->newest; !only && !found && each->base; each = each->older) {
        found = search_unit(each, sort, name, length, search);
    }
    return found;
}

static etho_status find(etho_world *world, const etho_addon *addon, name_sort sort, const char *name, uint64_t *found) {
    static const char *const sorts[] = {"kind", "behaviour", "event"};
    if (!world) return ETHO_ERR_ARGUMENT;
    if (!name || !found) return etho_fail_null(world);
    *found = 0;
    const unit *only = addon ? unit_by_handle(world, addon->bits) : NULL;
    if (addon && !only) return etho_fail_handle(world, addon->bits, "addon");
    *found = search_units(world, only, sort, name, strlen(name), NULL);
    if (*found) return ETHO_OK;
    nearest search = etho_nearest_start(name);
    search_units(world, only, sort, name, strlen(name), &search);
    return etho_fail_name(world, sorts[sort], &search);
}

etho_status etho_find_kind(etho_world *world, const char *name, etho_kind *kind) {
    return find(world, NULL, KIND_NAME, name, kind ? &kind->bits : NULL);
}

etho_status etho_find_behaviour(etho_world *world, const char *name, etho_behaviour *behaviour) {
    return find(world, NULL, BEHAVIOUR_NAME, name, behaviour ? &behaviour->bits : NULL);
}

etho_status etho_find_event(etho_world *world, const char *name, etho_event *event) {
    return find(world, NULL, EVENT_NAME, name, event ? &event->bits : NULL);
}

etho_status etho_addon_kind(etho_world *world, etho_addon addon, const char *name, etho_kind *kind) {
    return find(world, &addon, KIND_NAME, name, kind ? &kind->bits : NULL);
}

etho_status etho_addon_behaviour(etho_world *world, etho_addon addon, const char *name, etho_behaviour *behaviour) {
    return find(world, &addon, BEHAVIOUR_NAME, name, behaviour ? &behaviour->bits : NULL);
}

/* The owners whose variables a member sees: 0 is its own, and the rest are what that has or needs. */
static owner_link *visible_owner(owner_link *from, uint32_t index) {
    return index ? link_of_owner(from->unit, from->owner->behaviours[index - 1]) : from;
}

static bool search_variables(const owner_link *in, const char *name, etho_variable *found) {
    for (uint32_t i = 0; i < in->owner->variable_count; i++) {
        if (strcmp(in->owner->variables[i].name, name) != 0) continue;
        *found = (etho_variable){in->handle, i};
        return true;
    }
    return false;
}

static etho_status fail_variable(etho_world *world, owner_link *from, uint32_t behaviours, const char *name) {
    nearest search = etho_nearest_start(name);
    for (uint32_t i = 0; i <= behaviours; i++) {
        const owner *each = visible_owner(from, i)->owner;
        for (uint32_t k = 0; k < each->variable_count; k++) etho_nearest_offer(&search, each->variables[k].name);
    }
    return etho_fail_name(world, "variable", &search);
}

static owner_link *named_owner(const etho_world *world, owner_link *from, const char *name, size_t length, bool any) {
    for (uint32_t i = 0; i <= from->owner->behaviour_count; i++) {
        owner_link *each = visible_owner(from, i);
        if (!strncmp(each->owner->name, name, length) && !each->owner->name[length]) return each;
    }
    if (!any) return NULL;
    uint64_t handle = search_unit(from->unit, BEHAVIOUR_NAME, name, length, NULL);
    return owner_by_handle(world, handle ? handle : search_units(world, NULL, BEHAVIOUR_NAME, name, length, NULL));
}

static const char *advice_on_dot(const char *name, const char *dot) {
    if (!strncmp(name, "world.", strlen("world."))) return "; ask the world for its variables, by their plain names";
    bool is_part = dot[1] >= 'x' && dot[1] <= 'z' && !dot[2];
    return is_part ? "; a vector is read and written whole" : "";
}

etho_status etho_resolve_variable(etho_world *world, owner_link *seen_from, const char *name, bool any_behaviour,
                                  etho_variable *found) {
    const char *dot = strchr(name, '.');
    if (dot) {
        owner_link *home = named_owner(world, seen_from, name, (size_t)(dot - name), any_behaviour);
        if (!home)
            return etho_fail(world, ETHO_ERR_NAME, "'%s' names no behaviour that '%s' can use%s", name,
                             seen_from->owner->name, advice_on_dot(name, dot));
        return search_variables(home, dot + 1, found) ? ETHO_OK : fail_variable(world, home, 0, dot + 1);
    }
    if (search_variables(seen_from, name, found)) return ETHO_OK;
    const owner *first = NULL;
    for (uint32_t i = 1; i <= seen_from->owner->behaviour_count; i++) {
        const owner_link *each = visible_owner(seen_from, i);
        if (!search_variables(each, name, found)) continue;
        if (first) {
            return etho_fail(world, ETHO_ERR_NAME, "write '%s.%s' or '%s.%s'", first->name, name, each->owner->name,
                             name);
        }
        first = each->owner;
    }
    return first ? ETHO_OK : fail_variable(world, seen_from, seen_from->owner->behaviour_count, name);
}

etho_status etho_find_variable(etho_world *world, etho_kind kind, const char *name, etho_variable *variable) {
    if (!world) return ETHO_ERR_ARGUMENT;
    if (!name || !variable) return etho_fail_null(world);
    owner_link *link = owner_of_sort(world, kind.bits, OWNER_KIND);
    etho_status status =
        link ? etho_resolve_variable(world, link, name, true, variable) : etho_fail_handle(world, kind.bits, "kind");
    if (status) *variable = (etho_variable){0};
    return status;
}

etho_status etho_describe(etho_world *world, etho_variable handle, etho_variable_info *info) {
    if (!world) return ETHO_ERR_ARGUMENT;
    if (!info) return etho_fail_null(world);
    owner_link *home;
    const variable *it = variable_by_handle(world, handle, &home);
    if (!it) return etho_fail_handle(world, handle.owner, "variable");
    *info = (etho_variable_info){it->name, home->table ? kind_name_of(home->table) : home->owner->name, it->type.sort,
                                 it->type.capacity};
    return ETHO_OK;
}

etho_kind etho_world_kind(const etho_world *world) {
    return (etho_kind){world ? world->tables.items[0]->kind->handle : 0};
}

const char *etho_kind_name(const etho_world *world, etho_kind kind) {
    const owner_link *link = owner_of_sort(world, kind.bits, OWNER_KIND);
    return link ? kind_name_of(link->table) : NULL;
}

const char *etho_behaviour_name(const etho_world *world, etho_behaviour behaviour) {
    const owner_link *link = owner_of_sort(world, behaviour.bits, OWNER_BEHAVIOUR);
    return link ? link->owner->name : NULL;
}

const char *etho_event_name(const etho_world *world, etho_event handle) {
    const unit *in = world ? unit_by_handle(world, handle.bits) : NULL;
    uint64_t number = handle.bits & HANDLE_INDEX_MASK;
    return in && number && number <= in->program->events.count ? name_at(in->program, EVENT_NAME, number - 1) : NULL;
}

/* The handles of all three sorts are one word. */
static size_t list_handles(const etho_world *world, name_sort sort, uint64_t *handles, size_t capacity) {
    size_t count = 0;
    for (const unit *each = world ? world->base : NULL; each; each = each->newer) {
        for (size_t i = 0; i < declaration_count(each->program, sort); i++) {
            if (!name_at(each->program, sort, i)) continue;
            if (handles && count < capacity) handles[count] = each->handle + i + 1;
            count++;
        }
    }
    return count;
}

size_t etho_kinds(const etho_world *world, etho_kind *kinds, size_t capacity) {
    return list_handles(world, KIND_NAME, (uint64_t *)kinds, capacity);
}

size_t etho_behaviours(const etho_world *world, etho_behaviour *behaviours, size_t capacity) {
    return list_handles(world, BEHAVIOUR_NAME, (uint64_t *)behaviours, capacity);
}

size_t etho_events(const etho_world *world, etho_event *events, size_t capacity) {
    return list_handles(world, EVENT_NAME, (uint64_t *)events, capacity);
}

size_t etho_behaviour_variables(const etho_world *world, etho_behaviour behaviour, etho_variable *variables,
                                size_t capacity) {
    const owner_link *link = owner_of_sort(world, behaviour.bits, OWNER_BEHAVIOUR);
    uint32_t count = link ? link->owner->variable_count : 0;
    for (uint32_t i = 0; variables && i < count && i < capacity; i++) variables[i] = (etho_variable){link->handle, i};
    return count;
}

size_t etho_kind_variables(const etho_world *world, etho_kind kind, etho_variable *variables, size_t capacity) {
    owner_link *link = owner_of_sort(world, kind.bits, OWNER_KIND);
    size_t count = 0;
    for (uint32_t i = 0; link && i <= link->owner->behaviour_count; i++) {
        const owner_link *each = visible_owner(link, i);
        for (uint32_t k = 0; k < each->owner->variable_count; k++, count++) {
            if (variables && count < capacity) variables[count] = (etho_variable){each->handle, k};
        }
    }
    return count;
}
