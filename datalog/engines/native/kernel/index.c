#include "index.h"

#include <string.h>

#include "sort.h"

#define FIRST_SIZE 8
/* Up to this size a table starts out as if no two rows shared a key. */
#define GUESSED_SIZE 4096

static bool grow_groups(Index *index, Room *room) {
    size_t size = index->size ? index->size * 2 : FIRST_SIZE;
    while (index->key_count && size < GUESSED_SIZE && size / 2 <= index->relation->settled)
        size *= 2;
    if (size > SIZE_MAX / sizeof(Group)) return false;
    Group *groups = resize(room, NULL, 0, size * sizeof(Group));
    if (!groups) return false;
    memset(groups, 0, size * sizeof(Group));
    for (size_t old = 0; old < index->size; old++) {
        if (!index->groups[old].count) continue;
        size_t at = home_of(index->groups[old].hash, size);
        while (groups[at].count) at = (at + 1) & (size - 1);
        groups[at] = index->groups[old];
    }
    release(room, index->groups, index->size * sizeof(Group));
    index->groups = groups;
    index->size = size;
    return true;
}

/* Move a full group to a stretch of twice its length. */
static bool move_group(Index *index, Room *room, Group *group) {
    uint64_t needed = (uint64_t)index->members_used + 2 * (uint64_t)group->count;
    if (needed > UINT32_MAX || needed > SIZE_MAX / 16) return false;
    if (needed > index->members_size) {
        size_t size = 2 * (size_t)needed + 256;
        uint32_t *members = resize(room, index->members, index->members_size * sizeof(uint32_t),
                                   size * sizeof(uint32_t));
        if (!members) return false;
        index->members = members;
        index->members_size = size;
    }
    memcpy(index->members + index->members_used, rows_of(index, group),
           group->count * sizeof(uint32_t));
    group->place = (uint32_t)index->members_used;
    index->members_used = (size_t)needed;
    return true;
}

/* Otherwise, each better row for a key would be compared with all that came before it. */
static void drop_gone(Index *index, Group *group) {
    uint32_t *rows = rows_of(index, group), kept = 0, sorted = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        if (relation_find(index->gone, row_of(index->relation, rows[i])) != NO_ROW) continue;
        sorted += i < group->sorted;
        rows[kept++] = rows[i];
    }
    /* A group is never empty, so one of them may have to stay. */
    *group = kept > 1 ? (Group){group->hash, kept, group->place, sorted}
                      : (Group){group->hash, 1, rows[0], 1};
}

static bool is_full(const Group *group) {
    return !(group->count & (group->count - 1));
}

bool index_update(Index *index, Room *room) {
    Word key[MOST_COLUMNS];
    for (; index->covered < index->relation->settled; index->covered++) {
        if (index->used == index->size / 2 && !grow_groups(index, room)) return false;
        const Word *row = row_of(index->relation, index->covered);
        for (int i = 0; i < index->key_count; i++) key[i] = row[index->keys[i]];
        uint32_t hash = hash_words(key, index->key_count);
        Group *group = index_group(index, key, hash);
        if (!group->count) {
            *group = (Group){hash, 1, index->covered, 1};
            index->used++;
            continue;
        }
        if (index->gone && is_full(group)) drop_gone(index, group);
        if (is_full(group) && !move_group(index, room, group)) return false;
        index->members[group->place + group->count++] = index->covered;
    }
    return true;
}

/* Sort the rows that have joined the group, and merge them in from the back. */
bool index_sort(Index *index, Room *room, Group *group) {
    uint32_t *rows = rows_of(index, group);
    size_t old = group->sorted, fresh = group->count - old, bytes = 2 * fresh * sizeof(Entry);
    Entry *entries = resize(room, NULL, 0, bytes);
    if (!entries) return false;
    for (size_t i = 0; i < fresh; i++) {
        uint32_t row = rows[old + i];
        entries[i] = (Entry){row_of(index->relation, row)[index->ranged] ^ SIGN_BIT, row};
    }
    sort_entries(entries, entries + fresh, fresh);
    while (fresh--) {
        int64_t value = (int64_t)(entries[fresh].key ^ SIGN_BIT);
        size_t at = (size_t)(index_bisect(index, rows, old, value, false) - rows);
        memmove(rows + at + fresh + 1, rows + at, (old - at) * sizeof(uint32_t));
        rows[at + fresh] = entries[fresh].row;
        old = at;
    }
    group->sorted = group->count;
    release(room, entries, bytes);
    return true;
}

void index_clear(Index *index, Room *room) {
    if (!index->size) return;
    release(room, index->groups, index->size * sizeof(Group));
    release(room, index->members, index->members_size * sizeof(uint32_t));
    *index = (Index){.relation = index->relation,
                     .gone = index->gone,
                     .keys = index->keys,
                     .key_count = index->key_count,
                     .ranged = index->ranged};
}
