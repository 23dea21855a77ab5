#include "pictures/pnm.h"

#include "common/containers.h"

#include <ctype.h>
#include <stdlib.h>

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

bool pnm_read_heading(FILE *file, pnm_heading *heading) {
    int form = getc(file) == 'P' ? getc(file) : 0;
    if (form != '2' && form != '3' && form != '5' && form != '6') {
        rewind(file);
        return false;
    }
    *heading = (pnm_heading){.is_text = form <= '3', .has_colour = form == '3' || form == '6'};
    heading->width = read_number(file);
    heading->height = read_number(file);
    heading->white = read_number(file);
    return true;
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

colour *pnm_read_pixels(FILE *file, const pnm_heading *heading) {
    if (heading->white < 1 || heading->white > UINT16_MAX) return NULL;
    size_t count = (size_t)(heading->width * heading->height), done = 0;
    colour *pixels = allocate_zeroed(count, sizeof *pixels);
    while (done < count && read_pixel(file, heading, &pixels[done])) done++;
    if (done == count) return pixels;
    free(pixels);
    return NULL;
}
