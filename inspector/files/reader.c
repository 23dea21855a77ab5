#include "files/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const source_endings[] = {".etho", NULL};
static const char *const tree_endings[] = {".xml", ".btproj", NULL};
static const char *const image_endings[] = {".png", ".jpg", ".jpeg", ".gif", ".bmp", ".pnm", ".pgm", ".ppm", NULL};

static bool has_ending(const char *name, const char *const *endings) {
    const char *dot = strrchr(name, '.');
    while (dot && *endings && strcasecmp(dot, *endings) != 0) endings++;
    return dot && *endings;
}

static bool withhold(etho_reader *reader, const char *name, const char *why) {
    if (!*reader->withheld.text)
        etho_give_reason(&reader->withheld, ETHO_ERR_FILE, "the studio does not read '%s': %s", name, why);
    return false;
}

static bool lend(etho_reader *reader, etho_content content, const char **text, size_t *length) {
    free(reader->last.bytes);
    reader->last = content;
    *text = content.bytes;
    *length = content.size;
    return content.bytes != NULL;
}

static bool read_tree(void *context, const char *name, const char **text, size_t *length) {
    etho_reader *reader = context;
    etho_content content = {0};
    if (has_ending(name, tree_endings)) etho_folder_read(&reader->project->folder, name, &content);
    return lend(reader, content, text, length);
}

etho_content etho_import_source(etho_project *project, etho_diagnostics **diagnostics) {
    const etho_inspector_def *def = project->def;
    etho_reader trees = {.project = project};
    etho_diagnostics *found = NULL;
    char *source = def->import(def->context, project->file, (etho_files){read_tree, &trees}, &found);
    etho_reader_end(&trees);
    if (diagnostics)
        *diagnostics = found;
    else
        etho_diagnostics_free(found);
    return (etho_content){source, source ? strlen(source) : 0};
}

static etho_content copy_of(const json_t *text) {
    char *bytes = text ? malloc(json_string_length(text) + 1) : NULL;
    if (!bytes) return (etho_content){0};
    memcpy(bytes, json_string_value(text), json_string_length(text) + 1);
    return (etho_content){bytes, json_string_length(text)};
}

etho_stored etho_read_stored(etho_project *project, const char *name) {
    etho_stored stored = {.error = EROFS};
    if (project->imported && strcmp(name, project->imported) == 0)
        stored.content = etho_import_source(project, NULL);
    else
        stored.error = etho_folder_read(&project->folder, name, &stored.content);
    stored.version = etho_content_version(stored.content);
    if (!stored.content.bytes) stored.content = copy_of(json_object_get(project->built_in, name));
    return stored;
}

/* Otherwise `use` would show any file of the folder, a line at a time, in its errors. */
static bool is_source(const etho_project *project, const char *name) {
    return has_ending(name, source_endings) || strcmp(name, etho_project_main(project)) == 0 ||
           json_object_get(project->built_in, name);
}

static bool read_source(void *context, const char *name, const char **text, size_t *length) {
    etho_reader *reader = context;
    if (!is_source(reader->project, name)) return withhold(reader, name, "its name does not end with .etho");
    const json_t *draft = json_object_get(reader->drafts, name);
    etho_stored stored = {0};
    if (json_is_string(draft))
        stored.content = copy_of(draft);
    else
        stored = etho_read_stored(reader->project, name);
    if (!stored.content.bytes && stored.error != ENOENT && stored.error != EROFS)
        return withhold(reader, name, etho_folder_trouble(stored.error));
    json_object_set_new(reader->asked, name, json_true());
    return lend(reader, stored.content, text, length);
}

/* The host's reader keeps one image at a time, and several requests may be compiling. */
static bool copy_image(etho_reader *reader, const char *name, etho_image *image) {
    etho_project *project = reader->project;
    pthread_mutex_lock(&project->image_lock);
    bool is_read = project->def->images.read(project->def->images.context, name, image);
    size_t size = is_read ? (size_t)image->width * image->height * 4 : 0;
    free(reader->pixels);
    reader->pixels = size ? malloc(size) : NULL;
    if (reader->pixels) image->pixels = memcpy(reader->pixels, image->pixels, size);
    pthread_mutex_unlock(&project->image_lock);
    return reader->pixels != NULL;
}

static bool read_image(void *context, const char *name, etho_image *image) {
    etho_reader *reader = context;
    if (!has_ending(name, image_endings)) return withhold(reader, name, "its name is not that of an image");
    etho_content content;
    int error = etho_folder_read(&reader->project->folder, name, &content);
    free(content.bytes);
    if (error && error != ENOENT) return withhold(reader, name, etho_folder_trouble(error));
    return copy_image(reader, name, image);
}

etho_reader etho_reader_start(etho_project *project, const json_t *drafts) {
    return (etho_reader){.project = project, .drafts = drafts, .asked = json_object()};
}

void etho_reader_end(etho_reader *reader) {
    free(reader->last.bytes);
    free(reader->pixels);
    json_decref(reader->asked);
}

etho_compile_def etho_reader_compile_def(etho_reader *reader) {
    etho_compile_def def = etho_compile_def_default();
    def.files = (etho_files){read_source, reader};
    def.nodes = reader->project->def->nodes;
    if (reader->project->def->images.read) def.images = (etho_images){read_image, reader};
    return def;
}
