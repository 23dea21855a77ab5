/* Every service of the inspector. */
#include "world/routes.h"

extern const etho_service etho_debugging_service;
extern const etho_service etho_editing_service;
extern const etho_service etho_file_service;
extern const etho_service etho_language_service;

const etho_service *const etho_services[] = {
    &etho_file_service,
    &etho_control_service,
    &etho_reload_service,
    &etho_change_service,
    &etho_description_service,
    &etho_frame_service,
    &etho_plot_service,
    &etho_debugging_service,
    &etho_editing_service,
    &etho_language_service,
    NULL,
};
