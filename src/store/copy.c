/* Copying the state of a world, as it lies, into another of the same programs. Its twin is what stands for something in
 * the other world. */
#include "run/api/posts.h"
#include "run/debugger/hooks.h"
#include "run/storage/holds.h"
#include "store/shell.h"

static bool same_unit(const unit *one, const unit *other) {
    const origin *first = &one->program->origin, *second = &other->program->origin;
    if (first->fingerprint != second->fingerprint || first->restartable != second->restartable) return false;
    for (size_t i = 0; one->base && i < one->program->owners.count; i++) {
        if (one->owners[i]->table && one->owners[i]->table->slot != other->owners[i]->table->slot) return false;
    }
    return !one->base || one->handle == other->handle;
}

bool etho_same_units(const etho_world *one, const etho_world *other) {
    const unit *first = one->base, *second = other->base;
    for (; first && second && same_unit(first, second); first = first->newer) second = second->newer;
    return !first && !second;
}

static uint64_t twin_handle(const etho_world *to, const etho_world *from, uint64_t handle) {
    return (handle & ~HANDLE_INDEX_MASK) == from->base->handle ? handle - from->base->handle + to->base->handle
                                                               : handle;
}

static event_link *twin_event(const etho_world *to, const event_link *of) {
    return of->program->base ? etho_event_find(to, of->event) : to->base->events[of->event->index];
}

static owner_link *twin_owner(etho_world *to, const owner_link *of) {
    if (of->unit) return to->units.items[of->unit->slot].unit->owners[(of->handle & HANDLE_INDEX_MASK) - 1];
    return of->owner ? &twin_event(to, event_of_marks(of))->marks : &to->sponsors;
}

static const site_link *twin_site(const etho_world *to, const site_link *of) {
    if (!is_from_host(of)) return to->units.items[of->unit->slot].unit->sites + (of - of->unit->sites);
    const event_link *sent = twin_event(to, of->event);
    return of->aim == AIM_ALL ? &sent->to_all : &sent->to_one;
}

static bool same_shape(etho_world *world, const table *to, const table *from) {
    if (to->capacity != from->capacity || to->ids.columns != from->ids.columns) return false;
    if (to->segments.count != from->segments.count || to->members.count != from->members.count) return false;
    for (size_t i = 0; i < from->segments.count; i++) {
        const segment *each = from->segments.items[i], *twin = find_segment(to, twin_owner(world, each->link));
        if (!twin || twin->is_member != each->is_member) return false;
    }
    return true;
}

/* Spare room counts against the limit on memory, so that is copied too. */
static bool reshape(etho_world *world, table *to, const table *from) {
    etho_table_free(world, to);
    *to = (table){.slot = to->slot, .kind = to->kind, .ids = {.table = to, .payer = to->kind->unit}};
    if (from->own && etho_table_prepare(world, to, to->kind)) return false;
    for (size_t i = 0; i < from->segments.count; i++) {
        const segment *each = from->segments.items[i];
        owner_link *link = twin_owner(world, each->link);
        segment *made;
        if (each->is_member && from->own ? etho_table_prepare(world, to, link)
                                         : etho_table_segment(world, to, link, &made))
            return false;
    }
    return etho_table_resize(world, to, from->capacity) && etho_segment_resize(world, &to->ids, from->ids.columns, 0);
}

static void copy_columns(segment *to, uint32_t to_word, const segment *from, uint32_t from_word, uint32_t words) {
    size_t rows = from->table->count;
    if (words && to->stride == from->stride && rows >= from->stride - from->stride / 8) {
        rows += (words - 1) * from->stride;
        words = 1;
    }
    for (uint32_t i = 0; i < words; i++)
        memcpy(segment_column(to, to_word + i), segment_column(from, from_word + i), rows * sizeof(uint32_t));
}

/* An addon that was dropped may have left one of the two with more frozen columns. */
static void copy_frozen(segment *to, const segment *from) {
    const owner_link *theirs = from->link;
    for (size_t i = 0; i < to->link->watches.count; i++) {
        const watch *each = &to->link->watches.items[i];
        uint32_t word = each->variable->word;
        for (size_t k = 0; k < theirs->watches.count; k++) {
            const watch *other = &theirs->watches.items[(i + k) % theirs->watches.count];
            if (other->variable->word != each->variable->word) continue;
            word = other->frozen_word;
            break;
        }
        copy_columns(to, each->frozen_word, from, word, type_words(each->variable->type));
    }
}

