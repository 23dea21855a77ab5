/* Finds what each node may do, which decides how plain a statement can stand for it. Each answer errs towards yes. */
#include "importer.h"

const attribute *etho_bt_script_of(const node *of, const char *name) {
    const attribute *script = find_attribute(of->xml, name);
    return script && *script->value ? script : NULL;
}

static bool has_entry_guards(const node *of) {
    return etho_bt_script_of(of, "_failureIf") || etho_bt_script_of(of, "_successIf") ||
           etho_bt_script_of(of, "_skipIf");
}

bool etho_bt_has_guards(const node *of) { return has_entry_guards(of) || etho_bt_script_of(of, "_while"); }

/* Nav2's own actions start again under its controls, so there only one that is known to be stateful is. */
bool etho_bt_is_stateful(const node *of) {
    if (!of->host) return type_has(of, 'm');
    return of->host->sort == ETHO_ACTION && (of->host->is_surely_stateful || !type_has(of->parent, 'V'));
}

static bool is_port(importer *im, const node *of, const char *name, const char *literal) {
    return same_text(etho_bt_port(im, of, name).value, literal);
}

static bool may_be_true(importer *im, const node *of, const char *name) {
    double number;
    return *etho_bt_port(im, of, name).value && !(etho_bt_fixed_port(im, of, name, &number) && number == 0);
}

/* Whether a port of the node may make that its result. */
static bool may_give(importer *im, const node *of, const char *result) {
    static const char *const ports[] = {"else", "if_empty", "return_on_mismatch"};
    for (size_t i = 0; !of->host && i < COUNT_OF(ports); i++) {
        attribute port = etho_bt_port(im, of, ports[i]);
        if (is_port(im, of, ports[i], result) || etho_bt_key(im, &port, of->is_old)) return true;
    }
    return false;
}

/* When the limit of a loop falls, it ends and leaves its child running. */
static bool may_leave_child(importer *im, const node *of) {
    if (!type_has(of, 'L') || !of->children[0]->can_run) return false;
    attribute limit = etho_bt_port(im, of, type_has(of, 'f') ? "num_attempts" : "num_cycles");
    const char *key = etho_bt_key(im, &limit, of->is_old);
    const entry *from = key ? etho_bt_entry(im, of->scope, key) : NULL;
    return from && from->varies;
}

/* A skipped node goes on storing that it runs, so it may be halted, and is not guarded on its next tick. */
static bool skip_leaves_trace(importer *im, const node *of) {
    if (!of->core_can_skip) return false;
    bool is_cleared_first = of->parent && type_has(of->parent, 'c');
    return type_has(of, 'g') || etho_bt_script_of(of, "_onHalted") || (has_entry_guards(of) && !is_cleared_first) ||
           (!of->host && may_be_true(im, of, "catch_on_halt"));
}

static bool must_linger(importer *im, const node *of) {
    bool catches = !of->host && of->may_be_halted && of->can_run && may_be_true(im, of, "catch_on_halt");
    if (catches && of->is_hosted)
        COMPLAIN(im, of->xml->at, "'catch_on_halt' cannot be used under a control of the host's");
    if (of->is_hosted || of->host) return false;
    bool keeps_failure = type_has(of, 'I') && of->children[0]->is_sticky;
    bool keeps_place = type_has(of, 'M') && of->is_sticky && etho_bt_script_of(of, "_onHalted");
    return catches || keeps_failure || keeps_place || may_leave_child(im, of) || skip_leaves_trace(im, of);
}

static void inherit(node *of, uint32_t index) {
    const node *parent = of->parent;
    of->may_be_halted = etho_bt_script_of(of, "_while");
    if (!parent) return;
    of->is_hosted = parent->is_hosted || parent->host;
    of->may_be_halted |= parent->may_be_halted || type_has(parent, 'H');
    bool stays = type_has(parent, 'D') ||
                 (index == 0 && (type_has(parent, 'W') || (type_has(parent, 'I') && parent->child_count == 2)));
    of->is_sticky = stays && (etho_bt_has_guards(of) || etho_bt_is_stateful(of) || type_has(of, 'M'));
}

static void gather(importer *im, node *of) {
    uint32_t skippers = 0;
    bool any_fails = false;
    of->can_run = type_has(of, 'R') || type_has(of, 'y') || may_give(im, of, "RUNNING");
    of->lingers = false;
    for (uint32_t i = 0; i < of->child_count; i++) {
        const node *child = of->children[i];
        of->can_run |= child->can_run;
        of->lingers |= child->lingers;
        any_fails |= child->can_fail;
        skippers += child->can_skip;
    }
    if (of->host) of->can_run |= !of->host->is_registered || of->host->sort == ETHO_ACTION;
    of->can_fail = !(type_has(of, 'S') && !any_fails) || etho_bt_script_of(of, "_failureIf");
    of->core_can_skip = type_has(of, 'A') ? skippers == of->child_count : skippers && !type_has(of, 'N');
    of->core_can_skip |=
        type_has(of, 'K') || may_give(im, of, "SKIPPED") || (!of->host && may_be_true(im, of, "then_skip"));
    of->can_skip = of->core_can_skip || etho_bt_script_of(of, "_skipIf") || etho_bt_script_of(of, "_while");
    of->lingers |= must_linger(im, of);
}

static void find_traits(importer *im, node *of, uint32_t index) {
    inherit(of, index);
    for (uint32_t i = 0; i < of->child_count; i++) find_traits(im, of->children[i], i);
    gather(im, of);
}

void etho_bt_find_traits(importer *im, node *root) { find_traits(im, root, 0); }
