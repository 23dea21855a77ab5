/* Edits at the ports of a circuit's blocks. */
#include <string.h>

#include "edit/board.h"

static const block_source *original_block(const draft *d, uint32_t circuit, uint32_t block) {
    return &d->original->parts.items[circuit]->blocks.items[block];
}

static bool same_type(const char *one, const char *other) { return one && other && !strcmp(one, other); }

/* What changes a product least is one, and anything else zero. `self` stands for `none` where that would fault, and as
 * a second way, since not all code takes it. */
static const char *neutral_for(draft *d, const block_source *block, const char *type, bool is_second_way) {
    static const char *const scaling[] = {"*", "/", "//", "%", "multiply", NULL};
    if (!strcmp(block->shown.label, "and")) return "true";
    const char *value = etho_plain_value(d->memory, d->original, type, is_one_of(block->shown.label, scaling));
    bool reads_through = block->shown.label[0] == '.' || !strcmp(block->shown.label, "offset");
    return (is_second_way || reads_through) && !strcmp(value, "none") ? "self" : value;
}

const char *etho_note_own_line(draft *d, uint32_t circuit, const block_source *block, const char *word,
                               const char *name) {
    const part_source *part = part_now(d, circuit);
    if (!name) name = etho_free_name(d, range_within(part->shown->at), LOOSE_STEM "_1");
    const etho_part *line = block->shown.line;
    uint32_t index = line == part->shown ? UINT32_MAX : part_now(d, line->id)->index;
    etho_note_insert(d, part, slot_number(part->shown, "lines"), index,
                     JOINED(d->memory, word, " ", name, " = ", etho_block_text(d->memory, text_of(d), block)));
    if (d->pending.count) d->pending.items[d->pending.count - 1].focus = NO_FOCUS;
    return name;
}

void etho_note_kept_source(draft *d, uint32_t circuit, const block_source *block, uint32_t port) {
    uint32_t from = port < block->shown.port_count ? block->shown.ports[port].from : ETHO_NO_BLOCK;
    const block_source *source = from == ETHO_NO_BLOCK ? NULL : block_now(d, circuit, from);
    if (source && !source->shown.name && source->reader_count == 1) etho_note_own_line(d, circuit, source, "let", NULL);
}

void etho_note_neutral(draft *d, uint32_t circuit, uint32_t index, uint32_t port) {
    const block_source *block = block_now(d, circuit, index);
    const setting *operand = &block->operands.items[port];
    const char *type = original_block(d, circuit, index)->shown.ports[port].type;
    bool sets_variable = block->shown.sort == ETHO_BLOCK_OUTPUT && block->shown.line->id != circuit;
    d->way_count = 2;
    etho_note_setting(d, operand,
                      sets_variable            ? block->shown.label
                      : operand->shown.initial ? operand->shown.initial
                                               : neutral_for(d, block, type, d->way > 0));
}

void etho_edit_disconnect(draft *d, const etho_edit *edit) {
    if (block_now(d, edit->part, edit->block)->shown.ports[edit->index].from == ETHO_NO_BLOCK) return;
    etho_open_up_lines(d, edit->part);
    if (is_stopped(d)) return;
    etho_note_kept_source(d, edit->part, block_now(d, edit->part, edit->block), edit->index);
    etho_note_neutral(d, edit->part, edit->block, edit->index);
    etho_draft_commit(d);
}

static bool has_operand_at(const part_source *circuit, range at) {
    for (size_t i = 0; i < circuit->blocks.count; i++) {
        const block_source *block = &circuit->blocks.items[i];
        if (block->value && same_range(range_within(block->shown.at), at)) return true;
        for (size_t k = 0; k < block->operands.count; k++) {
            if (same_range(range_within(block->operands.items[k].shown.at), at)) return true;
        }
    }
    return false;
}

static bool is_operator(const block_source *block) {
    return block->value && block->shown.port_count && block->operands.items[0].value != block->value &&
           (block->value->kind == AST_BINARY || block->value->kind == AST_UNARY);
}

/* Commits. The parser tells whether the text needs brackets to stay one operand. */
static void write_operand(draft *d, uint32_t circuit, const block_source *block, uint32_t port, const char *text) {
    if (is_operator(block) && !strncmp(text, "if ", 3)) text = JOINED(d->memory, "(", text, ")");
    const setting added = {.clause = block->more};
    const setting *operand = port < block->operands.count ? &block->operands.items[port] : &added;
    clause around = operand->shown.text ? (clause){range_within(operand->shown.at), "", ""} : operand->clause;
    etho_draft_focus_on(d, around.at, JOINED(d->memory, around.before, text, around.after), strlen(around.before));
    if (!etho_draft_commit(d)) return;
    range written = {d->focus, d->focus + (uint32_t)strlen(text)};
    if (!d->now->file->has_errors && has_operand_at(part_now(d, circuit), written)) return;
    etho_draft_replace(d, range_at(written.start), "(");
    etho_draft_replace(d, range_at(written.end), ")");
    written.end += 2;
    if (etho_draft_commit(d) && !d->now->file->has_errors && !has_operand_at(part_now(d, circuit), written))
        etho_draft_refuse(d, "this is not one value");
}

static void remove_port(draft *d, const block_source *block, uint32_t port) {
    const setting *operand = &block->operands.items[port];
    if (!block->shown.takes_more)
        etho_note_setting(d, operand, NULL);
    else if (block->operands.count <= 2)
        etho_draft_refuse(d, "two inputs have to stay");
    else if (port)
        etho_draft_replace(d, (range){operand[-1].shown.at.end, operand->shown.at.end}, "");
    else
        etho_draft_replace(d, (range){operand->shown.at.start, operand[1].shown.at.start}, "");
    etho_draft_commit(d);
}

