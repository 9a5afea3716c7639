#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "remote/update.hpp"

struct lws;
struct lws_context;

namespace mote::app {

/// Plays the part of a browser's tab: it decodes every patch, and then confirms the update.
class TimedTab {
public:
    struct Totals {
        double frames = 0;  ///< The updates that brought a moving picture.
        double bytes = 0;
    };

    /// Connects to a port of this machine, and asks for pictures of that size.
    TimedTab(int port, const std::string& token, Extent size);
    TimedTab(const TimedTab&) = delete;
    TimedTab& operator=(const TimedTab&) = delete;
    ~TimedTab() = default;

    /// Sends a message, and returns the milliseconds until the first frame that was drawn after it is
    /// decoded.
    double time_answer_to(const Json& message);
    [[nodiscard]] Totals totals() const;

private:
    friend struct TimedTabCallback;

    void send(const Json& message);
    [[nodiscard]] bool has_outgoing() const;
    void write_next_message();
    void take_update(const Update& update);

    mutable std::mutex mutex_;  // for this group of members
    std::condition_variable has_answer_;
    std::deque<std::string> outgoing_;
    std::uint32_t answered_mark_ = 0;
    Totals totals_;

    std::uint32_t last_mark_ = 0;
    std::string incoming_;
    lws* connection_ = nullptr;  // while it is open
    std::unique_ptr<lws_context, void (*)(lws_context*)> context_;
    std::jthread thread_;
};

}  // namespace mote::app
