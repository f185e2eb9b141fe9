#define _DEFAULT_SOURCE
#include "relation.h"

#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#define FIRST_SIZE 64
/* Below this size tables grow fourfold, since rehashing costs more than the memory does. */
#define SMALL_SIZE 16384
/* A table up to this size is kept when it is emptied. */
#define KEPT_SIZE 256
#define MOST_SIZE ((uint64_t)1 << 32)

/* Large tables are read at random, so with small pages each look misses the TLB as well. */
static void ask_for_large_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    uintptr_t page = 4096, start = (uintptr_t)block & ~(page - 1);
    if (bytes >= 1 << 22) madvise((void *)start, (uintptr_t)block + bytes - start, MADV_HUGEPAGE);
#else
    (void)block, (void)bytes;
#endif
}

void *resize(Room *room, void *block, size_t old_bytes, size_t new_bytes) {
    if (new_bytes > room->bytes + old_bytes) return NULL;
    void *moved = realloc(block, new_bytes ? new_bytes : 1);
    if (!moved) return NULL;
    room->bytes = room->bytes + old_bytes - new_bytes;
    ask_for_large_pages(moved, new_bytes);
    return moved;
}

void release(Room *room, void *block, size_t bytes) {
    if (block) room->bytes += bytes;
    free(block);
}

static size_t words_bytes(const Relation *relation, size_t size) {
    return size / 2 * (size_t)relation->width * sizeof(Word);
}

/* Make room for so many more rows. */
bool relation_grow(Relation *relation, Room *room, size_t rows) {
    uint64_t wanted = relation->size ? relation->size : FIRST_SIZE;
    while (wanted / 2 < (uint64_t)relation->count + rows) wanted *= wanted < SMALL_SIZE ? 4 : 2;
    if (wanted == relation->size) return true;
    if (wanted > MOST_SIZE || wanted > SIZE_MAX / sizeof(Word) / (size_t)(relation->width + 1))
        return false;

    size_t size = (size_t)wanted;
    Slot *slots = resize(room, NULL, 0, size * sizeof(Slot));
    if (!slots) return false;
    Word *words = resize(room, relation->words, words_bytes(relation, relation->size),
                         words_bytes(relation, size));
    if (!words) {
        release(room, slots, size * sizeof(Slot));
        return false;
    }
    memset(slots, 0, size * sizeof(Slot));
    for (size_t old = 0; old < relation->size; old++) {
        if (!relation->slots[old].row) continue;
        size_t at = home_of(relation->slots[old].hash, size);
        while (slots[at].row) at = (at + 1) & (size - 1);
        slots[at] = relation->slots[old];
    }
    release(room, relation->slots, relation->size * sizeof(Slot));
    relation->words = words;
    relation->slots = slots;
    relation->size = size;
    return true;
}

void relation_clear(Relation *relation, Room *room) {
    if (relation->size > KEPT_SIZE)
        relation_free(relation, room);
    else if (relation->count)
        memset(relation->slots, 0, relation->size * sizeof(Slot));
    relation->count = relation->settled = 0;
}

void relation_free(Relation *relation, Room *room) {
    release(room, relation->words, words_bytes(relation, relation->size));
    release(room, relation->slots, relation->size * sizeof(Slot));
    *relation = (Relation){.width = relation->width, .kinds = relation->kinds};
}
