/* Reads a file and its includes, and lists their trees and models. */
#include <stdlib.h>

#include "base/files.h"
#include "base/paths.h"
#include "importer.h"

enum { MAX_FILE_BYTES = 16 << 20, MAX_INCLUDE_DEPTH = 64 };

typedef struct document {
    const struct document *includer;
    const char *path;
    unsigned depth;
    bool is_old;
} document;

static void load_file(importer *im, const document *includer, const source_file *file);

static const source_file *read_file(importer *im, const char *path) {
    const etho_files *files = &im->def->files;
    if (files->read) {
        const char *text = NULL;
        size_t length = 0;
        if (!files->read(files->context, path, &text, &length) || length > MAX_FILE_BYTES) return NULL;
        return etho_source_add(&im->memory, &im->errors.sources, path, text ? text : "", text ? length : 0);
    }
    file_bytes bytes = {0};
    etho_status status = etho_read_up_to(&im->def->allocator, path, MAX_FILE_BYTES, &bytes);
    im->memory.failed |= status == ETHO_ERR_MEMORY;
    bool is_whole = status == ETHO_OK && bytes.count <= MAX_FILE_BYTES;
    const source_file *file =
        is_whole ? etho_source_add(&im->memory, &im->errors.sources, path, bytes.items, bytes.count) : NULL;
    ARRAY_FREE(&im->def->allocator, bytes);
    return file;
}

static const char *normal_path(importer *im, const char *path) {
    const char *normal = etho_normal_path(&im->memory, path);
    return normal ? normal : "";
}

static bool exists(importer *im, const char *path) {
    const etho_files *files = &im->def->files;
    const char *text;
    size_t length;
    if (files->read) return files->read(files->context, path, &text, &length);
    FILE *stream = etho_open_stream(path, TO_READ);
    return stream && fclose(stream) == 0;
}

static const char *in_ament_prefix(importer *im, const char *package, const char *path) {
    const char *prefixes = getenv("AMENT_PREFIX_PATH");
    for (size_t length; prefixes && *prefixes; prefixes += length + (prefixes[length] != 0)) {
        length = strcspn(prefixes, ":");
        const char *tried = etho_bt_keep(im, "%.*s/share/%s/%s", (int)length, prefixes, package, path);
        if (exists(im, tried)) return tried;
    }
    return NULL;
}

static const char *in_package(importer *im, const document *from, const attribute *package, const char *path) {
    for (uint32_t i = 0; i < im->def->package_count; i++) {
        const etho_btcpp_package *each = &im->def->packages[i];
        if (same_text(each->name, package->value)) return etho_bt_keep(im, "%s/%s", each->folder, path);
    }
    const char *installed = in_ament_prefix(im, package->value, path);
    if (installed) return installed;
    size_t end = etho_folder_length(from->path, strlen(from->path));
    for (size_t start; end; end = start) {
        start = etho_folder_length(from->path, end - 1);
        if (same_text(package->value, etho_bt_say(im, "%.*s", (int)(end - 1 - start), from->path + start)))
            return etho_bt_keep(im, "%.*s%s", (int)end, from->path, path);
    }
    COMPLAIN(im, package->at, "cannot find '%s' in the package '%s'; give --package %s=DIR, or set AMENT_PREFIX_PATH",
             path, package->value, package->value);
    return NULL;
}

static bool closes_cycle(importer *im, const document *from, const char *path, span at) {
    const char *chain = path;
    for (; from; from = from->includer) {
        chain = etho_bt_say(im, "%s -> %s", from->path, chain);
        if (!same_text(normal_path(im, from->path), path)) continue;
        COMPLAIN(im, at, "these files include each other in a cycle: %s", chain);
        return true;
    }
    return false;
}

static void follow_include(importer *im, const document *from, const element *include) {
    const char *path = attribute_value(include, "path");
    const attribute *package = find_attribute(include, "ros_pkg");
    if (!path || !*path) {
        COMPLAIN(im, include->at, "an include needs a 'path'");
        return;
    }
    if (!etho_path_is_absolute(path)) {
        path = package ? in_package(im, from, package, path)
                       : etho_bt_keep(im, "%.*s%s", (int)etho_folder_length(from->path, strlen(from->path)), from->path,
                                      path);
    }
    if (!path) return;
    path = normal_path(im, path);
    if (closes_cycle(im, from, path, include->at) || etho_map_get(&im->files, path)) return;
    const source_file *file = from->depth < MAX_INCLUDE_DEPTH ? read_file(im, path) : NULL;
    if (file)
        load_file(im, from, file);
    else if (from->depth < MAX_INCLUDE_DEPTH)
        COMPLAIN(im, include->at, "cannot include '%s': the file does not exist or cannot be read", path);
    else
        COMPLAIN(im, include->at, "includes are nested more than %d deep", MAX_INCLUDE_DEPTH);
}

