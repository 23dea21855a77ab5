#include "editing/structure_json.h"

/* Takes over both. */
static json_t *appended(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0) return array;
    json_decref(array);
    return NULL;
}

static json_int_t units(etho_text_positions *text, uint32_t byte) {
    return (json_int_t)etho_units_from_bytes(text, byte);
}

static json_t *json_of_property(const etho_property *of) {
    static const char *const sorts[] = {"value",     "argument", "place", "duration", "name",
                                        "reference", "type",     "word",  "list"};
    return json_pack("{sssssoss*ss*sbsf}", "name", of->name, "sort", sorts[of->sort], "text", etho_json_text(of->text),
                     "type", of->type, "initial", of->initial, "isOptional", of->is_optional, "seconds", of->seconds);
}

static json_t *json_of_slot(const etho_slot *of, etho_text_positions *text) {
    json_t *ids = json_array();
    for (uint32_t i = 0; i < of->part_count; i++) ids = appended(ids, json_integer(of->parts[i].id));
    return json_pack("{sssbsIso}", "name", of->name, "isWritten", of->is_written, "from", units(text, of->start),
                     "parts", ids);
}

static json_t *json_of_port(const etho_block_port *of, etho_text_positions *text) {
    json_int_t from = units(text, of->at.start);
    return json_pack("{sssososs*ss*sbsIsI}", "name", of->name, "source",
                     of->from == ETHO_NO_BLOCK ? json_null() : json_integer(of->from), "text", etho_json_text(of->text),
                     "type", of->type, "initial", of->initial, "takesWire", of->takes_wire, "from", from, "to",
                     units(text, of->at.end));
}

static json_t *json_of_block(const etho_block *of, etho_text_positions *text) {
    static const char *const sorts[] = {"input", "operation", "output"};
    json_int_t from = units(text, of->at.start);
    json_t *ports = json_array();
    for (uint32_t i = 0; i < of->port_count; i++) ports = appended(ports, json_of_port(&of->ports[i], text));
    return json_pack("{ssssss*ss*sbsbsbsisosIsI}", "sort", sorts[of->sort], "label", of->label, "name", of->name,
                     "type", of->type, "isDelayed", of->is_delayed, "takesMore", of->takes_more, "callsDeclared",
                     of->calls_declared, "line", (int)of->line->id, "ports", ports, "from", from, "to",
                     units(text, of->at.end));
}

static json_t *json_of_part(const etho_part *of, etho_text_positions *text) {
    json_int_t from = units(text, of->at.start);
    json_t *properties = json_array(), *slots = json_array(), *blocks = json_array();
    for (uint32_t i = 0; i < of->property_count; i++)
        properties = appended(properties, json_of_property(&of->properties[i]));
    for (uint32_t i = 0; i < of->slot_count; i++) slots = appended(slots, json_of_slot(&of->slots[i], text));
    for (uint32_t i = 0; i < of->block_count; i++) blocks = appended(blocks, json_of_block(&of->blocks[i], text));
    return json_pack("{sssoss*ss*sIsIsososo}", "kind", of->kind, "label", etho_json_text(of->label), "name", of->name,
                     "comment", of->comment, "from", from, "to", units(text, of->at.end), "properties", properties,
                     "slots", slots, "blocks", blocks);
}

json_t *etho_json_parts(const etho_structure *structure, etho_text_positions *text) {
    json_t *parts = json_array();
    for (uint32_t id = 0; parts && etho_structure_part(structure, id); id++)
        parts = appended(parts, json_of_part(etho_structure_part(structure, id), text));
    return parts;
}

json_t *etho_json_offers(const etho_offer *offers, size_t count) {
    json_t *all = json_array();
    for (size_t i = 0; i < count; i++) {
        const etho_offer *each = &offers[i];
        all = appended(all, json_pack("{sssososssssbs{ss*ss*ss*}}", "name", each->name, "category",
                                      etho_json_text(each->category), "description", etho_json_text(each->description),
                                      "slot", each->slot, "text", each->text, "wraps", each->wraps, "extras",
                                      "declaration", each->extras.declaration, "member", each->extras.member,
                                      "behaviour", each->extras.behaviour));
    }
    return all;
}

json_t *etho_json_choices(const etho_choice *choices, size_t count) {
    static const char *const sorts[] = {"variable", "value", "kind", "behaviour", "event", "field"};
    json_t *all = json_array();
    for (size_t i = 0; i < count; i++)
        all = appended(all, json_pack("{ssssssss}", "sort", sorts[choices[i].sort], "name", choices[i].name, "type",
                                      choices[i].type, "description", choices[i].description));
    return all;
}

json_t *etho_json_change(const etho_change *change, etho_text_positions *old) {
    json_t *edits = json_array();
    for (uint32_t i = 0; i < change->replacement_count; i++) {
        const etho_replacement *each = &change->replacements[i];
        json_int_t from = units(old, each->start);
        edits = appended(edits, json_pack("{sIsIss}", "from", from, "to", units(old, each->end), "insert", each->text));
    }
    etho_text_positions changed = {change->text, change->length, 0, 0};
    return json_pack("{sososI}", "refusal", etho_json_text(change->refusal), "edits", edits, "focus",
                     units(&changed, change->focus));
}
