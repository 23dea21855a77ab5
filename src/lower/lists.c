/* Lists: a length and items in consecutive columns. */
#include "lower/lowering.h"

/* Up to this many words, a copy of every column beats a service that goes row by row. */
enum { SHORT_LIST_WORDS = 33 };

operand etho_list_length(lowering *l, const value *list) { return column(&l->b, list->list, 0); }

static value item_at(lowering *l, const value *list, uint32_t index) {
    home at = {list->list.owner, list->list.word + 1 + index * sort_words(list->type.sort)};
    return etho_value_at(l, item_type(list->type), at);
}

static site list_site(lowering *l, service which, const value *operands, uint32_t count) {
    site_argument *arguments = etho_new_arguments(l, count);
    for (uint32_t i = 0; arguments && i < count; i++)
        arguments[i] = (site_argument){.type = operands[i].type, .at = etho_value_place(l, &operands[i])};
    return (site){.service = which, .arguments = arguments, .argument_count = arguments ? count : 0};
}

value etho_lower_list(lowering *l, const expr *of) {
    value list =
        etho_new_value(l, (value_type){of->type.sort, MAX(of->count, 1), of->type.enumeration, of->type.owner});
    etho_emit_move(&l->b, etho_list_length(l, &list), constant(of->count));
    for (uint32_t i = 0; i < of->count; i++) {
        uint32_t top = l->b.scratch_top;
        value item = item_at(l, &list, i);
        etho_store(l, &item, etho_lower_value(l, of->operands[i]));
        l->b.scratch_top = top;
    }
    return list;
}

/* A list with less room than its type says serves as it is: whatever reads it stops at its length. */
value etho_convert_list(lowering *l, value list, value_type to, source_place source) {
    if (list.type.capacity <= to.capacity) return list;
    operand fits = etho_compute(&l->b, OP_LESS_I, etho_list_length(l, &list), constant(to.capacity + 1));
    etho_fault_unless(l, fits, source, "the list is too long to fit");
    list.type.capacity = to.capacity;
    return list;
}

void etho_check_index(lowering *l, const value *list, operand index, source_place source) {
    /* Only the right operand can be a constant. For OP_BELOW, a negative index is a huge one. */
    op test = is_constant(index) && index.bits <= INT32_MAX ? OP_LESS_I : OP_BELOW;
    etho_fault_unless(l, etho_compute(&l->b, test, index, etho_list_length(l, list)), source,
                      "the index is outside the list");
}

static bool is_known_index(const value *list, operand index) {
    return is_constant(index) && index.bits < list->type.capacity;
}

value etho_list_item(lowering *l, const value *list, operand index) {
    if (is_known_index(list, index)) return item_at(l, list, index.bits);
    site get = list_site(l, SERVE_LIST_GET, (value[]){*list, word_value(ETHO_INT, index)}, 2);
    return etho_serve_value(l, &get, item_type(list->type), false);
}

void etho_set_item(lowering *l, const value *list, operand index, value item) {
    if (is_known_index(list, index)) {
        value target = item_at(l, list, index.bits);
        etho_store(l, &target, item);
        return;
    }
    site set = list_site(l, SERVE_LIST_SET, (value[]){*list, word_value(ETHO_INT, index), item}, 3);
    etho_emit_site(&l->b, &set);
}

void etho_remove_item(lowering *l, const value *list, operand index) {
    /* The index may be an item of this very list. */
    value operands[] = {*list, word_value(ETHO_INT, etho_steadied(&l->b, index))};
    site remove = list_site(l, SERVE_LIST_REMOVE, operands, 2);
    etho_emit_site(&l->b, &remove);
}

void etho_copy_list(lowering *l, home to, const value *list) {
    if (to.owner == list->list.owner && to.word == list->list.word) return;
    if (type_words(list->type) <= SHORT_LIST_WORDS) {
        for (uint32_t i = 0; i < type_words(list->type); i++)
            etho_emit_move(&l->b, column(&l->b, to, i), column(&l->b, list->list, i));
        return;
    }
    site copy = list_site(l, SERVE_LIST_COPY, list, 1);
    copy.result = etho_place_of(&l->b, to);
    etho_emit_site(&l->b, &copy);
}

operand etho_lists_equal(lowering *l, const value *left, const value *right) {
    builder *b = &l->b;
    label round = etho_new_label(b), same = etho_new_label(b), done = etho_new_label(b);
    operand equal = etho_new_temp(b), index = etho_new_temp(b);
    etho_emit_move(b, equal, constant(0));
    etho_emit_move(b, index, etho_list_length(l, left));
    jump_unless(b, OP_EQUAL_I, index, etho_list_length(l, right), done);
    etho_bind_label(b, round);
    jump_if(b, OP_EQUAL_I, index, constant(0), same);
    update(b, index, OP_SUBTRACT_I, constant(1));
    value mine = etho_list_item(l, left, index), theirs = etho_list_item(l, right, index);
    etho_emit_branch_on(b, etho_values_equal(l, &mine, &theirs), round, done);
    etho_close_loop(b, round);
    etho_bind_label(b, same);
    etho_emit_move(b, equal, constant(1));
    etho_bind_label(b, done);
    return equal;
}
