/* A set of rows of 64-bit words. Rows are only appended, so a row's number is also its age. */
#ifndef SHADERFACTS_RELATION_H
#define SHADERFACTS_RELATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOST_COLUMNS 512
#define NO_ROW UINT32_MAX

typedef uint64_t Word;

/* How many more bytes may be taken. A system that overcommits would sooner kill than refuse. */
typedef struct {
    size_t bytes;
} Room;

typedef struct {
    uint32_t hash;
    uint32_t row; /* Plus one, so that 0 is a free slot. */
} Slot;

typedef struct {
    int width;
    const char *kinds; /* For each column: `n`umber, `u`nsigned, `f`loat or `s`ymbol. */
    Word *words;
    uint32_t count;
    uint32_t settled; /* The count before the join that is running, which sees no further. */
    Slot *slots;      /* Open addressing, at most half full. */
    size_t size;      /* Of `slots`: a power of two, or 0. `words` has room for half as many rows. */
} Relation;

/* As `realloc`, within `room`. On failure the old block stays, and NULL is returned. */
void *resize(Room *room, void *block, size_t old_bytes, size_t new_bytes);
void release(Room *room, void *block, size_t bytes);

bool relation_grow(Relation *relation, Room *room, size_t rows);
void relation_clear(Relation *relation, Room *room);
void relation_free(Relation *relation, Room *room);

static inline const Word *row_of(const Relation *relation, uint32_t row) {
    return relation->words + (size_t)row * (size_t)relation->width;
}

/* Fibonacci hashing, which spreads a run of ids evenly. Only the high bits are well mixed. */
static inline uint32_t hash_words(const Word *words, int count) {
    Word hash = 0;
    for (int i = 0; i < count; i++)
        hash = ((hash >> 29 ^ hash << 3) + words[i]) * 0x9E3779B97F4A7C15u;
    return (uint32_t)(hash >> 32);
}

/* Where the search for a hash starts, in a table of `size` slots. */
static inline size_t home_of(uint32_t hash, size_t size) {
    return (size_t)((uint64_t)hash * size >> 32);
}

/* The slot that has these words, or else the free one where they belong. */
static inline Slot *relation_slot(const Relation *relation, const Word *words, uint32_t hash) {
    size_t mask = relation->size - 1;
    for (size_t at = home_of(hash, relation->size);; at = (at + 1) & mask) {
        Slot *slot = &relation->slots[at];
        if (!slot->row) return slot;
        if (slot->hash != hash) continue;
        const Word *row = row_of(relation, slot->row - 1);
        int column = 0;
        while (column < relation->width && row[column] == words[column]) column++;
        if (column == relation->width) return slot;
    }
}

static inline uint32_t relation_find(const Relation *relation, const Word *words) {
    if (!relation->count) return NO_ROW;
    return relation_slot(relation, words, hash_words(words, relation->width))->row - 1;
}

/* The number of the row, new or not; NO_ROW if memory ran out. */
static inline uint32_t relation_add(Relation *relation, Room *room, const Word *words,
                                    uint32_t hash) {
    if (relation->count == relation->size / 2 && !relation_grow(relation, room, 1)) return NO_ROW;
    Slot *slot = relation_slot(relation, words, hash);
    if (!slot->row) {
        Word *row = relation->words + (size_t)relation->count * (size_t)relation->width;
        for (int column = 0; column < relation->width; column++) row[column] = words[column];
        *slot = (Slot){hash, ++relation->count};
    }
    return slot->row - 1;
}

#endif
