/* Moves values between cells, and to and from services. */
#include "lower/lowering.h"

value etho_value_at(lowering *l, value_type type, home at) {
    value made = {.type = type, .list = at};
    if (!type.capacity)
        for (uint32_t i = 0; i < sort_words(type.sort); i++) made.parts[i] = column(&l->b, at, i);
    return made;
}

value etho_new_value(lowering *l, value_type type) {
    if (type.capacity) return etho_value_at(l, type, etho_take_scratch(&l->b, type_words(type)));
    value made = {.type = type};
    for (uint32_t i = 0; i < sort_words(type.sort); i++) made.parts[i] = etho_new_temp(&l->b);
    return made;
}

void etho_store(lowering *l, const value *target, value source) {
    if (target->type.capacity) {
        etho_copy_list(l, target->list, &source);
        return;
    }
    uint32_t words = sort_words(target->type.sort);
    /* As in v = vec2(v.y, v.x). */
    for (uint32_t i = 1; i < words; i++)
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (source.parts[i].cell == target->parts[earlier].cell)
                source.parts[i] = etho_steadied(&l->b, source.parts[i]);
    for (uint32_t i = 0; i < words; i++) etho_emit_move(&l->b, target->parts[i], source.parts[i]);
}

static bool lies_in_columns(const builder *b, const value *of) {
    for (uint32_t i = 0; i < sort_words(of->type.sort); i++) {
        if (!of->parts[i].cell) return false;
        const cell *first = &b->cells.items[of->parts[0].cell], *part = &b->cells.items[of->parts[i].cell];
        if (part->sort != CELL_COLUMN || part->at.space != first->at.space || part->at.word != first->at.word + i)
            return false;
    }
    return true;
}

place etho_value_place(lowering *l, const value *of) {
    if (of->type.capacity) return etho_place_of(&l->b, of->list);
    if (lies_in_columns(&l->b, of)) return l->b.cells.items[of->parts[0].cell].at;
    value copy = etho_value_at(l, of->type, etho_take_scratch(&l->b, type_words(of->type)));
    etho_store(l, &copy, *of);
    return etho_place_of(&l->b, copy.list);
}

site_argument *etho_new_arguments(lowering *l, size_t count) {
    return ARENA_NEW(&l->program->memory, site_argument, count);
}

site_argument etho_argument_of(lowering *l, value of, value_type type) {
    if (of.type.capacity == type.capacity) return (site_argument){.type = type, .at = etho_value_place(l, &of)};
    value roomy = etho_new_value(l, type);
    etho_store(l, &roomy, of);
    return (site_argument){.type = type, .at = etho_value_place(l, &roomy)};
}

value etho_serve_value(lowering *l, site *request, value_type type, bool can_fault) {
    home result = etho_take_scratch(&l->b, type_words(type)), ok = etho_take_scratch(&l->b, can_fault);
    request->result = etho_place_of(&l->b, result);
    request->ok = etho_place_of(&l->b, ok);
    etho_emit_site(&l->b, request);
    if (can_fault) etho_leave_unless(l, column(&l->b, ok, 0));
    return etho_value_at(l, type, result);
}

value etho_live_reference(lowering *l, const value *of) {
    site_argument *argument = is_constant(of->parts[0]) ? NULL : etho_new_arguments(l, 1);
    if (!argument) return *of;
    *argument = (site_argument){.type = of->type, .at = etho_value_place(l, of)};
    return etho_serve_value(l, &(site){.service = SERVE_LIVE, .arguments = argument, .argument_count = 1}, of->type,
                            false);
}
