/* Offers to call what a library, the host or the program itself declares. */
#include "compile/host_nodes.h"
#include "compile/libraries.h"
#include "edit/palette.h"
#include "syntax/parse.h"

/* Where some declarations come from. */
typedef struct provider {
    const source_file *source;
    const char *library; /* NULL for the program's own files. */
    const char *slot;
} provider;

const char *etho_missing_use(const palette *of, const char *library) {
    return etho_map_get(&symbols_of(of->in->analysis)->libraries, library) ? NULL : JOINED(of->memory, "use ", library);
}

static const char *appended(const palette *in, const char *list, const char *between, const char *item) {
    return list ? JOINED(in->memory, list, between, item) : item;
}

/* Where no literal will do, a variable is found, or else declared. */
static const char *argument_for(palette *in, const etho_parameter *wanted, etho_extras *extras) {
    if (wanted->passing != ETHO_OUT && !same_text(wanted->type, "handle"))
        return etho_plain_value(in->memory, in->in, wanted->type, false);
    for (size_t i = 0; i < in->choices.count; i++) {
        const etho_choice *each = &in->choices.items[i];
        if (!same_text(each->name, wanted->name)) continue;
        if (each->sort == ETHO_CHOICE_VARIABLE && same_text(each->type, wanted->type)) return each->name;
        const char *other = etho_first_choice(in, ETHO_CHOICE_VARIABLE, wanted->type);
        return other ? other : each->name;
    }
    extras->member = appended(in, extras->member, "\n", JOINED(in->memory, "var ", wanted->name, ": ", wanted->type));
    return wanted->name;
}

void etho_offer_call(palette *to, const etho_node_info *callee, const char *slot, etho_extras extras) {
    const char *arguments = NULL;
    bool has_gap = false;
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const etho_parameter *each = &callee->parameters[i];
        has_gap |= each->initial != NULL;
        if (each->initial) continue;
        const char *value = argument_for(to, each, &extras);
        arguments = appended(to, arguments, ", ", has_gap ? JOINED(to->memory, each->name, ": ", value) : value);
    }
    const char *before = same_text(slot, "lines") ? "let " LOOSE_STEM "_1 = " : "";
    const char *after = callee->sort == ETHO_COMPOSITE   ? " {\n\tsucceed\n}"
                        : callee->sort == ETHO_DECORATOR ? " { }"
                                                         : "";
    add_offer(to, (etho_offer){JOINED(to->memory, callee->name), JOINED(to->memory, callee->category),
                               JOINED(to->memory, callee->description), slot,
                               JOINED(to->memory, before, callee->name, "(", arguments ? arguments : "", ")", after),
                               extras, false});
}

static const char *missing_behaviours(const palette *in, const ast_decl *callee, const ast_decl *owner) {
    const char *missing = owner && !etho_has_in_scope(in->scope, owner->name.text) ? owner->name.text : NULL;
    for (const ast_item *each = callee->items; each; each = each->next) {
        if (!etho_has_in_scope(in->scope, each->name.text)) missing = appended(in, missing, ", ", each->name.text);
    }
    return missing;
}

static void offer_declaration(palette *to, const provider *from, const ast_decl *callee, const ast_decl *owner) {
    ARRAY(etho_parameter) parameters = {0};
    for (const ast_parameter *each = callee->parameters; each; each = each->next) {
        const char *type =
            each->type ? etho_arena_text(to->memory, span_text(from->source, each->type->at), each->type->at.length)
                       : "";
        etho_parameter added = {each->name.text, type, each->initial ? "" : NULL, public_passing(each->passing), NULL};
        if (!ARENA_PUSH(to->memory, parameters, added) || !type) return;
    }
    etho_node_sort sort = callee->node_class == EXTERN_DECORATOR   ? ETHO_DECORATOR
                          : callee->node_class == EXTERN_COMPOSITE ? ETHO_COMPOSITE
                                                                   : ETHO_ACTION;
    etho_node_info info = {callee->name.text,
                           sort,
                           from->library ? from->library : "This program",
                           callee->doc ? callee->doc : "",
                           parameters.items,
                           (uint32_t)parameters.count};
    etho_extras extras = {from->library ? etho_missing_use(to, from->library) : NULL, NULL,
                          missing_behaviours(to, callee, owner)};
    etho_offer_call(to, &info, from->slot, extras);
}

static bool fits(const palette *in, const provider *from, const ast_decl *each) {
    const char *own_name = outermost_part(in->part)->name;
    if (!each->name.text || (own_name && same_text(each->name.text, own_name)) || (from->library && !each->doc))
        return false;
    if (!same_text(from->slot, "lines"))
        return each->kind == DECL_TREE || each->kind == DECL_EXTERN || (each->kind == DECL_RULE && each->is_manual);
    bool is_general = !from->library || same_text(from->library, "blocks") || same_text(from->library, "space");
    return is_general && (each->kind == DECL_CIRCUIT || each->kind == DECL_FUNC);
}

static void offer_declarations(palette *to, const provider *from, const ast_decl *first, const ast_decl *owner) {
    for (const ast_decl *each = first; each; each = each->next) {
        if (fits(to, from, each)) offer_declaration(to, from, each, owner);
        bool is_within_reach =
            each->kind == DECL_BEHAVIOUR || (each->kind == DECL_AGENT && etho_has_in_scope(to->scope, each->name.text));
        if (is_within_reach) offer_declarations(to, from, each->members, each);
    }
}

static void offer_library(palette *to, const library_source *library, const char *slot) {
    reporter errors = {.allocator = to->memory->allocator};
    provider from = {etho_source_add(to->memory, &errors.sources, library->name, library->text, library->length),
                     library->name, slot};
    const ast_file *file = from.source ? etho_parse(to->memory, &errors, from.source) : NULL;
    reporter_hand_over(&errors, NULL);
    if (file) offer_declarations(to, &from, file->declarations, NULL);
}

void etho_offer_declared_calls(palette *to, const char *slot) {
    const source_index *index = &to->in->analysis->index;
    for (size_t i = 0; i < index->files.count; i++) {
        const ast_file *file = index->files.items[i];
        if (file->source->path[0] != '<')
            offer_declarations(to, &(provider){file->source, NULL, slot}, file->declarations, NULL);
    }
    /* The trees of `btcpp` are for the XML importer to call, and rely on what it writes around them. */
    for (const library_source *each = etho_libraries; each->name; each++) {
        if (!same_text(each->name, "btcpp")) offer_library(to, each, slot);
    }
}
