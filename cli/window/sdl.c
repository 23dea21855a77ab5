#include "window/sdl.h"

#include <dlfcn.h>
#include <string.h>

/* The library is never unloaded, since drivers that it has loaded may leave threads behind. */
exit_status sdl_load(console *io, sdl_functions *sdl) {
    static const char *const files[] = {"libSDL2-2.0.so.0", "libSDL2-2.0.0.dylib"};
    static const struct {
        const char *name;
        size_t offset;
    } wanted[] = {
#define AS_ENTRY(name) {"SDL_" #name, offsetof(sdl_functions, name)},
        SDL_FUNCTIONS(AS_ENTRY)
#undef AS_ENTRY
    };
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT_OF(files); i++) library = dlopen(files[i], RTLD_NOW);
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        void *function = library ? dlsym(library, wanted[i].name) : NULL;
        if (!function) return console_error(io, EXIT_FAILED, "cannot load SDL2; on Debian, install libsdl2-2.0-0");
        memcpy((char *)sdl + wanted[i].offset, &function, sizeof function);
    }
    return EXIT_FINE;
}
