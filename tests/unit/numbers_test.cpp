// Printing is checked against std::to_chars, and parsing against strtof and strtod.
#include <gtest/gtest.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <string>

extern "C" {
#include "base/float_bits.h"
#include "base/numbers.h"
}

namespace {

template <typename T> std::string text_from(size_t (*format)(T, char *), T value) {
    char out[NUMBER_TEXT_MAX];
    size_t length = format(value, out);
    EXPECT_EQ(length, std::strlen(out));
    return out;
}

std::string text_of(float value) { return text_from(etho_format_float, value); }
std::string text_of(double value) { return text_from(etho_format_double, value); }
std::string text_of(int64_t value) { return text_from(etho_format_int, value); }

std::string significant_digits(std::string text) {
    text = text.substr(0, text.find('e'));
    text.erase(std::remove(text.begin(), text.end(), '.'), text.end());
    text.erase(0, text.find_first_not_of("-0"));
    return text.erase(text.find_last_not_of('0') + 1);
}

float parse_float(const std::string &text) { return etho_parse_float(text.data(), text.size()); }
double parse_double(const std::string &text) { return etho_parse_double(text.data(), text.size()); }

template <typename T> void check_shortest(T value) {
    if (!std::isfinite(value)) return;
    char reference[64] = {};
    std::to_chars(reference, reference + sizeof reference, value, std::chars_format::scientific);
    std::string text = text_of(value);
    ASSERT_EQ(significant_digits(text), significant_digits(reference)) << reference;
    ASSERT_EQ(sizeof(T) == sizeof(float) ? parse_float(text) : parse_double(text), value) << text;
}

template <typename T> void check_shortest_around(T value) {
    for (T near : {std::nextafter(value, T(0)), value, std::nextafter(value, T(INFINITY))}) check_shortest(near);
}

void check_parse(const std::string &text) {
    ASSERT_EQ(float_bits(parse_float(text)), float_bits(std::strtof(text.c_str(), nullptr))) << text;
    ASSERT_EQ(double_bits(parse_double(text)), double_bits(std::strtod(text.c_str(), nullptr))) << text;
}

// The exact midpoint above the value, and a hair to either side of it.
template <typename T> void check_midpoint(T value) {
    T next = std::nextafter(value, T(INFINITY));
    if (!std::isfinite(next)) return;
    char printed[900];
    std::snprintf(printed, sizeof printed, "%.800Le", (static_cast<long double>(value) + next) / 2);
    std::string text = printed;
    size_t end = text.find('e'), last = text.find_last_not_of("0.", end - 1);
    check_parse(text);
    check_parse(std::string(text).insert(end, "1"));
    text[last]--;
    std::replace(text.begin() + last + 1, text.begin() + end, '0', '9');
    check_parse(text);
}

int64_t ticks(const std::string &text, int power_of_ten, uint32_t rate) {
    return etho_decimal_ticks(text.data(), text.size(), power_of_ten, rate);
}

TEST(Numbers, Layout) {
    const std::pair<float, const char *> cases[] = {{320.0f, "320"},
                                                    {0.1f, "0.1"},
                                                    {0.0f, "0"},
                                                    {-0.0f, "-0"},
                                                    {-2.5f, "-2.5"},
                                                    {INFINITY, "inf"},
                                                    {-INFINITY, "-inf"},
                                                    {NAN, "nan"},
                                                    {-NAN, "nan"},
                                                    {1e21f, "1e21"},
                                                    {1e20f, "100000000000000000000"},
                                                    {1e-6f, "0.000001"},
                                                    {1.5e-7f, "1.5e-7"},
                                                    {1e-45f, "1e-45"},
                                                    {3.4028235e38f, "3.4028235e38"}};
    for (auto [value, text] : cases) EXPECT_EQ(text_of(value), text);
    EXPECT_EQ(text_of(0.1 + 0.2), "0.30000000000000004");
    EXPECT_EQ(text_of(-1.2345678901234567e-6), "-0.0000012345678901234567");
    EXPECT_EQ(text_of(5e-324), "5e-324");
    EXPECT_EQ(text_of(1e23), "1e23");
    EXPECT_EQ(text_of(-1.7976931348623157e308), "-1.7976931348623157e308");
}

TEST(Numbers, Ints) {
    for (int64_t value = -1100; value <= 1100; value++) EXPECT_EQ(text_of(value), std::to_string(value));
    for (int64_t value : {INT64_MIN, INT64_MAX}) EXPECT_EQ(text_of(value), std::to_string(value));
}

TEST(Numbers, ShortestAtEveryPower) {
    for (int twos = -149; twos < 128; twos++) check_shortest_around(std::ldexp(1.0f, twos));
    for (int twos = -1074; twos < 1024; twos++) check_shortest_around(std::ldexp(1.0, twos));
    for (int tens = -323; tens <= 308; tens++) {
        check_shortest_around(parse_float("1e" + std::to_string(tens)));
        check_shortest_around(parse_double("1e" + std::to_string(tens)));
    }
}

TEST(Numbers, ShortestOfRandomValues) {
    std::mt19937_64 random(1);
    for (uint32_t i = 0; i < 10000 && !HasFailure(); i++) {
        check_shortest(float_from_bits(i));
        check_shortest(float_from_bits(static_cast<uint32_t>(random())));
        check_shortest(double_from_bits(random()));
        check_shortest(static_cast<double>(random() % 100000000) / 1000);
    }
}

TEST(Numbers, ParsesRandomLiterals) {
    std::mt19937_64 random(2);
    for (int i = 0; i < 10000 && !HasFailure(); i++) {
        std::string text = std::to_string(random() >> random() % 64) + "." + std::to_string(random() >> random() % 64);
        int reach = i % 2 ? 60 : 350;
        check_parse(text + "e" + std::to_string(static_cast<int>(random() % (2 * reach)) - reach));
    }
}

TEST(Numbers, RoundsMidpoints) {
    std::mt19937_64 random(3);
    check_midpoint(0.0f);
    check_midpoint(0.0);
    for (int i = 0; i < 300 && !HasFailure(); i++) {
        check_midpoint(float_from_bits(static_cast<uint32_t>(random() >> 33)));
        check_midpoint(double_from_bits(random() >> 1));
        check_midpoint(double_from_bits(random() >> 11));
    }
}

TEST(Numbers, ParsesUnusualLiterals) {
    for (const char *text : {"", "0", "-0.0", ".5", "5.", "+007.2500E+2", "1.5s", "1.2.3", "1e", "0e999",
                             "3.4028235e38", "3.4028236e38", "1.7976931348623158e308", "1.7976931348623159e308",
                             "1e99999999999999999999999", "1e-99999999999999999999999"}) {
        check_parse(text);
    }
    EXPECT_EQ(parse_double("1_000.000_5e1_0"), 1000.0005e10);
    EXPECT_EQ(etho_parse_double("125", 2), 12);
    EXPECT_EQ(parse_double("1" + std::string(100000, '0') + "e-100000"), 1);
    EXPECT_EQ(parse_double("0." + std::string(100000, '0') + "25e100001"), 2.5);
    for (int tens : {-335, -330, -329, -323, 0, 308, 310, 311}) {
        check_parse("0." + std::string(2000, '9') + "e" + std::to_string(tens));
    }
}

TEST(Numbers, Ticks) {
    EXPECT_EQ(ticks("0.7", 0, 30), 21);
    EXPECT_EQ(ticks("1_500", -3, 60), 90);
    EXPECT_EQ(ticks("0.25", 0, 10), 3);
    EXPECT_EQ(ticks("0.24" + std::string(5000, '9'), 0, 10), 2);
    EXPECT_EQ(ticks("0.8" + std::string(5000, '3') + "4", 0, 3), 3);
    EXPECT_EQ(ticks("0.8" + std::string(5000, '3'), 0, 3), 2);
    EXPECT_EQ(ticks("0.000", 0, 60), 0);
    EXPECT_EQ(ticks("-1", 0, 60), 0);
    EXPECT_EQ(ticks("1e-99999999999999999999", 0, 60), 1);
    EXPECT_EQ(ticks("1e99999999999999999999", -3, 60), INT64_MAX);
    EXPECT_EQ(ticks("9223372036854775806.4", 0, 1), INT64_MAX - 1);
    EXPECT_EQ(ticks("9223372036854775807.5", 0, 1), INT64_MAX);
    EXPECT_EQ(ticks("1e18", 0, UINT32_MAX), INT64_MAX);
    for (int64_t ms = 1; ms < 3000; ms++) {
        for (uint32_t rate : {1u, 30u, 144u, UINT32_MAX}) {
            ASSERT_EQ(ticks(std::to_string(ms), -3, rate), std::max<int64_t>((ms * rate + 500) / 1000, 1));
        }
    }
}

} // namespace
