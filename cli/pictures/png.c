#include "pictures/decoders.h"

#include <png.h>

static void give_up(png_structp png, png_const_charp message) { (void)message, png_longjmp(png, 1); }
static void ignore(png_structp png, png_const_charp message) { (void)png, (void)message; }

/* libpng's simple interface would apply gamma, and a field needs the levels as they are stored. */
static bool read_rows(png_structp png, png_infop info, image *read) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* Such as texts, which may unpack hugely. */
    png_read_info(png, info);
    if (!image_reserve(read, png_get_image_width(png, info), png_get_image_height(png, info))) return false;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < read->height; y++) png_read_row(png, (png_bytep)image_row(read, y), NULL);
    return true;
}

bool decode_png(FILE *file, image *read) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, ignore);
    png_infop info = png_create_info_struct(png);
    if (info) png_init_io(png, file);
    bool is_read = info && read_rows(png, info, read);
    png_destroy_read_struct(&png, &info, NULL);
    return is_read;
}
