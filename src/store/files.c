/* Whole files. One that is replaced stays as it was until the new one is safely on the disk. */
#include "base/files.h"
#include "etho/assist.h"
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

enum { READ_CHUNK = 1 << 16, SUFFIX_BYTES = 40, LONGEST_STEM = 200, NAMES_TRIED = 100 };

/* Paths start from the descriptor `folder`, where the system has such. */
#ifdef _WIN32
enum { WORKING_FOLDER };
#define SEPARATORS "/\\"

static unsigned long process_number(void) { return GetCurrentProcessId(); }
static bool reach_disk(FILE *stream) { return _commit(_fileno(stream)) == 0; }
static bool is_special(const char *path) { return !_stricmp(path, "NUL"); }
static void copy_permissions(int folder, const char *from, FILE *to) { (void)folder, (void)from, (void)to; }
static const char *behind_links(const char *path, char *room) { return (void)room, path; }
static FILE *create(int folder, const char *path) { return (void)folder, etho_open_stream(path, TO_CREATE); }

static void discard(int folder, const char *path) {
    wchar_t wide[LONGEST_PATH];
    (void)folder;
    if (etho_wide_path(path, wide)) DeleteFileW(wide);
}

static bool replace(int folder, char *aside, const char *path) {
    wchar_t from[LONGEST_PATH], to[LONGEST_PATH];
    (void)folder;
    if (!etho_wide_path(aside, from) || !etho_wide_path(path, to)) return false;
    if (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return true;
    errno = EACCES;
    return false;
}
#else
enum { WORKING_FOLDER = AT_FDCWD };
#define SEPARATORS "/"

#ifdef __wasi__ /* It has neither processes nor permissions. */
static unsigned long process_number(void) { return 0; }
static void copy_permissions(int folder, const char *from, FILE *to) { (void)folder, (void)from, (void)to; }
static const char *behind_links(const char *path, char *room) { return (void)room, path; }
#else
static unsigned long process_number(void) { return (unsigned long)getpid(); }

/* Renaming onto a symbolic link would replace the link, and leave its file as it was. */
static const char *behind_links(const char *path, char room[LONGEST_PATH]) {
    _Static_assert(LONGEST_PATH >= PATH_MAX, "room for realpath");
    return realpath(path, room) ? room : path;
}

static void copy_permissions(int folder, const char *from, FILE *to) {
    struct stat old;
    if (fstatat(folder, from, &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode))
        fchmod(fileno(to), old.st_mode & 0777);
}
#endif

static void discard(int folder, const char *path) { unlinkat(folder, path, 0); }

static FILE *create(int folder, const char *path) {
    int file = openat(folder, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    FILE *stream = file < 0 ? NULL : fdopen(file, "wb");
    if (file < 0 || stream) return stream;
    close(file);
    discard(folder, path);
    return NULL;
}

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
static bool replace(int folder, char *aside, const char *path) {
    if (renameat(folder, aside, folder, path) != 0) return false;
    char *slash = strrchr(aside, '/');
    if (slash) slash[1] = 0;
    int holder = openat(folder, slash ? aside : ".", O_RDONLY | O_CLOEXEC);
    if (holder < 0) return true;
    fsync(holder);
    close(holder);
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

/* How much of a path can take a suffix, without its last part growing too long or ending within a character. */
static int stem_length(const char *path) {
    size_t length = strlen(path), last_part = length;
    while (last_part && !strchr(SEPARATORS, path[last_part - 1])) last_part--;
    length = MIN(length, last_part + LONGEST_STEM);
    while (length > last_part && (path[length] & 0xC0) == 0x80) length--;
    return (int)length;
}

/* The name is a new one, so that two writers of one path do not meet. */
static FILE *create_aside(int folder, const char *path, char aside[LONGEST_PATH + SUFFIX_BYTES]) {
    FILE *stream = NULL;
    for (int tried = 0; !stream && tried < NAMES_TRIED; tried++) {
        snprintf(aside, LONGEST_PATH + SUFFIX_BYTES, "%.*s.%lu-%d.part", stem_length(path), path, process_number(),
                 tried);
        stream = create(folder, aside);
        if (!stream && errno != EEXIST) break;
    }
    return stream;
}

int etho_replace_file(int folder, const char *name, const void *bytes, size_t size, etho_veto *veto, void *context) {
    char aside[LONGEST_PATH + SUFFIX_BYTES];
    if (!name || (!bytes && size)) return EINVAL;
    if (strlen(name) >= LONGEST_PATH) return ENAMETOOLONG;
    FILE *stream = create_aside(folder, name, aside);
    if (!stream) return last_error();
    copy_permissions(folder, name, stream);
    int error = fill_and_close(stream, bytes ? bytes : "", size);
    if (!error && veto) error = veto(context);
    if (!error && !replace(folder, aside, name)) error = last_error();
    if (error) discard(folder, aside);
    return error;
}

etho_status etho_write_file(const char *path, const void *bytes, size_t size, etho_reason *reason) {
    char room[LONGEST_PATH];
    int error = is_special(path) ? fill_and_close(etho_open_stream(path, TO_OVERWRITE), bytes, size)
                                 : etho_replace_file(WORKING_FOLDER, behind_links(path, room), bytes, size, NULL, NULL);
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
