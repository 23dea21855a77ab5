/* `a.b` and `a[i]`, to read and to assign. */
#include "compile/expression.h"

static const expr *enum_member(compiler *c, const symbol *of, ast_name name) {
    const enumeration *members = of->type.enumeration;
    const char **found = etho_map_get(&of->names, name.text);
    if (found) note_part(c, name, NAMED_MEMBER, of);
    if (found) return etho_word_constant(c, of->type, (uint32_t)(found - members->members));
    if (etho_keeps_quiet(c, name)) return NULL;
    nearest search = etho_nearest_start(name.text);
    for (uint32_t i = 0; i < members->count; i++) etho_nearest_offer(&search, members->members[i]);
    return etho_complain(c, name.at, etho_nearest_best(&search), "'%s' has no member '%s'", of->name, name.text);
}

static const expr *world_variable(compiler *c, ast_name name) {
    if (etho_is_shadowed(c, name)) return NULL;
    symbol_table *members = c->symbols->world->members;
    const symbol *declared = etho_table_get(members, name.text, SYMBOL_VARIABLE);
    /* A library does not see the program's variables. */
    if (declared && in_library(c) && !is_from_library(declared)) {
        declared = etho_table_get(members, etho_hidden_name(c, name.text), SYMBOL_VARIABLE);
        if (declared) name.text = declared->name;
    }
    if (!declared) {
        const symbol *grid = etho_find_global(c->in.home, name.text, SYMBOL_FIELD);
        note_symbol(c, name, grid);
        if (grid) return etho_field_value(c, grid);
        if (same_text(name.text, "size") || same_text(name.text, "wraps")) return etho_world_measure(c, name);
    }
    const symbol *found = etho_expect_variable(c, c->symbols->world, name);
    if (!found) return NULL;
    expr *read = etho_make_leaf(c, c->owner == c->program->world ? EXPR_VARIABLE : EXPR_WORLD, found->type);
    if (read) read->variable = found->variable;
    return read;
}

static bool is_tested(const compiler *c, const symbol *behaviour) {
    const tested_behaviour *each = c->in.tested;
    while (each && each->behaviour != behaviour->owner) each = each->outer;
    return each;
}

/* `Body.pos` */
static const expr *qualified_variable(compiler *c, const symbol *container, span at, ast_name name) {
    if (etho_sees_behaviour(c->in.scope, container) || is_tested(c, container))
        return etho_own_variable(c, etho_expect_variable(c, container, name));
    return COMPLAIN(c, at, "this code does not see the variables of '%s'; %s", container->name,
                    container->sort == SYMBOL_KIND ? "read them through a reference"
                                                   : "name it after 'has' or 'needs'");
}

static const expr *other_variable(compiler *c, const expr *reference, const symbol *variable) {
    expr *read = variable ? etho_make_unary(c, EXPR_OTHER, variable->type, reference) : NULL;
    if (read) read->variable = variable->variable;
    return read;
}

static const expr *vector_part(compiler *c, const expr *vector, ast_name name) {
    uint32_t part = (uint32_t)(name.text[0] - 'x');
    if (name.text[1] || part >= sort_words(vector->type.sort)) {
        return COMPLAIN(c, name.at, "%s has no part '%s', only %s", etho_type_name(c, vector->type), name.text,
                        vector->type.sort == ETHO_VEC2 ? "x and y" : "x, y and z");
    }
    return etho_vector_part(c, vector, part);
}

/* The variable of that name in a library's behaviour, if only kinds have one in the program itself. */
static symbol *left_to_library(const compiler *c, const symbol *own, const char *name) {
    const symbols *view = c->in.home->library_view;
    bool only_kinds =
        own && own->container->sort == SYMBOL_KIND && (!own->namesake || own->namesake->container->sort == SYMBOL_KIND);
    symbol *found = only_kinds && view ? etho_map_get(&view->variables, name) : NULL;
    return found && !found->namesake ? found : NULL;
}

/* Which of the variables of one name an agent has is plain from its kind, if their types agree and at most one is a
 * behaviour's. Gives that one, or else the first, as it is read without a test. */
