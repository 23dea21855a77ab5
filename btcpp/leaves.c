/* The host's leaves. Each type becomes one `extern`, whose parameters are its status and then its ports. */
#include "importer.h"

static leaf_port *add_port(importer *im, leaf_type *leaf, const char *key) {
    leaf_port *port = etho_map_get(&leaf->ports_by_key, key);
    if (port || !(port = ARENA_NEW(&im->memory, leaf_port, 1))) return port;
    *port = (leaf_port){.key = key, .name = etho_bt_name(im, &leaf->names, key)};
    etho_map_put(&im->memory, &leaf->ports_by_key, key, port);
    return ARENA_PUSH(&im->memory, leaf->ports, port) ? port : NULL;
}

static bool is_number_type(const char *type) {
    static const char *const starts[] = {"bool",  "int",    "uint",  "unsigned", "long",
                                         "short", "size_t", "float", "double",   "chrono::"};
    if (strncmp(type, "std::", strlen("std::")) == 0) type += strlen("std::");
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (strncmp(type, starts[i], strlen(starts[i])) == 0) return true;
    }
    return false;
}

static void read_model(importer *im, leaf_type *leaf) {
    leaf->sort = leaf->model->tag;
    for (const element *each = leaf->model->children; each; each = each->next) {
        const char *key = attribute_value(each, "name"), *type = attribute_value(each, "type");
        leaf_port *port = key && strstr(each->tag, "_port") ? add_port(im, leaf, key) : NULL;
        if (!port) continue;
        port->initial = attribute_value(each, "default");
        port->is_text = type && !is_number_type(type);
        port->is_input = same_text(each->tag, "input_port");
        port->is_ref = !port->is_input;
    }
}

static leaf_type *find_leaf(importer *im, const char *id) {
    leaf_type *leaf = etho_map_get(&im->leaves, id);
    if (leaf || !(leaf = ARENA_NEW(&im->memory, leaf_type, 1))) return leaf;
    leaf->name = etho_bt_name(im, &im->global_names, id);
    leaf->model = etho_map_get(&im->models, id);
    etho_bt_name(im, &leaf->names, "status");
    if (leaf->model) read_model(im, leaf);
    etho_map_put(&im->memory, &im->leaves, id, leaf);
    return ARENA_PUSH(&im->memory, im->leaf_list, leaf) ? leaf : NULL;
}

leaf_type *etho_bt_add_leaf(importer *im, const node *use) {
    leaf_type *leaf = find_leaf(im, use->id);
    if (!leaf) return NULL;
    if (!leaf->sort && !same_text(use->xml->tag, use->id)) leaf->sort = use->xml->tag;
    for (const attribute *each = use->xml->attributes; each; each = each->next) {
        if (!etho_bt_is_port(each) || etho_map_get(&leaf->ports_by_key, each->name)) continue;
        if (leaf->model) {
            nearest search = etho_nearest_start(each->name);
            for (size_t i = 0; i < leaf->ports.count; i++) etho_nearest_offer(&search, leaf->ports.items[i]->key);
            WARN(im, each->at, "the model of %s has no port '%s'%s", use->id, each->name, etho_bt_hint(im, &search));
        }
        add_port(im, leaf, each->name);
    }
    return leaf;
}

static value port_argument(importer *im, const node *of, leaf_port *port) {
    const attribute *given = find_attribute(of->xml, port->key);
    attribute initial = {.name = port->key, .value = port->initial ? port->initial : "", .at = of->xml->at};
    if (!given) given = &initial;
    const char *key = etho_bt_key(im, given, of->is_old);
    entry *bound = key ? etho_bt_entry(im, of->scope, key) : NULL;
    if (!bound) return *given->value || port->is_text ? etho_bt_literal(im, given->value) : etho_bt_number(im, 0);
    if (!port->is_input) learn(im, &port->is_ref);
    if (port->is_text && (port->is_ref || !bound->is_written)) learn(im, &bound->is_text);
    if (port->is_ref) {
        learn(im, &bound->is_shared);
        learn(im, &bound->varies);
    }
    return etho_bt_read(bound, given->at);
}

static const char *argument_code(importer *im, const leaf_port *port, value given) {
    const char *code = port->is_text ? etho_bt_as_text(im, given) : given.sort == VALUE_TEXT ? "0" : given.code;
    if (!port->is_ref || (given.entry && given.entry->is_text == port->is_text)) return code;
    return etho_bt_pin(im, (value){.code = port->is_text ? code : etho_bt_say(im, "double(%s)", code)}).code;
}

void etho_bt_write_call(importer *im, const node *of) {
    const char *call = etho_bt_say(im, "%s(%s", of->leaf->name, of->name);
    ARRAY(const char *) counts = {0};
    for (size_t i = 0; i < of->leaf->ports.count; i++) {
        leaf_port *port = of->leaf->ports.items[i];
        value given = port_argument(im, of, port);
        if (given.sort == VALUE_TEXT) learn(im, &port->is_text);
        call = etho_bt_say(im, "%s, %s: %s", call, port->name, argument_code(im, port, given));
        if (!port->is_ref || !given.entry || !given.entry->is_counted) continue;
        const char *before = etho_bt_pin(im, given).code;
        (void)ARENA_PUSH(
            &im->pass_memory, counts,
            etho_bt_say(im, "if %s != %s { %s += 1 }", given.code, before, etho_bt_writes(im, given.entry)));
    }
    etho_bt_line(im, "%s)", call);
    for (size_t i = 0; i < counts.count; i++) etho_bt_line(im, "%s", counts.items[i]);
}

void etho_bt_declare_leaf(importer *im, const leaf_type *leaf) {
    const char *parameters = "ref status: Status";
    for (size_t i = 0; i < leaf->ports.count; i++) {
        const leaf_port *port = leaf->ports.items[i];
        parameters = etho_bt_say(im, "%s, %s%s: %s", parameters, port->is_ref ? "ref " : "", port->name,
                                 port->is_text ? "text" : "double");
    }
    const char *sort = same_text(leaf->sort, "Condition") ? " # condition"
                       : same_text(leaf->sort, "Action")  ? " # action"
                                                          : "";
    etho_bt_line(im, "extern instant action %s(%s)%s", leaf->name, parameters, sort);
}
