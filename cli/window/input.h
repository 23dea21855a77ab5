/* Sends keys and the mouse to a world as the events of `use input`. A program that lacks an event does not get it. */
#ifndef ETHO_CLI_INPUT_H
#define ETHO_CLI_INPUT_H

#include "pictures/canvas.h"

#include <etho/etho.h>

void input_key(etho_world *world, const char *name, bool is_down);
void input_mouse_move(etho_world *world, point place);
void input_mouse_button(etho_world *world, point place, int button, bool is_down);

#endif
