/* The hash of a world's logical state. Agents are hashed one by one and summed, so the layout does not matter. */
#include "base/hash.h"
#include "base/float_bits.h"
#include "run/values.h"
#include "run/walk.h"

typedef struct hasher {
    visitor visitor;
    etho_world *world;
    uint64_t hash;
} hasher;

static void mix(hasher *into, uint64_t more) { into->hash = hash_add(into->hash, more); }

static uint64_t living_or_none(const etho_world *world, uint64_t agent) {
    return locate_living(world, agent).table ? agent : 0;
}

static uint64_t without_nan(uint64_t bits, uint64_t sign, uint64_t infinity) {
    return (bits & ~sign) > infinity ? infinity + 1 : bits;
}

static void hash_item(hasher *into, etho_sort sort, const uint32_t *words, size_t stride) {
    if (sort == ETHO_TEXT) {
        text_literal text = etho_text_at(into->world, words[0]);
        into->hash = hash_text(into->hash, text.text, text.length);
    } else if (sort == ETHO_AGENT) {
        mix(into, living_or_none(into->world, read_wide(words, stride)));
    } else if (sort == ETHO_DOUBLE) {
        mix(into, without_nan(read_wide(words, stride), 0x8000000000000000u, 0x7FF0000000000000u));
    } else {
        bool is_real = sort == ETHO_FLOAT || sort == ETHO_VEC2 || sort == ETHO_VEC3;
        for (uint32_t i = 0; i < sort_words(sort); i++) {
            mix(into, is_real ? without_nan(words[i * stride], 0x80000000u, 0x7F800000u) : words[i * stride]);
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

/* A shared segment that holds only zeros is the same as none. */
static bool holds_state(const segment *in, uint32_t row) {
    const owner_link *link = in->link;
    if (!link->unit || link->owner == link->unit->program->budget) return false;
    if (link->owner->sort != OWNER_SHARED) return has_variables(in, row);
    for (uint32_t word = 0; word < link->owner->words; word++) {
        if (segment_column(in, word)[row]) return true;
    }
    return false;
}

static uint64_t hash_agent(hasher *with, const table *in, uint32_t row) {
    uint64_t sum = 0;
    for (size_t i = 0; i < in->segments.count; i++) {
        const segment *each = in->segments.items[i];
        if (!holds_state(each, row)) continue;
        with->hash = each->link->name_hash + bit_at(each->rows, row);
        etho_walk_row(&with->visitor, each, row);
        sum += hash_mix(with->hash);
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

uint64_t etho_world_hash(etho_world *world) {
    if (check_usable(world)) return 0;
    worker *first = world->workers;
    if (!etho_box_sort(&world->allocator, &first->queued, &first->spare) ||
        !etho_box_sort(&world->allocator, &first->heard, &first->spare)) {
        etho_fail_memory(world);
        return 0;
    }
    etho_loans_read(world);
    hasher with = {{hash_value, hash_position}, world, 0};
    uint64_t agents = 0;
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        const table *each = world->tables.items[slot];
        for (uint32_t row = 0; each && row < each->count; row++) {
            if (is_alive(each, row)) agents += hash_agent(&with, each, row);
        }
    }
    with.hash = hash_add(hash_add(hash_add(world->seed, world->tick), world->next_id), agents);
    hash_box(&with, &first->heard);
    hash_box(&with, &first->queued);
    hash_box(&with, &world->carried);
    hash_box(&with, &world->from_host);
    return etho_posts_hash(world, with.hash);
}
