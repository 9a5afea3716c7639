#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <mote/watch/internal_thread.hpp>
#include <mote/watch/viewer_link.hpp>

namespace mote::watching {

ViewerLink::ViewerLink(const std::filesystem::path& folder, bool waits_for_a_viewer, Log& log) : log_(log) {
    if (folder.empty()) return;
    listener_ = listen_for_viewers(folder);
    waker_ = Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (!listener_ || !waker_) {
        log.say("no viewer can attach while the program runs, since it cannot open a socket");
        return;
    }
    if (waits_for_a_viewer) log.say("the program waits until a viewer attaches");
    is_paused_ = waits_for_a_viewer_ = waits_for_a_viewer;
    thread_ = start_internal_thread([this] { serve(); });
}

void ViewerLink::close() {
    if (!thread_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
        wake_thread();
    }
    thread_.join();
}

void ViewerLink::close_sockets_after_fork() {
    listener_ = {};
    viewer_ = {};
}

void ViewerLink::wake_thread() {
    eventfd_write(waker_.number(), 1);
}

void ViewerLink::set_paused(bool is_paused) {
    is_paused_ = status_.is_paused = is_paused;
    has_new_status_ = true;
    resumed_.notify_all();
}

void ViewerLink::begin_round(std::uint64_t round, std::uint64_t step) {
    if (!is_attached_) return;
    const std::scoped_lock lock(mutex_);
    // If several threads call, one may begin a round while the viewer's is incomplete. That one then goes on.
    const bool is_incomplete = wanted_round_ != 0 && !growing_.about.is_addition;
    if (is_incomplete) return;
    wanted_round_ = 0;
    if (!request_ || step < request_->from) return;
    growing_.about = {step, request_->pauses};
    request_.reset();
    wanted_round_ = round;
}

void ViewerLink::add(Snapshot buffer) {
    const std::scoped_lock lock(mutex_);
    if (!wants(buffer.label.round)) return;
    has_work_at_round_end_ = true;
    if (buffer.copy) {
        buffer.copy->is_queued = true;
        growing_.buffers.push_back(std::move(buffer));
    } else {
        status_.problem = fmt::format("there is no room to share '{}'", buffer.name);
        has_new_status_ = true;
    }
}

void ViewerLink::end_round() {
    if (!has_work_at_round_end_ && wanted_round_ == 0) return;
    const std::scoped_lock lock(mutex_);
    has_work_at_round_end_ = false;
    if (wanted_round_ != 0 && (!growing_.about.is_addition || !growing_.buffers.empty())) {
        is_pause_due_ = is_pause_due_ || growing_.about.pauses;
        const message::Step addition{growing_.about.step, false, true};
        complete_.push_back(std::exchange(growing_, {addition, {}}));
    }
    if (std::exchange(is_pause_due_, false) && !is_closing_) {
        set_paused(true);
        if (!is_attached_) log_.say("the program waits until a viewer lets it go on");
    }
    if (has_new_status_ || !complete_.empty()) wake_thread();
}

void ViewerLink::wait_while_paused() {
    if (!is_paused_) return;
    std::unique_lock lock(mutex_);
    resumed_.wait(lock, [&] { return !is_paused_; });
}

bool ViewerLink::is_paused_after(std::chrono::milliseconds most) {
    if (!is_paused_) return false;
    std::unique_lock lock(mutex_);
    return !resumed_.wait_for(lock, most, [&] { return !is_paused_; });
}

void ViewerLink::pause_after_this_round(bool for_the_viewer) {
    const std::scoped_lock lock(mutex_);
    if (!is_closing_ && (for_the_viewer ? is_attached_.load() : listener_ && waker_))
        has_work_at_round_end_ = is_pause_due_ = true;
}

std::shared_ptr<const ConditionList> ViewerLink::breaks() {
    if (!is_attached_) return nullptr;
    const std::scoped_lock lock(mutex_);
    return breaks_;
}

void ViewerLink::clear_breaks() {
    const std::scoped_lock lock(mutex_);
    breaks_.reset();
    status_.conditions.clear();
    has_new_status_ = true;
}

void ViewerLink::serve() {
    while (true) {
        std::unique_lock lock(mutex_);
        if (is_closing_) break;
        const bool awaits_copies = !complete_.empty();
        lock.unlock();

        std::array<pollfd, 3> sources{
            {{viewer_.number(), POLLIN}, {listener_.number(), POLLIN}, {waker_.number(), POLLIN}}};
        const timespec short_while{.tv_nsec = 200'000};
        ppoll(sources.data(), sources.size(), awaits_copies ? &short_while : nullptr, nullptr);
        eventfd_t wakes = 0;
        if (sources[2].revents != 0) eventfd_read(waker_.number(), &wakes);
        try {
            if (sources[0].revents != 0) {
                const std::optional<Received> received = receive_message(viewer_);
                if (!received || !handle_message(received->message)) detach();
            } else if (sources[1].revents != 0) {
                accept_or_refuse();
            }
            if (is_attached_ && !send_what_is_ready()) detach();
        } catch (const std::exception& error) {
            send_message(viewer_, message::Status{.problem = error.what(), .is_refused = true});
            detach();
        }
    }
    detach();
    listener_ = {};
    const std::scoped_lock lock(mutex_);
    set_paused(false);
}

void ViewerLink::accept_or_refuse() {
    Descriptor newcomer = accept_viewer(listener_);
    if (!newcomer) {
        std::this_thread::sleep_for(
            std::chrono::milliseconds(1));  // without descriptors, it would fail at once again
    } else if (viewer_) {
        send_message(newcomer, message::Status{.problem = "another viewer is attached", .is_refused = true});
    } else {
        viewer_ = std::move(newcomer);
    }
}

bool ViewerLink::greet(const message::Hello& hello) {
    if (hello.protocol != message::Hello::present_protocol)
        throw Error("attach", "the program is linked with another release of mote");
    lender_.set_viewers_gpus(hello.gpus);
    const std::scoped_lock lock(mutex_);
    is_attached_ = has_new_status_ = true;
    if (std::exchange(waits_for_a_viewer_, false)) {  // it takes one step, so that there is something to see
        request_ = {0, true};
        set_paused(false);
    }
    return true;
}

bool ViewerLink::handle_message(const message::Any& order) {
    if (const auto* hello = std::get_if<message::Hello>(&order)) return greet(*hello);
    if (!is_attached_) return false;
    if (std::holds_alternative<message::UseHost>(order)) {
        return !lender_.use_host() || lender_.send(viewer_, last_sent_.buffers, last_sent_.about);
    }
    const std::scoped_lock lock(mutex_);
    if (const auto* next = std::get_if<message::Next>(&order)) {
        lender_.take_back(next->released);
        if (next->pauses || !request_ || !request_->pauses) request_ = {next->from, next->pauses};
        if (next->resumes) set_paused(false);
    } else if (const auto* wanted = std::get_if<message::Break>(&order)) {
        breaks_ = wanted->conditions.empty() ? nullptr : std::make_shared<ConditionList>(wanted->conditions);
        status_.conditions = wanted->conditions;
        has_new_status_ = true;
    } else if (std::holds_alternative<message::Run>(order)) {
        if (request_) request_->pauses = false;
        growing_.about.pauses = false;
        set_paused(false);
    }
    return true;
}

bool ViewerLink::send_what_is_ready() {
    std::unique_lock lock(mutex_);
    while (!complete_.empty()) {
        const WholeStep step = complete_.front();
        lock.unlock();
        if (!std::ranges::all_of(step.buffers, [](const Snapshot& each) { return each.copy->is_ready(); })) {
            lock.lock();
            break;
        }
        if (!lender_.send(viewer_, step.buffers, step.about)) return false;
        if (step.about.is_addition) {
            std::ranges::copy(step.buffers, std::back_inserter(last_sent_.buffers));
        } else {
            last_sent_ = step;
        }
        lock.lock();
        complete_.pop_front();
    }
    // A pause is announced only after its step, so that the viewer never takes an older one for it.
    if ((status_.is_paused && !complete_.empty()) || !std::exchange(has_new_status_, false)) return true;
    const message::Status status = status_;
    lock.unlock();
    return send_message(viewer_, status);
}

void ViewerLink::detach() {
    viewer_ = {};
    // The copies are not marked as free, since a viewer that is still alive may go on showing them.
    lender_ = {};
    last_sent_ = {};
    const std::scoped_lock lock(mutex_);
    if (!is_attached_.exchange(false)) return;
    wanted_round_ = 0;
    is_pause_due_ = false;
    request_.reset();
    growing_ = {};
    complete_.clear();
    breaks_.reset();
    status_ = {};
    ++departures_;
    set_paused(false);
}

}  // namespace mote::watching
