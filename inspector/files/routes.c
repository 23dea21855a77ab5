/* The requests that open, watch and save files. studio/src/api/files.ts has their types. */
#include "files/reader.h"
#include "inspector.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPENED_FILES = 4096 };

static json_t *version_json(uint64_t version) {
    return version ? json_sprintf("%016" PRIx64, version) : json_string("");
}

static uint64_t version_from(const char *digits) { return digits ? strtoull(digits, NULL, 16) : 0; }

static json_t *pack_file(const char *name, json_t *text, uint64_t version, bool is_writable) {
    return json_pack("{ss so so sb}", "name", name, "text", text, "version", version_json(version), "writable",
                     is_writable);
}

/* Saving a text that is not UTF-8 would change bytes that the page never had. Frees the content. */
static json_t *stored_json(const char *name, etho_stored stored) {
    const char *bytes = stored.content.bytes ? stored.content.bytes : "";
    json_t *exact = json_stringn(bytes, stored.content.size);
    bool is_writable = exact && (!stored.error || stored.error == ENOENT);
    json_t *file =
        pack_file(name, exact ? exact : etho_json_bytes(bytes, stored.content.size), stored.version, is_writable);
    free(stored.content.bytes);
    return file;
}

static bool is_opened(etho_project *project, const char *name) {
    pthread_mutex_lock(&project->lock);
    bool is_there = json_object_get(project->opened, name) != NULL;
    pthread_mutex_unlock(&project->lock);
    return is_there;
}

/* Only compiling tells which files a program uses. The result is NULL if it has errors. */
static etho_program *find_files(etho_request *request) {
    etho_project *project = &request->inspector->project;
    etho_program *program = NULL;
    etho_compile_file(&request->compile, request->main_file, &program, NULL);
    json_t *asked = etho_reader_of(request)->asked;
    pthread_mutex_lock(&project->lock);
    if (json_object_size(project->opened) < MOST_OPENED_FILES) json_object_update(project->opened, asked);
    pthread_mutex_unlock(&project->lock);
    return program;
}

static json_t *list_files(etho_request *request) {
    etho_project *project = &request->inspector->project;
    etho_program *program = find_files(request);
    json_t *files = json_array(), *libraries = etho_program_texts(program, true), *value;
    const char *name;
    json_array_append_new(files, stored_json(request->main_file, etho_read_stored(project, request->main_file)));
    json_object_del(etho_reader_of(request)->asked, request->main_file);
    json_object_foreach(etho_reader_of(request)->asked, name, value)
        json_array_append_new(files, stored_json(name, etho_read_stored(project, name)));
    json_object_foreach(libraries, name, value)
        json_array_append_new(files, pack_file(name, json_incref(value), 0, false));
    json_decref(libraries);
    etho_program_release(program);
    return files;
}

static json_t *open_files(etho_request *request) {
    etho_project *project = &request->inspector->project;
    bool is_imported = etho_project_is_imported(project);
    etho_diagnostics *diagnostics = NULL;
    if (is_imported) free(etho_import_source(project, &diagnostics).bytes);
    json_t *reply = json_pack("{ss so ss? so so}", "main", request->main_file, "identity",
                              version_json(project->identity), "importedFrom", is_imported ? project->file : NULL,
                              "importMessages", etho_json_diagnostics(diagnostics), "files", list_files(request));
    etho_diagnostics_free(diagnostics);
    return reply;
}

static json_t *list_changes(etho_request *request) {
    etho_project *project = &request->inspector->project;
    json_t *versions, *version;
    if (!etho_unpack(request, "{so}", "versions", &versions)) return NULL;
    json_t *files = json_array();
    const char *name;
    json_object_foreach(versions, name, version) {
        if (!is_opened(project, name)) continue;
        etho_stored stored = etho_read_stored(project, name);
        if (stored.version == version_from(json_string_value(version)))
            free(stored.content.bytes);
        else
            json_array_append_new(files, stored_json(name, stored));
    }
    return json_pack("{so}", "files", files);
}

static int write_file(etho_project *project, const char *name, etho_content content, uint64_t expected) {
    if (project->imported && (strcmp(name, project->imported) == 0 || strcmp(name, project->file) == 0)) return EROFS;
    pthread_mutex_lock(&project->lock);
    int error = etho_folder_write(&project->folder, name, content, expected);
    pthread_mutex_unlock(&project->lock);
    return error;
}

static json_t *save_file(etho_request *request) {
    etho_project *project = &request->inspector->project;
    const char *name, *version;
    etho_content content;
    if (!etho_unpack(request, "{ss ss% ss}", "name", &name, "text", &content.bytes, &content.size, "version", &version))
        return NULL;
    if (!is_opened(project, name)) etho_program_release(find_files(request));
    if (!is_opened(project, name)) return etho_refuse(request, "cannot save %s: the program does not use it", name);
    int error = write_file(project, name, content, version_from(version));
    if (error == ESTALE)
        return json_pack("{sb so}", "saved", false, "disk", stored_json(name, etho_read_stored(project, name)));
    if (error) return etho_refuse(request, "cannot save %s: %s", name, etho_folder_trouble(error));
    return json_pack("{sb so}", "saved", true, "version", version_json(etho_content_version(content)));
}

static json_t *convert_file(etho_request *request) {
    etho_project *project = &request->inspector->project;
    if (!etho_project_is_imported(project)) return etho_refuse(request, "the program is Etho source already");
    etho_content source = etho_import_source(project, NULL);
    if (!source.bytes) return etho_refuse(request, "cannot convert %s: it has errors", project->file);
    int error = write_file(project, project->converted, source, 0);
    free(source.bytes);
    if (error)
        return etho_refuse(request, "cannot write %s: %s", project->converted,
                           error == ESTALE ? "there is such a file already" : etho_folder_trouble(error));
    atomic_store(&project->is_converted, true);
    return json_pack("{ss}", "main", project->converted);
}

/* Looks where `etho play` does. */
static json_t *read_sprite(etho_request *request) {
    static const char *const places[] = {"", "sprites/"};
    const etho_project *project = &request->inspector->project;
    const char *name, *slash = strrchr(project->file, '/');
    if (!etho_unpack(request, "{ss}", "name", &name)) return NULL;
    etho_content image = {0};
    for (size_t i = 0; !image.bytes && i < sizeof places / sizeof *places; i++) {
        json_t *path =
            json_sprintf("%.*s%s%s.png", slash ? (int)(slash - project->file) + 1 : 0, project->file, places[i], name);
        if (path) etho_folder_read(&project->folder, json_string_value(path), &image);
        json_decref(path);
    }
    if (!image.bytes) return etho_refuse(request, "there is no sprite '%s'", name);
    request->bytes = image.bytes;
    request->byte_count = image.size;
    return json_object();
}

static const etho_route routes[] = {
    {"files/open", open_files, ETHO_NEEDS_NOTHING},    {"files/changes", list_changes, ETHO_NEEDS_NOTHING},
    {"files/save", save_file, ETHO_NEEDS_NOTHING},     {"files/convert", convert_file, ETHO_NEEDS_NOTHING},
    {"files/sprite", read_sprite, ETHO_NEEDS_NOTHING}, {0},
};

const etho_service etho_file_service = {.routes = routes};
