/* Reads and parses a file and all that it uses, each once. */
#include "base/files.h"
#include "base/paths.h"
#include "compile/host_nodes.h"
#include "compile/index.h"
#include "compile/libraries.h"
#include "compile/origin.h"
#include "syntax/parse.h"

/* A file whose `use` lines are being followed. */
typedef struct open_file {
    const ast_file *file;
    const ast_decl *next;
} open_file;

typedef struct loader {
    compiler *c;
    name_map paths;
    ARRAY(open_file) open;
    file_bytes buffer;
    size_t bytes_left;
    node_allowance nodes;
} loader;

static const char *path_from(compiler *c, const char *naming_file, const char *path) {
    size_t folder = etho_path_is_absolute(path) ? 0 : etho_folder_length(naming_file, strlen(naming_file));
    return etho_normal_path(&c->work, etho_phrase(c, "%.*s%s", (int)folder, naming_file, path));
}

const char *etho_path_beside(compiler *c, span at, const char *path) {
    return path_from(c, etho_source_line(&c->symbols->sources, at).file->path, path);
}

static bool read_from_disk(loader *l, const char *path) {
    etho_status status = etho_read_up_to(&l->c->def->allocator, path, l->bytes_left, &l->buffer);
    l->c->out_of_memory |= status == ETHO_ERR_MEMORY;
    return status == ETHO_OK;
}

static void refuse(loader *l, const char *path, span named_at, const char *reason) {
    l->c->lacks_files = true;
    if (named_at.length)
        COMPLAIN(l->c, named_at, "cannot use '%s': %s", path, reason);
    else
        etho_file_error(&l->c->errors, path, "%s", reason);
}

static void open_text(loader *l, const char *path, const char *text, size_t length, span named_at) {
    compiler *c = l->c;
    if (length > l->bytes_left) {
        refuse(l, path, named_at,
               etho_phrase(c, "the source is larger than the limit of %lu bytes",
                           (unsigned long)c->program->origin.max_source_bytes));
        return;
    }
    l->bytes_left -= length;
    const char *name = etho_arena_text(&c->program->memory, path, strlen(path));
    etho_origin_add(c->program, name, text, length);
    const source_file *source = etho_source_add(c->lasting, &c->errors.sources, path, text, length);
    c->symbols->sources = c->errors.sources;
    const ast_file *file = source ? etho_parse_within(c->lasting, &c->errors, source, &l->nodes) : NULL;
    c->out_of_memory |= !file || !ARENA_PUSH(c->lasting, c->symbols->file_names, name) ||
                        !ARENA_PUSH(&c->work, l->open, (open_file){file, file->declarations});
}

static void open_path(loader *l, const char *path, span named_at) {
    const etho_files *files = &l->c->def->files;
    const char *text = NULL;
    size_t length = 0;
    if (!files->read && l->c->program->base && named_at.length) {
        refuse(l, path, named_at, "an addon may not read files");
    } else if (files->read && files->read(files->context, path, &text, &length)) {
        open_text(l, path, text ? text : "", text ? length : 0, named_at);
    } else if (!files->read && read_from_disk(l, path)) {
        open_text(l, path, l->buffer.items, l->buffer.count, named_at);
    } else {
        refuse(l, path, named_at, "the file does not exist or cannot be read");
    }
}

static bool is_new_path(loader *l, const char *normal) {
    return normal && !etho_map_get(&l->paths, normal) && etho_map_put(&l->c->work, &l->paths, normal, l);
}

static void report_unknown_library(compiler *c, ast_name name) {
    c->lacks_files = true;
    nearest search = etho_nearest_start(name.text);
    for (const library_source *library = etho_libraries; library->name; library++) {
        etho_nearest_offer(&search, library->name);
    }
    etho_complain(c, name.at, etho_nearest_best(&search), "unknown library '%s' (a file's name goes in quotes)",
                  name.text);
}

static bool declares(compiler *c, const library_source *library, const char *name) {
    static const char *const starts[] = {"func", "circuit", "behaviour", "event", "tree"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *line = etho_phrase(c, "\n%s %s", starts[i], name);
        size_t length = strlen(line);
        for (size_t at = 0; length && at + length < library->length; at++) {
            if (!memcmp(library->text + at, line, length) && strchr(" (\n", library->text[at + length])) return true;
        }
    }
    return false;
}

bool etho_advise_library(compiler *c, ast_name name) {
    for (const library_source *library = etho_libraries; library->name; library++) {
        if (!declares(c, library, name.text)) continue;
        COMPLAIN(c, name.at, "'%s' is in a standard library; write 'use %s' at the top of the file", name.text,
                 library->name);
        return true;
    }
    return false;
}

static void use_library(loader *l, ast_name name) {
    compiler *c = l->c;
    for (const symbols *home = c->symbols; home; home = home->base) {
        if (etho_map_get(&home->libraries, name.text)) return;
    }
    const library_source *library = etho_libraries;
    while (library->name && !same_text(library->name, name.text)) library++;
    if (!library->name) {
        report_unknown_library(c, name);
    } else if (etho_map_put(c->lasting, &c->symbols->libraries, library->name, c->symbols)) {
        kept_file file = {etho_phrase(c, "<%s>", library->name), library->text, library->length};
        etho_origin_library(c->def, &file);
        open_text(l, file.path, file.text, file.length, name.at);
    }
}

static void follow_next_use(loader *l) {
    open_file *top = &l->open.items[l->open.count - 1];
    const ast_decl *use = top->next;
    if (!use) {
        l->open.count--;
        l->c->out_of_memory |= !ARENA_PUSH(&l->c->work, l->c->files, top->file);
        return;
    }
    top->next = use->next;
    if (use->kind == DECL_USE_LIBRARY) {
        if (l->c->index) etho_index_use(l->c, use->name.at, etho_phrase(l->c, "<%s>", use->name.text));
        use_library(l, use->name);
    } else if (use->kind == DECL_USE_FILE) {
        const char *path = path_from(l->c, top->file->source->path, use->name.text);
        if (l->c->index) etho_index_use(l->c, use->name.at, path);
        if (is_new_path(l, path)) open_path(l, path, use->name.at);
    }
}

static void follow_uses(loader *l) {
    while (l->open.count && !etho_out_of_memory(l->c)) follow_next_use(l);
}

void etho_load(compiler *c, const char *path, const char *text, size_t length) {
    loader l = {.c = c, .bytes_left = c->program->origin.max_source_bytes};
    l.nodes.limit = MAX(c->program->origin.max_nodes, MAX_WRITTEN_NODES);
    if (!is_new_path(&l, etho_normal_path(&c->work, path))) return;
    if (text)
        open_text(&l, path, text, length, (span){0});
    else
        open_path(&l, path, (span){0});
    follow_uses(&l);
    kept_file hosts = etho_host_declarations(c);
    if (hosts.length) open_text(&l, hosts.path, hosts.text, hosts.length, (span){0});
    follow_uses(&l);
    ARRAY_FREE(&c->def->allocator, l.buffer);
}
