/* Writes a node's two trees from the templates of its type, with its guards and hooks around them.
 *
 * A template is lines of Etho. `?x ` before a line keeps it only if the node has the flag x, and `!x ` only if not.
 * Beside the type's flags there are k (a child may skip), 3 (three children), z (the last child) and c (it may catch on
 * a halt). The lines between `$[` and `$]` are written for each child. `$!` calls the type's own function.
 *
 *   $n, $r            the node's stored status; the result of the last tick
 *   $c, $i            the current child and its index
 *   $0 $1 $2 $z, $#   a child by place; their number
 *   $*                clears all children
 *   $S, $F            success and failure, or the reverse with the flag f
 *   $.x, $:x, $%x     an int, a bool or a status that the node keeps
 *   $i<p> $d<p> $b<p> $s<p>   the port p as an int, a double, a bool or a status
 *   $e<p>, $t<p>      runs the script in p; the same, giving its truth
 *   $w<p>, $x<cause>  the write count of the entry that p names; throws */
#include "importer.h"

typedef struct expansion {
    importer *im;
    const node *of;
    size_t variables; /* The reserved lines for those that the node keeps. */
    uint32_t child;
} expansion;

enum { MOST_KEPT = 2 };

static bool has_flag(const expansion *x, char flag) {
    const node *of = x->of;
    if (flag == '3') return of->child_count == 3;
    if (flag == 'z') return x->child + 1 == of->child_count;
    if (flag == 'c') return !same_text(etho_bt_port(x->im, of, "catch_on_halt").value, "false");
    for (uint32_t i = 0; flag == 'k' && i < of->child_count; i++) {
        if (of->children[i]->can_skip) return true;
    }
    return strchr(of->type->flags, flag);
}

static const char *kept_variable(expansion *x, const char **at, const char *type) {
    const char *start = *at;
    while (is_letter(**at)) ++*at;
    const char *name = etho_bt_say(x->im, "%s_%.*s", x->of->name, (int)(*at - start), start);
    if (!etho_map_get(&x->im->declared, name) && etho_map_put(&x->im->pass_memory, &x->im->declared, name, x->im))
        etho_bt_fill_line(x->im, x->variables++, etho_bt_say(x->im, "var %s: %s", name, type));
    return name;
}

static const char *status_port(importer *im, const node *of, const attribute *port) {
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
    learn(im, &from->is_text);
    const char *code = "FAILURE", *text = etho_bt_read(from, port->at).code;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        code = etho_bt_say(im, "if %s == \"%s\" then %s else %s", text, names[i], names[i], code);
    return code;
}

static value number_port(importer *im, const node *of, const attribute *port) {
    value given = etho_bt_port_value(im, of, port);
    double number;
    size_t length;
    if (given.sort != VALUE_TEXT || !given.literal) return given;
    if (etho_bt_scan_number(given.literal + strspn(given.literal, " "), &number, &length)) {
        WARN(im, port->at, "'%s' is read as a number, and the rest of '%s' is ignored", port->name, given.literal);
        return etho_bt_number(im, number);
    }
    COMPLAIN(im, port->at, "'%s' cannot be '%s'; give a number, true or false, or an entry in braces", port->name,
             given.literal);
    return etho_bt_number(im, 0);
}

static const char *port_code(const expansion *x, char form, const char *name) {
    importer *im = x->im;
    if (form == 'x') return etho_bt_throw(im, x->of->xml->at, etho_bt_say(im, "%s: %s", x->of->id, name));
    attribute port = etho_bt_port(im, x->of, name);
    switch (form) {
    case 'e': etho_bt_script(im, x->of->scope, &port); return "";
    case 't': return etho_bt_as_truth(im, etho_bt_script(im, x->of->scope, &port), &port);
    case 'w': return etho_bt_writes(im, etho_bt_named_entry(im, x->of, &port));
    case 's': return status_port(im, x->of, &port);
    case 'b': return etho_bt_as_truth(im, number_port(im, x->of, &port), &port);
    case 'd': return etho_bt_as_double(im, number_port(im, x->of, &port), &port);
    default: return etho_bt_say(im, "int(%s)", etho_bt_as_number(im, number_port(im, x->of, &port), &port));
    }
}

/* `*at` is just after a `$`. */
static const char *substitute(expansion *x, const char **at) {
    const node *of = x->of;
    char mark = *(*at)++;
    if (**at == '<') {
        const char *name = *at + 1;
        *at = strchr(name, '>') + 1;
        return port_code(x, mark, etho_bt_say(x->im, "%.*s", (int)(*at - name - 1), name));
    }
    switch (mark) {
    case 'n': return of->name;
    case 'r': return "node_result";
    case 'c': return of->children[x->child]->name;
    case 'z': return of->children[of->child_count - 1]->name;
    case 'i': return etho_bt_say(x->im, "%u", (unsigned)x->child);
    case '#': return etho_bt_say(x->im, "%u", (unsigned)of->child_count);
    case '*':
        return etho_bt_say(x->im, of->child_count > 1 ? "clear_all_%s()" : "clear_%s()",
                           (of->child_count > 1 ? of : of->children[0])->name);
    case 'S':
    case 'F': return has_flag(x, 'f') == (mark == 'F') ? "SUCCESS" : "FAILURE";
    case '.': return kept_variable(x, at, "int");
    case ':': return kept_variable(x, at, "bool");
    case '%': return kept_variable(x, at, "Status");
    default: return of->children[mark - '0']->name;
    }
}

