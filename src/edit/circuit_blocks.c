/* The lines of a circuit as blocks and wires. */
#include <string.h>

#include "edit/structure.h"

typedef struct board {
    etho_structure *in;
    block_list *blocks;
    name_map named; /* The index of each `let`, `block` and input. */
} board;

static uint32_t add_block(board *on, etho_block shown, const ast_expr *value) {
    block_source added = {.shown = shown, .value = value};
    return ARENA_PUSH(&on->in->memory, *on->blocks, added) ? (uint32_t)on->blocks->count - 1 : ETHO_NO_BLOCK;
}

static uint32_t add_named_block(board *on, const char *name, etho_block shown, const ast_expr *value) {
    uint32_t index = add_block(on, shown, value), *kept = etho_arena_copy(&on->in->memory, &index, sizeof index);
    if (kept && index != ETHO_NO_BLOCK) etho_map_put(&on->in->memory, &on->named, name, kept);
    return index;
}

static etho_stretch place_of(const board *on, const ast_expr *value) {
    return etho_stretch_of(&on->in->text, range_of(&on->in->text, value->at));
}

static bool is_number(const ast_expr *value) {
    if (value->kind == AST_UNARY && value->op == OPERATOR_NEGATE) value = value->left;
    return value->kind == AST_INT || value->kind == AST_DECIMAL;
}

/* What is shown at a port, rather than as a block. */
static bool is_literal(const ast_expr *value) {
    if (value->kind == AST_NAME) return !strcmp(value->name.text, "self");
    if (value->kind != AST_CALL) return value->kind <= AST_FORMAT || is_number(value);
    if (strcmp(value->name.text, "vec2") != 0 && strcmp(value->name.text, "vec3") != 0) return false;
    for (const ast_argument *each = value->arguments; each; each = each->next)
        if (!is_number(each->value)) return false;
    return true;
}

/* `pos`, and also `world.size` or `Colour.red`, but not a part of a signal such as `way.x`. */
static const char *input_name(board *on, const ast_expr *value) {
    if (value->kind == AST_NAME) return value->name.text;
    if (value->kind != AST_MEMBER || value->left->kind != AST_NAME) return NULL;
    const char *owner = value->left->name.text;
    bool is_qualifier =
        !strcmp(owner, "world") || (owner[0] >= 'A' && owner[0] <= 'Z' && !etho_map_get(&on->named, owner));
    return is_qualifier ? JOINED(&on->in->memory, owner, ".", value->name.text) : NULL;
}

static uint32_t block_giving(board *on, const ast_expr *value, const etho_part *line) {
    if (is_literal(value)) return ETHO_NO_BLOCK;
    const char *name = input_name(on, value);
    const uint32_t *known = name ? etho_map_get(&on->named, name) : NULL;
    if (known) return *known;
    etho_block shown = {name ? ETHO_BLOCK_INPUT : ETHO_BLOCK_OPERATION, name, .line = line, .at = place_of(on, value)};
    if (name) return add_named_block(on, name, shown, NULL);
    uint32_t nested = add_block(on, shown, value);
    if (nested != ETHO_NO_BLOCK) on->blocks->items[nested].is_nested = true;
    return nested;
}

static void add_only_operand(board *on, uint32_t index, const part_source *line) {
    if (index != ETHO_NO_BLOCK)
        (void)ARENA_PUSH(&on->in->memory, on->blocks->items[index].operands, *etho_find_setting(line, "value"));
}

/* Makes the expression of a line that of a named block. */
static void drive(board *on, uint32_t index, const part_source *line) {
    if (index == ETHO_NO_BLOCK) return;
    const ast_expr *value = line->statement->value;
    block_source *block = &on->blocks->items[index];
    block->value = value;
    block->operands.count = 0;
    block->shown.at = value ? place_of(on, value) : line->shown->at;
    bool is_operation = value && (value->kind == AST_CALL || !is_literal(value)) && !input_name(on, value);
    if (!is_operation) add_only_operand(on, index, line);
}

static void add_signal(board *on, const part_source *line) {
    const char *name = line->shown->name;
    etho_block shown = {ETHO_BLOCK_OPERATION, "value", name, .is_delayed = line->statement->kind == STMT_REGISTER,
                        .line = line->shown};
    drive(on, add_named_block(on, name, shown, NULL), line);
}

static void add_output(board *on, const part_source *line, const char *label, etho_stretch at) {
    add_only_operand(on, add_block(on, (etho_block){ETHO_BLOCK_OUTPUT, label, .line = line->shown, .at = at}, NULL),
                     line);
}

