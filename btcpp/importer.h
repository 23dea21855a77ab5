/* The state of one import, and what its parts share.
 *
 * Subtrees are expanded into one tree of nodes. Each node becomes a variable for its stored status and two instant
 * Etho trees, one to tick it and one to clear it. Each blackboard entry becomes a variable. Entries have no declared
 * types, so the source is written again until writing it teaches nothing new about them. */
#ifndef ETHO_BTCPP_IMPORTER_H
#define ETHO_BTCPP_IMPORTER_H

#include <string.h>

#include "base/diagnostics.h"
#include "base/map.h"
#include "base/nearest.h"
#include "etho/btcpp.h"
#include "xml.h"

typedef struct tree_definition {
    const char *id;
    const element *xml;
    bool is_old;               /* Of version 3. */
    bool is_open, is_expanded; /* It is being expanded now; it has been. */
} tree_definition;

typedef struct entry {
    const char *key, *name;
    const char *initial;   /* A subtree's literal argument. */
    const char *literal;   /* The last literal that it is given. */
    const char *host_type; /* Of one that only leaves can use, such as a vec2. */
    span first_read;
    bool is_text;
    bool is_written, is_shared; /* By the tree itself; perhaps by a leaf. */
    bool varies;                /* It is given something other than `literal`. */
    bool is_counted;            /* It has a variable that counts its writes. */
} entry;

typedef struct scope {
    struct scope *parent;
    const char *prefix;
    name_map entries, remaps;   /* Both by key; a remap gives the parent's key. */
    ARRAY(entry *) all_entries; /* Of the outermost scope: its own, and those of all inside it. */
    bool remaps_all, shares_private;
} scope;

typedef struct leaf_port {
    const char *key, *name, *initial;
    const etho_parameter *registered;
    bool is_text, is_input, is_ref;
} leaf_port;

typedef struct leaf_type {
    const char *name;
    const char *sort; /* "Action", "Condition", or NULL if the XML does not say. */
    const element *model;
    bool is_registered, takes_status;
    ARRAY(leaf_port *) ports;
    name_map ports_by_key, names;
} leaf_type;

typedef struct importer importer;
typedef struct node node;

/* See templates.c for the notation. */
typedef struct node_type {
    const char *id;
    uint32_t least, most; /* Children. */
    const char *ports;    /* Each is `name` or `name=default`, and ends with a space. NULL: any. */
    const char *flags;
    const char *tick, *halt;
    void (*special)(importer *im, const node *of);
} node_type;

struct node {
    const node_type *type;
    const element *xml;
    const char *id, *name;
    const element *called; /* Of a subtree. */
    leaf_type *leaf;
    scope *scope;
    node **children;
    uint32_t child_count;
    bool is_old, can_skip;
};

struct importer {
    const etho_btcpp_def *def;
    reporter errors;
    bool is_muted;
    arena memory, pass_memory;

    name_map files, trees, models, enums;
    ARRAY(tree_definition *) tree_list;
    size_t own_tree_count; /* At the end of the list: those of the outermost file. */
    const element *root;
    bool has_more_files;

    name_map global_names, member_names, leaves;
    ARRAY(leaf_type *) leaf_list;
    ARRAY(const tree_definition *) calls;
    uint32_t node_count;

    /* Of one pass. */
    ARRAY(const char *) lines; /* NULL: one that was reserved and not needed. */
    size_t written_lines;
    name_map declared;
    uint32_t temporaries;
    bool has_learnt, is_last_pass;
};

#define COMPLAIN(im, at, ...) ((im)->is_muted ? (void)0 : etho_error(&(im)->errors, at, __VA_ARGS__))
#define WARN(im, at, ...) ((im)->is_muted ? (void)0 : etho_warning(&(im)->errors, at, __VA_ARGS__))

static inline bool same_text(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }
static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

static inline const attribute *find_attribute(const element *in, const char *name) {
    const attribute *each = in->attributes;
    while (each && !same_text(each->name, name)) each = each->next;
    return each;
}

static inline const char *attribute_value(const element *in, const char *name) {
    const attribute *found = find_attribute(in, name);
    return found ? found->value : NULL;
}

/* Sets a flag that earlier lines of this pass may have depended on. */
static inline void learn(importer *im, bool *flag) {
    if (*flag || im->is_last_pass) return;
    *flag = im->has_learnt = true;
}

