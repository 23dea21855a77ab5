/* Finds an agent's row from a reference. Pages are given up as they empty, so endless births need no more memory. */
#ifndef ETHO_RUN_DIRECTORY_H
#define ETHO_RUN_DIRECTORY_H

#include "run/storage/key_map.h"

enum { PAGE_IDS = 512 };

/* Table 0 is the world's, which is never listed, so a zeroed entry is nobody's. */
typedef struct directory_entry {
    uint16_t table, row_low, row_high;
} directory_entry;

typedef struct directory_page {
    struct directory_page *next_spare;
    uint32_t used;
    /* The first entry, if the others follow it row by row; else the table is 0. So a crowd that was born together is
     * found without the cache miss of reading an entry. */
    uint32_t straight_table, straight_row;
    directory_entry entries[PAGE_IDS];
} directory_page;

/* Consecutive agents at consecutive rows. */
typedef struct directory_run {
    uint64_t agent;
    uint32_t count, row, table;
} directory_run;

typedef struct directory {
    /* The longest run that has not moved since it was listed, which is found without its pages; and the latest, which
     * may outgrow it. */
    directory_run settled, newest;
    key_map pages;
    /* A page for each remainder of its number. Ids are given out in order, so few pages need the hash map. */
    key_slot *front;
    uint32_t front_size;
    directory_page *spare;
} directory;

static inline key_slot *front_slot(const directory *in, uint64_t number) {
    return &in->front[number & (in->front_size - 1)];
}

/* NULL if nobody on the agent's page is listed. */
static inline directory_page *page_of(const directory *in, uint64_t agent) {
    if (!in->front) return NULL;
    const key_slot *likely = front_slot(in, agent / PAGE_IDS);
    return likely->key == agent / PAGE_IDS && likely->value ? likely->value : key_get(&in->pages, agent / PAGE_IDS);
}

/* NULL if the agent is not listed. */
static inline directory_entry *directory_find(const directory *in, uint64_t agent) {
    directory_page *page = page_of(in, agent);
    return page && page->entries[agent % PAGE_IDS].table ? &page->entries[agent % PAGE_IDS] : NULL;
}

static inline uint32_t entry_row(const directory_entry *entry) {
    return (uint32_t)entry->row_high << 16 | entry->row_low;
}

static inline directory_entry entry_for(uint16_t table, uint32_t row) {
    return (directory_entry){table, (uint16_t)row, (uint16_t)(row >> 16)};
}

/* Returns the slot of the agent's table, and sets its row; or returns 0 if it is not listed. */
static inline uint32_t directory_read(const directory *in, uint64_t agent, uint32_t *row) {
    if (agent - in->settled.agent < in->settled.count) {
        *row = in->settled.row + (uint32_t)(agent - in->settled.agent);
        return in->settled.table;
    }
    const directory_page *page = page_of(in, agent);
    if (!page) return 0;
    if (page->straight_table) {
        *row = page->straight_row + agent % PAGE_IDS;
        return page->straight_table;
    }
    const directory_entry *entry = &page->entries[agent % PAGE_IDS];
    *row = entry_row(entry);
    return entry->table;
}

/* The world as the target of a message. */
#define THE_WORLD UINT64_MAX
#define NO_TABLE (UINT16_MAX + 1u)

/* Returns the slot of the table, or NO_TABLE. */
static inline uint32_t find_target(const directory *in, uint64_t target, uint32_t *row) {
    uint32_t slot = directory_read(in, target, row);
    if (slot) return slot;
    *row = 0;
    return target == THE_WORLD ? 0 : NO_TABLE;
}

/* Must come before rows of that table move or are unlisted. */
static inline void directory_disturb(directory *it, uint32_t table) {
    if (it->settled.table == table) it->settled = (directory_run){0};
    if (it->newest.table == table) it->newest = (directory_run){0};
}

static inline void note_run(directory *in, directory_run added) {
    directory_run *last = &in->newest;
    if (last->table == added.table && last->agent + last->count == added.agent && last->row + last->count == added.row)
        last->count += added.count;
    else
        *last = added;
    if (last->count > in->settled.count) in->settled = *last;
}

/* Must follow any change to the entries of a page that may be full. */
void etho_directory_review(directory_page *page);
directory_page *etho_directory_open_page(const etho_allocator *allocator, directory *in, uint64_t number);

/* Lists consecutive agents at consecutive rows. */
static inline bool directory_add(const etho_allocator *allocator, directory *to, uint64_t agent, uint16_t table,
                                 uint32_t row, uint32_t count) {
    const directory_run all = {agent, count, row, table};
    while (count) {
        directory_page *page = page_of(to, agent);
        if (!page) page = etho_directory_open_page(allocator, to, agent / PAGE_IDS);
        if (!page) return false;
        uint32_t first = agent % PAGE_IDS, added = MIN(count, PAGE_IDS - first);
        for (uint32_t i = 0; i < added; i++) page->entries[first + i] = entry_for(table, row++);
        page->used += added;
        if (page->used == PAGE_IDS) etho_directory_review(page);
        agent += added;
        count -= added;
    }
    note_run(to, all);
    return true;
}

/* Fastest for agents in order of id. */
void etho_directory_remove(directory *from, const uint64_t *agents, size_t count);
void etho_directory_free(const etho_allocator *allocator, directory *it);

#endif
