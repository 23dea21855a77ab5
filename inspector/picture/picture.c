#include "picture/picture.h"

#include "picture/raster.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SHAPES = 3000,
    MOST_SHAPES_BESIDE_A_CROWD = 500,
    MOST_TEXTS = 300,
    LONGEST_TEXT = 200,
    MOST_FIELDS = 8,
    LONGEST_FIELD_SIDE = 400,
    MOST_CROWD_PIXELS = 400000,
    MOST_PAINTED = 250000, /* Of a larger crowd, a sample looks the same. */
    CENSUS_DRAWINGS = 1 << 15,
    SIZE_CLASSES = 12
};

/* In pixels: how far outside the view these may stand and still show. */
#define DOT_REACH 4.0f
#define TEXT_REACH 200.0f

typedef struct picture {
    etho_request *request;
    const etho_scene *scene;
    etho_view view;
    json_t *shapes;
    size_t texts, fields;
    float dot_radius;
} picture;

static bool is_figure(const etho_drawing *it) { return it->figure != ETHO_DRAW_TEXT && it->figure != ETHO_DRAW_FIELD; }

/* Its reach in pixels; or -1 if it is out of sight. */
static inline float visible_reach(const etho_view *view, const etho_drawing *drawing, etho_spot spot) {
    float x = (spot.x - view->left) * view->scale, y = (spot.y - view->top) * view->scale;
    float reach = spot.reach * view->scale, past = reach + (is_figure(drawing) ? DOT_REACH : TEXT_REACH);
    if (drawing->figure == ETHO_DRAW_TEXT) past += reach * LONGEST_TEXT;
    bool is_in = x > -past && y > -past && x < (float)view->columns + past && y < (float)view->rows + past;
    return is_in && reach < INFINITY ? reach : -1;
}

static int size_class(float reach) {
    int found = 0;
    for (float bound = 2; found < SIZE_CLASSES - 1 && reach >= bound; found++) bound *= 2;
    return found;
}

/* The figures in sight. Those that reach less far than `crowd_reach` are the crowd. */
typedef struct census {
    size_t figures, crowd, thinning;
    float crowd_reach;
} census;

/* Reading a very long list is most of a frame's cost, so this looks only at runs that are spread over it. */
static census take_census(const picture *it) {
    enum { RUN = 16 };
    size_t counts[SIZE_CLASSES] = {0}, weight = it->scene->count / CENSUS_DRAWINGS + 1;
    census found = {.thinning = 1};
    for (size_t i = 0; i < it->scene->count; i += i % RUN == RUN - 1 ? 1 + RUN * (weight - 1) : 1) {
        const etho_drawing *each = &it->scene->drawings[i];
        float reach = is_figure(each) ? visible_reach(&it->view, each, etho_spot_of(each)) : -1;
        if (reach >= 0) counts[size_class(reach)] += weight, found.figures += weight;
    }
    if (found.figures <= MOST_SHAPES) return found;
    int classes = 0;
    while (found.figures - found.crowd > MOST_SHAPES_BESIDE_A_CROWD) found.crowd += counts[classes++];
    found.thinning += found.crowd / MOST_PAINTED;
    found.crowd_reach = classes < SIZE_CLASSES ? (float)(1 << classes) : INFINITY;
    return found;
}

/* Adds the shape, and returns its zeroed pixels. They last until the next image. */
static uint8_t *add_image(picture *it, size_t index, int columns, int rows, const double area[4]) {
    etho_request *request = it->request;
    size_t offset = request->byte_count, size = 4 * (size_t)columns * (size_t)rows;
    uint8_t *bytes = realloc(request->bytes, offset + size);
    if (!bytes) return NULL;
    request->bytes = bytes;
    request->byte_count += size;
    json_array_insert_new(
        it->shapes, index,
        json_pack("[sIiiffff]", "image", (json_int_t)offset, columns, rows, area[0], area[1], area[2], area[3]));
    return memset(bytes + offset, 0, size);
}

/* Every `stride`th cell along one side of a field, as far as they are in sight. */
typedef struct cell_run {
    uint32_t first, stride;
    int count;
} cell_run;

static cell_run cells_in_sight(double from, double length, double cell_size, uint32_t cells) {
    double first = fmax(floor(from / cell_size), 0), end = fmin(ceil((from + length) / cell_size), cells);
    if (!(first < end)) return (cell_run){0};
    uint32_t stride = ((uint32_t)(end - first) - 1) / LONGEST_FIELD_SIDE + 1;
    return (cell_run){(uint32_t)first, stride, (int)(((uint32_t)(end - first) - 1) / stride + 1)};
}

