#ifndef ETHO_FUZZ_SEALING_H
#define ETHO_FUZZ_SEALING_H

#include <stddef.h>
#include <stdint.h>

/* A copy, to free, in which each snapshot and recording has the right checksum. No mutation would get past them else.
 */
uint8_t *sealed_copy(const uint8_t *bytes, size_t size);

#endif
