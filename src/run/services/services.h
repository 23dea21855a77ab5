/* What code can ask of its world: a function for each service of program/site.h. */
#ifndef ETHO_RUN_SERVICES_H
#define ETHO_RUN_SERVICES_H

#include "run/world.h"

typedef void service_function(worker *with, const site *at, const uint16_t *rows, uint32_t count);

service_function etho_serve_log, etho_serve_format, etho_serve_literal;
service_function etho_serve_text_order, etho_serve_text_number, etho_serve_text_length;
service_function etho_serve_self, etho_serve_live, etho_serve_read, etho_serve_is, etho_serve_has, etho_serve_heard;
service_function etho_serve_field, etho_serve_write, etho_serve_fill;
service_function etho_serve_tally, etho_serve_find, etho_serve_next, etho_serve_draw;
service_function etho_serve_queued, etho_serve_host, etho_serve_probe;

/* The runner's `serve`. */
void etho_serve(runner *in, const site *at, const uint16_t *rows, uint32_t count);

/* A value's columns, from the first row of the window. */
static inline space space_at(const worker *in, place at) {
    return (space){column_at(&in->runner, at, 0), in->runner.spaces[at.space].stride};
}

/* Services often get a whole window, for which their loops can be vector code. */
static inline bool are_consecutive(const uint16_t *rows, size_t count) {
    if (!count || (size_t)(rows[count - 1] - rows[0]) != count - 1) return false;
    uint16_t gaps = 0;
    for (size_t i = 1; i < count; i++) gaps |= (uint16_t)(rows[i] - rows[i - 1] - 1);
    return !gaps;
}

/* Runs the statement with `i` and `row` for each of the rows, in one loop for consecutive rows and another for any. */
#define EACH_ROW(rows, count, consecutive, ...)                                                            \
    do {                                                                                                   \
        if (consecutive)                                                                                   \
            for (size_t i = 0, row = (rows)[0], end_ = (count); i < end_; i++, row++) __VA_ARGS__;         \
        else                                                                                               \
            for (size_t i = 0, row, end_ = (count); i < end_ && (row = (rows)[i], true); i++) __VA_ARGS__; \
    } while (0)

/* The reference that a site aims at, in the form that `locate` takes. */
static inline uint64_t target_of(const worker *in, const site *at, uint32_t row) {
    if (at->aim == AIM_SELF) return as_target(worker_agent(in, row));
    if (at->aim != AIM_AGENT) return THE_WORLD;
    space target = space_at(in, at->target);
    return read_wide(target.words + row, target.stride);
}

/* Does SERVE_READ from the frozen copy at that word, and reports no fault. False if any row failed. */
bool etho_read_frozen(worker *with, const site *at, const owner_link *from, uint32_t frozen_word, const uint16_t *rows,
                      uint32_t count);

/* The pieces of a text, as one row has them. It stops after MAX_TEXT_BYTES. */
struct printer;
void etho_print_pieces(struct printer *to, worker *with, const site *at, uint32_t row);

/* Writes the arguments of rows into payloads that lie `step` words apart. */
void etho_pack_arguments(const worker *with, const site_link *link, const uint16_t *rows, uint32_t count,
                         uint32_t *payloads, size_t step);

/* Sorts a box, and turns the records that pass a limit on queued bytes into faults. */
void etho_box_limit(worker *with, box *it);
/* Drops some of them from a box that is still being filled. No later etho_box_limit can tell. */
void etho_box_trim(worker *with, box *it);

/* A batch goes into a box in pieces of this many rows, between which the box may be trimmed. */
static inline uint32_t rows_at_once(uint32_t count, uint32_t words_each) {
    enum { WORDS_AT_ONCE = 1 << 18 };
    return (uint64_t)count * words_each <= WORDS_AT_ONCE ? count : 1 + WORDS_AT_ONCE / words_each;
}

static inline void box_keep_bounded(worker *with, box *it) {
    uint64_t usual = MAX(it->kept_bytes, with->world->base->limits.queue_bytes);
    if (box_bytes(it) > usual + (it->kept_bytes ? usual / 2 : usual / 8)) etho_box_trim(with, it);
}

typedef void box_filler(worker *with, const site_link *link, const uint16_t *rows, uint32_t count);
/* Passes rows on to `fill`, but for those that the box is known to have no room for, which are faults. */
void etho_box_offer(worker *with, const box *to, const site_link *link, const uint16_t *rows, uint32_t count,
                    box_filler *fill);

#endif
