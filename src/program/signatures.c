/* A node's name, sort and parameters as text. Compiler and world compare nodes by that. */
#include "program/registry.h"

#include <string.h>

typedef struct text_builder {
    arena *memory;
    ARRAY(char) text;
} text_builder;

static void append(text_builder *to, const char *first, const char *second) {
    for (; *first; first++) (void)ARENA_PUSH(to->memory, to->text, *first);
    for (; *second; second++) (void)ARENA_PUSH(to->memory, to->text, *second);
}

static void append_call(text_builder *to, const etho_node_info *of, bool with_defaults) {
    static const char *const passings[] = {"", "live ", "ref "};
    append(to, of->name, "(");
    for (uint32_t i = 0; i < of->parameter_count; i++) {
        const etho_parameter *each = &of->parameters[i];
        append(to, i ? ", " : "", passings[each->passing]);
        append(to, each->name, ": ");
        append(to, each->type, "");
        if (with_defaults && each->initial) append(to, " = ", each->initial);
    }
    append(to, ")", "");
}

static const char *finish_text(text_builder *it) {
    return ARENA_PUSH(it->memory, it->text, 0) && !it->memory->failed ? it->text.items : "";
}

const char *etho_signature_text(arena *in, const etho_node_info *of, bool with_defaults) {
    static const char *const sorts[] = {"action", "instant action", "condition", "decorator", "composite"};
    text_builder made = {.memory = in};
    append(&made, sorts[of->sort], " ");
    append_call(&made, of, with_defaults);
    return finish_text(&made);
}

const char *etho_call_text(arena *in, const etho_node_info *of) {
    text_builder made = {.memory = in};
    append_call(&made, of, true);
    append(&made, of->sort >= ETHO_DECORATOR ? " { }" : "", "");
    return finish_text(&made);
}

bool etho_same_signature(const char *one, const char *other) {
    for (;; one++, other++) {
        one += strspn(one, " ");
        other += strspn(other, " ");
        if (*one != *other || !*one) return *one == *other;
    }
}
