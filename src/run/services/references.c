/* What code can learn through a reference. */
#include "run/api/values.h"
#include "run/services/services.h"

#include <stdio.h>

void etho_serve_self(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    space result = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++) write_wide(result.words + rows[i], result.stride, worker_agent(with, rows[i]));
}

void etho_serve_live(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    space from = space_at(with, at->arguments[0].at), result = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t agent = read_wide(from.words + rows[i], from.stride);
        write_wide(result.words + rows[i], result.stride, directory_find(&with->world->directory, agent) ? agent : 0);
    }
}

static void report_unreadable(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const uint32_t *ok = space_at(with, at->ok).words;
    uint32_t faults = 0, first = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (ok[rows[i]]) continue;
        faults++;
        first = MIN(first, rows[i]);
    }
    char message[256];
    const variable *read = at->variable;
    if (locate(with->world, target_of(with, at, first)).table)
        snprintf(message, sizeof message, "'%s' is read from an agent that lacks '%s'", read->name, read->owner->name);
    else
        snprintf(message, sizeof message, "'%s' is read through none", read->name);
    etho_fault_report(with->world, at->source, worker_agent(with, first), faults, message);
}

bool etho_read_frozen(worker *with, const site *at, const owner_link *from, uint32_t frozen_word, const uint16_t *rows,
                      uint32_t count) {
    space result = space_at(with, at->result);
    uint32_t *ok = space_at(with, at->ok).words;
    value_type type = at->variable->type;
    bool all_read = true;
    for (uint32_t i = 0; i < count; i++) {
        location other = locate(with->world, target_of(with, at, rows[i]));
        const segment *home = other.table ? find_segment(other.table, from) : NULL;
        bool readable = home && (home->in_kind || bit_at(home->frozen_rows, other.row));
        if (readable) {
            const uint32_t *frozen = segment_column(home, frozen_word) + other.row;
            copy_words(result.words + rows[i], result.stride, frozen, home->stride, used_words(type, frozen));
        }
        ok[rows[i]] = readable;
        all_read &= readable;
    }
    return all_read;
}

void etho_serve_read(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const site_link *link = link_of_site(with->unit, at);
    if (!etho_read_frozen(with, at, link->home, link->frozen_word, rows, count))
        report_unreadable(with, at, rows, count);
}

void etho_serve_is(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const table *kind = link_of_owner(with->unit, at->owner)->table;
    uint32_t *result = space_at(with, at->result).words;
    for (uint32_t i = 0; i < count; i++) {
        result[rows[i]] = kind && locate(with->world, target_of(with, at, rows[i])).table == kind;
    }
}

void etho_serve_has(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const owner_link *behaviour = link_of_owner(with->unit, at->owner);
    uint32_t *result = space_at(with, at->result).words;
    if (at->aim == AIM_SELF) {
        const segment *own = find_segment(with->table, behaviour);
        for (uint32_t i = 0; i < count; i++) result[rows[i]] = own && bit_at(own->rows, with->first + rows[i]);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        location other = locate(with->world, target_of(with, at, rows[i]));
        const segment *theirs = other.table ? find_segment(other.table, behaviour) : NULL;
        result[rows[i]] = theirs && bit_at(theirs->frozen_rows, other.row);
    }
}
