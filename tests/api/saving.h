// Shorthands for the tests of snapshots, reloads and recordings.
#pragma once

#include "support.h"

struct FreeSaved {
    void operator()(etho_snapshot *snapshot) const { etho_snapshot_free(snapshot); }
    void operator()(etho_recording *recording) const { etho_recording_free(recording); }
};
using Snapshot = std::unique_ptr<etho_snapshot, FreeSaved>;
using Recording = std::unique_ptr<etho_recording, FreeSaved>;

inline Snapshot save(const World &world) {
    etho_snapshot *snapshot = nullptr;
    world.require(etho_world_save(world, &snapshot));
    return Snapshot(snapshot);
}

inline std::string bytes_of(const Snapshot &snapshot) {
    const void *bytes;
    size_t size;
    if (etho_snapshot_encode(snapshot.get(), &bytes, &size)) throw std::runtime_error("cannot encode");
    return {static_cast<const char *>(bytes), size};
}

struct Decoded {
    etho_status status;
    Snapshot snapshot;
    etho_reason reason;
};

inline Decoded try_decode(const std::string &bytes, const etho_read_def &def = etho_read_def_default()) {
    Decoded result{};
    etho_snapshot *snapshot;
    result.status = etho_snapshot_decode(&def, bytes.data(), bytes.size(), &snapshot, &result.reason);
    result.snapshot.reset(snapshot);
    return result;
}

inline Snapshot decode(const std::string &bytes) {
    Decoded result = try_decode(bytes);
    if (result.status) throw std::runtime_error(result.reason.text);
    return std::move(result.snapshot);
}

inline World load(const Snapshot &snapshot, const etho_world_def &def = etho_world_def_default()) {
    World world(etho_snapshot_describe(snapshot.get()).program, def);
    world.require(etho_world_restore(world, snapshot.get()));
    return world;
}

// A world that knows nothing of the first but the bytes.
inline World load(const std::string &bytes, const etho_world_def &def = etho_world_def_default()) {
    return load(decode(bytes), def);
}

inline etho_migration reload(World &world, const std::string &source, bool allow_loss = false) {
    etho_migration migration{};
    migration.allow_loss = allow_loss;
    world.require(etho_world_reload(world, compile(source).get(), &migration));
    return migration;
}

inline std::string replaced(std::string text, const std::string &old, const std::string &fresh) {
    return text.replace(text.find(old), old.size(), fresh);
}
