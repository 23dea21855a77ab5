#include "window/play.h"

#include "common/lookup.h"
#include "common/system.h"
#include "pictures/renderer.h"
#include "run/drivers.h"
#include "window/input.h"
#include "window/speaker.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Ticks that are overdue run without a frame between them, but only for this long. */
#define CATCH_UP_SECONDS 0.04
#define PAUSED_SECONDS 0.02

typedef struct stage {
    simulation *run;
    sdl_functions sdl;
    SDL_Window *window;
    speaker *sounds;
    renderer artist;
    image canvas;
    metronome clock;
    point mouse; /* In the window. */
    bool has_mouse_moved, is_paused, is_closed, is_stale;
    uint32_t reloads_shown;
} stage;

static exit_status report_sdl(const stage *play, const char *what) {
    return console_error(play->run->io, EXIT_FAILED, "cannot %s: %s", what, play->sdl.GetError());
}

static void hear(void *context, const etho_output *line) {
    if (line->event && strcmp(line->event, "Sound") == 0 && line->field_count > 0 &&
        line->fields[0].value.sort == ETHO_TEXT)
        speaker_play(context, line->fields[0].value.as.text);
}

static void set_paused(stage *play, bool is_paused) {
    text title = {0};
    text_print(&title, "%s - Etho", run_options_home(play->run->options));
    if (is_paused) text_print(&title, " - paused after tick %" PRIu64, play->run->tick);
    play->sdl.SetWindowTitle(play->window, text_string(&title));
    free(title.items);
    play->is_paused = is_paused;
    play->clock = (metronome){0};
}

/* With no screen, SDL falls back on a driver that shows nothing. */
static bool is_unseen(const sdl_functions *sdl) {
    const char *driver_name = sdl->GetCurrentVideoDriver();
    return !getenv("SDL_VIDEODRIVER") && (strcmp(driver_name, "offscreen") == 0 || strcmp(driver_name, "dummy") == 0);
}

static exit_status open_window(stage *play) {
    simulation *run = play->run;
    play->sdl.SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (play->sdl.InitSubSystem(SDL_INIT_VIDEO) != 0) return report_sdl(play, "open a window");
    if (is_unseen(&play->sdl))
        return console_error(run->io, EXIT_FAILED,
                             "cannot open a window: there is no display; 'etho run --movie' needs none");
    play->canvas = canvas_for(&run->options->pictures, run->world);
    play->window = play->sdl.CreateWindow("", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, play->canvas.width,
                                          play->canvas.height, SDL_WINDOW_RESIZABLE);
    if (!play->window) return report_sdl(play, "open a window");
    play->sdl.StopTextInput(); /* It starts on, and then an input method keeps the keys for itself. */
    set_paused(play, false);
    play->sounds = speaker_open(run->io, &play->sdl, run_options_home(run->options));
    run->listener = (listener){hear, play->sounds};
    return EXIT_FINE;
}

static exit_status show_frame(stage *play) {
    SDL_Surface *surface = play->sdl.GetWindowSurface(play->window);
    if (!surface) return report_sdl(play, "draw in the window");
    image *canvas = &play->canvas;
    if (canvas->width != surface->w || canvas->height != surface->h) {
        free(canvas->pixels);
        *canvas = canvas_for(&(picture_options){.width = (uint32_t)surface->w, .height = (uint32_t)surface->h},
                             play->run->world);
    }
    exit_status status = renderer_paint(&play->artist, play->run->world, canvas);
    play->sdl.ConvertPixels(canvas->width, canvas->height, SDL_PIXELFORMAT_RGBA32, canvas->pixels,
                            canvas->width * (int)sizeof(colour), surface->format->format, surface->pixels,
                            surface->pitch);
    play->sdl.UpdateWindowSurface(play->window);
    play->is_stale = false;
    play->reloads_shown = play->run->reloads;
    return status;
}

static point place_of(const stage *play, point pixel) {
    return view_place(&play->artist.view, pixel.x + 0.5, pixel.y + 0.5);
}

