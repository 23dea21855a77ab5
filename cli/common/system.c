#include "common/system.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted, interrupted_at;

bool system_is_terminal(channel which) { return isatty((int)which) != 0; }

int system_write(channel to, const char *bytes, size_t length) {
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
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void set_handler(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void system_survive_closed_pipes(void) { set_handler(SIGPIPE, SIG_IGN); }

/* Tools such as `timeout` send the signal twice at once, so only a later one means that the user has given up. */
static void on_interrupt(int number) {
    sig_atomic_t now = (sig_atomic_t)system_seconds();
    if (!interrupted) {
        interrupted_at = now;
        interrupted = 1;
    } else if (now - interrupted_at > 1) {
        set_handler(number, SIG_DFL);
        raise(number);
    }
}

void system_catch_interrupt(void) { set_handler(SIGINT, on_interrupt); }

bool system_interrupted(void) { return interrupted != 0; }

bool system_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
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
        struct stat info;
        if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode))
            error = system_find_files(path, suffix, paths, memory);
        else if (ends_with(path, suffix))
            PUSH(*paths, path);
    }
    closedir(entries);
    return error;
}
