/* The host's leaves. A type that is not registered becomes an `extern`, with its status and then its ports. */
#include "importer.h"
#include "program/registry.h"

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

bool etho_bt_is_registered(const importer *im, const char *id) { return find_registered(im->def->nodes, id); }

static void read_registered(importer *im, leaf_type *leaf, const etho_node_info *info, span use) {
    leaf->is_registered = true;
    leaf->name = info->name;
    leaf->takes_status = info->parameter_count && same_text(info->parameters[0].type, "Status") &&
                         info->parameters[0].passing == ETHO_OUT;
    if (info->sort != ETHO_INSTANT_ACTION && info->sort != ETHO_CONDITION) {
        COMPLAIN(im, use,
                 "'%s' must be registered as a condition or an instant action; to keep running, it takes "
                 "'ref status: Status' first",
                 info->name);
    }
    for (uint32_t i = leaf->takes_status; i < info->parameter_count; i++) {
        const etho_parameter *each = &info->parameters[i];
        leaf_port *port = add_port(im, leaf, each->name);
        bool is_ref = each->passing == ETHO_OUT;
        if (port)
            *port = (leaf_port){each->name, each->name, NULL, each, same_text(each->type, "text"), !is_ref, is_ref};
    }
}

static void report_unregistered(importer *im, const node *use) {
    const etho_registry *all = im->def->nodes;
    if (!all || im->def->purpose != ETHO_BTCPP_RUN) return;
    nearest search = etho_nearest_start(use->id);
    for (size_t i = 0; i < all->nodes.count; i++) etho_nearest_offer(&search, all->nodes.items[i]->def.info.name);
    COMPLAIN(im, use->xml->at, "the leaf '%s' is not registered%s", use->id, etho_bt_hint(im, &search));
}

static leaf_type *find_leaf(importer *im, const node *use) {
    leaf_type *leaf = etho_map_get(&im->leaves, use->id);
    if (leaf || !(leaf = ARENA_NEW(&im->memory, leaf_type, 1))) return leaf;
    leaf->name = etho_bt_name(im, &im->global_names, use->id);
    leaf->takes_status = true;
    etho_bt_name(im, &leaf->names, "status");
    const registered_node *registered = find_registered(im->def->nodes, use->id);
    if (registered) {
        read_registered(im, leaf, &registered->def.info, use->xml->at);
    } else {
        report_unregistered(im, use);
        if ((leaf->model = etho_map_get(&im->models, use->id))) read_model(im, leaf);
    }
    etho_map_put(&im->memory, &im->leaves, use->id, leaf);
    return ARENA_PUSH(&im->memory, im->leaf_list, leaf) ? leaf : NULL;
}

static const char *port_hint(importer *im, const leaf_type *leaf, const char *key) {
    nearest search = etho_nearest_start(key);
    for (size_t i = 0; i < leaf->ports.count; i++) etho_nearest_offer(&search, leaf->ports.items[i]->key);
    return etho_bt_hint(im, &search);
}

leaf_type *etho_bt_add_leaf(importer *im, const node *use) {
    leaf_type *leaf = find_leaf(im, use);
    if (!leaf) return NULL;
    if (!leaf->sort && !same_text(use->xml->tag, use->id)) leaf->sort = use->xml->tag;
    for (const attribute *each = use->xml->attributes; each; each = each->next) {
        if (!etho_bt_is_port(each) || etho_map_get(&leaf->ports_by_key, each->name)) continue;
        const char *hint = port_hint(im, leaf, each->name);
        if (leaf->is_registered) {
            COMPLAIN(im, each->at, "%s has no port '%s'%s", use->id, each->name, hint);
        } else if (leaf->ports.count >= ETHO_MAX_PARAMETERS - 1) {
            COMPLAIN(im, each->at, "a leaf may have at most %d ports", ETHO_MAX_PARAMETERS - 1);
        } else {
            if (leaf->model) WARN(im, each->at, "the model of %s has no port '%s'%s", use->id, each->name, hint);
            add_port(im, leaf, each->name);
        }
    }
    return leaf;
}

/* An argument, and the value that its entry is to be given after the call, if the leaf cannot write to it directly. */
typedef struct argument {
    const char *code; /* NULL: it is left to the parameter's default. */
    entry *bound;
    const char *copied_back, *before;
} argument;

static const char *type_of(const leaf_port *port) {
    return port->registered ? port->registered->type : port->is_text ? "text" : "double";
}

static bool is_script_type(const char *type) {
    return same_text(type, "text") || same_text(type, "double") || same_text(type, "float") || same_text(type, "int") ||
           same_text(type, "bool");
}

