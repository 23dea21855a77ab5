#include "base/nearest.h"

#include <string.h>

#include "base/memory.h"
#include "etho/assist.h"

/* A change of case is a cheaper slip than any other edit. */
enum { CASE_COST = 1, EDIT_COST = 8, MOST_EDITS = 3, LONGEST_NAME = 64, MOST_COMPARISONS = 20000 };

static char lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? (c - 'A' + 'a') : c); }

static unsigned replace_cost(char a, char b) { return a == b ? 0 : lower(a) == lower(b) ? CASE_COST : EDIT_COST; }

/* Edit distance, where swapping two neighbours is one edit. Gives up with `limit` once it cannot stay below that. */
static unsigned distance(const char *a, size_t a_length, const char *b, size_t b_length, unsigned limit) {
    unsigned rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = (unsigned)j * EDIT_COST;
    for (size_t i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        unsigned least = row[0] = (unsigned)i * EDIT_COST;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = MIN(above[j - 1] + replace_cost(a[i - 1], b[j - 1]), MIN(above[j], row[j - 1]) + EDIT_COST);
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + EDIT_COST);
            least = MIN(least, row[j]);
        }
        if (least >= limit) return limit;
    }
    return rows[a_length % 3][b_length];
}

nearest etho_nearest_start(const char *wrong) {
    size_t length = strlen(wrong);
    unsigned edits = (unsigned)MIN((length + 1) / 3, MOST_EDITS);
    return (nearest){wrong, NULL, length, (edits + 1) * EDIT_COST, length <= LONGEST_NAME ? MOST_COMPARISONS : 0};
}

static bool differs_only_in_case(const char *a, const char *b) {
    while (*a && lower(*a) == lower(*b)) a++, b++;
    return *a == *b;
}

void etho_nearest_offer(nearest *search, const char *candidate) {
    if (!candidate || !search->comparisons_left) return;
    size_t length = strlen(candidate);
    size_t gap = MAX(length, search->wrong_length) - MIN(length, search->wrong_length);
    if (length > LONGEST_NAME || gap * EDIT_COST >= search->cost_to_beat || !strcmp(candidate, search->wrong)) return;
    search->comparisons_left--;
    unsigned cost = differs_only_in_case(search->wrong, candidate)
                        ? CASE_COST
                        : distance(search->wrong, search->wrong_length, candidate, length, search->cost_to_beat);
    if (cost >= search->cost_to_beat) return;
    search->cost_to_beat = cost;
    search->best = candidate;
}

const char *etho_nearest_best(const nearest *search) { return search->best; }

const char *etho_nearer_name(const char *wrong, const char *one, const char *other) {
    if (!wrong) return NULL;
    nearest search = etho_nearest_start(wrong);
    etho_nearest_offer(&search, one);
    etho_nearest_offer(&search, other);
    return search.best;
}
