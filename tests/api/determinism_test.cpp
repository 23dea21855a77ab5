// A run is the same on any threads and job system, and in any floating-point mode or locale of the host.
#include <algorithm>
#include <cfenv>
#include <clocale>
#include <deque>
#include <functional>
#include <random>
#include <thread>

#if defined(__SSE__) || defined(_M_X64)
#include <xmmintrin.h>
#define HAS_MXCSR
#endif

#include "support.h"
#include "village.h"

namespace {

// All that a host can see of a run. There are enough agents for several batches.
Lines trace_of(etho_program *program, const etho_world_def &def) {
    World world(program, def);
    world.spawn("Villager", 13000);
    Lines trace;
    for (int tick = 0; tick < 6; tick++)
        for (const std::string &line : world.run()) trace.push_back(line);
    for (const etho_fault &fault : world.faults())
        trace.push_back(std::to_string(etho_agent_id(fault.agent)) + " " + std::to_string(fault.count));
    trace.push_back(std::to_string(world.hash()));
    return trace;
}

const Lines &plain_trace() {
    static const Lines trace = trace_of(compile(village).get(), etho_world_def_default());
    return trace;
}

etho_world_def with_threads(uint32_t threads) {
    etho_world_def def = etho_world_def_default();
    def.threads = threads;
    return def;
}

TEST(Threads, AnyNumberGivesTheSameRun) {
    Program program = compile(village);
    for (uint32_t threads : {2, 3, 8, 0})
        EXPECT_EQ(trace_of(program.get(), with_threads(threads)), plain_trace()) << threads;
    EXPECT_EQ(etho_world_threads(World("", with_threads(3))), 3u);
    EXPECT_GE(etho_world_threads(World("", with_threads(0))), 1u);
}

TEST(Threads, WorldsAndCompilersShareNothingMutable) {
    Program shared = compile(village);
    Lines traces[4];
    std::thread threads[4];
    for (int i = 0; i < 4; i++)
        threads[i] = std::thread(
            [&, i] { traces[i] = trace_of(i % 2 ? shared.get() : compile(village).get(), with_threads(1)); });
    for (std::thread &thread : threads) thread.join();
    for (const Lines &trace : traces) EXPECT_EQ(trace, plain_trace());
}

// Rounds upward and, where the CPU has such a mode, flushes denormals to zero.
class OddFloatMode {
  public:
    OddFloatMode() {
        std::fegetenv(&saved);
        std::fesetround(FE_UPWARD);
#ifdef HAS_MXCSR
        _mm_setcsr(_mm_getcsr() | flush);
#endif
    }
    ~OddFloatMode() {
        EXPECT_EQ(std::fegetround(), FE_UPWARD);
#ifdef HAS_MXCSR
        EXPECT_EQ(_mm_getcsr() & (flush | _MM_ROUND_MASK), flush | _MM_ROUND_UP);
#endif
        std::fesetenv(&saved);
    }

  private:
    static constexpr unsigned flush = 0x8040;
    std::fenv_t saved{};
};

enum class Schedule { at_once, late, reversed, shuffled, on_threads };

class Scheduler {
  public:
    explicit Scheduler(Schedule chosen) : schedule(chosen) {}
    etho_jobs jobs() { return {enqueue, finish, this}; }
    size_t enqueued = 0, unfinished = 0;

  private:
    Schedule schedule;
    std::vector<std::function<void()>> waiting;
    std::deque<std::thread> threads;
    std::mt19937 random{1};

    static void *enqueue(void *context, etho_job *job, void *argument) {
        auto &self = *static_cast<Scheduler *>(context);
        auto run = [=] {
            OddFloatMode mode;
            job(argument);
        };
        self.enqueued++;
        if (self.schedule == Schedule::at_once) {
            run();
            return nullptr;
        }
        self.unfinished++;
        if (self.schedule == Schedule::on_threads) return &self.threads.emplace_back(run);
        self.waiting.emplace_back(run);
        return &self;
    }

    static void finish(void *context, void *handle) {
        auto &self = *static_cast<Scheduler *>(context);
        self.unfinished--;
        if (self.schedule == Schedule::on_threads) static_cast<std::thread *>(handle)->join();
        if (self.schedule == Schedule::reversed) std::reverse(self.waiting.begin(), self.waiting.end());
        if (self.schedule == Schedule::shuffled) std::shuffle(self.waiting.begin(), self.waiting.end(), self.random);
        for (const auto &run : self.waiting) run();
        self.waiting.clear();
    }
};

TEST(HostJobs, AnyScheduleGivesTheSameRun) {
    Program program = compile(village);
    for (Schedule schedule :
         {Schedule::at_once, Schedule::late, Schedule::reversed, Schedule::shuffled, Schedule::on_threads}) {
        SCOPED_TRACE(int(schedule));
        Scheduler scheduler(schedule);
        etho_world_def def = with_threads(4);
        def.jobs = scheduler.jobs();
        EXPECT_EQ(trace_of(program.get(), def), plain_trace());
        EXPECT_GT(scheduler.enqueued, 0u);
        EXPECT_EQ(scheduler.unfinished, 0u);
    }
}

// Does arithmetic in the compiler, in `on start`, in a conversion, in a handler that the host causes, and in a tick.
Lines arithmetic() {
    World world(R"(const THIRD = 1.0 / 3 + 1e-9
        const TINY = 1e-38 / 100
        world { var one = 1.0; on start { log "{THIRD} {TINY} {one + 1e-9}" } }
        agent A {
            var given = 0.0
            var tiny = 1e-38
            on spawn { log "{given} {given + 1e-9}" }
            on tick { tiny /= 100; log "{tiny} {1.23 + tiny} {vec2(0.5, 1234.5)}" }
        })");
    etho_agent agent = world.spawn("A", 1, {{"given", etho_double(0.7)}});
    Lines lines = world.output();
    lines.push_back(world.run().at(0));
    world.set(agent, "given", etho_double(1e-40));
    lines.push_back(world.show(agent, "given"));
    return lines;
}

const Lines arithmetic_results{"0.33333334 1e-40 1", "0.7 0.7", "1e-40 1.23 (0.5, 1234.5)", "1e-40"};

TEST(HostModes, FloatModeChangesNothingAndIsGivenBack) {
    EXPECT_EQ(arithmetic(), arithmetic_results);
    const Lines &plain = plain_trace();
    OddFloatMode mode;
    EXPECT_EQ(arithmetic(), arithmetic_results);
    EXPECT_EQ(trace_of(compile(village).get(), with_threads(3)), plain);
}

TEST(HostModes, ADecimalCommaChangesNothingAndStays) {
    if (!std::setlocale(LC_ALL, "de_DE.UTF-8")) GTEST_SKIP() << "no de_DE.UTF-8 locale; `make test` provides one";
    EXPECT_EQ(arithmetic(), arithmetic_results);
    EXPECT_STREQ(std::localeconv()->decimal_point, ",");
    std::setlocale(LC_ALL, "C");
}

} // namespace
