#include "http/guard.h"

#include "clock.h"

#include <civetweb.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

enum { MOST_BODY_BYTES = 16 << 20, MOST_REQUESTS_A_SECOND = 2000 };

static bool make_secret(char *digits) {
    unsigned char secret[TOKEN_DIGITS / 2];
    if (getentropy(secret, sizeof secret) != 0) return false;
    for (size_t i = 0; i < sizeof secret; i++) snprintf(digits + 2 * i, 3, "%02x", secret[i]);
    return true;
}

bool etho_guard_start(etho_guard *guard) { return make_secret(guard->token) && make_secret(guard->ticket); }

/* Its time does not tell how much of a guess was right. */
static bool is_secret(const char *secret, const char *given) {
    if (!given || strlen(given) != TOKEN_DIGITS) return false;
    int difference = 0;
    for (size_t i = 0; i < TOKEN_DIGITS; i++) difference |= secret[i] ^ given[i];
    return difference == 0;
}

static bool is_in_address(const struct mg_request_info *head, const char *name, const char *secret) {
    char given[TOKEN_DIGITS + 1];
    const char *query = head->query_string;
    return strcmp(head->request_method, "GET") == 0 && query &&
           mg_get_var(query, strlen(query), name, given, sizeof given) > 0 && is_secret(secret, given);
}

/* Only the page itself is asked for by address; its requests carry a header, which no form of another site can set. */
static bool has_token(const etho_guard *guard, const struct mg_connection *connection) {
    const struct mg_request_info *head = mg_get_request_info(connection);
    if (strcmp(head->request_method, "GET") == 0) return is_in_address(head, "token", guard->token);
    return is_secret(guard->token, mg_get_header(connection, "X-Etho-Token"));
}

/* Another name would be that of a site which has pointed its address at this machine. */
static bool is_own_host(const char *host, int port) {
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < sizeof names / sizeof *names; i++) {
        char own[32];
        snprintf(own, sizeof own, port == 80 ? "%s" : "%s:%d", names[i], port);
        if (strcmp(host, own) == 0) return true;
    }
    return false;
}

/* A browser leaves it out only when it goes to an address. */
static bool is_own_origin(const char *origin, const char *host) {
    static const char scheme[] = "http://";
    return !origin || (strncmp(origin, scheme, strlen(scheme)) == 0 && strcmp(origin + strlen(scheme), host) == 0);
}

static bool is_within_rate(etho_guard *guard) {
    uint_fast64_t second = (uint_fast64_t)etho_seconds(), seen = atomic_load(&guard->recent), counted;
    do counted = seen >> 32 >= second ? seen + 1 : second << 32 | 1;
    while (!atomic_compare_exchange_weak(&guard->recent, &seen, counted));
    return (counted & UINT32_MAX) <= MOST_REQUESTS_A_SECOND;
}

/* The rate comes after the token, so that strangers cannot use it up. */
etho_verdict etho_guard_judge(etho_guard *guard, const struct mg_connection *connection) {
    const struct mg_request_info *head = mg_get_request_info(connection);
    const char *host = mg_get_header(connection, "Host");
    if (!is_own_host(host, head->server_port) || !is_own_origin(mg_get_header(connection, "Origin"), host))
        return (etho_verdict){HTTP_FORBIDDEN, "only the studio's own page may ask"};
    if (is_in_address(head, "ticket", guard->ticket) && !atomic_exchange(&guard->is_ticket_used, true))
        return (etho_verdict){HTTP_SEE_OTHER, NULL};
    if (!has_token(guard, connection))
        return (etho_verdict){HTTP_FORBIDDEN, "the token is missing or old; open the address that was last printed"};
    if (strcmp(head->request_method, "POST") == 0 && head->content_length < 0)
        return (etho_verdict){HTTP_NO_LENGTH, "the request must give its length"};
    if (head->content_length > MOST_BODY_BYTES)
        return (etho_verdict){HTTP_TOO_LARGE, "the request is larger than the limit of 16 MiB"};
    if (!is_within_rate(guard)) return (etho_verdict){HTTP_TOO_MANY, "more than 2000 requests came in a second"};
    return (etho_verdict){HTTP_OK, NULL};
}
