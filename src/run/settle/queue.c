/* Turns the statements that are queued into records. */
#include "run/services/services.h"

void etho_pack_arguments(const worker *with, const site_link *link, const uint16_t *rows, uint32_t count,
                         uint32_t *payloads, size_t step) {
    const bool consecutive = are_consecutive(rows, count);
    for (uint32_t index = 0; index < link->site->argument_count; index++) {
        const site_argument *argument = &link->site->arguments[index];
        uint32_t words = payload_words(payload_type(link, index));
        if (!words) continue;
        space from = space_at(with, argument->at);
        for (uint32_t word = 0, given = MIN(words, type_words(argument->type)); word < given; word++) {
            const uint32_t *column = from.words + word * from.stride;
            uint32_t *to = payloads + word;
            if (step == 1)
                EACH_ROW(rows, count, consecutive, to[i] = column[row]);
            else
                EACH_ROW(rows, count, consecutive, to[i * step] = column[row]);
        }
        payloads += words;
    }
}

/* `next` is the first record, but for its agent; and for its `other`, where that differs from row to row. */
static void write_records(const worker *with, const uint16_t *rows, size_t count, record next, record *restrict to) {
    const site_link *link = next.link;
    const segment *ids = &with->table->ids;
    const uint32_t *low = ids->words + with->first, *high = ids->columns > 1 ? low + ids->stride : NULL;
    const bool counts = link->service == SERVE_SPAWN, is_own = !counts && link->aim == AIM_SELF;
    const space others = counts                   ? space_at(with, link->site->count)
                         : link->aim == AIM_AGENT ? space_at(with, link->site->target)
                                                  : (space){0};
    for (size_t i = 0; i < count; i++, next.at += next.words) {
        const size_t row = rows[i];
        next.agent = (high ? (uint64_t)high[row] << 32 : 0) + low[row] + 1;
        if (others.words)
            next.other = counts ? others.words[row] : read_wide(others.words + row, others.stride);
        else if (is_own)
            next.other = as_target(next.agent);
        to[i] = next;
    }
}

/* Whether a box stays sorted with records for these rows. The living are in order of id. */
static bool keeps_order(const worker *with, const box *to, const uint16_t *rows, size_t count) {
    size_t held = to->records.count;
    if (to->in_order != held || (held && to->records.items[held - 1].agent > worker_agent(with, rows[0]))) return false;
    uint16_t falls = 0;
    for (size_t i = 1; i < count; i++) falls |= rows[i] < rows[i - 1];
    return !falls;
}

static bool queue_alike(worker *with, const site_link *link, const uint16_t *rows, uint32_t count) {
    box *to = &with->queued;
    bool has_ticket = link->service == SERVE_TAKE || link->service == SERVE_CLAIM;
    uint32_t words = link->words + has_ticket;
    if (!box_reserve(&with->world->allocator, to, count, (size_t)count * words)) return false;
    uint32_t *payloads = to->words.items + to->words.count;
    record *records = to->records.items + to->records.count;
    uint64_t other = link->aim == AIM_ALL ? link->owner->handle : THE_WORLD;
    write_records(with, rows, count, (record){0, other, link, (uint32_t)to->words.count, words}, records);
    if (keeps_order(with, to, rows, count)) to->in_order += count;
    to->records.count += count;
    to->words.count += (size_t)count * words;
    etho_pack_arguments(with, link, rows, count, payloads, words);
    for (size_t i = 0; has_ticket && i < count; i++) {
        payloads[i * words + link->words] = space_at(with, link->site->result).words[rows[i]];
    }
    return true;
}

/* Counts the words, and writes them unless `to` is NULL. */
static uint32_t copy_variables(const table *in, uint32_t row, uint32_t *to) {
    uint32_t words = 0;
    for (size_t i = 0; i < in->members.count; i++) {
        const segment *member = in->members.items[i];
        if (!has_variables(member, row)) continue;
        uint32_t variable_words = member->link->owner->variable_words;
        if (to) {
            write_wide(to + words + COPY_OWNER, 1, member->link->handle);
            to[words + COPY_ATTACHED] = bit_at(member->rows, row);
            to[words + COPY_WORDS] = variable_words;
            copy_words(to + words + COPY_VARIABLES, 1, member->words + row, member->stride, variable_words);
        }
        words += COPY_VARIABLES + variable_words;
    }
    return words;
}

static bool queue_clone(worker *with, const site_link *link, uint16_t row) {
    uint32_t words = link->words + copy_variables(with->table, with->first + row, NULL);
    if (!box_reserve(&with->world->allocator, &with->queued, 1, words)) return false;
    uint32_t *payload = box_add(&with->queued, worker_agent(with, row), with->table->kind->handle, link, words);
    etho_pack_arguments(with, link, &row, 1, payload, 0);
    copy_variables(with->table, with->first + row, payload + link->words);
    return true;
}

static void queue_rows(worker *with, const site_link *link, const uint16_t *rows, uint32_t count) {
    bool clones = link->service == SERVE_CLONE;
    uint32_t piece = clones ? 1 : rows_at_once(count, link->words);
    for (uint32_t done = 0; done < count; done += piece) {
        bool queued = clones ? queue_clone(with, link, rows[done])
                             : queue_alike(with, link, rows + done, MIN(piece, count - done));
        if (!granted(with->world, queued)) return;
        box_keep_bounded(with, &with->queued);
    }
}

void etho_serve_queued(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    if (at->aim == AIM_HOST) {
        etho_serve_log(with, at, rows, count);
        return;
    }
    const site_link *link = link_of_site(with->unit, at);
    if (!link->pool || !etho_add_to_pool(with, link, rows, count))
        etho_box_offer(with, &with->queued, link, rows, count, queue_rows);
}
