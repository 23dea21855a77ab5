/* The types of node that the host supplies. One that is not registered becomes an `extern`. */
#include "importer.h"

static host_port *add_port(importer *im, host_type *host, const char *key) {
    host_port *port = etho_map_get(&host->ports_by_key, key);
    if (port || !(port = ARENA_NEW(&im->memory, host_port, 1))) return port;
    *port = (host_port){.key = key, .name = etho_bt_name(im, &host->names, key)};
    etho_map_put(&im->memory, &host->ports_by_key, key, port);
    return ARENA_PUSH(&im->memory, host->ports, port) ? port : NULL;
}

static bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static const char *type_for(const char *cpp_type) {
    static const char *const numbers[] = {"int",    "uint",  "unsigned", "long",    "short",
                                          "size_t", "float", "double",   "chrono::"};
    if (starts_with(cpp_type, "std::")) cpp_type += strlen("std::");
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (starts_with(cpp_type, numbers[i])) return "double";
    }
    return same_text(cpp_type, "bool") ? "bool" : "text";
}

static void read_model(importer *im, host_type *host) {
    for (const element *each = host->model->children; each; each = each->next) {
        const char *key = attribute_value(each, "name"), *type = attribute_value(each, "type");
        bool is_port = key && strstr(each->tag, "_port") && host->ports.count < ETHO_MAX_PARAMETERS;
        host_port *port = is_port ? add_port(im, host, key) : NULL;
        if (!port) continue;
        port->initial = attribute_value(each, "default");
        port->type = type ? type_for(type) : NULL;
        port->is_input = same_text(each->tag, "input_port");
        port->is_ref = !port->is_input;
    }
}

bool etho_bt_is_registered(const importer *im, const char *id) { return etho_registry_find(im->def->nodes, id); }

static void read_registered(importer *im, host_type *host, const etho_node_info *info) {
    host->is_registered = host->is_surely_stateful = true;
    host->name = info->name;
    host->sort = info->sort;
    for (uint32_t i = 0; i < info->parameter_count; i++) {
        const etho_parameter *each = &info->parameters[i];
        host_port *port = add_port(im, host, each->name);
        bool is_ref = each->passing == ETHO_OUT;
        if (port) *port = (host_port){each->name, each->name, NULL, each->type, each, !is_ref, is_ref, false};
    }
}

static bool is_listed(const char *id, const char *const *names, uint32_t count) {
    while (count && !same_text(id, names[count - 1])) count--;
    return count;
}

static bool is_numbered(const char *id, char letter) {
    return id[0] == letter && !id[1 + strspn(id + 1, "0123456789")];
}

static bool reads_as_condition(const char *id) {
    static const char *const verbs[] = {"Is", "Are", "Has", "Can", "Would"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (starts_with(id, verbs[i]) && id[strlen(verbs[i])] < 'a') return true;
    }
    return strstr(id, "Condition") || is_numbered(id, 'C');
}

/* By what the caller says, then the model, then the element's tag, and only then the name. */
static void choose_sort(const etho_btcpp_def *def, host_type *host, const node *use) {
    const char *said = host->model ? host->model->tag : use->xml->tag;
    bool is_action = is_listed(use->id, def->actions, def->action_count);
    host->is_surely_stateful = is_action || is_numbered(use->id, 'A');
    if (use->xml->children)
        host->sort = same_text(said, "Decorator") ? ETHO_DECORATOR : ETHO_COMPOSITE;
    else if (is_listed(use->id, def->conditions, def->condition_count))
        host->sort = ETHO_CONDITION;
    else if (!is_action && !same_text(said, "Action"))
        host->sort = same_text(said, "Condition") || reads_as_condition(use->id) ? ETHO_CONDITION : ETHO_ACTION;
}

/* A host with no nodes of its own may still give them to its world. */
static void report_unregistered(importer *im, const node *use) {
    nearest search = etho_nearest_start(use->id);
    bool has_own = false;
    const etho_node_info *each;
    for (size_t i = 0; im->def->purpose == ETHO_BTCPP_RUN && (each = etho_registry_at(im->def->nodes, i)); i++) {
        if (same_text(each->category, ETHO_BTCPP_CATEGORY)) continue;
        has_own = true;
        etho_nearest_offer(&search, each->name);
    }
    if (has_own && !use->xml->children)
        COMPLAIN(im, use->xml->at, "the leaf '%s' is not registered%s", use->id, etho_bt_hint(im, &search));
}

