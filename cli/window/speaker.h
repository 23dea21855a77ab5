/* Plays sounds by name, several at once. */
#ifndef ETHO_CLI_SPEAKER_H
#define ETHO_CLI_SPEAKER_H

#include "window/sdl.h"

typedef struct speaker speaker;

/* Sounds are looked for beside `program_path`. Where there is no sound device, it says so and stays silent. */
speaker *speaker_open(console *io, const sdl_functions *sdl, const char *program_path);
void speaker_play(speaker *out, const char *name);
void speaker_close(speaker *out);

#endif
