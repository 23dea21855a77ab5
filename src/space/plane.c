#include "space/plane.h"

static figure part_of(const shape *of, uint32_t index) {
    return of->box_count ? of->boxes[index]
                         : (figure){0, 0, of->outline.half_x, of->outline.half_y, of->outline.radius};
}

static float way_between(float centres, float parts, float side, bool wraps) {
    if (!wraps) return centres + parts;
    float way = wrap_way(centres, side) + parts;
    return fabsf(way) <= side / 2 ? way : wrap_way(wrap_place(way, side), side);
}

bool etho_shapes_touch(const shape *one, const shape *other, etho_extent in) {
    for (uint32_t i = 0; i < MAX(one->box_count, 1); i++) {
        for (uint32_t k = 0; k < MAX(other->box_count, 1); k++) {
            figure a = part_of(one, i), b = part_of(other, k);
            float x = way_between(other->outline.x - one->outline.x, b.x - a.x, in.width, in.wraps);
            float y = way_between(other->outline.y - one->outline.y, b.y - a.y, in.height, in.wraps);
            if (spans_gap(x, y, a.half_x + b.half_x, a.half_y + b.half_y, a.radius + b.radius)) return true;
        }
    }
    return false;
}
