// The guard beside the other users of signals. This suite also runs under the sanitizers.
#include "host/cpu/guard.h"
#include "tests/support/sanitizers.h"

#include <gmock/gmock.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <future>
#include <thread>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void guarded(const std::function<void()>& work, double time_limit = 0, const Cancellation* cancellation = nullptr)
{
    Guard(cancellation, time_limit).run(0, 1, [&](std::size_t) { work(); });
}

void touch_a_forbidden_page()
{
    static void* const page = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *static_cast<volatile char*>(page) = 1;
}

void spin()
{
    for (const volatile bool goes_on = true; goes_on;) {
    }
}

__attribute__((no_sanitize("address", "thread"))) int recurse(int depth)
{
    volatile char frame[256] = {}; // NOLINT(modernize-avoid-c-arrays): an instrumented member would move it
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

std::atomic<int> signals_of_the_host = 0;

void count_signal(int /*signal*/)
{
    ++signals_of_the_host;
}

/// Sets the handler of a host program, and puts the former one back.
class HostsHandler {
public:
    explicit HostsHandler(int signal) : signal_(signal)
    {
        struct sigaction action {};
        action.sa_handler = count_signal;
        sigaction(signal, &action, &former_);
        signals_of_the_host = 0;
    }
    ~HostsHandler() { sigaction(signal_, &former_, nullptr); }
    HostsHandler(const HostsHandler&) = delete;
    HostsHandler& operator=(const HostsHandler&) = delete;

    bool is_set() const
    {
        struct sigaction action {};
        return sigaction(signal_, nullptr, &action) == 0 && action.sa_handler == count_signal;
    }

private:
    int signal_;
    struct sigaction former_ {};
};

TEST(Guards, NameEachFaultAndLeaveTheThreadFitForMore)
{
    for (int round = 0; round < 2; ++round) {
        EXPECT_THAT([] { guarded(touch_a_forbidden_page); }, ThrowsMessage<KernelFault>(HasSubstr("a bad address")));
        EXPECT_THAT([] { guarded([] { recurse(0); }); }, ThrowsMessage<KernelFault>(HasSubstr("out of stack")));
        EXPECT_THAT([] { guarded(spin, 0.01); }, ThrowsMessage<KernelFault>(HasSubstr("never end")));
        std::size_t sum = 0;
        Guard(nullptr, 0).run(3, 6, [&](std::size_t block) { sum += block; });
        EXPECT_EQ(sum, 12);
    }
}

TEST(Guards, ACancellationEndsABlockThatHasNoTimeLimit)
{
    const Cancellation cancellation;
    const auto work = [&] {
        cancellation.cancel();
        spin();
    };
    EXPECT_THROW(guarded(work, 0, &cancellation), Cancelled);
}

TEST(Guards, NestAndEachTakesTheFaultsOfItsOwnCode)
{
    int inner_faults = 0;
    const auto plug_in = [&] {
        try {
            guarded(touch_a_forbidden_page);
        } catch (const KernelFault&) {
            ++inner_faults;
        }
        recurse(0);
    };
    EXPECT_THAT([&] { guarded(plug_in); }, ThrowsMessage<KernelFault>(HasSubstr("out of stack")));
    EXPECT_EQ(inner_faults, 1);
}

TEST(Guards, AHostsHandlerSetBetweenLaunchesSeesNoKernelsFaultOrStopAndStaysSet)
{
    guarded([] {});
    const HostsHandler faults(SIGSEGV);
    const HostsHandler stops(SIGFPE);
    EXPECT_THROW(guarded(touch_a_forbidden_page), KernelFault);
    EXPECT_THROW(guarded(spin, 0.01), KernelFault);
    EXPECT_EQ(signals_of_the_host, 0);
    EXPECT_TRUE(faults.is_set());
    EXPECT_TRUE(stops.is_set());
}

TEST(Guards, DuringALaunchASignalOutsideAnyKernelReachesTheHostsHandler)
{
    const HostsHandler handler(SIGSEGV);
    const Guard launch(nullptr, 0);
    EXPECT_FALSE(handler.is_set());
    raise(SIGSEGV);
    std::thread([] { raise(SIGSEGV); }).join();
    EXPECT_EQ(signals_of_the_host, 2);
}

TEST(Guards, WorkOnAThreadThatBlocksAllSignals)
{
    const auto work = [] {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        guarded(touch_a_forbidden_page);
    };
    EXPECT_THROW(std::async(std::launch::async, work).get(), KernelFault);
}

#ifdef PRAGMATTE_ADDRESS_SANITIZER
std::atomic<bool> stalls_in_a_handler = false;

/// The sanitizer allocates as a handler jumps out. That is where a busy machine is made to hold the thread up.
void stall_once(const volatile void* /*memory*/, std::size_t /*size*/)
{
    if (stack_t stack{}; stalls_in_a_handler && sigaltstack(nullptr, &stack) == 0 &&
                         (stack.ss_flags & SS_ONSTACK) != 0 && stalls_in_a_handler.exchange(false))
        std::this_thread::sleep_for(std::chrono::milliseconds(300));
}

TEST(Guards, AStopThatArrivesWhileTheLastIsBeingTakenIsIgnored)
{
    __sanitizer_install_malloc_and_free_hooks(stall_once, [](const volatile void*) {});
    stalls_in_a_handler = true;
    EXPECT_THAT([] { guarded(spin, 0.01); }, ThrowsMessage<KernelFault>(HasSubstr("never end")));
    if (stalls_in_a_handler.exchange(false))
        GTEST_SKIP() << "this sanitizer does not allocate in a handler";
    EXPECT_THAT([] { guarded(touch_a_forbidden_page); }, ThrowsMessage<KernelFault>(HasSubstr("a bad address")));
}
#endif

/// Runs in a forked child, and gives its status as `waitpid` does.
int status_of(const std::function<int()>& work)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(work());
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

TEST(Guards, ACrashOutsideAnyKernelStillEndsTheProcess)
{
    const Guard launch(nullptr, 0);
    const int status = status_of([] {
        close(STDERR_FILENO);
        touch_a_forbidden_page();
        return 0;
    });
    // A sanitizer reports it, and exits.
    EXPECT_TRUE(WIFSIGNALED(status) ? WTERMSIG(status) == SIGSEGV : WEXITSTATUS(status) != 0) << status;
}

// ThreadSanitizer allows no new thread after a fork.
#ifndef PRAGMATTE_THREAD_SANITIZER
TEST(Guards, AForkedChildHasAWatchdogOfItsOwn)
{
    guarded([] {});
    const auto work = [] {
        try {
            guarded(spin, 0.01);
        } catch (const KernelFault&) {
            return 0;
        }
        return 1;
    };
    EXPECT_EQ(status_of(work), 0);
}
#endif

} // namespace
} // namespace pragmatte::test
