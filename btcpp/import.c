/* The public way in: chooses the trees, and writes the program around their nodes. */
#include "base/float_mode.h"
#include "importer.h"

/* A pass learns at least one link of every chain of copies, so real trees need three or four. */
enum { MAX_PASSES = 24 };

typedef struct kind {
    const tree_definition *tree;
    const char *name;
    node *root;
} kind;

typedef ARRAY(kind) kind_list;

static bool out_of_memory(const importer *im) {
    return im->memory.failed || im->pass_memory.failed || im->errors.out_of_memory;
}
static bool has_failed(const importer *im) { return im->errors.error_count || out_of_memory(im); }

static void list_calls(importer *im, const element *in, name_map *called) {
    for (const element *each = in->children; each; each = each->next) {
        const char *id = attribute_value(each, "ID");
        etho_map_put(&im->memory, called, id ? id : each->tag, im);
        list_calls(im, each, called);
    }
}

/* The first that no other calls, from the outermost file if that has any. */
static tree_definition *likely_main_tree(importer *im) {
    name_map called = {0};
    size_t count = im->tree_list.count, first = im->own_tree_count ? count - im->own_tree_count : 0, chosen = first;
    for (size_t i = 0; i < count; i++) list_calls(im, im->tree_list.items[i]->xml, &called);
    for (size_t i = count; i-- > first;) {
        if (!etho_map_get(&called, im->tree_list.items[i]->id)) chosen = i;
    }
    return etho_map_get(&im->trees, im->tree_list.items[chosen]->id);
}

static tree_definition *unnamed_main_tree(importer *im) {
    static const char advice[] = "name one with 'main_tree_to_execute' or --tree";
    if (!im->tree_list.count) {
        COMPLAIN(im, im->root->at, "the file has no tree");
        return NULL;
    }
    tree_definition *tree = likely_main_tree(im);
    if (im->tree_list.count == 1 || im->own_tree_count == 1) return tree;
    if (im->def->purpose == ETHO_BTCPP_RUN)
        COMPLAIN(im, im->root->at, "there are several trees; %s", advice);
    else
        WARN(im, im->root->at, "of several trees, this takes '%s'; for another, %s", tree->id, advice);
    return tree;
}

static tree_definition *main_tree(importer *im) {
    const attribute *marked = im->def->tree ? NULL : find_attribute(im->root, "main_tree_to_execute");
    const char *id = marked ? marked->value : im->def->tree;
    bool is_check = im->def->purpose == ETHO_BTCPP_CHECK;
    if (!id) return is_check ? NULL : unnamed_main_tree(im);
    tree_definition *tree = etho_bt_find_tree(im, id);
    if (!tree && (!is_check || im->tree_list.count))
        COMPLAIN(im, marked ? marked->at : im->root->at, "there is no tree '%s'%s", id, etho_bt_tree_hint(im, id));
    return tree;
}

static void add_kind(importer *im, kind_list *kinds, tree_definition *tree) {
    kind made = {.tree = tree, .name = etho_bt_name(im, &im->global_names, tree->id)};
    made.root = etho_bt_expand(im, tree);
    (void)ARENA_PUSH(&im->memory, *kinds, made);
}

static void write_root(importer *im, const node *root) {
    const char *name = etho_bt_member_name(im, "Root");
    etho_bt_line(im, "tree {");
    if (root->lingers || im->def->tick_once) {
        etho_bt_line(im, "let _bt = IDLE");
        etho_bt_line(im, "BT_Root(_bt, %s, root_status, tick_once: %s) {", etho_bt_kept(im, NULL, "woken", "bool"),
                     im->def->tick_once ? "true" : "false");
        etho_bt_call_tree(im, name, root, (setting){SKIP_REPORTS, "_bt", true});
    } else {
        etho_bt_line(im, "root_status = RUNNING");
        etho_bt_line(im, "fallback {");
        etho_bt_line(im, "{");
        etho_bt_call_tree(im, name, root, (setting){SKIP_REPORTS, "root_status", false});
        etho_bt_line(im, "root_status = SUCCESS");
        etho_bt_line(im, "}");
        etho_bt_line(im,
                     root->can_skip ? "if root_status != SKIPPED { root_status = FAILURE }" : "root_status = FAILURE");
    }
    etho_bt_line(im, "}");
    etho_bt_line(im, "}");
}

