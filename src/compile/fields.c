/* Fields: their declarations, reads and changes. */
#include <math.h>

#include "base/float_bits.h"
#include "compile/origin.h"
#include "compile/statement.h"

void etho_describe_fields(compiler *c) {
    arena *memory = &c->program->memory;
    const symbol_table *table = &c->symbols->table;
    space_plan *plan = &c->program->space;
    uint32_t count = 0;
    for (size_t i = 0; i < table->all.count; i++) count += table->all.items[i]->sort == SYMBOL_FIELD;
    enumeration *names = ARENA_NEW(memory, enumeration, 1);
    const char **members = ARENA_NEW(memory, const char *, count + 1);
    plan->fields = ARENA_NEW(memory, field, count);
    if (!names || !members || !plan->fields) return;
    *names = (enumeration){"field", members, count + 1};
    members[0] = "none";
    c->symbols->field_type = (value_type){.sort = ETHO_ENUM, .enumeration = names};
    for (size_t i = 0; i < table->all.count; i++) {
        symbol *declared = table->all.items[i];
        if (declared->sort != SYMBOL_FIELD) continue;
        field *made = declared->field = &plan->fields[plan->field_count];
        made->index = plan->field_count++;
        members[plan->field_count] = etho_arena_text(memory, declared->name, strlen(declared->name));
        made->variable = (variable){.name = members[plan->field_count], .owner = c->program->world, .field = made};
    }
}

static bool has_items(const compiler *c, value_type type) {
    return type.capacity || etho_same_type(type, c->symbols->field_type);
}

/* A namesake that has no items does not hide the field, so `food += food[pos]` reads one and changes the other. */
const symbol *etho_named_field(compiler *c, const ast_expr *written) {
    bool is_bare = written->kind == AST_NAME;
    if (!is_bare && (written->kind != AST_MEMBER || !etho_is_word(c, written->left, "world"))) return NULL;
    const char *name = written->name.text;
    const local_name *bound = is_bare ? etho_find_local(c, name) : NULL;
    const symbol *held = etho_find_member(c, is_bare ? c->in.scope : c->symbols->world, name, SYMBOL_VARIABLE, NULL);
    bool is_hidden = bound ? !bound->value || has_items(c, bound->value->type) : held && has_items(c, held->type);
    const symbol *named =
        is_hidden || etho_is_shadowed(c, written->name) ? NULL : etho_find_global(c->in.home, name, SYMBOL_FIELD);
    note_symbol(c, written->name, named);
    return named;
}

static const field *resolved(compiler *c, const symbol *of, span at) {
    return of && etho_require(c, (symbol *)of, at) ? of->field : NULL;
}

static const field *expect_field(compiler *c, ast_name name) {
    return resolved(c, etho_expect_global(c, name, SYMBOL_FIELD, "field"), name.at);
}

const expr *etho_field_value(compiler *c, const symbol *of) {
    return etho_word_constant(c, c->symbols->field_type, 1 + of->field->index);
}

static bool starts_from(const ast_decl *declaration, const char *function_name) {
    const ast_expr *value = declaration->value;
    return value && value->kind == AST_CALL && same_text(value->name.text, function_name);
}

static bool read_sources(compiler *c, const ast_expr *call, field *into) {
    const ast_expr *given[2] = {0};
    const field **sources[] = {&into->goals, &into->walls};
    etho_read_options(c, call->arguments, "distance_to", (const char *[]){"goals", "avoiding", NULL}, given);
    if (!given[0]) return COMPLAIN(c, call->at, "write this as distance_to(goals, avoiding: walls)");
    bool sound = true;
    into->cell_size = INFINITY;
    for (size_t i = 0; i < COUNT_OF(given) && given[i]; i++) {
        bool is_name = given[i]->kind == AST_NAME || etho_named_field(c, given[i]) ||
                       (given[i]->kind == AST_MEMBER && etho_is_shadowed(c, given[i]->name));
        *sources[i] =
            is_name ? expect_field(c, given[i]->name) : COMPLAIN(c, given[i]->at, "this must be the name of a field");
        if (*sources[i] && (*sources[i])->goals)
            *sources[i] = COMPLAIN(c, given[i]->at, "this cannot be a distance field itself");
        if (*sources[i]) into->cell_size = MIN(into->cell_size, (*sources[i])->cell_size);
        sound &= *sources[i] != NULL;
    }
    return sound;
}

