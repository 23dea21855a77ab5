/* The state of lowering, and what its parts share. */
#ifndef ETHO_LOWER_LOWERING_H
#define ETHO_LOWER_LOWERING_H

#include "base/map.h"
#include "lower/builder.h"
#include "lower/lower.h"

typedef struct value {
    value_type type;
    operand parts[MAX_ITEM_WORDS];
    home list; /* A list has this in place of parts. */
} value;

typedef struct binding {
    value held;
    operand sound;  /* Of a wire that can fault: whether it did not. */
    uint32_t epoch; /* How many nodes that can run had been met at its declaration. */
    bool lasting;   /* It is used after one more. */
    bool in_bulk;   /* It was bound by bulk code. */
} binding;

/* Where a node's code goes on. It never falls through. */
typedef struct exits {
    label success, failure, running;
    label aborted; /* After its part of an abort that came from above. */
    label broke;   /* For `break`. */
} exits;

/* The strand being written. */
typedef struct open_strand {
    operand at;
    position *positions;
    uint32_t position_count;
    const slot *innermost;
} open_strand;

typedef struct open_machine {
    operand wanted; /* 1 + the state of a pending `goto`, or 0. */
    uint32_t done;  /* While a state's lines are written: its position once done; the next is once failed. */
    const node *of;
} open_machine;

/* A position's site is known only once its routine has been copied. */
typedef struct host_position {
    position *at;
    uint32_t site;
} host_position;

/* A query that an earlier statement has answered along with its own. */
typedef struct answer {
    const expr *query;
    value result;
} answer;

/* A call, a state or a host node that the code being written is inside. */
typedef struct named_step {
    const node *of;
    const struct named_step *outer;
} named_step;

struct lowering {
    builder b;
    etho_program *program;
    name_map literals;
    uint64_t size_so_far;  /* Of an addon's members. */
    binding spare_binding; /* Stands in when memory is refused. */

    owner *owner;
    ARRAY(uint32_t) next_shared; /* For each word after the variables: the first from there on that slots may share. */
    ARRAY(kept_slot) kept;
    ARRAY(uint32_t) tick_words;
    ARRAY(host_position) host_positions;
    number_map draw_uses, draw_counters;

    open_strand strand;
    open_machine *machine;
    const named_step *inside;
    uint32_t slot_top, slot_reach;
    home alarm;      /* The timer of the waits that sleep. */
    label fault;     /* Where the statement goes on a fault. */
    uint32_t faults; /* How many jumps to it have been written. */
    bool repeats;    /* This code may run more than once a tick. */
    bool in_finally, drawing;
    ARRAY(answer) answers;
    struct bulk_writer *bulk; /* If this is bulk code. */

    struct tracing *tracing; /* If this routine is traced. */
    uint32_t point;          /* Of the node that is being written. */
    const struct trap *trap; /* If this is the condition of a breakpoint. */
};

static inline operand now(void) { return uniform(UNIFORM_TICK); }

/* state.c: the words of an agent. */

/* What a node's end gives back. */
typedef struct scope {
    uint32_t slot_top, scratch_top;
    const slot *innermost;
} scope;

scope etho_open_scope(const lowering *l);
void etho_close_scope(lowering *l, scope opened);
/* A word of its own that a strand, or the start of a tick, gives meaning to. */
home etho_own_words(lowering *l, uint32_t words);
home etho_keep_words(lowering *l, uint64_t key, value_type type);
home etho_tick_word(lowering *l);
/* Words that last to the end of the scope. Declare them once they have been written. */
home etho_take_slot(lowering *l, uint32_t words);
slot *etho_declare_slot(lowering *l, uint64_t key, value_type type, home at);
/* An int of a node: in a slot if it must outlast the tick. */
operand etho_node_int(lowering *l, const node *of, uint32_t which, bool lasting, operand initial);
binding *etho_binding_of(lowering *l, local *of);
void etho_bind_local(lowering *l, local *of, value to);

/* values.c: moving values. */
value etho_value_at(lowering *l, value_type type, home at);
value etho_new_value(lowering *l, value_type type);
void etho_store(lowering *l, const value *target, value source);
/* Where the value lies in consecutive columns, after copying it there if it must. */
place etho_value_place(lowering *l, const value *of);
site_argument *etho_new_arguments(lowering *l, size_t count);
/* The value in exactly that type, since the world goes by the type's size. */
site_argument etho_argument_of(lowering *l, value of, value_type type);
/* Asks for a service with one result, and perhaps an `ok`. */
value etho_serve_value(lowering *l, site *request, value_type type, bool can_fault);
value etho_live_reference(lowering *l, const value *of);

static inline value word_value(etho_sort sort, operand word) {
    return (value){.type = plain_type(sort), .parts = {word}};
}

