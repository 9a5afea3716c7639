#pragma once

#include <csignal>
#include <thread>

#include <mote/watch/checker.hpp>

namespace mote::watching {

/// Starts one of the watcher's own threads, with all signals blocked. The program's signals then go to its
/// own threads, and exceeding the file size limit gives an error instead of SIGXFSZ.
inline std::thread start_internal_thread(std::function<void()> work) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    const std::unique_ptr<sigset_t, void (*)(sigset_t*)> restore(
        &usual, [](sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); });
    return std::thread([work = std::move(work)] {
        is_internal_thread = true;
        work();
    });
}

}  // namespace mote::watching