static host_type *find_host(importer *im, const node *use) {
    host_type *host = etho_map_get(&im->hosts, use->id);
    if (host || !(host = ARENA_NEW(&im->memory, host_type, 1))) return host;
    host->name = etho_bt_name(im, &im->global_names, use->id);
    const etho_node_info *registered = etho_registry_find(im->def->nodes, use->id);
    if (registered) {
        read_registered(im, host, registered);
    } else {
        report_unregistered(im, use);
        if ((host->model = etho_map_get(&im->models, use->id))) read_model(im, host);
        choose_sort(im->def, host, use);
    }
    etho_map_put(&im->memory, &im->hosts, use->id, host);
    return ARENA_PUSH(&im->memory, im->host_list, host) ? host : NULL;
}

static void check_children(importer *im, const host_type *host, const node *use) {
    unsigned count = use->xml->child_count;
    if (host->sort < ETHO_DECORATOR && count)
        COMPLAIN(im, use->xml->at, "%s is a leaf, but has children here", use->id);
    if (host->sort == ETHO_DECORATOR && count != 1)
        COMPLAIN(im, use->xml->at, "%s takes exactly 1 child, but has %u", use->id, count);
    if (host->sort == ETHO_COMPOSITE && !count) COMPLAIN(im, use->xml->at, "%s needs a child", use->id);
}

static const char *port_hint(importer *im, const host_type *host, const char *key) {
    nearest search = etho_nearest_start(key);
    for (size_t i = 0; i < host->ports.count; i++) etho_nearest_offer(&search, host->ports.items[i]->key);
    return etho_bt_hint(im, &search);
}

host_type *etho_bt_add_host(importer *im, const node *use) {
    host_type *host = find_host(im, use);
    if (!host) return NULL;
    check_children(im, host, use);
    for (const attribute *each = use->xml->attributes; each; each = each->next) {
        if (!etho_bt_is_port(each) || etho_map_get(&host->ports_by_key, each->name)) continue;
        const char *hint = port_hint(im, host, each->name);
        if (host->is_registered) {
            COMPLAIN(im, each->at, "%s has no port '%s'%s", use->id, each->name, hint);
        } else if (host->ports.count >= ETHO_MAX_PARAMETERS) {
            COMPLAIN(im, each->at, "a node may have at most %d ports", ETHO_MAX_PARAMETERS);
        } else {
            if (host->model) WARN(im, each->at, "the model of %s has no port '%s'%s", use->id, each->name, hint);
            add_port(im, host, each->name);
        }
    }
    return host;
}

static const char *parameter_for(importer *im, const host_type *host, const host_port *port) {
    const char *type = port->type ? port->type : "text";
    if (port->is_ref) return etho_bt_say(im, "ref %s: %s", port->name, type);
    const char *zero = etho_bt_is_script_type(type) ? etho_bt_say(im, " = %s", etho_bt_zero(im, type)) : "";
    return etho_bt_say(im, "%s%s: %s%s", port->is_live && host->sort != ETHO_CONDITION ? "live " : "", port->name, type,
                       zero);
}

void etho_bt_declare_host(importer *im, const host_type *host) {
    static const char *const sorts[] = {[ETHO_ACTION] = "action",
                                        [ETHO_CONDITION] = "condition",
                                        [ETHO_DECORATOR] = "decorator",
                                        [ETHO_COMPOSITE] = "composite"};
    if (host->is_registered) return;
    const char *parameters = "";
    for (size_t i = 0; i < host->ports.count; i++)
        parameters =
            etho_bt_say(im, "%s%s%s", parameters, i ? ", " : "", parameter_for(im, host, host->ports.items[i]));
    etho_bt_line(im, "extern %s %s(%s)", sorts[host->sort], host->name, parameters);
}
