/* A structure as the page's editors read it; studio/src/editors/engine/types.ts has the shapes. */
#ifndef ETHO_INSPECTOR_STRUCTURE_JSON_H
#define ETHO_INSPECTOR_STRUCTURE_JSON_H

#include "request.h"
#include "text_positions.h"

/* These give NULL when memory is refused. */
json_t *etho_json_parts(const etho_structure *structure, etho_text_positions *text);
json_t *etho_json_offers(const etho_offer *offers, size_t count);
json_t *etho_json_choices(const etho_choice *choices, size_t count);
/* `old` is the text that the change is for. */
json_t *etho_json_change(const etho_change *change, etho_text_positions *old);

#endif
