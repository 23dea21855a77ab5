#include "run/directory.h"

static directory_page *open_page(const etho_allocator *allocator, directory *in, uint64_t number) {
    directory_page *page = key_get(&in->pages, number);
    if (page) return page;
    if (!in->spare) in->spare = etho_allocate_zeroed(allocator, sizeof *page);
    page = in->spare;
    if (!page || !etho_key_put(allocator, &in->pages, number, page)) return NULL;
    in->spare = page->next_spare;
    return page;
}

bool etho_directory_add(const etho_allocator *allocator, directory *to, uint64_t agent, uint16_t table, uint32_t row,
                        uint32_t count) {
    while (count) {
        directory_page *page = open_page(allocator, to, agent / PAGE_IDS);
        if (!page) return false;
        uint32_t first = agent % PAGE_IDS, here = MIN(count, PAGE_IDS - first);
        for (uint32_t i = 0; i < here; i++) page->entries[first + i] = entry_for(table, row + i);
        page->used += here;
        agent += here;
        row += here;
        count -= here;
    }
    return true;
}

void etho_directory_remove(directory *from, uint64_t agent) {
    directory_page *page = key_get(&from->pages, agent / PAGE_IDS);
    page->entries[agent % PAGE_IDS].table = 0;
    if (--page->used) return;
    etho_key_put(NULL, &from->pages, agent / PAGE_IDS, NULL);
    page->next_spare = from->spare;
    from->spare = page;
}

void etho_directory_free(const etho_allocator *allocator, directory *it) {
    for (uint32_t i = 0; i < it->pages.capacity; i++) {
        etho_release(allocator, it->pages.slots[i].value, sizeof(directory_page));
    }
    etho_key_map_free(allocator, &it->pages);
    while (it->spare) {
        directory_page *page = it->spare;
        it->spare = page->next_spare;
        etho_release(allocator, page, sizeof *page);
    }
}
