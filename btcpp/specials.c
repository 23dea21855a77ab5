/* The built-in nodes whose statements depend on more than a template can say. */
#include "importer.h"

enum { ENDLESS = -1, MOST_ITEMS = 1024 };

/* False unless it is a whole number. A negative one counts back from all the children. */
static bool fixed_threshold(importer *im, const node *of, const char *name, int *count) {
    double number;
    if (!etho_bt_parse_number(im, etho_bt_port(im, of, name).value, &number)) return false;
    if (number < 0) number += of->child_count + 1;
    *count = number >= 0 && number <= of->child_count ? (int)number : 0;
    return *count == number;
}

/* The head of the statement that means the same, or NULL. */
static const char *parallel_head(importer *im, const node *of) {
    bool is_old = type_has(of, 'o');
    int all = (int)of->child_count, successes, failures;
    if (!fixed_threshold(im, of, is_old ? "success_threshold" : "success_count", &successes) ||
        !fixed_threshold(im, of, is_old ? "failure_threshold" : "failure_count", &failures) || !successes)
        return NULL;
    if (failures <= all - successes) return successes == 1 && failures == 1 ? "race" : NULL;
    if (successes == all) return "parallel all";
    if (successes == 1) return "parallel any";
    return is_old ? NULL : etho_bt_say(im, "parallel %d", successes);
}

bool etho_bt_is_plain_parallel(importer *im, const node *of) { return parallel_head(im, of); }

void etho_bt_write_parallel(expansion *x) { etho_bt_line(x->im, "%s {", parallel_head(x->im, x->of)); }

/* Version 3 yields only where it would otherwise never return. */
void etho_bt_write_rounds(expansion *x) {
    bool retries = type_has(x->of, 'f');
    attribute port = etho_bt_port(x->im, x->of, retries ? "num_attempts" : "num_cycles");
    const char *limit = etho_bt_as_type(x->im, etho_bt_number_port(x->im, x->of, &port), "int", &port);
    double count = 0;
    bool is_endless = etho_bt_fixed_port(x->im, x->of, port.name, &count) && count <= ENDLESS && count > ENDLESS - 1;
    if (is_endless && !retries) {
        etho_bt_write_template(x, "loop {\n$0\n}\n");
        return;
    }
    bool yields = is_endless || (count >= 2 && !type_has(x->of, 'o'));
    if (yields) etho_bt_write_template(x, "let $_began = 0\n");
    etho_bt_line(x->im, "%s %s {", retries ? "retry" : "repeat", is_endless ? "ENDLESS" : limit);
    etho_bt_write_template(x, yields ? "yield_if_fresh($_began)\n$0\n}\n" : "$0\n}\n");
}

static const char *if_set(importer *im, value of, const char *condition) {
    const char *is_set = etho_bt_is_set(im, of.entry);
    return is_set ? etho_bt_say(im, "%s and %s", is_set, condition) : condition;
}

/* Whether an entry that nothing has set could be taken for it. */
static bool may_be_blank(importer *im, value of) {
    double number;
    return !of.literal || !*of.literal ||
           (etho_bt_parse_number(im, of.literal, &number) && number > -1e-6 && number < 1e-6);
}

static value text_or_number(importer *im, const node *of, const attribute *port) {
    value given = etho_bt_port_value(im, of, port);
    if (given.sort == VALUE_TRUTH) given = (value){VALUE_NUMBER, etho_bt_as_number(im, given, port), NULL, given.entry};
    return given;
}

/* Equal texts, or from version 4 on equal numbers. Unlike `==` in a script, it never throws. */
static const char *matches(importer *im, const node *of, const attribute *one, const attribute *other) {
    value a = text_or_number(im, of, one), b = text_or_number(im, of, other);
    if (a.entry && !a.entry->is_written && b.sort == VALUE_TEXT) learn(im, &a.entry->holds_text);
    const char *code;
    if (a.sort == b.sort) {
        code = etho_bt_compare(im, a, "==", b, other).code;
    } else {
        value text = a.sort == VALUE_TEXT ? a : b, number = a.sort == VALUE_TEXT ? b : a;
        code = of->is_old
                   ? etho_bt_say(im, "%s == %s", text.code, etho_bt_as_text(im, number))
                   : etho_bt_say(im, "%s != \"\" and same(number_in(%s), %s)", text.code, text.code, number.code);
    }
    if (may_be_blank(im, a)) code = if_set(im, b, code);
    return etho_bt_bare(im, may_be_blank(im, b) ? if_set(im, a, code) : code);
}

