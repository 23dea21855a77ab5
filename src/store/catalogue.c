#include "store/catalogue.h"

#include "base/hash.h"

static uint64_t add_name(uint64_t hash, const char *name) { return hash_text(hash, name, strlen(name)); }

static uint64_t key_of(const title *it) {
    return add_name(hash_add(hash_add(it->slot, it->role), it->repeat), it->name);
}

static role role_of(const owner_link *link) {
    switch (link->owner->sort) {
    case OWNER_WORLD: return ROLE_WORLD;
    case OWNER_KIND: return ROLE_KIND;
    case OWNER_BEHAVIOUR: return ROLE_BEHAVIOUR;
    default:
        if (link->owner == link->unit->program->budget) return ROLE_BUDGET;
        return link->owner->is_cooldown ? ROLE_COOLDOWN : ROLE_FLAG;
    }
}

/* An event that addons share goes by the oldest one's title. */
static bool add_title(catalogue *to, title added) {
    while (key_get(&to->by_name, key_of(&added))) added.repeat++;
    title *kept = etho_arena_copy(&to->memory, &added, sizeof added);
    const etho_allocator *allocator = &to->memory.allocator;
    if (!kept || !etho_key_put(allocator, &to->by_name, key_of(kept), kept)) return false;
    return title_of(to, kept->link) || etho_key_put(allocator, &to->by_link, (uintptr_t)kept->link, kept);
}

static bool add_unit(catalogue *to, const unit *in) {
    for (size_t i = 0; i < in->program->owners.count; i++) {
        owner_link *link = in->owners[i];
        if (link->unit && !add_title(to, (title){in->slot, role_of(link), 0, link->owner->name, link, link->handle}))
            return false;
    }
    for (size_t i = 0; i < in->program->events.count; i++) {
        event_link *link = in->events[i];
        if (!add_title(to, (title){in->slot, ROLE_EVENT, 0, link->event->name, &link->marks, in->handle + i + 1}))
            return false;
    }
    return true;
}

bool etho_catalogue_open(catalogue *it, etho_world *of) {
    *it = (catalogue){.memory.allocator = of->allocator};
    for (const unit *each = of->base; each; each = each->newer) {
        if (!add_unit(it, each)) return false;
    }
    return add_title(it, (title){.role = ROLE_SPONSORS, .name = "", .link = &of->sponsors});
}

void etho_catalogue_close(catalogue *it) {
    etho_key_map_free(&it->memory.allocator, &it->by_name);
    etho_key_map_free(&it->memory.allocator, &it->by_link);
    etho_arena_free(&it->memory);
}

const title *etho_catalogue_find(const catalogue *in, const title *wanted) {
    const title *found = key_get(&in->by_name, key_of(wanted));
    return found && found->role == wanted->role && !strcmp(found->name, wanted->name) ? found : NULL;
}

static uint64_t add_variable(uint64_t hash, const variable *of) {
    return of ? add_name(add_name(hash, of->owner->name), of->name) : hash_mix(hash);
}

/* Files hold these hashes, so they go by names and not by the numbers of enums that may grow. */
uint64_t etho_site_shape(const site *of) {
    static const char *const services[SERVICE_COUNT] = {
        [SERVE_SEND] = "send",       [SERVE_SPAWN] = "spawn",   [SERVE_CLONE] = "clone",
        [SERVE_DESTROY] = "destroy", [SERVE_ATTACH] = "attach", [SERVE_DETACH] = "detach",
        [SERVE_CHANGE] = "change",   [SERVE_TAKE] = "take",     [SERVE_CLAIM] = "claim"};
    uint64_t hash = add_name(of->aim == AIM_ALL, services[of->service]);
    hash = add_name(add_name(hash, of->event ? of->event->name : ""), of->owner ? of->owner->name : "");
    hash = hash_add(add_variable(hash, of->variable), of->service == SERVE_CHANGE ? of->number : 0);
    for (uint32_t i = 0; i < of->argument_count; i++) {
        if (of->arguments[i].variable) hash = add_variable(hash, of->arguments[i].variable);
    }
    return hash;
}

bool etho_site_queues(const site_link *link) {
    return link->service >= SERVE_SEND && link->service <= SERVE_CLAIM && link->aim != AIM_HOST;
}

uint64_t etho_ticket_key(const site_link *link) {
    const owner *in = link->site->owner;
    for (uint32_t i = 0; has_ticket(link) && i < in->kept_count; i++) {
        if (in->kept[i].word == link->site->result.word) return in->kept[i].key;
    }
    return 0;
}