/* A cell size such as 0.1 is not exact, and must not leave a sliver at the edge. */
static double cells_along(float length, float cell_size) {
    return MAX(ceil((double)length / cell_size * (1 - 2e-7)), 1);
}

static bool measure_field(compiler *c, const ast_decl *written, field *into) {
    value_type real = plain_type(ETHO_FLOAT);
    if (written->measure) {
        const expr *size = etho_constant(c, written->measure, &real, "a cell's size");
        if (!size) return false;
        into->cell_size = float_from_bits(size->words[0]);
        if (!(into->cell_size > 0 && into->cell_size < INFINITY))
            return COMPLAIN(c, written->measure->at, "a cell's size must be above 0, and finite");
    }
    if (!etho_require_size(c, written->name.at)) return false;
    etho_extent extent = c->program->space.extent;
    if (extent.width == 0 && etho_is_lost(c, "size")) return false;
    if (extent.width == 0)
        return COMPLAIN(c, written->name.at, "a field covers the world, so the world needs a 'size W, H'");
    double columns = cells_along(extent.width, into->cell_size), rows = cells_along(extent.height, into->cell_size);
    if (columns * rows > MAX_FIELD_CELLS)
        return COMPLAIN(c, written->name.at, "'%s' passes the limit of %d cells; make them larger, as in 'cell 4'",
                        written->name.text, MAX_FIELD_CELLS);
    into->columns = (uint32_t)columns;
    into->rows = (uint32_t)rows;
    return true;
}

/* From 0 to 255. What is transparent counts as black. */
static uint32_t brightness(const uint8_t *pixel) {
    return ((299u * pixel[0] + 587u * pixel[1] + 114u * pixel[2]) * pixel[3] + 127500) / 255000;
}

static size_t pixel_at(uint32_t cell, uint32_t cells, uint32_t pixels) {
    return (size_t)((2 * (uint64_t)cell + 1) * pixels / (2 * (uint64_t)cells));
}

static bool read_image(compiler *c, const ast_expr *call, field *into) {
    const ast_argument *file = call->arguments;
    if (!file || file->next || file->value->kind != AST_TEXT)
        return COMPLAIN(c, call->at, "write this as image(\"file.png\")");
    const etho_images *images = &c->def->images;
    const char *path = etho_path_beside(c, call->at, file->value->name.text);
    etho_image image = {0};
    if (!images->read) return COMPLAIN(c, call->at, "this host reads no images");
    if (!path || !images->read(images->context, path, &image) || !image.width || !image.height || !image.pixels)
        return COMPLAIN(c, file->value->at, "the image '%s' does not exist or cannot be read", file->value->name.text);
    uint32_t *next = ARENA_NEW(&c->program->memory, uint32_t, field_cells(into));
    etho_origin_add_image(c->program, path, &image);
    into->image = next;
    for (uint32_t y = 0; next && y < into->rows; y++) {
        const uint8_t *line = image.pixels + 4 * pixel_at(y, into->rows, image.height) * image.width;
        for (uint32_t x = 0; x < into->columns; x++) {
            uint32_t level = brightness(line + 4 * pixel_at(x, into->columns, image.width));
            *next++ = into->variable.type.sort == ETHO_INT ? level : float_bits((float)level / 255);
        }
    }
    return next;
}

bool etho_resolve_field(compiler *c, symbol *of) {
    const ast_decl *written = of->declaration;
    field *made = of->field;
    value_type type = made->variable.type = written->type ? etho_type(c, written->type) : plain_type(ETHO_FLOAT);
    bool is_distance = starts_from(written, "distance_to");
    if (!type.sort) return false;
    if (!is_sort(type, ETHO_FLOAT) && (is_distance || !is_sort(type, ETHO_INT)))
        return COMPLAIN(c, written->type->at,
                        is_distance ? "a distance field holds floats" : "a field holds floats or ints");
    made->cell_size = 1;
    if ((is_distance && !read_sources(c, written->value, made)) || !measure_field(c, written, made)) return false;
    return !starts_from(written, "image") || read_image(c, written->value, made);
}

