/* The instructions, each a run of 32-bit numbers. `assembler.py` reads their names from here.
 *
 * Operands are registers, which also hold the constants, unless they are named as a relation, an
 * index, a column, a count or a place to go to. `fail` is where to look for the next match.
 * A cursor is two adjacent registers: what is left of a search. */
#define OPCODES(X)                                                                                 \
    X(HALT)                                                                                        \
    X(JUMP)    /* place */                                                                         \
    X(STRATUM) /* its number */                                                                    \
    X(ROUND)   /* place past the stratum, for when the last round found nothing */                 \
    X(DELTA)   /* place, relation, low, seen: rows low to seen are the unseen ones, if any */      \
    X(BEGIN)   /* place past the join, its number, its relation, count, relations that it needs */ \
    X(EMIT)    /* fail, values */                                                                  \
    X(DROP)    /* index, which nothing will search again */                                        \
    X(RETIRE)  /* relation, which nothing will read again but a trace of the run */                \
    X(END)                                                                                         \
                                                                                                   \
    X(ALL)      /* cursor, relation */                                                             \
    X(BETWEEN)  /* cursor, the first row, the row after the last */                                \
    X(NEXT_ROW) /* fail, cursor, relation, count, pairs of a column and its register */            \
    X(SEARCH)   /* fail, cursor, index, keys */                                                    \
    X(FROM)     /* cursor, index, bound, whether a row that equals it is to the right */           \
    X(UP_TO)    /* the same */                                                                     \
    X(NEXT)     /* as NEXT_ROW, with after the relation the limit on a row's number */             \
    X(PREVIOUS) /* the same, from the end */                                                       \
    X(HAS)      /* fail, place, relation, limit, values */                                         \
    X(HAS_ANY)  /* fail, place, index, keys */                                                     \
    X(FORGET)   /* relation */                                                                     \
    X(IS_NEW)   /* fail, relation, values: it is added at once */                                  \
    X(PACK)     /* result, relation, values: `records.py` says what the word is */                 \
    X(UNPACK)   /* fail, value, relation, and then as NEXT_ROW */                                  \
    X(RANGE)    /* cursor, start, stop, step */                                                    \
    X(STEP)     /* fail, cursor, step, result */                                                   \
    X(CALL)     /* fail, result, its kind, function, count, pairs of a value and its kind */       \
                                                                                                   \
    /* fail, a, b */                                                                               \
    X(EQUAL) X(UNEQUAL) X(LESS) X(AT_MOST) X(U_LESS) X(U_AT_MOST) X(TEXT_LESS) X(TEXT_AT_MOST)     \
    X(F_EQUAL) X(F_UNEQUAL) X(F_LESS) X(F_AT_MOST)                                                 \
    /* fail, result, a, b */                                                                       \
    X(DIVIDE) X(REMAINDER) X(U_DIVIDE) X(U_REMAINDER)                                              \
    /* result, a, b */                                                                             \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(AND) X(OR) X(XOR) X(SHIFT_LEFT) X(SHIFT_RIGHT)                \
    X(U_SHIFT_RIGHT) X(MIN) X(MAX) X(U_MIN) X(U_MAX)                                               \
    X(F_ADD) X(F_SUBTRACT) X(F_MULTIPLY) X(F_DIVIDE) X(F_MIN) X(F_MAX)                             \
    /* result, a */                                                                                \
    X(MOVE) X(TO_FLOAT) X(AS_FLOAT)