static void add_field(picture *it, const etho_drawing *drawing) {
    etho_field field;
    if (it->fields++ >= MOST_FIELDS || etho_get_field(it->scene->world, drawing->field, &field)) return;
    const etho_view *view = &it->view;
    double side = field.cell_size;
    cell_run across = cells_in_sight(view->left, (float)view->columns / view->scale, side, field.columns);
    cell_run down = cells_in_sight(view->top, (float)view->rows / view->scale, side, field.rows);
    if (!across.count || !down.count) return;
    const double area[] = {across.first * side, down.first * side, side * across.stride * across.count,
                           side * down.stride * down.count};
    uint8_t *pixel = add_image(it, json_array_size(it->shapes), across.count, down.count, area);
    for (uint32_t y = 0; pixel && y < (uint32_t)down.count; y++) {
        size_t at = (size_t)(down.first + y * down.stride) * field.columns + across.first;
        for (int x = 0; x < across.count; x++, at += across.stride, pixel += 4) {
            float cell =
                field.sort == ETHO_INT ? (float)((const int32_t *)field.cells)[at] : ((const float *)field.cells)[at];
            for (int i = 0; i < 3; i++) pixel[i] = etho_level(drawing->colour[i]);
            pixel[3] = (uint8_t)((float)etho_level((cell - drawing->low) / (drawing->high - drawing->low)) *
                                 drawing->colour[3]);
        }
    }
}

static json_t *text_of(const etho_drawing *it) {
    return it->text ? etho_json_bytes(it->text, strnlen(it->text, LONGEST_TEXT)) : json_string("");
}

/* NULL for what would not show, which includes all with a number that is not finite. */
static json_t *pack_shape(const picture *in, const etho_drawing *it) {
    json_int_t colour = 0;
    for (int i = 0; i < 4; i++) colour = colour << 8 | etho_level(it->colour[i]);
    double x = it->at[0], y = it->at[1], width = fabsf(it->width), across = it->size[0], down = it->size[1];
    switch (it->figure) {
    case ETHO_DRAW_DOT: return json_pack("[sIfffi]", "circle", colour, x, y, fmaxf(it->radius, in->dot_radius), 0);
    case ETHO_DRAW_CIRCLE:
        return it->radius > 0 ? json_pack("[sIffff]", "circle", colour, x, y, it->radius, width) : NULL;
    case ETHO_DRAW_BOX: return json_pack("[sIffffff]", "box", colour, x, y, fabs(across), fabs(down), it->angle, width);
    case ETHO_DRAW_LINE: return json_pack("[sIfffff]", "line", colour, x, y, it->to[0], it->to[1], width);
    case ETHO_DRAW_TEXT: return json_pack("[sIfffo]", "text", colour, x, y, fabs(down), text_of(it));
    case ETHO_DRAW_SPRITE:
        return json_pack("[sIfffffio]", "sprite", colour, x, y, across, down, it->angle, it->frame, text_of(it));
    default: return NULL;
    }
}

static etho_view crowd_view(etho_view view) {
    float shrink = fminf(1, sqrtf(MOST_CROWD_PIXELS / ((float)view.columns * (float)view.rows)));
    return (etho_view){view.left, view.top, view.scale * shrink, (int)ceilf((float)view.columns * shrink),
                       (int)ceilf((float)view.rows * shrink)};
}

/* The census may have counted too few, so shapes get twice their usual room. Returns where among them the middle of
 * the crowd would have come. */
static size_t add_all(picture *it, census counted, etho_raster *crowd) {
    size_t painted = 0, place = 0, figures = 0, of_same_agent = 0;
    for (size_t i = 0; i < it->scene->count; i++) {
        const etho_drawing *each = &it->scene->drawings[i];
        etho_spot spot = etho_spot_of(each);
        of_same_agent = i > 0 && each->agent.bits == each[-1].agent.bits ? of_same_agent + 1 : 0;
        if (is_figure(each) && spot.reach * it->view.scale < counted.crowd_reach) {
            if (!etho_is_sampled(each->agent.bits + of_same_agent, counted.thinning)) continue;
            painted += etho_raster_paint(crowd, each, spot) ? counted.thinning : 0;
            if (painted <= counted.crowd / 2) place = json_array_size(it->shapes);
        } else if (each->figure == ETHO_DRAW_FIELD) {
            add_field(it, each);
        } else if (visible_reach(&it->view, each, spot) >= 0 &&
                   (is_figure(each) ? figures++ < 2 * MOST_SHAPES : it->texts++ < MOST_TEXTS)) {
            json_array_append_new(it->shapes, pack_shape(it, each));
        }
    }
    return place;
}

static void add_crowd(picture *it, etho_raster *crowd, size_t place) {
    const etho_view *view = &crowd->view;
    const double area[] = {view->left, view->top, (float)view->columns / view->scale, (float)view->rows / view->scale};
    etho_raster_finish(crowd);
    uint8_t *pixels = add_image(it, place, view->columns, view->rows, area);
    if (pixels) memcpy(pixels, crowd->pixels, 4 * (size_t)view->columns * (size_t)view->rows);
}

json_t *etho_picture(etho_request *request, const etho_scene *scene, etho_view view) {
    picture it = {.request = request, .scene = scene, .view = view};
    census counted = take_census(&it);
    etho_raster crowd = etho_raster_make(crowd_view(view), counted.figures / counted.thinning + 1);
    if (counted.crowd) crowd.pixels = calloc((size_t)crowd.view.columns * (size_t)crowd.view.rows, 4);
    if (counted.crowd && !crowd.pixels) return NULL;
    it.dot_radius = crowd.least_radius / crowd.view.scale;
    it.shapes = json_array();
    size_t place = add_all(&it, counted, &crowd);
    if (counted.crowd) add_crowd(&it, &crowd, place);
    free(crowd.pixels);
    return it.shapes;
}