const char *etho_bt_case_test(importer *im, const node *of, uint32_t child) {
    const attribute *variable = etho_bt_given_port(of, "variable");
    if (!variable) return matches(im, of, etho_bt_given_port(of, "value_A"), etho_bt_given_port(of, "value_B"));
    const attribute *option = etho_bt_given_port(of, etho_bt_say(im, "case_%u", (unsigned)child + 1));
    return option ? matches(im, of, variable, option) : "false";
}

void etho_bt_write_cases(expansion *x) {
    const char *choice = etho_bt_say(x->im, "%u", (unsigned)x->of->child_count - 1);
    for (unsigned i = x->of->child_count - 1; i--;)
        choice = etho_bt_say(x->im, "if %s then %u else %s", etho_bt_case_test(x->im, x->of, i), i, choice);
    etho_bt_line(x->im, "BT_Switch(%s, child: %s) {", x->for_children.status, choice);
}

static entry *watched_entry(importer *im, const node *of) {
    return etho_bt_named_entry(im, of, etho_bt_given_port(of, "entry"));
}

/* A host node writes to the variable itself, so there a change of value counts as a write too. */
static const char *last_value(importer *im, const node *of, const entry *watched) {
    return watched && watched->is_shared ? etho_bt_kept(im, of, "last", etho_bt_entry_type(watched)) : NULL;
}

const char *etho_bt_updated(importer *im, const node *of) {
    entry *watched = watched_entry(im, of);
    const char *writes = etho_bt_writes(im, watched), *last = last_value(im, of, watched);
    const char *test = etho_bt_say(im, "%s != 0 and %s != %s", writes, writes, etho_bt_kept(im, of, "seen", "int"));
    return last ? etho_bt_say(im, "(%s) or %s != %s", test, watched->name, last) : test;
}

void etho_bt_write_seen(expansion *x) {
    entry *watched = watched_entry(x->im, x->of);
    const char *last = last_value(x->im, x->of, watched);
    etho_bt_line(x->im, "%s = %s", etho_bt_kept(x->im, x->of, "seen", "int"), etho_bt_writes(x->im, watched));
    if (last) etho_bt_line(x->im, "%s = %s", last, watched->name);
}

/* The text of a port that has to be known before the tree runs, or NULL. */
static const char *fixed_text(importer *im, const node *of, const attribute *port) {
    const char *key = etho_bt_key(im, port, of->is_old);
    if (!key) return port->value;
    const entry *from = etho_bt_entry(im, of->scope, key);
    return from && !from->varies ? from->literal : NULL;
}

void etho_bt_write_set(expansion *x) {
    importer *im = x->im;
    const attribute *source = etho_bt_given_port(x->of, "value"), *target = etho_bt_given_port(x->of, "output_key");
    entry *to = etho_bt_named_entry(im, x->of, target);
    value given = etho_bt_port_value(im, x->of, source);
    if (given.literal) given = etho_bt_spelt(im, to, given.literal);
    const char *is_set = etho_bt_is_set(im, given.entry);
    if (is_set) etho_bt_line(im, "check %s", etho_bt_bare(im, is_set));
    etho_bt_assign(im, to, given, source);
    if (!x->of->is_old && etho_bt_key(im, target, false)) {
        WARN(im, target->at,
             "this writes to the entry in the braces, where BehaviorTree.CPP 4 would take the key from it; "
             "leave out the braces");
    }
}

void etho_bt_write_unset(expansion *x) {
    importer *im = x->im;
    const attribute *port = etho_bt_given_port(x->of, "key");
    const char *key = fixed_text(im, x->of, port);
    if (!key) COMPLAIN(im, port->at, "the key must be known when the tree is loaded; write it without braces");
    entry *local = key ? etho_map_get(&x->of->scope->entries, key) : NULL;
    if (!local) return;
    const char *type = etho_bt_entry_type(local);
    etho_bt_line(im, "%s = %s", local->name, same_text(type, "double") ? "UNSET" : etho_bt_zero(im, type));
    etho_bt_line(im, "%s = 0", etho_bt_writes(im, local));
}

static void assign_item(const expansion *x, const char *code, bool is_text) {
    const attribute *output = etho_bt_given_port(x->of, "value");
    value item = {.sort = is_text ? VALUE_TEXT : VALUE_NUMBER, .code = code};
    if (output && *output->value) etho_bt_assign(x->im, etho_bt_named_entry(x->im, x->of, output), item, output);
}

