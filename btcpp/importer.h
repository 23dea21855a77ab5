/* The state of one import, and what its parts share.
 *
 * Subtrees are expanded into one tree of nodes. Each node becomes a statement: one of Etho's own where that means the
 * same, and else a call of one of the host nodes in nodes/. Each blackboard entry becomes a variable. Entries have no
 * declared types, so the source is written again until writing it teaches nothing new about them. */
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
    const attribute *initial; /* A subtree's literal argument. */
    const char *literal;      /* The last literal that it is given. */
    const char *host_type;    /* That of a host's port which shares it. */
    const char *port_type;    /* That of the first port of the host's to read it. */
    const char *writes;       /* The variable that counts its writes, if one is needed. */
    span first_read;
    bool holds_text;
    bool is_initial_text;       /* Version 3 takes no argument for a number. */
    bool is_written, is_shared; /* By the tree itself; perhaps by a host node. */
    bool has_other_readers;     /* Than ports of `port_type`. */
    bool has_spelling;          /* It is given a text, such as 007, that a number would not give back. */
    bool varies;                /* It is given something other than `literal`. */
} entry;

typedef struct scope {
    struct scope *parent;
    const char *prefix;
    name_map entries, remaps;   /* Both by key; a remap gives the parent's key. */
    ARRAY(entry *) all_entries; /* Of the outermost scope: its own, and those of all inside it. */
    bool remaps_all, shares_private;
} scope;

typedef struct host_port {
    const char *key, *name, *initial;
    const char *type; /* NULL until a use tells. */
    const etho_parameter *registered;
    bool is_input, is_ref, is_live;
} host_port;

/* A type of node that the host supplies. */
typedef struct host_type {
    const char *name;
    etho_node_sort sort;
    const element *model;
    bool is_registered;
    bool is_surely_stateful; /* XML does not tell such an action from one that is called on every tick. */
    ARRAY(host_port *) ports;
    name_map ports_by_key, names;
} host_type;

typedef struct importer importer;
typedef struct node node;
typedef struct expansion expansion;

/* What the statement for a node does where the node is skipped. The last two are only for a type's children. */
typedef enum skipping { SKIP_SUCCEEDS, SKIP_FAILS, SKIP_REPORTS, SKIP_AS_PARENT, SKIP_INVERTED } skipping;

/* What a parent asks of a child's statement. */
typedef struct setting {
    skipping skip;
    const char *status; /* The variable to report to. */
    bool gives_orders;  /* The parent is a node of nodes/frame.h, and `status` is the variable that they share. */
} setting;

/* See node_types.c for the flags, and templates.c for the notation. */
typedef struct node_type {
    const char *id;
    uint32_t least, most; /* Children. */
    const char *ports;    /* Each is `name` or `name=default`, and ends with a space. NULL: any. */
    const char *flags;
    skipping children_skip;
    const char *native; /* Etho's own statements. */
    const char *unless; /* The flags with which those would not mean the same. */
    const char *call;   /* What is written then, or NULL if they always do. */
    void (*special)(expansion *x);
} node_type;

struct node {
    const node_type *type;
    const element *xml;
    const char *id, *label; /* The second is its name, or else its ID. */
    const element *called;  /* Of a subtree. */
    host_type *host;
    scope *scope;
    const node *parent;
    node **children;
    uint32_t child_count, number, depth;
    bool is_old;

    /* From traits.c. The core of a node is what its guards and hooks are around. */
    bool is_hosted; /* It is under a control of the host's. */
    bool may_be_halted;
    bool is_sticky; /* It may be ticked while it stores a success or failure, and that matters. */
    bool can_run, can_fail, can_skip, core_can_skip;
    bool lingers; /* Its core must outlast its end, or be told of a halt, so all above it give orders. */
};

/* A node whose template is being written. */
struct expansion {
    importer *im;
    const node *of;
    setting asked, for_children;
    uint32_t child;
};

typedef struct line {
    const char *text; /* NULL: one that was reserved and not needed. */
    span from;
} line;

/* A named tree that has been called and is still to be written. */
typedef struct member_tree {
    const char *name;
    const node *root;
    setting asked;
} member_tree;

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

    name_map global_names, member_names, hosts;
    ARRAY(host_type *) host_list;
    ARRAY(const tree_definition *) calls;
    uint32_t node_count;
    size_t expanded_bytes;

    /* Of one pass. */
    ARRAY(line) lines;
    span place; /* In the XML, of the lines being written. */
    ARRAY(member_tree) member_trees;
    ARRAY(const char *) kept_variables;
    size_t written_lines;
    name_map pass_names, kept_names;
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
/* One that no entry or host node has, for this pass. */
const char *etho_bt_member_name(importer *im, const char *wanted);
/* A variable of the agent, in which the node keeps something. `of` may be NULL. */
const char *etho_bt_kept(importer *im, const node *of, const char *what, const char *type);
const char *etho_bt_local(importer *im, const node *of, const char *what);
/* Without brackets around the whole. */
const char *etho_bt_bare(importer *im, const char *code);
const char *etho_bt_not(importer *im, const char *condition);
/* Makes one statement of the lines since `opening`, which was reserved. */
void etho_bt_close_statement(importer *im, size_t opening);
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
/* The same, for a literal that an entry is to hold as it is written. */
value etho_bt_spelt(importer *im, entry *to, const char *text);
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
/* A number even if it is NaN, with no line before it. */
const char *etho_bt_as_live_number(importer *im, value of, const attribute *from);
/* For a variable or a parameter of that type. */
const char *etho_bt_as_type(importer *im, value of, const char *type, const attribute *from);
const char *etho_bt_zero(importer *im, const char *type);
bool etho_bt_is_script_type(const char *type);
value etho_bt_pin(importer *im, value of);
value etho_bt_compare(importer *im, value left, const char *relation, value right, const attribute *from);

