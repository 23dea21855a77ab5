/* Gives the compiler its files for one request: unsaved texts first, then what the project allows. */
#ifndef ETHO_INSPECTOR_READER_H
#define ETHO_INSPECTOR_READER_H

#include "files/project.h"

typedef struct etho_reader {
    etho_project *project;
    const json_t *drafts;
    etho_content last;
    uint8_t *pixels;
    json_t *asked;        /* Has the name of each source that was asked for and not withheld, in order. */
    etho_reason withheld; /* Why the first such file was; or empty. */
} etho_reader;

etho_reader etho_reader_start(etho_project *project, const json_t *drafts);
void etho_reader_end(etho_reader *reader);
etho_compile_def etho_reader_compile_def(etho_reader *reader);

static inline etho_reader *etho_reader_of(const etho_request *request) { return request->compile.files.context; }

/* A file as it is without any unsaved edits. */
typedef struct etho_stored {
    etho_content content;
    uint64_t version;
    int error; /* From reading the disk, even if the project had a text to stand in. */
} etho_stored;

etho_stored etho_read_stored(etho_project *project, const char *name);
/* The source of a file in another language. `diagnostics` may be NULL. */
etho_content etho_import_source(etho_project *project, etho_diagnostics **diagnostics);

#endif
