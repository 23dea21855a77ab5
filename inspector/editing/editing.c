/* The requests of the visual editors. Each names a `file` whose text is among its `sources`. */
#include <string.h>

#include "editing/structure_json.h"

typedef json_t *structure_handler(etho_request *request, etho_structure *structure, etho_text_positions *text);

static json_t *refuse_for(etho_request *request, etho_status status) {
    if (status == ETHO_ERR_LIMIT)
        return etho_refuse(request, "the file is too large for blocks: its structure passes the limit of %d MiB",
                           ETHO_MAX_STRUCTURE_MIB);
    return etho_refuse(request, "%s",
                       status == ETHO_ERR_ARGUMENT ? "that is not in the file" : etho_status_text(status));
}

static json_t *with_structure(etho_request *request, structure_handler *answer) {
    const char *file;
    json_t *sources;
    if (!etho_unpack(request, "{ssso}", "file", &file, "sources", &sources)) return NULL;
    const json_t *source = json_object_get(sources, file);
    if (!json_is_string(source)) return etho_refuse(request, "the text of that file is missing");
    etho_text_positions text = {json_string_value(source), json_string_length(source), 0, 0};
    etho_structure *structure;
    etho_status status =
        etho_structure_read_used(&request->compile, request->main_file, file, text.text, text.length, &structure);
    json_t *reply = status == ETHO_OK ? answer(request, structure, &text) : refuse_for(request, status);
    etho_structure_free(structure);
    return reply;
}

static json_t *answer_structure(etho_request *request, etho_structure *structure, etho_text_positions *text) {
    (void)request;
    return json_pack("{sbso}", "isWhole", etho_structure_is_whole(structure), "parts",
                     etho_json_parts(structure, text));
}

static json_t *answer_offers(etho_request *request, etho_structure *structure, etho_text_positions *text) {
    (void)text;
    int part;
    const etho_offer *offers;
    size_t count;
    if (!etho_unpack(request, "{si}", "part", &part)) return NULL;
    etho_status status = etho_structure_offers(structure, (uint32_t)part, &offers, &count);
    return status == ETHO_OK ? json_pack("{so}", "offers", etho_json_offers(offers, count))
                             : refuse_for(request, status);
}

static json_t *answer_choices(etho_request *request, etho_structure *structure, etho_text_positions *text) {
    (void)text;
    int part;
    const etho_choice *choices;
    size_t count;
    if (!etho_unpack(request, "{si}", "part", &part)) return NULL;
    etho_status status = etho_structure_choices(structure, (uint32_t)part, &choices, &count);
    return status == ETHO_OK ? json_pack("{so}", "choices", etho_json_choices(choices, count))
                             : refuse_for(request, status);
}

static json_t *answer_copy(etho_request *request, etho_structure *structure, etho_text_positions *text) {
    (void)text;
    int part, block = -1;
    const char *copy;
    if (!etho_unpack(request, "{sis?i}", "part", &part, "block", &block)) return NULL;
    etho_status status = etho_structure_copy(structure, (uint32_t)part, (uint32_t)block, &copy);
    return status == ETHO_OK ? json_pack("{ss}", "text", copy) : refuse_for(request, status);
}

static bool read_edit(etho_request *request, etho_edit *edit) {
    static const char *const actions[] = {"insert",     "delete",      "move",       "wrap",     "unwrap",
                                          "set",        "connect",     "disconnect", "set port", "delete block",
                                          "name block", "delay block", NULL};
    const char *action;
    int part, block = 0, index = 0, source = 0, allows_errors = false;
    *edit = (etho_edit){0};
    if (!etho_unpack(request, "{sssis?is?is?is?ss?ss?bs?{s?ss?ss?s}}", "action", &action, "part", &part, "block",
                     &block, "index", &index, "source", &source, "name", &edit->name, "text", &edit->text,
                     "allowsErrors", &allows_errors, "extras", "declaration", &edit->extras.declaration, "member",
                     &edit->extras.member, "behaviour", &edit->extras.behaviour))
        return false;
    size_t which = 0;
    while (actions[which] && strcmp(actions[which], action) != 0) which++;
    *edit = (etho_edit){(etho_edit_action)which,
                        (uint32_t)part,
                        (uint32_t)block,
                        (uint32_t)index,
                        (uint32_t)source,
                        edit->name,
                        edit->text,
                        edit->extras,
                        allows_errors};
    return true;
}

static json_t *answer_change(etho_request *request, etho_structure *structure, etho_text_positions *text) {
    etho_edit edit;
    etho_change *change;
    if (!read_edit(request, &edit)) return NULL;
    etho_status status = etho_structure_edit(structure, &edit, &change);
    json_t *reply = status == ETHO_OK ? etho_json_change(change, text) : refuse_for(request, status);
    etho_change_free(change);
    return reply;
}

static json_t *give_structure(etho_request *request) { return with_structure(request, answer_structure); }
static json_t *give_offers(etho_request *request) { return with_structure(request, answer_offers); }
static json_t *give_choices(etho_request *request) { return with_structure(request, answer_choices); }
static json_t *give_copy(etho_request *request) { return with_structure(request, answer_copy); }
static json_t *give_change(etho_request *request) { return with_structure(request, answer_change); }

static const etho_route routes[] = {
    {"edit/structure", give_structure, ETHO_NEEDS_NOTHING}, {"edit/offers", give_offers, ETHO_NEEDS_NOTHING},
    {"edit/choices", give_choices, ETHO_NEEDS_NOTHING},     {"edit/copy", give_copy, ETHO_NEEDS_NOTHING},
    {"edit/change", give_change, ETHO_NEEDS_NOTHING},       {NULL, NULL, ETHO_NEEDS_NOTHING}};

const etho_service etho_editing_service = {.routes = routes};
