/* Draws an owner's outline, and readies its nodes for a later reload. */
#include "program/outline.h"
#include "lower/lowering.h"

#include <string.h>

typedef struct drawing {
    arena *memory;
    const node *machine; /* The nearest. */
} drawing;

static uint64_t add_name(uint64_t hash, const char *name) { return name ? hash_text(hash, name, strlen(name)) : hash; }

static uint64_t add_variable(uint64_t hash, const variable *of) {
    return of ? add_name(add_name(hash, of->owner->name), of->name) : hash;
}

static uint64_t add_expr(uint64_t hash, const expr *of) {
    if (!of) return hash;
    hash = hash_add(hash, (uint64_t)of->function << 32 | of->form);
    switch (of->form) {
    case EXPR_CONSTANT:
        for (uint32_t i = 0; i < sort_words(of->type.sort); i++) hash = hash_add(hash, of->words[i]);
        break;
    case EXPR_TEXT: hash = hash_text(hash, of->text.text, of->text.length); break;
    case EXPR_VARIABLE:
    case EXPR_WORLD:
    case EXPR_OTHER: hash = add_variable(hash, of->variable); break;
    case EXPR_LOCAL: hash = add_name(hash, of->local->name); break;
    case EXPR_HEARD: hash = add_name(hash, of->event->name); break;
    case EXPR_IS:
    case EXPR_HAS:
    case EXPR_READY: hash = add_name(hash, of->owner->name); break;
    case EXPR_PART: hash = hash_add(hash, of->number); break;
    default: break;
    }
    for (uint32_t i = 0; i < of->count; i++) hash = add_expr(hash, of->operands[i]);
    return hash;
}

static uint64_t label_of(const drawing *in, const node *of) {
    uint64_t label = add_variable(add_name(0, of->name), of->variable);
    if (of->form == NODE_LET) label = add_name(label, of->local->name);
    if (of->form == NODE_GOTO) label = add_name(label, in->machine->children[of->number]->name);
    if (of->event) label = add_name(label, of->event->name);
    return of->owner ? add_name(label, of->owner->name) : label;
}

static uint64_t own_text(const node *of, uint64_t label) {
    uint64_t hash = hash_add(hash_add(label, of->form), (uint64_t)of->function << 32 | of->number);
    hash = add_expr(add_expr(add_expr(hash, of->value), of->target), of->limit);
    for (uint32_t i = 0; i < of->argument_count; i++) hash = add_expr(hash, of->arguments[i].value);
    for (uint32_t i = 0; i < of->transition_count; i++) hash = add_expr(hash, of->transitions[i].test);
    return hash;
}

static void add_local(outline *to, const local *added) {
    if (!added) return;
    if (to->locals) to->locals[to->local_count] = (outline_local){added->key, add_name(0, added->name)};
    to->local_count++;
}

/* Counts them, and writes them if there is room. */
static void list_locals(outline *to, const node *of, const head *under) {
    to->local_count = 0;
    add_local(to, of->local);
    add_local(to, under ? under->binds : NULL);
    for (uint32_t i = 0; of->locals && i < of->local_count; i++) add_local(to, of->locals[i]);
}

static bool holds_kept_state(const node *of) {
    if (of->form == NODE_ONCE || of->form == NODE_COOLDOWN || of->form == NODE_CIRCUIT) return true;
    for (uint32_t i = 0; i < of->child_count; i++) {
        if (holds_kept_state(of->children[i])) return true;
    }
    return false;
}

/* Leaves `count` as it is if there is no expression. */
static bool read_count(const expr *of, uint32_t *count) {
    if (of && (of->form != EXPR_CONSTANT || of->type.sort != ETHO_INT || of->words[0] > INT32_MAX)) return false;
    if (of) *count = of->words[0];
    return true;
}

static entry_timing timing_of(const head *entry) {
    entry_timing made = {.times = entry->every ? UINT32_MAX : 1};
    made.is_fixed = read_count(entry->test, &made.at) && read_count(entry->every, &made.every) &&
                    read_count(entry->times, &made.times);
    made.every = MAX(made.every, 1);
    return made;
}

static void draw(drawing in, node *of, const head *under, uint32_t guards_above, outline *to);

