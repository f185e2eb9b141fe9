/* The Python type `Machine`. `_kernel.pyi` describes its methods. */
#include "machine.h"

static bool is_idle(const Machine *machine) {
    if (machine->is_busy) PyErr_SetString(PyExc_RuntimeError, "the machine is running");
    return !machine->is_busy;
}

static Relation *relation_at(Machine *machine, Py_ssize_t number) {
    if (number >= 0 && number < machine->relation_count) return &machine->relations[number];
    PyErr_SetString(PyExc_IndexError, "there is no such relation");
    return NULL;
}

static void machine_dealloc(PyObject *self) {
    Machine *machine = (Machine *)self;
    for (Py_ssize_t i = 0; i < machine->index_count; i++)
        index_clear(&machine->indexes[i], &machine->room);
    for (Py_ssize_t i = 0; i < machine->relation_count; i++)
        relation_free(&machine->relations[i], &machine->room);
    PyMem_Free(machine->indexes);
    PyMem_Free(machine->relations);
    PyMem_Free(machine->ranks);
    Py_XDECREF(machine->layout);
    Py_XDECREF(machine->symbols);
    Py_XDECREF(machine->words);
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

static bool lay_out(Machine *machine, PyObject *relations, PyObject *indexes) {
    Py_ssize_t relation_count = PyTuple_Size(relations), index_count = PyTuple_Size(indexes);
    machine->relations = PyMem_Calloc((size_t)relation_count + 1, sizeof(Relation));
    machine->indexes = PyMem_Calloc((size_t)index_count + 1, sizeof(Index));
    if (!machine->relations || !machine->indexes) return PyErr_NoMemory() != NULL;
    machine->relation_count = relation_count;
    machine->index_count = index_count;
    for (Py_ssize_t i = 0; i < relation_count; i++) {
        PyObject *kinds = PyTuple_GetItem(relations, i);
        if (!(machine->relations[i].kinds = PyBytes_AsString(kinds))) return false;
        if (PyBytes_Size(kinds) > MOST_COLUMNS)
            return PyErr_Format(PyExc_ValueError, "more than %d columns", MOST_COLUMNS) != NULL;
        machine->relations[i].width = (int)PyBytes_Size(kinds);
    }
    for (Py_ssize_t i = 0; i < index_count; i++) {
        PyObject *bytes = PyTuple_GetItem(indexes, i);
        const int32_t *numbers = (const int32_t *)(void *)PyBytes_AsString(bytes);
        Relation *relation = numbers ? relation_at(machine, numbers[0]) : NULL;
        if (!relation) return false;
        machine->indexes[i] = (Index){.relation = relation,
                                      .ranged = numbers[1],
                                      .gone = numbers[2] < 0 ? NULL : machine->relations + numbers[2],
                                      .keys = numbers + 3,
                                      .key_count = (int)(PyBytes_Size(bytes) / 4 - 3)};
    }
    return true;
}

static PyObject *machine_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    PyObject *relations, *indexes;
    Py_ssize_t room;
    if (!PyArg_ParseTuple(arguments, "O!O!n", &PyTuple_Type, &relations, &PyTuple_Type, &indexes,
                          &room))
        return NULL;
    Machine *machine = (Machine *)PyType_GenericAlloc(type, 0);
    if (!machine) return NULL;
    machine->room.bytes = (size_t)room;
    machine->layout = Py_NewRef(arguments);
    machine->symbols = PyList_New(0);
    machine->words = PyDict_New();
    if (machine->symbols && machine->words && lay_out(machine, relations, indexes))
        return (PyObject *)machine;
    Py_DECREF(machine);
    return NULL;
}

