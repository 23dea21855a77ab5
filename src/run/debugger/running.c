/* Runs traced code in place of the plain, and keeps what it tells. */
#include "run/api/values.h"
#include "run/debugger/debugger.h"
#include "run/services/services.h"

static size_t worker_index(const worker *of) { return (size_t)(of - of->world->workers); }

static point_tally *tally_of(const worker *with, const twin *in, uint32_t point) {
    return &in->tallies[worker_index(with) * point_count(in) + point - 1];
}

void etho_debugger_start_clock(const worker *with) {
    const debugger *it = with->world->debugger;
    if (it && it->clock) it->clocks[worker_index(with)].last = it->clock();
}

static void charge(const worker *with, const twin *in, uint32_t payer) {
    const debugger *it = with->world->debugger;
    uint64_t now = it->clock(), *last = &it->clocks[worker_index(with)].last;
    if (payer) tally_of(with, in, payer)->time += now - *last;
    *last = now;
}

void etho_debugger_charge_search(const worker *with, const search_plan *search) {
    const debugger *it = with->world->debugger;
    const twin *base = it && it->clock ? twin_of(it, with->world->base->program) : NULL;
    if (base && search->index < base->crowd.plan.search_payers.count)
        charge(with, base, base->crowd.plan.search_payers.items[search->index]);
}

/* The selected agent's row in the window; past its end if it is not there. */
static uint32_t selected_row(const worker *with) {
    location at = locate(with->world, with->world->debugger->selected);
    return at.table == with->table ? at.row - with->first : UINT32_MAX;
}

static stand_ins stand_ins_for(const worker *with, const routine *code) {
    const stand_ins *found = key_get(&with->world->debugger->stand_ins, (uintptr_t)code);
    return found ? *found : (stand_ins){code, code};
}

/* No row of a routine affects another, so the selected one can run apart. */
void etho_run_watched_rows(worker *with, const segment *member, const routine *code, const uint16_t *rows,
                           uint32_t count) {
    stand_ins traced = stand_ins_for(with, code);
    uint32_t selected = selected_row(with), before = 0;
    while (before < count && rows[before] != selected) before++;
    etho_debugger_start_clock(with);
    etho_run_listed(with, member, traced.crowd, rows, before);
    if (before == count) return;
    etho_run_listed(with, member, traced.crowd, rows + before + 1, count - before - 1);
    etho_run_listed(with, member, traced.selected, rows + before, 1);
}

void etho_run_watched_mask(worker *with, const segment *member, const routine *code, const uint64_t *mask) {
    stand_ins traced = stand_ins_for(with, code);
    uint32_t selected = selected_row(with);
    etho_debugger_start_clock(with);
    if (selected < with->rows && (!mask || bit_at(mask, selected))) {
        uint64_t *others = with->notes.mask;
        for (size_t word = 0; word < bit_words(with->rows); word++)
            others[word] = mask ? mask[word] : range_bits(word, 0, with->rows);
        bit_clear(others, selected);
        mask = others;
        etho_run_listed(with, member, traced.selected, &(uint16_t){(uint16_t)selected}, 1);
    }
    etho_bind(with, member, traced.crowd);
    etho_run_mask(&with->runner, traced.crowd, with->rows, mask);
}

static void note_hits(worker *with, const breakpoint *of, const uint16_t *rows, uint32_t count) {
    const debugger *it = with->world->debugger;
    uint16_t first = UINT16_MAX;
    for (uint32_t i = 0; i < count; i++) first = MIN(first, rows[i]);
    etho_hits more = {NULL, count, with->world->tick, {as_target(worker_agent(with, first))}};
    add_hits(&it->hits[worker_index(with) * it->breakpoint_count + (size_t)(of - it->breakpoints)], &more);
}

static void fill_column(const worker *with, place at, uint32_t word, const uint16_t *rows, uint32_t count) {
    uint32_t *column = space_at(with, at).words;
    for (uint32_t i = 0; i < count; i++) column[rows[i]] = word;
}

static void read_for_condition(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const watch *frozen = watch_for(with->unit, at);
    if (frozen)
        etho_read_frozen(with, at, link_of_owner(with->unit, at->variable->owner), frozen->frozen_word, rows, count);
    else
        fill_column(with, at->ok, 0, rows, count);
}

static void note_visit(const worker *with, twin *in, const site *at, uint16_t row) {
    const probe_site *told = at->probe;
    visit *seen = &in->visits[told->point - 1];
    seen->last = at;
    seen->count += told->event != TRACE_SUCCEEDED && told->event != TRACE_FAILED;
    if (!at->argument_count) return;
    space value = space_at(with, at->arguments->at);
    const uint32_t *words = value.words + row;
    copy_words(in->words + told->word, 1, words, value.stride, used_words(at->arguments->type, words));
}

static void note_event(const worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    const probe_site *told = at->probe;
    const traced_code *code = (const traced_code *)told->in;
    if (code->plan.depth == TRACE_VALUES && told->event != TRACE_RUNNING) note_visit(with, code->of, at, rows[0]);
    if (!code->of->tallies) return;
    point_tally *all = tally_of(with, code->of, told->point);
    if (told->event == TRACE_ENTERED) all->entries += count;
    if (told->event == TRACE_SUCCEEDED) all->successes += count;
    if (told->event == TRACE_FAILED) all->failures += count;
    charge(with, code->of, told->payer);
}

void etho_serve_probe(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    switch (at->probe->event) {
    case TRACE_NOTHING: break;
    case TRACE_HIT: note_hits(with, at->probe->breakpoint, rows, count); break;
    case TRACE_READ: read_for_condition(with, at, rows, count); break;
    case TRACE_TEXT:
        fill_column(with, at->result, etho_text_number_of(with->world, at->text, strlen(at->text)), rows, count);
        break;
    default: note_event(with, at, rows, count);
    }
}
