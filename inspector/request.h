/* What a request of the page is to the code that answers it. `POST /api/NAME` goes to the route of that name. */
#ifndef ETHO_INSPECTOR_REQUEST_H
#define ETHO_INSPECTOR_REQUEST_H

#include "json_text.h"

#include <etho/etho.h>

typedef struct etho_request {
    json_t *body; /* An object. */
    /* The name of the program's first file. Files go by the names that diagnostics and faults give them. */
    const char *main_file;
    /* For compiling as the studio does, with the host's nodes. `files` reads the unsaved texts in the body's
     * `"sources": {NAME: TEXT}`, and else the program's folder. Read files in no other way. */
    etho_compile_def compile;

    /* Only for routes on the host's thread. */
    etho_world *world;
    void *state; /* Of the route's service. */

    struct etho_inspector *inspector;
    etho_reason refusal;
    void *bytes; /* From malloc. If a handler sets this, it follows the JSON in the reply. */
    size_t byte_count;
} etho_request;

/* Returns a new JSON object. NULL is a refusal: with the reason of etho_refuse, or else for want of memory.
 * Another thread sends and frees it, so it must share no value with anything that is kept. */
typedef json_t *etho_handler(etho_request *request);

typedef enum etho_route_needs {
    ETHO_NEEDS_NOTHING, /* It runs on any of the server's threads, beside other requests. */
    ETHO_NEEDS_HOST,    /* It runs on the host's thread, between ticks. `world` is NULL until the program compiles. */
    ETHO_NEEDS_WORLD    /* The same, but it is refused while there is no world. */
} etho_route_needs;

typedef struct etho_route {
    const char *name;
    etho_handler *handle;
    etho_route_needs needs;
} etho_route;

/* Some routes, and what they keep between requests. Any hook may be NULL. Hooks run on the host's thread. */
typedef struct etho_service {
    const etho_route *routes; /* The last has no name. */
    size_t state_size;        /* The state starts zeroed. */

    /* Around each tick that runs while a page is open, new or replayed. A JSON object from `after_tick` pauses the
     * world, and is shown to the page as the `stop` of each frame until the world goes on. */
    void (*before_tick)(void *state, etho_world *world);
    json_t *(*after_tick)(void *state, etho_world *world);
    /* The world was restarted, reloaded or rewound. It may be another, with another program. */
    void (*world_changed)(void *state, etho_world *world);
    /* The last page has gone, or the inspector closes: free all, and take back what slows the world. `world` is NULL
     * if there is none. The state is then zeroed again. */
    void (*page_left)(void *state, etho_world *world);
} etho_service;

/* The last is NULL. */
extern const etho_service *const etho_services[];

/* Sets the words that the page shows, and returns NULL. */
json_t *etho_refuse(etho_request *request, const char *format, ...) JANSSON_ATTRS((format(printf, 2, 3)));
/* The same, with the world's own reason for that status. */
json_t *etho_refuse_status(etho_request *request, etho_status status);
/* json_unpack on the body. False, with a refusal, if it does not fit the format. */
bool etho_unpack(etho_request *request, const char *format, ...);

/* As `log` would print it, cut short if it is very long. */
json_t *etho_json_value(etho_world *world, etho_value value);
/* In JSON an agent is its id, the world is -1, and `none` is null. */
json_t *etho_json_agent(etho_agent agent);
etho_agent etho_agent_from_json(const json_t *id);
/* An array of {file, line, column, length, isError, message, suggestion}. Columns count characters. */
json_t *etho_json_diagnostics(const etho_diagnostics *diagnostics);

/* For routes on the host's thread: a new world, as the running one was just after that tick. Destroy it when done.
 * etho_recording_replay(*recording, *past) then repeats the next tick. ETHO_ERR_GONE: the history does not hold both.
 */
etho_status etho_request_past(etho_request *request, uint64_t tick, etho_world **past, etho_recording **recording);

#endif
