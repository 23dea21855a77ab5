/* SDL is loaded when a window opens. Linked in, it and the dozens of libraries that it needs would slow the start of
 * every command, and be needed on machines without a screen. */
#ifndef ETHO_CLI_SDL_H
#define ETHO_CLI_SDL_H

#include "common/console.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

// clang-format off
#define SDL_FUNCTIONS(X) \
    X(BuildAudioCVT) X(CloseAudioDevice) X(ConvertAudio) X(ConvertPixels) X(CreateWindow) X(DestroyWindow) X(FreeWAV) \
    X(GetCurrentVideoDriver) X(GetError) X(GetKeyName) X(GetWindowFlags) X(GetWindowSurface) X(InitSubSystem) \
    X(LoadWAV_RW) X(LockAudioDevice) X(OpenAudioDevice) X(PauseAudioDevice) X(PollEvent) X(Quit) X(RWFromFile) \
    X(SetHint) X(SetWindowFullscreen) X(SetWindowTitle) X(StopTextInput) X(UnlockAudioDevice) \
    X(UpdateWindowSurface)
// clang-format on

typedef struct sdl_functions {
#define AS_MEMBER(name) __typeof__(SDL_##name) *name;
    SDL_FUNCTIONS(AS_MEMBER)
#undef AS_MEMBER
} sdl_functions;

exit_status sdl_load(console *io, sdl_functions *sdl);

#endif
