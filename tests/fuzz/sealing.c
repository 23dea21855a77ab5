#include "sealing.h"

#include "exercise.h"
#include "store/bytes.h"

#include <stdlib.h>

static void seal(uint8_t *file, size_t room) {
    uint64_t size = 0;
    memcpy(&size, file + MAGIC_BYTES + VERSION_BYTES, SIZE_BYTES);
    if (size < HEADER_BYTES + CHECKSUM_BYTES || size > room) return;
    uint64_t sum = etho_checksum(file, size - CHECKSUM_BYTES);
    memcpy(file + size - CHECKSUM_BYTES, &sum, CHECKSUM_BYTES);
}

uint8_t *sealed_copy(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size + !size);
    REQUIRE(copy);
    memcpy(copy, bytes, size);
    /* From the end, since a recording's checksum covers those of its snapshots. */
    for (size_t room = HEADER_BYTES; room <= size; room++)
        if (!memcmp(copy + size - room, "ETHO", 4)) seal(copy + size - room, room);
    return copy;
}
