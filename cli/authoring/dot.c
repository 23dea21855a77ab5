/* A part is the node `nID`, and block K of a circuit `nID_K`. */
#include "authoring/dot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_WIDTH = 36, LONGEST_LABEL = 400 };

#define OWNER_STYLE "fillcolor=\"#1d2330\", fontcolor=white"
#define ROOT_STYLE "fillcolor=\"#ffe9b8\""
#define PARENT_STYLE "fillcolor=\"#dce7fb\""
#define LEAF_STYLE "fillcolor=white"
#define STATE_STYLE "fillcolor=\"#d9f2e1\", shape=ellipse"
#define BRANCH_STYLE "arrowhead=none, tailport=e, headport=w"
#define TRANSITION_STYLE "color=\"#187f45\", fontcolor=\"#187f45\""

static bool is_kind(const etho_part *part, const char *kind) { return !strcmp(part->kind, kind); }

/* U+FFFE and U+FFFF, which Graphviz would copy into SVG, where they are not allowed. */
static bool is_no_character(const char *at) {
    return !strncmp(at, "\xEF\xBF\xBE", 3) || !strncmp(at, "\xEF\xBF\xBF", 3);
}

/* Graphviz reads entities and backslashes even in a plain label. */
static void add_escaped(text *to, const char *label) {
    size_t column = 0, i = 0;
    for (; label[i] && (i < LONGEST_LABEL || (label[i] & 0xC0) == 0x80); i++, column++) {
        if (label[i] == ' ' && column >= LABEL_WIDTH) {
            text_add_string(to, "\\n");
            column = 0;
        } else if (is_no_character(label + i)) {
            text_add_string(to, "\xEF\xBF\xBD");
            i += 2;
        } else if (label[i] == '&') {
            text_add_string(to, "&amp;");
        } else {
            if (label[i] == '"' || label[i] == '\\') text_add_char(to, '\\');
            text_add_char(to, (char)((unsigned char)label[i] < ' ' ? ' ' : label[i]));
        }
    }
    if (label[i]) text_add_string(to, "...");
}

static void add_value_line(text *to, const char *name, const char *value) {
    text_add_string(to, "\\n");
    add_escaped(to, name);
    text_add_string(to, ": ");
    add_escaped(to, value);
}

static void add_attributes(text *to, const char *label, const char *style) {
    text_add_string(to, " [label=\"");
    add_escaped(to, label);
    text_print(to, "\"%s%s];\n", *style ? ", " : "", style);
}

static void add_node(text *to, const etho_part *part, const char *style) {
    text_print(to, "  n%" PRIu32, part->id);
    add_attributes(to, *part->label ? part->label : part->kind, style);
}

static void add_edge(text *to, const etho_part *from, const etho_part *target, const char *label, const char *style) {
    text_print(to, "  n%" PRIu32 " -> n%" PRIu32, from->id, target->id);
    add_attributes(to, label, style);
}

static void add_block(text *to, const etho_part *circuit, uint32_t index) {
    const etho_block *block = &circuit->blocks[index];
    text_print(to, "  n%" PRIu32 "_%" PRIu32 " [label=\"", circuit->id, index);
    if (block->name) {
        text_add_string(to, block->is_delayed ? "block " : "");
        add_escaped(to, block->name);
        text_add_string(to, " = ");
    }
    add_escaped(to, block->label);
    for (uint32_t i = 0; i < block->port_count; i++) {
        const etho_block_port *port = &block->ports[i];
        if (port->from != ETHO_NO_BLOCK || !port->text) continue;
        add_value_line(to, port->name, port->text);
    }
    const char *style = block->sort == ETHO_BLOCK_OPERATION ? PARENT_STYLE
                        : block->sort == ETHO_BLOCK_INPUT   ? LEAF_STYLE
                                                            : ROOT_STYLE;
    text_print(to, "\", %s%s];\n", style, block->is_delayed ? ", peripheries=2" : "");
    for (uint32_t i = 0; i < block->port_count; i++) {
        if (block->ports[i].from == ETHO_NO_BLOCK) continue;
        text_print(to, "  n%" PRIu32 "_%" PRIu32 " -> n%" PRIu32 "_%" PRIu32, circuit->id, block->ports[i].from,
                   circuit->id, index);
        add_attributes(to, block->port_count > 1 ? block->ports[i].name : "", "");
    }
}

static bool has_wired_input(const etho_block *block) {
    for (uint32_t i = 0; i < block->port_count; i++) {
        if (block->ports[i].from != ETHO_NO_BLOCK) return true;
    }
    return false;
}

/* Dotted lines tie a circuit to the blocks that it starts from. A box around them would be clearer, but Graphviz stops
 * keeping children in order once a graph has one. */
static void add_blocks(text *to, const etho_part *circuit) {
    for (uint32_t i = 0; i < circuit->block_count; i++) {
        add_block(to, circuit, i);
        if (i && has_wired_input(&circuit->blocks[i])) continue;
        text_print(to, "  n%" PRIu32 " -> n%" PRIu32 "_%" PRIu32 " [style=dotted, " BRANCH_STYLE "];\n", circuit->id,
                   circuit->id, i);
    }
}

/* Those of the innermost machine, by name. */
typedef LIST(const etho_part *) state_list;

