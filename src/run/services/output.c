/* Logs and events for the host. A line is kept as its site and raw values, and printed only if it is taken. */
#include "etho/probe.h"
#include "run/api/values.h"
#include "run/services/services.h"

static uint32_t *write_kind_name(uint32_t *to, const char *name) {
    memcpy(to, (const void *)&name, sizeof name);
    return to + KIND_NAME_WORDS;
}

static uint32_t line_words(const site_link *link) {
    uint32_t names = 1;
    for (uint32_t i = 0; i < payload_count(link); i++) {
        value_type type = payload_type(link, i);
        if (type.sort == ETHO_AGENT) names += MAX(type.capacity, 1);
    }
    return link->words + LINE_KINDS + names * KIND_NAME_WORDS;
}

/* Adds what cannot be found out later: who its references were, and its bytes of text. */
static void finish_line(worker *with, const site_link *link, uint32_t *payload) {
    uint32_t *names = write_kind_name(payload + link->words + LINE_KINDS, kind_name_of(with->table));
    const uint32_t *words = payload;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < payload_count(link); i++) {
        value_type type = payload_type(link, i);
        if (!type.sort) bytes += strlen(link->site->arguments[i].text);
        for (uint32_t k = 0; (type.sort == ETHO_TEXT || type.sort == ETHO_AGENT) && k < item_count(type, words); k++) {
            const uint32_t *item = item_words(type, words, 1, k);
            if (type.sort == ETHO_TEXT)
                bytes += etho_text_at(with->world, *item).length;
            else
                names = write_kind_name(names, etho_kind_of_reference(with->world, read_wide(item, 1)));
        }
        words += payload_words(type);
    }
    payload[link->words + LINE_TEXT_BYTES] = (uint32_t)MIN(bytes, UINT32_MAX);
}

/* Otherwise finish_line adds the same to every line. */
static bool has_texts_or_agents(const site_link *link) {
    bool has_any = false;
    for (uint32_t i = 0; i < payload_count(link); i++)
        has_any |= payload_type(link, i).sort == ETHO_TEXT || payload_type(link, i).sort == ETHO_AGENT;
    return has_any;
}

static bool write_some_lines(worker *with, const site_link *link, uint32_t words, const uint16_t *rows,
                             uint32_t count) {
    box *to = &with->lines;
    if (!box_reserve(&with->world->allocator, to, count, (size_t)count * words)) return false;
    uint32_t *first = to->words.items + to->words.count;
    const bool differ = has_texts_or_agents(link);
    etho_pack_arguments(with, link, rows, count, first, words);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *payload = box_add(to, worker_agent(with, rows[i]), with->world->stepping, link, words);
        if (differ || !i)
            finish_line(with, link, payload);
        else
            memcpy(payload + link->words, first + link->words, (LINE_KINDS + KIND_NAME_WORDS) * sizeof *payload);
        to->text_bytes += payload[link->words + LINE_TEXT_BYTES];
    }
    return true;
}

static void write_lines(worker *with, const site_link *link, const uint16_t *rows, uint32_t count) {
    const uint32_t words = line_words(link), piece = rows_at_once(count, words);
    for (uint32_t done = 0; done < count; done += piece) {
        if (!granted(with->world, write_some_lines(with, link, words, rows + done, MIN(piece, count - done)))) return;
        box_keep_bounded(with, &with->lines);
    }
    with->lines_written += count;
}

void etho_serve_log(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    if (at->service == SERVE_LOG && !with->world->logs) return;
    etho_box_offer(with, &with->lines, link_of_site(with->unit, at), rows, count, write_lines);
}

void etho_free_retired(etho_world *world) {
    while (world->retired) {
        unit *it = world->retired;
        world->retired = it->older;
        etho_unit_free(world, it);
    }
}

static bool is_from_between_steps(void *context, const record *line, const uint32_t *payload) {
    (void)context;
    (void)payload;
    return !line->other;
}

void etho_output_expire(etho_world *world) {
    worker *first = world->workers;
    box_clear(&world->earlier_lines);
    etho_box_limit(first, &first->lines);
    granted(world, etho_box_filter(&world->allocator, &first->lines, &first->spare, is_from_between_steps, NULL) &&
                       etho_box_append(&world->allocator, &world->earlier_lines, &first->lines));
    box_clear(&first->lines);
    if (!world->earlier_lines.records.count) etho_free_retired(world);
}

