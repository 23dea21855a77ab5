/* From elements to nodes: finds each one's type, checks its shape, and gives every subtree call its own copy. */
#include "importer.h"

enum { MAX_NODES = 20000, MAX_EXPANDED_MIB = 4 };

static node *expand_element(importer *im, const element *xml, scope *in, bool is_old, unsigned depth);

static bool is_one_of(const char *word, const char *const *words) {
    while (*words && !same_text(word, *words)) words++;
    return *words;
}

/* Scripts and defaults are read anew for each copy of a subtree, so the count of nodes does not bound the work. */
static bool may_read(importer *im, const element *xml) {
    const size_t most = (size_t)MAX_EXPANDED_MIB << 20;
    if (im->expanded_bytes > most) return false;
    im->expanded_bytes += strlen(xml->tag);
    for (const attribute *each = xml->attributes; each; each = each->next)
        im->expanded_bytes += strlen(each->name) + strlen(each->value);
    if (im->expanded_bytes <= most) return true;
    COMPLAIN(im, xml->at, "with its subtrees, this has more than %d MiB of names and attributes", MAX_EXPANDED_MIB);
    return false;
}

static bool is_true(importer *im, const element *xml, const char *name) {
    const attribute *given = find_attribute(xml, name);
    return given && same_text(etho_bt_as_truth(im, etho_bt_text(im, given->value), given), "true");
}

static void bind_argument(importer *im, scope *inner, const attribute *port, bool is_old, bool names_key) {
    const char *key = etho_bt_key(im, port, is_old);
    if (key || names_key) {
        etho_map_put(&im->memory, &inner->remaps, port->name, (void *)(key ? key : port->value));
        return;
    }
    entry *local = etho_bt_add_entry(im, inner, port->name);
    if (!local) return;
    local->initial = etho_arena_copy(&im->memory, port, sizeof *port);
    local->literal = port->value;
    local->is_written = true;
    local->is_initial_text = is_old;
}

static void bind_defaults(importer *im, const node *call, scope *inner) {
    const element *model = etho_map_get(&im->models, call->id);
    for (const element *each = model ? model->children : NULL; each && may_read(im, each); each = each->next) {
        attribute port = {NULL, attribute_value(each, "name"), attribute_value(each, "default"), each->at};
        if (!port.name || !strstr(each->tag, "_port") || find_attribute(call->xml, port.name)) continue;
        if (port.value)
            bind_argument(im, inner, &port, false, false);
        else
            COMPLAIN(im, call->xml->at, "the tree '%s' needs the port '%s', which has no default", call->id, port.name);
    }
}

static scope *open_scope(importer *im, const node *call) {
    if (is_true(im, call->xml, "__shared_blackboard")) return call->scope;
    scope *inner = ARENA_NEW(&im->memory, scope, 1);
    if (!inner) return NULL;
    inner->parent = call->scope;
    inner->prefix = etho_bt_keep(im, "%s_", call->label);
    inner->shares_private = is_true(im, call->xml, "__autoremap");
    inner->remaps_all = inner->shares_private || is_true(im, call->xml, "_autoremap");
    bool names_keys = call->is_old && !same_text(call->xml->tag, "SubTreePlus");
    for (const attribute *each = call->xml->attributes; each; each = each->next) {
        if (etho_bt_is_port(each)) bind_argument(im, inner, each, call->is_old, names_keys);
    }
    if (!call->is_old && !inner->remaps_all) bind_defaults(im, call, inner);
    return inner;
}

static node *expand_tree(importer *im, tree_definition *tree, scope *in, unsigned depth) {
    if (tree->xml->child_count != 1) {
        COMPLAIN(im, tree->xml->at, "a tree needs exactly one child, but '%s' has %u%s", tree->id,
                 (unsigned)tree->xml->child_count, tree->xml->child_count ? "; put them in a Sequence" : "");
        return NULL;
    }
    if (!in || !ARENA_PUSH(&im->memory, im->calls, tree)) return NULL;
    tree->is_open = tree->is_expanded = true;
    node *root = expand_element(im, tree->xml->children, in, tree->is_old, depth);
    tree->is_open = false;
    im->calls.count--;
    return root;
}

static void report_cycle(importer *im, const node *call, const tree_definition *tree) {
    const char *chain = tree->id;
    for (size_t i = im->calls.count; i--;) {
        chain = etho_bt_say(im, "%s -> %s", im->calls.items[i]->id, chain);
        if (im->calls.items[i] == tree) break;
    }
    COMPLAIN(im, call->xml->at, "these trees call each other in a cycle: %s", chain);
}

static void expand_call(importer *im, node *call, unsigned depth) {
    tree_definition *tree = etho_bt_find_tree(im, call->id);
    if (!tree) {
        const char *message =
            etho_bt_say(im, "the tree '%s' is defined in no file given%s", call->id, etho_bt_tree_hint(im, call->id));
        (im->def->purpose == ETHO_BTCPP_CHECK ? etho_warning : etho_error)(&im->errors, call->xml->at, "%s", message);
        call->type = etho_bt_find_type("AlwaysSuccess", false);
    } else if (tree->is_open) {
        report_cycle(im, call, tree);
    } else {
        call->called = tree->xml;
        call->children[0] = expand_tree(im, tree, open_scope(im, call), depth + 1);
        call->child_count = call->children[0] != NULL;
    }
}

