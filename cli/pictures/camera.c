#include "pictures/camera.h"

#include "pictures/image_file.h"
#include "pictures/movie.h"
#include "pictures/renderer.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* Below this a movie is a slide show. */
#define LEAST_USUAL_FPS 10.0

struct camera {
    console *io;
    const run_options *options;
    renderer artist;
    image canvas;
    FILE *reel;
    movie *film;
};

camera *camera_open(console *io, const run_options *options) {
    camera *lens = allocate_zeroed(1, sizeof *lens);
    *lens = (camera){.io = io, .options = options, .artist = renderer_make(io, options)};
    return lens;
}

static exit_status expose(camera *lens, etho_world *world) {
    if (!lens->canvas.pixels) lens->canvas = canvas_for(&lens->options->pictures, world);
    return renderer_paint(&lens->artist, world, &lens->canvas);
}

static double frames_a_second(const run_options *options, const etho_world *world) {
    if (options->pictures.fps > 0) return options->pictures.fps;
    return fmax(LEAST_USUAL_FPS, fmin(etho_world_rate(world) / (double)options->every, MOST_FPS));
}

exit_status camera_film(camera *lens, etho_world *world) {
    const char *path = lens->options->pictures.movie;
    if (!lens->reel) lens->reel = fopen(path, "wb");
    if (!lens->reel) return report_unwritable(lens->io, path, errno);
    if (!lens->film) lens->film = movie_begin(lens->reel, frames_a_second(lens->options, world));
    exit_status status = expose(lens, world);
    if (status != EXIT_FINE) return status;
    return movie_add(lens->film, &lens->canvas) ? EXIT_FINE : report_unwritable(lens->io, path, errno);
}

static bool close_whole(FILE *file) {
    bool is_whole = !ferror(file);
    return fclose(file) == 0 && is_whole;
}

static bool end_movie(camera *lens) {
    movie_end(lens->film);
    lens->film = NULL;
    return close_whole(lens->reel);
}

static exit_status take_picture(camera *lens, etho_world *world, const char *path) {
    exit_status status = expose(lens, world);
    if (status != EXIT_FINE) return status;
    FILE *file = fopen(path, "wb");
    bool is_encoded = file && image_write_png(file, &lens->canvas);
    return file && close_whole(file) && is_encoded ? EXIT_FINE : report_unwritable(lens->io, path, errno);
}

exit_status camera_finish(camera *lens, etho_world *world) {
    const picture_options *wanted = &lens->options->pictures;
    exit_status status = wanted->movie && !lens->film ? camera_film(lens, world) : EXIT_FINE;
    if (status == EXIT_FINE && lens->film && !end_movie(lens))
        status = report_unwritable(lens->io, wanted->movie, errno);
    return status == EXIT_FINE && wanted->still ? take_picture(lens, world, wanted->still) : status;
}

void camera_close(camera *lens) {
    if (!lens) return;
    if (lens->film) end_movie(lens);
    renderer_free(&lens->artist);
    free(lens->canvas.pixels);
    free(lens);
}
