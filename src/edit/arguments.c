/* The arguments of a call, matched with the parameters of what it calls. */
#include "edit/structure.h"

uint32_t etho_add_arguments(etho_structure *in, setting_list *to, const char *callee, const ast_argument *first,
                            uint32_t name_end) {
    (void)callee;
    const document *text = &in->text;
    uint32_t open = etho_skip_blanks(text, name_end), end = open + 1;
    if (text->bytes[open] != '(') return name_end;
    size_t number = 0;
    for (const ast_argument *each = first; each; each = each->next) {
        setting made = etho_value_setting(
            in, each->name.text ? each->name.text : etho_number_text(&in->memory, ++number), each->value);
        made.shown.sort = ETHO_PROPERTY_ARGUMENT;
        end = made.shown.at.end;
        (void)ARENA_PUSH(&in->memory, *to, made);
    }
    return etho_next_mark(text, end, ')') + 1;
}
