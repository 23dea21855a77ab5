/* Writes the core of a node from the templates of its type.
 *
 * A template is lines of Etho. `?x ` before a line keeps it only if the node has the flag x, and `!x ` only if not;
 * has_flag lists those that are not the type's own. These make up a whole line:
 *
 *   $[ ... $]       what is between, for each child     $( ... $)   what is between, as one statement
 *   $*, $c          all children, or the current one, each as one statement
 *   $0 $1 $2 $z $+  a child by place, the last, or the current one, as part of a sequence
 *   $K, $r<p>       is skipped; gives the result in the port p
 *   $e<p>, $!       runs the script in p; calls the type's own function
 *
 * These stand within one:
 *
 *   $T, $i, $#            the type; the index of the current child; the number of children
 *   $n, $W                the variable for orders and skips; the tree's wake-up flag
 *   $.x $:x $%x, $_x      an int, a bool or a status that the agent keeps for the node; a local
 *   $q, $C, $u            the first child as a test; the test of the current case; whether the entry was updated
 *   $i<p> $d<p> $b<p> $s<p> $t<p>   the port p as an int, a double, a bool or a status; the truth of its script
 *   $m<p> $l<p> $p<p>     milliseconds as a duration, where 0 is a tick, no limit, or no pause */
#include "importer.h"

/* The statements for Nav2's controls nest several blocks, of which a program may have only so many. */
enum { DEEPEST_WORDY_NODE = 64 };

static bool is_plain_test(importer *im, const node *of) {
    const attribute *code = same_text(of->type->id, "ScriptCondition") ? of->xml->attributes : NULL;
    return code && !code->next && !of->xml->comments && etho_bt_is_pure(im, of->scope, code);
}

static bool any_child_can_skip(const node *of) {
    for (uint32_t i = 0; i < of->child_count; i++) {
        if (of->children[i]->can_skip) return true;
    }
    return false;
}

/* But for a plain RateController, whose period a variable can keep. */
static bool any_child_is_sticky(const node *of) {
    for (uint32_t i = 0; i < of->child_count; i++) {
        const node *child = of->children[i];
        if (child->is_sticky && (!type_has(child, 'T') || etho_bt_has_guards(child))) return true;
    }
    return false;
}

static bool skips_otherwise(const expansion *x) {
    skipping natural = x->of->type->children_skip;
    return x->of->core_can_skip &&
           (natural == SKIP_INVERTED ? x->asked.skip == SKIP_REPORTS : x->asked.skip != natural);
}

static bool differs_from_once(const expansion *x) {
    double then_skip;
    if (!etho_bt_fixed_port(x->im, x->of, "then_skip", &then_skip)) return true;
    return then_skip != 0 && (x->asked.skip != SKIP_SUCCEEDS || x->of->children[0]->can_fail);
}

static bool is_surely_true(const expansion *x, const char *port) {
    double truth;
    return etho_bt_fixed_port(x->im, x->of, port, &truth) && truth != 0;
}

static bool has_unusual_result(const expansion *x) {
    const char *result = etho_bt_port(x->im, x->of, "else").value;
    if (!*result) result = etho_bt_port(x->im, x->of, "return_on_mismatch").value;
    return !same_text(result, "SUCCESS") && !same_text(result, "FAILURE") && !same_text(result, "SKIPPED");
}

/* The host's own too. */
static bool is_pipeline(const node *of) { return same_text(of->id, "PipelineSequence") && !of->called; }

static bool has_flag(const expansion *x, char flag) {
    const node *of = x->of, *first = of->children[0];
    switch (flag) {
    case '3': return of->child_count == 3;
    case 'z': return x->child + 1 == of->child_count;
    case 'p': return of->parent && is_pipeline(of->parent) && !x->asked.gives_orders;
    case 'q': return is_plain_test(x->im, first);
    /* The rest are reasons why a statement of Etho's would not mean the same. */
    case 'k': return any_child_can_skip(of);
    case 's': return any_child_is_sticky(of);
    case 'r': return of->is_sticky && x->asked.gives_orders;
    case 'a': return !is_surely_true(x, "wrap_around");
    case 'd': return of->depth > DEEPEST_WORDY_NODE;
    case 'x': return skips_otherwise(x);
    case 'b': return of->may_be_halted && of->can_run;
    case 'v': return etho_bt_has_variable_port(x->im, of);
    case 'w': return x->im->def->tick_once;
    case 'e': return has_unusual_result(x);
    case 'n': return differs_from_once(x);
    case 'u': return !etho_bt_is_plain_parallel(x->im, of);
    case '0': return first->can_skip || first->is_sticky;
    case 'j': return of->child_count == 3 ? !is_plain_test(x->im, first) : first->can_run;
    default: return type_has(of, flag);
    }
}