static symbol *default_namesake(compiler *c, symbol *first, ast_name name) {
    symbol *found = first;
    for (symbol *each = first; each; each = each->namesake) {
        if (!etho_require(c, each, name.at)) return NULL;
        bool is_shared = each->container->sort == SYMBOL_BEHAVIOUR;
        const symbol *rival = !etho_same_type(each->type, first->type)                                   ? first
                              : is_shared && found != each && found->container->sort == SYMBOL_BEHAVIOUR ? found
                                                                                                         : NULL;
        if (rival) {
            return COMPLAIN(c, name.at, "'%s' is ambiguous: write '.%s.%s' or '.%s.%s' after the reference", name.text,
                            rival->container->name, name.text, each->container->name, name.text);
        }
        if (is_shared) found = each;
    }
    return found;
}

/* `sender.x`, where several owners have an `x`. */
static const expr *variable_by_kind(compiler *c, const expr *reference, symbol *first, ast_name name) {
    const symbol *otherwise = etho_is_shadowed(c, name) ? NULL : default_namesake(c, first, name);
    local **held = otherwise ? etho_held_local(c, reference) : NULL;
    if (!held) return NULL;
    const expr *agent = etho_read_local(c, *held), *read = other_variable(c, agent, otherwise);
    for (const symbol *each = first; each && read; each = each->namesake) {
        if (each == otherwise) continue;
        expr *test = etho_make_unary(c, EXPR_IS, plain_type(ETHO_BOOL), agent);
        if (test) test->owner = each->container->owner;
        read = etho_make(c, EXPR_IF, each->type, 3, (const expr *[]){test, other_variable(c, agent, each), read});
    }
    return etho_with_held(c, held, reference, read);
}

static const expr *member_of_value(compiler *c, const expr *value, ast_name name) {
    if (!value) return NULL;
    if (is_vector(value->type)) return vector_part(c, value, name);
    if (!is_sort(value->type, ETHO_AGENT)) {
        bool has_length = value->type.capacity || is_sort(value->type, ETHO_TEXT);
        return COMPLAIN(c, name.at, "%s has no '%s': only vectors and references have parts%s",
                        etho_type_name(c, value->type), name.text, has_length ? "; its length is len(x)" : "");
    }
    const owner *known = value->type.owner;
    const symbol *container = known ? etho_find_global(c->symbols, known->name, AGENT_SYMBOLS) : NULL;
    bool is_seen = etho_find_member(c, container, name.text, SYMBOL_VARIABLE, NULL);
    if (!is_seen && same_text(name.text, "id")) return etho_make_unary(c, EXPR_ID, plain_type(ETHO_INT), value);
    /* Any behaviour may have been attached since its birth. */
    symbol *elsewhere = is_seen ? NULL : etho_map_get(&c->in.home->variables, name.text);
    symbol *standard = known ? left_to_library(c, elsewhere, name.text) : NULL;
    if (standard) return other_variable(c, value, etho_require(c, standard, name.at) ? standard : NULL);
    bool may_be_any_kind = !known || known->sort != OWNER_KIND;
    if (may_be_any_kind && elsewhere && elsewhere->namesake) return variable_by_kind(c, value, elsewhere, name);
    if (!known || (elsewhere && elsewhere->container->sort == SYMBOL_BEHAVIOUR))
        return other_variable(c, value, etho_expect_any_variable(c, name));
    return other_variable(c, value, etho_expect_variable(c, container, name));
}

/* `o.Owner.x`. A variable or a vector's part of that name comes first, which a look at the names can rule out. */
static const symbol *qualifier_of(const compiler *c, const ast_expr *left) {
    if (left->kind != AST_MEMBER || etho_is_word(c, left->left, "world")) return NULL;
    if (etho_map_get(&c->in.home->variables, left->name.text)) return NULL;
    return etho_find_global(c->in.home, left->name.text, AGENT_SYMBOLS);
}

const expr *etho_member_access(compiler *c, const ast_expr *written) {
    const ast_expr *left = written->left;
    ast_name name = written->name;
    if (etho_is_word(c, left, "world")) return world_variable(c, name);
    bool is_id = same_text(name.text, "id") && !etho_find_member(c, c->in.scope, "id", SYMBOL_VARIABLE, NULL);
    if (etho_is_word(c, left, "self") && !is_id)
        return etho_own_variable(c, etho_expect_variable(c, c->in.scope, name));

    const symbol *named = left->kind == AST_NAME ? etho_find_global(c->in.home, left->name.text, TYPE_SYMBOLS) : NULL;
    if (named && etho_is_word(c, left, left->name.text)) {
        note_symbol(c, left->name, named);
        return named->sort == SYMBOL_ENUM ? enum_member(c, named, name) : qualified_variable(c, named, left->at, name);
    }
    named = qualifier_of(c, left);
    if (!named) return member_of_value(c, etho_expression(c, left), name);
    note_symbol(c, left->name, named);
    if (etho_is_word(c, left->left, "self")) return qualified_variable(c, named, left->name.at, name);
    const expr *reference = etho_expect_sort(c, left->left, ETHO_AGENT);
    return other_variable(c, reference, etho_expect_variable(c, named, name));
}

