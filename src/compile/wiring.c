/* Collects a circuit's wires and drivers, and puts each wire after those that it reads. */
#include "compile/circuit.h"
#include "compile/graph.h"

node *etho_add_wire(compiler *c, wiring *to, local *bound, const expr *value, ast_name name) {
    if (!bound || !value) return NULL;
    wire added = {etho_let_node(c, bound, value), name.text, shown_span(c, name.at)};
    if (ARENA_PUSH(c->nodes, to->wires, added)) local_details(bound)->wire = (uint32_t)to->wires.count;
    return added.let;
}

static bool is_first_driver(compiler *c, wiring *of, const expr *target) {
    const expr *whole = target->form == EXPR_PART ? target->operands[0] : target;
    const void *identity = whole->form == EXPR_LOCAL ? (const void *)whole->local : (const void *)whole->variable;
    const char *key = etho_phrase(c, "%p", identity);
    unsigned *driven = etho_map_get(&of->driven, key), parts = whole == target ? ~0u : 1u << target->number;
    if (!driven) driven = ARENA_NEW(c->nodes, unsigned, 1);
    if (!driven || !etho_map_put(c->nodes, &of->driven, key, driven)) return true;
    bool is_first = !(*driven & parts);
    *driven |= parts;
    return is_first;
}

node *etho_add_driver(compiler *c, wiring *to, const expr *target, const expr *value, ast_name name) {
    if (!target) return NULL;
    if ((target->form == EXPR_PART ? target->operands[0] : target)->form == EXPR_ITEM) {
        COMPLAIN(c, name.at, "a circuit cannot drive one item of a list");
    } else if (!is_first_driver(c, to, target)) {
        COMPLAIN(c, name.at, "'%s' is driven twice in this circuit", name.text);
    }
    node *driver = etho_new_node(c, NODE_ASSIGN, c->in.key);
    if (!driver || !ARENA_PUSH(c->nodes, to->drivers, driver)) return NULL;
    driver->target = target;
    driver->value = value;
    return driver;
}

void etho_report_wire_cycle(compiler *c, span at, const char *cycle) {
    if (cycle) COMPLAIN(c, at, "a cycle of wires: %s; make one of them a 'block', which takes a tick", cycle);
}

static void add_wires_read(compiler *c, const expr *value, vertex *reader) {
    uint32_t read = value->form == EXPR_LOCAL ? local_details(value->local)->wire : 0;
    if (read && !ARENA_PUSH(c->nodes, reader->edges, read - 1)) return;
    for (uint32_t i = 0; i < value->count; i++) add_wires_read(c, value->operands[i], reader);
}

void etho_finish_wiring(compiler *c, const wiring *from, node *into) {
    uint32_t count = (uint32_t)from->wires.count;
    vertex *vertices = ARENA_NEW(c->nodes, vertex, count);
    if (!vertices || !etho_reserve_children(c, into, count + (uint32_t)from->drivers.count)) return;
    if (etho_out_of_memory(c)) return;
    for (uint32_t i = 0; i < count; i++) {
        vertices[i].name = from->wires.items[i].name;
        add_wires_read(c, from->wires.items[i].let->value, &vertices[i]);
    }
    const uint32_t *order = etho_graph_order(c, vertices, count);
    for (uint32_t i = 0; order && i < count; i++) {
        uint32_t index = order[i];
        etho_add_child(into, from->wires.items[index].let);
        if (!vertices[index].on_cycle) continue;
        const char *cycle = etho_graph_take_cycle(c, vertices, &index);
        etho_report_wire_cycle(c, from->wires.items[index].at, cycle);
    }
    for (size_t i = 0; i < from->drivers.count; i++) etho_add_child(into, etho_finish_node(c, from->drivers.items[i]));
    into->locals = from->blocks.items;
    into->local_count = (uint32_t)from->blocks.count;
}
