/* Decimal literals to floats, doubles and ticks. */
#include "base/float_bits.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/scaling.h"

enum {
    DECIDING_DIGITS = 770, /* A midpoint between two doubles has at most 768 digits. */
    POINT_MIN = -330,      /* Beyond these a literal is 0 or infinite in either layout. */
    POINT_MAX = 310,
    SCALED_BITS = 61 /* Give or take 2. */
};

/* More than the length of any text, so a clamped exponent gives the same result. */
#define EXPONENT_LIMIT (INT64_MAX / 16)

/* The value is 0.DIGITS * 10^point. The `count` digits run from `first` to `last`, neither of which is 0, with
 * underscores and perhaps the decimal point among them. The number 0 has no digits. */
typedef struct literal {
    const char *first, *last;
    int64_t count, point;
    bool negative;
} literal;

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* Returns whether it was a minus. */
static bool skip_sign(const char **at, const char *end) {
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

static int64_t scan_exponent(const char *at, const char *end) {
    bool negative = skip_sign(&at, end);
    int64_t exponent = 0;
    for (; at < end && (is_digit(*at) || *at == '_'); at++) {
        if (*at != '_') exponent = MIN(exponent * 10 + (*at - '0'), EXPONENT_LIMIT);
    }
    return negative ? -exponent : exponent;
}

static literal scan_literal(const char *at, size_t length) {
    literal number = {0};
    if (length == 0) return number;
    const char *end = at + length;
    number.negative = skip_sign(&at, end);
    bool in_fraction = false;
    for (int64_t seen = 0; at < end && (is_digit(*at) || *at == '_' || (*at == '.' && !in_fraction)); at++) {
        in_fraction |= *at == '.';
        if (!is_digit(*at)) continue;
        if (*at == '0' && seen == 0) {
            number.point -= in_fraction;
            continue;
        }
        if (seen++ == 0) number.first = at;
        number.point += !in_fraction;
        if (*at != '0') {
            number.last = at;
            number.count = seen;
        }
    }
    if (at < end && (*at == 'e' || *at == 'E')) number.point += scan_exponent(at + 1, end);
    return number;
}

/* There must be a digit ahead. */
static uint32_t next_digit(const char **at) {
    while (!is_digit(**at)) ++*at;
    return (uint32_t)(*(*at)++ - '0');
}

/* The bits of the value nearest to scaled * 2^twos, where `scaled` is rounded to odd and has bits to spare. */
static uint64_t round_to_layout(uint64_t scaled, int twos, const float_layout *layout) {
    int exponent = MAX(twos + bit_length(scaled) - 1 - layout->fraction_bits, layout->least_exponent);
    int dropped = exponent - twos;
    if (dropped >= 64) return 0;
    uint64_t half = (uint64_t)1 << (dropped - 1), odd = scaled >> dropped & 1;
    uint64_t significand = (scaled + half - 1 + odd) >> dropped;
    /* Adding lets the hidden bit, and a carry out of it, raise the exponent. */
    uint64_t bits = ((uint64_t)(exponent - layout->least_exponent) << layout->fraction_bits) + significand;
    return MIN(bits, layout->infinity);
}

static uint64_t magnitude_bits(const literal *number, const float_layout *layout) {
    if (number->count == 0 || number->point < POINT_MIN) return 0;
    if (number->point > POINT_MAX) return layout->infinity;

    int kept = (int)MIN(number->count, DECIDING_DIGITS);
    big_number digits = {0};
    const char *at = number->first;
    for (int i = 0; i < kept; i++) etho_big_multiply_add(&digits, 10, next_digit(&at));

    int tens = (int)number->point - kept;
    int bits_of_tens = tens * 33219 / 10000; /* Times log2(10), off by little more than 1. */
    int twos = SCALED_BITS - etho_big_bit_length(&digits) - bits_of_tens;
    return round_to_layout(etho_big_scale(&digits, twos, tens) | (number->count > kept), -twos, layout);
}

static uint64_t parse_bits(const char *text, size_t length, const float_layout *layout) {
    literal number = scan_literal(text, length);
    return magnitude_bits(&number, layout) | (number.negative ? layout->sign : 0);
}

float etho_parse_float(const char *text, size_t length) {
    return float_from_bits((uint32_t)parse_bits(text, length, &FLOAT_LAYOUT));
}

double etho_parse_double(const char *text, size_t length) {
    return double_from_bits(parse_bits(text, length, &DOUBLE_LAYOUT));
}

/* Saturates. The number is not 0, so a huge exponent ends the loop early. */
static int64_t whole_part(const literal *number) {
    const char *at = number->first;
    int64_t whole = 0;
    for (int64_t i = 0; i < number->point; i++) {
        int64_t digit = i < number->count ? next_digit(&at) : 0;
        if (whole > (INT64_MAX - digit) / 10) return INT64_MAX;
        whole = whole * 10 + digit;
    }
    return whole;
}

/* The whole part of fraction * factor, by long multiplication from the last digit. */
static int64_t fraction_times(const literal *number, int64_t factor) {
    const char *after = number->last + 1;
    int64_t carry = 0;
    for (int64_t i = number->count; i > MAX(number->point, 0); i--) {
        do after--;
        while (!is_digit(*after));
        carry = (carry + (*after - '0') * factor) / 10;
    }
    for (int64_t zeros = -number->point; zeros > 0 && carry > 0; zeros--) carry /= 10;
    return carry;
}

int64_t etho_decimal_ticks(const char *text, size_t length, int power_of_ten, uint32_t rate) {
    literal number = scan_literal(text, length);
    if (number.count == 0 || number.negative || rate == 0) return 0;
    number.point += power_of_ten;
    int64_t whole = whole_part(&number);
    int64_t rounded_rest = (fraction_times(&number, 2 * (int64_t)rate) + 1) / 2;
    if (whole > (INT64_MAX - rounded_rest) / rate) return INT64_MAX;
    return MAX(whole * rate + rounded_rest, 1);
}
