/* Walking distances by fast marching: a front spreads from the goals, and is round rather than square. */
#include "space/cells.h"

enum { OPEN, WALL, FINISHED };

typedef struct march {
    const etho_allocator *allocator;
    field_view view;
    uint32_t *distances;
    uint8_t *states;
    ARRAY(uint64_t) front; /* A heap of a distance's bits and its cell, the least first. */
} march;

static bool offer(march *it, uint32_t cell, float distance) {
    uint64_t entry = (uint64_t)float_bits(distance) << 32 | cell;
    it->distances[cell] = float_bits(distance);
    if (!PUSH(it->allocator, it->front, entry)) return false;
    uint64_t *heap = it->front.items;
    size_t at = it->front.count - 1;
    for (; at && heap[(at - 1) / 2] > entry; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
    return true;
}

static uint32_t take_nearest(march *it) {
    uint64_t *heap = it->front.items, nearest = heap[0], last = heap[--it->front.count];
    size_t at = 0;
    for (size_t child = 1; child < it->front.count; child = 2 * at + 1) {
        child += child + 1 < it->front.count && heap[child + 1] < heap[child];
        if (last <= heap[child]) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return (uint32_t)nearest;
}

static void neighbours(const march *it, uint32_t cell, uint32_t beside[4]) {
    cells_beside(&it->view, (cell_place){cell % it->view.of->columns, cell / it->view.of->columns}, beside);
}

static float arrival(const march *it, uint32_t cell) {
    uint32_t beside[4];
    double known[4], size = it->view.of->cell_size;
    neighbours(it, cell, beside);
    for (size_t i = 0; i < 4; i++)
        known[i] = it->states[beside[i]] == FINISHED ? float_from_bits(it->distances[beside[i]]) : INFINITY;
    double across = MIN(known[0], known[1]), down = MIN(known[2], known[3]), apart = fabs(across - down);
    return (float)(apart < size ? (across + down + sqrt(2 * size * size - apart * apart)) / 2
                                : MIN(across, down) + size);
}

static bool spread(march *it) {
    while (it->front.count) {
        uint32_t cell = take_nearest(it), beside[4];
        if (it->states[cell] == FINISHED) continue;
        it->states[cell] = FINISHED;
        neighbours(it, cell, beside);
        for (size_t i = 0; i < 4; i++) {
            if (it->states[beside[i]] != OPEN) continue;
            float distance = arrival(it, beside[i]);
            if (distance < float_from_bits(it->distances[beside[i]]) && !offer(it, beside[i], distance)) return false;
        }
    }
    return true;
}

static bool is_marked(const field_view *in, const field *of, cell_place at) {
    if (!in) return false;
    float x = ((float)at.x + 0.5f) * of->cell_size, y = ((float)at.y + 0.5f) * of->cell_size;
    cell_place theirs = {field_cell_along(x, in->of->cell_size, in->of->columns),
                         field_cell_along(y, in->of->cell_size, in->of->rows)};
    return cell_number(in, cell_index(in, theirs)) > 0;
}

bool etho_walking_distances(const etho_allocator *allocator, const field *of, const field_view *goals,
                            const field_view *walls, uint32_t *distances) {
    march it = {.allocator = allocator, .view = {of, distances, goals->extent}, .distances = distances};
    it.states = etho_allocate(allocator, field_cells(of));
    bool sound = it.states != NULL;
    for (uint32_t cell = 0; sound && cell < field_cells(of); cell++) {
        cell_place at = {cell % of->columns, cell / of->columns};
        distances[cell] = float_bits(INFINITY);
        it.states[cell] = is_marked(walls, of, at) ? WALL : OPEN;
        if (it.states[cell] == OPEN && is_marked(goals, of, at)) sound = offer(&it, cell, 0);
    }
    sound = sound && spread(&it);
    etho_release(allocator, it.states, field_cells(of));
    ARRAY_FREE(allocator, it.front);
    return sound;
}
