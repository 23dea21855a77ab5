/* Arithmetic on a number that is stored in a column, by an amount in a payload. */
#ifndef ETHO_RUN_AMOUNTS_H
#define ETHO_RUN_AMOUNTS_H

#include "base/float_bits.h"
#include "run/settle/box.h"

/* A double holds every int and float exactly, and the sum of two floats rounds to the same through it. */
static inline double read_number(etho_sort sort, const uint32_t *words, size_t stride) {
    if (sort == ETHO_INT) return (int32_t)words[0];
    return sort == ETHO_DOUBLE ? double_from_bits(read_wide(words, stride)) : float_from_bits(words[0]);
}

static inline void change_number(etho_sort sort, change_way way, uint32_t *words, size_t stride, const uint32_t *by) {
    double old = read_number(sort, words, stride), amount = read_number(sort, by, 1);
    if (way == CHANGE_MAX || way == CHANGE_MIN) {
        if (!(way == CHANGE_MAX ? old > amount : old < amount)) copy_words(words, stride, by, 1, sort_words(sort));
    } else if (sort == ETHO_INT) {
        words[0] += way == CHANGE_ADD ? by[0] : 0 - by[0];
    } else if (sort == ETHO_DOUBLE) {
        write_wide(words, stride, double_bits(way == CHANGE_ADD ? old + amount : old - amount));
    } else {
        words[0] = float_bits((float)(way == CHANGE_ADD ? old + amount : old - amount));
    }
}

#endif
