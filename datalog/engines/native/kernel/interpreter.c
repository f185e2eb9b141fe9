/* Runs the instructions of `opcodes.h`. A join is nested loops, made of jumps. */
#include "machine.h"
#include "opcodes.h"
#include "sort.h"

#define AS_NAME(name) #name " "
#define AS_ENUMERATOR(name) OP_##name,
const char OPCODE_NAMES[] = OPCODES(AS_NAME);
enum { OPCODES(AS_ENUMERATOR) };

/* Python hears from a run after so many steps, every few milliseconds. */
#define STEPS_PER_CHECK 200000
/* New rows wait, so that their slots can be fetched from memory meanwhile. */
#define MOST_WAITING 16

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

typedef struct {
    Machine *machine;
    const Hooks *hooks;
    Relation *head;
    int waiting;
    uint32_t hashes[MOST_WAITING];
    Word rows[MOST_WAITING * MOST_COLUMNS];
    int stratum;
    uint64_t round;
    int grown; /* A join that added rows in this round, or -1. */
} Run;

static bool returned(PyObject *result) {
    Py_XDECREF(result);
    return result != NULL;
}

/* Running Python code also lets in signals and other threads. */
static bool check(const Run *run) {
    unsigned long long rows = run->machine->derived;
    return returned(PyObject_CallMethod(run->hooks->watch, "check", "iK", run->machine->join, rows));
}

static bool report_round(const Run *run) {
    if (!run->hooks->reports_rounds && run->round <= run->hooks->most_rounds) return true;
    unsigned long long round = run->round, rows = run->machine->derived;
    return returned(PyObject_CallMethod(run->hooks->watch, "round", "iKiK", run->stratum, round,
                                        run->grown, rows));
}

static bool add_waiting(Run *run) {
    Relation *head = run->head;
    uint32_t before = head->count;
    for (int i = 0; i < run->waiting; i++) {
        const Word *row = run->rows + i * head->width;
        if (relation_add(head, &run->machine->room, row, run->hashes[i]) == NO_ROW)
            return returned(PyErr_NoMemory());
    }
    run->waiting = 0;
    run->machine->derived += head->count - before;
    return run->machine->derived <= run->hooks->most_rows || check(run);
}

static bool end_join(Run *run) {
    if (run->waiting && !add_waiting(run)) return false;
    unsigned long added = run->head->count - run->head->settled;
    run->head->settled = run->head->count;
    if (added) run->grown = run->machine->join;
    return !run->hooks->reports_joins ||
           returned(PyObject_CallMethod(run->hooks->watch, "ran", "ik", run->machine->join, added));
}

/* 1 if the function gave a value, 0 if it gave None, and -1 if it raised. */
static int call(const Run *run, const int32_t *pc, Word *r) {
    PyObject *arguments = PyTuple_New(pc[5]);
    for (int i = 0; arguments && i < pc[5]; i++) {
        PyObject *value = from_word(run->machine, r[pc[6 + 2 * i]], (char)pc[7 + 2 * i]);
        if (!value || PyTuple_SetItem(arguments, i, value) < 0) Py_CLEAR(arguments);
    }
    if (!arguments) return -1;
    PyObject *function = PyTuple_GetItem(run->hooks->functions, pc[4]);
    PyObject *result = function ? PyObject_CallObject(function, arguments) : NULL;
    Py_DECREF(arguments);
    if (!result) return -1;
    int outcome = result == Py_None ? 0 : to_word(run->machine, result, (char)pc[3], &r[pc[2]]) ? 1 : -1;
    Py_DECREF(result);
    return outcome;
}

static inline void gather(Word *words, const Word *r, const int32_t *registers, int count) {
    for (int i = 0; i < count; i++) words[i] = r[registers[i]];
}

/* Give registers the columns of a row, and return the next instruction. */
static inline const int32_t *scatter(Word *r, const Word *row, const int32_t *pc) {
    for (int count = *pc++; count; count--, pc += 2) r[pc[1]] = row[pc[0]];
    return pc;
}

