/* The state of one plan: its relations, their indexes, and the symbols that they mention. */
#ifndef SHADERFACTS_MACHINE_H
#define SHADERFACTS_MACHINE_H

#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <string.h>

#include "index.h"

typedef struct {
    PyObject_HEAD
    Room room;
    Relation *relations;
    Py_ssize_t relation_count;
    Index *indexes;
    Py_ssize_t index_count;
    PyObject *layout;  /* The bytes that `kinds` and `keys` point into. */
    PyObject *symbols; /* A list: a symbol's word is its position. */
    PyObject *words;   /* A dict from each symbol to that word. */
    size_t symbol_bytes;
    Word *ranks; /* The place of each of the first `ranked` symbols in alphabetical order. */
    Py_ssize_t ranked;
    uint64_t derived; /* Rows, since the machine was cleared. */
    int join;         /* The one that is running, or that last ran. */
    bool is_busy;     /* Python code that it calls must not change it. */
} Machine;

/* What a run calls back, and when. `engines/watch.py` has the methods. */
typedef struct {
    PyObject *functions;
    PyObject *watch;
    int reports_rounds, reports_joins;
    uint64_t most_rounds, most_rows;
} Hooks;

static inline double as_float(Word word) {
    double number;
    memcpy(&number, &word, sizeof number);
    return number;
}

/* Rows match by their bits, so there is one NaN. */
static inline Word float_word(double number) {
    Word word = 0x7FF8000000000000u;
    if (number == number) memcpy(&word, &number, sizeof word);
    return word;
}

/* values.c. Here and below, false or NULL means that a Python error is set. */
bool to_word(Machine *machine, PyObject *value, char kind, Word *word);
PyObject *from_word(Machine *machine, Word word, char kind);
bool load_rows(Machine *machine, Relation *relation, PyObject *rows);
PyObject *sorted_rows(Machine *machine, const Relation *relation);
PyObject *flat_values(Machine *machine, const Relation *relation, PyObject *rows);

/* interpreter.c */
extern const char OPCODE_NAMES[];
bool interpret(Machine *machine, const int32_t *code, Word *registers, const Hooks *hooks);

#endif
