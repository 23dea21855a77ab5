/* Stands in for the parts of the command whose libraries were missing when it was built. */
#include "pictures/camera.h"
#include "pictures/image_file.h"
#include "studio/studio.h"
#include "window/play.h"

#define PICTURE_PACKAGES "libstb-dev, libgif-dev, libpng-dev and libjpeg-dev"

#ifndef ETHO_HAS_PICTURES
#define NO_PICTURES "this build has no pictures; install " PICTURE_PACKAGES ", and build again"

camera *camera_open(console *io, const run_options *options) {
    (void)options;
    console_error(io, EXIT_FAILED, NO_PICTURES);
    return NULL;
}

/* With no camera to be had, these three are never reached. */
exit_status camera_film(camera *lens, etho_world *world) { return (void)lens, (void)world, EXIT_FAILED; }
exit_status camera_finish(camera *lens, etho_world *world) { return (void)lens, (void)world, EXIT_FAILED; }
void camera_close(camera *lens) { (void)lens; }

const char *image_read(const char *path, image *read) { return (void)path, (void)read, NO_PICTURES; }
#endif

#ifndef ETHO_HAS_WINDOW
exit_status drive_in_window(simulation *run) {
    return console_error(run->io, EXIT_FAILED,
                         "this build has no window; install libsdl2-dev, " PICTURE_PACKAGES ", and build again");
}
#endif

#ifndef ETHO_HAS_INSPECTOR
exit_status run_studio(console *io, const run_options *options) {
    (void)options;
    return console_error(io, EXIT_FAILED,
                         "this build has no studio; run 'make studio', or install libcivetweb-dev, libjansson-dev and "
                         "npm, and build again");
}
#endif
