/* Reads PGM and PPM files. */
#include "pictures/decoders.h"

#include <ctype.h>

typedef struct pnm_heading {
    bool is_text, has_colour;
    int64_t white;
} pnm_heading;

/* Also takes the one character after it. Stops growing at what no image has. */
static int64_t read_number(FILE *file) {
    int next = getc(file);
    for (bool in_comment = false; next != EOF && (in_comment || next == '#' || isspace(next)); next = getc(file))
        in_comment = next == '#' || (in_comment && next != '\n' && next != '\r');
    int64_t number = isdigit(next) ? 0 : -1;
    for (; isdigit(next); next = getc(file)) number = number > INT32_MAX ? number : number * 10 + (next - '0');
    if (next == '#') ungetc(next, file);
    return number;
}

static int64_t read_binary(FILE *file, int64_t white) {
    int high = white > UINT8_MAX ? getc(file) : 0, low = getc(file);
    return low == EOF ? -1 : high * 256 + low;
}

static bool read_level(FILE *file, const pnm_heading *heading, uint8_t *level) {
    int64_t given = heading->is_text ? read_number(file) : read_binary(file, heading->white);
    *level = (uint8_t)((given * UINT8_MAX + heading->white / 2) / heading->white);
    return given >= 0 && given <= heading->white;
}

static bool read_pixel(FILE *file, const pnm_heading *heading, colour *pixel) {
    pixel->alpha = UINT8_MAX;
    if (!read_level(file, heading, &pixel->red)) return false;
    pixel->green = pixel->blue = pixel->red;
    return !heading->has_colour ||
           (read_level(file, heading, &pixel->green) && read_level(file, heading, &pixel->blue));
}

bool decode_pnm(FILE *file, image *read) {
    int form = getc(file) == 'P' ? getc(file) : 0;
    int64_t width = read_number(file), height = read_number(file);
    pnm_heading heading = {form <= '3', form == '3' || form == '6', read_number(file)};
    if (!image_reserve(read, width, height) || heading.white < 1 || heading.white > UINT16_MAX) return false;
    size_t count = (size_t)(width * height), done = 0;
    while (done < count && read_pixel(file, &heading, &read->pixels[done])) done++;
    return done == count;
}
