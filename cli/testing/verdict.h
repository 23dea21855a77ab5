/* Runs one test and compares what happens with what it expects. */
#ifndef ETHO_CLI_VERDICT_H
#define ETHO_CLI_VERDICT_H

#include "testing/expectations.h"

#include <etho/etho.h>

/* Adds whole lines to `complaints` if, and only if, the test fails. */
void judge_test(const char *path, const expectations *expected, struct etho_registry *nodes, text *complaints);

#endif
