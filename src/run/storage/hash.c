/* The hash of a world's logical state. Agents are hashed one by one and summed, so the layout does not matter. */
#include "run/storage/hash.h"

#include "base/hash.h"
#include "run/api/values.h"
#include "run/space/fields.h"
#include "run/storage/walk.h"

typedef struct hasher {
    visitor visitor;
    etho_world *world;
    uint64_t hash;
} hasher;

static void mix(hasher *into, uint64_t more) { into->hash = hash_add(into->hash, more); }

static uint64_t living_or_none(const etho_world *world, uint64_t agent) {
    return locate_living(world, agent).table ? agent : 0;
}

static void hash_item(hasher *into, etho_sort sort, const uint32_t *words, size_t stride) {
    if (sort == ETHO_TEXT) {
        text_literal text = etho_text_at(into->world, words[0]);
        into->hash = hash_text(into->hash, text.text, text.length);
    } else if (sort == ETHO_AGENT) {
        mix(into, living_or_none(into->world, read_wide(words, stride)));
    } else if (sort == ETHO_DOUBLE) {
        mix(into, plain_double_bits(read_wide(words, stride)));
    } else {
        for (uint32_t i = 0; i < sort_words(sort); i++) {
            mix(into, is_of_floats(sort) ? plain_float_bits(words[i * stride]) : words[i * stride]);
        }
    }
}

static void hash_value(visitor *it, uint64_t key, value_type type, const uint32_t *words, size_t stride) {
    hasher *into = (hasher *)it;
    uint32_t count = item_count(type, words);
    mix(into, key + ((uint64_t)count << 32));
    for (uint32_t i = 0; i < count; i++) hash_item(into, type.sort, item_words(type, words, stride, i), stride);
}

static void hash_position(visitor *it, uint64_t key, const position *at) {
    mix((hasher *)it, hash_add(key, at ? at->key : 0));
}

uint64_t etho_hash_value(etho_world *world, value_type type, const uint32_t *words, size_t stride) {
    hasher with = {.world = world};
    hash_value(&with.visitor, 0, type, words, stride);
    return with.hash;
}

bool etho_holds_state(const segment *in, uint32_t row) {
    const owner_link *link = in->link;
    if (!link->unit || link->owner == link->unit->program->budget) return false;
    if (link->owner->sort != OWNER_SHARED) return has_variables(in, row);
    for (uint32_t word = 0; word < link->owner->words; word++) {
        if (segment_column(in, word)[row]) return true;
    }
    return false;
}

uint64_t etho_hash_agent(etho_world *world, const table *in, uint32_t row) {
    hasher with = {{hash_value, hash_position}, world, 0};
    uint64_t sum = 0;
    for (size_t i = 0; i < in->segments.count; i++) {
        const segment *each = in->segments.items[i];
        if (!etho_holds_state(each, row)) continue;
        with.hash = each->link->name_hash + bit_at(each->rows, row);
        etho_walk_row(&with.visitor, each, row);
        sum += hash_mix(with.hash);
    }
    return hash_add(sum, agent_at(in, row));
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
    hasher with = {{hash_value, hash_position}, world, hash};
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
        for (uint32_t row = 0; each && row < each->count; row++) {
            if (is_alive(each, row)) agents += etho_hash_agent(world, each, row);
        }
    }
    uint64_t hash = hash_add(hash_add(hash_add(world->seed, world->tick), world->next_id), agents);
    return etho_fields_hash(world, etho_hash_messages(world, hash));
}
