/* Events as a world knows them. Addons share those of the same name and fields, so that they can talk. */
#include "base/hash.h"
#include "run/world.h"

static bool same_enumeration(const enumeration *a, const enumeration *b) {
    if (!a || !b) return a == b;
    if (a->count != b->count || strcmp(a->name, b->name) != 0) return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (strcmp(a->members[i], b->members[i]) != 0) return false;
    }
    return true;
}

static bool same_type(value_type a, value_type b) {
    bool same_owner = a.owner && b.owner ? !strcmp(a.owner->name, b.owner->name) : a.owner == b.owner;
    return a.sort == b.sort && a.capacity == b.capacity && same_owner && same_enumeration(a.enumeration, b.enumeration);
}

static bool same_event(const event *a, const event *b) {
    if (strcmp(a->name, b->name) != 0 || a->field_count != b->field_count || a->merged != b->merged) return false;
    for (uint32_t i = 0; i < a->field_count; i++) {
        if (strcmp(a->fields[i].name, b->fields[i].name) != 0 || !same_type(a->fields[i].type, b->fields[i].type))
            return false;
    }
    return true;
}

static event_link *make_link(etho_world *world, etho_program *program, const event *declared, uint64_t hash) {
    event_link *made = etho_allocate(&world->allocator, sizeof *made);
    if (!made) return NULL;
    *made = (event_link){.by_name.hash = hash,
                         .event = declared,
                         .program = program,
                         .marks = {.owner = declared->marks, .order = ++world->next_order, .columns = MARK_WORDS},
                         .host_site = {.service = SERVE_SEND, .event = declared}};
    made->to_one = (site_link){.site = &made->host_site,
                               .unit = world->base,
                               .service = SERVE_SEND,
                               .aim = AIM_AGENT,
                               .words = declared->words,
                               .action = made,
                               .event = made};
    made->to_all = made->to_one;
    made->to_all.aim = AIM_ALL;
    if (program->base && !etho_chain_add(&world->allocator, &world->addon_events, &made->by_name)) {
        etho_release(&world->allocator, made, sizeof *made);
        return NULL;
    }
    etho_program_retain(program);
    return made;
}

static uint64_t hash_event(const event *of) {
    uint64_t hash = hash_text(of->words, of->name, strlen(of->name));
    for (uint32_t i = 0; i < of->field_count; i++) {
        hash = hash_text(hash + of->fields[i].type.sort, of->fields[i].name, strlen(of->fields[i].name));
    }
    return hash;
}

event_link *etho_event_find(const etho_world *world, const event *declared) {
    event_link *link = key_get(&world->addon_events, hash_event(declared));
    while (link && !same_event(link->event, declared)) link = (event_link *)link->by_name.next;
    return link;
}

event_link *etho_event_link(etho_world *world, unit *in, const event *declared) {
    event_link *link = etho_event_find(world, declared);
    if (!link) link = make_link(world, in->program, declared, hash_event(declared));
    if (link) link->users++;
    return link;
}

void etho_event_unlink(etho_world *world, event_link *it) {
    if (--it->users) return;
    etho_segments_free(world, &it->marks);
    if (it->program->base) etho_chain_remove(&world->addon_events, &it->by_name);
    etho_program_release(it->program);
    etho_release(&world->allocator, it, sizeof *it);
}
