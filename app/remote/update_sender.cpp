#include "remote/update_sender.hpp"

#include "common/standard_streams.hpp"

namespace mote::app {

UpdateSender::UpdateSender(Send send)
    : send_(std::move(send)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void UpdateSender::offer(std::shared_ptr<const Image> picture, std::uint32_t mark) {
    const std::scoped_lock lock(mutex_);
    if (picture == picture_ && mark == mark_) return;
    is_picture_new_ = true;
    picture_ = std::move(picture);
    mark_ = mark;
    is_woken_ = true;
    wake_.notify_one();
}

void UpdateSender::tell(const Json& members) {
    const std::scoped_lock lock(mutex_);
    news_.update(members);
    is_woken_ = true;
    wake_.notify_one();
}

void UpdateSender::confirm(std::uint32_t number) {
    const std::scoped_lock lock(mutex_);
    pacer_.confirm(number, clock_.milliseconds());
    is_woken_ = true;
    wake_.notify_one();
}

bool UpdateSender::has_stalled() const {
    const std::scoped_lock lock(mutex_);
    return pacer_.has_stalled(clock_.milliseconds());
}

void UpdateSender::run(const std::stop_token& stop) try {
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
        if (const double wait = time_to_wait(); wait > 0) {
            is_woken_ = false;
            wake_.wait_for(lock, stop, std::chrono::duration<double, std::milli>(std::max(wait, 0.5)),
                           [this] { return is_woken_; });
        } else {
            send_update(lock);
        }
    }
} catch (const std::exception& failure) {
    print_message("mote: a tab gets no more pictures until it is reloaded: {}\n", failure.what());
}

double UpdateSender::time_to_wait() const {
    constexpr double until_woken = 60'000;
    const double now = clock_.milliseconds();
    const double until_rest = encoder_.next_rest().value_or(now + until_woken) - now;
    if (!is_picture_new_ && news_.empty() && until_rest > 0) return until_rest;
    // Encoding starts early, so that the update is ready when the link is.
    return pacer_.time_to_wait(now) - encoding_time_;
}

void UpdateSender::send_update(std::unique_lock<std::mutex>& lock) {
    Update update{std::exchange(news_, Json::object())};
    const std::shared_ptr<const Image> picture = picture_;
    const std::size_t budget = pacer_.byte_budget();
    update.header["mark"] = mark_;
    is_picture_new_ = false;
    lock.unlock();

    const double start = clock_.milliseconds();
    if (picture) {
        update.header["size"] = {picture->width, picture->height};
        update.patches = encoder_.patches_for(picture, budget, start);
    }
    const double now = clock_.milliseconds();
    encoding_time_ = std::min(now - start, 10.0);
    const std::size_t bytes = bytes_in(update.patches);

    lock.lock();
    std::optional<Update> probe;
    if (bytes > 0 && pacer_.wants_probe(now)) probe = Update{{{"number", pacer_.add_sent(0, now)}}};
    update.header["number"] = pacer_.add_sent(bytes, now);
    lock.unlock();
    if (probe) send_(probe->to_bytes());
    send_(update.to_bytes());
    lock.lock();
}

}  // namespace mote::app
