/* Crosses texts by whole lines, which compiles far more often than crossing them by bytes. */
#include "base/hash.h"

#include <string.h>

static size_t line_start(const uint8_t *text, size_t at) {
    while (at && text[at - 1] != '\n') at--;
    return at;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *host, size_t host_size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *crossed, size_t capacity, unsigned seed) {
    if (!host_size || !donor_size) return 0;
    size_t cut = line_start(host, hash_add(seed, 1) % host_size);
    size_t first = line_start(donor, hash_add(seed, 2) % donor_size);
    const uint8_t *end = memchr(donor + first, '\n', donor_size - first);
    size_t length = end ? (size_t)(end - donor) + 1 - first : 0;
    if (!length || host_size + length > capacity) return 0;
    memcpy(crossed, host, cut);
    memcpy(crossed + cut, donor + first, length);
    memcpy(crossed + cut + length, host + cut, host_size - cut);
    return host_size + length;
}
