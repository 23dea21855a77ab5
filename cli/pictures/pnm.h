/* Reads PGM and PPM files. stb ignores their range of levels, misreads those of 16 bits and accepts any that is cut. */
#ifndef ETHO_CLI_PNM_H
#define ETHO_CLI_PNM_H

#include "pictures/canvas.h"

#include <stdio.h>

typedef struct pnm_heading {
    int64_t width, height, white; /* Below 0 where there is no number. */
    bool is_text, has_colour;
} pnm_heading;

/* False, with the file rewound, if it is of another format. */
bool pnm_read_heading(FILE *file, pnm_heading *heading);
/* Call it next. Gives pixels to free, or NULL if the file is damaged. */
colour *pnm_read_pixels(FILE *file, const pnm_heading *heading);

#endif