static int by_name(const void *one, const void *other) {
    return strcmp((*(const etho_part *const *)one)->name, (*(const etho_part *const *)other)->name);
}

static state_list states_of(const etho_part *machine) {
    const etho_slot *slot = etho_part_slot(machine, "states");
    state_list states = {0};
    for (uint32_t i = 0; slot && i < slot->part_count; i++) PUSH(states, &slot->parts[i]);
    if (states.count) qsort(states.items, states.count, sizeof(const etho_part *), by_name);
    return states;
}

static const etho_part *state_named(const state_list *states, const char *name) {
    const etho_part *wanted = &(etho_part){.name = name};
    const etho_part **found =
        states->count ? bsearch(&wanted, states->items, states->count, sizeof(const etho_part *), by_name) : NULL;
    return found ? *found : NULL;
}

/* `label` is the test, or "" for a `goto`. A target that is no state is `succeed` or `fail`. */
static void add_transition(text *to, const state_list *states, const etho_part *from, const etho_part *line,
                           const char *label) {
    const char *target = etho_part_property(line, "target")->text;
    const etho_part *state = line->name ? state_named(states, target) : NULL;
    if (!state) {
        text_print(to, "  n%" PRIu32, line->id);
        add_attributes(to, target, STATE_STYLE ", peripheries=2");
    }
    add_edge(to, from, state ? state : line, label, TRANSITION_STYLE);
}

static void add_part(text *to, const state_list *states, const etho_part *part, bool is_root);

static void add_branch(text *to, const state_list *states, const etho_part *parent, const etho_part *child,
                       const char *label, bool is_root) {
    add_edge(to, parent, child, label, BRANCH_STYLE);
    add_part(to, states, child, is_root);
}

static void add_slot(text *to, const state_list *states, const etho_part *parent, const etho_slot *slot) {
    bool is_named = !strcmp(slot->name, "else") || !strcmp(slot->name, "finally");
    for (uint32_t i = 0; i < slot->part_count; i++) {
        const etho_part *child = &slot->parts[i];
        if (is_kind(child, "transition")) {
            add_transition(to, states, parent, child, etho_part_property(child, "test")->text);
        } else if (is_kind(child, "state")) {
            add_edge(to, parent, child, i ? "" : "start", i ? "style=invis" : TRANSITION_STYLE ", style=bold");
            add_part(to, states, child, false);
        } else if (!is_kind(child, "parameter")) {
            add_branch(to, states, parent, child, is_named ? slot->name : "", false);
        }
    }
}

static void add_part(text *to, const state_list *states, const etho_part *part, bool is_root) {
    add_node(to, part,
             is_root                  ? ROOT_STYLE
             : is_kind(part, "state") ? STATE_STYLE
             : part->slot_count       ? PARENT_STYLE
                                      : LEAF_STYLE);
    if (is_kind(part, "goto")) add_transition(to, states, part, part, "");
    add_blocks(to, part);
    state_list own = states_of(part);
    for (uint32_t i = 0; i < part->slot_count && !part->block_count; i++)
        add_slot(to, is_kind(part, "machine") ? &own : states, part, &part->slots[i]);
    free(own.items);
}

bool dot_has_picture(const etho_part *part) {
    const etho_slot *members = etho_part_slot(part, "members");
    for (uint32_t i = 0; members && i < members->part_count; i++) {
        if (dot_has_picture(&members->parts[i])) return true;
    }
    return part->block_count || etho_part_slot(part, "body") || is_kind(part, "machine") || is_kind(part, "timeline");
}

void dot_add(text *to, const etho_part *declaration) {
    const etho_slot *members = etho_part_slot(declaration, "members");
    const state_list *states = &(state_list){0};
    if (!dot_has_picture(declaration)) return;
    if (!members) {
        add_part(to, states, declaration, true);
        return;
    }
    add_node(to, declaration, OWNER_STYLE);
    for (uint32_t i = 0; i < members->part_count; i++) {
        if (dot_has_picture(&members->parts[i])) add_branch(to, states, declaration, &members->parts[i], "", true);
    }
}

void dot_add_element(text *to, const etho_btcpp_element *element) {
    text_print(to, "  n%" PRIu32 " [label=\"", element->number);
    add_escaped(to, element->tag);
    for (const char *const *each = element->attributes; *each; each += 2) add_value_line(to, each[0], each[1]);
    text_print(to, "\", %s];\n", !element->parent ? ROOT_STYLE : element->child_count ? PARENT_STYLE : LEAF_STYLE);
    if (element->parent)
        text_print(to, "  n%" PRIu32 " -> n%" PRIu32 " [" BRANCH_STYLE "];\n", element->parent, element->number);
}

void dot_open(text *to) {
    text_add_string(to, "digraph etho {\n"
                        "  graph [rankdir=LR, ordering=out, nodesep=0.15, ranksep=0.3];\n"
                        "  node [shape=box, style=\"rounded,filled\", height=0.3, fontname=Helvetica, fontsize=11,\n"
                        "        color=\"#5f6879\"];\n"
                        "  edge [fontname=Helvetica, fontsize=10, color=\"#5f6879\", arrowsize=0.7];\n");
}

void dot_close(text *to) { text_add_string(to, "}\n"); }
