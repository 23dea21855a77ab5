/* What people carry over from other languages: names that mean nothing here, and code that means something else. */
#include "compile/habits.h"

enum { MOST_SPELLINGS = 6 };

static const struct habit {
    const char *spellings[MOST_SPELLINGS], *advice;
} habits[] = {
    {{"null", "nil", "None", "NULL", "nullptr"}, "a reference to nobody is 'none'"},
    {{"True", "False", "TRUE", "FALSE"}, "write 'true' and 'false'"},
    {{"this"}, "write 'self', or a variable's plain name"},
    {{"pi", "PI", "Pi", "M_PI"}, "angles are in degrees, so half a turn is 180; otherwise declare a const"},
    {{"print", "printf", "println", "puts"}, "write it as log \"x is {x}\""},
    {{"log", "log2", "log10"}, "the natural logarithm is ln(x)"},
    {{"range"}, "count with 'for i in 0..n'"},
    {{"rand", "randint", "uniform", "randf", "randi"}, "draw with random(), random(a, b) or random_int(a, b)"},
    {{"update", "Update", "process", "step"}, "the handler for each tick is 'on tick'"},
    {{"init", "Init", "ready", "create"}, "the handler for a birth is 'on spawn', or 'on start' in the world"},
    {{"count", "any", "nearest"}, "a query names each agent, as in count(o in Kind within 5 where o.x > 0)"},
    {{"sum", "mean"}, "a query names each agent, as in sum(o.x for o in Kind)"},
};

bool etho_advise_habit(compiler *c, ast_name name, const char *what) {
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        for (size_t j = 0; j < MOST_SPELLINGS && habits[i].spellings[j]; j++) {
            if (!same_text(name.text, habits[i].spellings[j])) continue;
            COMPLAIN(c, name.at, "unknown %s '%s'; %s", what, name.text, habits[i].advice);
            return true;
        }
    }
    return false;
}

static bool is_own_code(const compiler *c) { return !in_base_code(c) && !in_library(c); }

static bool is_literal(const ast_expr *written, const char *digits) {
    return written->kind == AST_INT && same_text(written->name.text, digits);
}

void etho_warn_of_power(compiler *c, const ast_expr *written) {
    if (written->op != OPERATOR_BIT_XOR || !is_own_code(c)) return;
    if (is_literal(written->right, "2") || is_literal(written->right, "3") || is_literal(written->left, "2") ||
        is_literal(written->left, "10")) {
        etho_warning(&c->errors, written->name.at,
                     "'^' is an exclusive or; for a power write pow(a, b), and for bits a number such as 0x2");
    }
}

static bool is_spelt_alike(const compiler *c, const ast_expr *a, const ast_expr *b) {
    const source_file *file = etho_source_line(&c->in.home->sources, a->at).file;
    return a->at.length == b->at.length &&
           !memcmp(file->text + (a->at.start - file->base), file->text + (b->at.start - file->base), a->at.length);
}

/* The operator that would do `target = value` as one change, if there is one. */
static const char *single_change(const compiler *c, const ast_expr *target, const ast_expr *value) {
    if (value->kind == AST_CALL && (same_text(value->name.text, "max") || same_text(value->name.text, "min"))) {
        for (const ast_argument *each = value->arguments; each; each = each->next) {
            if (is_spelt_alike(c, target, each->value)) return value->name.text;
        }
    }
    if (value->kind != AST_BINARY || (value->op != OPERATOR_ADD && value->op != OPERATOR_SUBTRACT)) return NULL;
    if (value->op == OPERATOR_ADD && is_spelt_alike(c, target, value->right)) return "+";
    return is_spelt_alike(c, target, value->left) ? etho_operator_text(value->op)
                                                  : single_change(c, target, value->left);
}

void etho_warn_of_lost_changes(compiler *c, const ast_stmt *written) {
    if (written->op != OPERATOR_NONE || !c->owner || c->owner->sort == OWNER_WORLD || !is_own_code(c)) return;
    const char *change = single_change(c, written->target, written->value);
    if (!change) return;
    etho_warning(&c->errors, written->at,
                 "all agents read the same old value here, so only the last one's change counts; write '%s='", change);
}

void etho_warn_of_idle_trees(compiler *c, const symbol *owner) {
    if (owner->sort != SYMBOL_KIND || etho_has_failed(c)) return;
    for (size_t i = 0; i < owner->parts.count; i++) {
        if (owner->parts.items[i]->kind == DECL_ROOT) return;
    }
    for (size_t i = 0; i < owner->members->all.count; i++) {
        const symbol *tree = owner->members->all.items[i];
        if (tree->sort != SYMBOL_TREE || tree->is_called) continue;
        etho_warning(&c->errors, tree->declaration->name.at,
                     "'%s' never runs, as nothing calls it; a tree that runs by itself has no name", tree->name);
    }
}
