/* Lists a population: its ids, places, shapes and the words that queries read. */
#include "run/space/searches.h"

#include <stdlib.h>

/* What has no frozen copy is never asked for as frozen, so any words will do. */
static const uint32_t *column_of(const segment *in, const variable *read, bool frozen) {
    const watch *copy = frozen ? watch_of(in->link, read) : NULL;
    return segment_column(in, copy ? copy->frozen_word : read->word);
}

body_columns etho_body_columns(const etho_world *world, const table *in, bool frozen) {
    const space_plan *plan = &world->base->program->space;
    body_columns made = {.extent = plan->extent};
    if (plan->body[BODY_POS]) made.segment = find_segment(in, link_of_owner(world->base, plan->body[BODY_POS]->owner));
    for (body_part part = BODY_POS; made.segment && part < BODY_PARTS; part++) {
        const variable *read = plan->body[part];
        if (read) made.parts[part] = column_of(made.segment, read, frozen);
    }
    return made;
}

/* The centred box of that size, or else the circle. All three are floats. */
static inline figure outline_of(uint32_t width, uint32_t height, uint32_t radius) {
    float half_x = sane_length(fabsf(float_from_bits(width)) / 2),
          half_y = sane_length(fabsf(float_from_bits(height)) / 2);
    float round = sane_length(float_from_bits(radius));
    return (figure){0, 0, half_x, half_y, half_x + half_y == 0 ? round : 0};
}

/* The outline is a little too large, so that rounding cannot make it miss what a box touches. */
static bool add_box(const etho_allocator *allocator, figure_list *boxes, figure box, shape *to) {
    if (!is_finite_point(box.x, box.y)) return true;
    to->outline.half_x = MAX(to->outline.half_x, sane_length((fabsf(box.x) + box.half_x) * 1.0001f));
    to->outline.half_y = MAX(to->outline.half_y, sane_length((fabsf(box.y) + box.half_y) * 1.0001f));
    to->box_count++;
    return PUSH(allocator, *boxes, box);
}

static inline uint32_t listed_boxes(const body_columns *in, uint32_t row) {
    return in->parts[BODY_BOXES] ? in->parts[BODY_BOXES][row] / 2 : 0;
}

bool etho_read_shape(const etho_allocator *allocator, const body_columns *in, uint32_t row, figure_list *boxes,
                     shape *into) {
    size_t stride = in->segment->stride;
    const uint32_t *size = in->parts[BODY_BOX], *radius = in->parts[BODY_RADIUS];
    figure centred = outline_of(size ? size[row] : 0, size ? size[stride + row] : 0, radius ? radius[row] : 0);
    uint32_t listed = listed_boxes(in, row);
    bool has_box = centred.half_x + centred.half_y > 0;
    into->outline.half_x = centred.half_x;
    into->outline.half_y = centred.half_y;
    into->outline.radius = listed ? 0 : centred.radius;
    into->box_count = 0;
    if (has_box && !add_box(allocator, boxes, centred, into)) return false;
    for (uint32_t i = 0; i < listed; i++) {
        const uint32_t *centre = in->parts[BODY_BOXES] + row + (1 + 4 * (size_t)i) * stride;
        figure box = outline_of(centre[2 * stride], centre[3 * stride], 0);
        box.x = float_from_bits(centre[0]);
        box.y = float_from_bits(centre[stride]);
        if (!add_box(allocator, boxes, box, into)) return false;
    }
    if (into->box_count) into->boxes = boxes->items + boxes->count - into->box_count;
    return true;
}

/* The living rows that belong to the population, and have a Body if one is needed. */
static uint32_t list_rows(const segment *population, const segment *body, bool frozen, uint32_t *rows) {
    const table *in = population->table;
    const uint64_t *living = frozen ? in->ids.frozen_rows : in->own->rows;
    const uint64_t *members = frozen ? population->frozen_rows : population->rows;
    const uint64_t *bodies = !body ? living : frozen ? body->frozen_rows : body->rows;
    uint32_t count = 0;
    for (size_t word = 0; word < bit_words(in->count); word++) {
        uint64_t bits = living[word] & members[word] & bodies[word];
        if (bits == UINT64_MAX) {
            uint32_t *next = rows + count, row = (uint32_t)word * 64;
            for (size_t i = 0; i < 64; i++) next[i] = row++;
            count += 64;
            continue;
        }
        for (; bits; bits &= bits - 1) rows[count++] = (uint32_t)word * 64 + lowest_bit(bits);
    }
    return count;
}

