/* Sounds for the names that have no file. */
#ifndef ETHO_CLI_SYNTHESIS_H
#define ETHO_CLI_SYNTHESIS_H

#include "common/containers.h"

enum { SAMPLES_A_SECOND = 44100 };

/* One channel, from -1 to 1. */
typedef LIST(float) samples;

samples synthesise(const char *name);

#endif