/* faults.c */
void etho_emit_fault(lowering *l, source_place source, const char *message);
void etho_fault_unless(lowering *l, operand truth, source_place source, const char *message);
/* Goes to the fault's exit, for one that has been reported already. */
void etho_leave_unless(lowering *l, operand sound);
void etho_spend(lowering *l, source_place source, uint32_t cost);
/* Spends for a site that makes text, and lets it spend more for the length. */
void etho_spend_on_text(lowering *l, site *request);
/* Spends for the size of a log line or message, and asks for it. */
void etho_emit_queued(lowering *l, const site *request);
/* After a member's code, from `start` to `end`. Returns where to enter it, so that an addon pays for its size. */
label etho_charge_member(lowering *l, source_place source, label start, label end);
/* For the end of a loop's round, which began at `start`. */
void etho_spend_round(lowering *l, source_place source, label start);

/* expressions.c */
value etho_lower_value(lowering *l, const expr *of);
static inline operand lower_word(lowering *l, const expr *of) { return etho_lower_value(l, of).parts[0]; }
void etho_lower_condition(lowering *l, const expr *of, label yes, label no);
/* The same two, without tracing the expression itself. The second is for `not`, `and` and `or`. */
value etho_lower_by_form(lowering *l, const expr *of);
void etho_lower_logic_as_jumps(lowering *l, const expr *of, label yes, label no);
/* Whether a reference is not `none`. */
operand etho_is_someone(lowering *l, const value *reference);
/* The cursor to the first such event that the agent has heard, or 0. */
operand etho_first_heard(lowering *l, const event *which);
/* The pieces of a text, as a site's arguments. */
void etho_lower_pieces(lowering *l, const expr *text, site *into);

/* lists.c */
value etho_lower_list(lowering *l, const expr *of);
value etho_convert_list(lowering *l, value list, value_type to, source_place source);
operand etho_list_length(lowering *l, const value *list);
void etho_check_index(lowering *l, const value *list, operand index, source_place source);
value etho_list_item(lowering *l, const value *list, operand index);
void etho_set_item(lowering *l, const value *list, operand index, value item);
void etho_copy_list(lowering *l, home to, const value *list);
void etho_remove_item(lowering *l, const value *list, operand index);
operand etho_lists_equal(lowering *l, const value *left, const value *right);

/* functions.c */
value etho_apply(lowering *l, function which, const value *operands, source_place source);
value etho_convert(lowering *l, value from, etho_sort to);
operand etho_values_equal(lowering *l, const value *left, const value *right);
operand etho_lower_ticks(lowering *l, const expr *duration);

/* draws.c */
operand etho_draw_bits(lowering *l, uint64_t key);
operand etho_draw_unit(lowering *l, uint64_t key);
value etho_lower_draw(lowering *l, const expr *of, const value *operands);
bool etho_draws(const expr *of);

/* places.c: points, fields and figures. */
value etho_lower_offset(lowering *l, const expr *of);
value etho_lower_wrapped(lowering *l, const expr *of);
value etho_lower_field(lowering *l, const expr *of);

/* queries.c */
value etho_lower_query(lowering *l, const expr *of);

/* sharing.c: before the first of these statements, answers its query and all later ones that can go with it. */
void etho_share_queries(lowering *l, node *const *statements, uint32_t count);

/* survey.c: one walk over a member before its code is written. */
/* Returns how many of its waits sleep. */
uint32_t etho_survey_member(lowering *l, node *body);

/* outline.c: what a reload needs. */
/* Comes before the owner's members are lowered. */
void etho_outline_owner(lowering *l, const member_node *members, size_t count);
/* The position at the start of a restartable sequence. */
void etho_lower_start(lowering *l, const node *of);
/* Goes before the clean-up that an abort runs. */
void etho_jump_if_spared(lowering *l, const node *of, label to);

/* dispatch.c */

/* Goes to `to` for values from `first` to before the next case's. */
typedef struct dispatch_case {
    uint32_t first;
    label to;
} dispatch_case;
typedef ARRAY(dispatch_case) case_list;

/* Cases come in rising order; one that starts where the last did replaces it. */
void etho_add_case(lowering *l, case_list *cases, uint32_t first, label to);
void etho_dispatch(lowering *l, operand on, const case_list *cases);
/* Jumps to one of `count` new consecutive labels, by an index, and returns the first. */
label etho_dispatch_index(lowering *l, operand index, uint32_t count);

/* Instant code that is reached from several places, and goes back to each. Open it before any code that it may run. */
typedef struct subroutine {
    operand caller;
    case_list returns;
} subroutine;

static inline subroutine open_subroutine(lowering *l) { return (subroutine){.caller = etho_new_temp(&l->b)}; }
void etho_call_subroutine(lowering *l, subroutine *it, label start, label back);
void etho_return(lowering *l, const subroutine *from);

/* strands.c */

