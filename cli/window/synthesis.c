#include "window/synthesis.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#define LOUDNESS 0.25
#define ATTACK_SECONDS 0.003

typedef enum timbre { GLIDE, TWO_NOTES, NOISE } timbre;

typedef struct recipe {
    const char *name;
    timbre timbre;
    double seconds, first_hertz, last_hertz;
} recipe;

static recipe recipe_for(const char *name) {
    static const recipe known[] = {
        {"shot", GLIDE, 0.12, 1400, 300},       {"hit", NOISE, 0.1, 3000, 1200}, {"explosion", NOISE, 0.6, 900, 80},
        {"pickup", TWO_NOTES, 0.22, 988, 1319}, {"jump", GLIDE, 0.18, 260, 780},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(name, known[i].name) == 0) return known[i];
    double hertz = 330 * pow(2, (double)(hash_of_bytes(name, strlen(name)) % 24) / 12);
    return (recipe){name, GLIDE, 0.12, hertz, hertz};
}

static double pitch_at(const recipe *sound, double progress) {
    if (sound->timbre == TWO_NOTES) return progress < 0.3 ? sound->first_hertz : sound->last_hertz;
    return sound->first_hertz * pow(sound->last_hertz / sound->first_hertz, progress);
}

/* A triangle wave, or for noise a level that jumps at random once a cycle. */
static double level_at(const recipe *sound, double cycles) {
    if (sound->timbre != NOISE) return 4 * fabs(cycles - floor(cycles) - 0.5) - 1;
    uint32_t bits = (uint32_t)cycles * 2654435761u;
    return (double)((bits ^ bits >> 15) * 2246822519u) / UINT32_MAX * 2 - 1;
}

samples synthesise(const char *name) {
    recipe sound = recipe_for(name);
    samples made = {0};
    size_t count = (size_t)(sound.seconds * SAMPLES_A_SECOND);
    double cycles = 0;
    for (size_t i = 0; i < count; i++) {
        double progress = (double)i / (double)count;
        double envelope = fmin(progress * sound.seconds / ATTACK_SECONDS, 1 - progress);
        cycles += pitch_at(&sound, progress) / SAMPLES_A_SECOND;
        PUSH(made, (float)(LOUDNESS * envelope * level_at(&sound, cycles)));
    }
    return made;
}