static void print_line(printer *to, etho_world *world, const site_link *link, const uint32_t *words) {
    const uint32_t *kinds = words + link->words + LINE_KINDS + KIND_NAME_WORDS;
    bool is_event = link->service == SERVE_SEND;
    if (is_event) etho_print_text(to, link->site->event->name);
    for (uint32_t i = 0; i < payload_count(link); i++) {
        value_type type = payload_type(link, i);
        if (is_event) etho_print_text(to, i ? ", " : "(");
        if (type.sort)
            etho_print_words(to, world, type, words, 1, &kinds);
        else
            etho_print_text(to, link->site->arguments[i].text);
        words += payload_words(type);
    }
    if (is_event && payload_count(link)) etho_print_text(to, ")");
}

static const char *take_text(etho_world *world, const site_link *link, const uint32_t *words) {
    char usual[256];
    printer to = {usual, sizeof usual, 0};
    print_line(&to, world, link, words);
    if (to.length <= sizeof usual) return etho_arena_text(&world->taken, usual, to.length);
    to = (printer){etho_arena_take(&world->taken, to.length + 1), to.length, 0};
    if (to.text) print_line(&to, world, link, words);
    return to.text;
}

/* What is taken must outlast the collection of texts and the dropping of programs. */
static const char *take_name(etho_world *world, const char *name) {
    return etho_arena_text(&world->taken, name, strlen(name));
}

static const etho_argument *take_fields(etho_world *world, const event *sent, const uint32_t *words) {
    etho_argument *fields = ARENA_NEW(&world->taken, etho_argument, sent->field_count);
    for (uint32_t i = 0; fields && i < sent->field_count; i++) {
        value_type type = sent->fields[i].type;
        const uint32_t *field = words + sent->fields[i].word;
        uint32_t count = item_count(type, field);
        etho_value *items = type.capacity ? ARENA_NEW(&world->taken, etho_value, count) : &fields[i].value;
        if (!items) break;
        fields[i] = (etho_argument){take_name(world, sent->fields[i].name), etho_list(items, count)};
        for (uint32_t k = 0; k < count; k++) {
            items[k] = etho_item_read(world, type, item_words(type, field, 1, k), 1);
            if (type.sort == ETHO_TEXT) items[k].as.text = take_name(world, items[k].as.text);
            if (type.sort == ETHO_ENUM) items[k].as.member.name = take_name(world, items[k].as.member.name);
        }
    }
    return fields;
}

static etho_output *take_lines(etho_world *world, const box *from, size_t first, uint64_t tick, etho_output *to) {
    const char *kind = NULL, *kind_copy = NULL;
    for (size_t i = first; i < from->records.count && !world->taken.failed; i++, to++) {
        const record *line = &from->records.items[i];
        const uint32_t *words = payload_of(from, line);
        const char *writer = read_kind_name(words + line->link->words + LINE_KINDS);
        if (writer != kind) kind_copy = take_name(world, kind = writer);
        *to = (etho_output){tick, {as_target(line->agent)}, kind_copy, NULL, take_text(world, line->link, words), NULL,
                            0};
        if (line->link->service != SERVE_SEND) continue;
        const event *sent = line->link->site->event;
        to->event = take_name(world, sent->name);
        to->fields = take_fields(world, sent, words);
        to->field_count = sent->field_count;
    }
    return to;
}

etho_status etho_probe_last_output(etho_world *world, size_t most, const etho_output **lines, size_t *count,
                                   size_t *skipped) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!lines || !count || !skipped) return etho_fail_null(world);
    box *latest = &world->workers->lines;
    size_t earlier = world->earlier_lines.records.count, total = earlier + latest->records.count;
    size_t first = *skipped = total - MIN(total, most);
    *lines = NULL;
    *count = 0;
    etho_arena_free(&world->taken);
    if (first == total) return ETHO_OK;
    etho_output *taken = ARENA_NEW(&world->taken, etho_output, total - first);
    if (!taken || !etho_box_sort(&world->allocator, latest, &world->workers->spare)) return etho_fail_memory(world);
    etho_output *next = take_lines(world, &world->earlier_lines, first, world->tick - 1, taken);
    take_lines(world, latest, first - MIN(first, earlier), world->tick, next);
    if (world->taken.failed) return etho_fail_memory(world);
    *lines = taken;
    *count = total - first;
    return ETHO_OK;
}

etho_status etho_probe_drop_output(etho_world *world) {
    etho_status status = check_usable(world);
    if (status) return status;
    box_clear(&world->earlier_lines);
    box_clear(&world->workers->lines);
    etho_free_retired(world);
    return ETHO_OK;
}

etho_status etho_world_peek_output(etho_world *world, const etho_output **lines, size_t *count) {
    return etho_probe_last_output(world, SIZE_MAX, lines, count, &(size_t){0});
}

etho_status etho_world_take_output(etho_world *world, const etho_output **lines, size_t *count) {
    etho_status status = etho_world_peek_output(world, lines, count);
    return status ? status : etho_probe_drop_output(world);
}