static PyObject *machine_clear(PyObject *self, PyObject *arguments) {
    Machine *machine = (Machine *)self;
    PyObject *constants;
    if (!PyArg_ParseTuple(arguments, "O!", &PyDict_Type, &constants) || !is_idle(machine))
        return NULL;
    for (Py_ssize_t i = 0; i < machine->index_count; i++)
        index_clear(&machine->indexes[i], &machine->room);
    for (Py_ssize_t i = 0; i < machine->relation_count; i++)
        relation_clear(&machine->relations[i], &machine->room);
    machine->room.bytes += machine->symbol_bytes;
    machine->symbol_bytes = 0;
    machine->ranked = 0;
    machine->derived = 0;
    machine->join = -1;
    PyObject *symbols = PyDict_Keys(constants), *words = PyDict_Copy(constants);
    if (symbols && words) {
        PyObject *old_symbols = machine->symbols, *old_words = machine->words;
        machine->symbols = symbols;
        machine->words = words;
        symbols = old_symbols;
        words = old_words;
    }
    Py_XDECREF(symbols);
    Py_XDECREF(words);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject *machine_load(PyObject *self, PyObject *arguments) {
    Machine *machine = (Machine *)self;
    Py_ssize_t number;
    PyObject *rows;
    if (!PyArg_ParseTuple(arguments, "nO", &number, &rows) || !is_idle(machine)) return NULL;
    Relation *relation = relation_at(machine, number);
    machine->is_busy = true;
    bool is_done = relation && load_rows(machine, relation, rows);
    machine->is_busy = false;
    return is_done ? Py_NewRef(Py_None) : NULL;
}

static PyObject *machine_run(PyObject *self, PyObject *arguments) {
    Machine *machine = (Machine *)self;
    PyObject *code, *constants;
    Hooks hooks;
    unsigned long long most_rounds, most_rows;
    if (!PyArg_ParseTuple(arguments, "SSO!OppKK", &code, &constants, &PyTuple_Type,
                          &hooks.functions, &hooks.watch, &hooks.reports_rounds,
                          &hooks.reports_joins, &most_rounds, &most_rows) ||
        !is_idle(machine))
        return NULL;
    hooks.most_rounds = most_rounds;
    hooks.most_rows = most_rows;
    size_t bytes = (size_t)PyBytes_Size(constants);
    Word *registers = PyMem_Malloc(bytes);
    if (!registers) return PyErr_NoMemory();
    memcpy(registers, PyBytes_AsString(constants), bytes);
    machine->is_busy = true;
    bool is_done =
        interpret(machine, (const int32_t *)(void *)PyBytes_AsString(code), registers, &hooks);
    machine->is_busy = false;
    PyMem_Free(registers);
    return is_done ? Py_NewRef(Py_None) : NULL;
}

static PyObject *machine_size(PyObject *self, PyObject *number) {
    Relation *relation = relation_at((Machine *)self, PyLong_AsSsize_t(number));
    return relation ? PyLong_FromUnsignedLong(relation->count) : NULL;
}

static PyObject *machine_sorted(PyObject *self, PyObject *number) {
    Relation *relation = relation_at((Machine *)self, PyLong_AsSsize_t(number));
    return relation ? sorted_rows((Machine *)self, relation) : NULL;
}

static PyObject *machine_values(PyObject *self, PyObject *arguments) {
    Py_ssize_t number;
    PyObject *rows;
    if (!PyArg_ParseTuple(arguments, "nS", &number, &rows)) return NULL;
    Relation *relation = relation_at((Machine *)self, number);
    return relation ? flat_values((Machine *)self, relation, rows) : NULL;
}

static PyObject *machine_join(PyObject *self, PyObject *nothing) {
    (void)nothing;
    return PyLong_FromLong(((Machine *)self)->join);
}

static PyMethodDef METHODS[] = {
    {"clear", machine_clear, METH_VARARGS, NULL},
    {"load", machine_load, METH_VARARGS, NULL},
    {"run", machine_run, METH_VARARGS, NULL},
    {"size", machine_size, METH_O, NULL},
    {"sorted", machine_sorted, METH_O, NULL},
    {"values", machine_values, METH_VARARGS, NULL},
    {"join", machine_join, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyType_Slot SLOTS[] = {
    {Py_tp_new, (void *)machine_new},
    {Py_tp_dealloc, (void *)machine_dealloc},
    {Py_tp_methods, METHODS},
    {0, NULL},
};

static PyType_Spec SPEC = {"_kernel.Machine", sizeof(Machine), 0, Py_TPFLAGS_DEFAULT, SLOTS};

static PyModuleDef MODULE = {PyModuleDef_HEAD_INIT, .m_name = "_kernel"};

PyMODINIT_FUNC PyInit__kernel(void) {
    PyObject *module = PyModule_Create(&MODULE);
    PyObject *type = module ? PyType_FromSpec(&SPEC) : NULL;
    if (!type || PyModule_AddObjectRef(module, "Machine", type) < 0 ||
        PyModule_AddStringConstant(module, "OPCODES", OPCODE_NAMES) < 0)
        Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
