/* Collects the errors and warnings of one compile, and hands them over as the public etho_diagnostics. */
#ifndef ETHO_BASE_DIAGNOSTICS_H
#define ETHO_BASE_DIAGNOSTICS_H

#include <stdarg.h>

#include "base/source.h"
#include "etho/program.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#else
#define PRINTF_LIKE(format_index, first_index)
#endif

/* Cut to `longest` bytes. NULL when memory is refused. */
char *etho_arena_format(arena *memory, size_t longest, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

/* This many errors are kept, and as many warnings. One more error then says that the rest is left out. */
enum { MAX_DIAGNOSTICS = 100 };

/* Start it as {.allocator = ...}, add files to `sources`, and always end with etho_reporter_finish. */
typedef struct reporter {
    etho_allocator allocator;
    source_set sources;
    size_t error_count; /* Every call counts, repeats too, so comparing it tells whether a step failed. */
    bool out_of_memory; /* A diagnostic was lost. */
    bool muted;         /* Nothing more is kept. */
    etho_diagnostics *kept;
} reporter;

/* The same message at the same place is kept once. */
void etho_error(reporter *to, span at, const char *format, ...) PRINTF_LIKE(3, 4);
void etho_warning(reporter *to, span at, const char *format, ...) PRINTF_LIKE(3, 4);
/* Unless `suggestion` is NULL, the message ends with "; did you mean 'suggestion'?". */
void etho_error_suggest(reporter *to, span at, const char *suggestion, const char *format, ...) PRINTF_LIKE(4, 5);
/* About a file as a whole, such as one that cannot be read. */
void etho_file_error(reporter *to, const char *path, const char *format, ...) PRINTF_LIKE(3, 4);
void etho_report(reporter *to, bool is_error, span at, const char *suggestion, const char *format, va_list arguments)
    PRINTF_LIKE(5, 0);

/* Whether further errors are dropped, so that looking for suggestions is wasted work. */
bool etho_reporter_full(const reporter *to);

/* Sorted, in memory of their own, for etho_diagnostics_free. NULL when there are none. Cannot fail. */
etho_diagnostics *etho_reporter_finish(reporter *to);

/* Finishes, and frees the diagnostics if `into` is NULL. */
static inline void reporter_hand_over(reporter *from, etho_diagnostics **into) {
    etho_diagnostics *found = etho_reporter_finish(from);
    if (into)
        *into = found;
    else
        etho_diagnostics_free(found);
}

#endif
