/* A scene as the page paints it: a bounded number of shapes, and images of a bounded size for the rest. */
#ifndef ETHO_INSPECTOR_PICTURE_H
#define ETHO_INSPECTOR_PICTURE_H

#include "picture/scene.h"

/* Returns the shapes, and adds the pixels of their images to the request's bytes. */
json_t *etho_picture(etho_request *request, const etho_scene *scene, etho_view view);

#endif
