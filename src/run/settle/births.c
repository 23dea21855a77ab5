/* Newborns, a window at a time. Until a behaviour is attached, its frozen rows say who is to have it. */
#include "run/api/series.h"
#include "run/budget.h"

enum { BIRTHS_FOR_THREADS = 4096 };

void etho_count_rows(segment *member, int64_t change) {
    counter_add(&member->row_count, change);
    unit *of = member->link->unit;
    if (of->base && member != member->table->own) counter_add(&of->attachments, change);
}

static uint32_t first_newborn(const job *of) { return MAX(of->first, of->table->rows_before); }

/* Notes, for each newborn of the window, the message that asked for it. */
static void note_askers(worker *with, const job *window) {
    const record *messages = with->world->settling.messages.records.items, **askers = with->notes.record;
    const birth *births = window->table->births.items;
    for (size_t i = window->begin, row = first_newborn(window) - window->first; i < window->end; i++) {
        size_t end = MIN(births[i].row + births[i].count - window->first, window->rows);
        do askers[row++] = &messages[births[i].record];
        while (row < end);
    }
}

/* Sets the worker's mask to the newborns that are among `bits`, and counts them. */
static uint32_t mask_newborns(worker *with, const job *window, const uint64_t *bits) {
    uint32_t count = 0, skipped = first_newborn(window) - window->first;
    for (size_t word = 0; word < bit_words(window->rows); word++) {
        with->notes.mask[word] = bits[window->first / 64 + word] & range_bits(word, skipped, window->rows);
        count += bit_count(with->notes.mask[word]);
    }
    return count;
}

static void run_newborns(worker *with, const job *window, const segment *member, moment at, const uint64_t *bits) {
    const routine *code = member->link->owner->routines[at];
    uint32_t count = code ? mask_newborns(with, window, bits) : 0;
    if (!count) return;
    etho_run_member_mask(with, member, code, count == window->rows ? NULL : with->notes.mask);
}

static void restore_copies(const etho_world *world, table *in, uint32_t row, const uint32_t *copy,
                           const uint32_t *end) {
    for (; copy < end; copy += COPY_VARIABLES + copy[COPY_WORDS]) {
        const owner_link *copied = owner_by_handle(world, read_wide(copy + COPY_OWNER, 1));
        if (!copied || copied->unit->leaving) continue;
        segment *to = find_segment(in, copied);
        copy_words(to->words + row, to->stride, copy + COPY_VARIABLES, 1, copy[COPY_WORDS]);
        if (copy[COPY_ATTACHED])
            bit_set(to->frozen_rows, row);
        else
            bit_clear(to->frozen_rows, row);
    }
}

/* These rows of the window were all asked for by one site. */
static void apply_site(const worker *with, const site_link *link, size_t begin, size_t end) {
    const etho_world *world = with->world;
    const record **askers = with->notes.record;
    table *in = with->table;
    for (size_t row = begin; link->service == SERVE_CLONE && row < end; row++) {
        const uint32_t *payload = payload_of(&world->settling.messages, askers[row]);
        restore_copies(world, in, with->first + (uint32_t)row, payload + link->words, payload + askers[row]->words);
    }
    const uint32_t *payloads = world->settling.messages.words.items;
    for (uint32_t i = 0; i < link->site->argument_count; i++) {
        const variable *started = link->site->arguments[i].variable;
        const segment *to = find_segment(in, link_of_owner(link->unit, started->owner));
        for (uint32_t word = 0; to && word < type_words(started->type); word++) {
            uint32_t *column = segment_column(to, started->word + word) + with->first;
            for (size_t row = begin; row < end; row++) column[row] = payloads[askers[row]->at + word];
        }
        payloads += type_words(started->type);
    }
    if (!link->unit->base || in->kind->unit->base) return;
    uint32_t *sponsors = find_segment(in, &world->sponsors)->words + with->first;
    for (size_t row = begin; row < end; row++) sponsors[row] = sponsor_number(link->unit);
}

static void start_variables(worker *with, const job *window) {
    const record **askers = with->notes.record;
    table *in = window->table;
    for (size_t i = 0; i < in->members.count; i++) {
        segment *member = in->members.items[i];
        if (!member->in_kind) continue;
        bits_set_range(member->frozen_rows, first_newborn(window), window->first + window->rows);
        run_newborns(with, window, member, AT_INIT, in->own->rows);
    }
    for (size_t begin = first_newborn(window) - window->first, end = begin; begin < window->rows; begin = end) {
        const site_link *link = askers[begin]->link;
        while (end < window->rows && askers[end]->link == link) end++;
        apply_site(with, link, begin, end);
    }
    if (with->world->start_column_count)
        etho_series_apply(with->world, in, first_newborn(window), window->first + window->rows);
    for (size_t i = 0; i < in->members.count; i++) {
        etho_freeze_variables(in->members.items[i], first_newborn(window), window->first + window->rows);
    }
}

