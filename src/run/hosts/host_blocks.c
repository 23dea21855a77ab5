/* The state of host nodes that is not inline. The world lists every block, so each is released on any path. An agent's
 * words never point to one: they hold what it was saved as, in a text, and a block that is missing is made from that.
 */
#include "base/hash.h"
#include "run/hosts/host_batch.h"

#include <stddef.h>

typedef struct host_block {
    chained link; /* In `blocks`, or among the spare ones. */
    uint64_t agent;
    const host_use *use;
    const registered_node *node;
    const unit *unit;
    size_t size;
    union {
        long double aligned;
        char first;
    } state;
} host_block;

/* A saved text starts with one of these. Then come the bytes, six bits to a character. */
enum { MARK_BYTES = '=', MARK_RESTART = '!', FIRST_DIGIT = '0', DIGIT_BITS = 6 };
enum { LONGEST_SAVED_TEXT = 1 + (ETHO_MAX_SAVED_STATE * 8 + DIGIT_BITS - 1) / DIGIT_BITS };

static uint64_t block_key(uint64_t agent, const host_use *use) { return hash_add(agent, (uintptr_t)use); }

static host_block *find_block(const host_batch *in, uint32_t row) {
    uint64_t agent = as_target(worker_agent(in->worker, row));
    lock_hosts(in);
    host_block *found = key_get(&in->worker->world->hosts.blocks, block_key(agent, in->use));
    while (found && (found->agent != agent || found->use != in->use)) found = (host_block *)found->link.next;
    unlock_hosts(in);
    return found;
}

void *etho_block_find(const host_batch *in, uint32_t row) {
    host_block *found = find_block(in, row);
    return found ? &found->state : NULL;
}

static void keep_spare(etho_world *world, host_block *it) {
    it->link.next = key_get(&world->hosts.spare_blocks, it->size);
    if (!etho_key_put(&world->allocator, &world->hosts.spare_blocks, it->size, it))
        etho_release(&world->allocator, it, it->size);
}

static host_block *make_block(const host_batch *in, uint32_t row) {
    etho_world *world = in->worker->world;
    uint64_t agent = as_target(worker_agent(in->worker, row));
    size_t size = sizeof(host_block) + in->node->def.state_size;
    lock_hosts(in);
    host_block *made = key_get(&world->hosts.spare_blocks, size);
    if (made) etho_key_put(&world->allocator, &world->hosts.spare_blocks, size, made->link.next);
    if (!made) made = etho_allocate(&world->allocator, size);
    if (made)
        *made = (host_block){{NULL, block_key(agent, in->use)}, agent, in->use, in->node, in->worker->unit, size, {0}};
    if (made && !etho_chain_add(&world->allocator, &world->hosts.blocks, &made->link)) {
        keep_spare(world, made);
        made = NULL;
    }
    unlock_hosts(in);
    if (granted(world, made != NULL)) memset(&made->state, 0, size - offsetof(host_block, state));
    return made;
}

static void drop_block(const host_batch *in, host_block *it) {
    lock_hosts(in);
    etho_chain_remove(&in->worker->world->hosts.blocks, &it->link);
    keep_spare(in->worker->world, it);
    unlock_hosts(in);
}

static etho_call call_for(const host_batch *in, uint32_t row, host_block *with) {
    const etho_batch *shown = &in->shown;
    return (etho_call){shown->context, shown, row, shown->children ? shown->children[row] : 0, &with->state};
}

bool etho_block_start(host_batch *in, uint32_t row) {
    host_block *made = make_block(in, row);
    if (!made || !in->node->def.initialize) return made != NULL;
    etho_call call = call_for(in, row, made);
    in->node->def.initialize(&call);
    if (in->shown.children) in->shown.children[row] = call.child;
    return true;
}

static void release_state(host_block *of) {
    if (of->node->def.release) of->node->def.release(of->node->def.context, &of->state);
}

void etho_block_release(const host_batch *in, uint32_t row) {
    host_block *it = find_block(in, row);
    release_state(it);
    drop_block(in, it);
}

static size_t plain_size(const etho_node_def *of) { return MAX(of->state_size, ETHO_INLINE_STATE); }

/* Regroups a string of bits from `from` to a byte into `to` to a byte. Returns the count of whole groups. */
static size_t regroup(unsigned char *out, unsigned to, const unsigned char *bytes, size_t count, unsigned from,
                      unsigned offset) {
    size_t made = 0;
    unsigned held = 0, bits = 0;
    for (size_t i = 0; i < count; i++) {
        held |= ((bytes[i] - offset) & ((1u << from) - 1)) << bits;
        for (bits += from; bits >= to; bits -= to, held >>= to) out[made++] = (unsigned char)(held & ((1u << to) - 1));
    }
    if (bits && to < from) out[made++] = (unsigned char)held;
    return made;
}

