/* Which nodes of an owner are the same before and after an edit. */
#ifndef ETHO_STORE_MATCH_H
#define ETHO_STORE_MATCH_H

#include "program/outline.h"
#include "run/storage/key_map.h"

/* Enters each pair in `partners`, in both directions. Partners have the same form, and their parents are partners. */
bool etho_match(const etho_allocator *allocator, key_map *partners, const outline *before, const outline *after);

static inline const outline *partner_of(const key_map *partners, const outline *node) {
    return key_get(partners, (uintptr_t)node);
}

#endif
