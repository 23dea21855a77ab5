#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <functional>
#include <random>
#include <thread>
#include <vector>

extern "C" {
#include "base/float_mode.h"
#include "base/tasks.h"
#include "base/threads.h"
}

namespace {

const etho_allocator C_LIBRARY = {};

bool rounds_to_nearest() {
    volatile float one = 1, speck = 1e-20f;
    return one + speck == 1 && one - speck == 1;
}

class Pool {
  public:
    using Task = std::function<void(size_t index, uint32_t worker)>;

    explicit Pool(uint32_t workers, const etho_jobs *jobs = nullptr, const etho_allocator *allocator = &C_LIBRARY)
        : tasks(etho_tasks_create(allocator, jobs, workers)), workers(workers) {}
    ~Pool() { etho_tasks_destroy(tasks); }

    void run(size_t count, Task task) {
        auto call = [](void *context, size_t index, uint32_t worker) {
            (*static_cast<Task *>(context))(index, worker);
        };
        etho_tasks_run(tasks, count, call, &task);
    }

    // `visits` is not atomic, so that a thread sanitiser checks the pool's ordering.
    void check_run(size_t count) {
        std::vector<int> visits(count);
        std::vector<std::atomic<bool>> busy(workers);
        run(count, [&](size_t index, uint32_t worker) {
            ASSERT_LT(worker, workers);
            EXPECT_FALSE(busy[worker].exchange(true, std::memory_order_relaxed));
            visits.at(index)++;
            busy[worker].store(false, std::memory_order_relaxed);
        });
        EXPECT_EQ(visits, std::vector<int>(count, 1));
    }

    void check_runs() {
        for (size_t count : {0, 1, 2, 3, 7, 64, 1000}) check_run(count);
    }

    // One task a worker, none of which returns until all have begun.
    void gather(const Task &task) {
        std::atomic<uint32_t> arrived{0};
        run(workers, [&](size_t index, uint32_t worker) {
            task(index, worker);
            for (arrived++; arrived < workers;) std::this_thread::yield();
        });
    }

  private:
    etho_tasks *tasks;
    uint32_t workers;
};

enum class Order { at_once, late, reversed, shuffled, threaded };

// The late orders run nothing until the first wait.
struct Scheduler {
    explicit Scheduler(Order order) : order(order) {}
    Order order;
    std::vector<std::function<void()>> waiting;
    std::mt19937 random{5};

    static void *enqueue(void *context, etho_job *job, void *argument) {
        auto &self = *static_cast<Scheduler *>(context);
        if (self.order == Order::threaded) return new std::thread(job, argument);
        if (self.order == Order::at_once) {
            job(argument);
            return nullptr;
        }
        self.waiting.emplace_back([=] { job(argument); });
        return &self;
    }

    static void finish(void *context, void *handle) {
        auto &self = *static_cast<Scheduler *>(context);
        ASSERT_NE(handle, nullptr);
        if (self.order == Order::threaded) {
            std::unique_ptr<std::thread>(static_cast<std::thread *>(handle))->join();
        }
        if (self.order == Order::reversed) std::reverse(self.waiting.begin(), self.waiting.end());
        if (self.order == Order::shuffled) std::shuffle(self.waiting.begin(), self.waiting.end(), self.random);
        for (auto &job : self.waiting) job();
        self.waiting.clear();
    }
};

TEST(Tasks, OwnThreadsRunEachIndexOnce) {
    for (uint32_t workers : {1, 2, 3, 8}) {
        Pool pool(workers);
        for (int round = 0; round < 50; round++) pool.check_runs();
    }
}

TEST(Tasks, HostJobsRunEachIndexOnce) {
    for (Order order : {Order::at_once, Order::late, Order::reversed, Order::shuffled, Order::threaded}) {
        Scheduler scheduler(order);
        etho_jobs jobs = {Scheduler::enqueue, Scheduler::finish, &scheduler};
        Pool(5, &jobs).check_runs();
        EXPECT_TRUE(scheduler.waiting.empty());
    }
}

TEST(Tasks, SleepersWakeAndStartWithTheirOwnShare) {
    Pool pool(3);
    for (int round = 0; round < 3; round++) {
        pool.gather([](size_t index, uint32_t worker) { EXPECT_EQ(index, worker); });
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

TEST(Tasks, CallerWaitsForASlowWorker) {
    std::atomic<bool> begun{false};
    bool done = false;
    Pool pool(2);
    pool.run(2, [&](size_t, uint32_t worker) {
        if (worker == 0) {
            while (!begun) std::this_thread::yield();
            return;
        }
        begun = true;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        done = true;
    });
    EXPECT_TRUE(done);
}

TEST(Tasks, WorkersEnterFloatMode) {
    std::fesetround(FE_UPWARD); // New threads inherit it.
    Pool(3).gather([](size_t, uint32_t worker) { EXPECT_EQ(rounds_to_nearest(), worker != 0); });
    std::fesetround(FE_TONEAREST);
}

TEST(Tasks, AllocatesOnlyAtCreation) {
    struct Budget {
        int blocks;
        size_t held;
    } budget = {0, 0};
    auto allocate = [](void *context, size_t size) -> void * {
        auto &left = *static_cast<Budget *>(context);
        if (left.blocks-- <= 0) return nullptr;
        left.held += size;
        return std::malloc(size);
    };
    auto release = [](void *context, void *block, size_t size) {
        static_cast<Budget *>(context)->held -= size;
        std::free(block);
    };
    etho_allocator allocator = {allocate, release, &budget};
    EXPECT_EQ(etho_tasks_create(&allocator, nullptr, 4), nullptr);
    budget.blocks = 1;
    Pool(4, nullptr, &allocator).check_runs();
    EXPECT_EQ(budget.blocks, 0);
    EXPECT_EQ(budget.held, 0u);
}

TEST(Threads, MutexAndReferencesHoldUnderContention) {
    const int count = 10000;
    etho_mutex mutex;
    etho_mutex_init(&mutex);
    shared_counter references = {1};
    int total = 0;
    Pool(4).run(count, [&](size_t, uint32_t) {
        reference_keep(&references);
        etho_mutex_lock(&mutex);
        total++;
        etho_mutex_unlock(&mutex);
        EXPECT_FALSE(reference_drop(&references));
    });
    etho_mutex_destroy(&mutex);
    EXPECT_EQ(total, count);
    EXPECT_TRUE(reference_drop(&references));
}

#ifdef __linux__
TEST(Threads, CoreCountFollowsAffinity) {
    std::thread([] {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
        EXPECT_EQ(etho_core_count(), 1u);
    }).join();
}
#endif

TEST(FloatMode, EnterUndoesAHostsModeAndLeaveRestoresIt) {
    float_mode usual = float_mode_read();
    float_mode hostile = usual ^ FLOAT_MODE_BITS; // Flushes, truncates and traps.
    float_mode_write(hostile);
    hostile = float_mode_read();
    float_mode host = float_mode_enter();
    volatile float denormal = 1e-40f;
    volatile bool ieee = denormal * 2 > denormal && rounds_to_nearest();
    float_mode_leave(host);
    float_mode restored = float_mode_read();
    float_mode_write(usual);
    EXPECT_TRUE(ieee);
    EXPECT_EQ(restored, hostile);
}

} // namespace
