#include "common/system.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#endif

bool system_is_terminal(channel which) { return isatty((int)which) != 0; }

int system_write(channel to, const char *bytes, size_t length) {
#ifdef _WIN32
    _setmode((int)to, _O_BINARY); /* The same bytes as everywhere else, with no carriage returns. */
#endif
    while (length > 0) {
        ssize_t written = write((int)to, bytes, length);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return errno;
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

double system_seconds(void) {
#ifdef _WIN32
    LARGE_INTEGER count, per_second;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&per_second);
    return (double)count.QuadPart / (double)per_second.QuadPart;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#endif
}

bool system_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static bool is_folder_and_no_link(const char *path) {
#ifdef _WIN32
    DWORD kind = GetFileAttributesA(path) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT);
    return kind == FILE_ATTRIBUTE_DIRECTORY;
#else
    struct stat info;
    return lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
#endif
}

static bool ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

int system_find_files(const char *folder, const char *suffix, word_list *paths, pool *memory) {
    DIR *entries = opendir(folder);
    if (!entries) return errno;
    int error = 0;
    for (const struct dirent *entry; !error && (entry = readdir(entries));) {
        if (entry->d_name[0] == '.') continue;
        text joined = {0};
        text_print(&joined, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", entry->d_name);
        const char *path = pool_adopt(memory, joined.items);
        if (is_folder_and_no_link(path))
            error = system_find_files(path, suffix, paths, memory);
        else if (ends_with(path, suffix))
            PUSH(*paths, path);
    }
    closedir(entries);
    return error;
}
