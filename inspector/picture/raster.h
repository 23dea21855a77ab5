/* Paints crowds into pixels, so that they cost the page the same however large they are. */
#ifndef ETHO_INSPECTOR_RASTER_H
#define ETHO_INSPECTOR_RASTER_H

#include "picture/scene.h"

enum { WAITING_SPECKS = 64 };

typedef struct etho_speck {
    uint8_t *pixel;
    uint32_t ink;
    float opacity;
} etho_speck;

typedef struct etho_raster {
    etho_view view;
    uint8_t *pixels;    /* RGBA, and zeroed at first. Until the end, the colours are multiplied by alpha. */
    float least_radius; /* In pixels: of a dot, so that it shows; */
    float most_reach;   /* and of anything, so that a heap of large shapes is painted in bounded time. */
    float colour[3];    /* The last that was painted, */
    uint32_t ink;       /* and its pixel. */
    etho_speck waiting[WAITING_SPECKS];
    size_t waiting_count;
} etho_raster;

/* For that many drawings. The caller gives it its pixels. */
etho_raster etho_raster_make(etho_view view, size_t count);
/* `spot` is the drawing's. False if it is out of sight. */
bool etho_raster_paint(etho_raster *raster, const etho_drawing *drawing, etho_spot spot);
void etho_raster_finish(etho_raster *raster);

static inline uint8_t etho_level(float share) {
    return share > 0 ? (uint8_t)(share < 1 ? share * UINT8_MAX + 0.5f : UINT8_MAX) : 0;
}

#endif
