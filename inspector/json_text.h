/* Any bytes as JSON. */
#ifndef ETHO_INSPECTOR_JSON_TEXT_H
#define ETHO_INSPECTOR_JSON_TEXT_H

#include <jansson.h>

/* A JSON string, in which U+FFFD stands for each byte that is not UTF-8. NULL text gives null. */
json_t *etho_json_text(const char *text);
json_t *etho_json_bytes(const char *text, size_t length);

#endif
