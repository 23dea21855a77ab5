/* Compiling a program again from what it has kept. */
#ifndef ETHO_COMPILE_ORIGIN_H
#define ETHO_COMPILE_ORIGIN_H

#include "program/program.h"

/* Reads no file, and takes the standard libraries as they were kept. `base` is NULL unless it is an addon. */
etho_status etho_compile_again(const origin *from, const etho_allocator *allocator, const etho_program *base,
                               etho_program **program, etho_diagnostics **diagnostics);

/* For the compiler. A refused allocation shows in the program's arena. */
void etho_origin_start(etho_program *into, const etho_compile_def *def);
void etho_origin_add(etho_program *into, const char *path, const char *text, size_t length);
/* It is kept as a file of its width and height, in four bytes each, the lowest first, and then its pixels. */
void etho_origin_add_image(etho_program *into, const char *path, const etho_image *image);
/* Replaces a library's text with the kept one, if this is etho_compile_again and there is one. */
void etho_origin_library(const etho_compile_def *def, kept_file *library);

#endif
