/* Sorts row numbers by one word each. */
#ifndef SHADERFACTS_SORT_H
#define SHADERFACTS_SORT_H

#include "relation.h"

#define SIGN_BIT ((Word)1 << 63)

typedef struct {
    Word key; /* Compared without sign. */
    uint32_t row;
} Entry;

/* Stable. `spare` has room for `count` entries. */
void sort_entries(Entry *entries, Entry *spare, size_t count);

#endif