const expr *etho_read_field(compiler *c, field_reading reading, const ast_expr *which, const expr **values,
                            uint32_t count) {
    static const etho_sort sorts[] = {ETHO_FLOAT, ETHO_FLOAT, ETHO_VEC2, ETHO_BOOL};
    if (c->in.constant)
        return COMPLAIN(c, which->at, "%s must be constant, but a field's cells are not", c->in.constant);
    const symbol *named = reading == READING_CELL ? etho_named_field(c, which) : NULL;
    const field *known = resolved(c, named, which->at);
    if (named && !known) return NULL;
    expr *read = etho_make(c, EXPR_FIELD, known ? known->variable.type : plain_type(sorts[reading]), count, values);
    if (read) read->number = reading;
    return read;
}

static const field *changeable(compiler *c, const field *of, span at) {
    if (!of || !of->goals) return of;
    return COMPLAIN(c, at, "'%s' is a distance field, which follows '%s' and cannot be changed", of->variable.name,
                    of->goals->variable.name);
}

static const expr *name_of(compiler *c, const field *of) {
    return etho_word_constant(c, c->symbols->field_type, 1 + of->index);
}

bool etho_aim_at_cell(compiler *c, const ast_expr *written, node *into) {
    const symbol *named = written->kind == AST_INDEX ? etho_named_field(c, written->left) : NULL;
    if (!named) return false;
    const field *aimed = changeable(c, resolved(c, named, written->at), written->at);
    const expr *point = etho_expect_sort(c, written->right, ETHO_VEC2);
    if (!aimed) return true;
    into->aim = AIM_WORLD;
    into->variable = &aimed->variable;
    into->target = etho_make(c, EXPR_CELL, plain_type(ETHO_INT), 2, (const expr *[]){name_of(c, aimed), point});
    return true;
}

/* `where` keeps the old value elsewhere. */
static const expr *only_where(compiler *c, const ast_expr *condition, const node *of, const expr *value) {
    const expr *test = etho_expect_sort(c, condition, ETHO_BOOL);
    const expr *cell[] = {name_of(c, of->variable->field), etho_read_local(c, of->local)};
    const expr *old = etho_make(c, EXPR_FIELD, of->variable->type, 2, cell);
    return etho_make(c, EXPR_IF, of->variable->type, 3, (const expr *[]){test, value, old});
}

static void build_fill(compiler *c, const field *filled, const ast_expr *value, const ast_expr *condition, node *into) {
    local_name *outer_locals = c->in.locals;
    into->local = etho_declare_local(c, "here", plain_type(ETHO_VEC2));
    if (!into->local) return;
    into->variable = &filled->variable;
    into->value = etho_expect(c, value, filled->variable.type);
    if (condition) into->value = only_where(c, condition, into, into->value);
    etho_unbind_names(c, outer_locals);
    if (!into->value || etho_can_fill(into->value)) return;
    COMPLAIN(c, value->at,
             "a field is filled by arithmetic, 'random' and reads of fields, from at most %d other numbers; compute "
             "the rest first, with 'let'",
             MAX_BULK_INPUTS);
}

void etho_fill(compiler *c, const ast_stmt *written, node *into) {
    const field *filled = changeable(c, expect_field(c, written->name), written->name.at);
    if (c->owner && c->owner != c->program->world)
        COMPLAIN(c, written->at, "only the world can 'fill'; an agent changes one cell, as in %s[pos] = 1",
                 written->name.text);
    else if (filled)
        build_fill(c, filled, written->value, written->limit, into);
}

node *etho_starting_fill(compiler *c, const ast_decl *declaration) {
    const symbol *declared = etho_find_global(c->symbols, declaration->name.text, SYMBOL_FIELD);
    if (!declared || declared->state != RESOLVED || !declaration->value || declared->field->goals ||
        declared->field->image)
        return NULL;
    node *start = etho_new_node(c, NODE_FILL, c->in.key);
    if (start) build_fill(c, declared->field, declaration->value, NULL, start);
    return start;
}
