/* Writes a node's comments, guards and hooks around its core, and gives each subtree a named tree. */
#include "importer.h"

/* Blocks may not nest as deeply as XML may, so a deep tree is cut into named ones. */
enum { LEVELS_IN_A_TREE = 16 };

static bool has_hooks(const node *of) {
    return etho_bt_script_of(of, "_onSuccess") || etho_bt_script_of(of, "_onFailure") || etho_bt_script_of(of, "_post");
}

static void run_script(importer *im, const node *of, const char *name) {
    const attribute *script = etho_bt_script_of(of, name);
    if (script) etho_bt_script(im, of->scope, script);
}

static void write_with_halt_hook(importer *im, const node *of, setting asked) {
    if (!etho_bt_script_of(of, "_onHalted")) {
        etho_bt_write_core(im, of, asked);
        return;
    }
    expansion x = {.im = im, .of = of};
    etho_bt_write_template(&x, "let $_ended = false\ndo {\nfallback {\n{\n");
    etho_bt_write_core(im, of, (setting){asked.skip, asked.status, false});
    etho_bt_write_template(&x, "$_ended = true\n}\n{ $_ended = true; fail }\n}\n} finally {\n");
    etho_bt_write_template(&x, "check not $_ended\n$e<_onHalted>\n}\n");
}

static void write_stateful(importer *im, const node *of, setting asked) {
    bool repeats = of->is_sticky && etho_bt_is_stateful(of) && asked.gives_orders;
    if (repeats) etho_bt_line(im, "BT_Stateful(%s) {", asked.status);
    size_t opening = etho_bt_reserve_line(im);
    write_with_halt_hook(im, of, asked);
    if (!repeats) return;
    etho_bt_close_statement(im, opening);
    etho_bt_line(im, "}");
}

static void write_while(importer *im, const node *of, setting asked) {
    const attribute *script = etho_bt_script_of(of, "_while");
    if (!script) {
        write_stateful(im, of, asked);
        return;
    }
    bool is_pure = etho_bt_is_pure(im, of->scope, script);
    const char *holds =
        is_pure ? etho_bt_bare(im, etho_bt_test(im, of->scope, script)) : etho_bt_local(im, of, "while");
    if (!is_pure) {
        etho_bt_line(im, "let %s = false", holds);
        etho_bt_line(im, "reactive sequence {");
        etho_bt_line(im, "{");
        etho_bt_line(im, "%s = %s", holds, etho_bt_test(im, of->scope, script));
        etho_bt_line(im, "}");
    }
    if (asked.skip != SKIP_FAILS) etho_bt_line(im, "select {");
    etho_bt_line(im, "%s %s {", asked.skip == SKIP_FAILS ? "guard" : "when", holds);
    write_stateful(im, of, asked);
    if (asked.skip != SKIP_FAILS) {
        etho_bt_line(im, "}");
        etho_bt_line(im, "else {");
        etho_bt_write_skip(im, asked);
        etho_bt_line(im, "}");
    }
    etho_bt_line(im, "}");
    if (!is_pure) etho_bt_line(im, "}");
}

static const struct entry_guard {
    const char *name, *verdict;
} entry_guards[] = {{"_failureIf", "FAILURE"}, {"_successIf", "SUCCESS"}, {"_skipIf", "SKIPPED"}};

static void write_with_guards(importer *im, const node *of, setting asked) {
    const skipping endings[] = {SKIP_FAILS, SKIP_SUCCEEDS, asked.skip};
    unsigned blocks = 0;
    for (size_t i = 0; i < COUNT_OF(entry_guards); i++) {
        const attribute *script = etho_bt_script_of(of, entry_guards[i].name);
        if (!script) continue;
        const char *test = etho_bt_test(im, of->scope, script);
        if (endings[i] == SKIP_REPORTS)
            etho_bt_line(im, "if %s { %s = SKIPPED; fail }", etho_bt_bare(im, test), asked.status);
        else
            etho_bt_line(im, endings[i] == SKIP_FAILS ? "check %s" : "if %s {", etho_bt_not(im, test));
        blocks += endings[i] == SKIP_SUCCEEDS;
    }
    asked.gives_orders &= !etho_bt_has_guards(of);
    write_while(im, of, asked);
    while (blocks--) etho_bt_line(im, "}");
}

static void write_hook(importer *im, const node *of, const char *name) {
    run_script(im, of, name);
    run_script(im, of, "_post");
}

static void write_with_success_hooks(importer *im, const node *of, setting asked) {
    write_with_guards(im, of, asked);
    write_hook(im, of, "_onSuccess");
}

static void write_with_hooks(importer *im, const node *of, setting asked) {
    if (!has_hooks(of)) {
        write_with_guards(im, of, asked);
        return;
    }
    setting inner = {asked.skip, asked.status, false};
    bool hooks_failure = etho_bt_script_of(of, "_onFailure") || etho_bt_script_of(of, "_post");
    if (!hooks_failure && !(of->can_skip && asked.skip == SKIP_SUCCEEDS)) {
        write_with_success_hooks(im, of, inner);
        return;
    }
    if (of->can_skip) inner = (setting){SKIP_REPORTS, etho_bt_local(im, of, "skip"), false};
    if (of->can_skip) etho_bt_line(im, "let %s = IDLE", inner.status);
    etho_bt_line(im, "fallback {");
    etho_bt_line(im, "{");
    write_with_success_hooks(im, of, inner);
    etho_bt_line(im, "}");
    if (of->can_skip) {
        etho_bt_line(im, "if %s == SKIPPED {", inner.status);
        etho_bt_write_skip(im, asked);
    }
    etho_bt_line(im, of->can_skip ? "} else {" : "{");
    write_hook(im, of, "_onFailure");
    etho_bt_line(im, "fail");
    etho_bt_line(im, "}");
    etho_bt_line(im, "}");
}

