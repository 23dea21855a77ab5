#include "json_text.h"

#include <etho/assist.h>
#include <stdlib.h>
#include <string.h>

static json_t *mended_string(const char *text, size_t length) {
    static const char replacement[3] = {'\xEF', '\xBF', '\xBD'};
    char *mended = malloc(length * sizeof replacement + 1);
    if (!mended) return NULL;
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        size_t whole = etho_read_character(text + at, length - at, &(uint32_t){0});
        size_t added = whole ? whole : sizeof replacement;
        memcpy(mended + used, whole ? text + at : replacement, added);
        used += added;
        at += whole ? whole : 1;
    }
    json_t *string = json_stringn(mended, used);
    free(mended);
    return string;
}

json_t *etho_json_bytes(const char *text, size_t length) {
    json_t *string = json_stringn(text, length);
    return string ? string : mended_string(text, length);
}

json_t *etho_json_text(const char *text) { return text ? etho_json_bytes(text, strlen(text)) : json_null(); }