/* Starts the strand that `root` runs in, and returns its description. */
strand etho_open_strand(lowering *l, const node *root, home at);
void etho_describe_position(lowering *l, uint32_t number, uint64_t key);
void etho_stay_at(lowering *l, uint32_t number, label running);
void etho_clear_position(lowering *l);
/* Binds `from`, where the node leaves its position and goes on to `to`. */
void etho_leave_at(lowering *l, label from, label to);
void etho_branch_if_running(lowering *l, uint32_t first, uint32_t end, label yes, label no);
/* Adds a case for each place at which the node resumes. */
void etho_add_resumes(lowering *l, case_list *cases, const node *of);
/* Resumes the node, which must be running. */
void etho_resume(lowering *l, const node *of);
/* Resumes the node if it is running, else falls through. `enters` promises that the node's own code comes next. */
void etho_resume_if_running(lowering *l, const node *of, bool enters);
/* Whether the node starts with one that looks at the position itself, and copes with any. */
bool etho_finds_own_place(const node *of);
/* Whether a node has code of its own to run on every tick that a child of it runs. */
bool etho_is_reactive(const node *of);
/* Runs the clean-up of whatever is running among the nodes, and goes to `then`, which is also their `aborted`. */
void etho_abort_within(lowering *l, node *const *nodes, uint32_t count, label then);

/* The aborts that a node starts itself share their code with those from above. */
typedef struct aborter {
    node *of;
    subroutine calls;
    label start, done;
} aborter;

/* Makes `inner->aborted` lead back to it. */
aborter etho_open_aborter(lowering *l, node *of, exits *inner);
/* Aborts what runs under the node, clears the position, and falls through. */
void etho_call_aborter(lowering *l, aborter *it);
/* At the end of the node's code. The first `child_count` children are under it. */
void etho_close_aborter(lowering *l, aborter *it, uint32_t child_count, label aborted);

/* forks.c: nodes whose children run in strands of their own. */
typedef struct fork_child {
    open_strand strand;
    home at;
    slot *slot;
    label stop, stopped;
} fork_child;

typedef struct forking {
    node *of;
    fork_child *children;
    subroutine stops;
    uint32_t outer_reach;
    operand stops_one; /* Set it after opening, if single children are to be stopped. */
} forking;

/* On entry, after the node's own slots. False when memory is refused. */
bool etho_open_fork(lowering *l, node *of, forking *it);
void etho_tick_forked(lowering *l, forking *it, uint32_t index, exits to);
/* Aborts the children from `first` on. */
void etho_stop_children(lowering *l, forking *it, uint32_t first, label back);
void etho_stop_child(lowering *l, forking *it, uint32_t index, label back);
/* Binds `from`, where the node aborts its children and ends at `to`. */
void etho_end_fork_at(lowering *l, forking *it, label from, label to);
void etho_close_fork(lowering *l, forking *it, label aborted);

/* nodes.c, and a file for each family of nodes. */
void etho_lower_node(lowering *l, node *of, exits to);
/* Ticks a node, whether or not it is running. The strand is in it, or at its start. */
void etho_tick_node(lowering *l, node *of, exits to);
/* The `else` block at that index, or a jump to `otherwise` if there is none. */
void etho_lower_else(lowering *l, node *parent, uint32_t index, exits to, label otherwise);
/* An instant block whose failure ends it and nothing else. Falls through. */
void etho_lower_block(lowering *l, node *of);
/* Tests a branch's condition, and falls through if it holds. Gives the reference of an `if let` or `when let`. */
value etho_lower_head(lowering *l, const head *of, label otherwise);
/* Lowers the first child so that however it ends, the code that follows is called. That code ends with etho_return. */
void etho_lower_guarded(lowering *l, node *of, exits to, subroutine *clean_up);
void etho_assign(lowering *l, const expr *target, value source);
/* A slot of a node that holds a tick. */
operand etho_node_timer(lowering *l, const node *of, uint32_t which, operand initial);
operand etho_is_ready(lowering *l, const owner *cooldown);
operand etho_state_has_ended(lowering *l, bool failed);

typedef void node_lowerer(lowering *l, node *of, exits to);
node_lowerer etho_lower_assign, etho_lower_push, etho_lower_remove, etho_lower_log;
node_lowerer etho_lower_wait, etho_lower_wait_until, etho_lower_idle, etho_lower_timeout, etho_lower_cooldown;
node_lowerer etho_lower_once, etho_lower_finally;
node_lowerer etho_lower_select, etho_lower_utility, etho_lower_until;
node_lowerer etho_lower_parallel, etho_lower_reactive, etho_lower_host;
node_lowerer etho_lower_for_agents, etho_lower_fill, etho_lower_figure;
node_lowerer etho_lower_counted, etho_lower_loop;
node_lowerer etho_lower_chance, etho_lower_choose, etho_lower_shuffle;
node_lowerer etho_lower_timeline, etho_lower_circuit, etho_lower_machine, etho_lower_goto;
node_lowerer etho_lower_message, etho_lower_spawn, etho_lower_take, etho_lower_wait_for;

static inline exits on_success(exits to, label success) {
    to.success = success;
    return to;
}

static inline exits on_failure(exits to, label failure) {
    to.failure = failure;
    return to;
}

#endif
