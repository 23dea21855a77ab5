/* The hash of a world's logical state. Agents are hashed one by one and summed, so the layout does not matter. */
#include "run/storage/hash.h"

#include "base/hash.h"
#include "run/space/fields.h"
#include "run/storage/walk.h"

typedef struct hasher {
    visitor visitor;
    etho_world *world;
    uint64_t hash;
} hasher;

static void mix(hasher *into, uint64_t more) { into->hash = hash_add(into->hash, more); }

static void hash_value(visitor *it, uint64_t key, value_type type, const uint32_t *words, size_t stride) {
    hasher *into = (hasher *)it;
    mix(into, key + etho_hash_value(into->world, type, words, stride));
}

static void hash_name(hasher *into, const char *name) { into->hash = hash_text(into->hash, name, strlen(name)); }

static void hash_record(hasher *into, const box *in, const record *of) {
    const site_link *link = of->link;
    mix(into, link->service);
    mix(into, of->agent);
    if (link->aim == AIM_ALL || link->service == SERVE_CLONE) {
        const owner_link *named = owner_by_handle(into->world, of->other);
        mix(into, named ? named->name_hash : 0);
    } else {
        mix(into, of->other);
    }
    if (link->event) hash_name(into, link->event->event->name);
    if (link->owner) mix(into, link->owner->name_hash);
    if (link->site->variable) hash_name(into, link->site->variable->name);
    if (link->service == SERVE_CHANGE) mix(into, link->site->number);
    if (link->service == SERVE_TAKE || link->service == SERVE_CLAIM) mix(into, payload_of(in, of)[link->words]);
    for (uint32_t i = 0; i < link->site->argument_count; i++) {
        if (link->site->arguments[i].variable) hash_name(into, link->site->arguments[i].variable->name);
    }
    etho_walk_record(&into->visitor, into->world, in, of);
}

static void hash_box(hasher *into, const box *of) {
    mix(into, of->records.count);
    for (size_t i = 0; i < of->records.count; i++) hash_record(into, of, &of->records.items[i]);
}

etho_status etho_put_in_order(etho_world *world) {
    etho_status status = etho_hosts_flush(world);
    if (status) return status;
    worker *first = world->workers;
    if (!etho_box_sort(&world->allocator, &first->queued, &first->spare) ||
        !etho_box_sort(&world->allocator, &first->heard, &first->spare)) {
        return etho_fail_memory(world);
    }
    etho_loans_read(world);
    return ETHO_OK;
}

uint64_t etho_hash_messages(etho_world *world, uint64_t hash) {
    hasher with = {{.value = hash_value}, world, hash};
    hash_box(&with, &world->workers->heard);
    hash_box(&with, &world->workers->queued);
    hash_box(&with, &world->carried);
    hash_box(&with, &world->from_host);
    return etho_posts_hash(world, with.hash);
}

uint64_t etho_world_hash(etho_world *world) {
    if (etho_put_in_order(world)) return 0;
    uint64_t agents = 0;
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        const table *each = world->tables.items[slot];
        if (each) agents += etho_hash_agents(world, each, 0, each->count);
    }
    uint64_t hash = hash_add(hash_add(hash_add(world->seed, world->tick), world->next_id), agents);
    return etho_fields_hash(world, etho_hash_messages(world, hash));
}
