/* The parts of an inspector. */
#ifndef ETHO_INSPECTOR_INSPECTOR_H
#define ETHO_INSPECTOR_INSPECTOR_H

#include "files/project.h"
#include "host_queue.h"
#include "http/server.h"
#include "world/playback.h"

struct etho_inspector {
    etho_inspector_def def;
    etho_project project;
    etho_host_queue queue;
    etho_server server;
    pthread_mutex_t reloading; /* Keeps a quick edit from overtaking a slow one. */
    etho_playback playback;    /* Only the host's thread uses it. */
};

/* Routes a request, on any thread. */
etho_answer etho_answer_request(etho_inspector *inspector, const char *name, const char *body, size_t size,
                                bool is_on_host);
etho_answer etho_error_answer(int status, const char *words);

#endif
