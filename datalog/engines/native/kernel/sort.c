#include "sort.h"

#include <string.h>

#define FEW 48

static void insertion_sort(Entry *entries, size_t count) {
    for (size_t next = 1; next < count; next++) {
        Entry entry = entries[next];
        size_t at = next;
        for (; at && entries[at - 1].key > entry.key; at--) entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

/* A radix sort, which passes over the bytes in which all keys agree. */
void sort_entries(Entry *entries, Entry *spare, size_t count) {
    if (count <= FEW) {
        insertion_sort(entries, count);
        return;
    }
    Word varying = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= entries[i].key ^ entries[0].key;
        is_sorted &= entries[i - 1].key <= entries[i].key;
    }
    if (is_sorted) return;

    Entry *from = entries, *to = spare;
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(varying >> shift & 255)) continue;
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) starts[(from[i].key >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++) to[starts[from[i].key >> shift & 255]++] = from[i];
        Entry *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != entries) memcpy(entries, from, count * sizeof(Entry));
}
