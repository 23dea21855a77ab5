/* The state of one compile, and the steps that it goes through.
 *
 * Code is first surveyed: checked with a stand-in for each call, which tells how large it will be. Only a program that
 * has no error and is small enough is then built again with its calls expanded.
 *
 * NULL stands for anything that could not be built. Whoever meets it passes it on in silence, as the cause has been
 * dealt with: an error was reported, memory was refused, or the attempt will be repeated (see resolve.c). */
#ifndef ETHO_COMPILE_COMPILER_H
#define ETHO_COMPILE_COMPILER_H

#include <string.h>

#include "base/diagnostics.h"
#include "base/hash.h"
#include "base/nearest.h"
#include "compile/symbols.h"
#include "lower/lower.h"

/* What a failure would do to the handler around it. */
typedef enum exposure { FAILURE_HARMLESS, FAILURE_ENDS_HANDLER, FAILURE_SKIPS_REST } exposure;

/* A behaviour that an `if has(B)` around the code has found attached. */
typedef struct tested_behaviour {
    const owner *behaviour;
    const struct tested_behaviour *outer;
} tested_behaviour;

/* Where the code being compiled stands. */
typedef struct context {
    const symbols *home;
    const symbol *scope;       /* The owner or tree whose variables it sees, or NULL. */
    struct local_name *locals; /* The newest. */
    const char *instant;       /* What around it must not keep running, or NULL. */
    const char *constant;      /* What around it must be constant, or NULL. */
    span *first_break;         /* Of the nearest `for`. */
    const struct machine *machine;
    struct circuit_scope *circuit;
    uint64_t key;
    uint32_t keys_taken;
    uint32_t frame;                /* Differs for each call, whose code sees only its own locals. */
    span outermost_call, own_call; /* The second is the last one outside the base's files. */
    exposure exposure;
    bool in_transition, drawing;
    int32_t layer;
    const tested_behaviour *tested;
    const symbol *handled; /* The event of the handler. */
} context;

/* A named `once` or `cooldown`. */
typedef struct shared_name {
    owner *owner;
    bool declared;
    span first_use;
} shared_name;

typedef struct compiler {
    const etho_compile_def *def;
    etho_program *program;
    reporter errors;
    lowering *lowering;
    arena work, scratch;
    arena *nodes;   /* One of those two. */
    arena *lasting; /* For symbols and syntax trees. */
    symbols *symbols;
    ARRAY(const ast_file *) files; /* Imports first. */
    name_map grants, onces, cooldowns, locals;
    ARRAY(shared_name *) cooldown_names;

    name_map lost_names, shadows; /* See losses.c. */
    bool lacks_files;
    struct source_index *index; /* NULL unless an editor asks. */

    symbol *rate, *extent, *resolving;
    ARRAY(symbol *) wanted;

    const owner *owner; /* Who runs the code; NULL while a top-level declaration is surveyed. */
    context in;
    span at;
    source_place place;
    struct {
        const source_file *file;
        uint32_t offset, line, column;
    } cursor; /* The last place found, as the next one is usually near. */
    uint32_t frames, depth, kind_count;

    bool expanding;
    bool has_stand_ins;
    double size;   /* Doubles, as an exponential program overflows any integer. */
    double weight; /* How often the expression being built will be read. */
    double total_size;
    const char *waits;
    bool too_deep, too_large, out_of_memory;
    node broken; /* Stands for a statement that could not be built. */
} compiler;

static inline bool same_text(const char *a, const char *b) { return strcmp(a, b) == 0; }
static inline uint64_t hash_name(uint64_t hash, const char *name) { return hash_text(hash, name, strlen(name)); }
static inline const char *plural(uint32_t count) { return count == 1 ? "" : "s"; }

static inline bool in_base_code(const compiler *c) { return c->symbols->base && c->in.home != c->symbols; }
static inline bool in_library(const compiler *c) { return c->in.home == c->in.home->library_view; }
static inline bool is_from_library(const symbol *of) { return of->home == of->home->library_view; }
/* A base's files are not among an addon's, so its code is shown as the addon's call of it. */
static inline span shown_span(const compiler *c, span at) { return in_base_code(c) ? c->in.own_call : at; }