/* The group with the key in those registers, which may be empty. NULL if memory ran out. */
static inline Group *search(Machine *machine, Index *index, const Word *r, const int32_t *keys,
                            Word *key) {
    static Group empty;
    if (index->covered < index->relation->settled && !index_update(index, &machine->room))
        return NULL;
    if (!index->covered) return &empty;
    gather(key, r, keys, index->key_count);
    return index_group(index, key, hash_words(key, index->key_count));
}

/* How many values lie from `start` to `stop`. With no step, that is `start` alone. */
static Word range_length(int64_t start, int64_t stop, int64_t step) {
    if (!step || start == stop) return start != stop;
    if ((step > 0) != (start < stop)) return 0;
    Word distance = step > 0 ? (Word)stop - (Word)start : (Word)start - (Word)stop;
    return (distance - 1) / (step > 0 ? (Word)step : 0 - (Word)step) + 1;
}

static int compare_text(const Machine *machine, Word a, Word b) {
    return PyUnicode_Compare(PyList_GetItem(machine->symbols, (Py_ssize_t)a),
                             PyList_GetItem(machine->symbols, (Py_ssize_t)b));
}

#define SIGNED(word) ((int64_t)(word))
#define ROWS(word) ((const uint32_t *)(uintptr_t)(word))
#define GO_TO(place) { pc = code + (place); continue; }
#define TICK() if (!--steps && (steps = STEPS_PER_CHECK, !check(run))) return false

#define TEST(name, holds)                    \
    case OP_##name: {                        \
        Word a = r[pc[2]], b = r[pc[3]];     \
        pc = (holds) ? pc + 4 : code + pc[1]; \
        continue;                            \
    }
#define DIVISION(name, value)            \
    case OP_##name: {                    \
        Word a = r[pc[3]], b = r[pc[4]]; \
        if (!b) GO_TO(pc[1]);            \
        r[pc[2]] = (Word)(value);        \
        pc += 5;                         \
        continue;                        \
    }
#define BINARY(name, value)              \
    case OP_##name: {                    \
        Word a = r[pc[2]], b = r[pc[3]]; \
        r[pc[1]] = (value);              \
        pc += 4;                         \
        continue;                        \
    }
#define UNARY(name, value)  \
    case OP_##name: {       \
        Word a = r[pc[2]];  \
        r[pc[1]] = (value); \
        pc += 3;            \
        continue;           \
    }