void etho_bt_write_skip(importer *im, setting asked) {
    if (asked.skip == SKIP_REPORTS) etho_bt_line(im, "%s = SKIPPED", asked.status);
    etho_bt_line(im, asked.skip == SKIP_SUCCEEDS ? "succeed" : "fail");
}

static const char *duration(importer *im, value msec, const attribute *port, char form) {
    const char *code = etho_bt_as_number(im, msec, port);
    if (msec.literal && *code != '0' && !code[strspn(code, "0123456789")] && strlen(code) < 9)
        return etho_bt_say(im, "%sms", code);
    if (form == 'p') return etho_bt_say(im, "(%s / 1000) seconds", code);
    return etho_bt_say(im, "%s(%s) ticks", form == 'l' ? "time_limit" : "ticks_in", code);
}

static const char *port_code(const expansion *x, char form, const attribute *port) {
    importer *im = x->im;
    if (form == 't') return etho_bt_bare(im, etho_bt_test(im, x->of->scope, port));
    if (form == 's') return etho_bt_status_port(im, x->of, port);
    value given = etho_bt_number_port(im, x->of, port);
    switch (form) {
    case 'd': return etho_bt_as_live_number(im, given, port);
    case 'i': return etho_bt_as_type(im, given, "int", port);
    case 'b':
        if (given.sort == VALUE_TEXT) given = (value){.code = etho_bt_as_live_number(im, given, port)};
        return etho_bt_bare(im, etho_bt_as_truth(im, given, port));
    default: return duration(im, given, port, form);
    }
}

static const char *take_word(importer *im, const char **at) {
    const char *start = *at;
    while (is_letter(**at)) ++*at;
    return etho_bt_say(im, "%.*s", (int)(*at - start), start);
}

/* `*at` is at a `<`. */
static attribute take_port(const expansion *x, const char **at) {
    ++*at;
    attribute port = etho_bt_port(x->im, x->of, take_word(x->im, at));
    ++*at;
    return port;
}

/* `*at` is just after a `$`. */
static const char *substitute(expansion *x, const char **at) {
    importer *im = x->im;
    const node *of = x->of;
    char mark = *(*at)++;
    if (**at == '<') {
        attribute port = take_port(x, at);
        return port_code(x, mark, &port);
    }
    switch (mark) {
    case 'T': return of->type->id;
    case 'n': return x->for_children.status;
    case 'W': return etho_bt_kept(im, NULL, "woken", "bool");
    case 'i': return etho_bt_say(im, "%u", (unsigned)x->child);
    case '#': return etho_bt_say(im, "%u", (unsigned)of->child_count);
    case 'q': return etho_bt_bare(im, etho_bt_test(im, of->scope, of->children[0]->xml->attributes));
    case 'C': return etho_bt_case_test(im, of, x->child);
    case 'u': return etho_bt_updated(im, of);
    case '_': return etho_bt_local(im, of, take_word(im, at));
    default: return etho_bt_kept(im, of, take_word(im, at), mark == '.' ? "int" : mark == ':' ? "bool" : "Status");
    }
}

static void write_line(expansion *x, const char *at) {
    const char *text = "";
    while (*at != '\n') {
        const char *start = at;
        at += strcspn(at, "$\n");
        int length = (int)(at - start);
        const char *value_code = *at == '$' ? (at++, substitute(x, &at)) : "";
        text = etho_bt_say(x->im, "%s%.*s%s", text, length, start, value_code);
    }
    etho_bt_line(x->im, "%s", text);
}

void etho_bt_write_child(const expansion *x, uint32_t index) {
    etho_bt_write_heading(x->im, x->of->children[index]);
    etho_bt_write_node(x->im, x->of->children[index], x->for_children);
}

/* The lines of a leaf need no braces in a sequence. */
static void write_child_statement(const expansion *x, uint32_t index) {
    const node *of = x->of;
    bool is_in_sequence = same_text(of->type->id, "Sequence") && !x->for_children.gives_orders;
    etho_bt_write_heading(x->im, of->children[index]);
    size_t opening = etho_bt_reserve_line(x->im);
    etho_bt_write_node(x->im, of->children[index], x->for_children);
    if (!is_in_sequence || of->children[index]->child_count) etho_bt_close_statement(x->im, opening);
}

static void write_children(const expansion *x) {
    for (uint32_t i = 0; i < x->of->child_count; i++) write_child_statement(x, i);
}