static const node_type *custom_type(importer *im, const node *of) {
    const element *model = etho_map_get(&im->models, of->id);
    nearest search = etho_nearest_start(of->id);
    if (!model) etho_bt_offer_types(&search);
    const char *sort = model ? model->tag : of->xml->tag, *hint = etho_bt_hint(im, &search);
    if (!of->xml->children) {
        if (same_text(sort, "Control") || same_text(sort, "Decorator"))
            COMPLAIN(im, of->xml->at, "%s needs a child", of->id);
        if (*hint) WARN(im, of->xml->at, "'%s' is taken for a leaf of the host's%s", of->id, hint);
        return &etho_bt_host_leaf;
    }
    if (im->def->purpose == ETHO_BTCPP_RUN)
        COMPLAIN(im, of->xml->at, "unknown control or decorator '%s'%s", of->id, hint);
    else
        WARN(im, of->xml->at, "unknown control or decorator '%s', which 'mock' runs as a Sequence%s", of->id, hint);
    return &etho_bt_host_control;
}

static void find_type(importer *im, node *of) {
    static const char *const calls[] = {"SubTree", "SubTreePlus", NULL};
    static const char *const long_forms[] = {"Action", "Condition", "Control", "Decorator", NULL};
    const element *xml = of->xml;
    bool is_call = is_one_of(xml->tag, calls), has_id = is_call || is_one_of(xml->tag, long_forms);
    of->id = has_id ? attribute_value(xml, "ID") : xml->tag;
    if (!of->id || !*of->id) {
        COMPLAIN(im, xml->at, "<%s> needs an 'ID'", xml->tag);
        return;
    }
    if (same_text(of->id, "RetryUntilSuccesful")) {
        of->id = "RetryUntilSuccessful";
        WARN(im, xml->at, "'RetryUntilSuccesful' is the old spelling of '%s'", of->id);
    }
    /* A file with no format mark may be of version 4, as the ports of its Parallel show. */
    bool has_new_ports = find_attribute(xml, "success_count") || find_attribute(xml, "failure_count");
    of->type = is_call ? &etho_bt_subtree_type : etho_bt_find_type(of->id, of->is_old && !has_new_ports);
    /* A host may have its own version of one of Nav2's nodes. */
    if ((!of->type || type_has(of, 'V')) && etho_bt_is_registered(im, of->id))
        of->type = xml->children ? &etho_bt_host_control : &etho_bt_host_leaf;
    if (!of->type)
        of->type = of->is_old && etho_map_get(&im->trees, of->id) ? &etho_bt_subtree_type : custom_type(im, of);
}

static void check_child_count(importer *im, const node *of) {
    unsigned count = of->xml->child_count, least = of->type->least, most = of->type->most;
    if (count >= least && count <= most) return;
    const char *wanted = least == most        ? etho_bt_say(im, "exactly %u", least)
                         : most == UINT32_MAX ? etho_bt_say(im, "at least %u", least)
                                              : etho_bt_say(im, "%u or %u", least, most);
    COMPLAIN(im, of->xml->at, "%s takes %s %s, but has %u", of->id, wanted, least == 1 ? "child" : "children", count);
}

static node *expand_element(importer *im, const element *xml, scope *in, bool is_old, unsigned depth) {
    if (depth > MAX_TREE_DEPTH) COMPLAIN(im, xml->at, "the tree is more than %d nodes deep", MAX_TREE_DEPTH);
    if (++im->node_count == MAX_NODES + 1)
        COMPLAIN(im, xml->at, "with its subtrees, this has more than %d nodes", MAX_NODES);
    bool fits = depth <= MAX_TREE_DEPTH && im->node_count <= MAX_NODES && may_read(im, xml);
    node *made = fits ? ARENA_NEW(&im->memory, node, 1) : NULL;
    if (!made) return NULL;
    *made = (node){.xml = xml, .scope = in, .number = im->node_count, .depth = depth, .is_old = is_old};
    made->children = ARENA_NEW(&im->memory, node *, xml->child_count + 1);
    find_type(im, made);
    if (!made->type || !made->children) return NULL;
    const char *label = attribute_value(xml, "name");
    made->label = label && *label ? label : made->id;
    check_child_count(im, made);
    etho_bt_check_attributes(im, made);
    if (made->type == &etho_bt_host_leaf || made->type == &etho_bt_host_control)
        made->host = etho_bt_add_host(im, made);
    if (made->type == &etho_bt_subtree_type) {
        expand_call(im, made, depth);
    } else {
        for (const element *each = xml->children; each; each = each->next) {
            node *child = expand_element(im, each, in, is_old, depth + 1);
            if (child) made->children[made->child_count++] = child;
        }
    }
    for (uint32_t i = 0; i < made->child_count; i++) made->children[i]->parent = made;
    return made;
}

node *etho_bt_expand(importer *im, tree_definition *tree) {
    scope *outermost = ARENA_NEW(&im->memory, scope, 1);
    if (outermost) outermost->prefix = "";
    return expand_tree(im, tree, outermost, 1);
}