/* entries.c */
entry *etho_bt_entry(importer *im, scope *in, const char *key);
entry *etho_bt_add_entry(importer *im, scope *in, const char *key);
/* The key that a port's value names, or NULL if that is a literal. */
const char *etho_bt_key(importer *im, const attribute *port, bool is_old);
/* The entry that a port names, with or without braces. */
entry *etho_bt_named_entry(importer *im, const node *of, const attribute *port);
const char *etho_bt_entry_type(const entry *of);
static inline bool is_text_entry(const entry *of) { return same_text(etho_bt_entry_type(of), "text"); }
value etho_bt_read(importer *im, entry *from, span at);
value etho_bt_port_value(importer *im, const node *of, const attribute *port);
void etho_bt_assign(importer *im, entry *to, value from, const attribute *blamed);
const char *etho_bt_writes(importer *im, entry *of);
/* A condition; NULL for no entry. */
const char *etho_bt_is_set(importer *im, entry *of);
void etho_bt_declare_entry(importer *im, entry *of);

/* scripts.c */
/* Writes the script's effects, and gives its value. */
value etho_bt_script(importer *im, scope *in, const attribute *script);
const char *etho_bt_test(importer *im, scope *in, const attribute *script);
/* Whether testing it needs no lines, so that it can be a statement's condition. */
bool etho_bt_is_pure(importer *im, scope *in, const attribute *script);

/* node_types.c */
const node_type *etho_bt_find_type(const char *id, bool is_old);
void etho_bt_offer_types(nearest *search);
extern const node_type etho_bt_host_leaf, etho_bt_host_control, etho_bt_subtree_type;

/* ports.c: those of built-in nodes. */
void etho_bt_check_attributes(importer *im, const node *of);
/* As given, or with its default. */
attribute etho_bt_port(importer *im, const node *of, const char *name);
const attribute *etho_bt_given_port(const node *of, const char *name);
bool etho_bt_is_port(const attribute *which);
bool etho_bt_has_variable_port(importer *im, const node *of);
value etho_bt_number_port(importer *im, const node *of, const attribute *port);
/* False if it is not a literal. */
bool etho_bt_fixed_port(importer *im, const node *of, const char *name, double *number);
const char *etho_bt_status_port(importer *im, const node *of, const attribute *port);

/* specials.c: what a template cannot say. */
typedef void special_writer(expansion *x);
special_writer etho_bt_write_parallel, etho_bt_write_rounds, etho_bt_write_cases, etho_bt_write_pop;
special_writer etho_bt_write_set, etho_bt_write_unset, etho_bt_write_seen, etho_bt_write_pipeline;
bool etho_bt_is_plain_parallel(importer *im, const node *of);
const char *etho_bt_case_test(importer *im, const node *of, uint32_t child);
const char *etho_bt_updated(importer *im, const node *of);

/* hosts.c and arguments.c: the host's nodes. */
bool etho_bt_is_registered(const importer *im, const char *id);
host_type *etho_bt_add_host(importer *im, const node *use);
void etho_bt_declare_host(importer *im, const host_type *host);
special_writer etho_bt_write_call;

/* expand.c */
node *etho_bt_expand(importer *im, tree_definition *tree);

/* traits.c */
static inline bool type_has(const node *of, char flag) { return strchr(of->type->flags, flag); }
/* A guard or hook. An empty one, as editors leave them, is none. */
const attribute *etho_bt_script_of(const node *of, const char *name);
bool etho_bt_has_guards(const node *of);
bool etho_bt_is_stateful(const node *of);
void etho_bt_find_traits(importer *im, node *root);

/* templates.c */
void etho_bt_write_template(expansion *x, const char *text);
/* As part of a sequence, with its comments. */
void etho_bt_write_child(const expansion *x, uint32_t index);
void etho_bt_write_core(importer *im, const node *of, setting asked);
void etho_bt_write_skip(importer *im, setting asked);

/* statements.c: a node with its guards and hooks, and all below it. */
void etho_bt_write_heading(importer *im, const node *of);
void etho_bt_write_node(importer *im, const node *of, setting asked);
void etho_bt_call_tree(importer *im, const char *name, const node *root, setting asked);
void etho_bt_write_member_trees(importer *im);

#endif
