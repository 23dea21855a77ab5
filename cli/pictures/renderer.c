#include "pictures/renderer.h"

#include "common/lookup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In pixels of a picture of the usual size. */
#define USUAL_TEXT_HEIGHT 16.0
#define USUAL_SPRITE_SIDE 24.0
#define USUAL_DOT_RADIUS 3.0

/* The squares of all dots' radii, against the area of the canvas. */
#define LEAST_DOTS_COVER 0.01
#define MOST_DOTS_COVER 16.0

static const colour background = {18, 20, 26, UINT8_MAX}, beyond_the_edge = {0, 0, 0, UINT8_MAX};

typedef struct frame {
    renderer *artist;
    etho_world *world;
    image *canvas;
    double zoom; /* Of this canvas, against one of the usual size. */
    double least_dot_radius, most_dot_radius;
} frame;

renderer renderer_make(console *io, const run_options *options) {
    return (renderer){
        .io = io, .options = &options->pictures, .sprites = {.io = io, .program_path = run_options_home(options)}};
}

static uint8_t level_of(float share) {
    return share > 0 ? (uint8_t)(share < 1 ? share * UINT8_MAX + 0.5f : UINT8_MAX) : 0;
}

static colour colour_of(const etho_drawing *drawing) {
    const float *parts = drawing->colour;
    return (colour){level_of(parts[0]), level_of(parts[1]), level_of(parts[2]), level_of(parts[3])};
}

static oblong place_of(const view *shown, const etho_drawing *drawing) {
    point half = {drawing->size[0] * shown->scale / 2, drawing->size[1] * shown->scale / 2};
    return (oblong){view_pixel(shown, drawing->at[0], drawing->at[1]), half, drawing->angle};
}

static exit_status letter(const frame *job, const char *words, point at, double height, colour ink) {
    renderer *artist = job->artist;
    if (!artist->face) artist->face = font_open(artist->io);
    if (!artist->face) return EXIT_FAILED;
    paint_text(job->canvas, artist->face, words, at, height, ink);
    return EXIT_FINE;
}

/* A disc whose colour comes from the name, with its first letter. */
static exit_status paint_stand_in(const frame *job, const char *name, oblong place, colour tint) {
    enum { LEAST_LETTERED_RADIUS = 6, BRIGHT = 0x60 };
    uint64_t hash = hash_of_bytes(name, strlen(name));
    colour ink = {(uint8_t)((hash >> 8 | BRIGHT) & tint.red), (uint8_t)((hash >> 24 | BRIGHT) & tint.green),
                  (uint8_t)((hash >> 40 | BRIGHT) & tint.blue), tint.alpha};
    double radius = fmin(fabs(place.half.x), fabs(place.half.y));
    paint_disc(job->canvas, place.centre, radius, 0, ink);
    if (!(radius >= LEAST_LETTERED_RADIUS)) return EXIT_FINE;
    char initial[5] = {name[0]};
    for (size_t i = 1; name[0] && i < 4 && (name[i] & 0xC0) == 0x80; i++) initial[i] = name[i];
    return letter(job, initial, place.centre, 1.6 * radius, (colour){0, 0, 0, tint.alpha});
}

static exit_status paint_sprite(const frame *job, const etho_drawing *drawing, oblong place) {
    bool has_size = place.half.x != 0 && place.half.y != 0;
    cutting source = sprite_frame(&job->artist->sprites, drawing->text, drawing->frame,
                                  has_size ? fabs(place.half.x / place.half.y) : 1);
    point own =
        source.from ? (point){source.width, source.from->height} : (point){USUAL_SPRITE_SIDE, USUAL_SPRITE_SIDE};
    if (!has_size) place.half = (point){own.x * job->zoom / 2, own.y * job->zoom / 2};
    if (!source.from) return paint_stand_in(job, drawing->text, place, colour_of(drawing));
    paint_image(job->canvas, source, place, colour_of(drawing));
    return EXIT_FINE;
}

