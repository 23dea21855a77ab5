#include "pictures/movie.h"

#include "pictures/palette.h"

#include <gif_lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A frame holds only the pixels that have changed. The others are UNCHANGED, which is transparent. */
enum { UNCHANGED = PALETTE_COLOURS, GIF_COLOURS = 256, BITS_A_PIXEL = 8 };

struct movie {
    GifFileType *gif;
    double hundredths_a_frame, frames;
    colour *last;
    GifPixelType *indices;
    palette table;
};

static int write_bytes(GifFileType *gif, const GifByteType *bytes, int count) {
    return (int)fwrite(bytes, 1, (size_t)count, gif->UserData);
}

movie *movie_begin(FILE *file, double frames_a_second) {
    movie *film = allocate_zeroed(1, sizeof *film);
    film->gif = EGifOpen(file, write_bytes, NULL);
    film->hundredths_a_frame = 100 / frames_a_second;
    return film;
}

static bool write_heading(GifFileType *gif, const image *frame) {
    static const char application[] = "NETSCAPE2.0", loop_for_ever[] = {1, 0, 0};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, frame->width, frame->height, BITS_A_PIXEL, 0, NULL) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, sizeof application - 1, application) &&
           EGifPutExtensionBlock(gif, sizeof loop_for_ever, loop_for_ever) && EGifPutExtensionTrailer(gif);
}

static bool is_same(const colour *a, const colour *b) { return memcmp(a, b, sizeof *a) == 0; }

static void index_changes(movie *film, const colour *pixels, size_t count) {
    memset(&film->table, 0, sizeof film->table);
    for (size_t i = 0; i < count; i++)
        if (!is_same(&pixels[i], &film->last[i])) palette_count(&film->table, pixels[i]);
    palette_choose(&film->table);
    for (size_t i = 0; i < count; i++)
        film->indices[i] =
            is_same(&pixels[i], &film->last[i]) ? UNCHANGED : palette_bin(&film->table, pixels[i])->nearest;
    memcpy(film->last, pixels, count * sizeof *pixels);
}

/* Delays are whole hundredths of a second, so they vary to keep the mean right. */
static bool write_timing(movie *film) {
    double start = film->frames++ * film->hundredths_a_frame;
    int delay = (int)(round(start + film->hundredths_a_frame) - round(start));
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT, .DelayTime = delay, .TransparentColor = UNCHANGED};
    GifByteType bytes[4];
    return EGifPutExtension(film->gif, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, bytes), bytes);
}

static bool write_pixels(movie *film, const image *frame) {
    GifColorType colours[GIF_COLOURS] = {{0}};
    for (size_t i = 0; i < PALETTE_COLOURS; i++)
        colours[i] =
            (GifColorType){film->table.colours[i].red, film->table.colours[i].green, film->table.colours[i].blue};
    ColorMapObject map = {.ColorCount = GIF_COLOURS, .BitsPerPixel = BITS_A_PIXEL, .Colors = colours};
    return EGifPutImageDesc(film->gif, 0, 0, frame->width, frame->height, false, &map) &&
           EGifPutLine(film->gif, film->indices, frame->width * frame->height);
}

bool movie_add(movie *film, const image *frame) {
    size_t count = (size_t)frame->width * (size_t)frame->height;
    if (!film->last) {
        if (!film->gif || !write_heading(film->gif, frame)) return false;
        film->last = allocate_zeroed(count, sizeof *film->last);
        film->indices = allocate_zeroed(count, sizeof *film->indices);
    }
    index_changes(film, frame->pixels, count);
    return write_timing(film) && write_pixels(film, frame);
}

void movie_end(movie *film) {
    if (film->gif) EGifCloseFile(film->gif, NULL);
    free(film->last);
    free(film->indices);
    free(film);
}
