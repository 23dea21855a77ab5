/* The attributes of a node, and the built-in nodes whose code depends on more than a template can say. */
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
static const attribute *find_port(const node *of, const char *name) {
    const attribute *found = find_attribute(of->xml, name);
    return !found && same_text(name, "success_threshold") ? find_attribute(of->xml, "threshold") : found;
}

attribute etho_bt_port(importer *im, const node *of, const char *name) {
    const attribute *given = find_port(of, name);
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
        if (find_port(of, port_name(im, port)) == given) return;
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
        if (port[strcspn(port, "= ")] == ' ' && !find_port(of, port_name(im, port)))
            COMPLAIN(im, of->xml->at, "%s needs the port '%s'", of->id, port_name(im, port));
    }
}

static const char *if_set(importer *im, value of, const char *condition) {
    const char *is_set = etho_bt_is_set(im, of.entry);
    return is_set ? etho_bt_say(im, "%s and %s", is_set, condition) : condition;
}

/* Equal texts, or from version 4 on equal numbers. Unlike `==` in a script, it never throws. */
static const char *matches(importer *im, const node *of, const attribute *one, const attribute *other) {
    value a = etho_bt_port_value(im, of, one), b = etho_bt_port_value(im, of, other);
    if (a.entry && !a.entry->is_written && b.sort == VALUE_TEXT) learn(im, &a.entry->is_text);
    const char *code;
    if (a.sort == b.sort) {
        code = etho_bt_compare(im, a, "==", b, other).code;
    } else {
        value text = a.sort == VALUE_TEXT ? a : b, number = a.sort == VALUE_TEXT ? b : a;
        code = of->is_old
                   ? etho_bt_say(im, "%s == %s", text.code, etho_bt_as_text(im, number))
                   : etho_bt_say(im, "%s != \"\" and same(number_in(%s), %s)", text.code, text.code, number.code);
    }
    return if_set(im, a, if_set(im, b, code));
}

void etho_bt_write_cases(importer *im, const node *of) {
    for (unsigned i = of->child_count - 1; i > 0; i--) {
        const attribute *option = find_port(of, etho_bt_say(im, "case_%u", i));
        if (option) etho_bt_line(im, "if %s { _case = %u }", matches(im, of, find_port(of, "variable"), option), i - 1);
    }
}

void etho_bt_write_match(importer *im, const node *of) {
    etho_bt_line(im, "let _matches = %s", matches(im, of, find_port(of, "value_A"), find_port(of, "value_B")));
}

/* The text of a port that has to be known before the tree runs, or NULL. */
static const char *fixed_text(importer *im, const node *of, const attribute *port) {
    const char *key = etho_bt_key(im, port, of->is_old);
    if (!key) return port->value;
    const entry *from = etho_bt_entry(im, of->scope, key);
    return from && !from->varies ? from->literal : NULL;
}

void etho_bt_write_set(importer *im, const node *of) {
    const attribute *source = find_port(of, "value"), *target = find_port(of, "output_key");
    value given = etho_bt_port_value(im, of, source);
    const char *is_set = etho_bt_is_set(im, given.entry);
    if (is_set) etho_bt_line(im, "if %s {", is_set);
    etho_bt_assign(im, etho_bt_named_entry(im, of, target), given, source);
    if (!of->is_old && etho_bt_key(im, target, false)) {
        WARN(im, target->at,
             "this writes to the entry in the braces, where BehaviorTree.CPP 4 would take the key from it; "
             "leave out the braces");
    }
    if (is_set) etho_bt_line(im, "} else { node_result = FAILURE }");
}

void etho_bt_write_unset(importer *im, const node *of) {
    const attribute *port = find_port(of, "key");
    const char *key = fixed_text(im, of, port);
    if (!key) COMPLAIN(im, port->at, "the key must be known when the tree is loaded; write it without braces");
    entry *local = key ? etho_map_get(&of->scope->entries, key) : NULL;
    if (!local) return;
    etho_bt_line(im, "%s = %s", local->name, local->is_text ? "\"\"" : "UNSET");
    etho_bt_line(im, "%s = 0", etho_bt_writes(im, local));
}

void etho_bt_write_pop(importer *im, const node *of) {
    const attribute *queue = find_port(of, "queue"), *output = find_port(of, "value");
    const char *items = fixed_text(im, of, queue);
    if (!items)
        COMPLAIN(im, queue->at, "the queue must be a list such as 1;2;3, or an entry that is only ever given one");
    entry *target = output && *output->value ? etho_bt_named_entry(im, of, output) : NULL;
    unsigned index = 0;
    for (size_t length; items && *items; items += length + (items[length] != 0)) {
        length = strcspn(items, ";");
        value item = etho_bt_text(im, etho_bt_say(im, "%.*s", (int)length, items));
        if (!strchr(of->type->flags, 't')) {
            item = etho_bt_text(im, item.literal + strspn(item.literal, " "));
            item = etho_bt_literal(im, etho_bt_as_number(im, item, queue));
        }
        etho_bt_line(im, "if _item == %u {", index++);
        etho_bt_assign(im, target, item, queue);
        etho_bt_line(im, "_found = true");
        etho_bt_line(im, "}");
    }
}