static void copy_segment(segment *to, const segment *from) {
    size_t bytes = bit_words(from->table->capacity) * sizeof(uint64_t);
    to->row_count = from->row_count;
    if (!bytes) return;
    memcpy(to->rows, from->rows, bytes);
    memcpy(to->frozen_rows, from->frozen_rows, bytes);
    const owner *of = from->link ? from->link->owner : NULL;
    copy_columns(to, 0, from, 0, of ? of->words : from->columns);
    if (of) copy_frozen(to, from);
}

static bool copy_table(etho_world *world, table *to, const table *from) {
    if ((is_broken(world) || !same_shape(world, to, from)) && !reshape(world, to, from)) return false;
    to->count = from->count;
    to->has_destroyed = from->has_destroyed;
    copy_segment(&to->ids, &from->ids);
    for (size_t i = 0; i < from->segments.count; i++) {
        const segment *each = from->segments.items[i];
        copy_segment(find_segment(to, twin_owner(world, each->link)), each);
    }
    return true;
}

static bool same_pages(const key_map *to, const key_map *from) {
    for (uint32_t i = 0; i < from->capacity; i++) {
        if (from->slots[i].value && !key_get(to, from->slots[i].key)) return false;
    }
    return to->count == from->count;
}

static bool copy_directory(const etho_allocator *allocator, directory *to, const directory *from) {
    if (!same_pages(&to->pages, &from->pages)) {
        etho_directory_free(allocator, to);
        *to = (directory){0};
    }
    for (uint32_t i = 0; i < from->pages.capacity; i++) {
        const key_slot *each = &from->pages.slots[i];
        if (!each->value) continue;
        const directory_page *theirs = each->value;
        directory_page *mine = page_of(to, each->key * PAGE_IDS);
        if (!mine) mine = etho_directory_open_page(allocator, to, each->key);
        if (!mine) return false;
        if (!theirs->straight_table || mine->straight_table != theirs->straight_table ||
            mine->straight_row != theirs->straight_row)
            *mine = *theirs;
    }
    to->settled = from->settled;
    to->newest = from->newest;
    return true;
}

static void mend_handles(const etho_world *to, const etho_world *from, record *message, uint32_t *payload) {
    message->other = twin_handle(to, from, message->other);
    if (message->link->service != SERVE_CLONE) return;
    for (uint32_t *copy = payload + message->link->words; copy < payload + message->words;
         copy += COPY_VARIABLES + copy[COPY_WORDS]) {
        write_wide(copy + COPY_OWNER, 1, twin_handle(to, from, read_wide(copy + COPY_OWNER, 1)));
    }
}

static bool copy_box(etho_world *to, etho_world *from, int which) {
    box *mine = box_of(to, which), *theirs = box_of(from, which);
    box_clear(mine);
    if (!theirs->records.count) return true;
    if (!box_reserve(&to->allocator, mine, theirs->records.count, theirs->words.count)) return false;
    mine->records.count = theirs->records.count;
    mine->words.count = theirs->words.count;
    memcpy(mine->words.items, theirs->words.items, theirs->words.count * sizeof(uint32_t));
    const site_link *last = NULL, *twin = NULL;
    for (size_t i = 0; i < theirs->records.count; i++) {
        record each = theirs->records.items[i];
        if (each.link != last) twin = twin_site(to, last = each.link);
        each.link = twin;
        if (names_owner(last)) mend_handles(to, from, &each, payload_of(mine, &each));
        mine->records.items[i] = each;
    }
    return true;
}

static bool copy_posts(etho_world *to, etho_world *from) {
    if (counter_get(&to->posts.count)) etho_posts_drop(to);
    if (!counter_get(&from->posts.count)) return true;
    etho_status status = ETHO_OK;
    etho_mutex_lock(&from->posts.lock);
    for (const post *each = from->posts.first; each && !status; each = each->next) {
        etho_variable twin = {twin_handle(to, from, each->variable.owner), each->variable.index};
        status = etho_post(to, each->agent, twin, each->value);
    }
    etho_mutex_unlock(&from->posts.lock);
    return !status;
}

/* A step that ran out of memory may have left any of these half done. */
static void forget_work(etho_world *world) {
    for (worker *each = world->workers; each < world->workers + world->worker_count; each++) {
        box_clear(&each->queued);
        box_clear(&each->lines);
        box_clear(&each->heard);
        each->bound = NULL;
    }
    box_clear(&world->earlier_lines);
    box_clear(&world->settling.messages);
    world->settling.requests.count = 0;
    etho_free_retired(world);
}

