/* The call of a node of the host's: its ports become arguments. An output is the entry's variable itself. */
#include "importer.h"

static int width_of(const char *type) {
    return !type ? 0 : same_text(type, "bool") ? 1 : same_text(type, "double") ? 2 : 3;
}

static void learn_type(importer *im, const char **known, const char *type) {
    if (im->is_last_pass) return;
    *known = type;
    im->has_learnt = true;
}

/* A port that is not registered takes the widest type that it is given. */
static void widen(importer *im, host_port *port, const char *type) {
    if (!port->registered && width_of(type) > width_of(port->type)) learn_type(im, &port->type, type);
}

static const char *type_of(const host_port *port) { return port->type ? port->type : "text"; }

static const char *shared_argument(importer *im, host_port *port, const attribute *given, entry *bound) {
    learn(im, &bound->is_shared);
    learn(im, &bound->varies);
    if (same_text(port->type, "text"))
        learn(im, &bound->holds_text);
    else if (port->registered && !bound->host_type)
        learn_type(im, &bound->host_type, port->type);
    const char *held = etho_bt_entry_type(bound);
    widen(im, port, held);
    if (!same_text(held, port->type)) {
        COMPLAIN(im, given->at, "'%s' needs an entry of the type %s, but another port makes '%s' a %s", port->key,
                 type_of(port), bound->key, held);
    }
    return bound->name;
}

static const char *entry_argument(importer *im, host_port *port, const attribute *given, entry *bound) {
    if (!port->is_input) learn(im, &port->is_ref);
    if (port->is_ref) return shared_argument(im, port, given, bound);
    learn(im, &port->is_live);
    if (port->registered && !bound->port_type) learn_type(im, &bound->port_type, port->type);
    if (!same_text(bound->port_type, port->type)) learn(im, &bound->has_other_readers);
    if (same_text(port->type, "text") && !bound->is_written) learn(im, &bound->holds_text);
    widen(im, port, etho_bt_entry_type(bound));
    if (!bound->first_read.length) bound->first_read = given->at;
    if (same_text(etho_bt_entry_type(bound), port->type)) return bound->name;
    return etho_bt_as_type(im, etho_bt_read(im, bound, given->at), type_of(port), given);
}

/* NULL for an empty one that stands for no value. */
static const char *literal_argument(importer *im, host_port *port, const attribute *given) {
    if (!*given->value) return same_text(type_of(port), "text") && !port->is_ref ? "\"\"" : NULL;
    value literal = etho_bt_literal(im, given->value);
    bool is_truth = same_text(given->value, "true") || same_text(given->value, "false");
    widen(im, port, is_truth ? "bool" : literal.sort == VALUE_TEXT ? "text" : "double");
    return etho_bt_as_type(im, literal, type_of(port), given);
}

/* NULL: it is left to the parameter's default. */
static const char *argument_for(importer *im, const node *of, host_port *port) {
    const attribute *given = find_attribute(of->xml, port->key);
    attribute initial = {.name = port->key, .value = port->initial ? port->initial : "", .at = of->xml->at};
    if (!given && port->initial) given = &initial;
    const char *key = given ? etho_bt_key(im, given, of->is_old) : NULL;
    entry *bound = key ? etho_bt_entry(im, of->scope, key) : NULL;
    if (bound) return entry_argument(im, port, given, bound);

    const char *code = given ? literal_argument(im, port, given) : NULL;
    if (port->is_ref) {
        const char *spare = etho_bt_temporary(im);
        etho_bt_line(im, "let %s: %s = %s", spare, type_of(port), code ? code : etho_bt_zero(im, type_of(port)));
        return spare;
    }
    if (!code && port->registered && !port->registered->initial)
        COMPLAIN(im, of->xml->at, "%s needs the port '%s'", of->id, port->key);
    return code;
}

void etho_bt_write_call(expansion *x) {
    importer *im = x->im;
    const host_type *host = x->of->host;
    const char *list = "";
    for (size_t i = 0; i < host->ports.count; i++) {
        const char *code = argument_for(im, x->of, host->ports.items[i]);
        if (!code) continue;
        list =
            etho_bt_say(im, "%s%s%s: %s", list, *list ? ", " : "", host->ports.items[i]->name, etho_bt_bare(im, code));
    }
    etho_bt_line(im, "%s(%s)%s", host->name, list, x->of->child_count ? " {" : "");
}