static void write_line(expansion *x, const char *at) {
    const char *line = "";
    while (*at != '\n') {
        const char *start = at;
        at += strcspn(at, "$\n");
        int length = (int)(at - start);
        const char *value_code = *at == '$' ? (at++, substitute(x, &at)) : "";
        line = etho_bt_say(x->im, "%s%.*s%s", line, length, start, value_code);
    }
    etho_bt_line(x->im, "%s", line);
}

static void write_template(expansion *x, const char *at) {
    for (const char *loop_start = at; *at; at = strchr(at, '\n') + 1) {
        bool is_kept = true;
        for (; *at == '?' || *at == '!'; at += 3) is_kept = is_kept && has_flag(x, at[1]) == (*at == '?');
        if (!is_kept) continue;
        if (strncmp(at, "$[", 2) == 0) {
            loop_start = at;
            x->child = 0;
        } else if (strncmp(at, "$]", 2) == 0) {
            if (++x->child < x->of->child_count) at = loop_start;
        } else if (strncmp(at, "$!", 2) == 0) {
            x->of->type->special(x->im, x->of);
        } else {
            write_line(x, at);
        }
    }
}

/* An empty guard or hook, as editors leave them, is none. */
static bool has_script(const node *of, const char *name) {
    const char *script = attribute_value(of->xml, name);
    return script && *script;
}

/* Leaves `node_result` idle unless a guard decides. */
static bool write_guards(expansion *x) {
    static const struct {
        const char *name, *lines;
    } guards[] = {
        {"_failureIf", "if $n == IDLE {\nif $t<_failureIf> { $r = FAILURE }\n}\n"},
        {"_successIf", "if $n == IDLE and $r == IDLE {\nif $t<_successIf> { $r = SUCCESS }\n}\n"},
        {"_skipIf", "if $n == IDLE and $r == IDLE {\nif $t<_skipIf> { $r = SKIPPED }\n}\n"},
        {"_while", "if not ended($n) and $r == IDLE {\nif not $t<_while> { clear_$n(); $r = SKIPPED }\n}\n"},
    };
    bool is_guarded = false;
    for (size_t i = 0; i < COUNT_OF(guards); i++) {
        if (!has_script(x->of, guards[i].name)) continue;
        if (!is_guarded) write_template(x, "$r = IDLE\n");
        is_guarded = true;
        write_template(x, guards[i].lines);
    }
    return is_guarded;
}

static void write_hook(expansion *x, const char *name, const char *condition) {
    if (!has_script(x->of, name)) return;
    if (condition) etho_bt_line(x->im, "if %s {", condition);
    etho_bt_script(x->im, x->of->scope, find_attribute(x->of->xml, name));
    if (condition) etho_bt_line(x->im, "}");
}

static void write_tick(expansion *x) {
    write_template(x, "tree tick_$n() {\n");
    bool is_guarded = write_guards(x);
    if (is_guarded) write_template(x, "if $r == IDLE {\n");
    write_template(x, x->of->type->tick);
    if (is_guarded) write_template(x, "}\n");
    write_hook(x, "_onSuccess", "node_result == SUCCESS");
    write_hook(x, "_onFailure", "node_result == FAILURE");
    write_hook(x, "_post", "ended(node_result)");
    write_template(x, x->of->can_skip ? "if $r != SKIPPED { $n = $r }\n" : "$n = $r\n");
    write_template(x, "?d if ended($0) { $0 = IDLE }\n}\n");
}

static void write_clear(expansion *x) {
    const node *of = x->of;
    if (of->type->halt || has_script(of, "_onHalted")) {
        write_template(x, "tree clear_$n() {\nif $n == RUNNING {\n");
        if (of->type->halt) write_template(x, of->type->halt);
        write_hook(x, "_onHalted", NULL);
        write_template(x, "}\n$n = IDLE\n}\n");
    } else {
        write_template(x, "tree clear_$n() { $n = IDLE }\n");
    }
    if (of->child_count > 1) write_template(x, "tree clear_all_$n() {\n$[\nclear_$c()\n$]\n}\n");
}

static void write_heading(importer *im, const node *of) {
    etho_bt_line(im, "%s", "");
    etho_bt_comments(im, of->xml);
    if (of->called) etho_bt_comments(im, of->called);
    const char *tag = of->xml->tag;
    for (const attribute *each = of->xml->attributes; each; each = each->next) {
        if (!same_text(each->name, "_description")) tag = etho_bt_say(im, "%s %s=\"%s\"", tag, each->name, each->value);
    }
    etho_bt_comment(im, "##", etho_bt_say(im, "<%s>", tag));
    etho_bt_line(im, "var %s: Status", of->name);
}

void etho_bt_write_node(importer *im, const node *of) {
    write_heading(im, of);
    expansion x = {.im = im, .of = of, .variables = im->lines.count};
    for (int i = 0; i < MOST_KEPT; i++) etho_bt_reserve_line(im);
    write_tick(&x);
    write_clear(&x);
    for (uint32_t i = 0; i < of->child_count; i++) etho_bt_write_node(im, of->children[i]);
}
