/* Numbers the marks of a traced program, each before those inside it, and describes them for the debugger. */
#include "base/source.h"
#include "lower/tracing.h"
#include "program/outline.h"

enum { LONGEST_TEXT = 160 };

static bool is_blank(char character) { return (unsigned char)character <= ' '; }

static const char *on_one_line(lowering *l, source_piece piece) {
    char line[LONGEST_TEXT + 8];
    size_t length = 0, i = 0;
    for (; i < piece.length && (length < LONGEST_TEXT || continues_character(piece.text[i])); i++) {
        if (!is_blank(piece.text[i]))
            line[length++] = piece.text[i];
        else if (length && line[length - 1] != ' ')
            line[length++] = ' ';
    }
    for (int dots = 0; i < piece.length && dots < 3; dots++) line[length++] = '.';
    while (length && line[length - 1] == ' ') length--;
    return etho_arena_text(&l->program->memory, line, length);
}

/* Returns the point that is the parent of what lies inside. */
static uint32_t add_point(lowering *l, trace_mark *mark, uint32_t parent) {
    if (!mark || mark->point) return mark ? mark->point : parent;
    trace_point added = {.described = {.sort = mark->sort,
                                       .parent = parent - 1,
                                       .owner = l->owner->sort == OWNER_WORLD ? "world" : l->owner->name,
                                       .file = mark->start.file,
                                       .line = mark->start.line,
                                       .column = mark->start.column,
                                       .end_line = mark->end.line,
                                       .end_column = mark->end.column,
                                       .text = on_one_line(l, mark->text),
                                       .form = mark->form,
                                       .name = on_one_line(l, mark->name)}};
    added.payer = (uint32_t)l->tracing->points.count + 1;
    if (mark->sort == ETHO_POINT_VALUE) added.payer = payer_of(l, parent);
    if (!ARENA_PUSH(&l->program->memory, l->tracing->points, added)) return parent;
    return mark->point = (uint32_t)l->tracing->points.count;
}

static void number_value(lowering *l, const expr *of, uint32_t parent) {
    if (!of) return;
    for (trace_mark *mark = of->mark; mark; mark = mark->inner) {
        if (mark->point) return;
        parent = add_point(l, mark, parent);
    }
    for (uint32_t i = 0; i < of->count; i++) number_value(l, of->operands[i], parent);
}

static void number_test(lowering *l, const expr *of, uint32_t parent) {
    if (of && of->mark) of->mark->decides = true;
    number_value(l, of, parent);
}

/* Numbers the lines of one state, or the machine's own, from `index` on, and returns the index after them. */
static uint32_t number_lines(lowering *l, const node *machine, uint32_t index, int32_t from, uint32_t parent) {
    for (; index < machine->transition_count && machine->transitions[index].from == from; index++) {
        const transition *line = &machine->transitions[index];
        if (line->mark) line->mark->epoch = UINT32_MAX; /* It is tested on later ticks too. */
        number_test(l, line->test, add_point(l, line->mark, parent));
    }
    return index;
}

static void number_node(lowering *l, node *of, uint32_t parent) {
    uint32_t own = add_point(l, of->mark, parent);
    if (own && form_forks(of->form)) l->tracing->points.items[own - 1].forks = true;
    (of->child_count ? number_test : number_value)(l, of->value, own);
    number_value(l, of->limit, own);
    for (uint32_t i = 0; i < of->argument_count; i++) number_value(l, of->arguments[i].value, own);
    uint32_t line = number_lines(l, of, 0, FROM_ANY, own);
    for (uint32_t i = 0; i < of->child_count; i++) {
        uint32_t child = add_point(l, of->children[i]->mark, own);
        if (of->heads) number_test(l, of->heads[i].test, child);
        line = number_lines(l, of, line, (int32_t)i, child);
        number_node(l, of->children[i], own);
    }
}

void etho_number_points(lowering *l, node *member) {
    if (l->tracing) number_node(l, member, 0);
}
