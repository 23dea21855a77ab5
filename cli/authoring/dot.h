/* Draws the structure of a source in Graphviz's language. */
#ifndef ETHO_CLI_DOT_H
#define ETHO_CLI_DOT_H

#include "common/containers.h"

#include <etho/btcpp_elements.h>
#include <etho/edit.h>

/* Whether the declaration or member holds any code to draw. */
bool dot_has_picture(const etho_part *part);
void dot_open(text *to);
void dot_add(text *to, const etho_part *declaration);
void dot_add_element(text *to, const etho_btcpp_element *element);
void dot_close(text *to);

#endif
