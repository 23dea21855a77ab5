/* Putting a part together. */
#include <string.h>

#include "edit/structure.h"

static const char *comment_above(etho_structure *in, uint32_t at) {
    const document *text = &in->text;
    uint32_t from = etho_comments_above(text, at);
    char *comment = from < at ? etho_arena_take(&in->memory, at - from) : NULL;
    for (char *end = comment; comment && from < at;) {
        if (end > comment) *end++ = '\n';
        from = etho_skip_blanks(text, from + (uint32_t)strspn(text->bytes + from, "#"));
        while (!is_line_end(text->bytes[from])) *end++ = text->bytes[from++];
        from += (uint32_t)strspn(text->bytes + from, " \t\r\n");
    }
    return comment;
}

part_source *etho_start_part(etho_structure *in, etho_part *shown, const char *kind, range at) {
    part_source *part = ARENA_NEW(&in->memory, part_source, 1);
    if (!part || !ARENA_PUSH(&in->memory, in->parts, part)) return NULL;
    *part = (part_source){.shown = shown, .header_end = at.start};
    shown->id = (uint32_t)in->parts.count - 1;
    shown->kind = kind;
    shown->at = etho_stretch_of(&in->text, at);
    shown->comment = comment_above(in, at.start);
    return part;
}

static const char *label_of(etho_structure *in, const part_source *part) {
    range header = range_within(part->shown->at);
    for (size_t i = 0; i < part->slots.count; i++) {
        const slot_source *slot = &part->slots.items[i];
        if (slot->form == SLOT_FILE) return in->text.sources.items[0]->path;
        if (slot->form == SLOT_CHAIN) return "if";
        if (slot->form == SLOT_BRACES && slot->shown.is_written) header.end = MIN(header.end, slot->inside.start - 1);
    }
    return header.end > header.start ? etho_one_line(&in->memory, &in->text, header) : part->shown->kind;
}

void etho_finish_part(etho_structure *in, part_source *part) {
    etho_property *properties = ARENA_NEW(&in->memory, etho_property, part->settings.count);
    etho_slot *slots = ARENA_NEW(&in->memory, etho_slot, part->slots.count);
    if (in->memory.failed) return;
    for (size_t i = 0; i < part->settings.count; i++) properties[i] = part->settings.items[i].shown;
    for (uint32_t i = 0; i < part->slots.count; i++) {
        slots[i] = part->slots.items[i].shown;
        for (uint32_t k = 0; k < slots[i].part_count; k++) {
            part_source *child = source_of(in, &slots[i].parts[k]);
            child->shown->parent = part->shown;
            child->slot_number = i;
            child->index = k;
        }
    }
    etho_part *shown = part->shown;
    shown->label = label_of(in, part);
    shown->properties = properties;
    shown->property_count = (uint32_t)part->settings.count;
    shown->slots = slots;
    shown->slot_count = (uint32_t)part->slots.count;
}

setting etho_make_setting(etho_structure *in, const char *name, etho_property_sort sort, range at) {
    const char *text = at.end > at.start ? etho_text_in(&in->memory, &in->text, at) : NULL;
    return (setting){
        .shown = {.name = name, .sort = sort, .text = text, .seconds = -1, .at = etho_stretch_of(&in->text, at)}};
}

setting etho_value_setting(etho_structure *in, const char *name, const ast_expr *value) {
    setting made =
        etho_make_setting(in, name, ETHO_PROPERTY_VALUE, value ? range_of(&in->text, value->at) : range_at(0));
    made.value = value;
    made.shown.type = value ? etho_type_at(in, range_within(made.shown.at)) : NULL;
    return made;
}

setting etho_optional_setting(const etho_structure *in, setting of, uint32_t anchor, const char *before,
                              const char *after) {
    of.shown.is_optional = true;
    of.clause = (clause){range_at(anchor), before, after};
    if (!of.shown.text)
        of.shown.at = etho_stretch_of(&in->text, of.clause.at);
    else
        of.clause.at.end =
            *after ? etho_next_mark(&in->text, of.shown.at.end, after[strlen(after) - 1]) + 1 : of.shown.at.end;
    return of;
}

void etho_add_setting(etho_structure *in, part_source *to, setting added) {
    to->header_end = MAX(to->header_end, MAX(added.shown.at.end, added.clause.at.end));
    (void)ARENA_PUSH(&in->memory, to->settings, added);
}

const setting *etho_find_setting(const part_source *in, const char *name) {
    for (size_t i = 0; i < in->settings.count; i++) {
        if (same_text(in->settings.items[i].shown.name, name)) return &in->settings.items[i];
    }
    return NULL;
}

etho_part *etho_add_slot(etho_structure *in, part_source *to, slot_source slot) {
    etho_part *parts = ARENA_NEW(&in->memory, etho_part, slot.shown.part_count);
    slot.shown.parts = parts;
    slot.shown.start = slot.inside.start - (slot.shown.is_written && slot.form != SLOT_FILE && slot.form != SLOT_CHAIN);
    return parts && ARENA_PUSH(&in->memory, to->slots, slot) ? parts : NULL;
}
