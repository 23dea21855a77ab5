/* The code of breakpoints. A condition may only look: it draws nothing, spends nothing and reports no fault. */
#include "lower/tracing.h"

#include <string.h>

static bool lies_in_state(const lowering *l, const value *held) {
    if (held->type.capacity) return held->list.owner != NULL;
    const cell *first = &l->b.cells.items[held->parts[0].cell];
    return held->parts[0].cell && first->sort == CELL_COLUMN && first->at.space >= SPACE_OWNERS;
}

/* The program keeps a local past a wait only if it reads it there itself. */
static bool is_kept(const lowering *l, const trace_mark *at, const local *read) {
    const binding *bound = read->binding;
    if (!bound || !bound->held.type.sort) return false;
    return bound->epoch == at->epoch || bound->lasting || lies_in_state(l, &bound->held);
}

static const char *not_kept(lowering *l, const local *read) {
    char text[160];
    snprintf(text, sizeof text, "'%.64s' has no value here, as the program does not use it from here on",
             read->name ? read->name : "that name");
    return etho_arena_text(l->b.work, text, strlen(text));
}

static const char *why_not_itself(lowering *l, const trace_mark *at, const expr *of) {
    switch (of->form) {
    case EXPR_QUERY: return "a condition cannot search for agents";
    case EXPR_FORMAT: return "a condition cannot make text";
    case EXPR_READY: return "a condition cannot use 'ready'";
    case EXPR_HAS: return of->count ? "a condition can use 'has' only of its own agent" : NULL;
    case EXPR_FIELD: return of->number == READING_CLEAR ? "a condition cannot test a line of sight" : NULL;
    case EXPR_LOCAL: return is_kept(l, at, of->local) ? NULL : not_kept(l, of->local);
    case EXPR_HEARD:
        if (*etho_number_for(l->b.work, &l->b.spaces, of->event->marks->index)) return NULL;
        return "a condition can use 'heard' only for an event that the code around it listens for";
    case EXPR_APPLY:
        if (of->function >= FN_RANDOM) return "a condition cannot draw random numbers";
        return of->function >= FN_TEXT_ORDER ? "a condition can compare text only with == and !=" : NULL;
    default: return NULL;
    }
}

static const char *why_not(lowering *l, const trace_mark *at, const expr *of) {
    const char *reason = why_not_itself(l, at, of);
    for (uint32_t i = 0; of->form == EXPR_BIND && i + 1 < of->count; i++)
        *etho_binding_of(l, of->locals[i]) = (binding){.held.type = of->locals[i]->type, .epoch = at->epoch};
    for (uint32_t i = 0; !reason && i < of->count; i++) reason = why_not(l, at, of->operands[i]);
    return reason;
}

value etho_lower_known_text(lowering *l, const expr *of) {
    home result = etho_take_scratch(&l->b, 1);
    const char *text = etho_arena_text(&l->program->memory, of->text.text, of->text.length);
    etho_tell(l, (site){.text = text, .result = etho_place_of(&l->b, result)}, (probe_site){.event = TRACE_TEXT});
    return etho_value_at(l, of->type, result);
}

/* Makes the sites from `first` on the debugger's, and takes over those that could report a fault. */
static void claim_sites(lowering *l, size_t first, breakpoint *of) {
    for (size_t i = first; i < l->b.sites.count; i++) {
        site *each = &l->b.sites.items[i];
        if (each->probe) continue;
        probe_site told = {each->service == SERVE_READ ? TRACE_READ : TRACE_NOTHING, l->tracing, .breakpoint = of};
        each->probe = etho_arena_copy(&l->program->memory, &told, sizeof told);
        if (each->service == SERVE_READ || each->service == SERVE_FAULT) each->service = SERVE_PROBE;
    }
}

static void lower_trap(lowering *l, const trap *it) {
    label hit = etho_new_label(&l->b), over = etho_new_label(&l->b), outer_fault = l->fault;
    size_t first_site = l->b.sites.count;
    l->trap = it;
    l->fault = over;
    if (it->condition) etho_lower_condition(l, it->condition, hit, over);
    l->trap = NULL;
    l->fault = outer_fault;
    claim_sites(l, first_site, it->of);
    etho_bind_label(&l->b, hit);
    etho_tell(l, (site){0}, (probe_site){.event = TRACE_HIT, .breakpoint = it->of});
    etho_bind_label(&l->b, over);
}

void etho_lower_traps(lowering *l, const trace_mark *at) {
    for (const trap *each = point_of(at) ? at->traps : NULL; each; each = each->next) {
        if (each->of->column != at->start.column || each->of->sort != at->sort) continue;
        const char *problem = each->problem || !each->condition ? each->problem : why_not(l, at, each->condition);
        each->of->can_be_hit |= !problem;
        if (problem)
            note_problem(each->of, problem);
        else if (!l->b.work->failed)
            lower_trap(l, each);
    }
}
