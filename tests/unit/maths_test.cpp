// Accuracy is measured against the C library's long double functions.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <vector>

extern "C" {
#include "base/hash.h"
#include "base/maths.h"
}

namespace {

using exact = long double;
constexpr exact PI = 3.14159265358979323846264338327950288L;
constexpr int SAMPLES = 20000;

struct Floats {
    using type = float;
    static constexpr auto sin = maths_sin, cos = maths_cos, exp = maths_exp, ln = maths_ln;
    static constexpr auto atan2 = maths_atan2, pow = maths_pow;
    static constexpr uint64_t hash = 16988117114928897176u;
    static float from_bits(uint64_t bits) { return float_from_bits(static_cast<uint32_t>(bits)); }
};

struct Doubles {
    using type = double;
    static constexpr auto sin = etho_sin, cos = etho_cos, exp = etho_exp, ln = etho_ln;
    static constexpr auto atan2 = etho_atan2, pow = etho_pow;
    static constexpr uint64_t hash = 11245836932215863947u;
    static double from_bits(uint64_t bits) { return double_from_bits(bits); }
};

exact exact_wave(exact size, int quarters_ahead) {
    int quarters = 0;
    exact radians = std::remquo(size, exact(90), &quarters) * (PI / 180);
    quarters += quarters_ahead;
    exact value = quarters & 1 ? std::cos(radians) : std::sin(radians);
    return (quarters & 2 ? -value : value) + 0;
}

exact exact_sin(exact x) { return std::signbit(x) ? -exact_wave(-x, 0) : exact_wave(x, 0); }
exact exact_cos(exact x) { return exact_wave(std::fabs(x), 1); }

// The wrong sign, even of a zero, is infinitely far.
template <typename T> exact ulps(T got, exact wanted) {
    using limits = std::numeric_limits<T>;
    if (std::isnan(got) || std::isnan(wanted)) return std::isnan(got) && std::isnan(wanted) ? 0 : INFINITY;
    if (std::signbit(got) != std::signbit(wanted)) return INFINITY;
    if (got == static_cast<T>(wanted)) return 0;
    int exponent = std::max(std::ilogb(wanted), limits::min_exponent - 1);
    return std::fabs(got - wanted) / std::ldexp(exact(1), exponent - limits::digits + 1);
}

template <typename F> class Maths : public testing::Test {
  protected:
    using T = typename F::type;
    using limits = std::numeric_limits<T>;
    std::mt19937_64 random{7};

    T any() { return F::from_bits(random()); }
    T within(double reach) { return static_cast<T>((static_cast<double>(random() >> 11) * 0x1p-52 - 1) * reach); }

    static std::vector<T> edges() {
        std::vector<T> values = {0, 0.5, 1, 1.5, 2, 3, 90, 180, 270, 360, 88.7f, 103.9f, 709.7f, 745.1f};
        T all_even = 2 / limits::epsilon();
        values.insert(values.end(), {limits::denorm_min(), limits::min(), limits::max(), limits::infinity(),
                                     limits::quiet_NaN(), 1 + limits::epsilon(), 1 - limits::epsilon() / 2,
                                     all_even - 1, all_even, all_even / 2 + 1, all_even / 4 + T(0.5)});
        for (size_t i = 0, count = values.size(); i < count; i++) values.push_back(-values[i]);
        return values;
    }

    static void check(T x) {
        ASSERT_LE(ulps(F::sin(x), exact_sin(x)), 2) << std::hexfloat << x;
        ASSERT_LE(ulps(F::cos(x), exact_cos(x)), 2) << std::hexfloat << x;
        ASSERT_LE(ulps(F::exp(x), std::exp(exact(x))), 2) << std::hexfloat << x;
        ASSERT_LE(ulps(F::ln(x), std::log(exact(x))), 2) << std::hexfloat << x;
    }

    static void check(T a, T b) {
        ASSERT_LE(ulps(F::atan2(a, b), std::atan2(exact(a), exact(b)) * (180 / PI)), 2)
            << std::hexfloat << a << " " << b;
        ASSERT_LE(ulps(F::pow(a, b), std::pow(exact(a), exact(b))), 2) << std::hexfloat << a << " " << b;
    }
};

using Precisions = testing::Types<Floats, Doubles>;
TYPED_TEST_SUITE(Maths, Precisions, );

TYPED_TEST(Maths, SpecialCasesFollowC) {
    for (auto a : this->edges()) {
        this->check(a);
        for (auto b : this->edges()) this->check(a, b);
    }
}

TYPED_TEST(Maths, OneArgumentWithinTwoUlp) {
    for (int i = 0; i < SAMPLES && !this->HasFailure(); i++) {
        this->check(this->any());
        this->check(this->within(2));
        this->check(this->within(750));
    }
}

TYPED_TEST(Maths, TwoArgumentsWithinTwoUlp) {
    using T = typename TypeParam::type;
    for (int i = 0; i < SAMPLES && !this->HasFailure(); i++) {
        T a = this->any(), base = 1 + this->within(0.5);
        this->check(a, this->any());
        a = this->within(10);
        this->check(a, this->within(10));
        // Results over the whole range, where the logarithm's error is magnified most.
        this->check(base, this->within(std::numeric_limits<T>::max_exponent * 1.2) / std::log2(base));
    }
}

TYPED_TEST(Maths, ClassicAnglesAreExact) {
    using F = TypeParam;
    using T = typename F::type;
    for (T angle = -1080; angle <= 1080; angle += 15) {
        if (std::fmod(angle, 30) != 0 && std::fmod(angle, 45) != 0) continue;
        EXPECT_EQ(F::sin(angle), static_cast<T>(exact_sin(angle))) << angle;
        EXPECT_EQ(F::cos(angle), static_cast<T>(exact_cos(angle))) << angle;
        if (std::fmod(angle, 45) != 0 || angle <= -180 || angle > 180) continue;
        EXPECT_EQ(F::atan2(F::sin(angle), F::cos(angle)), angle);
    }
    EXPECT_EQ(F::exp(0), 1);
    EXPECT_EQ(F::ln(1), 0);
}

TYPED_TEST(Maths, RepresentablePowersAreExact) {
    using F = TypeParam;
    using T = typename F::type;
    using limits = std::numeric_limits<T>;
    for (T base = 2; base < 2000; base++) {
        T power = base;
        for (T n = 1; power < 2 / limits::epsilon(); n++, power *= base) {
            ASSERT_EQ(F::pow(base, n), power);
            ASSERT_EQ(F::pow(-base / 64, n), std::ldexp(std::fmod(n, 2) ? -power : power, -6 * static_cast<int>(n)));
        }
        ASSERT_EQ(F::pow(base * base, 0.5), base);
    }
    for (int n = limits::min_exponent - limits::digits; n < limits::max_exponent; n++) {
        ASSERT_EQ(F::pow(2, static_cast<T>(n)), std::ldexp(T(1), n));
    }
    for (int i = 0; i < SAMPLES; i++) {
        T x = this->any();
        ASSERT_TRUE(std::isnan(x) || F::pow(x, 1) == x) << std::hexfloat << x;
    }
}

// Recorded runs depend on these bits, on every compiler and processor.
TYPED_TEST(Maths, BitsNeverChange) {
    using F = TypeParam;
    uint64_t hash = 0;
    for (int i = 0; i < SAMPLES; i++) {
        auto a = i % 2 ? this->any() : this->within(100), b = this->within(10);
        for (double result : {F::sin(a), F::cos(a), F::exp(a), F::ln(a), F::atan2(a, b), F::pow(a, b)}) {
            hash = hash_add(hash, std::isnan(result) ? 1 : double_bits(result));
        }
    }
    EXPECT_EQ(hash, F::hash);
}

} // namespace
