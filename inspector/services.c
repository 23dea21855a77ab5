/* Every service of the inspector. */
#include "request.h"

extern const etho_service etho_editing_service;
extern const etho_service etho_language_service;

const etho_service *const etho_services[] = {
    &etho_editing_service,
    &etho_language_service,
    NULL,
};
