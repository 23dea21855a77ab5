#include "run/storage/directory.h"

static bool fit_front(const etho_allocator *allocator, directory *in) {
    uint32_t size = MAX(in->pages.capacity, 1);
    if (size == in->front_size) return true;
    key_slot *front = etho_allocate_zeroed(allocator, size * sizeof *front);
    if (!front) return false;
    etho_release(allocator, in->front, in->front_size * sizeof *front);
    in->front = front;
    in->front_size = size;
    for (uint32_t i = 0; i < in->pages.capacity; i++) {
        if (in->pages.slots[i].value) *front_slot(in, in->pages.slots[i].key) = in->pages.slots[i];
    }
    return true;
}

directory_page *etho_directory_open_page(const etho_allocator *allocator, directory *in, uint64_t number) {
    if (!in->spare) in->spare = etho_allocate_zeroed(allocator, sizeof *in->spare);
    directory_page *page = in->spare;
    if (!page || !fit_front(allocator, in) || !etho_key_put(allocator, &in->pages, number, page)) return NULL;
    in->spare = page->next_spare;
    *front_slot(in, number) = (key_slot){number, page};
    return page;
}

void etho_directory_review(directory_page *page) {
    const directory_entry *entries = page->entries;
    uint32_t count = 0;
    while (page->used == PAGE_IDS && count < PAGE_IDS && entries[count].table == entries->table &&
           entry_row(&entries[count]) == entry_row(entries) + count) {
        count++;
    }
    page->straight_table = count == PAGE_IDS ? entries->table : 0;
    page->straight_row = entry_row(entries);
}

static void close_page(directory *in, directory_page *page, uint64_t number) {
    etho_key_put(NULL, &in->pages, number, NULL);
    if (front_slot(in, number)->value == page) front_slot(in, number)->value = NULL;
    page->next_spare = in->spare;
    in->spare = page;
}

void etho_directory_remove(directory *from, const uint64_t *agents, size_t count) {
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        uint64_t number = agents[begin] / PAGE_IDS;
        directory_page *page = page_of(from, agents[begin]);
        for (; end < count && agents[end] / PAGE_IDS == number; end++) page->entries[agents[end] % PAGE_IDS].table = 0;
        page->straight_table = 0;
        page->used -= (uint32_t)(end - begin);
        if (!page->used) close_page(from, page, number);
    }
}

void etho_directory_free(const etho_allocator *allocator, directory *it) {
    for (uint32_t i = 0; i < it->pages.capacity; i++) {
        etho_release(allocator, it->pages.slots[i].value, sizeof(directory_page));
    }
    etho_release(allocator, it->front, it->front_size * sizeof *it->front);
    etho_key_map_free(allocator, &it->pages);
    while (it->spare) {
        directory_page *page = it->spare;
        it->spare = page->next_spare;
        etho_release(allocator, page, sizeof *page);
    }
}
