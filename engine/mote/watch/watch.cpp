// The process-wide Watcher behind `mote::watch`, and its handling of exit and fork.
#include <pthread.h>

#include <cerrno>
#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <mote/watch/process_watcher.hpp>

namespace mote {
namespace {

using watching::Report;
using watching::Watcher;

/// The process's watcher, or null. It is never destroyed, since other threads and static destructors may call
/// `watch` until the process ends.
std::atomic<Watcher*> running;

std::atomic<bool> is_forked;
std::atomic<bool> are_pauses_the_callers;
thread_local bool is_inside = false;

/// Saves the program's errno and floating-point environment, and restores them at the end of the scope. In
/// between, floating-point traps are off, so that the watcher can examine a NaN.
class ErrnoAndFenvGuard {
public:
    ErrnoAndFenvGuard() {
        std::feholdexcept(&environment_);
        is_inside = true;
    }
    ErrnoAndFenvGuard(const ErrnoAndFenvGuard&) = delete;
    ErrnoAndFenvGuard& operator=(const ErrnoAndFenvGuard&) = delete;
    ~ErrnoAndFenvGuard() {
        is_inside = false;
        std::fesetenv(&environment_);
        errno = errno_;
    }

private:
    int errno_ = errno;
    std::fenv_t environment_{};
};

/// Writes a line to standard error. If that is a closed pipe or a file at its size limit, the write raises a
/// signal that would kill the program, so those are held back, and discarded if this write raised them.
void say(const std::string& words) {
    sigset_t ours;
    sigset_t usual;
    sigset_t pending;
    sigemptyset(&ours);
    sigpending(&pending);
    for (const int signal : {SIGPIPE, SIGXFSZ}) {
        if (sigismember(&pending, signal) == 0) sigaddset(&ours, signal);
    }
    const std::string line = "mote watch: " + words + '\n';
    pthread_sigmask(SIG_BLOCK, &ours, &usual);
    // Writing to the descriptor bypasses the program's `stderr`, whose error flag and buffer stay as they
    // were.
    const bool has_failed = dprintf(fileno(stderr), "%s", line.c_str()) < 0;
    if (const timespec at_once{}; has_failed && (errno == EPIPE || errno == EFBIG))
        sigtimedwait(&ours, nullptr, &at_once);
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
}

void trap_if_asked(const std::optional<Report>& report) {
    if (report && report->then == Then::trap) std::raise(SIGTRAP);
}

void flush_at_exit() {
    if (is_inside) return;  // a signal handler has called exit while this thread holds the locks
    const ErrnoAndFenvGuard guard;
    Watcher* const watcher = running.exchange(nullptr);

    if (watcher != nullptr) trap_if_asked(watcher->finish());
}

void start() try {
    const ErrnoAndFenvGuard guard;
    watching::Settings settings = watching::Settings::from_environment(say);
    if (!settings.is_on) return;
    settings.leaves_pauses_to_the_caller = are_pauses_the_callers;
    running = new Watcher(std::move(settings), say);
    std::atexit(flush_at_exit);
    std::at_quick_exit(flush_at_exit);
    // A forked child has no writer thread, so it is not watched.
    pthread_atfork(nullptr, nullptr, [] {
        Watcher* const watcher = running.exchange(nullptr);
        is_forked = watcher != nullptr;
        if (watcher != nullptr) watcher->close_sockets_after_fork();
    });
} catch (const std::exception& error) {
    say(std::string("nothing is watched: ") + error.what());
}

void throw_if_asked(const std::optional<Report>& report) {
    if (report && report->then == Then::throw_error)
        throw report->error;  // NOLINT(misc-throw-by-value-catch-by-reference)
}

Watcher* started_watcher() {
    static std::once_flag started;
    std::call_once(started, start);
    Watcher* const watcher = running;
    if (watcher == nullptr && is_forked && is_forked.exchange(false))
        say("a process that was forked after the first call is not watched");
    return watcher;
}

}  // namespace

Watcher::Outcome watching::take_in_process(std::string_view name, const Call& call) {
    Watcher* const watcher = started_watcher();
    if (watcher == nullptr) return {.is_watched = true};
    const ErrnoAndFenvGuard guard;
    Watcher::Outcome outcome = watcher->take(name, call);
    // Register the flush again once CUDA has started. Exit handlers run in reverse order, so it then runs
    // before CUDA's own clean-up. A call that has not asked CUDA anything does not count, because importing
    // PyTorch loads the driver without starting it.
    static std::once_flag after_cuda;
    if (!call.is_on_host && !call.is_empty() && has_cuda_started())
        std::call_once(after_cuda, [] { std::atexit(flush_at_exit); });
    trap_if_asked(outcome.report);
    return outcome;
}

watching::Flushed watching::flush_in_process() {
    const ErrnoAndFenvGuard guard;
    Watcher* const watcher = running;
    if (watcher == nullptr) return {};
    std::optional<Report> report = watcher->flush();
    trap_if_asked(report);
    return {std::move(report), watcher->has_findings()};
}

Watcher* watching::watcher_of_process() {
    return running;
}

void watching::leave_pauses_to_the_caller() {
    are_pauses_the_callers = true;
}

void detail::watch(std::string_view name, const Watched& what, StreamRef stream, const WatchOptions& options,
                   Caller caller) {
    if (started_watcher() != nullptr)
        throw_if_asked(watching::take_in_process(name, {what, stream, options, caller}).report);
}

void flush_watch() {
    throw_if_asked(watching::flush_in_process().report);
}

}  // namespace mote
