/* Finds an agent's row from a reference. Pages are given up as they empty, so endless births need no more memory. */
#ifndef ETHO_RUN_DIRECTORY_H
#define ETHO_RUN_DIRECTORY_H

#include "run/key_map.h"

enum { PAGE_IDS = 512 };

/* Table 0 is the world's, which is never listed, so a zeroed entry is nobody's. */
typedef struct directory_entry {
    uint16_t table, row_low, row_high;
} directory_entry;

typedef struct directory_page {
    struct directory_page *next_spare;
    uint32_t used;
    directory_entry entries[PAGE_IDS];
} directory_page;

typedef struct directory {
    key_map pages;
    directory_page *spare;
} directory;

/* NULL if the agent is not listed. */
static inline directory_entry *directory_find(const directory *in, uint64_t agent) {
    directory_page *page = key_get(&in->pages, agent / PAGE_IDS);
    return page && page->entries[agent % PAGE_IDS].table ? &page->entries[agent % PAGE_IDS] : NULL;
}

static inline uint32_t entry_row(const directory_entry *entry) {
    return (uint32_t)entry->row_high << 16 | entry->row_low;
}

static inline directory_entry entry_for(uint16_t table, uint32_t row) {
    return (directory_entry){table, (uint16_t)row, (uint16_t)(row >> 16)};
}

directory_page *etho_directory_open_page(const etho_allocator *allocator, directory *in, uint64_t number);
void etho_directory_close_page(directory *in, uint64_t number);

/* Lists consecutive agents at consecutive rows. */
static inline bool directory_add(const etho_allocator *allocator, directory *to, uint64_t agent, uint16_t table,
                                 uint32_t row, uint32_t count) {
    while (count) {
        directory_page *page = key_get(&to->pages, agent / PAGE_IDS);
        if (!page) page = etho_directory_open_page(allocator, to, agent / PAGE_IDS);
        if (!page) return false;
        do {
            page->entries[agent++ % PAGE_IDS] = entry_for(table, row++);
            page->used++;
        } while (--count && agent % PAGE_IDS);
    }
    return true;
}

static inline void directory_remove(directory *from, uint64_t agent) {
    directory_page *page = key_get(&from->pages, agent / PAGE_IDS);
    page->entries[agent % PAGE_IDS].table = 0;
    if (!--page->used) etho_directory_close_page(from, agent / PAGE_IDS);
}

void etho_directory_free(const etho_allocator *allocator, directory *it);

#endif