static exit_status tick(stage *play) {
    if (play->has_mouse_moved) input_mouse_move(play->run->world, place_of(play, play->mouse));
    play->has_mouse_moved = false;
    play->is_stale = true;
    return simulation_run(play->run, 1);
}

static exit_status rewind_a_second(stage *play) {
    simulation *run = play->run;
    if (!run->journal) {
        text_add_string(&run->io->err, "etho: note: rewinding needs --journal\n");
        return EXIT_FINE;
    }
    uint64_t first = etho_recording_first_tick(run->journal), second = etho_world_rate(run->world);
    play->is_stale = true;
    return simulation_rewind(run, run->tick - first > second ? run->tick - second : first);
}

static exit_status take_key(stage *play, const SDL_KeyboardEvent *key) {
    bool is_down = key->state == SDL_PRESSED, is_fresh = is_down && !key->repeat;
    exit_status status = EXIT_FINE;
    switch (key->keysym.sym) {
    case SDLK_ESCAPE: play->is_closed |= is_down; break;
    case SDLK_PAUSE:
    case SDLK_F5:
        if (is_fresh) set_paused(play, !play->is_paused);
        break;
    case SDLK_F6:
    case SDLK_F7:
        if (!is_down) break;
        status = key->keysym.sym == SDLK_F6 ? tick(play) : rewind_a_second(play);
        set_paused(play, true);
        break;
    case SDLK_F11:
        if (is_fresh)
            play->sdl.SetWindowFullscreen(play->window,
                                          ~play->sdl.GetWindowFlags(play->window) & SDL_WINDOW_FULLSCREEN_DESKTOP);
        break;
    default:
        if (!key->repeat) input_key(play->run->world, play->sdl.GetKeyName(key->keysym.sym), is_down);
    }
    return status;
}

static exit_status take_event(stage *play, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: play->is_closed = true; break;
    case SDL_WINDOWEVENT: play->is_stale = true; break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: return take_key(play, &event->key);
    case SDL_MOUSEMOTION:
        play->mouse = (point){event->motion.x, event->motion.y};
        play->has_mouse_moved = true;
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        input_mouse_button(play->run->world, place_of(play, (point){event->button.x, event->button.y}),
                           event->button.button, event->button.state == SDL_PRESSED);
        break;
    default: break;
    }
    return EXIT_FINE;
}

static bool goes_on(const stage *play, exit_status status) {
    return status == EXIT_FINE && !play->is_closed && !simulation_is_over(play->run);
}

static exit_status run_due_ticks(stage *play) {
    exit_status status = EXIT_FINE;
    double deadline = system_seconds() + CATCH_UP_SECONDS;
    while (goes_on(play, status) && !play->is_paused && system_seconds() < deadline &&
           metronome_beats(&play->clock, play->run))
        status = tick(play);
    return status;
}

static exit_status run_frame(stage *play) {
    exit_status status = attend(play->run);
    for (SDL_Event event; goes_on(play, status) && play->sdl.PollEvent(&event);) status = take_event(play, &event);
    if (status == EXIT_FINE) status = run_due_ticks(play);
    if (status == EXIT_FINE && (play->is_stale || play->reloads_shown != play->run->reloads)) status = show_frame(play);
    if (play->is_paused)
        system_sleep(PAUSED_SECONDS);
    else
        metronome_sleep(&play->clock);
    return status;
}

exit_status drive_in_window(simulation *run) {
    stage play = {.run = run, .artist = renderer_make(run->io, run->options)};
    if (sdl_load(run->io, &play.sdl) != EXIT_FINE) return EXIT_FAILED;
    exit_status status = open_window(&play);
    if (status == EXIT_FINE) status = show_frame(&play);
    while (goes_on(&play, status)) status = run_frame(&play);

    run->listener = (listener){0};
    if (play.sounds) speaker_close(play.sounds);
    if (play.window) play.sdl.DestroyWindow(play.window);
    play.sdl.Quit();
    renderer_free(&play.artist);
    free(play.canvas.pixels);
    return status;
}
