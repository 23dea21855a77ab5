/* The attributes of a node, and the ports of those that are built in. */
#include "importer.h"

enum { MAX_ATTRIBUTES = 256 };

static const char *const reserved[] = {
    "_failureIf",          "_successIf",   "_skipIf",   "_while",       "_onSuccess",
    "_onFailure",          "_onHalted",    "_post",     "_autoremap",   "__autoremap",
    "__shared_blackboard", "_description", "_favorite", "_subtreeOnly", "_hardcoded",
    "_collapsed",          "_uid",         "_fullpath"};

bool etho_bt_is_port(const attribute *which) {
    return which->name[0] != '_' && !same_text(which->name, "name") && !same_text(which->name, "ID");
}

static const char *next_port(const char *ports) { return strchr(ports, ' ') + 1; }
static const char *port_name(importer *im, const char *port) {
    return etho_bt_say(im, "%.*s", (int)strcspn(port, "= "), port);
}

/* Up to 3.5.1, Parallel had this one port. */
const attribute *etho_bt_given_port(const node *of, const char *name) {
    const attribute *found = find_attribute(of->xml, name);
    return !found && same_text(name, "success_threshold") ? find_attribute(of->xml, "threshold") : found;
}

attribute etho_bt_port(importer *im, const node *of, const char *name) {
    const attribute *given = etho_bt_given_port(of, name);
    if (given) return *given;
    attribute missing = {.name = name, .value = "", .at = of->xml->at};
    for (const char *port = of->type->ports; port && *port; port = next_port(port)) {
        const char *initial = port + strcspn(port, "= ") + 1;
        if (same_text(port_name(im, port), name) && initial[-1] == '=')
            missing.value = etho_bt_say(im, "%.*s", (int)strcspn(initial, " "), initial);
    }
    return missing;
}

static void check_reserved(importer *im, const attribute *given) {
    nearest search = etho_nearest_start(given->name);
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (same_text(given->name, reserved[i])) return;
        etho_nearest_offer(&search, reserved[i]);
    }
    WARN(im, given->at, "the attribute '%s' does nothing%s", given->name, etho_bt_hint(im, &search));
}

static void check_port(importer *im, const node *of, const attribute *given) {
    nearest search = etho_nearest_start(given->name);
    for (const char *port = of->type->ports; *port; port = next_port(port)) {
        if (etho_bt_given_port(of, port_name(im, port)) == given) return;
        etho_nearest_offer(&search, port_name(im, port));
    }
    for (size_t i = 0; i < COUNT_OF(reserved); i++) etho_nearest_offer(&search, reserved[i]);
    etho_nearest_offer(&search, "name");
    COMPLAIN(im, given->at, "%s has no port '%s'%s", of->id, given->name, etho_bt_hint(im, &search));
}

static void check_threshold(importer *im, const node *of, const attribute *given) {
    double number;
    if (strncmp(of->type->id, "Parallel", strlen("Parallel")) != 0) return;
    if (etho_bt_parse_number(im, given->value, &number) && number > of->xml->child_count) {
        COMPLAIN(im, given->at, "'%s' is %s, which is more than the number of children, %u", given->name, given->value,
                 (unsigned)of->xml->child_count);
    }
}

void etho_bt_check_attributes(importer *im, const node *of) {
    unsigned count = 0;
    for (const attribute *each = of->xml->attributes; each; each = each->next) {
        if (++count > MAX_ATTRIBUTES) {
            COMPLAIN(im, each->at, "a node may have at most %d attributes", MAX_ATTRIBUTES);
            return;
        }
        if (find_attribute(of->xml, each->name) != each) {
            COMPLAIN(im, each->at, "the attribute '%s' is given twice", each->name);
        } else if (each->name[0] == '_') {
            check_reserved(im, each);
        } else if (of->type->ports && etho_bt_is_port(each)) {
            check_port(im, of, each);
            check_threshold(im, of, each);
        }
    }
    for (const char *port = of->type->ports; port && *port; port = next_port(port)) {
        if (port[strcspn(port, "= ")] == ' ' && !etho_bt_given_port(of, port_name(im, port)))
            COMPLAIN(im, of->xml->at, "%s needs the port '%s'", of->id, port_name(im, port));
    }
}

bool etho_bt_has_variable_port(importer *im, const node *of) {
    for (const attribute *each = of->xml->attributes; each; each = each->next) {
        if (etho_bt_is_port(each) && etho_bt_key(im, each, of->is_old)) return true;
    }
    return false;
}

/* The library ignores what follows a number. */
static bool read_number(importer *im, const char *text, double *number) {
    size_t length;
    return etho_bt_parse_number(im, text, number) || etho_bt_scan_number(text + strspn(text, " "), number, &length);
}

bool etho_bt_fixed_port(importer *im, const node *of, const char *name, double *number) {
    return read_number(im, etho_bt_port(im, of, name).value, number);
}

value etho_bt_number_port(importer *im, const node *of, const attribute *port) {
    value given = etho_bt_port_value(im, of, port);
    double number = 0;
    if (given.sort != VALUE_TEXT || !given.literal) return given;
    if (read_number(im, given.literal, &number)) {
        WARN(im, port->at, "'%s' is read as a number, and the rest of '%s' is ignored", port->name, given.literal);
    } else {
        COMPLAIN(im, port->at, "'%s' cannot be '%s'; give a number, true or false, or an entry in braces", port->name,
                 given.literal);
    }
    return etho_bt_number(im, number);
}

const char *etho_bt_status_port(importer *im, const node *of, const attribute *port) {
    static const char *const names[] = {"SUCCESS", "FAILURE", "RUNNING", "SKIPPED"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (same_text(port->value, names[i])) return names[i];
    }
    const char *key = etho_bt_key(im, port, of->is_old);
    entry *from = key ? etho_bt_entry(im, of->scope, key) : NULL;
    if (!from) {
        COMPLAIN(im, port->at, "'%s' must be SUCCESS, FAILURE, RUNNING or SKIPPED, and not '%s'", port->name,
                 port->value);
        return "FAILURE";
    }
    learn(im, &from->holds_text);
    return etho_bt_say(im, "status_in(%s)", etho_bt_as_text(im, etho_bt_read(im, from, port->at)));
}
