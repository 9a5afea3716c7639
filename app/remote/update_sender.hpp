#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include <mote/core/detail/stopwatch.hpp>

#include "remote/link_pacer.hpp"
#include "remote/update.hpp"

namespace mote::app {

/// Keeps one tab up to date, on a thread of its own. It holds only the newest picture, so a slow tab gets
/// fewer updates, and holds up neither the window nor another tab.
class UpdateSender {
public:
    /// Takes the bytes of an update to the tab.
    using Send = std::function<void(std::string)>;

    explicit UpdateSender(Send send);

    /// Replaces any picture that is still waiting. `mark` is the tab's last mark before it was drawn.
    void offer(std::shared_ptr<const Image> picture, std::uint32_t mark);
    /// Adds members to the header of the next update.
    void tell(const Json& members);
    /// Notes that the tab has drawn an update.
    void confirm(std::uint32_t number);
    /// Whether the tab has long confirmed nothing.
    [[nodiscard]] bool has_stalled() const;

private:
    void run(const std::stop_token& stop);
    /// Returns how many milliseconds to wait, or at most zero if an update is due.
    [[nodiscard]] double time_to_wait() const;
    /// Makes and sends an update. It unlocks the mutex while it does.
    void send_update(std::unique_lock<std::mutex>& lock);

    Send send_;
    Stopwatch clock_;

    mutable std::mutex mutex_;  // for this group of members
    std::condition_variable_any wake_;
    bool is_woken_ = false;
    std::shared_ptr<const Image> picture_;
    bool is_picture_new_ = false;
    std::uint32_t mark_ = 0;
    Json news_ = Json::object();
    LinkPacer pacer_;

    // Only the thread uses these.
    PatchEncoder encoder_;
    double encoding_time_ = 0;

    std::jthread thread_;
};

}  // namespace mote::app
