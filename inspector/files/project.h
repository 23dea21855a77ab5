/* The opened program: which files are its own, and where their texts come from. Any thread may use it. */
#ifndef ETHO_INSPECTOR_PROJECT_H
#define ETHO_INSPECTOR_PROJECT_H

#include "files/folder.h"
#include "reason.h"
#include "request.h"

#include <etho/inspector.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct etho_project {
    const etho_inspector_def *def;
    etho_folder folder;
    uint64_t identity;
    char *file;                 /* As it was opened. */
    char *imported, *converted; /* If that is in another language: the names of its source, unsaved and saved. */
    atomic_bool is_converted;
    json_t *built_in; /* By name, the texts to use for files that the folder lacks. It never changes. */

    pthread_mutex_t lock; /* For `opened`, and held while a file is saved. */
    json_t *opened;       /* Has the name of each file that the page was given, and may save. */
    pthread_mutex_t image_lock;
} etho_project;

/* Close it whatever this returns. */
etho_status etho_project_open(etho_project *project, const etho_inspector_def *def, etho_reason *reason);
void etho_project_close(etho_project *project);

const char *etho_project_main(const etho_project *project);
bool etho_project_is_imported(const etho_project *project);

/* By name, the texts of a program's files; or those of its libraries. */
json_t *etho_program_texts(const etho_program *program, bool of_libraries);

#endif