/* Between ticks the destroyed may lie after the living, and a sum of floats depends on the order. */
static void sort_rows(const etho_world *world, const table *in, uint32_t *rows, uint32_t count, uint64_t *agents) {
    for (uint32_t i = 0; i < count; i++) agents[i] = agent_at(in, rows[i]);
    etho_sort_agents(agents, count);
    for (uint32_t i = 0; i < count; i++) rows[i] = locate(world, agents[i]).row;
}

typedef struct row_list {
    uint32_t *rows, count;
    bool is_straight; /* They are the table's first rows, in order. */
} row_list;

static void list_words(uint32_t *restrict to, const uint32_t *restrict from, row_list of) {
    if (of.is_straight)
        memcpy(to, from, of.count * sizeof *to);
    else
        for (uint32_t i = 0; i < of.count; i++) to[i] = from[of.rows[i]];
}

/* Whether any of the rows has that truth in the column, which may be NULL. */
static bool any_row_is(bool truth, const uint32_t *column, row_list of) {
    uint32_t found = 0;
    for (uint32_t i = 0; column && i < of.count; i++) found |= (column[of.is_straight ? i : of.rows[i]] != 0) == truth;
    return found;
}

/* Drops the rows that are nowhere, or are not solid where that matters. */
static row_list list_places(crowd *to, const body_columns *body, row_list of) {
    uint32_t *x = listed_column(to, CROWD_X) + to->count, *y = listed_column(to, CROWD_Y) + to->count, kept = 0;
    const uint32_t *pos = body->parts[BODY_POS], *solid = to->has_shapes ? body->parts[BODY_SOLID] : NULL;
    const etho_extent extent = body->extent;
    list_words(x, pos, of);
    list_words(y, pos + body->segment->stride, of);
    if (are_in_place(x, of.count, extent.wraps, extent.width) &&
        are_in_place(y, of.count, extent.wraps, extent.height) && !any_row_is(false, solid, of))
        return of;
    for (uint32_t i = 0; i < of.count; i++) {
        figure at;
        if (!read_place(x + i, to->stride, extent, &at) || (solid && !solid[of.rows[i]])) continue;
        x[kept] = float_bits(at.x);
        y[kept] = float_bits(at.y);
        of.rows[kept++] = of.rows[i];
    }
    return (row_list){of.rows, kept, of.is_straight && kept == of.count};
}

static void list_part_of_body(crowd *to, uint32_t column, const uint32_t *from, row_list of) {
    if (from)
        list_words(listed_column(to, column) + to->count, from, of);
    else
        spread_word(listed_column(to, column) + to->count, 0, of.count);
}

static inline void put_outline(uint32_t *half_x, uint32_t *half_y, uint32_t *radius, figure outline) {
    *half_x = float_bits(outline.half_x);
    *half_y = float_bits(outline.half_y);
    *radius = float_bits(outline.radius);
}

static bool list_shapes(const etho_allocator *allocator, crowd *to, const body_columns *body, row_list of) {
    const uint32_t *box = body->parts[BODY_BOX];
    uint32_t *half_x = listed_column(to, CROWD_HALF_X) + to->count,
             *half_y = listed_column(to, CROWD_HALF_Y) + to->count,
             *radius = listed_column(to, CROWD_RADIUS) + to->count, *box_ends = to->box_ends.items + to->count;
    list_part_of_body(to, CROWD_HALF_X, box, of);
    list_part_of_body(to, CROWD_HALF_Y, box ? box + body->segment->stride : NULL, of);
    list_part_of_body(to, CROWD_RADIUS, body->parts[BODY_RADIUS], of);
    for (size_t i = 0; i < of.count; i++)
        put_outline(half_x + i, half_y + i, radius + i, outline_of(half_x[i], half_y[i], radius[i]));
    if (!any_row_is(true, body->parts[BODY_BOXES], of)) {
        spread_word(box_ends, (uint32_t)to->boxes.count, of.count);
        return true;
    }
    for (uint32_t i = 0; i < of.count; i++) {
        if (listed_boxes(body, of.rows[i])) {
            shape read = {0};
            if (!etho_read_shape(allocator, body, of.rows[i], &to->boxes, &read)) return false;
            put_outline(half_x + i, half_y + i, radius + i, read.outline);
        }
        box_ends[i] = (uint32_t)to->boxes.count;
    }
    return true;
}

