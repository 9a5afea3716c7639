#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include <mote/watch/watcher.hpp>

namespace mote {
namespace {

using watching::Report;
using watching::Watcher;

/// Never destroyed, since other threads and destructors may watch until the process ends.
std::atomic<Watcher*> running;

void say(const std::string& words) {
    std::fprintf(stderr, "mote watch: %s\n", words.c_str());
}

void flush_at_exit() {
    Watcher* const watcher = running.exchange(nullptr);
    const std::optional<Report> report = watcher != nullptr ? watcher->flush() : std::nullopt;
    if (report && report->then == Then::trap) std::raise(SIGTRAP);
}

void start() try {
    watching::Settings settings = watching::Settings::from_environment(say);
    if (!settings.is_on) return;
    watching::start_cuda();  // first, so that its own clean-up at exit comes after the flush
    running = new Watcher(std::move(settings), say);
    std::atexit(flush_at_exit);
    pthread_atfork(nullptr, nullptr, [] { running = nullptr; });  // a child has no scribe
} catch (const std::exception& error) {
    say(std::string("nothing is watched: ") + error.what());
}

void react(const std::optional<Report>& report) {
    if (report && report->then == Then::throw_error)
        throw report->error;  // NOLINT(misc-throw-by-value-catch-by-reference)
    if (report && report->then == Then::trap) std::raise(SIGTRAP);
}

}  // namespace

void detail::watch(std::string_view name, const Watched& what, StreamRef stream, const WatchOptions& options,
                   Caller caller) {
    const int programs_errno = errno;
    static std::once_flag started;
    std::call_once(started, start);
    Watcher* const watcher = running;
    if (watcher != nullptr) react(watcher->take(name, what, stream, options, caller));
    errno = programs_errno;
}

void flush_watch() {
    if (Watcher* const watcher = running) react(watcher->flush());
}

}  // namespace mote