static void write_kind(importer *im, const kind *of) {
    im->kept_variables.count = 0;
    im->kept_names = (name_map){0};
    etho_bt_find_traits(im, of->root);
    etho_bt_line(im, "%s", "");
    etho_bt_comments(im, of->tree->xml);
    etho_bt_line(im, "agent %s {", of->name);
    etho_bt_line(im, "var root_status: Status");
    const scope *outermost = of->root->scope;
    for (size_t i = 0; i < outermost->all_entries.count; i++)
        etho_bt_declare_entry(im, outermost->all_entries.items[i]);
    etho_bt_line(im, "%s", "");
    im->place = of->tree->xml->at;
    write_root(im, of->root);
    etho_bt_write_member_trees(im);
    im->place = (span){0};
    if (im->kept_variables.count) etho_bt_line(im, "%s", "");
    for (size_t i = 0; i < im->kept_variables.count; i++) etho_bt_line(im, "%s", im->kept_variables.items[i]);
    etho_bt_line(im, "}");
}

static void write_pass(importer *im, const kind_list *kinds) {
    etho_arena_free(&im->pass_memory);
    memset(&im->lines, 0, sizeof im->lines);
    memset(&im->member_trees, 0, sizeof im->member_trees);
    memset(&im->kept_variables, 0, sizeof im->kept_variables);
    im->pass_names = (name_map){0};
    im->temporaries = 0;
    im->has_learnt = false;
    im->is_muted = !im->is_last_pass;
    etho_bt_comments(im, im->root);
    etho_bt_line(im, "use btcpp");
    if (im->def->rate || im->host_list.count) etho_bt_line(im, "%s", "");
    if (im->def->rate) etho_bt_line(im, "world { rate %u }", (unsigned)im->def->rate);
    for (size_t i = 0; i < im->host_list.count; i++) etho_bt_declare_host(im, im->host_list.items[i]);
    for (size_t i = 0; i < kinds->count; i++) write_kind(im, &kinds->items[i]);
}

static void translate(importer *im, const char *path) {
    for (uint32_t i = 0; i < im->def->enum_count; i++)
        etho_map_put(&im->memory, &im->enums, im->def->enums[i].name, (void *)&im->def->enums[i]);
    etho_bt_load(im, path);
    if (has_failed(im) || !im->root) return;

    kind_list kinds = {0};
    tree_definition *chosen = main_tree(im);
    if (chosen) add_kind(im, &kinds, chosen);
    for (size_t i = im->tree_list.count; im->def->purpose == ETHO_BTCPP_CHECK && i--;) {
        if (!im->tree_list.items[i]->is_expanded) add_kind(im, &kinds, im->tree_list.items[i]);
    }
    for (int pass = 1; !has_failed(im) && !im->is_last_pass; pass++) {
        im->is_last_pass = pass == MAX_PASSES || (pass > 1 && !im->has_learnt);
        write_pass(im, &kinds);
    }
}

static bool are_names(const char *const *names, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!names || !names[i]) return false;
    }
    return true;
}

static bool is_valid_def(const etho_btcpp_def *def) {
    if (def->size != sizeof *def || !def->allocator.allocate != !def->allocator.release) return false;
    if ((unsigned)def->purpose > ETHO_BTCPP_CHECK || (def->format && def->format != 3 && def->format != 4))
        return false;
    for (uint32_t i = 0; i < def->package_count; i++) {
        if (!def->packages || !def->packages[i].name || !def->packages[i].folder) return false;
    }
    for (uint32_t i = 0; i < def->enum_count; i++) {
        if (!def->enums || !def->enums[i].name) return false;
    }
    return are_names(def->more_files, def->more_file_count) && are_names(def->conditions, def->condition_count) &&
           are_names(def->actions, def->action_count);
}

etho_status etho_btcpp_import(const etho_btcpp_def *def, const char *path, char **source,
                              etho_diagnostics **diagnostics) {
    const etho_btcpp_def defaults = {.size = sizeof defaults};
    if (!def) def = &defaults;
    if (source) *source = NULL;
    if (diagnostics) *diagnostics = NULL;
    if (!source || !path || !is_valid_def(def)) return ETHO_ERR_ARGUMENT;
    if (def->nodes && etho_btcpp_add_nodes(def->nodes)) return ETHO_ERR_MEMORY;

    importer im = {.def = def};
    im.errors.allocator = im.memory.allocator = im.pass_memory.allocator = def->allocator;
    float_mode host_mode = float_mode_enter();
    translate(&im, path);
    float_mode_leave(host_mode);
    if (!has_failed(&im)) *source = etho_bt_join_lines(&im);

    etho_status status = *source                                        ? ETHO_OK
                         : im.errors.error_count && !out_of_memory(&im) ? ETHO_ERR_PROGRAM
                                                                        : ETHO_ERR_MEMORY;
    reporter_hand_over(&im.errors, status != ETHO_ERR_MEMORY ? diagnostics : NULL);
    etho_arena_free(&im.memory);
    etho_arena_free(&im.pass_memory);
    return status;
}

void etho_btcpp_free(const etho_btcpp_def *def, char *source) {
    const etho_allocator standard = {0};
    if (source) etho_release(def ? &def->allocator : &standard, source, strlen(source) + 1);
}
