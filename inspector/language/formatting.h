/* The standard layout of a text, for the page and the language server alike. */
#ifndef ETHO_INSPECTOR_FORMATTING_H
#define ETHO_INSPECTOR_FORMATTING_H

#include <etho/assist.h>
#include <jansson.h>

static inline void keep_as_json(void *string, const char *text, size_t length) {
    *(json_t **)string = json_stringn(text, length);
}

/* Gives a new JSON string. ETHO_ERR_PROGRAM: the text has syntax errors. */
static inline etho_status etho_format_json(const char *text, size_t length, json_t **formatted) {
    etho_status status = etho_format_source(NULL, "", text, length, keep_as_json, (void *)formatted, NULL);
    return status == ETHO_OK && !*formatted ? ETHO_ERR_MEMORY : status;
}

#endif
