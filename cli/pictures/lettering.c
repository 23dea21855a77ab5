#include "pictures/lettering.h"

#include "common/system.h"

#include <etho/assist.h>
#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_HEIGHT = 10, MOST_HEIGHT = 512, KEPT_GLYPHS = 1021, FONT_HEADER_BYTES = 12 };

typedef struct glyph {
    int character, line_height; /* What it was made for. */
    unsigned char *coverage;
    int left, top, width, height;
    double advance;
} glyph;

struct font {
    text file;
    stbtt_fontinfo info;
    glyph kept[KEPT_GLYPHS]; /* By hash; a newcomer takes the place over. */
};

font *font_open(console *io) {
    const char *chosen = getenv("ETHO_FONT"), *path = chosen && *chosen ? chosen : ETHO_FONT_FILE;
    font *face = allocate_zeroed(1, sizeof *face);
    if (system_read_file(path, &face->file) == 0 && face->file.count > FONT_HEADER_BYTES) {
        const unsigned char *bytes = (const unsigned char *)face->file.items;
        int offset = stbtt_GetFontOffsetForIndex(bytes, 0);
        if (offset >= 0 && stbtt_InitFont(&face->info, bytes, offset)) return face;
    }
    console_error(io, EXIT_FAILED,
                  "cannot read the font %s; install fonts-dejavu-core, or set ETHO_FONT to a TrueType file", path);
    font_close(face);
    return NULL;
}

void font_close(font *face) {
    if (!face) return;
    for (size_t i = 0; i < KEPT_GLYPHS; i++) stbtt_FreeBitmap(face->kept[i].coverage, NULL);
    free(face->file.items);
    free(face);
}

static const glyph *find_glyph(font *face, int character, int line_height) {
    glyph *found = &face->kept[(character + line_height * 131) % KEPT_GLYPHS];
    if (found->character == character && found->line_height == line_height) return found;
    stbtt_FreeBitmap(found->coverage, NULL);
    *found = (glyph){.character = character, .line_height = line_height};
    float scale = stbtt_ScaleForPixelHeight(&face->info, (float)line_height);
    found->coverage = stbtt_GetCodepointBitmap(&face->info, scale, scale, character, &found->width, &found->height,
                                               &found->left, &found->top);
    int advance, ascent;
    stbtt_GetCodepointHMetrics(&face->info, character, &advance, NULL);
    stbtt_GetFontVMetrics(&face->info, &ascent, NULL, NULL);
    found->advance = round((double)advance * scale);
    found->top += (int)lround((double)ascent * scale);
    return found;
}

static int next_character(const char **at) {
    enum { LONGEST = 4, REPLACEMENT = 0xFFFD };
    uint32_t character;
    unsigned size = etho_read_character(*at, strnlen(*at, LONGEST), &character);
    *at += size ? size : 1;
    return !size ? REPLACEMENT : character == '\t' ? ' ' : (int)character;
}

static void paint_glyph(image *canvas, const glyph *letter, point corner, colour ink) {
    double left = corner.x + letter->left, top = corner.y + letter->top;
    if (!(letter->coverage && left > -letter->width && left < canvas->width && top > -letter->height &&
          top < canvas->height))
        return;
    for (int row = 0, y = (int)top; row < letter->height; row++, y++)
        for (int column = 0, x = (int)left; column < letter->width; column++, x++)
            if (x >= 0 && x < canvas->width && y >= 0 && y < canvas->height)
                blend(&canvas->pixels[y * canvas->width + x], ink,
                      letter->coverage[row * letter->width + column] / 255.0);
}

static double width_of_line(font *face, const char *at, int line_height) {
    double width = 0;
    while (*at && *at != '\n') width += find_glyph(face, next_character(&at), line_height)->advance;
    return width;
}

void paint_text(image *canvas, font *face, const char *words, point at, double line_height, colour ink) {
    if (!(line_height > 0)) return;
    int height = (int)lround(fmax(LEAST_HEIGHT, fmin(line_height, MOST_HEIGHT)));
    double lines = 1;
    for (const char *scan = words; *scan; scan++) lines += *scan == '\n';
    point pen = {0, round(at.y - lines * height / 2)};
    for (;; words++) {
        pen.x = round(at.x - width_of_line(face, words, height) / 2);
        while (*words && *words != '\n') {
            const glyph *letter = find_glyph(face, next_character(&words), height);
            paint_glyph(canvas, letter, pen, ink);
            pen.x += letter->advance;
        }
        if (*words == '\0') return;
        pen.y += height;
    }
}