static bool load_block(host_batch *in, uint32_t row, text_literal saved) {
    const etho_node_def *def = &in->node->def;
    unsigned char bytes[MAX_TEXT_BYTES];
    size_t size = regroup(bytes, 8, (const unsigned char *)saved.text + 1, saved.length - 1, DIGIT_BITS, FIRST_DIGIT);
    host_block *made = make_block(in, row);
    if (!made) return false;
    etho_call call = call_for(in, row, made);
    bool is_plain = !def->load && !def->release && size == plain_size(def);
    if (is_plain) memcpy(&made->state, bytes, size);
    if (is_plain || (def->load && def->load(&call, bytes, size))) return true;
    release_state(made);
    drop_block(in, made);
    etho_host_fault(in, row, "could not load its saved state", "");
    return false;
}

bool etho_block_revive(host_batch *in, uint32_t row, bool restarts) {
    uint32_t number = in->saved[row];
    bool is_there = find_block(in, row);
    text_literal saved = is_there ? (text_literal){"", 0} : etho_text_at(in->worker->world, number);
    if (!is_there && saved.text[0] != MARK_BYTES && !restarts) return false;
    in->saved[row] = 0;
    if (is_there) return true;
    if (saved.text[0] == MARK_BYTES) return load_block(in, row, saved);
    if (in->shown.outcomes[row] == ETHO_SUSPENDED) in->shown.outcomes[row] = ETHO_RUNNING;
    return etho_block_start(in, row);
}

static etho_status save_block(etho_world *world, const host_block *it, uint32_t *number) {
    const etho_node_def *def = &it->node->def;
    unsigned char bytes[ETHO_MAX_SAVED_STATE], text[LONGEST_SAVED_TEXT] = {MARK_RESTART};
    size_t length = 1;
    if (def->save || !def->release) {
        size_t size = def->save ? def->save(def->context, &it->state, bytes, sizeof bytes) : plain_size(def);
        if (size > sizeof bytes) return ETHO_ERR_LIMIT;
        text[0] = MARK_BYTES;
        length += regroup(text + 1, DIGIT_BITS, def->save ? bytes : (const unsigned char *)&it->state, size, 8, 0);
        for (size_t i = 1; i < length; i++) text[i] += FIRST_DIGIT;
    }
    return etho_text_intern(world, (const char *)text, length, number) ? ETHO_OK : ETHO_ERR_MEMORY;
}

void etho_block_save(host_batch *in, uint32_t row) {
    const host_block *it = find_block(in, row);
    if (it) granted(in->worker->world, save_block(in->worker->world, it, &in->saved[row]) != ETHO_ERR_MEMORY);
}

static etho_status save_in_place(etho_world *world, const host_block *it) {
    location at = locate(world, it->agent);
    if (!at.table) return ETHO_OK; /* A replay calls no node, so it can leave a block behind. */
    const segment *words = find_segment(at.table, link_of_owner(it->unit, it->use->owner));
    etho_status status = save_block(world, it, segment_column(words, it->use->words.word + HOST_SAVED) + at.row);
    if (status != ETHO_ERR_LIMIT) return status ? etho_fail_memory(world) : ETHO_OK;
    return etho_fail(world, status, "the host node '%s' has more than %d bytes to save", it->use->name,
                     ETHO_MAX_SAVED_STATE);
}

#define EACH_BLOCK(it, map)                                       \
    for (uint32_t place = 0; place < (map).capacity; place++)     \
        for (host_block * (it) = (map).slots[place].value, *next; \
             (it) && (next = (host_block *)(it)->link.next, true); (it) = next)

etho_status etho_blocks_save_all(etho_world *world) {
    EACH_BLOCK(each, world->hosts.blocks) {
        etho_status status = save_in_place(world, each);
        if (status) return status;
    }
    return ETHO_OK;
}

void etho_blocks_release_all(etho_world *world) {
    host_table *all = &world->hosts;
    EACH_BLOCK(each, all->blocks) {
        release_state(each);
        etho_release(&world->allocator, each, each->size);
    }
    EACH_BLOCK(each, all->spare_blocks) etho_release(&world->allocator, each, each->size);
    etho_key_map_free(&world->allocator, &all->blocks);
    etho_key_map_free(&world->allocator, &all->spare_blocks);
}
