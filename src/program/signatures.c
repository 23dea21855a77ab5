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

const char *etho_signature_text(arena *in, const etho_node_info *of, bool with_defaults) {
    static const char *const sorts[] = {"action ", "instant action ", "condition ", "decorator ", "composite "};
    static const char *const passings[] = {"", "live ", "ref "};
    text_builder made = {.memory = in};
    append(&made, sorts[of->sort], of->name);
    append(&made, "(", "");
    for (uint32_t i = 0; i < of->parameter_count; i++) {
        const etho_parameter *each = &of->parameters[i];
        append(&made, i ? ", " : "", passings[each->passing]);
        append(&made, each->name, ": ");
        append(&made, each->type, "");
        if (with_defaults && each->initial) append(&made, " = ", each->initial);
    }
    append(&made, ")", "");
    return ARENA_PUSH(in, made.text, 0) && !in->failed ? made.text.items : "";
}

bool etho_same_signature(const char *one, const char *other) {
    for (;; one++, other++) {
        one += strspn(one, " ");
        other += strspn(other, " ");
        if (*one != *other || !*one) return *one == *other;
    }
}