/* writer.c. When memory is refused, texts are empty. */
const char *etho_bt_keep(importer *im, const char *format, ...) PRINTF_LIKE(2, 3);
/* The text lasts for this pass. */
const char *etho_bt_say(importer *im, const char *format, ...) PRINTF_LIKE(2, 3);
void etho_bt_line(importer *im, const char *format, ...) PRINTF_LIKE(2, 3);
size_t etho_bt_reserve_line(importer *im);
void etho_bt_fill_line(importer *im, size_t index, const char *line);
void etho_bt_comment(importer *im, const char *mark, const char *text);
void etho_bt_comments(importer *im, const element *of);
const char *etho_bt_escape(importer *im, const char *text);
/* An Etho name like `wanted` that is not yet `taken`. */
const char *etho_bt_name(importer *im, name_map *taken, const char *wanted);
const char *etho_bt_temporary(importer *im);
/* A statement that reports a cause, which may have holes, with its place in the XML. */
const char *etho_bt_throw(importer *im, span at, const char *cause);
/* "; did you mean 'x'?", or nothing. */
const char *etho_bt_hint(importer *im, const nearest *search);
char *etho_bt_join_lines(importer *im);

/* documents.c */
void etho_bt_load(importer *im, const char *path);
tree_definition *etho_bt_find_tree(importer *im, const char *id);
const char *etho_bt_tree_hint(importer *im, const char *id);

/* values.c: Etho expressions. Making one may write lines that have to come before it. */
typedef enum value_sort { VALUE_NUMBER, VALUE_TRUTH, VALUE_TEXT } value_sort;

typedef struct value {
    value_sort sort;
    const char *code;
    const char *literal; /* As written, if it is one. */
    entry *entry;        /* If it is just that. */
} value;

value etho_bt_number(importer *im, double number);
value etho_bt_text(importer *im, const char *text);
/* A number if the text is just how a number, a truth value or an enum is written. */
value etho_bt_literal(importer *im, const char *text);
/* Whether it starts with a number; the length of that goes to `length`. */
bool etho_bt_scan_number(const char *text, double *number, size_t *length);
bool etho_bt_parse_number(importer *im, const char *text, double *number);
/* `from` is the attribute to blame for a text that is no number. */
const char *etho_bt_as_number(importer *im, value of, const attribute *from);
const char *etho_bt_as_double(importer *im, value of, const attribute *from);
const char *etho_bt_as_truth(importer *im, value of, const attribute *from);
const char *etho_bt_as_text(importer *im, value of);
/* What stands for it inside a text literal. */
const char *etho_bt_as_piece(importer *im, value of);
value etho_bt_pin(importer *im, value of);
value etho_bt_compare(importer *im, value left, const char *relation, value right, const attribute *from);

/* entries.c */
entry *etho_bt_entry(importer *im, scope *in, const char *key);
entry *etho_bt_add_entry(importer *im, scope *in, const char *key);
/* The key that a port's value names, or NULL if that is a literal. */
const char *etho_bt_key(importer *im, const attribute *port, bool is_old);
/* The entry that a port names, with or without braces. */
entry *etho_bt_named_entry(importer *im, const node *of, const attribute *port);
value etho_bt_read(entry *from, span at);
value etho_bt_port_value(importer *im, const node *of, const attribute *port);
void etho_bt_assign(importer *im, entry *to, value from, const attribute *blamed);
const char *etho_bt_writes(importer *im, entry *of);
/* A condition; NULL for no entry. */
const char *etho_bt_is_set(importer *im, entry *of);
void etho_bt_declare_entry(importer *im, entry *of);

/* scripts.c: writes the script's effects, and gives its value. */
value etho_bt_script(importer *im, scope *in, const attribute *script);

/* node_types.c */
const node_type *etho_bt_find_type(const char *id, bool is_old);
void etho_bt_offer_types(nearest *search);
extern const node_type etho_bt_leaf_type, etho_bt_instant_leaf_type, etho_bt_subtree_type, etho_bt_unknown_type;

/* ports.c: those of built-in nodes. */
void etho_bt_check_attributes(importer *im, const node *of);
/* As given, or with its default. */
attribute etho_bt_port(importer *im, const node *of, const char *name);
bool etho_bt_is_port(const attribute *which);
void etho_bt_write_cases(importer *im, const node *of);
void etho_bt_write_set(importer *im, const node *of);
void etho_bt_write_unset(importer *im, const node *of);
void etho_bt_write_pop(importer *im, const node *of);
void etho_bt_write_match(importer *im, const node *of);

/* leaves.c: the host's. */
bool etho_bt_is_registered(const importer *im, const char *id);
leaf_type *etho_bt_add_leaf(importer *im, const node *use);
void etho_bt_write_call(importer *im, const node *of);
void etho_bt_declare_leaf(importer *im, const leaf_type *leaf);

/* expand.c */
node *etho_bt_expand(importer *im, tree_definition *tree);

/* templates.c: writes a node and all below it. */
void etho_bt_write_node(importer *im, const node *of);

#endif
