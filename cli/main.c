/* Picks the command, and answers requests for help. */
#include "authoring/authoring.h"
#include "commands/commands.h"
#include "common/plugins.h"
#include "common/system.h"
#include "common/words.h"

#include <etho/etho.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    const char *name, *operands, *summary, *details;
    exit_status (*execute)(console *io, const word_list *words);
    void (*describe_options)(text *to); /* NULL: it takes one or more paths, and nothing else. */
} command;

static const command commands[] = {
    {"run", "FILE [OPTION...]", "Run a program",
     "Log lines and events sent to the host go to standard output, faults to standard error.\n", command_run,
     describe_run},
    {"play", "FILE [OPTION...]", "Play a program in a window",
     "It is reloaded whenever one of its files is saved.\n"
     "  Escape  quit\n  F5      pause, or go on\n  F6      run one tick\n  F7      go back a second; needs --journal\n "
     " F11     fill the screen\n",
     command_play, describe_play},
    {"studio", "FILE [OPTION...]", "Build and debug a program in the browser",
     "The first line printed is the address to open.\n"
     "FILE may have errors, be BehaviorTree.CPP XML, or not exist yet.\n",
     command_studio, describe_studio},
    {"check", "FILE...", "Compile programs and report their errors",
     "Prints nothing if all is well. Takes BehaviorTree.CPP XML too.\n", command_check, describe_check},
    {"fmt", "PATH... [--check]", "Put programs into the standard layout",
     "Files are changed in place, and folders are searched for .etho files.\n"
     "A file with syntax errors is left as it is.\n",
     command_fmt, describe_fmt},
    {"graph", "FILE [OPTION...]", "Draw a program's trees, circuits, machines and timelines",
     "Prints Graphviz text. Takes BehaviorTree.CPP XML too.\n", command_graph, describe_graph},
    {"lsp", "", "Serve a text editor", "It speaks the Language Server Protocol on the standard streams.\n", command_lsp,
     describe_lsp},
    {"import", "FILE.xml...", "Print BehaviorTree.CPP XML as Etho source",
     "Files after the first are searched for subtrees.\n", command_import, describe_import},
    {"mock", "FILE...", "Tick a BehaviorTree.CPP tree against scripted leaves",
     "Takes XML, or the source that 'etho import' printed. Files after the first are searched for subtrees.\n",
     command_mock, describe_mock},
    {"test", "PATH...", "Run programs that carry their expected output",
     "Folders are searched for .etho files with any of these lines:\n"
     "  #> --ticks 2 --spawn A=1    options, as for 'etho run'\n"
     "  #= 1 A#0 hello              the next line of the output\n"
     "  #! 7 helth                  an error or fault on line 7 whose message holds that text\n",
     command_test, NULL},
    {"nodes", "[NAME...]", "List the statements, library trees and host nodes",
     "With names, it explains their parameters too.\n", command_nodes, describe_nodes},
    {"inspect", "FILE...", "Show what snapshots or recordings hold",
     "A recording is shown as it is at its last tick.\n", command_inspect, describe_archive},
    {"replay", "FILE [OPTION...]", "Run a recording again",
     "'etho run --journal FILE' makes one, with the program and all its input.\n", command_replay, describe_replay},
    {"diff", "A B", "Find where two recordings or snapshots part",
     "Prints the first tick, agent and variable or node.\nThe exit status is 1 if they differ.\n", command_diff,
     describe_archive},
};

static void print_overview(text *to) {
    text_add_string(to, "Etho runs the behaviour of game agents.\n\nUsage:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        text_print(to, "  etho %-7s %-18s %s\n", commands[i].name, commands[i].operands, commands[i].summary);
    text_add_string(to, "  etho help    [COMMAND]          Explain a command\n"
                        "  etho --version                  Print the version\n\n"
                        "Exit status: 0; 1 for a bad program, a fault or a failed test; 2 for a wrong call.\n");
}

static exit_status print_help(console *io, const command *topic) {
    text_print(&io->out, "Usage: etho %s %s\n\n%s. %s", topic->name, topic->operands, topic->summary, topic->details);
    if (topic->describe_options) topic->describe_options(&io->out);
    describe_plugins(&io->out);
    return EXIT_FINE;
}

static const command *find_command(console *io, const char *name) {
    static const char *const built_in[] = {"help", "--help", "--version"};
    guess search = {.word = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) return &commands[i];
        guess_offer(&search, commands[i].name);
    }
    for (size_t i = 0; i < COUNT_OF(built_in); i++) guess_offer(&search, built_in[i]);
    guess_report(&search, io, is_option(name) ? "option" : "command", "see 'etho help'");
    return NULL;
}

static bool is_help_option(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }
static bool is_help_command(const char *word) { return strcmp(word, "help") == 0 || is_help_option(word); }

static bool asks_for_help(const word_list *words) {
    for (size_t i = 0; i < words->count && strcmp(words->items[i], "--") != 0; i++)
        if (is_help_option(words->items[i])) return true;
    return false;
}

static exit_status command_help(console *io, const word_list *words) {
    if (words->count == 0 || is_help_command(words->items[0])) {
        print_overview(&io->out);
        return EXIT_FINE;
    }
    const command *topic = find_command(io, words->items[0]);
    return topic ? print_help(io, topic) : EXIT_WRONG_CALL;
}

static exit_status gather_paths(console *io, const command *chosen, const word_list *words, word_list *paths) {
    bool only_paths = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (only_paths || !is_option(word))
            PUSH(*paths, word);
        else if (strcmp(word, "--") == 0)
            only_paths = true;
        else
            return console_error(io, EXIT_WRONG_CALL, "unknown option '%s'; 'etho %s' takes none", word, chosen->name);
    }
    if (paths->count > 0) return EXIT_FINE;
    return console_error(io, EXIT_WRONG_CALL, "which files? Usage: etho %s %s", chosen->name, chosen->operands);
}

static exit_status execute(console *io, const command *chosen, const word_list *words) {
    if (asks_for_help(words)) return print_help(io, chosen);
    if (chosen->describe_options) return chosen->execute(io, words);
    word_list paths = {0};
    exit_status status = gather_paths(io, chosen, words, &paths);
    if (status == EXIT_FINE) status = chosen->execute(io, &paths);
    free(paths.items);
    return status;
}

static exit_status dispatch(console *io, const char *name, const word_list *words) {
    if (!name) {
        print_overview(&io->err);
        return EXIT_WRONG_CALL;
    }
    if (is_help_command(name)) return command_help(io, words);
    if (strcmp(name, "--version") == 0) {
        text_add_string(&io->out, "etho " ETHO_VERSION "\n");
        return EXIT_FINE;
    }
    const command *chosen = find_command(io, name);
    return chosen ? execute(io, chosen, words) : EXIT_WRONG_CALL;
}

int main(int argc, char **argv) {
    system_survive_closed_pipes();
    system_prepare_terminal();
    word_list words = {0};
    for (int i = 2; i < argc; i++) PUSH(words, argv[i]);
    console io = {0};
    exit_status status = load_plugins(&io, &words);
    if (status == EXIT_FINE) status = dispatch(&io, argc > 1 ? argv[1] : NULL, &words);
    etho_registry_release(io.nodes);
    free(words.items);
    return (int)console_close(&io, status);
}
