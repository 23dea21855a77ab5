/* Host nodes between steps: linking them, waking them, and telling them what happens to their agent or world. */
#include "program/ops.h"
#include "run/api/journal.h"
#include "run/hosts/host_batch.h"
#include "run/storage/walk.h"

const registered_node *etho_host_namesake(const etho_world *world, const unit *in, const host_use *use) {
    const registered_node *found = find_registered(world->hosts.registry, use->name);
    for (; !found && in; in = in->base) found = find_registered(in->program->origin.nodes, use->name);
    return found;
}

const registered_node *etho_host_find(const etho_world *world, const unit *in, const host_use *use) {
    const registered_node *found = etho_host_namesake(world, in, use);
    if (found && use->ignores_aborts && !found->only_updates) return NULL;
    return found && etho_same_signature(found->signature, use->signature) ? found : NULL;
}

void etho_hosts_prepare(table *in, const unit *of, const routine *code) {
    in->calls_host |= code->calls_host;
    for (uint32_t i = 0; code->calls_host && i < code->length; i++) {
        const site *asked = code->code[i].op == OP_SERVE ? code->sites[code->code[i].d] : NULL;
        const registered_node *node = asked && asked->host ? link_of_site(of, asked)->host_node : NULL;
        in->needs_stepping_thread |= node && !node->def.thread_safe;
    }
}

typedef struct node_visitor {
    visitor visitor;
    worker *worker;
    host_moment told;
    uint64_t woken;
} node_visitor;

/* In the order that destroying the agent would abort them. */
static void visit_nodes(node_visitor *with, location at) {
    worker_move(with->worker, at.table, at.row, 1);
    for (size_t i = at.table->calls_host ? at.table->members.count : 0; i--;) {
        const segment *member = at.table->members.items[i];
        const routine *code = member->link->owner->routines[AT_TICK];
        if (!code || !code->calls_host || !bit_at(member->rows, at.row)) continue;
        etho_bind(with->worker, member, code);
        etho_walk_row(&with->visitor, member, at.row);
    }
}

static void tell_node(visitor *it, uint64_t key, const position *at) {
    const node_visitor *with = (node_visitor *)it;
    const uint16_t row = 0;
    (void)key;
    if (at && at->host_node) etho_host_call(with->worker, at->host_node, with->told, &row, 1);
}

void etho_tell_host_nodes(etho_world *world, location at, host_moment when) {
    visit_nodes(&(node_visitor){{NULL, tell_node}, world->workers, when, 0}, at);
}

void etho_abort_host_nodes(etho_world *world) {
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        table *each = world->tables.items[slot];
        for (uint32_t row = 0; each && each->own && each->calls_host && row < each->count; row++) {
            if (is_alive(each, row)) etho_tell_host_nodes(world, (location){each, row}, HOST_ABORTED);
        }
    }
}

etho_status etho_wake_later(const etho_waker *waker) {
    post_box *to = &((etho_world *)waker->queue)->posts;
    etho_mutex_lock(&to->lock);
    bool kept = PUSH(&to->storage.allocator, to->wakes, (wake){waker->agent.bits, waker->node});
    counter_set(&to->wake_count, (int64_t)to->wakes.count);
    etho_mutex_unlock(&to->lock);
    return kept ? ETHO_OK : ETHO_ERR_MEMORY;
}

static void wake_node(visitor *it, uint64_t key, const position *at) {
    const node_visitor *with = (node_visitor *)it;
    (void)key;
    if (!at || !at->host_node || at->host_node->host->name_hash != with->woken) return;
    uint32_t *outcome = column_at(&with->worker->runner, at->host_node->host->words, HOST_OUTCOME);
    if (*outcome == ETHO_SUSPENDED) *outcome = ETHO_RUNNING;
}

etho_status etho_wake_now(etho_world *world, wake woken) {
    location at = locate_living(world, woken.agent);
    if (!at.table) return ETHO_OK;
    if (!granted(world, etho_workers_fit(world))) return etho_fail_memory(world);
    visit_nodes(&(node_visitor){.visitor.position = wake_node, .worker = world->workers, .woken = woken.node}, at);
    etho_argument node = {NULL, etho_handle(woken.node)};
    return noted(world, ETHO_OK,
                 (host_input){.sort = HOST_WAKES, .agent = woken.agent, .arguments = &node, .argument_count = 1});
}

/* Takes them out under the lock, and leaves the spare list in their place. */
static const wake_list *take_wakes(etho_world *world) {
    post_box *from = &world->posts;
    etho_mutex_lock(&from->lock);
    wake_list taken = from->wakes;
    from->wakes = from->taken_wakes;
    from->wakes.count = 0;
    from->taken_wakes = taken;
    counter_set(&from->wake_count, 0);
    etho_mutex_unlock(&from->lock);
    return &from->taken_wakes;
}

void etho_wakes_apply(etho_world *world) {
    if (world->journal && world->journal->recall) return;
    const wake_list *all = take_wakes(world);
    for (size_t i = 0; i < all->count; i++) etho_wake_now(world, all->items[i]);
}

etho_status etho_hosts_flush(etho_world *world) {
    etho_status status = check_usable(world);
    if (status) return status;
    etho_wakes_apply(world);
    world->busy = true;
    status = etho_blocks_save_all(world);
    world->busy = false;
    return status;
}

void etho_hosts_forget(etho_world *world) {
    bool was_busy = world->busy;
    world->busy = true;
    etho_blocks_release_all(world);
    world->busy = was_busy;
    take_wakes(world);
}

bool etho_hosts_start(etho_world *world, etho_registry *registry, uint32_t threads) {
    world->hosts.registry = etho_registry_retain(registry);
    world->hosts.woken = world;
    world->hosts.items = ARENA_NEW(&world->storage, value_list, threads);
    return world->hosts.items != NULL;
}

void etho_hosts_free(etho_world *world) {
    etho_hosts_forget(world);
    for (uint32_t i = 0; i < world->worker_count; i++) {
        ARRAY_FREE(&world->allocator, world->hosts.items[i]);
        kept_calls *kept = world->workers[i].kept_calls;
        if (kept) etho_release(&world->allocator, kept, sizeof *kept);
    }
    ARRAY_FREE(&world->allocator, world->posts.wakes);
    ARRAY_FREE(&world->allocator, world->posts.taken_wakes);
    etho_mutex_destroy(&world->hosts.lock);
    etho_registry_release(world->hosts.registry);
}
