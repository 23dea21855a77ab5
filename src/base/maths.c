/* The double functions: an exact reduction, then a Taylor series whose leading terms are kept in extra precision. */
#include "base/maths.h"

#include "base/memory.h"

#define DOUBLE_SIGN 0x8000000000000000u
#define DOUBLE_INFINITY double_from_bits(0x7FF0000000000000u)
#define DOUBLE_NAN double_from_bits(0x7FF8000000000000u)
#define ALL_EVEN 0x1p53 /* From here on, doubles are even whole numbers. */
#define TINY 0x1p-100   /* Below this, a sine or an arctangent is a straight line. */

/* The sum of two doubles, good to about 100 bits. */
typedef struct wide {
    double high, low;
} wide;

static const wide RADIANS_PER_DEGREE = {0.017453292519943295, 2.9486522708701687e-19};
static const wide DEGREES_PER_RADIAN = {57.29577951308232, -1.9878495670576283e-15};
static const wide LN2 = {0.6931471805599453, 2.3190468138462996e-17};
static const wide THIRD = {0.3333333333333333, 1.850371707708594e-17};
static const wide FIFTH = {0.2, -1.1102230246251566e-17};

static const double INVERSE_FACTORIALS[] = {
    1.0,
    1.0,
    1.0 / 2,
    1.0 / 6,
    1.0 / 24,
    1.0 / 120,
    1.0 / 720,
    1.0 / 5040,
    1.0 / 40320,
    1.0 / 362880,
    1.0 / 3628800,
    1.0 / 39916800,
    1.0 / 479001600,
    1.0 / 6227020800,
    1.0 / 87178291200,
    1.0 / 1307674368000,
    1.0 / 20922789888000,
    1.0 / 355687428096000,
};

static const double INVERSE_ODDS[] = {
    1.0,      1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21,
    1.0 / 23, 1.0 / 25, 1.0 / 27, 1.0 / 29, 1.0 / 31, 1.0 / 33, 1.0 / 35, 1.0 / 37, 1.0 / 39, 1.0 / 41, 1.0 / 43,
};

/* terms[first] + terms[first + step] * x + ..., up to terms[last]. */
static double series(double x, const double *terms, int first, int last, int step) {
    double sum = terms[last];
    for (int i = last - step; i >= first; i -= step) sum = sum * x + terms[i];
    return sum;
}

static bool is_nan(double x) { return x != x; }
static bool has_sign(double x) { return double_bits(x) >> 63; }
static double magnitude(double x) { return double_from_bits(double_bits(x) & ~DOUBLE_SIGN); }
static double nearest_whole(double small) { return small + MATHS_DOUBLE_ROUNDER - MATHS_DOUBLE_ROUNDER; }
static double power_of_two(int twos) { return double_from_bits((uint64_t)(twos + 1023) << 52); }
static int exponent_of(double size) { return (int)(double_bits(size) >> 52) - 1023; }

static wide widen(double x) { return (wide){x, 0}; }

static wide exact_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Halves of 26 bits, whose products are exact. */
static wide halves(double x) {
    double spread = x * (0x1p27 + 1), high = spread - (spread - x);
    return (wide){high, x - high};
}