/* `at` is at the mark of $e or $r. */
static void write_port_lines(const expansion *x, const char *at) {
    char mark = *at++;
    attribute port = take_port(x, &at);
    if (mark == 'e')
        etho_bt_script(x->im, x->of->scope, &port);
    else if (same_text(port.value, "SKIPPED"))
        etho_bt_write_skip(x->im, x->asked);
    else
        etho_bt_line(x->im, same_text(port.value, "SUCCESS") ? "succeed" : "fail");
}

static void write_lines(expansion *x, const char *at) {
    switch (*at == '$' ? at[1] : 0) {
    case '*': write_children(x); break;
    case 'c': write_child_statement(x, x->child); break;
    case '+': etho_bt_write_child(x, x->child); break;
    case 'z': etho_bt_write_child(x, x->of->child_count - 1); break;
    case '0':
    case '1':
    case '2': etho_bt_write_child(x, (uint32_t)(at[1] - '0')); break;
    case 'K': etho_bt_write_skip(x->im, x->asked); break;
    case 'e':
    case 'r': write_port_lines(x, at + 1); break;
    case '!': x->of->type->special(x); break;
    default: write_line(x, at);
    }
}

void etho_bt_write_template(expansion *x, const char *text) {
    size_t opening = 0;
    for (const char *at = text, *loop_start = at; *at; at = strchr(at, '\n') + 1) {
        bool is_kept = true;
        for (; *at == '?' || *at == '!'; at += 3) is_kept = is_kept && has_flag(x, at[1]) == (*at == '?');
        if (!is_kept) continue;
        switch (*at == '$' ? at[1] : 0) {
        case '[': loop_start = at, x->child = 0; break;
        case ']': at = ++x->child < x->of->child_count ? loop_start : at; break;
        case '(': opening = etho_bt_reserve_line(x->im); break;
        case ')': etho_bt_close_statement(x->im, opening); break;
        default: write_lines(x, at);
        }
    }
}

static bool is_native(const expansion *x) {
    const node_type *type = x->of->type;
    if (!type->call) return true;
    for (const char *flag = type->unless; *flag; flag++) {
        if (has_flag(x, *flag)) return false;
    }
    return type->native && !x->of->lingers;
}

static void open_status(expansion *x, bool gives_orders) {
    x->for_children = (setting){SKIP_REPORTS, etho_bt_local(x->im, x->of, "bt"), gives_orders};
    etho_bt_line(x->im, "let %s = IDLE", x->for_children.status);
}

static void start_periods(importer *im, const node *pipeline) {
    for (uint32_t i = 0; i < pipeline->child_count; i++) {
        const node *child = pipeline->children[i];
        if (type_has(child, 'T')) etho_bt_line(im, "%s = tick", etho_bt_kept(im, child, "due", "int"));
    }
}

static void write_native(expansion *x) {
    if (is_pipeline(x->of)) start_periods(x->im, x->of);
    skipping skip = x->of->type->children_skip;
    if (skip == SKIP_INVERTED) skip = x->asked.skip == SKIP_SUCCEEDS ? SKIP_FAILS : SKIP_SUCCEEDS;
    x->for_children = (setting){skip == SKIP_AS_PARENT ? x->asked.skip : skip, x->asked.status, false};
    if (x->of->host && skips_otherwise(x)) open_status(x, false);
    etho_bt_write_template(x, x->of->type->native);
}

static void write_call(expansion *x) {
    if (x->of->child_count > ETHO_BTCPP_MAX_CHILDREN) {
        COMPLAIN(x->im, x->of->xml->at, "this %s may have at most %d children; put some in one of their own", x->of->id,
                 ETHO_BTCPP_MAX_CHILDREN);
    }
    bool converts_skip = !x->asked.gives_orders && x->of->core_can_skip && x->asked.skip != SKIP_FAILS;
    x->for_children = x->asked;
    if (!x->asked.gives_orders) open_status(x, true);
    if (converts_skip) etho_bt_line(x->im, "fallback {");
    etho_bt_write_template(x, x->of->type->call);
    if (converts_skip && x->asked.skip == SKIP_SUCCEEDS) etho_bt_write_template(x, "check $n == SKIPPED\n}\n");
    if (converts_skip && x->asked.skip == SKIP_REPORTS) etho_bt_write_template(x, "{\ncheck $n == SKIPPED\n$K\n}\n}\n");
}

void etho_bt_write_core(importer *im, const node *of, setting asked) {
    expansion x = {.im = im, .of = of, .asked = asked};
    if (is_native(&x))
        write_native(&x);
    else
        write_call(&x);
}
