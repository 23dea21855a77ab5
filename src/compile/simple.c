/* Statements without children that concern one agent alone. */
#include "compile/habits.h"
#include "compile/statement.h"

/* What `target op= value` combines the target with. The target's type must hold the result. */
static const expr *update_value(compiler *c, const ast_stmt *written, const expr *target) {
    ast_operator op = written->op;
    const expr *operands[] = {target,
                              etho_expression_beside(c, written->value, target ? target->type : (value_type){0})};
    const char *name = etho_phrase(c, "%s=", etho_operator_text(op));
    const expr *result = etho_operation(c, etho_operator_function(op), name, 2, operands, written->at);
    if (!result) return NULL;
    if (etho_same_type(result->type, target->type)) return result->operands[1];
    const char *advice = "";
    if (target->type.sort == ETHO_INT && is_number(result->type)) {
        advice = op == OPERATOR_DIVIDE ? "; write x = x // y to round down, or make it a float"
                                       : "; convert with int(...), or make it a float";
    } else if (result->type.sort == ETHO_DOUBLE) {
        advice = "; float(...) rounds the value";
    }
    return COMPLAIN(c, written->at, "this '%s' gives %s, but its target is %s%s", name, etho_type_name(c, result->type),
                    etho_type_name(c, target->type), advice);
}

static void queue_change(compiler *c, const ast_stmt *written, node *into) {
    static const ast_operator ways[] = {[CHANGE_SET] = OPERATOR_NONE,
                                        [CHANGE_ADD] = OPERATOR_ADD,
                                        [CHANGE_SUBTRACT] = OPERATOR_SUBTRACT,
                                        [CHANGE_MAX] = OPERATOR_MAX,
                                        [CHANGE_MIN] = OPERATOR_MIN};
    into->form = NODE_CHANGE;
    etho_warn_of_lost_changes(c, written);
    into->value = etho_coerce(c, into->value, into->variable->type, written->value->at);
    while (into->number < COUNT_OF(ways) && ways[into->number] != written->op) into->number++;
    if (into->number < COUNT_OF(ways)) return;
    if (into->variable->field)
        COMPLAIN(c, written->at, "a cell can be changed only by =, +=, -=, max= or min=");
    else
        COMPLAIN(c, written->at, "an agent can change world.%s only by =, +=, -=, max= or min=", into->variable->name);
}

static void change_cell(compiler *c, const ast_stmt *written, node *into) {
    into->value = etho_expression(c, written->value);
    if (into->variable && etho_may_write(c, into->variable, written->target->at)) queue_change(c, written, into);
}

void etho_assignment(compiler *c, const ast_stmt *written, node *into) {
    if (etho_aim_at_cell(c, written->target, into)) {
        change_cell(c, written, into);
        return;
    }
    const expr *target = into->target = etho_target(c, written->target, true);
    bool updates = written->op != OPERATOR_NONE;
    into->value = updates ? update_value(c, written, target)
                          : etho_expect(c, written->value, target ? target->type : (value_type){0});
    if (target && target->form == EXPR_WORLD) {
        into->aim = AIM_WORLD;
        into->variable = target->variable;
        into->target = NULL;
        queue_change(c, written, into);
    } else if (updates) {
        into->updates = true;
        into->function = etho_operator_function(written->op);
    }
}

void etho_let(compiler *c, const ast_stmt *written, node *into) {
    value_type type = written->type ? etho_type(c, written->type) : (value_type){0};
    into->value = written->type ? etho_expect(c, written->value, type) : etho_expression(c, written->value);
    into->local = etho_declare_local(c, written->name.text, into->value ? into->value->type : type);
    note_declaration(c, written->name);
}

void etho_log(compiler *c, const ast_stmt *written, node *into) {
    const expr *value = etho_expression(c, written->value);
    bool is_text = value && is_sort(value->type, ETHO_TEXT);
    into->value = is_text ? value : etho_make_unary(c, EXPR_FORMAT, plain_type(ETHO_TEXT), value);
}

void etho_wait(compiler *c, const ast_stmt *written, node *into) { into->value = etho_duration(c, written->duration); }

local **etho_bind_event(compiler *c, const symbol *heard, const ast_item *fields) {
    local **slots = ARENA_NEW(c->nodes, local *, 1 + (heard ? heard->parameter_count : 0));
    if (!slots) return NULL;
    c->size += heard ? heard->parameter_count : 0;
    etho_declare_optional(c, "sender", plain_type(ETHO_AGENT), &slots[0]);
    for (const ast_item *item = fields; item; item = item->next) {
        const parameter *field = heard ? etho_expect_parameter(c, heard, item->name) : NULL;
        if (field)
            etho_declare_optional(c, field->name, field->type, &slots[1 + (field - heard->parameters)]);
        else
            etho_bind_name(c, item->name.text, NULL);
        note_declaration(c, item->name);
    }
    return slots;
}

void etho_wait_for(compiler *c, const ast_stmt *written, node *into) {
    const symbol *heard = etho_expect_event(c, written->name);
    if (written->flags & FLAG_BINDS) into->locals = etho_bind_event(c, heard, written->fields);
    if (written->value) into->value = etho_expect_sort(c, written->value, ETHO_BOOL);
    if (!heard) return;
    into->event = heard->event;
    into->local_count = into->locals ? 1 + heard->parameter_count : 0;
}

void etho_list_change(compiler *c, const ast_stmt *written, node *into) {
    bool pushes = same_text(written->name.text, "push");
    const ast_argument *list = written->arguments, *second = list ? list->next : NULL;
    if (!second || second->next || second->name.text || written->flags & FLAG_BRACES) {
        COMPLAIN(c, written->at, "write this as %s", pushes ? "push(list, item)" : "remove(list, index)");
        return;
    }
    into->form = pushes ? NODE_PUSH : NODE_REMOVE;
    into->target = etho_target(c, list->value, false);
    if (into->target && !into->target->type.capacity) {
        into->target = COMPLAIN(c, list->value->at, "'%s' changes a list, but this is %s", written->name.text,
                                etho_type_name(c, into->target->type));
    }
    value_type item = into->target ? item_type(into->target->type) : (value_type){0};
    into->value = etho_expect(c, second->value, pushes ? item : plain_type(ETHO_INT));
}
