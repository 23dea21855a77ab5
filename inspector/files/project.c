#include "files/project.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

json_t *etho_program_texts(const etho_program *program, bool of_libraries) {
    size_t count = etho_program_sources(program, NULL, 0);
    etho_source *sources = calloc(count + 1, sizeof *sources);
    if (!sources) return NULL;
    etho_program_sources(program, sources, count);
    json_t *texts = json_object();
    for (const etho_source *each = sources; each < sources + count; each++) {
        if ((*each->path == '<') == of_libraries)
            json_object_set_new(texts, each->path, etho_json_bytes(each->text, each->length));
    }
    free(sources);
    return texts;
}

bool etho_project_is_imported(const etho_project *project) {
    return project->imported && !atomic_load(&project->is_converted);
}

const char *etho_project_main(const etho_project *project) {
    if (!project->imported) return project->file;
    return atomic_load(&project->is_converted) ? project->converted : project->imported;
}

static char *with_ending(const char *name, size_t kept, const char *ending) {
    size_t size = kept + strlen(ending) + 1;
    char *made = malloc(size);
    if (made) snprintf(made, size, "%.*s%s", (int)kept, name, ending);
    return made;
}

static size_t folder_length(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? (size_t)(slash - name) + 1 : 0;
}

static bool name_files(etho_project *project) {
    const etho_inspector_def *def = project->def;
    const etho_program *program = def->world ? etho_addon_program(def->world, (etho_addon){0}) : NULL;
    etho_source first = {.path = def->file};
    etho_program_sources(program, &first, 1);
    project->file = strdup(first.path);
    project->built_in = etho_program_texts(program, false);
    if (!project->file || !project->built_in) return false;
    if (def->starter) json_object_set_new(project->built_in, project->file, etho_json_text(def->starter));
    if (!def->import) return true;
    const char *file = project->file, *dot = strrchr(file + folder_length(file), '.');
    project->imported = with_ending(file, strlen(file), " (imported)");
    project->converted = with_ending(file, dot ? (size_t)(dot - file) : strlen(file), ".etho");
    return project->imported && project->converted;
}

/* A game may have compiled text that no folder holds. Its page can still show and try edits. */
static etho_status open_folder(etho_project *project, etho_reason *reason) {
    const char *given = project->def->folder;
    char *own = with_ending(project->file, folder_length(project->file), ".");
    int error = own ? etho_folder_open(&project->folder, given ? given : own) : ENOMEM;
    free(own);
    if (error && !given && project->def->world) {
        etho_folder_close(&project->folder);
        error = etho_folder_open(&project->folder, ".");
    }
    if (!error) return ETHO_OK;
    return etho_give_reason(reason, ETHO_ERR_FILE, "cannot open the folder %s%s: %s", given ? "" : "of ",
                            given ? given : project->file, strerror(error));
}

static etho_status check_file(const etho_project *project, etho_reason *reason) {
    etho_content content;
    int error = etho_folder_read(&project->folder, project->file, &content);
    free(content.bytes);
    if (!error || project->def->world || (error == ENOENT && !project->imported)) return ETHO_OK;
    return etho_give_reason(reason, ETHO_ERR_FILE, "cannot open %s: %s", project->file, etho_folder_trouble(error));
}

etho_status etho_project_open(etho_project *project, const etho_inspector_def *def, etho_reason *reason) {
    *project = (etho_project){.def = def, .folder.descriptor = -1, .opened = json_object()};
    pthread_mutex_init(&project->lock, NULL);
    pthread_mutex_init(&project->image_lock, NULL);
    if (!project->opened || !name_files(project)) return etho_out_of_memory_reason(reason);
    if (json_object_set_new(project->opened, project->file, json_true()))
        return etho_give_reason(reason, ETHO_ERR_FILE, "cannot open %s: its name is not UTF-8", project->file);
    etho_status status = open_folder(project, reason);
    if (status) return status;
    char *whole = etho_folder_resolve(&project->folder, project->file);
    if (!whole) return etho_out_of_memory_reason(reason);
    project->identity = etho_content_version((etho_content){whole, strlen(whole)});
    free(whole);
    return check_file(project, reason);
}

void etho_project_close(etho_project *project) {
    etho_folder_close(&project->folder);
    free(project->file);
    free(project->imported);
    free(project->converted);
    json_decref(project->built_in);
    json_decref(project->opened);
    pthread_mutex_destroy(&project->lock);
    pthread_mutex_destroy(&project->image_lock);
}
