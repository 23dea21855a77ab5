/* Variables as CSV. Each heading and cell comes with the comma before it. */
#ifndef ETHO_CLI_CSV_H
#define ETHO_CLI_CSV_H

#include "common/containers.h"

#include <etho/etho.h>

/* 0 unless the variable is a vector. */
int csv_axis_count(const etho_variable_info *info);
/* `owner` may be empty. Returns the number of columns, which is more than one for a vector. */
int csv_add_headings(text *out, const char *owner, const etho_variable_info *info);
void csv_add_cells(text *out, text *scratch, etho_world *world, etho_value value);

#endif
