/* Etho's own transcendental functions. Angles are in degrees. */
#ifndef ETHO_BASE_MATHS_H
#define ETHO_BASE_MATHS_H

double etho_sin(double degrees);
double etho_cos(double degrees);
double etho_atan2(double y, double x);
double etho_exp(double x);
double etho_ln(double x);
double etho_pow(double x, double y);

static inline float maths_sin(float degrees) { return (float)etho_sin(degrees); }
static inline float maths_cos(float degrees) { return (float)etho_cos(degrees); }
static inline float maths_atan2(float y, float x) { return (float)etho_atan2(y, x); }
static inline float maths_exp(float x) { return (float)etho_exp(x); }
static inline float maths_ln(float x) { return (float)etho_ln(x); }
static inline float maths_pow(float x, float y) { return (float)etho_pow(x, y); }

#endif
