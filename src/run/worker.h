/* A thread's share of a world: its runner, the window that it is working on, and what its agents have queued. */
#ifndef ETHO_RUN_WORKER_H
#define ETHO_RUN_WORKER_H

#include "run/settle/box.h"
#include "run/storage/table.h"

/* A message on its way to a row of a window. */
typedef struct letter {
    uint32_t record, payload; /* The latter repeats the record's `at`, so that most events never need the record. */
    uint32_t action;          /* A record with the same action. Letters that name the same one can form a batch. */
    uint16_t row, wave;
} letter;
/* In place of a row. WORLD_CHANGES stands for `payload` consecutive messages that all change the world. */
enum { EVERY_ROW = UINT16_MAX, WORLD_CHANGES = UINT16_MAX - 1 };

/* What a worker keeps for each row of a window. */
typedef struct row_notes {
    const record **record; /* The message being carried out. */
    uint64_t *mask;
    uint32_t *letter_count; /* All zero between uses. */
    uint16_t *batch, *chosen;
    uint32_t capacity;
} row_notes;

typedef struct worker {
    runner runner; /* First, so that a service can get from it to the worker. */
    etho_world *world;
    unit *unit; /* Whose code is running. */
    table *table;
    uint32_t first, rows;
    const routine *bound; /* Its spaces are set for this window. */
    /* The first worker's boxes are the world's: the others' are emptied into them after every parallel run. */
    box queued, lines, heard, spare;
    uint64_t lines_written;
    row_notes notes;
    ARRAY(letter) waves;
    ARRAY(uint32_t) wave_starts;
    ARRAY(uint64_t) unit_bytes;
    ARRAY(uint64_t) found;         /* The agents that this window's searches have found. */
    struct searcher *searcher;     /* NULL until it is needed. */
    struct kept_calls *kept_calls; /* The same. */
    char apart[64];                /* Keeps workers out of each other's cache lines. */
} worker;

/* A window of a table, and its part of a list. */
typedef struct job {
    table *table;
    uint32_t first, rows, begin, end;
} job;

typedef void job_function(worker *with, const job *todo);

static inline void worker_move(worker *it, table *to, uint32_t first, uint32_t rows) {
    it->table = to;
    it->first = first;
    it->rows = rows;
    it->bound = NULL;
    it->runner.next_window = 0;
    it->found.count = 0;
}

/* After a move: the window of the same table that the worker will take next. */
static inline void worker_expect(worker *it, uint32_t first) {
    if (it->table->count > CACHED_ROWS && first < it->table->count) it->runner.next_window = first - it->first;
}

static inline uint64_t worker_agent(const worker *at, uint32_t row) { return agent_at(at->table, at->first + row); }

/* Makes room for the world's programs and its largest table. */
bool etho_workers_fit(etho_world *world);
void etho_worker_free(worker *it);
/* Runs the world's `jobs`, on all threads if they are `worth_threads`. */
void etho_run_jobs(etho_world *world, job_function *function, bool worth_threads);

/* Sets the spaces of a routine of `member`, for the worker's window. */
void etho_bind(worker *it, const segment *member, const routine *code);
/* Accepts NULL for the code, and no rows. */
void etho_run_member(worker *it, const segment *member, const routine *code, const uint16_t *rows, uint32_t count);
/* For the rows of the window in a mask, or all for NULL. It may overwrite the mask in the worker's notes. */
void etho_run_member_mask(worker *it, const segment *member, const routine *code, const uint64_t *mask);
/* Runs just that code, even if the world is being watched. */
void etho_run_listed(worker *it, const segment *member, const routine *code, const uint16_t *rows, uint32_t count);

/* Copies the rows whose bit in the table's `bits` is `wanted`, and returns how many. `to` may be `rows`. */
static inline uint32_t select_rows(const worker *at, const uint64_t *bits, bool wanted, const uint16_t *rows,
                                   uint32_t count, uint16_t *to) {
    uint32_t kept = 0;
    bits += at->first / 64;
    for (uint32_t i = 0; i < count; i++) {
        uint16_t row = rows[i];
        to[kept] = row;
        kept += bit_at(bits, row) == wanted;
    }
    return kept;
}

#endif
