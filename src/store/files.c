/* Whole files. One that is replaced stays as it was until the new one is safely on the disk. */
#include "base/files.h"
#include "store/bytes.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

enum { READ_CHUNK = 1 << 16, SUFFIX_BYTES = 40, NAMES_TRIED = 100 };

#ifdef _WIN32
static unsigned long process_number(void) { return GetCurrentProcessId(); }
static bool reach_disk(FILE *stream) { return _commit(_fileno(stream)) == 0; }
static bool is_special(const char *path) { return !_stricmp(path, "NUL"); }
static void copy_permissions(const char *from, const char *to) { (void)from, (void)to; }
static const char *behind_links(const char *path, char *room) { return (void)room, path; }

static void discard(const char *path) {
    wchar_t wide[LONGEST_PATH];
    if (etho_wide_path(path, wide)) DeleteFileW(wide);
}

static bool replace(char *aside, const char *path) {
    wchar_t from[LONGEST_PATH], to[LONGEST_PATH];
    if (!etho_wide_path(aside, from) || !etho_wide_path(path, to)) return false;
    if (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return true;
    errno = EACCES;
    return false;
}
#else
#ifdef __wasi__ /* It has neither processes nor permissions. */
static unsigned long process_number(void) { return 0; }
static void copy_permissions(const char *from, const char *to) { (void)from, (void)to; }
static const char *behind_links(const char *path, char *room) { return (void)room, path; }
#else
static unsigned long process_number(void) { return (unsigned long)getpid(); }

/* Renaming onto a symbolic link would replace the link, and leave its file as it was. */
static const char *behind_links(const char *path, char room[LONGEST_PATH]) {
    _Static_assert(LONGEST_PATH >= PATH_MAX, "room for realpath");
    return realpath(path, room) ? room : path;
}

static void copy_permissions(const char *from, const char *to) {
    struct stat old;
    if (stat(from, &old) == 0) chmod(to, old.st_mode & 0777);
}
#endif

static void discard(const char *path) { remove(path); }

static bool reach_disk(FILE *stream) {
#ifdef F_FULLFSYNC /* On macOS, fsync stops at the drive's cache. */
    if (fcntl(fileno(stream), F_FULLFSYNC) != -1) return true;
#endif
    return fsync(fileno(stream)) == 0 || errno == EINVAL;
}

/* Renaming over a device or a pipe would destroy it. */
static bool is_special(const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && !S_ISREG(found.st_mode);
}

/* Overwrites `aside` with the name of its folder, which holds the renaming and so is flushed too, if it can be. */
static bool replace(char *aside, const char *path) {
    if (rename(aside, path) != 0) return false;
    char *slash = strrchr(aside, '/');
    if (slash) slash[1] = 0;
    int folder = open(slash ? aside : ".", O_RDONLY);
    if (folder < 0) return true;
    fsync(folder);
    close(folder);
    return true;
}
#endif

/* strerror is neither safe on threads nor free of the locale. */
static etho_status explain_errno(etho_reason *reason, const char *verb, const char *path, int number) {
    static const struct {
        int number;
        const char *words;
    } known[] = {{ENOENT, "no such file or folder"}, {ENOTDIR, "no such file or folder"},
                 {EACCES, "permission is denied"},   {EPERM, "permission is denied"},
                 {EROFS, "the disk is read-only"},   {EISDIR, "it is a folder"},
                 {ENOSPC, "the disk is full"},       {EFBIG, "the file would be too large"}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].number == number)
            return etho_explain(reason, ETHO_ERR_FILE, "cannot %s '%s': %s", verb, path, known[i].words);
    }
    return etho_explain(reason, ETHO_ERR_FILE, "cannot %s '%s': system error %d", verb, path, number);
}

/* These give 0, or the number of the error. */
static int last_error(void) { return errno ? errno : EIO; }

static int fill_and_close(FILE *stream, const void *bytes, size_t size) {
    if (!stream) return last_error();
    int error = fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0 && reach_disk(stream) ? 0 : last_error();
    return fclose(stream) == 0 || error ? error : last_error();
}

/* The name is a new one, so that two writers of one path do not meet. */
static int write_aside(char *aside, size_t capacity, const char *path, const void *bytes, size_t size) {
    FILE *stream = NULL;
    for (int tried = 0; !stream && tried < NAMES_TRIED; tried++) {
        snprintf(aside, capacity, "%s.%lu-%d.part", path, process_number(), tried);
        stream = etho_open_stream(aside, TO_CREATE);
        if (!stream && errno != EEXIST) break;
    }
    if (!stream) return last_error();
    copy_permissions(path, aside);
    int error = fill_and_close(stream, bytes, size);
    if (!error && !replace(aside, path)) error = last_error();
    if (error) discard(aside);
    return error;
}

etho_status etho_write_file(const etho_allocator *allocator, const char *path, const void *bytes, size_t size,
                            etho_reason *reason) {
    char room[LONGEST_PATH];
    const char *target = behind_links(path, room);
    size_t capacity = strlen(target) + SUFFIX_BYTES;
    char *aside = etho_allocate(allocator, capacity);
    if (!aside) return explain_status(reason, ETHO_ERR_MEMORY);
    int error = is_special(path) ? fill_and_close(etho_open_stream(path, TO_OVERWRITE), bytes, size)
                                 : write_aside(aside, capacity, target, bytes, size);
    etho_release(allocator, aside, capacity);
    return error ? explain_errno(reason, "write", path, error) : ETHO_OK;
}

etho_status etho_read_file(const char *path, const file_sort *sort, writer *into, etho_reason *reason) {
    FILE *stream = etho_open_stream(path, TO_READ);
    if (!stream) return explain_errno(reason, "read", path, last_error());
    for (unsigned char *room; (room = etho_put_room(into, READ_CHUNK)) != NULL;) {
        size_t got = fread(room, 1, READ_CHUNK, stream);
        into->bytes.count -= READ_CHUNK - got;
        if (got < READ_CHUNK || memcmp(into->bytes.items, sort->magic, strlen(sort->magic)) != 0) break;
    }
    int error = ferror(stream) ? last_error() : 0;
    fclose(stream);
    if (error) return explain_errno(reason, "read", path, error);
    return into->failed ? explain_status(reason, ETHO_ERR_MEMORY) : ETHO_OK;
}
