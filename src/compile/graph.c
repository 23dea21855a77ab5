#include "compile/graph.h"

enum { NO_VERTEX = INT32_MAX, NAMES_SHOWN = 12 };

/* Tarjan's search for strongly connected components. */
typedef struct search {
    vertex *vertices;
    uint32_t *order, *open;
    uint32_t ordered, open_count, visits;
} search;

static void open_vertex(search *s, uint32_t index, uint32_t parent) {
    vertex *opened = &s->vertices[index];
    opened->visit = opened->lowest = ++s->visits;
    opened->parent = parent;
    s->open[s->open_count++] = index;
}

static void close_component(search *s, uint32_t root) {
    bool several = s->open[s->open_count - 1] != root;
    uint32_t index;
    do {
        index = s->open[--s->open_count];
        s->vertices[index].component = root;
        s->vertices[index].on_cycle |= several;
        s->order[s->ordered++] = index;
    } while (index != root);
}

static void search_from(search *s, uint32_t current) {
    open_vertex(s, current, NO_VERTEX);
    while (current != NO_VERTEX) {
        vertex *here = &s->vertices[current];
        if (here->next_edge == here->edges.count) {
            if (here->lowest == here->visit) close_component(s, current);
            current = here->parent;
            if (current != NO_VERTEX) s->vertices[current].lowest = MIN(s->vertices[current].lowest, here->lowest);
            continue;
        }
        uint32_t next = here->edges.items[here->next_edge++];
        if (!s->vertices[next].visit) {
            open_vertex(s, next, current);
            current = next;
        } else if (s->vertices[next].component == NO_VERTEX) {
            here->lowest = MIN(here->lowest, s->vertices[next].visit);
            here->on_cycle = true;
        }
    }
}

const uint32_t *etho_graph_order(compiler *c, vertex *vertices, uint32_t count) {
    search s = {.vertices = vertices};
    s.order = ARENA_NEW(c->nodes, uint32_t, count);
    s.open = ARENA_NEW(c->nodes, uint32_t, count);
    if (!s.order || !s.open) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = (vertex){.name = vertices[i].name, .edges = vertices[i].edges, .component = NO_VERTEX};
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!vertices[i].visit) search_from(&s, i);
    }
    return s.order;
}

static uint32_t next_on_cycle(const vertex *vertices, uint32_t from) {
    const uint32_t *edge = vertices[from].edges.items;
    while (vertices[*edge].component != vertices[from].component) edge++;
    return *edge;
}

const char *etho_graph_take_cycle(compiler *c, vertex *vertices, uint32_t *start) {
    vertex *root = &vertices[vertices[*start].component];
    if (root->listed) return NULL;
    uint32_t first = vertices[*start].component;
    for (; !vertices[first].listed; first = next_on_cycle(vertices, first)) vertices[first].listed = true;

    ARRAY(const char *) names = {0};
    uint32_t index = *start = first;
    do {
        if (!ARENA_PUSH(c->nodes, names, vertices[index].name)) return NULL;
        index = next_on_cycle(vertices, index);
    } while (index != first);
    return etho_cycle_text(c, names.items, names.count);
}

const char *etho_cycle_text(compiler *c, const char *const *names, size_t count) {
    const char *text = "";
    for (size_t i = 0; i < MIN(count, NAMES_SHOWN); i++) text = etho_phrase(c, "%s%s -> ", text, names[i]);
    if (count > NAMES_SHOWN) text = etho_phrase(c, "%s(%lu more) -> ", text, (unsigned long)(count - NAMES_SHOWN));
    return etho_phrase(c, "%s%s", text, names[0]);
}
