#include "base/hash.h"
#include "run/api/values.h"
#include "run/debugger/hooks.h"
#include "run/storage/walk.h"

enum { LEAST_GARBAGE = 1 << 20 };

typedef struct text {
    chained by_content;
    uint32_t number, length;
    bool held;
    char bytes[];
} text;

static size_t text_bytes(size_t length) { return sizeof(text) + length + 1; }

static text *add_text(etho_world *world, const char *bytes, size_t length, uint64_t hash) {
    text_table *all = &world->texts;
    while (all->first_free < all->by_number.count && all->by_number.items[all->first_free]) all->first_free++;
    if (all->first_free == all->by_number.count && !PUSH(&world->allocator, all->by_number, NULL)) return NULL;
    text *made = etho_allocate(&world->allocator, text_bytes(length));
    if (!made) return NULL;
    *made = (text){.by_content.hash = hash, .number = (uint32_t)all->first_free + 1, .length = (uint32_t)length};
    memcpy(made->bytes, bytes, length);
    made->bytes[length] = 0;
    if (!etho_chain_add(&world->allocator, &all->by_content, &made->by_content)) {
        etho_release(&world->allocator, made, text_bytes(length));
        return NULL;
    }
    all->bytes += text_bytes(length);
    all->has_made_any = true;
    all->longest = MAX(all->longest, length);
    return all->by_number.items[all->first_free] = made;
}

static text *find_text(const text_table *in, const char *bytes, size_t length, uint64_t hash) {
    text *found = key_get(&in->by_content, hash);
    while (found && (found->length != length || memcmp(found->bytes, bytes, length) != 0)) {
        found = (text *)found->by_content.next;
    }
    return found;
}

uint32_t etho_text_number_of(etho_world *world, const char *bytes, size_t length) {
    if (!length) return 0;
    etho_mutex_lock(&world->texts.lock);
    const text *found = find_text(&world->texts, bytes, length, hash_text(0, bytes, length));
    etho_mutex_unlock(&world->texts.lock);
    return found ? found->number : UINT32_MAX;
}

bool etho_text_intern(etho_world *world, const char *bytes, size_t length, uint32_t *number) {
    *number = 0;
    if (!length) return true;
    uint64_t hash = hash_text(0, bytes, length);
    etho_mutex_lock(&world->texts.lock);
    text *found = find_text(&world->texts, bytes, length, hash);
    if (!found) found = add_text(world, bytes, length, hash);
    if (found) *number = found->number;
    etho_mutex_unlock(&world->texts.lock);
    return found != NULL;
}

static text *text_numbered(const text_table *in, uint32_t number) {
    return number - 1 < in->by_number.count ? in->by_number.items[number - 1] : NULL;
}

text_literal etho_text_at(etho_world *world, uint32_t number) {
    etho_mutex_lock(&world->texts.lock);
    const text *found = text_numbered(&world->texts, number);
    etho_mutex_unlock(&world->texts.lock);
    return found ? (text_literal){found->bytes, found->length} : (text_literal){"", 0};
}

uint64_t etho_text_hash(const etho_world *world, uint32_t number) {
    const text *found = text_numbered(&world->texts, number);
    return found ? found->by_content.hash : 0;
}

typedef struct marker {
    visitor visitor;
    text_table *texts;
    uint64_t bytes;
} marker;

static text *made_text_at(const marker *with, value_type type, const uint32_t *words, size_t stride, uint32_t item) {
    text *found = text_numbered(with->texts, *item_words(type, words, stride, item));
    return found && found->number > with->texts->literal_count ? found : NULL;
}

/* Counts each text once. */
static void mark_value(visitor *it, uint64_t key, value_type type, const uint32_t *words, size_t stride) {
    marker *with = (marker *)it;
    (void)key;
    for (uint32_t i = 0; type.sort == ETHO_TEXT && i < item_count(type, words); i++) {
        text *found = made_text_at(with, type, words, stride, i);
        if (!found || found->held) continue;
        found->held = true;
        with->bytes += text_bytes(found->length);
    }
}

/* Counts a text as often as it is held, since addons may share it. */
static void weigh_value(visitor *it, uint64_t key, value_type type, const uint32_t *words, size_t stride) {
    marker *with = (marker *)it;
    (void)key;
    for (uint32_t i = 0; type.sort == ETHO_TEXT && i < item_count(type, words); i++) {
        const text *found = made_text_at(with, type, words, stride, i);
        if (found) with->bytes += found->length;
    }
}

static void visit_segment(visitor *with, const segment *of) {
    const table *in = of->table;
    for (uint32_t row = 0; row < in->count; row++) {
        if (!bit_at(in->ids.rows, row)) continue;
        etho_walk_row(with, of, row);
        for (size_t i = 0; i < of->link->watches.count; i++) {
            const watch *each = &of->link->watches.items[i];
            with->value(with, 0, each->variable->type, segment_column(of, each->frozen_word) + row, of->stride);
        }
    }
}

static void mark_box(marker *with, const etho_world *world, const box *it) {
    for (size_t i = 0; i < it->records.count; i++) etho_walk_record(&with->visitor, world, it, &it->records.items[i]);
}

