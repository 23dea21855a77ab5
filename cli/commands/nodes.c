/* `etho nodes`: the catalog as a list, as JSON, or as the manual's reference page. */
#include "commands/commands.h"
#include "common/words.h"
#include "options/option.h"

#include <etho/btcpp.h>
#include <etho/etho.h>
#include <stdlib.h>
#include <string.h>

typedef struct nodes_options {
    bool json, markdown;
} nodes_options;

typedef LIST(const etho_catalog_entry *) entry_list;

static const option_rule rules[] = {
    {"--json", "", NO_VALUE, take_flag, offsetof(nodes_options, json), 1, "Print all that is known of them, as JSON."},
    {"--markdown", "", NO_VALUE, take_flag, offsetof(nodes_options, markdown), 1, "Print them as a reference page."},
};
static const option_table table = {rules, COUNT_OF(rules), 1, "nodes"};

static const char *const sort_names[] = {"action", "instant action", "condition", "decorator", "composite"};
static const char *const origin_names[] = {"built-in", "library", "host"};
static const char *const passing_names[] = {"in", "live", "out"};

void describe_nodes(text *to) { options_describe(to, &table); }

static bool starts_group(const entry_list *all, size_t index) {
    const etho_catalog_entry *it = all->items[index], *last = index ? all->items[index - 1] : NULL;
    return !last || last->origin != it->origin || strcmp(last->info.category, it->info.category) != 0;
}

static void print_group_name(text *to, const etho_catalog_entry *of) {
    if (of->origin == ETHO_FROM_LIBRARY)
        text_print(to, "The library %s", of->provider);
    else if (of->origin == ETHO_FROM_HOST)
        text_print(to, "Host nodes%s%s", *of->info.category ? ": " : "", of->info.category);
    else
        text_add_string(to, of->info.category);
}

static void print_plain(text *to, const entry_list *all, bool with_parameters) {
    for (size_t i = 0; i < all->count; i++) {
        const etho_catalog_entry *each = all->items[i];
        if (starts_group(all, i)) {
            text_add_string(to, i ? "\n" : "");
            print_group_name(to, each);
            text_add_char(to, '\n');
        }
        text_print(to, "  %s\n", each->usage);
        if (*each->info.description) text_print(to, "      %s\n", each->info.description);
        for (uint32_t k = 0; with_parameters && k < each->info.parameter_count; k++)
            text_print(to, "      %s: %s\n", each->info.parameters[k].name, each->info.parameters[k].tooltip);
    }
}

static void print_markdown_entry(text *to, const etho_catalog_entry *of) {
    text_print(to, "\n### %s\n\n`%s`\n\n%s\n", of->info.name, of->usage, of->info.description);
    if (of->info.parameter_count)
        text_add_string(to, "\n| Parameter | Type | Default | Passed | |\n|---|---|---|---|---|\n");
    for (uint32_t i = 0; i < of->info.parameter_count; i++) {
        const etho_parameter *each = &of->info.parameters[i];
        const char *quote = each->initial ? "`" : "";
        text_print(to, "| `%s` | `%s` | %s%s%s | %s | %s |\n", each->name, each->type, quote,
                   each->initial ? each->initial : "", quote, passing_names[each->passing], each->tooltip);
    }
}

static void print_markdown(text *to, const entry_list *all) {
    text_add_string(
        to, "# Node reference\n\nThis page is the output of `etho nodes --markdown`. A parameter that is passed "
            "*in* is read on entry, a *live* one is\nread each time it is needed, and an *out* one is written to.\n");
    for (size_t i = 0; i < all->count; i++) {
        if (starts_group(all, i)) {
            text_add_string(to, "\n## ");
            print_group_name(to, all->items[i]);
            text_add_char(to, '\n');
        }
        print_markdown_entry(to, all->items[i]);
    }
}

static void print_member(text *to, const char *before, const char *name, const char *value) {
    text_print(to, "%s\"%s\": %s", before, name, value ? "\"" : "null");
    for (const char *next = value; next && *next; next++) {
        if ((unsigned char)*next < ' ')
            text_print(to, "\\u%04x", (unsigned)*next);
        else
            text_print(to, "%s%c", *next == '"' || *next == '\\' ? "\\" : "", *next);
    }
    if (value) text_add_char(to, '"');
}

static void print_json_entry(text *to, const etho_catalog_entry *of) {
    print_member(to, "  {", "name", of->info.name);
    print_member(to, ", ", "sort", sort_names[of->info.sort]);
    print_member(to, ", ", "origin", origin_names[of->origin]);
    print_member(to, ", ", "provider", of->provider);
    print_member(to, ", ", "category", of->info.category);
    print_member(to, ", ", "usage", of->usage);
    print_member(to, ", ", "description", of->info.description);
    text_add_string(to, ", \"parameters\": [");
    for (uint32_t i = 0; i < of->info.parameter_count; i++) {
        const etho_parameter *each = &of->info.parameters[i];
        print_member(to, i ? ", {" : "{", "name", each->name);
        print_member(to, ", ", "type", each->type);
        print_member(to, ", ", "default", each->initial);
        print_member(to, ", ", "passing", passing_names[each->passing]);
        print_member(to, ", ", "tooltip", each->tooltip);
        text_add_char(to, '}');
    }
    text_add_string(to, "]}");
}

static void print_json(text *to, const entry_list *all) {
    text_add_string(to, "[\n");
    for (size_t i = 0; i < all->count; i++) {
        print_json_entry(to, all->items[i]);
        text_add_string(to, i + 1 < all->count ? ",\n" : "\n");
    }
    text_add_string(to, "]\n");
}

static exit_status choose_entries(console *io, const etho_catalog *from, const word_list *names, entry_list *chosen) {
    size_t count;
    const etho_catalog_entry *all = etho_catalog_entries(from, &count);
    for (size_t i = 0; !names->count && i < count; i++) {
        if (strcmp(all[i].info.category, ETHO_BTCPP_CATEGORY) != 0) PUSH(*chosen, &all[i]);
    }
    for (size_t wanted = 0; wanted < names->count; wanted++) {
        guess search = {.word = names->items[wanted]};
        size_t before = chosen->count;
        for (size_t i = 0; i < count; i++) {
            if (strcmp(all[i].info.name, search.word) == 0) PUSH(*chosen, &all[i]);
            guess_offer(&search, all[i].info.name);
        }
        if (chosen->count > before) continue;
        guess_report(&search, io, "node", "see 'etho nodes'");
        return EXIT_WRONG_CALL;
    }
    return EXIT_FINE;
}

exit_status command_nodes(console *io, const word_list *words) {
    nodes_options options = {0};
    pool memory = {0};
    word_list names = {0};
    entry_list chosen = {0};
    etho_catalog *catalog = NULL;
    exit_status status = options_parse(io, &table, words, &options, &memory, &names);
    if (status == EXIT_FINE && etho_catalog_create(io->nodes, &catalog))
        status = console_error(io, EXIT_FAILED, "out of memory");
    if (status == EXIT_FINE) status = choose_entries(io, catalog, &names, &chosen);
    if (status == EXIT_FINE && options.json)
        print_json(&io->out, &chosen);
    else if (status == EXIT_FINE && options.markdown)
        print_markdown(&io->out, &chosen);
    else if (status == EXIT_FINE)
        print_plain(&io->out, &chosen, names.count > 0);
    etho_catalog_free(catalog);
    free((void *)chosen.items);
    free((void *)names.items);
    pool_free(&memory);
    return status;
}
