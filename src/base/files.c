#include "base/files.h"

enum { READ_CHUNK = 1 << 14 };

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

bool etho_wide_path(const char *path, wchar_t wide[LONGEST_PATH]) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LONGEST_PATH)) return true;
    errno = ENOENT;
    return false;
}

/* Not by _wfopen, as MinGW's usual C library refuses the mode "x". */
FILE *etho_open_stream(const char *path, file_use use) {
    static const int flags[] = {[TO_READ] = _O_RDONLY,
                                [TO_OVERWRITE] = _O_WRONLY | _O_CREAT | _O_TRUNC,
                                [TO_CREATE] = _O_WRONLY | _O_CREAT | _O_EXCL};
    wchar_t wide[LONGEST_PATH];
    int file = etho_wide_path(path, wide) ? _wopen(wide, flags[use] | _O_BINARY, _S_IREAD | _S_IWRITE) : -1;
    FILE *stream = file < 0 ? NULL : _fdopen(file, use == TO_READ ? "rb" : "wb");
    if (file >= 0 && !stream) _close(file);
    return stream;
}
#else
FILE *etho_open_stream(const char *path, file_use use) {
    static const char *const modes[] = {[TO_READ] = "rb", [TO_OVERWRITE] = "wb", [TO_CREATE] = "wbx"};
    return fopen(path, modes[use]);
}
#endif

etho_status etho_read_up_to(const etho_allocator *allocator, const char *path, size_t most, file_bytes *into) {
    FILE *stream = etho_open_stream(path, TO_READ);
    if (!stream) return ETHO_ERR_FILE;
    bool has_room = true;
    into->count = 0;
    for (size_t got = READ_CHUNK; has_room && got == READ_CHUNK && into->count <= most;) {
        has_room = RESERVE(allocator, *into, into->count + READ_CHUNK);
        if (has_room) into->count += got = fread(into->items + into->count, 1, READ_CHUNK, stream);
    }
    etho_status status = !has_room ? ETHO_ERR_MEMORY : ferror(stream) ? ETHO_ERR_FILE : ETHO_OK;
    fclose(stream);
    return status;
}
