/* Text on a canvas, in the font that ETHO_FONT names or else the one found when the command was built. */
#ifndef ETHO_CLI_LETTERING_H
#define ETHO_CLI_LETTERING_H

#include "common/console.h"
#include "pictures/canvas.h"

typedef struct font font;

/* NULL, after an error message, if the font cannot be read. */
font *font_open(console *io);
/* Accepts NULL. */
void font_close(font *face);

/* Each line is centred on `at`, and so are all of them together. */
void paint_text(image *canvas, font *face, const char *words, point at, double line_height, colour ink);

#endif