static bool execute(Run *run, const int32_t *code, Word *r) {
    Machine *machine = run->machine;
    Relation *relations = machine->relations;
    Word words[MOST_COLUMNS];
    int steps = STEPS_PER_CHECK;
    for (const int32_t *pc = code;;) switch (*pc) {
        case OP_HALT:
            return true;
        case OP_JUMP:
            GO_TO(pc[1]);
        case OP_STRATUM:
            run->stratum = pc[1];
            run->round = 0;
            run->grown = -1;
            if (!report_round(run)) return false;
            pc += 2;
            continue;
        case OP_ROUND:
            if (run->round++ && run->grown < 0) GO_TO(pc[1]);
            TICK();
            if (!report_round(run)) return false;
            run->grown = -1;
            pc += 2;
            continue;
        case OP_DELTA:
            if (r[pc[4]] == relations[pc[2]].count) GO_TO(pc[1]);
            r[pc[3]] = r[pc[4]];
            r[pc[4]] = relations[pc[2]].count;
            pc += 5;
            continue;
        case OP_BEGIN: {
            int needed = 0;
            while (needed < pc[4] && relations[pc[5 + needed]].count) needed++;
            if (needed < pc[4]) GO_TO(pc[1]);
            machine->join = pc[2];
            run->head = &relations[pc[3]];
            pc += 5 + needed;
            continue;
        }
        case OP_EMIT: {
            Relation *head = run->head;
            Word *row = run->rows + run->waiting * head->width;
            gather(row, r, pc + 2, head->width);
            uint32_t hash = run->hashes[run->waiting++] = hash_words(row, head->width);
            if (head->size) PREFETCH(&head->slots[home_of(hash, head->size)]);
            if (run->waiting == MOST_WAITING && !add_waiting(run)) return false;
            GO_TO(pc[1]);
        }
        case OP_DROP:
            index_clear(&machine->indexes[pc[1]], &machine->room);
            pc += 2;
            continue;
        case OP_RETIRE:
            if (!run->hooks->reports_joins) relation_clear(&relations[pc[1]], &machine->room);
            pc += 2;
            continue;
        case OP_END:
            if (!end_join(run)) return false;
            pc += 1;
            continue;

        case OP_ALL:
            r[pc[1]] = 0;
            r[pc[1] + 1] = relations[pc[2]].settled;
            pc += 3;
            continue;
        case OP_BETWEEN:
            r[pc[1]] = r[pc[2]];
            r[pc[1] + 1] = r[pc[3]];
            pc += 4;
            continue;
        case OP_NEXT_ROW: {
            Word *cursor = &r[pc[2]];
            if (cursor[0] == cursor[1]) GO_TO(pc[1]);
            TICK();
            pc = scatter(r, row_of(&relations[pc[3]], (uint32_t)cursor[0]++), pc + 4);
            continue;
        }
        case OP_SEARCH: {
            Index *index = &machine->indexes[pc[3]];
            Group *group = search(machine, index, r, pc + 4, words);
            if (!group) return returned(PyErr_NoMemory());
            if (!group->count) GO_TO(pc[1]);
            if (index->ranged >= 0 && group->sorted < group->count &&
                !index_sort(index, &machine->room, group))
                return returned(PyErr_NoMemory());
            const uint32_t *rows = rows_of(index, group);
            r[pc[2]] = (uintptr_t)rows;
            r[pc[2] + 1] = (uintptr_t)(rows + group->count);
            pc += 4 + index->key_count;
            continue;
        }
        case OP_FROM:
        case OP_UP_TO: {
            Word *cursor = &r[pc[1]];
            size_t count = (size_t)(ROWS(cursor[1]) - ROWS(cursor[0]));
            cursor[*pc == OP_UP_TO] = (uintptr_t)index_bisect(
                &machine->indexes[pc[2]], ROWS(cursor[0]), count, SIGNED(r[pc[3]]), pc[4]);
            pc += 5;
            continue;
        }
        case OP_NEXT: {
            Word *cursor = &r[pc[2]];
            if (cursor[0] == cursor[1]) GO_TO(pc[1]);
            TICK();
            uint32_t row = *ROWS(cursor[0]);
            cursor[0] += sizeof row;
            if (row < r[pc[4]]) pc = scatter(r, row_of(&relations[pc[3]], row), pc + 5);
            continue;
        }
        case OP_PREVIOUS: {
            Word *cursor = &r[pc[2]];
            if (cursor[0] == cursor[1]) GO_TO(pc[1]);
            TICK();
            uint32_t row = *ROWS(cursor[1] -= sizeof(uint32_t));
            if (row < r[pc[4]]) pc = scatter(r, row_of(&relations[pc[3]], row), pc + 5);
            continue;
        }
        case OP_HAS: {
            Relation *relation = &relations[pc[3]];
            gather(words, r, pc + 5, relation->width);
            uint32_t row = relation_find(relation, words);
            GO_TO(row < relation->settled && row < r[pc[4]] ? pc[2] : pc[1]);
        }
        case OP_HAS_ANY: {
            Group *group = search(machine, &machine->indexes[pc[3]], r, pc + 4, words);
            if (!group) return returned(PyErr_NoMemory());
            GO_TO(group->count ? pc[2] : pc[1]);
        }
        case OP_FORGET:
            relation_clear(&relations[pc[1]], &machine->room);
            pc += 2;
            continue;
        case OP_IS_NEW:
        case OP_PACK: {
            Relation *relation = &relations[pc[2]];
            uint32_t next = relation->count;
            gather(words, r, pc + 3, relation->width);
            uint32_t hash = hash_words(words, relation->width);
            uint32_t row = relation_add(relation, &machine->room, words, hash);
            if (row == NO_ROW) return returned(PyErr_NoMemory());
            if (*pc == OP_PACK)
                r[pc[1]] = (Word)(pc[2] + 1) << 32 | row;
            else if (row != next)
                GO_TO(pc[1]);
            pc += 3 + relation->width;
            continue;
        }
        case OP_UNPACK:
            if (r[pc[2]] >> 32 != (Word)(pc[3] + 1)) GO_TO(pc[1]);
            pc = scatter(r, row_of(&relations[pc[3]], (uint32_t)r[pc[2]]), pc + 4);
            continue;
        case OP_RANGE:
            r[pc[1]] = r[pc[2]];
            r[pc[1] + 1] = range_length(SIGNED(r[pc[2]]), SIGNED(r[pc[3]]), SIGNED(r[pc[4]]));
            pc += 5;
            continue;
        case OP_STEP:
            if (!r[pc[2] + 1]--) GO_TO(pc[1]);
            TICK();
            r[pc[4]] = r[pc[2]];
            r[pc[2]] += r[pc[3]];
            pc += 5;
            continue;
        case OP_CALL: {
            TICK();
            int outcome = call(run, pc, r);
            if (outcome < 0) return false;
            pc = outcome ? pc + 6 + 2 * pc[5] : code + pc[1];
            continue;
        }

        TEST(EQUAL, a == b)
        TEST(UNEQUAL, a != b)
        TEST(LESS, SIGNED(a) < SIGNED(b))
        TEST(AT_MOST, SIGNED(a) <= SIGNED(b))
        TEST(U_LESS, a < b)
        TEST(U_AT_MOST, a <= b)
        TEST(TEXT_LESS, compare_text(machine, a, b) < 0)
        TEST(TEXT_AT_MOST, compare_text(machine, a, b) <= 0)
        TEST(F_EQUAL, as_float(a) == as_float(b))
        TEST(F_UNEQUAL, as_float(a) != as_float(b))
        TEST(F_LESS, as_float(a) < as_float(b))
        TEST(F_AT_MOST, as_float(a) <= as_float(b))

        /* The least number divided by -1 wraps, where C leaves it undefined. */
        DIVISION(DIVIDE, SIGNED(b) == -1 ? SIGNED(0 - a) : SIGNED(a) / SIGNED(b))
        DIVISION(REMAINDER, SIGNED(b) == -1 ? 0 : SIGNED(a) % SIGNED(b))
        DIVISION(U_DIVIDE, a / b)
        DIVISION(U_REMAINDER, a % b)

        BINARY(ADD, a + b)
        BINARY(SUBTRACT, a - b)
        BINARY(MULTIPLY, a * b)
        BINARY(AND, a & b)
        BINARY(OR, a | b)
        BINARY(XOR, a ^ b)
        BINARY(SHIFT_LEFT, a << (b & 63))
        BINARY(SHIFT_RIGHT, a & SIGN_BIT ? ~(~a >> (b & 63)) : a >> (b & 63))
        BINARY(U_SHIFT_RIGHT, a >> (b & 63))
        BINARY(MIN, SIGNED(b) < SIGNED(a) ? b : a)
        BINARY(MAX, SIGNED(b) > SIGNED(a) ? b : a)
        BINARY(U_MIN, b < a ? b : a)
        BINARY(U_MAX, b > a ? b : a)
        BINARY(F_ADD, float_word(as_float(a) + as_float(b)))
        BINARY(F_SUBTRACT, float_word(as_float(a) - as_float(b)))
        BINARY(F_MULTIPLY, float_word(as_float(a) * as_float(b)))
        BINARY(F_DIVIDE, float_word(as_float(a) / as_float(b)))
        BINARY(F_MIN, as_float(b) < as_float(a) ? b : a)
        BINARY(F_MAX, as_float(b) > as_float(a) ? b : a)

        UNARY(MOVE, a)
        UNARY(TO_FLOAT, float_word((double)SIGNED(a)))
        UNARY(AS_FLOAT, float_word(as_float(a)))

        default:
            PyErr_Format(PyExc_SystemError, "unknown opcode %d", (int)*pc);
            return false;
    }
}

bool interpret(Machine *machine, const int32_t *code, Word *registers, const Hooks *hooks) {
    Run *run = PyMem_Malloc(sizeof(Run));
    if (!run) return returned(PyErr_NoMemory());
    run->machine = machine;
    run->hooks = hooks;
    run->waiting = 0;
    bool is_done = execute(run, code, registers);
    PyMem_Free(run);
    return is_done;
}
