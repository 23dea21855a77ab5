/* `--picture` and `--movie`. */
#ifndef ETHO_CLI_CAMERA_H
#define ETHO_CLI_CAMERA_H

#include "options/run_options.h"

typedef struct camera camera;

/* NULL after an error message. */
camera *camera_open(console *io, const run_options *options);
/* Adds a frame to the movie. */
exit_status camera_film(camera *lens, etho_world *world);
/* Ends the movie, and takes the picture, as far as the options ask for them. */
exit_status camera_finish(camera *lens, etho_world *world);
/* Accepts NULL. */
void camera_close(camera *lens);

#endif
