/* Blackboard entries. Scopes and remaps are resolved here, so each entry is one variable of the agent. */
#include "importer.h"

entry *etho_bt_add_entry(importer *im, scope *in, const char *key) {
    entry *made = ARENA_NEW(&im->memory, entry, 1);
    if (!made) return NULL;
    made->key = etho_bt_keep(im, "%s", key);
    made->name = etho_bt_name(im, &im->member_names, etho_bt_say(im, "%s%s", in->prefix, key));
    im->has_learnt = true;
    etho_map_put(&im->memory, &in->entries, made->key, made);
    while (in->parent) in = in->parent;
    return ARENA_PUSH(&im->memory, in->all_entries, made) ? made : NULL;
}

/* NULL only when memory is refused, which all that take an entry accept. */
entry *etho_bt_entry(importer *im, scope *in, const char *key) {
    for (;; in = in->parent) {
        if (key[0] == '@') {
            while (in->parent) in = in->parent;
            key += strspn(key, "@");
        }
        entry *found = etho_map_get(&in->entries, key);
        if (found) return found;
        const char *remapped = etho_map_get(&in->remaps, key);
        if (remapped)
            key = remapped;
        else if (!in->remaps_all || (key[0] == '_' && !in->shares_private))
            return etho_bt_add_entry(im, in, key);
    }
}

const char *etho_bt_key(importer *im, const attribute *port, bool is_old) {
    const char *text = port->value + strspn(port->value, " ");
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') length--;
    if (same_text(text, "=") || same_text(text, "{=}")) return port->name;
    size_t start = is_old && text[0] == '$' ? 2 : 1;
    if (length < start + 2 || text[start - 1] != '{' || text[length - 1] != '}') return NULL;
    return etho_bt_keep(im, "%.*s", (int)(length - start - 1), text + start);
}

entry *etho_bt_named_entry(importer *im, const node *of, const attribute *port) {
    const char *key = etho_bt_key(im, port, of->is_old);
    if (!*port->value) COMPLAIN(im, port->at, "'%s' is empty; name an entry", port->name);
    return etho_bt_entry(im, of->scope, key ? key : port->value);
}

const char *etho_bt_entry_type(const entry *of) {
    if (of->host_type) return of->host_type;
    bool only_feeds_ports = of->port_type && !of->has_other_readers && !of->is_shared;
    if (only_feeds_ports && (!of->is_written || !etho_bt_is_script_type(of->port_type))) return of->port_type;
    return of->holds_text ? "text" : "double";
}

value etho_bt_read(importer *im, entry *from, span at) {
    if (!from) return (value){.code = ""};
    if (!from->first_read.length) from->first_read = at;
    learn(im, &from->has_other_readers);
    const char *type = etho_bt_entry_type(from);
    if (same_text(type, "text")) return (value){VALUE_TEXT, from->name, NULL, from};
    if (same_text(type, "bool")) return (value){VALUE_TRUTH, from->name, NULL, from};
    if (!etho_bt_is_script_type(type))
        COMPLAIN(im, at, "'%s' holds a %s, which only the host's nodes can use", from->key, type);
    return (value){VALUE_NUMBER, same_text(type, "double") ? from->name : etho_bt_say(im, "double(%s)", from->name),
                   NULL, from};
}

value etho_bt_port_value(importer *im, const node *of, const attribute *port) {
    const char *key = etho_bt_key(im, port, of->is_old);
    return key ? etho_bt_read(im, etho_bt_entry(im, of->scope, key), port->at) : etho_bt_literal(im, port->value);
}

static void note_value(importer *im, entry *to, value from) {
    const char *literal = from.entry && !from.entry->varies ? from.entry->literal : from.literal;
    if (literal && !to->literal && !im->is_last_pass) {
        to->literal = etho_bt_keep(im, "%s", literal);
        im->has_learnt = true;
    }
    if (!same_text(literal, to->literal)) learn(im, &to->varies);
}

void etho_bt_assign(importer *im, entry *to, value from, const attribute *blamed) {
    if (!to) return;
    learn(im, &to->is_written);
    note_value(im, to, from);
    if (from.sort == VALUE_TEXT) learn(im, &to->holds_text);
    if (from.entry && from.entry->has_spelling) learn(im, &to->has_spelling);
    if (is_text_entry(to) && from.entry && !from.entry->is_written) learn(im, &from.entry->holds_text);
    const char *code = etho_bt_as_type(im, from, etho_bt_entry_type(to), blamed);
    etho_bt_line(im, "%s = %s", to->name, etho_bt_bare(im, code));
    if (to->writes) etho_bt_line(im, "%s += 1", to->writes);
}

const char *etho_bt_writes(importer *im, entry *of) {
    if (!of) return "";
    if (!of->writes) {
        of->writes = etho_bt_name(im, &im->member_names, etho_bt_say(im, "%s_writes", of->name));
        im->has_learnt = true;
    }
    return of->writes;
}

/* A host may set the variable and leave the count alone. */
const char *etho_bt_is_set(importer *im, entry *of) {
    const char *type = of ? etho_bt_entry_type(of) : NULL;
    if (same_text(type, "text")) return etho_bt_say(im, "(%s != 0 or %s != \"\")", etho_bt_writes(im, of), of->name);
    if (same_text(type, "double")) return etho_bt_say(im, "(%s != 0 or is_set(%s))", etho_bt_writes(im, of), of->name);
    return NULL;
}

void etho_bt_declare_entry(importer *im, entry *of) {
    const char *type = etho_bt_entry_type(of);
    if (of->initial) {
        const char *text = of->initial->value;
        value initial =
            of->is_initial_text || is_letter(*text) ? etho_bt_spelt(im, of, text) : etho_bt_literal(im, text);
        if (initial.sort == VALUE_TEXT) learn(im, &of->holds_text);
        etho_bt_line(im, "var %s: %s = %s", of->name, type, etho_bt_as_type(im, initial, type, of->initial));
    } else {
        etho_bt_line(im, "var %s: %s%s", of->name, type, of->writes && same_text(type, "double") ? " = UNSET" : "");
    }
    if (of->writes) etho_bt_line(im, "var %s = %d", of->writes, of->initial != NULL);
    if (of->first_read.length && !of->is_written && !of->is_shared) {
        WARN(im, of->first_read, "nothing in the tree sets '%s'; it is %s unless the host sets it or makes it an enum",
             of->key, is_text_entry(of) ? "empty" : "0");
    }
}
