/* `on draw`, and the `draw` statement. */
#include "compile/statement.h"
#include "etho/draw.h"

enum { MAX_PARTS = 8, DRAW_TEXT = DRAW_WORDS };

typedef struct figure_part {
    const char *name;
    uint32_t word;
    etho_sort sort;
} figure_part;

#define PART_AT \
    { "at", DRAW_AT, ETHO_VEC2 }
#define PART_ANGLE \
    { "angle", DRAW_ANGLE, ETHO_FLOAT }
#define PART_SIZE \
    { "size", DRAW_SIZE, ETHO_VEC2 }
#define PART_WIDTH \
    { "width", DRAW_WIDTH, ETHO_FLOAT }
#define PAINT \
    {"colour", DRAW_COLOUR, ETHO_VEC3}, {"alpha", DRAW_ALPHA, ETHO_FLOAT}, { "color", DRAW_COLOUR, ETHO_VEC3 }

static const struct figure {
    const char *name;
    uint32_t required;
    figure_part parts[MAX_PARTS];
} figures[] = {
    [ETHO_DRAW_CIRCLE] = {"circle", 2, {PART_AT, {"radius", DRAW_RADIUS, ETHO_FLOAT}, PART_WIDTH, PAINT}},
    [ETHO_DRAW_BOX] = {"box", 2, {PART_AT, PART_SIZE, PART_ANGLE, PART_WIDTH, PAINT}},
    [ETHO_DRAW_LINE] = {"line", 2, {{"from", DRAW_AT, ETHO_VEC2}, {"to", DRAW_TO, ETHO_VEC2}, PART_WIDTH, PAINT}},
    [ETHO_DRAW_TEXT] = {"text", 2, {{"text", DRAW_TEXT, ETHO_TEXT}, PART_AT, {"size", DRAW_HEIGHT, ETHO_FLOAT}, PAINT}},
    [ETHO_DRAW_SPRITE] =
        {"sprite",
         2,
         {{"name", DRAW_TEXT, ETHO_TEXT}, PART_AT, PART_SIZE, {"frame", DRAW_FRAME, ETHO_INT}, PART_ANGLE, PAINT}},
    [ETHO_DRAW_FIELD] =
        {"field",
         1,
         {{"field", DRAW_FIELD, ETHO_ENUM}, {"low", DRAW_LOW, ETHO_FLOAT}, {"high", DRAW_HIGH, ETHO_FLOAT}, PAINT}},
};

static const struct figure *expect_figure(compiler *c, ast_name name) {
    nearest search = etho_nearest_start(name.text);
    for (size_t i = ETHO_DRAW_CIRCLE; i < COUNT_OF(figures); i++) {
        if (same_text(figures[i].name, name.text)) return &figures[i];
        etho_nearest_offer(&search, figures[i].name);
    }
    return etho_complain(c, name.at, etho_nearest_best(&search),
                         "cannot draw '%s'; there are circle, box, line, text, sprite and field", name.text);
}

bool etho_advise_draw(compiler *c, ast_name name) {
    for (size_t i = ETHO_DRAW_CIRCLE; c->in.drawing && i < COUNT_OF(figures); i++) {
        if (!same_text(figures[i].name, name.text)) continue;
        COMPLAIN(c, name.at, "write this as 'draw %s(...)'", name.text);
        return true;
    }
    return false;
}

static void add_part(compiler *c, const figure_part *part, const ast_expr *written, node_argument *arguments,
                     node *into) {
    if (part->word == DRAW_TEXT) {
        etho_log(c, &(ast_stmt){.value = (ast_expr *)written}, into);
        return;
    }
    value_type type = part->word == DRAW_FIELD ? c->symbols->field_type : plain_type(part->sort);
    arguments[into->argument_count++] = (node_argument){.value = etho_expect(c, written, type), .field = part->word};
}

void etho_draw_statement(compiler *c, const ast_stmt *written, node *into) {
    /* A tree is first checked on its own, before it is known who calls it. */
    if (!c->in.drawing && c->nodes != &c->scratch) COMPLAIN(c, written->at, "'draw' belongs in 'on draw'");
    const struct figure *drawn = expect_figure(c, written->name);
    node_argument *arguments = ARENA_NEW(c->nodes, node_argument, MAX_PARTS + 1);
    if (!drawn || !arguments) return;
    const char *names[MAX_PARTS + 1] = {0};
    const ast_expr *given[MAX_PARTS] = {0};
    for (size_t i = 0; i < MAX_PARTS; i++) names[i] = drawn->parts[i].name;
    etho_read_options(c, written->arguments, drawn->name, names, given);
    into->number = (uint32_t)(drawn - figures);
    into->arguments = arguments;
    const expr *layer = etho_word_constant(c, plain_type(ETHO_INT), (uint32_t)c->in.layer);
    arguments[into->argument_count++] = (node_argument){.value = layer, .field = DRAW_LAYER};
    for (uint32_t i = 0; names[i]; i++) {
        if (given[i])
            add_part(c, &drawn->parts[i], given[i], arguments, into);
        else if (i < drawn->required)
            COMPLAIN(c, written->at, "'draw %s' needs a value for '%s'", drawn->name, names[i]);
    }
}

node *etho_draw_handler(compiler *c, const ast_decl *handler, uint64_t key) {
    value_type whole = plain_type(ETHO_INT);
    const expr *layer = handler->value ? etho_constant(c, handler->value, &whole, "a layer") : NULL;
    c->in.layer = layer ? (int32_t)layer->words[0] : 0;
    c->in.drawing = true;
    return etho_instant_block(c, handler->body, "a handler", key);
}

static bool changes_variable(const expr *target) {
    while (target && (target->form == EXPR_PART || target->form == EXPR_ITEM)) target = target->operands[0];
    return target && target->form != EXPR_LOCAL;
}

static const char *why_not_in_drawing(const node *of) {
    switch (of->form) {
    case NODE_ASSIGN:
    case NODE_PUSH:
    case NODE_REMOVE: return changes_variable(of->target) ? "changes a variable" : NULL;
    case NODE_CHANGE:
    case NODE_FILL:
    case NODE_SEND:
    case NODE_SPAWN:
    case NODE_CLONE:
    case NODE_DESTROY:
    case NODE_ATTACH:
    case NODE_DETACH: return "changes the world";
    case NODE_LOG: return "writes a log";
    case NODE_HOST: return "calls the host";
    case NODE_COOLDOWN:
    case NODE_ONCE:
    case NODE_CIRCUIT: return "keeps state";
    case NODE_CHANCE:
    case NODE_CHOOSE:
    case NODE_SHUFFLE_SEQUENCE:
    case NODE_SHUFFLE_FALLBACK: return "is random";
    default: return NULL;
    }
}

void etho_check_drawing(compiler *c, const node *built, span at) {
    const char *reason = why_not_in_drawing(built);
    if (reason) COMPLAIN(c, at, "'on draw' may only read and draw, but this %s", reason);
}
