/* Every shape is a rectangle with rounded corners, and a pixel's coverage follows from its distance to the edge. With
 * no paths to build, a dot costs only its few pixels, which is what a crowd needs. */
#include "pictures/canvas.h"

#include <math.h>
#include <stddef.h>

#define RADIANS_A_DEGREE 0.017453292519943295
#define LEAST_RADIUS 0.6
#define LEAST_WIDTH 1.0

enum { MOST_SAMPLES_A_SIDE = 4 };

typedef struct figure {
    point centre, axis, half;
    double radius; /* Added all round. */
} figure;

/* Pixels from `first` up to, but without, `end`. */
typedef struct span {
    int first, end;
} span;

static double lesser(double a, double b) { return a < b ? a : b; }
static double greater(double a, double b) { return a > b ? a : b; }

/* The pixels whose centres lie between the bounds. */
static span span_between(double low, double high, int size) {
    if (!(low <= high && high > 0 && low < size)) return (span){0, 0};
    return (span){(int)(greater(low, 0) + 0.5), (int)(lesser(high, size) + 0.5)};
}

static colour *row_of(const image *canvas, int y) { return canvas->pixels + (size_t)y * (size_t)canvas->width; }

static double coverage_at(double distance, double outline) {
    if (outline > 0) distance = fabs(distance) - greater(outline, LEAST_WIDTH) / 2;
    return lesser(0.5 - distance, 1);
}

/* How far beyond its edge a shape may touch the centre of a pixel. */
static double fringe_of(double outline) { return 0.5 + (outline > 0 ? greater(outline, LEAST_WIDTH) / 2 : 0); }

static span rows_of(const image *canvas, const figure *shape, double margin) {
    double reach = fabs(shape->axis.y) * (shape->half.x + margin) + fabs(shape->axis.x) * (shape->half.y + margin);
    if (!isfinite(reach + shape->centre.x + shape->centre.y)) return (span){0, 0};
    return span_between(shape->centre.y - reach, shape->centre.y + reach, canvas->height);
}

/* Narrows `low` and `high` to the x for which |slope * x + offset| is at most `reach`. */
static void narrow(double slope, double offset, double reach, double *low, double *high) {
    if (fabs(slope) < 1e-9) return;
    double a = (-reach - offset) / slope, b = (reach - offset) / slope;
    *low = greater(*low, lesser(a, b));
    *high = lesser(*high, greater(a, b));
}

static span columns_of(const image *canvas, const figure *shape, double margin, double dy) {
    double low = -INFINITY, high = INFINITY;
    narrow(shape->axis.x, shape->axis.y * dy, shape->half.x + margin, &low, &high);
    narrow(-shape->axis.y, shape->axis.x * dy, shape->half.y + margin, &low, &high);
    return span_between(shape->centre.x + low, shape->centre.x + high, canvas->width);
}

static point along_axes(const figure *shape, double dx, double dy) {
    return (point){shape->axis.x * dx + shape->axis.y * dy, shape->axis.x * dy - shape->axis.y * dx};
}

/* Negative inside. */
static double distance_to_edge(const figure *shape, double dx, double dy) {
    point local = along_axes(shape, dx, dy);
    double u = fabs(local.x) - shape->half.x, v = fabs(local.y) - shape->half.y;
    return (u > 0 && v > 0 && shape->radius > 0 ? sqrt(u * u + v * v) : greater(u, v)) - shape->radius;
}

static void paint_figure(image *canvas, const figure *shape, double outline, colour ink) {
    double margin = shape->radius + fringe_of(outline);
    span rows = rows_of(canvas, shape, margin);
    for (int y = rows.first; y < rows.end; y++) {
        double dy = y + 0.5 - shape->centre.y;
        span columns = columns_of(canvas, shape, margin, dy);
        colour *row = row_of(canvas, y);
        for (int x = columns.first; x < columns.end; x++) {
            double coverage = coverage_at(distance_to_edge(shape, x + 0.5 - shape->centre.x, dy), outline);
            if (coverage > 0) blend(&row[x], ink, coverage);
        }
    }
}

static figure figure_of(oblong place) {
    double radians = place.degrees * RADIANS_A_DEGREE;
    return (figure){place.centre, {cos(radians), sin(radians)}, {fabs(place.half.x), fabs(place.half.y)}, 0};
}

void paint_all(image *canvas, colour ink) {
    for (colour *pixel = canvas->pixels, *end = row_of(canvas, canvas->height); pixel < end; pixel++) *pixel = ink;
}

