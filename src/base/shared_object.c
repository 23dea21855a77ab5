#include "base/shared_object.h"

#include "base/files.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

void *etho_shared_open(const char *path, char *reason, size_t capacity) {
    wchar_t given[LONGEST_PATH], full[LONGEST_PATH];
    DWORD length = 0;
    HMODULE module = NULL;
    if (etho_wide_path(path, given)) length = GetFullPathNameW(given, LONGEST_PATH, full, NULL);
    if (length && length < LONGEST_PATH) module = LoadLibraryExW(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (module) return module;
    DWORD code = GetLastError();
    if (code == ERROR_MOD_NOT_FOUND)
        snprintf(reason, capacity, "it, or a DLL that it needs, does not exist");
    else
        snprintf(reason, capacity, "it is no DLL that this program can use (error %lu)", (unsigned long)code);
    return NULL;
}

shared_function *etho_shared_find(void *object, const char *name) {
    return (shared_function *)GetProcAddress(object, name);
}

void etho_shared_close(void *object) { FreeLibrary(object); }

#elif defined(__wasm__)

void *etho_shared_open(const char *path, char *reason, size_t capacity) {
    (void)path;
    snprintf(reason, capacity, "WebAssembly has no plugins");
    return NULL;
}

shared_function *etho_shared_find(void *object, const char *name) {
    (void)object, (void)name;
    return NULL;
}

void etho_shared_close(void *object) { (void)object; }

#else
#include <dlfcn.h>

void *etho_shared_open(const char *path, char *reason, size_t capacity) {
    char explicit_path[LONGEST_PATH];
    int length = snprintf(explicit_path, sizeof explicit_path, "%s%s", strchr(path, '/') ? "" : "./", path);
    bool fits = length < LONGEST_PATH;
    void *object = fits ? dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!object) snprintf(reason, capacity, "%s", fits ? dlerror() : "the path is too long");
    return object;
}

shared_function *etho_shared_find(void *object, const char *name) {
    void *address = dlsym(object, name);
    shared_function *function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

void etho_shared_close(void *object) { dlclose(object); }

#endif