/* Children that are not kept are drawn only for their hashes. */
static void draw_children(drawing in, node *of, outline *to) {
    if (in.memory && to->keeps_state && of->form != NODE_CIRCUIT)
        to->children = ARENA_NEW(in.memory, outline, of->child_count);
    if (to->children) to->child_count = of->child_count;
    if (!to->children) in.memory = NULL;
    if (of->form == NODE_MACHINE) in.machine = of;
    for (uint32_t i = 0; i < of->child_count; i++) {
        outline passing, *child = to->children ? &to->children[i] : &passing;
        draw(in, of->children[i], of->heads ? &of->heads[i] : NULL, of->guards_above + form_guards(of->form), child);
        child->parent = to;
        if (of->form == NODE_TIMELINE && of->heads) child->timing = timing_of(&of->heads[i]);
        to->content = hash_add(to->content, child->content);
        to->sketch |= child->sketch;
    }
}

static void draw(drawing in, node *of, const head *under, uint32_t guards_above, outline *to) {
    of->guards_above = guards_above;
    *to = (outline){.form = of->form,
                    .number = of->number,
                    .argument_count = of->argument_count,
                    .guards_above = guards_above,
                    .can_run = of->can_run,
                    .needs_abort = of->needs_abort,
                    .keeps_state = of->can_run || (in.memory && holds_kept_state(of)),
                    .key = of->key,
                    .label = label_of(&in, of),
                    .source = of->source};
    if (under) to->head = add_expr(hash_mix(add_expr(hash_mix(add_expr(0, under->test)), under->every)), under->times);
    to->content = to->own = hash_add(own_text(of, to->label), to->head);
    to->sketch = (uint64_t)1 << to->own % 64;
    list_locals(to, of, under);
    if (in.memory && to->local_count) to->locals = ARENA_NEW(in.memory, outline_local, to->local_count);
    if (to->locals) list_locals(to, of, under);
    draw_children(in, of, to);
}

/* A block around a node, with its key, gives it a position to start from. */
static node *in_block(lowering *l, node *inner) {
    node *block = ARENA_NEW(l->b.work, node, 1), **children = ARENA_NEW(l->b.work, node *, 1);
    if (!block || !children) return inner;
    *children = inner;
    *block = (node){.form = NODE_SEQUENCE, .key = inner->key, .children = children, .child_count = 1};
    etho_node_complete(block);
    return block;
}

/* The root of a strand starts from position 0. */
static void add_starts(lowering *l, node *under) {
    for (uint32_t i = 0; i < under->child_count; i++) {
        node *child = under->children[i];
        if (!child->can_run || !child->child_count) continue;
        add_starts(l, child);
        if (form_forks(under->form)) continue;
        if (child->form != NODE_SEQUENCE) under->children[i] = in_block(l, child);
        under->children[i]->restartable = true;
    }
}

void etho_outline_owner(lowering *l, const member_node *members, size_t count) {
    arena *memory = &l->program->memory;
    outline *root = ARENA_NEW(memory, outline, 1);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) kept += members[i].body->can_run || holds_kept_state(members[i].body);
    outline *children = ARENA_NEW(memory, outline, kept);
    if (!root || !children) return;
    *root = (outline){.form = NODE_FALLBACK, .children = children};
    for (size_t i = 0; i < count; i++) {
        const member_node *member = &members[i];
        if (!member->body->can_run && !holds_kept_state(member->body)) continue;
        outline *made = &children[root->child_count++];
        draw((drawing){.memory = memory}, member->body, NULL, 0, made);
        made->label =
            member->event ? add_name(made->label, member->event->name) : hash_add(made->label, member->moment);
        made->parent = root;
        if (l->program->origin.restartable) add_starts(l, member->body);
    }
    l->owner->outline = root;
}

void etho_lower_start(lowering *l, const node *of) {
    label start = etho_new_label(&l->b);
    etho_describe_position(l, of->first, start_key(of->key));
    etho_emit_jump(&l->b, start);
    etho_leave_at(l, of->resume, start);
    etho_bind_label(&l->b, start);
}

void etho_jump_if_spared(lowering *l, const node *of, label to) {
    jump_if(&l->b, OP_GREATER_I, uniform(UNIFORM_SPARED), constant(of->guards_above), to);
}
