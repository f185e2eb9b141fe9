/* Finds the rows of a relation that agree on some columns: a hash table of groups of rows. */
#ifndef SHADERFACTS_INDEX_H
#define SHADERFACTS_INDEX_H

#include "relation.h"

typedef struct {
    uint32_t hash;
    uint32_t count;  /* 0 in a free slot. */
    uint32_t place;  /* Its one row, or where its rows start in `members`. */
    uint32_t sorted; /* So many of its rows are in order. */
} Group;

typedef struct {
    Relation *relation;
    const Relation *gone; /* NULL, or rows that no search wants any more. */
    const int32_t *keys;
    int key_count;
    int ranged;       /* The column that orders each group, with sign; or -1 for oldest first. */
    uint32_t covered; /* So many of the relation's rows have been filed. */
    Group *groups;    /* Open addressing, at most half full. */
    size_t size, used;
    uint32_t *members; /* Each group has a stretch whose length is a power of two. */
    size_t members_size, members_used;
} Index;

/* Both return false if memory ran out. Neither may run while the index is being read. */
bool index_update(Index *index, Room *room);
bool index_sort(Index *index, Room *room, Group *group);
void index_clear(Index *index, Room *room);

static inline uint32_t *rows_of(const Index *index, Group *group) {
    return group->count == 1 ? &group->place : index->members + group->place;
}

/* The group that has this key, or else the free slot where it belongs. */
static inline Group *index_group(const Index *index, const Word *key, uint32_t hash) {
    size_t mask = index->size - 1;
    for (size_t at = home_of(hash, index->size);; at = (at + 1) & mask) {
        Group *group = &index->groups[at];
        if (!group->count) return group;
        if (group->hash != hash) continue;
        const Word *row = row_of(index->relation, *rows_of(index, group));
        int i = 0;
        while (i < index->key_count && row[index->keys[i]] == key[i]) i++;
        if (i == index->key_count) return group;
    }
}

/* The first of the sorted rows whose ranged column is above `bound`, or equal if `inclusive`. */
static inline const uint32_t *index_bisect(const Index *index, const uint32_t *rows, size_t count,
                                           int64_t bound, bool inclusive) {
    while (count) {
        size_t half = count / 2;
        int64_t value = (int64_t)row_of(index->relation, rows[half])[index->ranged];
        if (value < bound || (value == bound && !inclusive)) {
            rows += half + 1;
            count -= half + 1;
        } else {
            count = half;
        }
    }
    return rows;
}

#endif
