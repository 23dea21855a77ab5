/* Values that other threads hand in. They are only copied here, since nothing else of the world may be touched. */
#include "run/api/posts.h"

#include "base/hash.h"
#include "run/api/handles.h"
#include "run/api/journal.h"

static void keep_item(arena *in, etho_value *value) {
    if (value->sort != ETHO_TEXT && value->sort != ETHO_ENUM) return;
    const char **text = value->sort == ETHO_TEXT ? &value->as.text : &value->as.member.name;
    if (*text) *text = etho_arena_text(in, *text, strlen(*text));
}

static void keep_value(arena *in, etho_value *value) {
    keep_item(in, value);
    if (value->sort != ETHO_LIST || !value->as.list.items) return;
    etho_value *items = etho_arena_copy(in, value->as.list.items, value->as.list.count * sizeof *items);
    for (uint32_t i = 0; items && i < value->as.list.count; i++) keep_item(in, &items[i]);
    value->as.list.items = items;
}

etho_status etho_post(etho_world *world, etho_agent agent, etho_variable variable, etho_value value) {
    if (!world) return ETHO_ERR_ARGUMENT;
    post_box *to = &world->posts;
    etho_mutex_lock(&to->lock);
    to->storage.failed = false;
    keep_value(&to->storage, &value);
    post *made = to->storage.failed ? NULL : ARENA_NEW(&to->storage, post, 1);
    if (made) {
        *made = (post){NULL, agent, variable, value};
        *(to->last ? &to->last->next : &to->first) = made;
        to->last = made;
        counter_add(&to->count, 1);
    }
    etho_mutex_unlock(&to->lock);
    return made ? ETHO_OK : ETHO_ERR_MEMORY;
}

/* They lie in `storage`, which the caller frees. */
static const post *take_posts(post_box *from, arena *storage) {
    etho_mutex_lock(&from->lock);
    *storage = from->storage;
    const post *first = from->first;
    from->storage = (arena){.allocator = storage->allocator};
    from->first = from->last = NULL;
    counter_set(&from->count, 0);
    etho_mutex_unlock(&from->lock);
    return first;
}

void etho_posts_drop(etho_world *world) {
    arena storage;
    take_posts(&world->posts, &storage);
    etho_arena_free(&storage);
}

void etho_posts_apply(etho_world *world) {
    arena storage;
    for (const post *each = take_posts(&world->posts, &storage); each; each = each->next) {
        note_value(world, ETHO_OK, HOST_POSTS, each->agent, each->variable, each->value);
        location at = locate_living(world, each->agent.bits);
        etho_status status = at.table ? etho_store_variable(world, each->agent, each->variable, each->value) : ETHO_OK;
        if (!status || !granted(world, status != ETHO_ERR_MEMORY)) continue;
        etho_fault_report(world, (source_place){0}, agent_at(at.table, at.row), 1, world->error);
    }
    etho_arena_free(&storage);
}

/* A posted value has no type yet, so it counts as it prints. */
static uint64_t hash_printed(etho_world *world, uint64_t hash, etho_value item) {
    char text[MAX_TEXT_BYTES + 1];
    etho_world_format(world, item, text, sizeof text);
    return hash_text(hash + item.sort, text, strlen(text));
}

uint64_t etho_posts_hash(etho_world *world, uint64_t hash) {
    etho_mutex_lock(&world->posts.lock);
    for (const post *each = world->posts.first; each; each = each->next) {
        const owner_link *home = owner_by_handle(world, each->variable.owner);
        hash = hash_add(hash_add(hash, each->agent.bits), (home ? home->name_hash : 0) + each->variable.index);
        const etho_value *items = each->value.sort == ETHO_LIST ? each->value.as.list.items : NULL;
        for (uint32_t i = 0; items && i < each->value.as.list.count; i++) hash = hash_printed(world, hash, items[i]);
        if (!items) hash = hash_printed(world, hash, each->value);
    }
    etho_mutex_unlock(&world->posts.lock);
    return hash;
}