/* After the tags. */
static void list_agents(crowd *to, const table *from, row_list of) {
    const uint32_t *tags = listed_column(to, CROWD_TAG) + to->count;
    uint64_t *agents = to->agents.items + to->count;
    if (from->ids.columns > 1)
        for (size_t i = 0; i < of.count; i++) agents[i] = agent_at(from, of.rows[i]);
    else
        for (size_t i = 0; i < of.count; i++) agents[i] = (uint64_t)tags[i] + 1;
}

static bool list_part(etho_world *world, const unit *in, const crowd_plan *plan, bool frozen, census *into,
                      crowd_part *part) {
    crowd *to = &into->crowd;
    const table *from = part->table;
    body_columns body = plan->reach == REACH_ALL ? (body_columns){0} : etho_body_columns(world, from, frozen);
    uint32_t first = to->count, *rows = into->rows.items + first;
    part->ranks = (stretch){first, first};
    if (plan->reach != REACH_ALL && !body.segment) return true;
    uint32_t count = list_rows(find_segment(from, link_of_owner(in, plan->population)), body.segment, frozen, rows);
    if (frozen) sort_rows(world, from, rows, count, to->agents.items + first);
    row_list listed = {rows, count, !frozen && count && rows[count - 1] == count - 1};
    if (body.segment) listed = list_places(to, &body, listed);
    count = listed.count;
    for (uint32_t column = CROWD_X; !body.segment && column <= CROWD_Y; column++)
        spread_word(listed_column(to, column) + first, 0, count);
    if (to->has_shapes && !list_shapes(&world->allocator, to, &body, listed)) return false;
    list_words(listed_column(to, CROWD_TAG) + first, from->ids.words, listed);
    uint32_t *ranks = listed_column(to, CROWD_RANK) + first;
    for (uint32_t i = 0; i < count; i++) ranks[i] = first + i;
    list_agents(to, from, listed);
    for (uint32_t i = 0; count && i < plan->words.count; i++) {
        variable_word read = plan->words.items[i];
        const segment *home = find_segment(from, link_of_owner(in, read.variable->owner));
        list_words(listed_column(to, CROWD_WORDS + i) + first,
                   column_of(home, read.variable, frozen) + read.word * home->stride, listed);
    }
    to->has_long_ids |= from->ids.columns > 1;
    part->is_straight = listed.is_straight;
    part->ranks.end = to->count += count;
    return true;
}

static int by_kind(const void *left, const void *right) {
    uint64_t one = ((const crowd_part *)left)->table->kind->order,
             other = ((const crowd_part *)right)->table->kind->order;
    return (one > other) - (one < other);
}

bool etho_list_crowd(etho_world *world, const unit *in, const crowd_plan *plan, bool frozen, census *into) {
    const etho_allocator *allocator = &world->allocator;
    uint32_t most = 0;
    into->parts.count = 0;
    into->crowd.count = into->crowd.level_count = 0;
    for (const segment *each = link_of_owner(in, plan->population)->segments; each; each = each->next) {
        uint32_t count = frozen ? each->table->frozen_count : segment_row_count(each);
        if (!each->table->slot || !count) continue;
        if (!PUSH(allocator, into->parts, (crowd_part){.table = each->table})) return false;
        most += count;
    }
    if (!most) return true;
    qsort(into->parts.items, into->parts.count, sizeof(crowd_part), by_kind);
    into->crowd.has_shapes = plan->reach == REACH_TOUCHING;
    into->crowd.extent = plan->reach == REACH_ALL ? (etho_extent){0} : in->program->space.extent;
    uint32_t columns = into->crowd.has_shapes ? CROWD_SHAPE_COLUMNS : CROWD_WORDS + (uint32_t)plan->words.count;
    bool sound = etho_crowd_open(&into->crowd, allocator, most, columns) && RESERVE(allocator, into->rows, most);
    for (size_t i = 0; sound && i < into->parts.count; i++)
        sound = list_part(world, in, plan, frozen, into, &into->parts.items[i]);
    if (plan->reach == REACH_ALL) return sound && etho_crowd_keep_order(&into->crowd, allocator);
    return sound && etho_crowd_sort(&into->crowd, allocator, plan->range);
}

void etho_census_free(census *it, const etho_allocator *allocator) {
    etho_crowd_free(&it->crowd, allocator);
    ARRAY_FREE(allocator, it->parts);
    ARRAY_FREE(allocator, it->rows);
}