static void mark_all(etho_world *world) {
    marker with = {.visitor.value = mark_value, .texts = &world->texts};
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        const table *each = world->tables.items[slot];
        for (size_t i = 0; each && i < each->members.count; i++) visit_segment(&with.visitor, each->members.items[i]);
    }
    const segment *itself = world->tables.items[0]->own;
    for (uint32_t i = 0; i < itself->link->owner->variable_count; i++) {
        const variable *each = &itself->link->owner->variables[i];
        mark_value(&with.visitor, 0, each->type, world->uniforms + UNIFORM_WORLD + each->word, 1);
    }
    world->base->text_memory = with.bytes; /* Messages do not count. */
    const box *boxes[] = {&world->workers->queued, &world->workers->lines, &world->workers->heard,
                          &world->from_host,       &world->carried,        &world->earlier_lines};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) mark_box(&with, world, boxes[i]);
}

static void remove_text(etho_world *world, text *it) {
    text_table *all = &world->texts;
    etho_chain_remove(&all->by_content, &it->by_content);
    all->bytes -= text_bytes(it->length);
    all->by_number.items[it->number - 1] = NULL;
    etho_release(&world->allocator, it, text_bytes(it->length));
}

bool etho_texts_copy(etho_world *to, const etho_world *from) {
    text_table *all = &to->texts;
    for (size_t i = all->literal_count; i < MAX(all->by_number.count, from->texts.by_number.count); i++) {
        if (i == all->by_number.count && !PUSH(&to->allocator, all->by_number, NULL)) return false;
        const text *wanted = text_numbered(&from->texts, (uint32_t)i + 1);
        text *held = all->by_number.items[i];
        if (held && wanted && held->length == wanted->length && !memcmp(held->bytes, wanted->bytes, held->length))
            continue;
        if (held) remove_text(to, held);
        all->first_free = i;
        if (wanted && !add_text(to, wanted->bytes, wanted->length, wanted->by_content.hash)) return false;
    }
    all->first_free = from->texts.first_free;
    all->collect_at = from->texts.collect_at;
    return true;
}

void etho_texts_collect(etho_world *world) {
    etho_debugger_forget_tick(world);
    text_table *all = &world->texts;
    mark_all(world);
    for (size_t i = all->literal_count; i < all->by_number.count; i++) {
        text *each = all->by_number.items[i];
        if (!each) continue;
        if (each->held)
            each->held = false;
        else
            remove_text(world, each);
    }
    all->first_free = all->literal_count;
    /* A collection walks every agent, so a large world waits for more garbage. */
    all->collect_at = all->bytes + MAX(MAX(all->bytes, LEAST_GARBAGE), world->base->memory / 4);
}

static bool is_over_with(const unit *of, uint64_t text) { return text && of->memory + text > of->limits.memory_bytes; }

/* It supposes that every word holds the longest text. */
static bool may_be_over(const etho_world *world, const unit *addon) {
    return is_over_with(addon, addon->memory / sizeof(uint32_t) * world->texts.longest);
}

static void weigh_addons(etho_world *world) {
    for (size_t slot = 0; slot < world->tables.count; slot++) {
        const table *each = world->tables.items[slot];
        for (size_t i = 0; each && i < each->members.count; i++) {
            const segment *member = each->members.items[i];
            if (!member->payer->base || !may_be_over(world, member->payer)) continue;
            marker with = {.visitor.value = weigh_value, .texts = &world->texts};
            visit_segment(&with.visitor, member);
            member->payer->text_memory += with.bytes;
        }
    }
}

/* Only what agents hold decides, so a world that was loaded, and has no garbage, decides the same. That is counted
 * only when a cheap upper bound is over the limit. */
void etho_texts_review(etho_world *world) {
    const text_table *all = &world->texts;
    unit *base = world->base;
    uint64_t made = all->bytes - all->literal_bytes;
    bool needs_weighing = false;
    for (unit *each = base; each; each = each->newer) {
        each->text_memory = 0;
        needs_weighing |= made && each->base && may_be_over(world, each);
    }
    if (all->bytes > all->collect_at || is_over_with(base, made)) etho_texts_collect(world);
    if (needs_weighing) weigh_addons(world);
    for (unit *each = base; each; each = each->newer)
        each->may_make_no_text = is_over_with(each, each->text_memory) || is_over_with(base, base->text_memory);
}

bool etho_texts_start(etho_world *world) {
    const etho_program *base = world->base->program;
    uint32_t number;
    for (size_t i = 0; i < base->literals.count; i++) {
        if (!etho_text_intern(world, base->literals.items[i].text, base->literals.items[i].length, &number))
            return false;
    }
    world->texts.literal_count = base->literals.count;
    world->texts.has_made_any = false;
    world->texts.literal_bytes = world->texts.bytes;
    world->texts.collect_at = world->texts.bytes + LEAST_GARBAGE;
    return true;
}

void etho_texts_free(etho_world *world) {
    text_table *all = &world->texts;
    for (size_t i = 0; i < all->by_number.count; i++) {
        text *each = all->by_number.items[i];
        if (each) etho_release(&world->allocator, each, text_bytes(each->length));
    }
    ARRAY_FREE(&world->allocator, all->by_number);
    etho_key_map_free(&world->allocator, &all->by_content);
    etho_mutex_destroy(&all->lock);
}