static bool copy_tables(etho_world *to, const etho_world *from) {
    for (unit *each = to->base; each; each = each->newer) each->limits.memory_bytes = UINT64_MAX;
    for (size_t slot = 0; slot < from->tables.count; slot++) {
        if (from->tables.items[slot] && !copy_table(to, to->tables.items[slot], from->tables.items[slot])) return false;
    }
    to->with_destroyed.count = 0;
    for (size_t i = 0; i < from->with_destroyed.count; i++) {
        uint16_t slot = from->with_destroyed.items[i];
        if (from->tables.items[slot] && !PUSH(&to->allocator, to->with_destroyed, slot)) return false;
    }
    return copy_directory(&to->allocator, &to->directory, &from->directory);
}

static void copy_counts(etho_world *to, const etho_world *from) {
    to->tick = from->tick;
    to->seed = from->seed;
    to->next_id = from->next_id;
    to->least_queue_bytes = from->least_queue_bytes;
    memcpy(to->uniforms, from->uniforms, (UNIFORM_WORLD + to->base->program->world->variable_words) * sizeof(uint32_t));
    const unit *theirs = from->base;
    for (unit *mine = to->base; mine; mine = mine->newer, theirs = theirs->newer) {
        mine->limits = theirs->limits;
        mine->agents = theirs->agents;
        mine->attachments = theirs->attachments;
        mine->deliveries = theirs->deliveries;
        mine->deliveries_tick = theirs->deliveries_tick;
        mine->leaving = false;
    }
}

bool etho_copy_state(etho_world *to, etho_world *from) {
    forget_work(to);
    bool copied = copy_tables(to, from) && etho_shell_copy_slots(to, from) && etho_texts_copy(to, from);
    for (int which = 0; copied && which < BOX_COUNT; which++) copied = copy_box(to, from, which);
    copied = copied && copy_posts(to, from);
    copy_counts(to, from);
    etho_copy_fields(to, from);
    to->searching_order = 0;
    counter_set(&to->broken, !copied);
    return copied;
}

/* The directory names tables by their slots, so a clone's must be the same. */
static etho_status load_twin(etho_world *to, const unit *of, uint64_t handle) {
    to->free_tables.count = 0;
    for (size_t i = of->program->owners.count; i--;) {
        if (of->owners[i]->table) to->free_tables.items[to->free_tables.count++] = of->owners[i]->table->slot;
    }
    return etho_shell_load(to, of->program, of->limits, handle);
}

static etho_status load_twins(etho_world *to, const etho_world *from, uint64_t base_handle) {
    size_t count = from->tables.count;
    if (!RESERVE(&to->allocator, to->tables, count) || !RESERVE(&to->allocator, to->free_tables, count))
        return ETHO_ERR_MEMORY;
    while (to->tables.count < count) to->tables.items[to->tables.count++] = NULL;
    for (const unit *each = from->base; each; each = each->newer) {
        etho_status status = load_twin(to, each, each->base ? each->handle : base_handle);
        if (status) return status;
    }
    for (size_t i = 0; i < from->free_tables.count; i++) to->free_tables.items[i] = from->free_tables.items[i];
    to->free_tables.count = from->free_tables.count;
    return ETHO_OK;
}

etho_status etho_clone(etho_world *from, const etho_world_def *def, bool with_tasks, uint64_t base_handle,
                       etho_world **made) {
    *made = NULL;
    etho_status status = etho_world_begin(from->base->program, def, with_tasks, made);
    if (!status) status = load_twins(*made, from, base_handle);
    if (!status && !etho_copy_state(*made, from)) status = ETHO_ERR_MEMORY;
    if (!status) return status;
    etho_discard(*made);
    *made = NULL;
    return status;
}

etho_status etho_take_state(etho_world *world, etho_world *from) {
    etho_loans_end(world);
    if (!granted(world, etho_holds_end_all(world))) return etho_fail_memory(world);
    etho_hosts_forget(world);
    etho_debugger_forget(world);
    if (etho_same_units(world, from))
        return granted(world, etho_copy_state(world, from) && etho_shell_ready(world)) ? ETHO_OK
                                                                                       : etho_fail_memory(world);
    bool same_source = world->base->program->origin.fingerprint == from->base->program->origin.fingerprint;
    uint64_t handle = world->base->handle + (same_source ? 0 : (uint64_t)1 << HANDLE_GENERATION_SHIFT);
    etho_world_def def = etho_def_like(world);
    etho_world *made;
    if (etho_clone(from, &def, false, handle, &made) || !etho_shell_ready(made)) {
        etho_discard(made);
        return etho_fail_memory(world);
    }
    etho_adopt(world, made);
    return granted(world, copy_posts(world, from)) ? ETHO_OK : etho_fail_memory(world);
}