static bool needs_inputs(const job *window) {
    uint32_t count = window->first + window->rows - first_newborn(window);
    for (size_t i = 0; i < window->table->members.count; i++) {
        const owner *each = window->table->members.items[i]->link->owner;
        const routine *on_attach = each->routines[AT_ATTACH], *on_spawn = each->routines[AT_SPAWN];
        if (on_attach && etho_may_read_inputs(on_attach, INPUT_CLONED + 1, count)) return true;
        if (on_spawn && etho_may_read_inputs(on_spawn, INPUT_CLONED + 1, count)) return true;
    }
    return false;
}

static void write_inputs(worker *with, const job *window) {
    space scratch = with->runner.spaces[SPACE_SCRATCH];
    for (size_t row = first_newborn(window) - window->first; row < window->rows; row++) {
        const record *asked = with->notes.record[row];
        write_wide(scratch.words + INPUT_SENDER * scratch.stride + row, scratch.stride, asked->agent);
        scratch.words[INPUT_CLONED * scratch.stride + row] = asked->link->service == SERVE_CLONE;
    }
}

static void run_handlers(worker *with, const job *window) {
    const table *in = window->table;
    if (needs_inputs(window)) write_inputs(with, window);
    for (size_t i = 0; i < in->members.count; i++) {
        segment *member = in->members.items[i];
        uint32_t count = mask_newborns(with, window, member->frozen_rows);
        if (!count) continue;
        for (size_t word = 0; word < bit_words(window->rows); word++) {
            member->rows[window->first / 64 + word] |= with->notes.mask[word];
        }
        if (member != in->own) etho_count_rows(member, count);
        run_newborns(with, window, member, AT_ATTACH, member->rows);
    }
    for (size_t i = 0; i < in->members.count; i++) {
        run_newborns(with, window, in->members.items[i], AT_SPAWN, in->members.items[i]->rows);
    }
}

static void bear(worker *with, const job *window) {
    table *in = window->table;
    uint32_t first = first_newborn(window), end = window->first + window->rows;
    bits_set_range(in->own->rows, first, end);
    bits_set_range(in->ids.rows, first, end);
    runaway_watch runaways = watch_runaways(with, first - window->first, window->rows);
    note_askers(with, window);
    start_variables(with, window);
    if (!in->slot) etho_freeze_uniforms(with->world);
    run_handlers(with, window);
    review_runaways(with, runaways);
}

static bool add_windows(etho_world *world, table *of) {
    uint32_t size = 1u << world->settling.window_shift, begin = 0;
    const birth *births = of->births.items;
    for (uint32_t first = of->rows_before / ROW_GROUP * ROW_GROUP; first < of->count; first += size) {
        uint32_t rows = MIN(size, of->count - first);
        while (births[begin].row + births[begin].count <= first) begin++;
        uint32_t end = begin;
        while (end < of->births.count && births[end].row < first + rows) end++;
        if (!PUSH(&world->allocator, world->jobs, (job){of, first, rows, begin, end})) return false;
        begin = end - 1;
    }
    return true;
}

void etho_run_births(etho_world *world) {
    size_t total = 0;
    world->jobs.count = 0;
    for (size_t i = 0; i < world->settling.touched.count; i++) {
        table *each = world->settling.touched.items[i];
        uint32_t born = each->count - each->rows_before;
        if (!born) continue;
        for (size_t k = 0; k < each->segments.count; k++) {
            etho_segment_clear(each->segments.items[k], each->rows_before, each->count);
        }
        count_alone(&each->own->row_count, born);
        count_alone(&each->ids.row_count, born);
        total += born;
        if (!granted(world, add_windows(world, each))) return;
    }
    if (total) etho_run_jobs(world, bear, total >= BIRTHS_FOR_THREADS);
}

void etho_bear_world(etho_world *world) {
    table *itself = world->tables.items[0];
    settling *round = &world->settling;
    site start = {.service = SERVE_SPAWN};
    site_link link = {.site = &start, .unit = world->base, .service = SERVE_SPAWN};
    if (!granted(world, box_reserve(&world->allocator, &round->messages, 1, 0) &&
                            PUSH(&world->allocator, itself->births, (birth){0, 0, 1}) &&
                            PUSH(&world->allocator, round->touched, itself) &&
                            etho_segment_resize(world, &itself->ids, 2, 0))) {
        return;
    }
    box_add(&round->messages, 0, 1, &link, 0);
    write_wide(itself->ids.words, itself->ids.stride, UINT64_MAX);
    itself->count = 1;
    round->window_shift = lowest_bit(ROW_GROUP);
    etho_run_births(world);
    box_clear(&round->messages);
}