static void write_moment(importer *im, const node *of, const char *status, const char *name, const char *when) {
    if (!etho_bt_script_of(of, name)) return;
    etho_bt_line(im, "if %s == %s {", status, when);
    run_script(im, of, name);
    etho_bt_line(im, "}");
}

static void write_verdict(importer *im, const node *of, const char *status, struct entry_guard guard, bool is_while) {
    const attribute *script = etho_bt_script_of(of, guard.name);
    if (!script) return;
    etho_bt_line(im, "if %s == %s {", status, is_while ? "WAS_RUNNING" : "WAS_IDLE");
    const char *test = etho_bt_test(im, of->scope, script);
    etho_bt_line(im, "if %s { %s = %s }", is_while ? etho_bt_not(im, test) : etho_bt_bare(im, test), status,
                 guard.verdict);
    etho_bt_line(im, "}");
}

/* Hooks come before guards, as a guard's verdict would look like their moment. */
static void write_guarded_call(importer *im, const node *of, setting asked) {
    const char *status = asked.status;
    etho_bt_line(im, "BT_Guarded(%s) {", status);
    size_t opening = etho_bt_reserve_line(im);
    write_moment(im, of, status, "_onSuccess", "SUCCESS");
    write_moment(im, of, status, "_onFailure", "FAILURE");
    write_moment(im, of, status, "_post", etho_bt_say(im, "SUCCESS or %s == FAILURE", status));
    if (of->lingers) write_moment(im, of, status, "_onHalted", "HALTED");
    for (size_t i = 0; i < COUNT_OF(entry_guards); i++) write_verdict(im, of, status, entry_guards[i], false);
    write_verdict(im, of, status, (struct entry_guard){"_while", "SKIPPED"}, true);
    etho_bt_close_statement(im, opening);
    opening = etho_bt_reserve_line(im);
    if (of->lingers)
        etho_bt_write_core(im, of, asked);
    else
        write_stateful(im, of, asked);
    etho_bt_close_statement(im, opening);
    etho_bt_line(im, "}");
}

static void write_name(importer *im, const node *of) {
    etho_bt_comments(im, of->xml);
    bool is_named = !same_text(of->label, of->id);
    /* The statements for one of Nav2's are too many to be known at a glance. */
    if (type_has(of, 'V'))
        etho_bt_comment(im, "#", is_named ? etho_bt_say(im, "%s (%s)", of->label, of->id) : of->id);
    else if (is_named)
        etho_bt_comment(im, "#", of->label);
}

/* The root of a subtree has its own in the named tree. */
void etho_bt_write_heading(importer *im, const node *of) {
    if (!of->parent->called) write_name(im, of);
}

static void write_in_place(importer *im, const node *of, setting asked) {
    span outer = im->place;
    im->place = of->xml->at;
    bool has_scripts = has_hooks(of) || etho_bt_has_guards(of);
    if (of->lingers ? has_scripts || etho_bt_script_of(of, "_onHalted")
                    : has_scripts && of->is_sticky && asked.gives_orders)
        write_guarded_call(im, of, asked);
    else
        write_with_hooks(im, of, asked);
    im->place = outer;
}

static bool needs_status(const node *root, setting asked) {
    return asked.gives_orders || (asked.skip == SKIP_REPORTS && root->can_skip);
}

void etho_bt_call_tree(importer *im, const char *name, const node *root, setting asked) {
    etho_bt_line(im, "%s(%s)", name, needs_status(root, asked) ? asked.status : "");
    asked.status = "_bt";
    (void)ARENA_PUSH(&im->pass_memory, im->member_trees, (member_tree){name, root, asked});
}

void etho_bt_write_node(importer *im, const node *of, setting asked) {
    if (of->parent->called)
        etho_bt_call_tree(im, etho_bt_member_name(im, of->parent->id), of, asked);
    else if (of->depth % LEVELS_IN_A_TREE == 0 && of->child_count)
        etho_bt_call_tree(im, etho_bt_member_name(im, of->label), of, asked);
    else
        write_in_place(im, of, asked);
}

void etho_bt_write_member_trees(importer *im) {
    for (size_t i = 0; i < im->member_trees.count; i++) {
        member_tree tree = im->member_trees.items[i];
        const node *caller = tree.root->parent;
        etho_bt_line(im, "%s", "");
        if (caller && caller->called) etho_bt_comments(im, caller->called);
        etho_bt_line(im, "tree %s(%s) {", tree.name, needs_status(tree.root, tree.asked) ? "ref _bt: Status" : "");
        if (!caller || caller->called) write_name(im, tree.root);
        write_in_place(im, tree.root, tree.asked);
        etho_bt_line(im, "}");
    }
    im->member_trees.count = 0;
}
