/* Runs `on draw` into a list, and leaves the world as it was. */
#include "etho/draw.h"
#include "run/api/values.h"
#include "run/budget.h"
#include "run/space/searches.h"

#include <stdlib.h>

/* A drawing's place in painting order. */
typedef struct stroke {
    uint64_t agent;
    int32_t layer;
    uint32_t index;
} stroke;

typedef struct canvas {
    ARRAY(etho_drawing) drawn, sorted;
    ARRAY(stroke) strokes;            /* Only for a list that has to be sorted. */
    ARRAY(uint32_t) uniforms, budget; /* As the run had them. */
    arena texts;
    uint64_t bytes, runaways;
    stroke last;
    bool failed, is_out_of_order;
} canvas;

void etho_canvas_free(etho_world *world) {
    canvas *it = world->canvas;
    if (!it) return;
    ARRAY_FREE(&world->allocator, it->drawn);
    ARRAY_FREE(&world->allocator, it->sorted);
    ARRAY_FREE(&world->allocator, it->strokes);
    ARRAY_FREE(&world->allocator, it->uniforms);
    ARRAY_FREE(&world->allocator, it->budget);
    etho_arena_free(&it->texts);
    etho_release(&world->allocator, it, sizeof *it);
}

static bool comes_before(stroke one, stroke other) {
    if (one.layer != other.layer) return one.layer < other.layer;
    return one.agent != other.agent ? one.agent < other.agent : one.index < other.index;
}

/* Makes the next item of the list, which has been filled in, part of it. */
static inline void keep_drawing(canvas *to, uint64_t agent) {
    etho_drawing *made = &to->drawn.items[to->drawn.count];
    stroke order = {agent, made->layer, (uint32_t)to->drawn.count++};
    made->agent.bits = as_target(agent);
    to->is_out_of_order |= order.index && comes_before(order, to->last);
    to->last = order;
}

static bool make_room(const worker *with, uint32_t count) {
    canvas *to = with->world->canvas;
    to->failed = to->failed || !RESERVE(&with->world->allocator, to->drawn, to->drawn.count + count);
    return !to->failed;
}

static float held_in_unit(float value) { return value > 0 ? MIN(value, 1) : 0; }

static etho_drawing read_drawing(etho_figure figure_drawn, space block, uint32_t row) {
    uint32_t words[DRAW_WORDS];
    float real[DRAW_WORDS];
    copy_words(words, 1, block.words + row, block.stride, DRAW_WORDS);
    memcpy(real, words, sizeof real);
    etho_drawing made = {.figure = figure_drawn,
                         .layer = (int32_t)words[DRAW_LAYER],
                         .at = {real[DRAW_AT], real[DRAW_AT + 1]},
                         .to = {real[DRAW_TO], real[DRAW_TO + 1]},
                         .size = {real[DRAW_SIZE], real[DRAW_HEIGHT]},
                         .radius = real[DRAW_RADIUS],
                         .angle = real[DRAW_ANGLE],
                         .width = real[DRAW_WIDTH],
                         .low = real[DRAW_LOW],
                         .high = real[DRAW_HIGH],
                         .frame = (int32_t)words[DRAW_FRAME],
                         .field = figure_drawn == ETHO_DRAW_FIELD ? words[DRAW_FIELD] - 1 : 0};
    for (size_t i = 0; i < COUNT_OF(made.colour); i++) made.colour[i] = held_in_unit(real[DRAW_COLOUR + i]);
    return made;
}

static const char *drawn_text(worker *with, const site *at, uint32_t row) {
    char text[MAX_TEXT_BYTES];
    printer to = {text, sizeof text, 0};
    etho_print_pieces(&to, with, at, row);
    size_t length = MIN(to.length, sizeof text);
    with->world->canvas->bytes += length;
    return etho_arena_text(&with->world->canvas->texts, text, length);
}

void etho_serve_draw(worker *with, const site *at, const uint16_t *rows, uint32_t count) {
    canvas *to = with->world->canvas;
    for (uint32_t i = 0; i < count; i++) {
        if (to->bytes >= with->world->base->limits.queue_bytes) {
            etho_fault_rows(&with->runner, at, rows + i, count - i, "the frame is full (the limit queue_bytes)");
            return;
        }
        etho_drawing made = read_drawing((etho_figure)at->number, space_at(with, at->result), rows[i]);
        if (made.figure == ETHO_DRAW_FIELD && made.field >= with->unit->program->space.field_count) continue;
        if (at->argument_count) made.text = drawn_text(with, at, rows[i]);
        to->bytes += sizeof made;
        if (!make_room(with, 1)) return;
        to->drawn.items[to->drawn.count] = made;
        keep_drawing(to, worker_agent(with, rows[i]));
    }
}

static uint32_t living_rows(const worker *with, const segment *member, uint16_t *rows) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < with->rows; row++) {
        rows[count] = (uint16_t)row;
        count += bit_at(member->rows, with->first + row) && is_alive(with->table, with->first + row);
    }
    return count;
}

/* It draws on a full budget, and the agents then get back what they had. */
static void draw_member(worker *with, const segment *member) {
    canvas *to = with->world->canvas;
    const unit *in = member->link->unit;
    segment *budget = in->program->budget ? find_segment(with->table, link_of_owner(in, in->program->budget)) : NULL;
    size_t words = budget ? in->program->budget->words : 0, bytes = with->rows * sizeof(uint32_t);
    to->failed |= !RESERVE(&with->world->allocator, to->budget, words * with->rows);
    if (to->failed) return;
    for (uint32_t word = 0; word < words; word++)
        memcpy(to->budget.items + (size_t)word * with->rows, segment_column(budget, word) + with->first, bytes);
    if (budget) etho_fill_budget(budget, with->first, with->first + with->rows);
    uint32_t count = living_rows(with, member, with->notes.batch);
    etho_run_member(with, member, member->link->owner->routines[AT_DRAW], with->notes.batch, count);
    if (!in->base) to->runaways += runaways_in(with, 0, with->rows);
    for (uint32_t word = 0; word < words; word++)
        memcpy(segment_column(budget, word) + with->first, to->budget.items + (size_t)word * with->rows, bytes);
}

