/* Which of its inputs a handler reads. */
#include "program/ops.h"
#include "run/settle/settle.h"

static bool is_among(place at, uint32_t words) { return at.space == SPACE_SCRATCH && at.word < words; }

static bool site_reads(const site *at, uint32_t words) {
    bool reads = at->aim == AIM_AGENT && is_among(at->target, words);
    for (uint32_t i = 0; i < at->argument_count; i++) {
        reads |= !at->arguments[i].text && is_among(at->arguments[i].at, words);
    }
    return reads;
}

bool etho_may_read_inputs(const routine *code, uint32_t words, uint32_t batch_size) {
    bool reads = batch_size < code->length;
    for (uint32_t i = 0; !reads && i < code->cell_count; i++) reads = is_among(code->cells[i], words);
    for (uint32_t i = 0; !reads && i < code->length; i++) {
        reads = code->code[i].op == OP_SERVE && site_reads(code->sites[code->code[i].d], words);
    }
    return reads;
}
