// Shorthands for the tests of etho/probe.h.
#pragma once

#include <atomic>

#include "etho/probe.h"
#include "support.h"

// Rises by one each time that it is read.
inline uint64_t counting_clock() {
    static std::atomic<uint64_t> time{0};
    return ++time;
}

inline std::vector<etho_point> points_of(const World &world) {
    etho_probe_report report;
    world.require(etho_probe_read(world, &report));
    return {report.points, report.points + report.count};
}

inline void set_breakpoints(const World &world, const std::vector<etho_breakpoint> &breakpoints) {
    world.require(etho_probe_break(world, breakpoints.data(), breakpoints.size()));
}

inline std::vector<etho_hits> take_hits(const World &world) {
    const etho_hits *hits;
    size_t count;
    world.require(etho_probe_take_hits(world, &hits, &count));
    return {hits, hits + count};
}

// The nodes that the selected agent has visited, as in "wait 1s: running".
inline Lines visited_nodes(const World &world) {
    static const char *const words[] = {"", "running", "succeeded", "failed", "aborted", "refused"};
    Lines lines;
    for (const etho_point &point : points_of(world)) {
        if (point.sort == ETHO_POINT_VALUE || !point.outcome) continue;
        lines.push_back(std::string(*point.text ? point.text : point.name) + ": " + words[point.outcome]);
    }
    return lines;
}

// The first point with that text.
inline etho_point point_named(const World &world, const std::string &text) {
    for (const etho_point &point : points_of(world)) {
        if (point.text == text) return point;
    }
    throw std::runtime_error("no point is " + text);
}

inline std::string traced_value(const World &world, const std::string &text) {
    etho_value value = point_named(world, text).value;
    return value.sort ? world.format(value) : "no value";
}
