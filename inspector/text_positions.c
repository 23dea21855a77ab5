#include "text_positions.h"

#include <string.h>

/* A character's units are counted at its first byte. */
static size_t units_of(char byte) {
    unsigned char bits = (unsigned char)byte;
    return (bits & 0xC0) == 0x80 ? 0 : bits >= 0xF0 ? 2 : 1;
}

static void step_forward(etho_text_positions *in) { in->unit += units_of(in->text[in->byte++]); }
static void step_back(etho_text_positions *in) { in->unit -= units_of(in->text[--in->byte]); }

size_t etho_units_from_bytes(etho_text_positions *in, size_t byte) {
    while (in->byte > byte) step_back(in);
    while (in->byte < byte && in->byte < in->length) step_forward(in);
    return in->unit;
}

size_t etho_bytes_from_units(etho_text_positions *in, size_t unit) {
    while (in->unit > unit) step_back(in);
    while (in->byte < in->length && in->unit + units_of(in->text[in->byte]) <= unit) step_forward(in);
    return in->byte;
}

bool etho_ends_line(const etho_text_positions *in, size_t at) {
    bool has_feed = at + 1 < in->length && in->text[at + 1] == '\n';
    return in->text[at] == '\n' || (in->text[at] == '\r' && !has_feed);
}

size_t etho_bytes_from_column(const etho_text_positions *in, size_t line, size_t column) {
    size_t at = in->length >= 3 && !memcmp(in->text, "\xEF\xBB\xBF", 3) ? 3 : 0;
    for (; line > 1 && at < in->length; at++) line -= etho_ends_line(in, at);
    for (; at < in->length && in->text[at] != '\r' && in->text[at] != '\n'; at++) {
        if (units_of(in->text[at]) && column-- <= 1) break;
    }
    return at;
}
