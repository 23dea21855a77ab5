#include "run/directory.h"

directory_page *etho_directory_open_page(const etho_allocator *allocator, directory *in, uint64_t number) {
    if (!in->spare) in->spare = etho_allocate_zeroed(allocator, sizeof *in->spare);
    directory_page *page = in->spare;
    if (!page || !etho_key_put(allocator, &in->pages, number, page)) return NULL;
    in->spare = page->next_spare;
    return page;
}

void etho_directory_close_page(directory *in, uint64_t number) {
    directory_page *page = key_get(&in->pages, number);
    etho_key_put(NULL, &in->pages, number, NULL);
    page->next_spare = in->spare;
    in->spare = page;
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
