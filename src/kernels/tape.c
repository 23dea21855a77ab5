#include "kernels/tape.h"

#include "kernels/kernels.h"

enum { MAX_TRACK_CELLS = (UINT16_MAX + 1) / MAX_TRACKS, NO_TRACK = MAX_TRACKS };

/* Consecutive words of a row, and the registers that stand for them. */
typedef struct stretch {
    uint32_t *words;
    uint32_t stride;
    uint16_t first_register;
    uint8_t count, track;
} stretch;

/* Each track has a register for each cell of its routine. The other arrays follow this in one block. */
struct tape {
    size_t size;
    uint32_t stretch_count, group_count;
    stretch *stretches;
    tape_step *steps;
    tape_group *groups;
    uint32_t *registers;
};

uint32_t etho_track_length(const routine *code, uint32_t entry) {
    const instruction *first = code->code + code->entries[entry], *at = first;
    while (op_computes(at->op) && !op_is_wide(at->op)) at++;
    return at->op == OP_END && code->cell_count <= MAX_TRACK_CELLS ? (uint32_t)(at - first) : 0;
}

/* Counts them, and writes them unless `to` is NULL. */
static uint32_t list_stretches(const track *of, uint8_t index, uint32_t first_register, stretch *to) {
    const place *cells = of->code->cells;
    uint32_t count = 0;
    for (uint32_t first = 0, end = 1; first < of->code->cell_count; first = end++) {
        place start = cells[first];
        while (end < of->code->cell_count && end - first < UINT8_MAX && cells[end].space == start.space &&
               cells[end].word == start.word + end - first)
            end++;
        if (start.space == SPACE_SCRATCH) continue;
        space in = of->spaces[start.space - SPACE_ID];
        if (to)
            to[count] = (stretch){in.words + start.word * in.stride, (uint32_t)in.stride,
                                  (uint16_t)(first_register + first), (uint8_t)(end - first), index};
        count++;
    }
    return count;
}

/* The tracks, queued by the operation that each needs next. */
typedef struct recorder {
    const instruction *at[MAX_TRACKS];
    uint32_t first_register[MAX_TRACKS];
    uint8_t next[MAX_TRACKS], queues[OP_COUNT], lengths[OP_COUNT];
} recorder;

static void queue_track(recorder *in, uint8_t index) {
    unsigned code = in->at[index]->op;
    in->next[index] = in->lengths[code]++ ? in->queues[code] : NO_TRACK;
    in->queues[code] = index;
}

static unsigned longest_queue(const recorder *in) {
    unsigned longest = 0;
    for (unsigned code = 1; code < FIRST_WIDE; code++)
        if (in->lengths[code] > in->lengths[longest]) longest = code;
    return longest;
}

static tape_step step_for(const instruction *at, uint32_t first) {
    return (tape_step){(uint16_t)(first + at->d), (uint16_t)(first + at->a), (uint16_t)(first + at->c), at->uniform,
                       op_has_constant(at->op) ? at->b : first + at->b};
}

static void record_steps(tape *onto, recorder *from) {
    tape_step *step = onto->steps;
    for (unsigned code = longest_queue(from); from->lengths[code]; code = longest_queue(from)) {
        const tape_step *first = step;
        from->lengths[code] = 0;
        for (uint8_t index = from->queues[code], next; index != NO_TRACK; index = next) {
            next = from->next[index];
            *step++ = step_for(from->at[index]++, from->first_register[index]);
            queue_track(from, index);
        }
        onto->groups[onto->group_count++] = (tape_group){(uint8_t)code, (uint8_t)(step - first)};
    }
}

tape *etho_tape_create(const etho_allocator *allocator, const track *tracks, uint32_t count) {
    recorder from = {0};
    size_t steps = 0, stretches = 0;
    uint32_t registers = 0;
    for (uint32_t i = 0; i < count; registers += tracks[i++].code->cell_count) {
        from.at[i] = tracks[i].code->code + tracks[i].code->entries[0];
        from.first_register[i] = registers;
        queue_track(&from, (uint8_t)i);
        steps += etho_track_length(tracks[i].code, 0);
        stretches += list_stretches(&tracks[i], 0, 0, NULL);
    }
    size_t size = sizeof(tape) + stretches * sizeof(stretch) + registers * sizeof(uint32_t) +
                  steps * (sizeof(tape_step) + sizeof(tape_group));
    tape *made = etho_allocate_zeroed(allocator, size);
    if (!made) return NULL;
    made->size = size;
    made->stretches = (stretch *)(made + 1);
    made->registers = (uint32_t *)(made->stretches + stretches);
    made->steps = (tape_step *)(made->registers + registers);
    made->groups = (tape_group *)(made->steps + steps);
    for (uint32_t i = 0; i < count; i++)
        made->stretch_count +=
            list_stretches(&tracks[i], (uint8_t)i, from.first_register[i], made->stretches + made->stretch_count);
    record_steps(made, &from);
    return made;
}

void etho_tape_free(const etho_allocator *allocator, tape *it) { etho_release(allocator, it, it->size); }

void etho_run_tape(const runner *with, tape *it, const bool *takes_part) {
    const stretch *end = it->stretches + it->stretch_count;
    for (const stretch *each = it->stretches; each < end; each++)
        for (size_t i = 0, stride = each->stride, count = each->count; i < count; i++)
            it->registers[each->first_register + i] = each->words[i * stride];
    with->kernels->play_tape(it->groups, it->group_count, it->steps, it->registers, with->uniforms);
    for (const stretch *each = it->stretches; each < end; each++)
        for (size_t i = 0, stride = each->stride, count = takes_part[each->track] ? each->count : 0; i < count; i++)
            each->words[i * stride] = it->registers[each->first_register + i];
}
