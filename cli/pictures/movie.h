/* An animated GIF that plays round and round. */
#ifndef ETHO_CLI_MOVIE_H
#define ETHO_CLI_MOVIE_H

#include "pictures/canvas.h"

#include <stdio.h>

typedef struct movie movie;

/* The file stays the caller's, who learns of failed writes from it. All frames must be of the size of the first. */
movie *movie_begin(FILE *file, double frames_a_second);
bool movie_add(movie *film, const image *frame);
void movie_end(movie *film);

#endif