/* A list that a host node fills is a shared queue, so it is consumed in place. */
static bool pop_from_list(const expansion *x, const attribute *queue) {
    const char *key = etho_bt_key(x->im, queue, x->of->is_old);
    const entry *list = key ? etho_bt_entry(x->im, x->of->scope, key) : NULL;
    const char *type = list ? etho_bt_entry_type(list) : "";
    if (strncmp(type, "list<", strlen("list<")) != 0) return false;
    bool is_text = strstr(type, "text");
    if (strstr(type, "vec")) COMPLAIN(x->im, queue->at, "the queue must hold numbers or texts, but is a %s", type);
    etho_bt_line(x->im, "check len(%s) > 0", list->name);
    assign_item(x, etho_bt_say(x->im, is_text ? "%s[0]" : "double(%s[0])", list->name), is_text);
    etho_bt_line(x->im, "remove(%s, 0)", list->name);
    return true;
}

void etho_bt_write_pop(expansion *x) {
    importer *im = x->im;
    const attribute *queue = etho_bt_given_port(x->of, "queue");
    if (pop_from_list(x, queue)) return;
    const char *items = fixed_text(im, x->of, queue);
    if (!items) {
        COMPLAIN(im, queue->at,
                 "the queue must be a literal such as 1;2;3, an entry that is only ever given one, or an entry that "
                 "a registered node fills through a 'list' port");
        return;
    }
    unsigned room = 1;
    for (const char *at = items; *at; at++) room += *at == ';';
    const char *type = etho_bt_say(im, "list<%s, %u>", type_has(x->of, 't') ? "text" : "double", MIN(room, MOST_ITEMS));
    const char *list = etho_bt_local(im, x->of, "items"), *next = etho_bt_kept(im, x->of, "next", "int");
    etho_bt_line(im, "let %s: %s = %s", list, type, etho_bt_as_type(im, etho_bt_text(im, items), type, queue));
    etho_bt_line(im, "check %s < len(%s)", next, list);
    assign_item(x, etho_bt_say(im, "%s[%s]", list, next), type_has(x->of, 't'));
    etho_bt_line(im, "%s += 1", next);
}

/* Writes the instant children from `first` on, short of the last child, and gives the index of the next. */
static uint32_t write_instant_stages(const expansion *x, uint32_t first) {
    while (first + 1 < x->of->child_count && !x->of->children[first]->can_run) etho_bt_write_child(x, first++);
    return first;
}

static void write_gate(importer *im, const char *passed, unsigned stage) {
    if (stage) etho_bt_line(im, "wait until %s >= %u", passed, stage);
}

/* A stage starts once the one before has succeeded. All but the last go round again on each tick after they succeed. */
static void write_stages(const expansion *x, uint32_t at) {
    importer *im = x->im;
    const char *passed = etho_bt_local(im, x->of, "passed");
    unsigned stage = 0;
    etho_bt_line(im, "let %s = 0", passed);
    etho_bt_line(im, "race {");
    while (at + 1 < x->of->child_count) {
        etho_bt_line(im, "loop {");
        write_gate(im, passed, stage);
        if (x->of->children[at]->can_run)
            etho_bt_write_child(x, at++);
        else
            at = write_instant_stages(x, at);
        etho_bt_line(im, "pass_stage(%s, %u)", passed, ++stage);
        etho_bt_line(im, "}");
    }
    etho_bt_line(im, "{");
    write_gate(im, passed, stage);
    etho_bt_write_child(x, at);
    etho_bt_line(im, "}");
    etho_bt_line(im, "}");
}

void etho_bt_write_pipeline(expansion *x) {
    importer *im = x->im;
    const node *of = x->of;
    bool has_checks = of->child_count > 1 && !of->children[0]->can_run;
    if (has_checks) etho_bt_line(im, "reactive sequence {");
    size_t opening = etho_bt_reserve_line(im);
    uint32_t first = write_instant_stages(x, 0);
    if (has_checks) etho_bt_close_statement(im, opening);
    opening = etho_bt_reserve_line(im);
    if (first + 1 == of->child_count)
        etho_bt_write_child(x, first);
    else
        write_stages(x, first);
    if (!has_checks) return;
    etho_bt_close_statement(im, opening);
    etho_bt_line(im, "}");
}
