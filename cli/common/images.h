/* Images for a compiler that runs on behalf of an editor. */
#ifndef ETHO_CLI_IMAGES_H
#define ETHO_CLI_IMAGES_H

#include "pictures/image_file.h"

#include <etho/program.h>

/* Prints nothing, and reads only plain files, as a pipe could keep it waiting. Free the pixels of `last` when done. */
etho_images quiet_images(image *last);

#endif