static exit_status paint_field(const frame *job, const etho_drawing *drawing) {
    etho_field field;
    etho_status status = etho_get_field(job->world, drawing->field, &field);
    if (status != ETHO_OK) return report_status(job->artist->io, job->world, status, "cannot draw a field");
    size_t count = (size_t)field.columns * field.rows;
    image cells = {allocate_zeroed(count, sizeof *cells.pixels), (int)field.columns, (int)field.rows};
    for (size_t i = 0; i < count; i++) {
        float cell =
            field.sort == ETHO_INT ? (float)((const int32_t *)field.cells)[i] : ((const float *)field.cells)[i];
        cells.pixels[i] =
            (colour){UINT8_MAX, UINT8_MAX, UINT8_MAX, level_of((cell - drawing->low) / (drawing->high - drawing->low))};
    }
    const view *shown = &job->artist->view;
    point half = {cells.width * 0.5 * field.cell_size, cells.height * 0.5 * field.cell_size};
    oblong place = {view_pixel(shown, half.x, half.y), {half.x * shown->scale, half.y * shown->scale}, 0};
    paint_image(job->canvas, (cutting){&cells, 0, cells.width}, place, colour_of(drawing));
    free(cells.pixels);
    return EXIT_FINE;
}

static exit_status paint_drawing(const frame *job, const etho_drawing *drawing) {
    const view *shown = &job->artist->view;
    oblong place = place_of(shown, drawing);
    double width = drawing->width * shown->scale, radius = drawing->radius * shown->scale;
    colour ink = colour_of(drawing);
    switch (drawing->figure) {
    case ETHO_DRAW_DOT:
        paint_disc(job->canvas, place.centre, fmin(fmax(radius, job->least_dot_radius), job->most_dot_radius), 0, ink);
        break;
    case ETHO_DRAW_CIRCLE: paint_disc(job->canvas, place.centre, radius > 0 ? radius : NAN, width, ink); break;
    case ETHO_DRAW_BOX:
        if (place.half.x != 0 && place.half.y != 0) paint_box(job->canvas, place, width, ink);
        break;
    case ETHO_DRAW_LINE:
        paint_line(job->canvas, place.centre, view_pixel(shown, drawing->to[0], drawing->to[1]), width, ink);
        break;
    case ETHO_DRAW_TEXT:
        return letter(job, drawing->text, place.centre,
                      place.half.y != 0 ? 2 * place.half.y : USUAL_TEXT_HEIGHT * job->zoom, ink);
    case ETHO_DRAW_SPRITE: return paint_sprite(job, drawing, place);
    case ETHO_DRAW_FIELD: return paint_field(job, drawing);
    }
    return EXIT_FINE;
}

/* Hides what lies outside the view, on a canvas of another shape. */
static void paint_bars(image *canvas, const view *shown) {
    point low = view_pixel(shown, shown->low.x, shown->low.y), half = {canvas->width / 2.0, canvas->height / 2.0};
    for (int side = 0; side < 2; side++) {
        if (low.x >= 1)
            paint_box(canvas, (oblong){{side * canvas->width, half.y}, {low.x, half.y}, 0}, 0, beyond_the_edge);
        if (low.y >= 1)
            paint_box(canvas, (oblong){{half.x, side * canvas->height}, {half.x, low.y}, 0}, 0, beyond_the_edge);
    }
}

/* A few small dots must be easy to see, and a heap of large ones must not take hours to paint. */
static void size_dots(frame *job, const etho_drawing *drawings, size_t count) {
    int width = job->canvas->width, height = job->canvas->height;
    size_t in_view = 1;
    for (size_t i = 0; i < count; i++) {
        point at = view_pixel(&job->artist->view, drawings[i].at[0], drawings[i].at[1]);
        in_view += drawings[i].figure == ETHO_DRAW_DOT && at.x >= 0 && at.x <= width && at.y >= 0 && at.y <= height;
    }
    double room = (double)width * height / (double)in_view;
    job->least_dot_radius = fmin(USUAL_DOT_RADIUS * job->zoom, sqrt(LEAST_DOTS_COVER * room));
    job->most_dot_radius = sqrt(MOST_DOTS_COVER * room);
}

exit_status renderer_paint(renderer *artist, etho_world *world, image *canvas) {
    const etho_drawing *drawings = NULL;
    size_t count = 0;
    exit_status status = report_status(artist->io, world, etho_world_draw(world, &drawings, &count), "cannot draw");
    if (status != EXIT_FINE) return status;
    view_update(&artist->view, artist->options, world, drawings, count);
    view_fit(&artist->view, canvas);
    frame job = {.artist = artist,
                 .world = world,
                 .canvas = canvas,
                 .zoom = fmax(canvas->width, canvas->height) / USUAL_PICTURE_SIDE};
    size_dots(&job, drawings, count);
    paint_all(canvas, background);
    for (size_t i = 0; status == EXIT_FINE && i < count; i++) status = paint_drawing(&job, &drawings[i]);
    if (artist->view.has_edges) paint_bars(canvas, &artist->view);
    return status;
}

void renderer_free(renderer *artist) {
    sprite_store_free(&artist->sprites);
    font_close(artist->face);
}