static argument host_typed_argument(importer *im, const leaf_port *port, const attribute *given, entry *bound) {
    const char *type = type_of(port);
    if (bound && !bound->host_type) {
        bound->host_type = type;
        im->has_learnt = true;
    }
    if (!bound || bound->is_written || !same_text(bound->host_type, type))
        COMPLAIN(im, given->at, "'%s' needs an entry in braces that only ever holds a %s", port->key, type);
    return (argument){.code = bound ? bound->name : ""};
}

static const char *converted(importer *im, const leaf_port *port, value given, const attribute *from) {
    const char *type = type_of(port);
    if (port->is_text) return etho_bt_as_text(im, given);
    if (same_text(type, "bool")) return etho_bt_as_truth(im, given, from);
    const char *number = etho_bt_as_number(im, given, from);
    bool is_plain = same_text(type, "double") && !(port->is_ref && given.literal);
    return is_plain ? number : etho_bt_say(im, "%s(%s)", type, number);
}

static value port_value(importer *im, leaf_port *port, const attribute *given, entry *bound) {
    if (!bound) return *given->value || port->is_text ? etho_bt_literal(im, given->value) : etho_bt_number(im, 0);
    if (!port->is_input) learn(im, &port->is_ref);
    if (port->is_text && (port->is_ref || !bound->is_written)) learn(im, &bound->is_text);
    if (port->is_ref) {
        learn(im, &bound->is_shared);
        learn(im, &bound->varies);
    }
    return etho_bt_read(bound, given->at);
}

static argument make_argument(importer *im, const node *of, leaf_port *port) {
    const attribute *given = find_attribute(of->xml, port->key);
    attribute initial = {.name = port->key, .value = port->initial ? port->initial : "", .at = of->xml->at};
    if (!given && port->registered && port->is_input) {
        if (!port->registered->initial) COMPLAIN(im, of->xml->at, "%s needs the port '%s'", of->id, port->key);
        return (argument){0};
    }
    if (!given) given = &initial;
    const char *key = etho_bt_key(im, given, of->is_old);
    entry *bound = key ? etho_bt_entry(im, of->scope, key) : NULL;
    if (!is_script_type(type_of(port))) return host_typed_argument(im, port, given, bound);

    value passed = port_value(im, port, given, bound);
    if (passed.sort == VALUE_TEXT && !port->registered) learn(im, &port->is_text);
    argument made = {.code = converted(im, port, passed, given), .bound = bound};
    if (!port->is_ref) return made;
    if (bound && bound->is_counted) made.before = etho_bt_pin(im, passed).code;
    if (bound && same_text(made.code, bound->name)) return made;
    made.code = etho_bt_pin(im, (value){.code = made.code}).code;
    if (bound) made.copied_back = etho_bt_say(im, bound->is_text ? "\"{%s}\"" : "double(%s)", made.code);
    return made;
}

void etho_bt_write_call(importer *im, const node *of) {
    const leaf_type *leaf = of->leaf;
    argument *arguments = ARENA_NEW(&im->pass_memory, argument, leaf->ports.count);
    if (!arguments) return;
    const char *list = leaf->takes_status ? of->name : "";
    for (size_t i = 0; i < leaf->ports.count; i++) {
        arguments[i] = make_argument(im, of, leaf->ports.items[i]);
        if (arguments[i].code)
            list =
                etho_bt_say(im, "%s%s%s: %s", list, *list ? ", " : "", leaf->ports.items[i]->name, arguments[i].code);
    }
    etho_bt_line(im, leaf->takes_status ? "%s(%s)" : "try { %s(%s); node_result = SUCCESS }", leaf->name, list);
    for (const argument *each = arguments; each < arguments + leaf->ports.count; each++) {
        if (each->copied_back) etho_bt_line(im, "%s = %s", each->bound->name, each->copied_back);
        if (each->before)
            etho_bt_line(im, "if %s != %s { %s += 1 }", each->bound->name, each->before,
                         etho_bt_writes(im, each->bound));
    }
}

void etho_bt_declare_leaf(importer *im, const leaf_type *leaf) {
    if (leaf->is_registered) return;
    const char *parameters = "ref status: Status";
    for (size_t i = 0; i < leaf->ports.count; i++) {
        const leaf_port *port = leaf->ports.items[i];
        parameters = etho_bt_say(im, "%s, %s%s: %s", parameters, port->is_ref ? "ref " : "", port->name, type_of(port));
    }
    const char *sort = same_text(leaf->sort, "Condition") ? " # condition"
                       : same_text(leaf->sort, "Action")  ? " # action"
                                                          : "";
    etho_bt_line(im, "extern instant action %s(%s)%s", leaf->name, parameters, sort);
}
