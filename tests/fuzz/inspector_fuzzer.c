/* The input's first line is a JSON body with the program. Each later one is a request: its name, a space and its body.
 */
#include "etho/inspector.h"
#include "exercise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static etho_status create_world(void *context, etho_program *program, etho_world **world, etho_reason *reason) {
    (void)context, (void)reason;
    etho_world_def def = fuzz_world_def();
    etho_status status = etho_world_create(program, &def, world);
    if (!status) (void)populate(*world);
    return status;
}

static void ask(etho_inspector *inspector, const char *name, const char *body) {
    /* These would change the folder for later inputs. */
    if (!strcmp(name, "files/save") || !strcmp(name, "files/convert")) return;
    etho_answer answer = etho_inspector_ask(inspector, name, body, strlen(body));
    REQUIRE(answer.status >= 200 && answer.status < 600);
    free(answer.bytes);
}

/* The body is the program's object with more members, which keeps inputs short. */
static void ask_about(etho_inspector *inspector, const char *name, const char *program, const char *members) {
    size_t room = strlen(program) + strlen(members);
    char *body = malloc(room);
    REQUIRE(body);
    snprintf(body, room, "%.*s%s", (int)strlen(program) - 1, program, members);
    ask(inspector, name, body);
    free(body);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    etho_inspector_def def = etho_inspector_def_default();
    def.port = ETHO_NO_PORT;
    def.file = "fuzz.etho";
    def.starter = "";
    def.create = create_world;
    def.paused = true;
    etho_inspector *inspector = NULL;
    REQUIRE(etho_inspector_open(&def, &inspector, NULL) == ETHO_OK);
    char *lines = strndup((const char *)bytes, size), *rest = NULL;
    const char *program = strtok_r(lines, "\n", &rest);
    ask(inspector, "world/reload", program ? program : "");
    ask(inspector, "world/restart", "{}");
    for (char *name; program && (name = strtok_r(NULL, " ", &rest)) != NULL;) {
        const char *body = strtok_r(NULL, "\n", &rest);
        if (body && body[0] == ',')
            ask_about(inspector, name, program, body);
        else if (body)
            ask(inspector, name, body);
    }
    free(lines);
    etho_inspector_close(inspector);
    return 0;
}