static bool draws_itself(const table *in, uint32_t row) {
    for (size_t i = 0; i < in->members.count; i++) {
        const segment *member = in->members.items[i];
        if (member->link->owner->routines[AT_DRAW] && bit_at(member->rows, row)) return true;
    }
    return false;
}

static void draw_dots(worker *with, bool has_painter) {
    static const float colours[][3] = {{0.35f, 0.7f, 1},  {1, 0.6f, 0.2f},      {0.4f, 0.85f, 0.45f}, {1, 0.4f, 0.45f},
                                       {0.75f, 0.55f, 1}, {0.95f, 0.9f, 0.35f}, {0.3f, 0.9f, 0.85f},  {1, 0.6f, 0.85f}};
    body_columns body = etho_body_columns(with->world, with->table, false);
    const float *colour = colours[(with->table->slot - 1u) % COUNT_OF(colours)];
    uint32_t count = body.segment ? living_rows(with, body.segment, with->notes.batch) : 0;
    canvas *to = with->world->canvas;
    const etho_drawing plain = {.figure = ETHO_DRAW_DOT, .colour = {colour[0], colour[1], colour[2], 1}};
    if (!make_room(with, count)) return;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = with->first + with->notes.batch[i];
        if (has_painter && draws_itself(with->table, row)) continue;
        const uint32_t *pos = body.parts[BODY_POS] + row, *radius = body.parts[BODY_RADIUS];
        etho_drawing *dot = &to->drawn.items[to->drawn.count];
        *dot = plain;
        dot->at[0] = float_from_bits(pos[0]);
        dot->at[1] = float_from_bits(pos[body.segment->stride]);
        dot->radius = radius ? float_from_bits(radius[row]) : 0;
        keep_drawing(to, agent_at(with->table, row));
    }
}

static void draw_table(etho_world *world, table *it) {
    for (uint32_t first = 0; first < it->count; first += world->window_limit) {
        if (etho_too_many_runaways(world, world->canvas->runaways)) return;
        worker_move(world->workers, it, first, MIN(world->window_limit, it->count - first));
        bool has_painter = false;
        for (size_t i = 0; i < it->members.count; i++) {
            if (!it->members.items[i]->link->owner->routines[AT_DRAW]) continue;
            has_painter = true;
            draw_member(world->workers, it->members.items[i]);
        }
        draw_dots(world->workers, has_painter);
    }
}

static int by_painting_order(const void *left, const void *right) {
    const stroke *one = left, *other = right;
    return comes_before(*other, *one) - comes_before(*one, *other);
}

/* NULL when memory is refused, or nothing was drawn. */
static const etho_drawing *in_painting_order(const etho_allocator *allocator, canvas *it) {
    size_t count = it->drawn.count;
    if (!it->is_out_of_order) return count ? it->drawn.items : NULL;
    it->failed |= !RESERVE(allocator, it->sorted, count) || !RESERVE(allocator, it->strokes, count);
    if (it->failed) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const etho_drawing *each = &it->drawn.items[i];
        it->strokes.items[i] = (stroke){each->agent.bits == THE_WORLD ? 0 : each->agent.bits, each->layer, i};
    }
    qsort(it->strokes.items, count, sizeof(stroke), by_painting_order);
    for (size_t i = 0; i < count; i++) it->sorted.items[i] = it->drawn.items[it->strokes.items[i].index];
    return it->sorted.items;
}

/* For its time, the world's variables are seen as they are now. */
static bool draw_all(etho_world *world, canvas *to) {
    size_t uniforms = UNIFORM_WORLD + world->base->program->world->variable_words;
    etho_arena_free(&to->texts);
    to->texts = (arena){.allocator = world->allocator};
    to->drawn.count = 0;
    to->bytes = to->runaways = 0;
    world->faults.first_spent.line = 0;
    to->failed = to->is_out_of_order = false;
    if (!etho_workers_fit(world) || !RESERVE(&world->allocator, to->uniforms, uniforms)) return false;
    etho_loans_read(world);
    memcpy(to->uniforms.items, world->uniforms, uniforms * sizeof(uint32_t));
    etho_freeze_uniforms(world);
    float_mode host_mode = float_mode_enter();
    etho_recall_crowds(world);
    for (size_t slot = 0; slot < world->tables.count; slot++)
        if (world->tables.items[slot]) draw_table(world, world->tables.items[slot]);
    float_mode_leave(host_mode);
    memcpy(world->uniforms, to->uniforms.items, uniforms * sizeof(uint32_t));
    return !to->failed && !to->texts.failed && !is_broken(world);
}

etho_status etho_world_draw(etho_world *world, const etho_drawing **drawings, size_t *count) {
    etho_status status = check_usable(world);
    if (status) return status;
    if (!drawings || !count) return etho_fail_null(world);
    *drawings = NULL;
    *count = 0;
    if (!world->canvas) world->canvas = etho_allocate_zeroed(&world->allocator, sizeof(canvas));
    if (!world->canvas || !draw_all(world, world->canvas)) return etho_fail_memory(world);
    if (etho_too_many_runaways(world, world->canvas->runaways)) return etho_fail_runaways(world);
    *drawings = in_painting_order(&world->allocator, world->canvas);
    if (world->canvas->failed) return etho_fail_memory(world);
    *count = world->canvas->drawn.count;
    return ETHO_OK;
}
