/* Decides from its head whether a request may be answered. */
#ifndef ETHO_INSPECTOR_GUARD_H
#define ETHO_INSPECTOR_GUARD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    HTTP_OK = 200,
    HTTP_SEE_OTHER = 303,
    HTTP_REFUSED = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_UNKNOWN = 404,
    HTTP_NO_LENGTH = 411,
    HTTP_TOO_LARGE = 413,
    HTTP_TOO_MANY = 429,
    HTTP_FAILED = 500,
    HTTP_BUSY = 503
};

enum { TOKEN_DIGITS = 32 };

typedef struct etho_guard {
    char token[TOKEN_DIGITS + 1], ticket[TOKEN_DIGITS + 1]; /* The ticket can be traded for the token, once. */
    atomic_bool is_ticket_used;
    atomic_uint_fast64_t recent; /* The present second, above the count of its requests. */
} etho_guard;

typedef struct etho_verdict {
    int status;
    const char *words;
} etho_verdict;

struct mg_connection;

/* False if the system has no random bytes. */
bool etho_guard_start(etho_guard *guard);
etho_verdict etho_guard_judge(etho_guard *guard, const struct mg_connection *connection);

#endif