void paint_disc(image *canvas, point centre, double radius, double outline, colour ink) {
    if (!(radius >= 0) || !isfinite(radius)) return;
    radius = greater(radius, LEAST_RADIUS);
    double reach = radius + fringe_of(outline);
    span rows = span_between(centre.y - reach, centre.y + reach, canvas->height);
    span columns = span_between(centre.x - reach, centre.x + reach, canvas->width);
    for (int y = rows.first; y < rows.end; y++) {
        colour *row = row_of(canvas, y);
        for (int x = columns.first; x < columns.end; x++) {
            double dx = x + 0.5 - centre.x, dy = y + 0.5 - centre.y;
            double coverage = coverage_at(sqrt(dx * dx + dy * dy) - radius, outline);
            blend(&row[x], ink, greater(coverage, 0));
        }
    }
}

/* Whole pixels, so that boxes laid side by side show no seam. */
static void paint_upright_box(image *canvas, const figure *shape, colour ink) {
    span rows = rows_of(canvas, shape, 0), columns = columns_of(canvas, shape, 0, 0);
    for (int y = rows.first; y < rows.end; y++) {
        colour *row = row_of(canvas, y);
        for (int x = columns.first; x < columns.end; x++) blend(&row[x], ink, 1);
    }
}

void paint_box(image *canvas, oblong place, double outline, colour ink) {
    figure shape = figure_of(place);
    shape.half = (point){greater(LEAST_WIDTH / 2, shape.half.x), greater(LEAST_WIDTH / 2, shape.half.y)};
    if (place.degrees == 0 && outline <= 0)
        paint_upright_box(canvas, &shape, ink);
    else
        paint_figure(canvas, &shape, outline, ink);
}

void paint_line(image *canvas, point from, point to, double width, colour ink) {
    double dx = to.x - from.x, dy = to.y - from.y, length = sqrt(dx * dx + dy * dy);
    point axis = length > 0 ? (point){dx / length, dy / length} : (point){1, 0};
    figure shape = {{from.x + dx / 2, from.y + dy / 2}, axis, {length / 2, 0}, greater(LEAST_WIDTH, width) / 2};
    paint_figure(canvas, &shape, 0, ink);
}

typedef struct sampler {
    cutting source;
    figure shape;
    point scale; /* Source pixels for each pixel of the canvas. */
    int samples; /* Along each side of a pixel. */
} sampler;

/* The mean of the source under the pixel whose corner is that far from the centre. */
static colour sample(const sampler *from, double dx, double dy) {
    const image *whole = from->source.from;
    int red = 0, green = 0, blue = 0, alpha = 0, count = from->samples * from->samples;
    double step = 1.0 / from->samples;
    for (int row = 0; row < from->samples; row++) {
        for (int column = 0; column < from->samples; column++) {
            point local = along_axes(&from->shape, dx + (column + 0.5) * step, dy + (row + 0.5) * step);
            double x = local.x * from->scale.x + from->source.width * 0.5;
            double y = local.y * from->scale.y + whole->height * 0.5;
            if (!(x >= 0 && x < from->source.width && y >= 0 && y < whole->height)) continue;
            colour texel = row_of(whole, (int)y)[from->source.left + (int)x];
            if (count == 1) return texel;
            red += texel.red * texel.alpha;
            green += texel.green * texel.alpha;
            blue += texel.blue * texel.alpha;
            alpha += texel.alpha;
        }
    }
    if (alpha == 0) return (colour){0};
    return (colour){(uint8_t)(red / alpha), (uint8_t)(green / alpha), (uint8_t)(blue / alpha),
                    (uint8_t)(alpha / count)};
}

static uint8_t times(uint8_t a, uint8_t b) { return (uint8_t)((a * (b + 1)) >> 8); }

void paint_image(image *canvas, cutting source, oblong place, colour tint) {
    sampler from = {
        source, figure_of(place), {source.width / (2 * place.half.x), source.from->height / (2 * place.half.y)}, 1};
    double density = greater(greater(fabs(from.scale.x), fabs(from.scale.y)), place.degrees == 0 ? 1 : 2);
    from.samples = (int)ceil(lesser(density, MOST_SAMPLES_A_SIDE));
    span rows = rows_of(canvas, &from.shape, 1);
    for (int y = rows.first; y < rows.end; y++) {
        span columns = columns_of(canvas, &from.shape, 1, y + 0.5 - place.centre.y);
        colour *row = row_of(canvas, y);
        for (int x = columns.first; x < columns.end; x++) {
            colour ink = sample(&from, x - place.centre.x, y - place.centre.y);
            if (ink.alpha == 0) continue;
            blend(&row[x],
                  (colour){times(ink.red, tint.red), times(ink.green, tint.green), times(ink.blue, tint.blue),
                           times(ink.alpha, tint.alpha)},
                  1);
        }
    }
}
