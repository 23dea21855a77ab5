/* Every service of the inspector. */
#include "request.h"

const etho_service *const etho_services[] = {
    NULL,
};
