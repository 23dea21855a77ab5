#include "json_text.h"

#include <stdlib.h>
#include <string.h>

/* Jansson does not export its check of UTF-8, but refuses to make a string of anything else. */
static size_t character_length(const char *at, size_t left) {
    unsigned char first = (unsigned char)*at;
    if (first < 0x80) return 1;
    size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    json_t *character = length <= left ? json_stringn(at, length) : NULL;
    if (!character) return 0;
    json_decref(character);
    return length;
}

static json_t *mended_string(const char *text, size_t length) {
    static const char replacement[3] = {'\xEF', '\xBF', '\xBD'};
    char *mended = malloc(length * sizeof replacement + 1);
    if (!mended) return NULL;
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        size_t whole = character_length(text + at, length - at), added = whole ? whole : sizeof replacement;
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
