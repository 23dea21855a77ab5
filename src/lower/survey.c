/* Numbers the positions of a member, and finds out which locals must outlast a tick. */
#include "lower/tracing.h"
#include "program/outline.h"

typedef struct survey {
    lowering *l;
    uint32_t next_position, epoch, sleepers;
    node *machine;
} survey;

static void declare(survey *s, local *of) {
    if (of) *etho_binding_of(s->l, of) = (binding){.epoch = s->epoch};
}

static void survey_expr(survey *s, const expr *of) {
    if (!of) return;
    if (of->form == EXPR_LOCAL) {
        binding *bound = etho_binding_of(s->l, of->local);
        bound->lasting |= bound->epoch != s->epoch;
    } else if (of->form == EXPR_APPLY && of->function >= FN_RANDOM) {
        ++*etho_number_for(s->l->b.work, &s->l->draw_uses, of->key);
    } else if (of->form == EXPR_QUERY) {
        declare(s, of->query->other);
    } else if (of->form == EXPR_BIND) {
        for (uint32_t i = 0; i + 1 < of->count; i++) declare(s, of->locals[i]);
    }
    for (uint32_t i = 0; i < of->count; i++) survey_expr(s, of->operands[i]);
}

static void survey_own_parts(survey *s, node *of) {
    for (uint32_t i = 0; i < of->local_count && of->locals; i++) declare(s, of->locals[i]);
    if (of->form == NODE_FILL) declare(s, of->local);
    survey_expr(s, of->value);
    survey_expr(s, of->target);
    survey_expr(s, of->limit);
    for (uint32_t i = 0; i < of->argument_count; i++) survey_expr(s, of->arguments[i].value);
    for (uint32_t i = 0; i < of->transition_count; i++) survey_expr(s, of->transitions[i].test);
    for (uint32_t i = 0; i < of->child_count && of->heads; i++) {
        survey_expr(s, of->heads[i].test);
        survey_expr(s, of->heads[i].every);
        survey_expr(s, of->heads[i].times);
    }
    declare(s, of->local);
}

static bool forks(const node *of) { return form_forks(of->form); }

static void survey_node(survey *s, node *of, bool watched);

static void survey_children(survey *s, node *of, bool watched) {
    for (uint32_t i = 0; i < of->child_count; i++) {
        local *bound = of->heads ? of->heads[i].binds : NULL;
        uint32_t outer_next = s->next_position;
        declare(s, bound);
        if (bound && of->form == NODE_SELECT) etho_binding_of(s->l, bound)->lasting = of->children[i]->can_run;
        if (forks(of)) s->next_position = 1;
        survey_node(s, of->children[i], watched);
        if (forks(of)) s->next_position = outer_next;
        if (of->form == NODE_MACHINE) s->next_position += 2; /* Done, and failed. */
    }
}

/* `watched`: a node above it has code to run on every tick. */
static void survey_node(survey *s, node *of, bool watched) {
    node *outer_machine = s->machine;
    of->first = s->next_position;
    if (of->mark) of->mark->epoch = s->epoch;
    if (of->can_run) {
        s->epoch++;
        s->next_position += etho_node_waits(of) || forks(of);
        of->resume = etho_new_label(&s->l->b);
        of->abort = of->needs_abort ? etho_new_label(&s->l->b) : 0;
    }
    of->sleeps = of->form == NODE_WAIT && !watched;
    s->sleepers += of->sleeps;
    if (of->form == NODE_MACHINE) s->machine = of;
    if (of->form == NODE_GOTO && s->machine) s->machine->has_goto = true;
    survey_own_parts(s, of);
    survey_children(s, of, watched || etho_is_reactive(of));
    s->machine = outer_machine;
    of->end = s->next_position;
}

uint32_t etho_survey_member(lowering *l, node *body) {
    survey s = {.l = l, .next_position = 1};
    survey_node(&s, body, false);
    return s.sleepers;
}
