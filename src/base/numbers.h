/* Numbers to and from text. All of it is integer arithmetic, so neither the locale nor the float mode matters. */
#ifndef ETHO_BASE_NUMBERS_H
#define ETHO_BASE_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NUMBER_TEXT_MAX 32

/* The fewest digits that read back the same, and the closest of those: 320, 0.1, -0, inf, nan, 1e21, 1.5e-7.
 * These end the text with a zero byte and return its length without that byte. */
size_t etho_format_float(float value, char out[NUMBER_TEXT_MAX]);
size_t etho_format_double(double value, char out[NUMBER_TEXT_MAX]);
size_t etho_format_int(int64_t value, char out[NUMBER_TEXT_MAX]);

/* The largest double has 309 whole digits. */
enum { FIXED_DIGITS_MAX = 20, FIXED_TEXT_MAX = 320 + FIXED_DIGITS_MAX };

/* Those same digits, rounded to so many decimals with halves away from zero, and with zeros in front if there are fewer
 * than `whole` before the point. Both are at most FIXED_DIGITS_MAX. What rounds to zero has no sign. */
size_t etho_format_fixed(double value, bool is_float, int decimals, int whole, char out[FIXED_TEXT_MAX]);

/* The nearest value, ties to even, to a decimal of any length: an optional sign, digits with an optional point, and
 * an optional exponent. Underscores are skipped and any other byte ends the number. Too large gives infinity. */
float etho_parse_float(const char *text, size_t length);
double etho_parse_double(const char *text, size_t length);

/* The exact decimal * 10^power_of_ten * rate, to the nearest whole number with halves up. At least 1 if the product
 * is above 0, at most INT64_MAX, and 0 for a negative decimal. */
int64_t etho_decimal_ticks(const char *text, size_t length, int power_of_ten, uint32_t rate);

#endif
