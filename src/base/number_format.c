/* Numbers to text. */
#include "base/float_bits.h"
#include "base/numbers.h"
#include "base/scaling.h"

#include <math.h>
#include <string.h>

enum { WHOLE_DIGITS_MAX = 20, PLAIN_EXPONENT_MIN = -6, PLAIN_EXPONENT_MAX = 20 };

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* floor(log10(2^twos)), or that of three quarters of it. The bias keeps the shifted number positive. */
static int decimal_exponent(int twos, bool three_quarters) {
    const int log_of_2 = 315653, log_of_4_thirds = 131008, point = 20, bias = 400;
    return ((twos * log_of_2 - (three_quarters ? log_of_4_thirds : 0) + (bias << point)) >> point) - bias;
}

static decimal without_trailing_zeros(decimal number) {
    for (; number.digits % 10000 == 0; number.exponent += 4) number.digits /= 10000;
    for (; number.digits % 10 == 0; number.exponent++) number.digits /= 10;
    return number;
}

/* The reals that read back as this value form an interval, which is scaled to a width from 1 to just under 10. It
 * then holds at most one multiple of ten, which is the shortest choice; failing that, its whole numbers are equally
 * short and the nearest wins. Counting in quarters makes every candidate and midpoint even, as etho_scale needs. */
static decimal shortest_decimal(uint64_t significand, int twos, bool narrow_below) {
    int exponent = decimal_exponent(twos, narrow_below);
    uint64_t ends_excluded = significand & 1;
    uint64_t low = etho_scale(4 * significand - (narrow_below ? 1 : 2), twos, -exponent) + ends_excluded;
    uint64_t high = etho_scale(4 * significand + 2, twos, -exponent) - ends_excluded;
    uint64_t tens = high / 40;
    if (40 * tens >= low) return without_trailing_zeros((decimal){tens, exponent + 1});

    uint64_t value = etho_scale(4 * significand, twos, -exponent);
    uint64_t nearest = (value + 1 + (value / 4 & 1)) / 4; /* Ties go to even. */
    return (decimal){nearest + (4 * nearest < low), exponent};
}

/* Writes backwards from `end`, and returns the first digit. */
static char *put_digits_before(char *end, uint64_t number) {
    for (; number >= 100; number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + number % 10);
    if (number >= 10) *--end = (char)('0' + number / 10);
    return end;
}

/* The other put_ functions return the end of what they wrote. */
static char *put_text(char *out, const char *text, int length) {
    memcpy(out, text, (size_t)length);
    return out + length;
}

static char *put_zeros(char *out, int count) {
    memset(out, '0', (size_t)count);
    return out + count;
}

static char *put_int(char *out, int64_t value) {
    char buffer[WHOLE_DIGITS_MAX], *end = buffer + sizeof buffer;
    char *digits = put_digits_before(end, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    if (value < 0) *out++ = '-';
    return put_text(out, digits, (int)(end - digits));
}

/* `whole` digits stand before the point. */
static char *put_plain(char *out, const char *digits, int count, int whole) {
    if (whole >= count) return put_zeros(put_text(out, digits, count), whole - count);
    if (whole <= 0) return put_text(put_zeros(put_text(out, "0.", 2), -whole), digits, count);
    out = put_text(out, digits, whole);
    *out++ = '.';
    return put_text(out, digits + whole, count - whole);
}

static char *put_decimal(char *out, decimal number) {
    char buffer[WHOLE_DIGITS_MAX], *end = buffer + sizeof buffer;
    const char *digits = put_digits_before(end, number.digits);
    int count = (int)(end - digits), exponent = number.exponent + count - 1;
    if (exponent >= PLAIN_EXPONENT_MIN && exponent <= PLAIN_EXPONENT_MAX) {
        return put_plain(out, digits, count, exponent + 1);
    }
    out = put_plain(out, digits, count, 1);
    *out++ = 'e';
    return put_int(out, exponent);
}

/* Of a finite number above zero. */
static decimal decimal_of(uint64_t magnitude, const float_layout *layout) {
    uint64_t hidden_bit = (uint64_t)1 << layout->fraction_bits;
    int doublings = magnitude < hidden_bit ? 0 : (int)(magnitude >> layout->fraction_bits) - 1;
    uint64_t significand = magnitude - (uint64_t)doublings * hidden_bit;
    bool narrow_below = significand == hidden_bit && doublings > 0;
    return shortest_decimal(significand, layout->least_exponent + doublings, narrow_below);
}

static char *put_real(char *out, uint64_t bits, const float_layout *layout) {
    uint64_t magnitude = bits & ~layout->sign;
    if (magnitude > layout->infinity) return put_text(out, "nan", 3);
    if (bits & layout->sign) *out++ = '-';
    if (magnitude == layout->infinity) return put_text(out, "inf", 3);
    if (magnitude == 0) return put_zeros(out, 1);
    return put_decimal(out, decimal_of(magnitude, layout));
}

static size_t end_text(const char *start, char *end) {
    *end = '\0';
    return (size_t)(end - start);
}

size_t etho_format_float(float value, char out[NUMBER_TEXT_MAX]) {
    return end_text(out, put_real(out, float_bits(value), &FLOAT_LAYOUT));
}

size_t etho_format_double(double value, char out[NUMBER_TEXT_MAX]) {
    return end_text(out, put_real(out, double_bits(value), &DOUBLE_LAYOUT));
}

size_t etho_format_int(int64_t value, char out[NUMBER_TEXT_MAX]) { return end_text(out, put_int(out, value)); }

static decimal rounded_to(decimal number, int decimals) {
    uint64_t last_dropped = 0;
    for (; number.exponent < -decimals; number.exponent++) {
        last_dropped = number.digits % 10;
        number.digits /= 10;
    }
    number.digits += last_dropped >= 5;
    return number;
}

static char *put_fixed(char *out, decimal number, int decimals, int least_whole) {
    char buffer[WHOLE_DIGITS_MAX], *end = buffer + sizeof buffer;
    const char *digits = put_digits_before(end, number.digits);
    int count = (int)(end - digits), whole = count + number.exponent;
    int first = whole > least_whole ? whole : least_whole > 1 ? least_whole : 1;
    for (int index = whole - first; index < whole + decimals; index++) {
        if (index == whole) *out++ = '.';
        *out++ = (char)(index >= 0 && index < count ? digits[index] : '0');
    }
    return out;
}

size_t etho_format_fixed(double value, bool is_float, int decimals, int whole, char out[FIXED_TEXT_MAX]) {
    if (!isfinite(value)) return etho_format_double(value, out);
    decimal number = {0, 0};
    if (value != 0) {
        number = is_float ? decimal_of(float_bits((float)fabs(value)), &FLOAT_LAYOUT)
                          : decimal_of(double_bits(fabs(value)), &DOUBLE_LAYOUT);
    }
    number = rounded_to(number, decimals);
    char *start = value < 0 && number.digits ? put_text(out, "-", 1) : out;
    return end_text(out, put_fixed(start, number, decimals, whole));
}