const expr *etho_item_access(compiler *c, const ast_expr *written) {
    const symbol *grid = etho_named_field(c, written->left);
    const expr *list = grid ? etho_field_value(c, grid) : etho_expression(c, written->left);
    if (list && etho_same_type(list->type, c->symbols->field_type)) {
        const expr *values[] = {list, etho_expect_sort(c, written->right, ETHO_VEC2)};
        return etho_read_field(c, READING_CELL, written->left, values, 2);
    }
    const expr *index = list ? etho_expect_sort(c, written->right, ETHO_INT) : etho_expression(c, written->right);
    if (!list) return NULL;
    if (!list->type.capacity) {
        return COMPLAIN(c, written->left->at, "only a list has items, and this is %s", etho_type_name(c, list->type));
    }
    if (c->in.constant && list->form == EXPR_LIST) {
        const expr *known = etho_folded(c, index);
        if (known && known->words[0] < list->count) return etho_firm(c, list->operands[known->words[0]]);
    }
    return etho_make(c, EXPR_ITEM, item_type(list->type), 2, (const expr *[]){list, index});
}

static const ast_expr *root_of(const ast_expr *written) {
    while (written->kind == AST_MEMBER || written->kind == AST_INDEX) written = written->left;
    return written;
}

static const expr *refuse_target(compiler *c, const expr *whole, const ast_expr *written) {
    const ast_expr *root = root_of(written);
    if (whole->form == EXPR_WORLD) {
        return COMPLAIN(c, written->at, "an agent can change world.%s only as a whole, by =, +=, -=, max= or min=",
                        whole->variable->name);
    }
    if (whole->form == EXPR_FIELD) {
        return COMPLAIN(c, written->at,
                        "a cell can be changed only by an assignment that names its field, as in grass[pos] += 1");
    }
    /* Unless it is a func's call, that is variable_by_kind. */
    if (whole->form == EXPR_BIND && root->kind == AST_NAME && whole->operands[1]->form == EXPR_IF)
        whole = whole->operands[1]->operands[1];
    if (whole->form == EXPR_OTHER) {
        return COMPLAIN(c, written->at,
                        "'%s' belongs to another agent, and an agent changes only itself; send an event",
                        whole->variable->name);
    }
    const symbol *grid = etho_named_field(c, written);
    if (grid) {
        return COMPLAIN(c, written->at, "'%s' is a field; change one cell, as in %s[p] = 1, or all, as in fill %s = 1",
                        grid->name, grid->name, grid->name);
    }
    if (root->kind != AST_NAME) return COMPLAIN(c, written->at, "only a variable or a local can be changed");
    bool is_const = etho_find_global(c->in.home, root->name.text, SYMBOL_CONST | SYMBOL_ENUM);
    return COMPLAIN(c, written->at, "'%s' cannot be changed, as it is %s", root->name.text,
                    is_const ? "constant" : "built in");
}

const expr *etho_target(compiler *c, const ast_expr *written, bool or_world) {
    const expr *target = etho_expression(c, written), *whole = target;
    if (!target) return NULL;
    if (or_world && target->form == EXPR_WORLD) return etho_may_write(c, target->variable, written->at) ? target : NULL;
    while (whole->form == EXPR_PART || whole->form == EXPR_ITEM) whole = whole->operands[0];
    if (whole->form != EXPR_VARIABLE && whole->form != EXPR_LOCAL) return refuse_target(c, whole, written);

    const ast_expr *root = root_of(written);
    if (root->kind != AST_NAME) return refuse_target(c, whole, written);
    const local_name *named = etho_find_local(c, root->name.text);
    if (named && named->read_only) {
        return COMPLAIN(c, written->at, "'%s' cannot be changed, as it is %s", named->name, named->read_only);
    }
    if (whole->form == EXPR_VARIABLE) return etho_may_write(c, whole->variable, written->at) ? target : NULL;
    whole->local->assigned = true;
    return target;
}
