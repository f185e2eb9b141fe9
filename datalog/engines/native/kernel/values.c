/* Rows between Python's values and the machine's words. */
#include "machine.h"
#include "sort.h"

/* Roughly what Python takes to keep a symbol, beside its text. */
#define SYMBOL_BYTES 160
#define ROWS_BETWEEN_SIGNALS 0xFFFF

static bool out_of_memory(void) {
    PyErr_NoMemory();
    return false;
}

static bool intern(Machine *machine, PyObject *symbol, Word *word) {
    PyObject *known = PyDict_GetItemWithError(machine->words, symbol);
    if (known) {
        *word = (Word)PyLong_AsSsize_t(known);
        return true;
    }
    if (PyErr_Occurred()) return false;
    if (!PyUnicode_Check(symbol)) {
        PyErr_Format(PyExc_TypeError, "%R is not text", symbol);
        return false;
    }
    size_t bytes = SYMBOL_BYTES + (size_t)PyUnicode_GetLength(symbol);
    if (bytes > machine->room.bytes) return out_of_memory();
    machine->room.bytes -= bytes;
    machine->symbol_bytes += bytes;
    *word = (Word)PyList_Size(machine->symbols);
    PyObject *number = PyLong_FromUnsignedLongLong(*word);
    bool is_done = number && PyList_Append(machine->symbols, symbol) == 0 &&
                   PyDict_SetItem(machine->words, symbol, number) == 0;
    Py_XDECREF(number);
    return is_done;
}

bool to_word(Machine *machine, PyObject *value, char kind, Word *word) {
    if (kind == 's') return intern(machine, value, word);
    if (kind == 'f') {
        double number = PyFloat_AsDouble(value);
        *word = float_word(number);
        return number != -1.0 || !PyErr_Occurred();
    }
    int overflow = 0;
    *word = kind == 'n' ? (Word)PyLong_AsLongLongAndOverflow(value, &overflow)
                        : PyLong_AsUnsignedLongLongMask(value);
    if (overflow) PyErr_Format(PyExc_OverflowError, "%R does not fit in 64 bits", value);
    return *word != UINT64_MAX || !PyErr_Occurred();
}

PyObject *from_word(Machine *machine, Word word, char kind) {
    if (kind == 'n') return PyLong_FromLongLong((int64_t)word);
    if (kind == 'u') return PyLong_FromUnsignedLongLong(word);
    if (kind == 'f') return PyFloat_FromDouble(as_float(word));
    return Py_XNewRef(PyList_GetItem(machine->symbols, (Py_ssize_t)word));
}

static bool load_row(Machine *machine, Relation *relation, PyObject *row) {
    Word words[MOST_COLUMNS];
    if (!PyTuple_Check(row) || PyTuple_Size(row) != relation->width) {
        PyErr_Format(PyExc_ValueError, "%R is not a tuple of %d values", row, relation->width);
        return false;
    }
    for (int column = 0; column < relation->width; column++) {
        PyObject *value = PyTuple_GetItem(row, column);
        if (!to_word(machine, value, relation->kinds[column], &words[column])) return false;
    }
    uint32_t hash = hash_words(words, relation->width);
    if (relation_add(relation, &machine->room, words, hash) == NO_ROW) return out_of_memory();
    relation->settled = relation->count;
    return relation->count & ROWS_BETWEEN_SIGNALS || PyErr_CheckSignals() == 0;
}

bool load_rows(Machine *machine, Relation *relation, PyObject *rows) {
    if (PyList_Check(rows) && !relation_grow(relation, &machine->room, (size_t)PyList_Size(rows)))
        return out_of_memory();
    PyObject *iterator = PyObject_GetIter(rows), *row;
    bool is_going = iterator != NULL;
    while (is_going && (row = PyIter_Next(iterator))) {
        is_going = load_row(machine, relation, row);
        Py_DECREF(row);
    }
    Py_XDECREF(iterator);
    return !PyErr_Occurred();
}

static bool rank_symbols(Machine *machine) {
    Py_ssize_t count = PyList_Size(machine->symbols);
    if (machine->ranked == count) return true;
    Word *ranks = PyMem_Realloc(machine->ranks, (size_t)count * sizeof(Word));
    if (!ranks) return out_of_memory();
    machine->ranks = ranks;
    PyObject *sorted = PyList_GetSlice(machine->symbols, 0, count);
    bool is_done = sorted && PyList_Sort(sorted) == 0;
    for (Py_ssize_t rank = 0; is_done && rank < count; rank++) {
        Word word;
        if ((is_done = intern(machine, PyList_GetItem(sorted, rank), &word)))
            ranks[word] = (Word)rank;
    }
    Py_XDECREF(sorted);
    machine->ranked = is_done ? count : 0;
    return is_done;
}

static Word sort_key(const Machine *machine, Word word, char kind) {
    if (kind == 's') return machine->ranks[word];
    if (kind == 'f' && word & SIGN_BIT) return ~word;
    return kind == 'u' ? word : word ^ SIGN_BIT;
}

/* Sort by one column, and then each run of ties by the next. */
static bool sort_from(Machine *machine, const Relation *relation, int column, Entry *entries,
                      Entry *spare, size_t count) {
    if (count < 2 || column == relation->width) return true;
    char kind = relation->kinds[column];
    if (kind == 's' && !rank_symbols(machine)) return false;
    for (size_t i = 0; i < count; i++)
        entries[i].key = sort_key(machine, row_of(relation, entries[i].row)[column], kind);
    sort_entries(entries, spare, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && entries[end].key == entries[start].key) end++;
        if (!sort_from(machine, relation, column + 1, entries + start, spare, end - start))
            return false;
    }
    return true;
}

/* The numbers of the rows, 32 bits each, in the order of their values. */
PyObject *sorted_rows(Machine *machine, const Relation *relation) {
    size_t count = relation->count, bytes = 2 * count * sizeof(Entry);
    Entry *entries = resize(&machine->room, NULL, 0, bytes);
    if (!entries) return PyErr_NoMemory();
    for (size_t i = 0; i < count; i++) entries[i].row = (uint32_t)i;
    PyObject *rows = NULL;
    if (sort_from(machine, relation, 0, entries, entries + count, count))
        rows = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(uint32_t)));
    char *numbers = rows ? PyBytes_AsString(rows) : NULL;
    for (size_t i = 0; numbers && i < count; i++)
        memcpy(numbers + i * sizeof(uint32_t), &entries[i].row, sizeof(uint32_t));
    release(&machine->room, entries, bytes);
    return rows;
}

/* The values of the rows with those numbers, in one tuple. */
PyObject *flat_values(Machine *machine, const Relation *relation, PyObject *rows) {
    const char *numbers = PyBytes_AsString(rows);
    Py_ssize_t count = PyBytes_Size(rows) / (Py_ssize_t)sizeof(uint32_t), filled = 0;
    PyObject *values = PyTuple_New(count * relation->width);
    for (Py_ssize_t i = 0; values && i < count; i++) {
        uint32_t row;
        memcpy(&row, numbers + (size_t)i * sizeof row, sizeof row);
        if (row >= relation->count) {
            PyErr_SetString(PyExc_IndexError, "the relation has no such row");
            Py_CLEAR(values);
        }
        for (int column = 0; values && column < relation->width; column++) {
            Word word = row_of(relation, row)[column];
            PyObject *value = from_word(machine, word, relation->kinds[column]);
            if (!value || PyTuple_SetItem(values, filled++, value) < 0) Py_CLEAR(values);
        }
    }
    return values;
}
