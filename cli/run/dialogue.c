#include "run/dialogue.h"

#include "common/system.h"
#include "common/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool dialogue_show(console *io, const run_options *options, const etho_output *line) {
    bool is_prompt = line->event && words_hold(&options->prompts, line->event);
    if (!is_prompt || line->field_count > 0) text_print(&io->out, "%s%s\n", line->event ? "-> " : "", line->text);
    return is_prompt || (line->event && options->prompts.count == 0);
}

static bool read_line(console *io, text *line) {
    bool is_typed = system_is_terminal(STANDARD_INPUT);
    if (is_typed) text_add_string(&io->err, "> ");
    console_flush(io);
    if (io->write_error || system_interrupted()) return false;

    text_clear(line);
    int character;
    while ((character = getchar()) != EOF && character != '\n')
        if (character != '\r') text_add_char(line, (char)character);
    bool ended = system_interrupted() || (character == EOF && line->count == 0);
    if (ended && is_typed) text_add_char(&io->err, '\n');
    return !ended;
}

/* Within quotes, what the user types is text as it stands, so its own quotes and backslashes are escaped. */
static void fill_template(text *to, const char *pattern, const char *answer) {
    const char *slot = strstr(pattern, ANSWER_SLOT);
    bool in_quotes = false;
    for (const char *at = pattern; at < slot; at++) {
        if (*at == '"') in_quotes = !in_quotes;
        if (*at == '\\') at++;
    }
    text_add(to, pattern, (size_t)(slot - pattern));
    for (const char *at = answer; *at; at++) {
        if (in_quotes && (*at == '"' || *at == '\\')) text_add_char(to, '\\');
        text_add_char(to, *at);
    }
    text_add_string(to, slot + strlen(ANSWER_SLOT));
}

/* The world words its refusal for a programmer, and ends it with the type that it took the answer for. */
static void explain_refusal(console *io, const etho_world *world, const char *complaint, const char *answer) {
    const char *reason = etho_world_error(world), *wrong_type = strstr(reason, ", not ");
    if (wrong_type && strstr(complaint, reason))
        console_error(io, EXIT_WRONG_CALL, "the answer '%s' does not fit: %.*s", answer, (int)(wrong_type - reason),
                      reason);
    else
        text_add_string(&io->err, complaint);
}

static bool send_answer(console *io, const run_options *options, etho_world *world, const char *answer) {
    if (*answer == '\0') return false;
    text source = {0};
    message parsed;
    fill_template(&source, options->answer_template ? options->answer_template : ANSWER_SLOT, answer);
    console aside = {.captured = true};
    bool sent = message_parse(&aside, text_string(&source), &parsed) == EXIT_FINE &&
                message_send(&aside, &parsed, world) == EXIT_FINE;
    if (!sent) explain_refusal(io, world, text_string(&aside.err), answer);
    console_close(&aside, EXIT_FINE);
    etho_message_free(parsed.read);
    free(source.items);
    return sent;
}

bool dialogue_answer(console *io, const run_options *options, etho_world *world) {
    text line = {0};
    bool sent = false;
    while (!sent && read_line(io, &line)) sent = send_answer(io, options, world, skip_blanks(text_string(&line)));
    free(line.items);
    return sent;
}
