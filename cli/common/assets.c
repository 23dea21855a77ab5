#include "common/assets.h"

#include "common/system.h"

#include <stdlib.h>

const char *find_asset(const char *program_path, const char *subfolder, const char *name, const char *const *endings,
                       pool *memory) {
    const char *places[] = {"", subfolder};
    text path = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (const char *const *ending = endings; *ending; ending++) {
            text_clear(&path);
            text_add(&path, program_path, system_folder_length(program_path));
            text_print(&path, "%s%s%s%s", places[i], *places[i] ? "/" : "", name, *ending);
            if (system_is_file(path.items)) return pool_adopt(memory, path.items);
        }
    }
    free(path.items);
    return NULL;
}
