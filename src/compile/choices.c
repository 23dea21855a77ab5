/* Statements that choose among their children, or run several. */
#include "base/float_bits.h"
#include "compile/statement.h"

/* Any number will do for a score, a weight or a probability. */
static const expr *rating(compiler *c, const ast_expr *written) {
    const expr *value = etho_open_expression(c, written);
    if (value && is_number(value->type)) return etho_cast(c, value, ETHO_FLOAT);
    return etho_coerce(c, value, plain_type(ETHO_FLOAT), written->at);
}

static void bind_reference(compiler *c, const ast_stmt *branch, head *into) {
    into->test = etho_expression(c, branch->value);
    if (into->test && !is_sort(into->test->type, ETHO_AGENT)) {
        into->test = COMPLAIN(c, branch->value->at, "'let' here names a reference that may be none, but this is %s",
                              etho_type_name(c, into->test->type));
    }
    into->binds = etho_declare_local(c, branch->name.text, into->test ? into->test->type : (value_type){0});
    note_declaration(c, branch->name);
}

static void note_tested_behaviours(compiler *c, const expr *test) {
    for (uint32_t i = 0; test && test->form == EXPR_AND && i < test->count; i++)
        note_tested_behaviours(c, test->operands[i]);
    tested_behaviour *tested =
        test && test->form == EXPR_HAS && !test->count ? ARENA_NEW(c->nodes, tested_behaviour, 1) : NULL;
    if (!tested) return;
    *tested = (tested_behaviour){test->owner, c->in.tested};
    c->in.tested = tested;
}

static node *branch_with_head(compiler *c, const ast_stmt *branch, node_form parent, uint64_t key, head *into) {
    local_name *outer_locals = c->in.locals;
    c->in.key = key;
    c->in.keys_taken = 0;
    into->latch = branch->flags & FLAG_LATCH;
    if (parent == NODE_UTILITY || parent == NODE_CHOOSE)
        into->test = rating(c, branch->value);
    else if (branch->name.text)
        bind_reference(c, branch, into);
    else
        into->test = etho_expect_sort(c, branch->value, ETHO_BOOL);
    const tested_behaviour *outer_tested = c->in.tested;
    if (parent == NODE_IF) note_tested_behaviours(c, into->test);
    node *body = etho_statement(c, branch->body, hash_add(key, 0));
    c->in.tested = outer_tested;
    etho_unbind_names(c, outer_locals);
    return body;
}

void etho_branches(compiler *c, const ast_stmt *written, node *into) {
    if (written->kind == STMT_SELECT) etho_warn_of_skipping(c, written, "select");
    head *next = ARENA_NEW(c->nodes, head, written->child_count + 1);
    if (!next || !etho_reserve_children(c, into, written->child_count + 1)) return;
    into->heads = next;
    sibling_counts counts = {0};
    for (const ast_stmt *child = written->children; child; child = child->next, next++) {
        uint64_t key = sibling_key(into->key, &counts, child);
        bool has_head = child->kind == STMT_BRANCH || child->kind == STMT_WEIGHT;
        if (!has_head) next->test = etho_float_constant(c, 1, 1, TYPE_FIRM);
        etho_add_child(into,
                       has_head ? branch_with_head(c, child, into->form, key, next) : etho_statement(c, child, key));
    }
    if (written->otherwise) etho_add_child(into, etho_statement(c, written->otherwise, hash_mix(into->key)));
}

/* Sorts what is in the brackets after a statement's word by `names`, which end with NULL. */
void etho_read_options(compiler *c, const ast_argument *written, const char *word, const char *const *names,
                       const ast_expr **values) {
    for (size_t place = 0; written; written = written->next, place++) {
        ast_name name = written->name;
        size_t index = 0;
        while (names[index] && (name.text ? !same_text(name.text, names[index]) : index < place)) index++;
        if (names[index] && values[index]) {
            COMPLAIN(c, name.at, "'%s' is given twice", names[index]);
        } else if (names[index]) {
            values[index] = written->value;
        } else if (name.text) {
            nearest search = etho_nearest_start(name.text);
            while (index) etho_nearest_offer(&search, names[--index]);
            etho_complain(c, name.at, etho_nearest_best(&search), "'%s' has no option '%s'", word, name.text);
        } else {
            COMPLAIN(c, written->value->at, "one option too many for '%s'", word);
        }
    }
}

void etho_utility(compiler *c, const ast_stmt *written, node *into) {
    const ast_expr *hysteresis = NULL;
    etho_read_options(c, written->arguments, "utility", (const char *[]){"hysteresis", NULL}, &hysteresis);
    if (hysteresis) into->value = rating(c, hysteresis);
    etho_branches(c, written, into);
}

static bool has_a_child(compiler *c, const ast_stmt *written, const char *word) {
    if (!written->children && !(written->flags & FLAG_LOST_CHILD))
        COMPLAIN(c, written->at, "'%s' needs at least one child", word);
    return written->children;
}

void etho_choose(compiler *c, const ast_stmt *written, node *into) {
    if (has_a_child(c, written, "choose")) etho_branches(c, written, into);
}

void etho_chance(compiler *c, const ast_stmt *written, node *into) {
    into->value = rating(c, written->value);
    bool is_literal = written->value->kind == AST_INT || written->value->kind == AST_DECIMAL;
    const expr *known = is_literal && !in_base_code(c) ? etho_folded(c, into->value) : NULL;
    if (known && float_from_bits(known->words[0]) > 1)
        etho_warning(&c->errors, written->value->at, "a chance goes from 0 to 1, so this one is certain; 30%% is 0.3");
    etho_add_blocks(c, written, into);
}

static const expr *flag_option(compiler *c, const ast_expr *written) {
    return written ? etho_expect_sort(c, written, ETHO_BOOL) : etho_word_constant(c, plain_type(ETHO_BOOL), false);
}

void etho_shuffle(compiler *c, const ast_stmt *written, node *into) {
    enum { SEED, PER_AGENT, PER_TICK, OPTION_COUNT };
    const ast_expr *options[OPTION_COUNT] = {0};
    etho_read_options(c, written->arguments, "shuffle", (const char *[]){"seed", "per_agent", "per_tick", NULL},
                      options);
    if (options[SEED]) {
        into->value = etho_expect_sort(c, options[SEED], ETHO_INT);
        into->target = flag_option(c, options[PER_AGENT]);
        into->limit = flag_option(c, options[PER_TICK]);
    } else if (options[PER_AGENT] || options[PER_TICK]) {
        COMPLAIN(c, written->at, "'per_agent' and 'per_tick' need a 'seed'");
    }
    if (written->kind == STMT_SHUFFLE_FALLBACK) c->in.exposure = FAILURE_HARMLESS;
    etho_add_children(c, written, into);
}

static uint32_t successes_needed(compiler *c, const ast_stmt *written) {
    if (written->flags & FLAG_ANY) return 1;
    if (!written->value || written->flags & FLAG_LOST_CHILD) return written->child_count;
    return etho_constant_count(c, written->value, written->child_count, "the number of this 'parallel'");
}

void etho_parallel(compiler *c, const ast_stmt *written, node *into) {
    if (!has_a_child(c, written, written->kind == STMT_RACE ? "race" : "parallel")) return;
    if (written->kind == STMT_PARALLEL) into->number = successes_needed(c, written);
    if (into->number < written->child_count) c->in.exposure = FAILURE_HARMLESS;
    etho_add_children(c, written, into);
}
