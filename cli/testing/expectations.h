/* What the `#>`, `#=` and `#!` lines of a test say. */
#ifndef ETHO_CLI_EXPECTATIONS_H
#define ETHO_CLI_EXPECTATIONS_H

#include "common/problems.h"

typedef struct expectations {
    bool is_test; /* It has at least one such line. */
    word_list options;
    text output;
    LIST(problem) problems; /* Each message is a part of the one expected. */
    pool memory;
} expectations;

/* False, with the reason added to `complaints`, if the file cannot be read or such a line is malformed. Free the
 * expectations either way. */
bool expectations_read(const char *path, expectations *expected, text *complaints);
void expectations_free(expectations *expected);

#endif