static void add_assignment(board *on, const part_source *line) {
    const char *target = line->settings.items[0].shown.text;
    const uint32_t *named = etho_map_get(&on->named, target);
    if (!named || on->blocks->items[*named].value) {
        add_output(on, line, target, line->shown->at);
        return;
    }
    on->blocks->items[*named].driver = line->shown;
    drive(on, *named, line);
}

/* `vel = vel` leaves the variable alone, which is how an output with no wire is written. */
static bool is_idle_output(const block_source *block) {
    return block->shown.sort == ETHO_BLOCK_OUTPUT && block->shown.line->slot_count == 0 &&
           !strcmp(block->operands.items[0].shown.text, block->shown.label);
}

/* `let wire_1 = pos` is how an input with no wire is written. */
static void recognise_loose_input(board *on, block_source *block) {
    const char *name = is_loose(block) && block->value ? input_name(on, block->value) : NULL;
    const uint32_t *known = name ? etho_map_get(&on->named, name) : NULL;
    if (!name || is_literal(block->value) || (known && on->blocks->items[*known].shown.name)) return;
    block->shown.sort = ETHO_BLOCK_INPUT;
    block->shown.label = name;
    block->operands.count = 0;
}

static const char *type_of(const board *on, const block_source *block) {
    const part_source *line = source_of(on->in, block->shown.line);
    const setting *declared = etho_find_setting(line, block->shown.name ? "name" : "target");
    bool is_declared = declared && (block->shown.name || block->shown.sort == ETHO_BLOCK_OUTPUT);
    return etho_type_at(on->in, range_within(is_declared ? declared->shown.at : block->shown.at));
}

static void wire_ports(board *on, uint32_t index) {
    block_source block = on->blocks->items[index];
    recognise_loose_input(on, &block);
    block.shown.type = type_of(on, &block);
    if (block.value && !block.operands.count && block.shown.sort != ETHO_BLOCK_INPUT)
        etho_describe_operation(on->in, &block);
    etho_block_port *ports = ARENA_NEW(&on->in->memory, etho_block_port, block.operands.count);
    for (size_t i = 0; !on->in->memory.failed && i < block.operands.count; i++) {
        const setting *operand = &block.operands.items[i];
        bool may_be_wired = operand->value && !operand->is_word && !is_idle_output(&block);
        uint32_t from = may_be_wired ? block_giving(on, operand->value, block.shown.line) : ETHO_NO_BLOCK;
        if (from != ETHO_NO_BLOCK) on->blocks->items[from].reader_count++;
        ports[i] = (etho_block_port){operand->shown.name,
                                     from,
                                     from == ETHO_NO_BLOCK ? operand->shown.text : NULL,
                                     operand->shown.type,
                                     !operand->is_word,
                                     operand->shown.at,
                                     operand->shown.initial};
    }
    block.shown.ports = ports;
    block.shown.port_count = (uint32_t)block.operands.count;
    block.reader_count = on->blocks->items[index].reader_count;
    on->blocks->items[index] = block;
}

void etho_read_circuit_blocks(etho_structure *in, part_source *circuit) {
    if (in->memory.failed) return;
    board on = {in, &circuit->blocks, {0}};
    const etho_slot *lines = etho_part_slot(circuit->shown, "lines");
    for (uint32_t i = 0; i < lines->part_count; i++) {
        const part_source *line = source_of(in, &lines->parts[i]);
        if (line->statement->kind != STMT_ASSIGN) add_signal(&on, line);
    }
    for (uint32_t i = 0; i < lines->part_count; i++) {
        const part_source *line = source_of(in, &lines->parts[i]);
        if (line->statement->kind == STMT_ASSIGN) add_assignment(&on, line);
    }
    if (circuit->declaration) add_output(&on, circuit, "result", place_of(&on, circuit->declaration->value));
    /* The list grows as it is read. */
    for (uint32_t i = 0; i < circuit->blocks.count && !in->memory.failed; i++) wire_ports(&on, i);
    etho_block *blocks = ARENA_NEW(&in->memory, etho_block, circuit->blocks.count);
    for (size_t i = 0; blocks && i < circuit->blocks.count; i++) blocks[i] = circuit->blocks.items[i].shown;
    circuit->shown->blocks = blocks;
    circuit->shown->block_count = (uint32_t)circuit->blocks.count;
}
