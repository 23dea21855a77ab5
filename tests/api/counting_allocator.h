// A host allocator that counts, checks every release, and can refuse. Going out of scope with blocks left is a failure.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "support.h"

class CountingAllocator {
  public:
    size_t requests = 0, refusals = 0, bytes = 0, peak = 0;
    size_t refuse_from = SIZE_MAX, refuse_to = SIZE_MAX; // Requests, counted from 0; the second is the last refused.
    size_t ceiling = size_t(2) << 30;                    // Keeps a broken limit from exhausting the machine.

    ~CountingAllocator() { EXPECT_EQ(bytes, 0u) << "leaked"; }

    etho_compile_def compile_def() { return served(etho_compile_def_default()); }
    etho_world_def world_def() { return served(etho_world_def_default()); }

  private:
    struct alignas(std::max_align_t) Header {
        size_t size;
        const CountingAllocator *owner;
    };
    std::mutex mutex;

    template <typename Def> Def served(Def def) {
        def.allocator = {allocate, release, this};
        return def;
    }

    static void *allocate(void *context, size_t size) {
        auto &self = *static_cast<CountingAllocator *>(context);
        std::lock_guard<std::mutex> lock(self.mutex);
        size_t request = self.requests++;
        if ((request >= self.refuse_from && request <= self.refuse_to) || size > self.ceiling - self.bytes) {
            self.refusals++;
            return nullptr;
        }
        self.bytes += size;
        self.peak = std::max(self.peak, self.bytes);
        auto *header = static_cast<Header *>(std::malloc(sizeof(Header) + size));
        *header = {size, &self};
        return header + 1;
    }

    static void release(void *context, void *block, size_t size) {
        auto &self = *static_cast<CountingAllocator *>(context);
        std::lock_guard<std::mutex> lock(self.mutex);
        Header *header = static_cast<Header *>(block) - 1;
        EXPECT_EQ(header->size, size);
        EXPECT_EQ(header->owner, &self);
        self.bytes -= header->size;
        std::free(header);
    }
};
