#include "syntax/characters.h"

#include <string.h>

bool etho_check_encoding(reporter *errors, const source_file *source) {
    if (etho_looks_like_utf16(source)) {
        etho_error(errors, (span){source->base, 1}, SAVED_AS_UTF16);
        return false;
    }
    for (uint32_t i = 0, size; i < source->length; i += size) {
        uint32_t c = (unsigned char)source->text[i];
        size = c < 0x80 ? 1 : etho_utf8_decode(source->text + i, &c);
        if (size && c) continue;
        span at = {source->base + i, 1};
        if (c)
            etho_error(errors, at, "byte 0x%02X is not valid UTF-8; save the file as UTF-8", (unsigned)c);
        else
            etho_error(errors, at, "source cannot hold a NUL byte; is this a text file?");
        return false;
    }
    return true;
}

/* Names take every script, so this lists the blocks of spaces, punctuation and symbols. The first match counts. */
const char *etho_character_problem(uint32_t code_point) {
    static const char space[] = "this is a no-break or other special space; use a plain space";
    static const char invisible[] = "there is an invisible character here; delete it";
    static const char quote[] = "this is a curly quote; text goes between straight quotes, as in \"hello\"";
    static const char dash[] = "this is a typographic dash; use '-'";
    static const char symbol[] = "this character can stand only in a text or a comment";
    static const struct {
        uint32_t first, last;
        const char *problem;
    } ranges[] = {
        {0xA0, 0xA0, space},         {0x2000, 0x200A, space},     {0x202F, 0x202F, space},
        {0x3000, 0x3000, space},     {0x80, 0x9F, invisible},     {0xAD, 0xAD, invisible},
        {0x200B, 0x200F, invisible}, {0x2028, 0x202E, invisible}, {0x2060, 0x206F, invisible},
        {0xFEFF, 0xFEFF, invisible}, {0x2018, 0x201F, quote},     {0x2010, 0x2015, dash},
        {0x2212, 0x2212, dash},      {0xAA, 0xAA, NULL},          {0xB5, 0xB5, NULL},
        {0xBA, 0xBA, NULL},          {0xA1, 0xBF, symbol},        {0xD7, 0xD7, symbol},
        {0xF7, 0xF7, symbol},        {0x2000, 0x2BFF, symbol},    {0x3001, 0x3004, symbol},
        {0x3008, 0x3020, symbol},    {0xE000, 0xF8FF, symbol},    {0xFE00, 0xFE6F, symbol},
        {0xFF00, 0xFF20, symbol},    {0xFF5B, 0xFF65, symbol},    {0xFFF0, 0xFFFF, symbol},
        {0x1F000, 0x1FAFF, symbol},  {0xE0000, 0x10FFFF, symbol},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code_point >= ranges[i].first && code_point <= ranges[i].last) return ranges[i].problem;
    return NULL;
}
