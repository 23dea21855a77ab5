/* What code can learn through a reference. */
#include "base/prefetch.h"
#include "run/api/values.h"
#include "run/services/services.h"

#include <stdio.h>

enum { READS_AT_ONCE = 128 };

void etho_serve_self(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    space result = space_at(with, at->result);
    for (uint32_t i = 0; i < count; i++) write_wide(result.words + rows[i], result.stride, worker_agent(with, rows[i]));
}

/* Whether all the references lead to the directory's settled agents. */
static bool are_settled(directory_run among, space references, const uint16_t *rows, uint32_t count, bool consecutive) {
    const uint32_t *low = references.words, *high = low + references.stride, first = (uint32_t)among.agent;
    uint32_t strays = 0;
    if (among.agent + among.count > UINT32_MAX) return false;
    EACH_ROW(rows, count, consecutive, strays |= high[row] | (low[row] - first >= among.count));
    return !strays;
}

void etho_serve_live(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    space from = space_at(with, at->arguments[0].at), result = space_at(with, at->result);
    const directory listed = with->world->directory;
    const bool consecutive = are_consecutive(rows, count);
    if (are_settled(listed.settled, from, rows, count, consecutive)) {
        EACH_ROW(rows, count, consecutive, result.words[row] = from.words[row]);
        EACH_ROW(rows, count, consecutive, result.words[result.stride + row] = 0);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t agent = read_wide(from.words + rows[i], from.stride);
        uint32_t row;
        write_wide(result.words + rows[i], result.stride, directory_read(&listed, agent, &row) ? agent : 0);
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

/* A frozen variable in one table. */
typedef struct frozen_column {
    uint32_t slot;
    const uint32_t *words;   /* NULL if nobody there has it. */
    const uint64_t *holders; /* NULL if all have. */
    size_t stride;
} frozen_column;

static frozen_column frozen_column_in(const etho_world *world, uint32_t slot, const owner_link *from, uint32_t word) {
    const segment *home = slot == NO_TABLE ? NULL : find_segment(world->tables.items[slot], from);
    if (!home) return (frozen_column){.slot = slot};
    return (frozen_column){slot, segment_column(home, word), home->in_kind ? NULL : home->frozen_rows, home->stride};
}

/* Finding all the places before reading any lets their cache misses overlap. */
static bool read_some(worker *with, const site *at, const owner_link *from, uint32_t frozen_word, const uint16_t *rows,
                      uint32_t count) {
    const directory listed = with->world->directory;
    const space result = space_at(with, at->result);
    const space targets = at->aim == AIM_AGENT ? space_at(with, at->target) : (space){0};
    const uint32_t *places[READS_AT_ONCE];
    size_t strides[READS_AT_ONCE];
    frozen_column column = {.slot = NO_TABLE};
    for (uint32_t i = 0; i < count; i++) {
        uint64_t target =
            targets.words ? read_wide(targets.words + rows[i], targets.stride) : target_of(with, at, rows[i]);
        uint32_t row, slot = find_target(&listed, target, &row);
        if (slot != column.slot) column = frozen_column_in(with->world, slot, from, frozen_word);
        places[i] = column.words && (!column.holders || bit_at(column.holders, row)) ? column.words + row : NULL;
        strides[i] = column.stride;
        prefetch_bytes(places[i], 1);
    }
    uint32_t *ok = space_at(with, at->ok).words;
    const value_type type = at->variable->type;
    const bool is_word = type_words(type) == 1;
    bool all_read = true;
    for (uint32_t i = 0; i < count; i++) {
        ok[rows[i]] = places[i] != NULL;
        if (!places[i])
            all_read = false;
        else if (is_word)
            result.words[rows[i]] = *places[i];
        else
            copy_words(result.words + rows[i], result.stride, places[i], strides[i], used_words(type, places[i]));
    }
    return all_read;
}

/* False, with nothing read, unless every target is settled and has the variable. */
static bool read_settled(worker *with, const site *at, const owner_link *from, uint32_t frozen_word,
                         const uint16_t *rows, uint32_t count) {
    const directory_run among = with->world->directory.settled;
    if (!among.count || at->aim != AIM_AGENT || at->variable->type.capacity) return false;
    const frozen_column column = frozen_column_in(with->world, among.table, from, frozen_word);
    const space targets = space_at(with, at->target), result = space_at(with, at->result);
    const bool consecutive = are_consecutive(rows, count);
    if (!column.words || column.holders || !are_settled(among, targets, rows, count, consecutive)) return false;
    const uint32_t *agents = targets.words, offset = among.row - (uint32_t)among.agent;
    uint32_t *ok = space_at(with, at->ok).words;
    for (size_t word = 0; word < type_words(at->variable->type); word++) {
        const uint32_t *words = column.words + word * column.stride;
        uint32_t *to = result.words + word * result.stride;
        EACH_ROW(rows, count, consecutive, to[row] = words[agents[row] + offset]);
    }
    EACH_ROW(rows, count, consecutive, ok[row] = true);
    return true;
}

bool etho_read_frozen(worker *with, const site *at, const owner_link *from, uint32_t frozen_word, const uint16_t *rows,
                      uint32_t count) {
    if (read_settled(with, at, from, frozen_word, rows, count)) return true;
    bool all_read = true;
    for (uint32_t done = 0; done < count; done += READS_AT_ONCE)
        all_read &= read_some(with, at, from, frozen_word, rows + done, MIN(count - done, READS_AT_ONCE));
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
