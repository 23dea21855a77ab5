#include "debugging/points_json.h"

static const char *const sorts[] = {
    [ETHO_POINT_MEMBER] = "member", [ETHO_POINT_STATEMENT] = "statement", [ETHO_POINT_ASSIGNMENT] = "assignment",
    [ETHO_POINT_BRANCH] = "branch", [ETHO_POINT_STATE] = "state",         [ETHO_POINT_TRANSITION] = "transition",
    [ETHO_POINT_VALUE] = "value",
};

static const char *const outcomes[] = {
    [ETHO_POINT_RUNNING] = "running", [ETHO_POINT_SUCCEEDED] = "succeeded", [ETHO_POINT_FAILED] = "failed",
    [ETHO_POINT_ABORTED] = "aborted", [ETHO_POINT_REFUSED] = "refused",
};

static bool has_crowd(const etho_point *of) {
    return of->running || of->entries || of->successes || of->failures || of->time;
}

static json_t *crowd_json(const etho_point *of) {
    if (!has_crowd(of)) return NULL;
    return json_pack("{sI sI sI sI}", "running", (json_int_t)of->running, "entries", (json_int_t)of->entries,
                     "failures", (json_int_t)of->failures, "nanoseconds", (json_int_t)of->time);
}

static json_t *value_json(etho_world *world, etho_value value) {
    if (!value.sort) return NULL;
    bool is_real = value.sort >= ETHO_FLOAT && value.sort <= ETHO_VEC3;
    const char *form = is_real ? "real" : value.sort == ETHO_BOOL ? "truth" : "other";
    return json_pack("{so ss}", "text", etho_json_value(world, value), "form", form);
}

static json_t *point_json(etho_world *world, const etho_point *of, size_t index) {
    json_int_t parent = of->parent == ETHO_NO_POINT ? -1 : (json_int_t)of->parent;
    return json_pack("{sI sI ss ss ss so sI sI sI sI so so ss* sI so* so*}", "index", (json_int_t)index, "parent",
                     parent, "sort", sorts[of->sort], "form", of->form, "owner", of->owner, "file",
                     etho_json_text(of->file), "line", (json_int_t)of->line, "column", (json_int_t)of->column,
                     "endLine", (json_int_t)of->end_line, "endColumn", (json_int_t)of->end_column, "text",
                     etho_json_text(of->text), "name", etho_json_text(of->name), "outcome", outcomes[of->outcome],
                     "visits", (json_int_t)of->visits, "value", value_json(world, of->value), "crowd", crowd_json(of));
}

json_t *etho_json_points(etho_world *world, const etho_probe_report *report) {
    json_t *points = json_array();
    for (size_t i = 0; i < report->count; i++) {
        const etho_point *each = &report->points[i];
        if ((each->outcome || has_crowd(each)) && json_array_append_new(points, point_json(world, each, i))) {
            json_decref(points);
            return NULL;
        }
    }
    return points;
}