/* context.c */
#define COMPLAIN(c, at, ...) etho_complain(c, at, NULL, __VA_ARGS__)
/* Gives NULL. */
void *etho_complain(compiler *c, span at, const char *suggestion, const char *format, ...) PRINTF_LIKE(4, 5);
/* For a piece of a message. Empty when memory is refused. */
const char *etho_phrase(compiler *c, const char *format, ...) PRINTF_LIKE(2, 3);
bool etho_out_of_memory(const compiler *c);
bool etho_has_failed(const compiler *c);
/* Makes `at` the source of what is built next. */
void etho_move_to(compiler *c, span at);
/* Whether that many more levels may nest here. */
bool etho_depth_fits(compiler *c, uint32_t levels);
/* Adds to the program's expanded size, and tells whether that is still allowed. */
bool etho_size_fits(compiler *c, double size, span at);
uint64_t etho_next_key(compiler *c);
/* Goes into the code of `callee`, for etho_leave_code to come back to `outer`. */
void etho_enter_code(compiler *c, const symbol *callee, span call, context *outer);
void etho_leave_code(compiler *c, const context *outer);

/* load.c: `text` is NULL if the file is to be read. */
void etho_load(compiler *c, const char *path, const char *text, size_t length);
/* Reports it, if a standard library that is not in use declares that name. */
bool etho_advise_library(compiler *c, ast_name name);
/* A path that is named in the source at `at`. */
const char *etho_path_beside(compiler *c, span at, const char *path);

/* losses.c */
void etho_note_losses(compiler *c);
/* Whether the word stands in something that had a syntax error. */
bool etho_is_lost(const compiler *c, const char *name);
/* Whether a name that was not found is to go unreported. */
bool etho_keeps_quiet(const compiler *c, ast_name unknown);
/* Whether it would have meant something that had a syntax error. */
bool etho_is_shadowed(const compiler *c, ast_name name);

/* declare.c */
void etho_declare(compiler *c);
/* What a library's declaration is called once the program has taken its name. */
const char *etho_hidden_name(compiler *c, const char *name);
void etho_lay_out_variables(compiler *c);
/* These two give it the next index. */
bool etho_add_owner(compiler *c, owner *added);
owner *etho_shared_owner(compiler *c, const char *name, uint32_t words);

/* needs.c: numbers the owners, and finds the behaviours that each owner and tree sees. */
void etho_order_owners(compiler *c);
bool etho_sees_behaviour(const symbol *scope, const symbol *behaviour);

/* resolve.c */
void etho_resolve_all(compiler *c);
/* Whether the symbol's type and value can be used. */
bool etho_require(compiler *c, symbol *needed, span at);

/* space.c */
bool etho_resolve_size(compiler *c, const symbol *size);
/* Whether the program's `space` holds the size by now. */
bool etho_require_size(compiler *c, span at);
/* Finds the variables of Body that the engine reads. */
void etho_describe_body(compiler *c);

/* fields.c */
void etho_describe_fields(compiler *c);
bool etho_resolve_field(compiler *c, symbol *of);

/* members.c */
void etho_compile_owners(compiler *c);

/* symbols.c */
const char *etho_sort_phrase(symbol_sort sort);
/* The map for symbols of those sorts. */
name_map *etho_table_map(symbol_table *table, unsigned sorts);
symbol *etho_table_get(symbol_table *table, const char *name, unsigned sorts);
void etho_offer_table(nearest *search, const symbol_table *table, unsigned sorts);
symbol *etho_find_global(const symbols *home, const char *name, unsigned sorts);
void etho_offer_globals(nearest *search, const symbols *home, unsigned sorts);
/* The same as etho_find_global, with an error if there is none. `what` is as "kind or behaviour". */
symbol *etho_expect_global(compiler *c, ast_name name, unsigned sorts, const char *what);
const symbol *etho_own_owner(const symbol *scope);
/* Among the scope's own members, then those of its behaviours. `rival` gets a second one, if the name is ambiguous. */
symbol *etho_find_member(const compiler *c, const symbol *scope, const char *name, unsigned sorts, symbol **rival);
void etho_offer_members(nearest *search, const symbol *scope, unsigned sorts);
/* These give a resolved symbol, or report why not. */
symbol *etho_expect_variable(compiler *c, const symbol *scope, ast_name name);
symbol *etho_expect_any_variable(compiler *c, ast_name name);
symbol *etho_expect_event(compiler *c, ast_name name);

/* grants.c: each tells whether the code may do that, and else reports the missing grant. */
void etho_read_grants(compiler *c);
bool etho_may_send(compiler *c, const event *sent, aim to, span at);
bool etho_may_use_owner(compiler *c, const owner *used, const char *verb, span at);
bool etho_may_write(compiler *c, const variable *written, span at);
bool etho_may_take(compiler *c, const variable *taken, span at);
bool etho_may_call_host(compiler *c, const char *name, span at);
/* `verb` is "destroy", "clone" or "halt". */
bool etho_may_act_on_self(compiler *c, const char *verb, span at);
bool etho_may_act_on(compiler *c, const expr *reference, const char *verb, span at);

#endif
