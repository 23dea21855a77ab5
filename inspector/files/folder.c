#include "files/folder.h"

#include <errno.h>
#include <etho/assist.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILE_BYTES = 8 << 20 };

uint64_t etho_content_version(etho_content content) {
    uint64_t hash = 0xCBF29CE484222325u;
    for (size_t i = 0; i < content.size; i++) hash = (hash ^ (unsigned char)content.bytes[i]) * 0x100000001B3u;
    return !content.bytes ? 0 : hash ? hash : 1;
}

const char *etho_folder_trouble(int error) {
    switch (error) {
    case EXDEV: return "it is outside the program's folder";
    case ELOOP: return "it is reached through a link";
    case EFBIG: return "it is larger than the limit of 8 MiB";
    case EINVAL: return "it is not a plain file";
    default: return strerror(error);
    }
}

/* Each part of `path` is added after a slash, and `..` takes the last away. */
static size_t follow(char *whole, size_t length, const char *path) {
    while (*path) {
        size_t part = strcspn(path, "/");
        if (part == 2 && strncmp(path, "..", part) == 0) {
            while (length > 0 && whole[--length] != '/') continue;
        } else if (part > 1 || (part == 1 && *path != '.')) {
            whole[length++] = '/';
            memcpy(whole + length, path, part);
            length += part;
        }
        path += part + (path[part] == '/');
    }
    return length;
}

char *etho_folder_resolve(const etho_folder *folder, const char *name) {
    char *whole = malloc(strlen(folder->start) + strlen(name) + sizeof "///");
    if (whole) whole[follow(whole, *name == '/' ? 0 : follow(whole, 0, folder->start), name)] = '\0';
    return whole;
}

int etho_folder_open(etho_folder *folder, const char *path) {
    *folder = (etho_folder){.descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (folder->descriptor < 0) return errno;
    folder->start = getcwd(NULL, 0);
    if (!folder->start) return errno;
    folder->path = etho_folder_resolve(folder, path);
    if (!folder->path) return ENOMEM;
    memcpy(folder->path + strlen(folder->path), "/", sizeof "/");
    return 0;
}

void etho_folder_close(etho_folder *folder) {
    if (folder->descriptor >= 0) close(folder->descriptor);
    free(folder->start);
    free(folder->path);
}

/* A file's own folder, held open so that no part of the way can be swapped for a link meanwhile. */
typedef struct place {
    int parent;
    char *whole, *leaf;
} place;

static int enter(place *at, const char *part) {
    struct stat info;
    int inner = openat(at->parent, part, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
        error = inner < 0 ? errno : 0;
    if (error && fstatat(at->parent, part, &info, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(info.st_mode)) error = ELOOP;
    close(at->parent);
    at->parent = inner;
    return error;
}

/* Leave it whatever this returns. */
static int go_to(const etho_folder *folder, const char *name, place *at) {
    *at = (place){.parent = -1, .whole = etho_folder_resolve(folder, name)};
    if (!at->whole) return ENOMEM;
    if (strncmp(at->whole, folder->path, strlen(folder->path)) != 0) return EXDEV;
    at->parent = fcntl(folder->descriptor, F_DUPFD_CLOEXEC, 0);
    int error = at->parent < 0 ? errno : 0;
    at->leaf = at->whole + strlen(folder->path);
    for (char *slash; !error && (slash = strchr(at->leaf, '/')) != NULL; at->leaf = slash + 1) {
        *slash = '\0';
        error = enter(at, at->leaf);
    }
    return error;
}

static void leave(place *at) {
    if (at->parent >= 0) close(at->parent);
    free(at->whole);
}

static int read_whole(int file, etho_content *content) {
    struct stat info;
    if (fstat(file, &info) != 0) return errno;
    if (!S_ISREG(info.st_mode)) return EINVAL;
    if (info.st_size > MOST_FILE_BYTES) return EFBIG;
    char *bytes = malloc((size_t)info.st_size + 1);
    if (!bytes) return ENOMEM;
    size_t size = 0;
    ssize_t more;
    while ((more = read(file, bytes + size, (size_t)info.st_size - size)) > 0) size += (size_t)more;
    int error = more < 0 ? errno : 0;
    bytes[size] = '\0';
    if (error)
        free(bytes);
    else
        *content = (etho_content){bytes, size};
    return error;
}

/* Without O_NONBLOCK, opening a pipe would wait for its writer. */
static int read_at(const place *at, etho_content *content) {
    int file = openat(at->parent, at->leaf, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return errno;
    int error = read_whole(file, content);
    close(file);
    return error;
}

int etho_folder_read(const etho_folder *folder, const char *name, etho_content *content) {
    place at;
    *content = (etho_content){0};
    int error = go_to(folder, name, &at);
    if (!error) error = read_at(&at, content);
    leave(&at);
    return error;
}

typedef struct saving {
    place at;
    uint64_t expected;
} saving;

/* An etho_veto. The old file must be as the page read it, and allow writing. */
static int check_old_file(void *context) {
    const saving *it = context;
    etho_content now = {0};
    int error = read_at(&it->at, &now);
    uint64_t version = etho_content_version(now);
    free(now.bytes);
    if (error && error != ENOENT) return error;
    if (version != it->expected) return ESTALE;
    return error || faccessat(it->at.parent, it->at.leaf, W_OK, 0) == 0 ? 0 : errno;
}

/* The old file is checked again after the slow flush, just before the rename. */
int etho_folder_write(const etho_folder *folder, const char *name, etho_content content, uint64_t expected) {
    if (content.size > MOST_FILE_BYTES) return EFBIG;
    saving it = {.expected = expected};
    int error = go_to(folder, name, &it.at);
    if (!error) error = check_old_file(&it);
    if (!error) error = etho_replace_file(it.at.parent, it.at.leaf, content.bytes, content.size, check_old_file, &it);
    leave(&it.at);
    return error;
}