static wide exact_product(double a, double b) {
    wide x = halves(a), y = halves(b);
    double product = a * b;
    return (wide){product, x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static wide wide_add(wide a, wide b) {
    wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static wide wide_multiply(wide a, wide b) {
    wide product = exact_product(a.high, b.high);
    return (wide){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

static wide wide_divide(wide a, wide b) {
    double quotient = a.high / b.high;
    wide back = wide_multiply(widen(quotient), b);
    return (wide){quotient, (a.high - back.high - back.low + a.low) / b.high};
}

static double small_sine(double degrees) {
    if (magnitude(degrees) < TINY) return degrees * RADIANS_PER_DEGREE.high;
    wide x = wide_multiply(widen(degrees), RADIANS_PER_DEGREE);
    double z = x.high * x.high;
    return x.high + (x.low * (1 - z / 2) - x.high * z * series(-z, INVERSE_FACTORIALS, 3, 17, 2));
}

static double small_cosine(double degrees) {
    wide x = wide_multiply(widen(degrees), RADIANS_PER_DEGREE), z = wide_multiply(x, x);
    wide lead = exact_sum(1, -z.high / 2);
    return lead.high + (lead.low - z.low / 2 + z.high * z.high * series(-z.high, INVERSE_FACTORIALS, 4, 16, 2));
}

static double drop_turns(double size) {
    if (size < ALL_EVEN) return size;
    /* The size is a whole significand times a power of two, and from 2^3 those repeat modulo 360 in twelves. */
    int twos = exponent_of(size) - 52;
    uint64_t significand = (uint64_t)(size * power_of_two(-twos));
    return (double)((significand % 360 << (twos < 3 ? twos : 3 + (twos - 3) % 12)) % 360);
}

/* The sine of size + 90 * quarters_ahead. A zero comes out as +0. */
static double wave(double size, int quarters_ahead) {
    if (!(size < DOUBLE_INFINITY)) return DOUBLE_NAN;
    double angle = drop_turns(size), nearest = nearest_whole(angle / 90), rest = angle - nearest * 90;
    int64_t quarters = (int64_t)nearest + quarters_ahead;
    double value = quarters & 1 ? small_cosine(rest) : small_sine(rest);
    return (quarters & 2 ? -value : value) + 0.0;
}

double etho_sin(double degrees) { return has_sign(degrees) ? -wave(-degrees, 0) : wave(degrees, 0); }

double etho_cos(double degrees) { return wave(magnitude(degrees), 1); }

/* For a slope of at most tan 22.5 in size. */
static wide small_arctangent(wide slope) {
    double z = slope.high * slope.high;
    double rest = slope.low / (1 + z) - slope.high * z * series(-z, INVERSE_ODDS, 1, 21, 1);
    return wide_multiply(exact_sum(slope.high, rest), DEGREES_PER_RADIAN);
}

/* The arctangent of rise / run, for 0 <= rise <= run. */
static wide octant_angle(double rise, double run) {
    if (rise == run) return widen(run == 0 ? 0 : 45);
    if (run == DOUBLE_INFINITY) return widen(0);
    /* Exact products need room above and below. */
    double scale = run > 0x1p500 ? 0x1p-100 : run < 0x1p-500 ? 0x1p600 : 1;
    rise *= scale;
    run *= scale;
    if (rise < run * TINY) {
        /* The angle may be a denormal, which should be rounded to only once. */
        wide slope = wide_divide(widen(rise / TINY), widen(run)), angle = wide_multiply(slope, DEGREES_PER_RADIAN);
        return widen((angle.high + angle.low) * TINY);
    }
    if (rise < run * 0.4142) return small_arctangent(wide_divide(widen(rise), widen(run)));
    return wide_add(widen(45), small_arctangent(wide_divide(exact_sum(rise, -run), exact_sum(rise, run))));
}

double etho_atan2(double y, double x) {
    if (is_nan(x) || is_nan(y)) return DOUBLE_NAN;
    double height = magnitude(y), width = magnitude(x);
    bool steep = height > width;
    wide angle = octant_angle(MIN(height, width), MAX(height, width));
    if (steep != has_sign(x)) angle = (wide){-angle.high, -angle.low};
    double size = wide_add(widen(steep ? 90 : has_sign(x) ? 180 : 0), angle).high;
    return has_sign(y) ? -size : size;
}

static double wide_exp(wide x) {
    if (x.high > 710) return DOUBLE_INFINITY;
    if (x.high < -746) return 0;
    int twos = (int)nearest_whole(x.high / LN2.high);
    wide r = wide_add(x, wide_multiply(widen(-twos), LN2));
    wide lead = exact_sum(1, r.high);
    double rest = r.high * r.high * series(r.high, INVERSE_FACTORIALS, 2, 14, 1);
    double mantissa = lead.high + (rest + (lead.low + r.low * lead.high));
    return mantissa * power_of_two(twos / 2) * power_of_two(twos - twos / 2);
}

double etho_exp(double x) { return is_nan(x) ? x : wide_exp(widen(x)); }

/* For a finite x above 0. Good to 2^-68, because pow multiplies the error by up to 745. */
static wide wide_ln(double x) {
    int boost = x < 0x1p-1000 ? 100 : 0; /* Out of the denormals. */
    x *= power_of_two(boost);
    int twos = exponent_of(x);
    double mantissa = double_from_bits(double_bits(x) - ((uint64_t)twos << 52));
    if (mantissa > 1.4142) {
        mantissa /= 2;
        twos++;
    }
    /* ln(mantissa) = 2 atanh(s) = 2s (1 + z/3 + z^2/5 + ...) */
    wide s = wide_divide(widen(mantissa - 1), exact_sum(mantissa, 1)), z = wide_multiply(s, s);
    wide sum = wide_add(FIFTH, widen(z.high * series(z.high, INVERSE_ODDS, 3, 13, 1)));
    sum = wide_add(THIRD, wide_multiply(z, sum));
    sum = wide_add(widen(1), wide_multiply(z, sum));
    return wide_add(wide_multiply(widen(twos - boost), LN2), wide_multiply((wide){2 * s.high, 2 * s.low}, sum));
}

double etho_ln(double x) {
    if (x < 0) return DOUBLE_NAN;
    if (x == 0) return -DOUBLE_INFINITY;
    return x < DOUBLE_INFINITY ? wide_ln(x).high : x;
}

static double positive_pow(double size, double y) {
    if (size == 1) return 1;
    /* No other size is near enough to 1 to keep such a power in range. */
    bool out_of_range = size == 0 || size == DOUBLE_INFINITY || magnitude(y) > 0x1p64;
    if (out_of_range) return (size > 1) == (y > 0) ? DOUBLE_INFINITY : 0;
    return wide_exp(wide_multiply(widen(y), wide_ln(size)));
}

double etho_pow(double x, double y) {
    if (y == 0 || x == 1) return 1;
    if (is_nan(x) || is_nan(y)) return DOUBLE_NAN;
    double small_y = magnitude(y) < ALL_EVEN ? magnitude(y) : 0;
    int64_t whole_y = (int64_t)small_y;
    bool fractional = (double)whole_y != small_y;
    if (fractional && x < 0 && x > -DOUBLE_INFINITY) return DOUBLE_NAN;
    double size = positive_pow(magnitude(x), y);
    return has_sign(x) && !fractional && whole_y % 2 ? -size : size;
}
