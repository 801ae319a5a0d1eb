/*
 * The one expression parser. A format's syntax is a table of operators; the parser turns text
 * into postfix terms with a stack of its own, and evaluate.h turns those into gates.
 */
#ifndef NETWORK_PARSER_H
#define NETWORK_PARSER_H

#include "network/source.h"

enum ab_operation {
    AB_OP_NAME,
    AB_OP_NUMBER,

    /* On truth values */
    AB_OP_NOT,
    AB_OP_AND,
    AB_OP_OR,
    AB_OP_XOR,
    AB_OP_IMPLIES,
    AB_OP_IFF,
    AB_OP_MAJORITY,
    AB_OP_MORE_THAN, /* these three compare a count of operands with the last one */
    AB_OP_FEWER_THAN,
    AB_OP_EXACTLY,

    /* On numbers */
    AB_OP_EQUAL,
    AB_OP_UNEQUAL,
    AB_OP_LESS,
    AB_OP_AT_MOST,
    AB_OP_GREATER,
    AB_OP_AT_LEAST,
    AB_OP_ADD,
    AB_OP_SUBTRACT, /* with one operand, negation */
    AB_OP_MULTIPLY,
    AB_OP_DIVIDE,
    AB_OP_LOG, /* a second operand is the base */
    AB_OP_EXP,
    AB_OP_CHOOSE,

    AB_OP_TEMPORAL /* known only so that it can be refused by name */
};

struct ab_term {
    enum ab_operation operation;
    uint32_t at; /* in the source */
    union {
        struct {
            uint32_t length, index; /* of a name; the index is for its reader's own use */
        };
        double number;
        uint32_t operand_count;
    };
};

struct ab_terms {
    struct ab_term *items;
    size_t count, capacity;
};

ab_status ab_terms_add(ab_context *ctx, struct ab_terms *terms, struct ab_term term);

enum ab_fixity {
    AB_PREFIX,
    AB_LEFT, /* infix, grouping to the left */
    AB_RIGHT,
    AB_FUNCTION
};

/* A word is in lower case, and matches any case. A symbol comes before those that begin it. */
struct ab_operator {
    char text[8];
    enum ab_operation operation;
    enum ab_fixity fixity;
    int precedence; /* the highest binds tightest; at least 1 */
};

struct ab_syntax {
    const struct ab_operator *operators;
    size_t operator_count;
    const char *name_start;  /* what may begin a name, beside letters, digits and '_' */
    const char *name_inside; /* what else may follow */
    bool free_form;          /* expressions span lines, and comments are also those of C */
    bool decimals;           /* a digit begins a number, never a name */
    bool quoted_names;
    bool quoted_cells; /* double quotes count as spaces, since spreadsheets put them anywhere */
};

/* What people type for a condition or a rule: that of .bnet, with comparisons and quotes. */
extern const struct ab_syntax ab_condition_syntax;

/* .bnet in all its dialects. */
extern const struct ab_syntax ab_bnet_syntax;

struct ab_pending;

struct ab_parser {
    const struct ab_source *source;
    const struct ab_syntax *syntax;
    size_t at;
    struct ab_terms terms;
    bool timed; /* "(t)" may follow a name */

    uint8_t classes[256];
    struct ab_pending *pending;
    size_t pending_count, pending_capacity;
};

void ab_parser_init(struct ab_parser *parser, const struct ab_source *source,
                    const struct ab_syntax *syntax);
void ab_parser_clear(struct ab_parser *parser);

/* Appends an expression's terms, stopping at the first thing that cannot continue it. */
ab_status ab_parse_expression(struct ab_parser *parser);

/* Skips spaces and comments, and returns the character that follows. */
char ab_parser_peek(struct ab_parser *parser);

/* Takes `symbol` if it is next. */
bool ab_parser_accept(struct ab_parser *parser, const char *symbol);

/* Takes a name if one is next; otherwise the term's length is 0. */
struct ab_term ab_parser_name(struct ab_parser *parser);

/* Moves to the next line with more than a comment on it. False at the end of the text. */
bool ab_parser_next_line(struct ab_parser *parser);

/* Records "expected <what>, but found ...", with its place. */
void ab_parser_complain(struct ab_parser *parser, const char *what);

#define ab_parser_expected(parser, what) (ab_parser_complain(parser, what), AB_ERR_SYNTAX)

/* Fails unless the line ends here, after an expression. */
ab_status ab_parser_end_line(struct ab_parser *parser);

#endif
