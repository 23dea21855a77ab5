#include "pictures/decoders.h"

#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>

/* A scan of a few bytes can cost a pass over the whole image. Encoders write about ten. */
enum { MOST_SCANS = 32 };

static void give_up(j_common_ptr jpeg) { longjmp(*(jmp_buf *)jpeg->client_data, 1); }

/* libjpeg only warns of a file that is cut short, and fills it up with grey. */
static void review_message(j_common_ptr jpeg, int level) {
    if (level < 0 && jpeg->err->msg_code == JWRN_JPEG_EOF) give_up(jpeg);
}

static void count_scans(j_common_ptr jpeg) {
    if (((j_decompress_ptr)jpeg)->input_scan_number > MOST_SCANS) give_up(jpeg);
}

/* With four channels they are inks, which files hold inverted. */
static void convert_row(const JSAMPLE *from, int channels, colour *to, int width) {
    for (int x = 0; x < width; x++, from += channels) {
        int light = channels == 4 ? from[3] : UINT8_MAX;
        to[x] = (colour){(uint8_t)(from[0] * light / UINT8_MAX), (uint8_t)(from[1] * light / UINT8_MAX),
                         (uint8_t)(from[2] * light / UINT8_MAX), UINT8_MAX};
    }
}

static bool read_rows(j_decompress_ptr jpeg, FILE *file, image *read) {
    struct jpeg_progress_mgr progress = {.progress_monitor = count_scans};
    jmp_buf escape;
    jpeg->client_data = &escape;
    if (setjmp(escape)) return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &progress;
    jpeg_stdio_src(jpeg, file);
    jpeg_read_header(jpeg, TRUE);
    /* Arithmetic coding is rare, and many times slower. */
    if (jpeg->arith_code || !image_reserve(read, jpeg->image_width, jpeg->image_height)) return false;
    if (jpeg->out_color_space != JCS_CMYK) jpeg->out_color_space = JCS_RGB;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * sizeof(colour), 1);
    for (int y = 0; y < read->height; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        convert_row(*row, jpeg->output_components, image_row(read, y), read->width);
    }
    return true;
}

bool decode_jpeg(FILE *file, image *read) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    errors.error_exit = give_up;
    errors.emit_message = review_message;
    bool is_read = read_rows(&jpeg, file, read);
    jpeg_destroy_decompress(&jpeg);
    return is_read;
}
