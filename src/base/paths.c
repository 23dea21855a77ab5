#include "base/paths.h"

#include <string.h>

static bool is_separator(char character) { return character == '/' || character == '\\'; }

bool etho_path_is_absolute(const char *path) { return is_separator(path[0]) || (path[0] && path[1] == ':'); }

size_t etho_folder_length(const char *path, size_t length) {
    while (length && !is_separator(path[length - 1])) length--;
    return length;
}

const char *etho_normal_path(arena *memory, const char *path) {
    char *normal = etho_arena_take(memory, strlen(path) + 2);
    if (!normal) return NULL;
    size_t length = 0, folders = 0;
    while (is_separator(path[length]) && length < 2) normal[length++] = '/';
    size_t root = length;
    while (*path) {
        size_t part = strcspn(path, "/\\");
        bool goes_up = part == 2 && path[0] == '.' && path[1] == '.';
        if (goes_up && folders) {
            while (length > root && normal[--length] != '/') continue;
            folders--;
        } else if (part > 1 || (part == 1 && path[0] != '.')) {
            if (length > root) normal[length++] = '/';
            memcpy(normal + length, path, part);
            length += part;
            folders += !goes_up;
        }
        path += part + (path[part] != 0);
    }
    normal[length] = 0;
    return normal;
}
