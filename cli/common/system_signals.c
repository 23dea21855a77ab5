/* Ctrl-C and closed pipes, on POSIX systems, Windows and WASI. */
#include "common/system.h"

#if defined(__wasi__)
/* WASI has no signals. */
void system_survive_closed_pipes(void) {}
void system_catch_interrupt(void) {}
bool system_interrupted(void) { return false; }

#else
#include <signal.h>

static volatile sig_atomic_t interrupted;

bool system_interrupted(void) { return interrupted != 0; }

#ifdef _WIN32
/* A closed pipe is only an error here. */
void system_survive_closed_pipes(void) {}

/* The default handler is put back before this one is called. */
static void on_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

void system_catch_interrupt(void) { signal(SIGINT, on_interrupt); }

#else
static volatile sig_atomic_t interrupted_at;

static void set_handler(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void system_survive_closed_pipes(void) { set_handler(SIGPIPE, SIG_IGN); }

/* Tools such as `timeout` send the signal twice at once, so only a later one means that the user has given up. */
static void on_interrupt(int number) {
    sig_atomic_t now = (sig_atomic_t)system_seconds();
    if (!interrupted) {
        interrupted_at = now;
        interrupted = 1;
    } else if (now - interrupted_at > 1) {
        set_handler(number, SIG_DFL);
        raise(number);
    }
}

void system_catch_interrupt(void) { set_handler(SIGINT, on_interrupt); }
#endif
#endif
