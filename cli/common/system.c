#include "common/system.h"

#include <dirent.h>
#include <errno.h>
#include <etho/program.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>
#define SEPARATORS "/\\"
#else
#define SEPARATORS "/"
#endif

#ifdef _WIN32
static UINT earlier_input_page, earlier_output_page;

static HANDLE handle_of(channel which) {
    static const DWORD names[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return GetStdHandle(names[which]);
}

/* isatty would take NUL for one. */
bool system_is_terminal(channel which) { return GetConsoleMode(handle_of(which), &(DWORD){0}); }

/* The console outlives the program. */
static void restore_code_pages(void) {
    SetConsoleCP(earlier_input_page);
    SetConsoleOutputCP(earlier_output_page);
}

void system_prepare_terminal(void) {
    earlier_input_page = GetConsoleCP();
    earlier_output_page = GetConsoleOutputCP();
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_code_pages);
    DWORD mode;
    if (GetConsoleMode(handle_of(STANDARD_ERROR), &mode))
        SetConsoleMode(handle_of(STANDARD_ERROR), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}
#else
bool system_is_terminal(channel which) { return isatty((int)which) != 0; }
void system_prepare_terminal(void) {}
#endif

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

void system_sleep(double seconds) {
    if (seconds <= 0) return;
#ifdef _WIN32
    Sleep((DWORD)(seconds * 1000));
#else
    time_t whole = (time_t)seconds;
    struct timespec length = {whole, (long)((seconds - (double)whole) * 1e9)};
    nanosleep(&length, NULL);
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

bool system_is_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

bool system_is_same_file(const char *one, const char *other) {
#ifdef _WIN32 /* Its stat does not number files. */
    char a[MAX_PATH], b[MAX_PATH];
    return _fullpath(a, one, sizeof a) && _fullpath(b, other, sizeof b) && lstrcmpiA(a, b) == 0;
#else
    struct stat a, b;
    if (strcmp(one, other) == 0) return true;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_ino && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
#endif
}

size_t system_folder_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && !strchr(SEPARATORS, path[length - 1])) length--;
    return length;
}

uint64_t system_file_stamp(const char *path) {
#ifdef _WIN32 /* Its stat counts whole seconds. */
    WIN32_FILE_ATTRIBUTE_DATA info;
    if (!GetFileAttributesExA(path, GetFileExInfoStandard, &info)) return 0;
    const uint64_t parts[] = {info.nFileSizeLow, info.ftLastWriteTime.dwHighDateTime,
                              info.ftLastWriteTime.dwLowDateTime};
#else
    struct stat info;
    if (stat(path, &info) != 0) return 0;
#ifdef __APPLE__
    struct timespec changed = info.st_ctimespec;
#else
    struct timespec changed = info.st_ctim;
#endif
    const uint64_t parts[] = {info.st_ino, (uint64_t)info.st_size, (uint64_t)changed.tv_sec, (uint64_t)changed.tv_nsec};
#endif
    return hash_of_bytes(parts, sizeof parts);
}

int system_check_writable(const char *path) {
    if (system_is_folder(path)) return EISDIR;
    if (access(path, F_OK) == 0) return access(path, W_OK) == 0 ? 0 : errno;
    text folder = {0};
    text_add(&folder, path, system_folder_length(path));
    text_add_char(&folder, '.');
    int error = access(folder.items, W_OK) == 0 ? 0 : errno;
    free(folder.items);
    return error;
}

int system_read_file(const char *path, text *content) {
    FILE *file = fopen(path, "rb");
    if (!file) return errno;
    char block[1 << 14];
    size_t most = etho_compile_def_default().max_source_bytes;
    for (size_t length = sizeof block; length == sizeof block && content->count <= most;) {
        length = fread(block, 1, sizeof block, file);
        text_add(content, block, length);
    }
    int error = ferror(file) ? errno : 0;
    fclose(file);
    return error;
}

static bool ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(string + length - suffix_length, suffix) == 0;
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

bool system_feed(const char *command, const text *input) {
#ifdef __wasi__
    return (void)command, (void)input, false;
#else
    FILE *pipe = popen(command, "w"); /* NOLINT(cert-env33-c): callers pass a fixed command */
    if (!pipe) return false;
    bool is_fed = fwrite(input->items, 1, input->count, pipe) == input->count;
    return pclose(pipe) == 0 && is_fed;
#endif
}
