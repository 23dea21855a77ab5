#include "btcpp/stand_ins.h"

#include "common/words.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

static etho_outcome follow_script(etho_call *call) {
    scripted_leaf *leaf = call->context;
    char letter = leaf->letters[leaf->next++];
    if (!leaf->letters[leaf->next]) leaf->next = 0;
    text_print(leaf->calls, "%s:%c ", leaf->name, letter);
    return letter == 'S' ? ETHO_SUCCESS : letter == 'F' ? ETHO_FAILURE : ETHO_RUNNING;
}

static void note_halt(etho_call *call, etho_outcome how) {
    const scripted_leaf *leaf = call->context;
    if (how == ETHO_ABORTED) text_print(leaf->calls, "~%s ", leaf->name);
}

static etho_outcome next_in_sequence(etho_call *call, etho_outcome result) {
    return result == ETHO_SUCCESS && ++call->child < call->batch->child_count ? ETHO_TICK_CHILD : result;
}

static void script_leaf(stand_ins *all, etho_node_def *node) {
    scripted_leaf *leaf = &all->scripts.items[all->leaves.count];
    leaf->name = node->info.name;
    for (size_t i = 0; i < all->options->leaves.count; i++) {
        const leaf_script *each = &all->options->leaves.items[i];
        if (strcmp(each->name, leaf->name) == 0) leaf->letters = each->letters;
    }
    PUSH(all->leaves, leaf->name);
    node->context = leaf;
    node->update = follow_script;
    node->terminate = note_halt;
}

static bool skip_word(char **at, const char *word) {
    size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0 || !is_blank((*at)[length])) return false;
    *at += length + strspn(*at + length, BLANKS);
    return true;
}

/* Takes what comes before the first of `ends` that is outside brackets and quotes. */
static const char *take_until(pool *memory, char **at, const char *ends) {
    char *start = *at + strspn(*at, BLANKS), *end = start;
    bool in_text = false;
    for (int depth = 0; *end && (in_text || depth || !strchr(ends, *end)); end++) {
        in_text ^= *end == '"';
        if (!in_text) depth += (strchr("([<", *end) != NULL) - (strchr(")]>", *end) != NULL);
        end += *end == '\\' && end[1];
    }
    *at = end;
    while (end > start && strchr(BLANKS, end[-1])) end--;
    return pool_copy(memory, start, (size_t)(end - start));
}

/* `*at` is at the bracket or comma before it. False at the end of the list. */
static bool take_parameter(pool *memory, char **at, etho_parameter *into) {
    if (**at != '(' && **at != ',') return false;
    *at += 1 + strspn(*at + 1, BLANKS);
    *into = (etho_parameter){.passing = skip_word(at, "ref") ? ETHO_OUT : skip_word(at, "live") ? ETHO_LIVE : ETHO_IN};
    into->name = take_until(memory, at, ":=,)");
    if (**at == ':') ++*at;
    into->type = take_until(memory, at, "=,)");
    take_until(memory, at, ",)");
    return *into->name;
}

/* `*at` is just after `extern`. */
static etho_node_sort take_sort(char **at) {
    static const char action[] = "action";
    if (skip_word(at, "decorator")) return ETHO_DECORATOR;
    if (skip_word(at, "composite")) return ETHO_COMPOSITE;
    char *start = *at;
    skip_word(at, "instant");
    if (skip_word(at, "action") || skip_word(at, "condition")) {
        memset(start, ' ', (size_t)(*at - start));
        memcpy(start, action, sizeof action - 1);
    }
    return ETHO_ACTION;
}

static exit_status add_stand_in(console *io, stand_ins *all, char *at) {
    pool *memory = &all->options->memory;
    etho_parameter parameters[ETHO_MAX_PARAMETERS];
    etho_node_def node = {.size = sizeof node, .info = {.sort = take_sort(&at), .parameters = parameters}};
    node.info.name = take_until(memory, &at, "(\n");
    uint32_t *count = &node.info.parameter_count;
    while (*count < ETHO_MAX_PARAMETERS && take_parameter(memory, &at, &parameters[*count])) ++*count;
    if (node.info.sort == ETHO_ACTION)
        script_leaf(all, &node);
    else
        node.child_updated = next_in_sequence;
    if (etho_registry_add(all->registry, &node) == ETHO_OK) return EXIT_FINE;
    return console_error(io, EXIT_FAILED, "%s", etho_registry_error(all->registry));
}

exit_status stand_ins_add(console *io, stand_ins *all, text *source) {
    exit_status status = add_tree_nodes(io, &all->registry);
    /* Nodes point to their scripts, so the list is made whole first. */
    for (const char *at = source->items; (at = strstr(at, "\nextern")); at++) {
        scripted_leaf unscripted = {.letters = "S", .calls = &all->calls};
        PUSH(all->scripts, unscripted);
    }
    for (char *at = source->items; status == EXIT_FINE && (at = strchr(at, '\n'));) {
        at++;
        if (skip_word(&at, "extern")) status = add_stand_in(io, all, at);
    }
    return status;
}

void stand_ins_free(stand_ins *all) {
    etho_registry_release(all->registry);
    free(all->scripts.items);
    free((void *)all->leaves.items);
    free(all->calls.items);
}