void etho_edit_set_port(draft *d, const etho_edit *edit) {
    etho_open_up_lines(d, edit->part);
    if (is_stopped(d)) return;
    const block_source *block = block_now(d, edit->part, edit->block);
    const char *text = etho_trimmed(d, edit->text);
    if (!text && edit->index == block->shown.port_count)
        text = neutral_for(d, block, original_block(d, edit->part, edit->block)->shown.ports[0].type, false);
    etho_note_kept_source(d, edit->part, block, edit->index);
    if (text)
        write_operand(d, edit->part, block, edit->index, text);
    else
        remove_port(d, block, edit->index);
}

/* Gives the literals of type `from` at a block's ports, but for one port, neutral values of type `to`. */
static void note_retyped(draft *d, uint32_t circuit, uint32_t index, uint32_t spared, const char *from,
                         const char *to) {
    const block_source *block = block_now(d, circuit, index), *typed = original_block(d, circuit, index);
    for (uint32_t i = 0; to && !same_type(from, to) && i < block->shown.port_count; i++) {
        const etho_block_port *port = &typed->shown.ports[i];
        if (i != spared && port->text && port->takes_wire && same_type(port->type, from))
            etho_note_setting(d, &block->operands.items[i], neutral_for(d, block, to, false));
    }
}

/* A block such as `if` works on any type, and starts with numbers. The first way changes nothing, the second fits the
 * target to the wire, and the third fits a source that has no wires to the target. Blocks keep their numbers. */
static void adapt_types(draft *d, const etho_edit *edit) {
    const etho_block *source = &original_block(d, edit->part, edit->source)->shown;
    const etho_block *target = &original_block(d, edit->part, edit->block)->shown;
    const char *wanted = target->ports[MIN(edit->index, target->port_count - 1)].type;
    static const char *const general[] = {
        "if", "+", "-", "*", "/", "==", "!=", "add", "multiply", "lerp", "min", "max", "clamp", NULL};
    d->way_count = 3;
    if (d->way == 1 && is_one_of(target->label, general))
        note_retyped(d, edit->part, edit->block, edit->index, wanted, source->type);
    if (d->way == 2 && is_one_of(source->label, general))
        note_retyped(d, edit->part, edit->source, UINT32_MAX, source->type, wanted);
    etho_draft_commit(d);
}

static bool can_be_taken_in(const draft *d, const block_source *source, const block_source *target) {
    const etho_part *line = source->shown.line;
    return is_loose(source) && !source->reader_count && line != target->shown.line &&
           !part_now(d, line->id)->statement->type &&
           same_range(etho_with_comments(text_of(d), line), range_within(line->at));
}

/* The block that lies between the marks. */
static const block_source *marked_block(const draft *d, uint32_t circuit, const etho_block *was) {
    const block_list *blocks = &part_now(d, circuit)->blocks;
    for (size_t i = 0; i < blocks->count; i++) {
        const etho_block *each = &blocks->items[i].shown;
        if (each->sort == was->sort && !strcmp(each->label, was->label) && each->at.start == d->marks[0] &&
            each->at.end == d->marks[1])
            return &blocks->items[i];
    }
    return NULL;
}

/* Gives a nested block a name, so that a second port can read it. Gives the target again. */
static const block_source *share(draft *d, uint32_t circuit, const block_source *source, const block_source *target,
                                 const char **name) {
    if (range_holds(range_within(source->shown.at), range_within(target->shown.at))) {
        etho_draft_refuse(d, "this wire would go round in a loop; a loop needs a block with a delay");
        return NULL;
    }
    *name = etho_note_own_line(d, circuit, source, "let", NULL);
    etho_draft_replace(d, range_within(source->shown.at), *name);
    d->marks[0] = target->shown.at.start;
    d->marks[1] = target->shown.at.end;
    return etho_draft_commit(d) ? marked_block(d, circuit, &target->shown) : NULL;
}

void etho_edit_connect(draft *d, const etho_edit *edit) {
    const etho_block *shown = &block_now(d, edit->part, edit->block)->shown;
    const etho_block_port *port = edit->index < shown->port_count ? &shown->ports[edit->index] : NULL;
    if (port && port->from == edit->source) return;
    if (port && !port->takes_wire)
        etho_draft_refuse(d, JOINED(d->memory, "'", port->name, "' takes no wire; type its value"));
    if (block_now(d, edit->part, edit->source)->shown.sort == ETHO_BLOCK_OUTPUT)
        etho_draft_refuse(d, "an output gives no value");
    etho_open_up_lines(d, edit->part);
    if (!is_stopped(d)) adapt_types(d, edit);
    if (is_stopped(d)) return;

    const block_source *source = block_now(d, edit->part, edit->source),
                       *target = block_now(d, edit->part, edit->block);
    const char *text = source->shown.name ? source->shown.name : source->shown.label;
    if (source->is_nested) {
        target = share(d, edit->part, source, target, &text);
    } else if (can_be_taken_in(d, source, target)) {
        text = etho_block_text(d->memory, text_of(d), source);
        etho_note_removal(d, source->shown.line);
    }
    if (!target) {
        etho_draft_refuse(d, "this wire cannot be made");
        return;
    }
    etho_note_kept_source(d, edit->part, target, edit->index);
    write_operand(d, edit->part, target, edit->index, text);
}