static void add_tree(importer *im, const document *in, const element *xml) {
    tree_definition *tree = ARENA_NEW(&im->memory, tree_definition, 1);
    if (!tree) return;
    const char *id = attribute_value(xml, "ID");
    *tree = (tree_definition){.id = id && *id ? id : "Main", .xml = xml, .is_old = in->is_old};
    if (etho_map_get(&im->trees, tree->id)) {
        if (im->has_more_files) return;
        WARN(im, xml->at, "the tree '%s' is defined again; this replaces the earlier one", tree->id);
    }
    etho_map_put(&im->memory, &im->trees, tree->id, tree);
    if (im->has_more_files || !ARENA_PUSH(&im->memory, im->tree_list, tree)) return;
    im->own_tree_count += !in->includer;
}

static void add_models(importer *im, const element *list) {
    for (element *each = list->children; each; each = each->next) {
        const char *id = attribute_value(each, "ID");
        if (id && !(im->has_more_files && etho_map_get(&im->models, id)))
            etho_map_put(&im->memory, &im->models, id, each);
    }
}

static bool is_old_format(importer *im, const document *includer, const element *root) {
    const attribute *format = find_attribute(root, "BTCPP_format");
    if (!format) return includer ? includer->is_old : im->def->format != 4;
    if (!same_text(format->value, "3") && !same_text(format->value, "4"))
        WARN(im, format->at, "the format '%s' is unknown, so the file is read as version 4", format->value);
    return same_text(format->value, "3");
}

static void read_root(importer *im, const document *in, const element *root) {
    static const char *const known[] = {"include", "BehaviorTree", "TreeNodesModel"};
    for (const element *each = root->children; each; each = each->next) {
        if (same_text(each->tag, "include")) follow_include(im, in, each);
    }
    for (const element *each = root->children; each; each = each->next) {
        if (same_text(each->tag, "BehaviorTree")) {
            add_tree(im, in, each);
        } else if (same_text(each->tag, "TreeNodesModel")) {
            add_models(im, each);
        } else if (!same_text(each->tag, "include")) {
            nearest search = etho_nearest_start(each->tag);
            for (size_t i = 0; i < COUNT_OF(known); i++) etho_nearest_offer(&search, known[i]);
            WARN(im, each->at, "<%s> means nothing in <root>%s", each->tag, etho_bt_hint(im, &search));
        }
    }
}

static void load_file(importer *im, const document *includer, const source_file *file) {
    etho_map_put(&im->memory, &im->files, normal_path(im, file->path), im);
    xml_trouble trouble = {0};
    const element *root = etho_xml_parse(&im->memory, file, &trouble);
    if (!root) {
        if (etho_looks_like_utf16(file)) trouble.cause = SAVED_AS_UTF16;
        if (trouble.cause) COMPLAIN(im, trouble.at, "cannot read this as XML: %s", trouble.cause);
    } else if (!same_text(root->tag, "root")) {
        COMPLAIN(im, root->at, "the outermost element must be <root>, and not <%s>", root->tag);
    } else {
        if (root->next) COMPLAIN(im, root->next->at, "<%s> stands after the end of <root>", root->next->tag);
        if (!im->root) im->root = root;
        document opened = {includer, file->path, includer ? includer->depth + 1 : 0, is_old_format(im, includer, root)};
        read_root(im, &opened, root);
    }
}

/* Their own faults are not this file's, so they go unreported. */
static void load_more_files(importer *im) {
    im->has_more_files = im->is_muted = true;
    for (uint32_t i = 0; i < im->def->more_file_count; i++) {
        const char *path = im->def->more_files[i];
        const source_file *file = etho_map_get(&im->files, normal_path(im, path)) ? NULL : read_file(im, path);
        if (file) load_file(im, NULL, file);
    }
    im->is_muted = false;
}

void etho_bt_load(importer *im, const char *path) {
    const source_file *file = read_file(im, path);
    if (file)
        load_file(im, NULL, file);
    else
        etho_file_error(&im->errors, path, "the file does not exist, cannot be read, or is larger than 16 MB");
    /* Files that are checked together may be of different projects, so there they are read only for a missing tree. */
    if (im->root && im->def->purpose != ETHO_BTCPP_CHECK) load_more_files(im);
}

tree_definition *etho_bt_find_tree(importer *im, const char *id) {
    if (!etho_map_get(&im->trees, id) && !im->has_more_files) load_more_files(im);
    return etho_map_get(&im->trees, id);
}

const char *etho_bt_tree_hint(importer *im, const char *id) {
    nearest search = etho_nearest_start(id);
    for (size_t i = 0; i < im->tree_list.count; i++) etho_nearest_offer(&search, im->tree_list.items[i]->id);
    return etho_bt_hint(im, &search);
}
