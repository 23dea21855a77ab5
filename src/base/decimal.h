/* Where a number ends in text that may hold anything. */
#ifndef ETHO_BASE_DECIMAL_H
#define ETHO_BASE_DECIMAL_H

#include <string.h>

/* The length of the decimal that starts a text, such as -1.5e3, or 0 if none does. */
static inline size_t decimal_length(const char *text) {
    static const char digits[] = "0123456789";
    const char *start = text + (*text == '-'), *at = start + strspn(start, digits);
    if (*at == '.' && strspn(at + 1, digits)) at += 1 + strspn(at + 1, digits);
    if (at == start) return 0;
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
        if (strspn(exponent, digits)) at = exponent + strspn(exponent, digits);
    }
    return (size_t)(at - text);
}

#endif
