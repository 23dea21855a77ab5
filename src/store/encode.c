/* Writing a snapshot: its programs, the world's numbers, and its messages. */
#include "store/encode.h"

#include "run/api/posts.h"
#include "run/api/values.h"
#include "run/storage/hash.h"

static void encode_numbers(writer *to, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) etho_put_number(to, numbers[i]);
}

static void encode_unit(encoder *with, const unit *of) {
    writer *to = with->to;
    const origin *source = &of->program->origin;
    const etho_limits *limits = &of->limits;
    uint64_t numbers[] = {of->base ? of->handle >> HANDLE_SLOT_SHIFT : 0,
                          limits->agents,
                          limits->agent_work,
                          limits->total_work,
                          limits->deliveries,
                          limits->queue_bytes,
                          limits->memory_bytes,
                          of->deliveries_tick == with->world->tick ? of->deliveries : 0,
                          source->max_source_bytes,
                          source->max_nodes,
                          source->max_agent_bytes,
                          source->restartable,
                          source->grants.count};
    size_t section = etho_open_section(to, "PROG");
    encode_numbers(to, numbers, COUNT_OF(numbers));
    for (size_t i = 0; i < source->grants.count; i++) put_name(to, source->grants.items[i]);
    etho_put_number(to, source->files.count);
    for (size_t i = 0; i < source->files.count; i++) {
        put_name(to, source->files.items[i].path);
        etho_put_text(to, source->files.items[i].text, source->files.items[i].length);
    }
    etho_close_section(to, section);
}

static void encode_world(encoder *with, bool is_group) {
    const etho_world *world = with->world;
    const owner *itself = world->base->program->world;
    uint64_t numbers[] = {is_group, world->tick, world->seed, world->next_id, world->free_units.count};
    size_t section = etho_open_section(with->to, "WRLD");
    encode_numbers(with->to, numbers, COUNT_OF(numbers));
    for (size_t i = 0; i < world->free_units.count; i++) {
        uint32_t slot = world->free_units.items[i];
        etho_put_number(with->to, (uint64_t)world->units.items[slot].generation * MAX_SLOTS + slot);
    }
    for (const variable *each = itself->variables; each < itself->variables + itself->variable_count; each++)
        etho_encode_value(with, each->type, world->uniforms + UNIFORM_WORLD + each->word, 1);
    etho_close_section(with->to, section);
}

static void encode_handle(encoder *with, uint64_t handle) {
    etho_put_title(with->to, title_of(&with->titles, owner_by_handle(with->world, handle)));
}

static void encode_site(encoder *with, const site_link *link) {
    writer *to = with->to;
    etho_put_title(to, is_from_host(link) ? title_of(&with->titles, &link->event->marks) : NULL);
    if (is_from_host(link)) {
        etho_put_number(to, link->aim == AIM_ALL);
        return;
    }
    uint64_t numbers[] = {link->unit->slot, link->site->source.line, link->site->source.column};
    encode_numbers(to, numbers, COUNT_OF(numbers));
    etho_put_fixed(to, etho_site_shape(link->site) + etho_ticket_key(link), 8);
}

static void encode_copies(encoder *with, const uint32_t *copy, const uint32_t *end) {
    for (; copy < end; copy += COPY_VARIABLES + copy[COPY_WORDS]) {
        const owner_link *copied = owner_by_handle(with->world, read_wide(copy + COPY_OWNER, 1));
        if (!copied) continue;
        etho_put_title(with->to, title_of(&with->titles, copied));
        etho_put_number(with->to, copy[COPY_ATTACHED]);
        for (uint32_t i = 0; i < copied->owner->variable_count; i++) {
            const variable *each = &copied->owner->variables[i];
            etho_encode_value(with, each->type, copy + COPY_VARIABLES + each->word, 1);
        }
    }
    etho_put_title(with->to, NULL);
}

static void encode_record(encoder *with, const box *in, const record *of, const record *previous) {
    const site_link *link = of->link;
    const uint32_t *words = payload_of(in, of);
    bool repeats = previous && previous->link == link;
    etho_put_number(with->to, repeats);
    if (!repeats) encode_site(with, link);
    etho_put_number(with->to, of->agent);
    if (names_owner(link))
        encode_handle(with, of->other);
    else
        etho_put_number(with->to, of->other);
    for (uint32_t i = 0; i < payload_count(link); i++) {
        etho_encode_value(with, payload_type(link, i), words, 1);
        words += type_words(payload_type(link, i));
    }
    if (has_ticket(link)) etho_put_fixed(with->to, *words, 4);
    if (link->service == SERVE_CLONE) encode_copies(with, words, payload_of(in, of) + of->words);
}

static void encode_messages(encoder *with) {
    size_t section = etho_open_section(with->to, "MAIL");
    for (int which = 0; which < BOX_COUNT; which++) {
        const box *each = box_of(with->world, which);
        const record *records = each->records.items;
        etho_put_number(with->to, each->records.count);
        for (size_t i = 0; i < each->records.count; i++)
            encode_record(with, each, &records[i], i ? &records[i - 1] : NULL);
    }
    etho_put_number(with->to, (uint64_t)counter_get(&with->world->posts.count));
    for (const post *each = with->world->posts.first; each; each = each->next) {
        etho_put_number(with->to, each->agent.bits);
        encode_handle(with, each->variable.owner);
        etho_put_number(with->to, each->variable.index);
        etho_put_host_value(with->to, each->value);
    }
    etho_close_section(with->to, section);
}

static void encode_all(encoder *with, bool is_group) {
    size_t file = etho_open_file(with->to, &etho_snapshot_file);
    for (const unit *each = with->world->base; each; each = each->newer) encode_unit(with, each);
    encode_world(with, is_group);
    for (const unit *each = with->world->base; each; each = each->newer) {
        for (size_t i = 0; i < each->program->owners.count; i++) {
            const table *agents = each->owners[i]->table;
            if (agents && agents->own) etho_encode_table(with, agents);
        }
    }
    if (!is_group) etho_encode_fields(with);
    encode_messages(with);
    etho_close_file(with->to, file);
}

void etho_encode(writer *to, etho_snapshot *snapshot) {
    etho_world *world = snapshot->world;
    size_t text_bytes = (world->texts.by_number.count + 1) * sizeof(uint32_t);
    encoder with = {.to = to, .world = world, .text_numbers = etho_allocate_zeroed(&to->allocator, text_bytes)};
    if (etho_catalogue_open(&with.titles, world) && with.text_numbers && !etho_put_in_order(world))
        encode_all(&with, snapshot->is_group);
    else
        to->failed = true;
    etho_catalogue_close(&with.titles);
    etho_key_map_free(&to->allocator, &with.position_numbers);
    etho_release(&to->allocator, with.text_numbers, text_bytes);
}
