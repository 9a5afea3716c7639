#pragma once

// The watched program's end of its live link to a viewer.

#include <condition_variable>
#include <deque>
#include <thread>

#include <mote/watch/condition.hpp>
#include <mote/watch/lender.hpp>
#include <mote/watch/log.hpp>

namespace mote::watching {

/// Serves one viewer at a time, on a thread of its own.
///
/// When the viewer asks for a step, the calls of the next round copy their buffers into shared memory. The
/// thread waits for those copies, and then lends them to the viewer until it gives them back. The program's
/// own threads never touch the socket, and wait for the viewer only in a pause.
class ViewerLink {
public:
    /// Listens for viewers of the recording in `folder`, unless that is empty.
    ViewerLink(const std::filesystem::path& folder, bool waits_for_a_viewer, Log& log);
    ViewerLink(const ViewerLink&) = delete;
    ViewerLink& operator=(const ViewerLink&) = delete;
    ~ViewerLink() { close(); }

    /// Detaches the viewer, ends any pause, and stops the thread.
    void close();
    /// Closes a forked child's copies of the sockets, so that the viewer notices when the parent ends.
    void close_sockets_after_fork();

    // The program's threads call the rest.

    [[nodiscard]] bool is_attached() const { return is_attached_; }
    /// Counts the viewers that have left. The copies that were made for one are of no use to the next.
    [[nodiscard]] std::uint64_t departures() const { return departures_; }
    void begin_round(std::uint64_t round, std::uint64_t step);
    /// Whether the viewer is to get the buffers of that round.
    [[nodiscard]] bool wants(std::uint64_t round) const { return round == wanted_round_; }
    /// Adds a buffer to the round. Its copy is null if there was no room for one.
    void add(Snapshot buffer);
    /// Passes on the round's buffers, and begins a pause if one is due. It may be called again in the same
    /// round.
    void end_round();
    void wait_while_paused();
    /// Returns whether the program is still paused, after it has waited at most that long for the pause to
    /// end.
    [[nodiscard]] bool is_paused_after(std::chrono::milliseconds most);

    /// Asks for a pause at the round's end. One that is `for_the_viewer` is left out if that has gone
    /// meanwhile.
    void pause_after_this_round(bool for_the_viewer);
    /// Returns the conditions at which the viewer wants a pause, or null. Each setting gives another pointer.
    [[nodiscard]] std::shared_ptr<const ConditionList> breaks();
    void clear_breaks();

private:
    struct Request {
        std::uint64_t from = 0;
        bool pauses = false;
    };
    struct WholeStep {
        message::Step about;
        std::vector<Snapshot> buffers;
    };

    void serve();
    void accept_or_refuse();
    /// These return false if the viewer has to be detached.
    bool handle_message(const message::Any& order);
    bool greet(const message::Hello& hello);
    bool send_what_is_ready();
    void detach();

    /// These need the lock.
    void set_paused(bool is_paused);
    void wake_thread();

    Log& log_;
    Descriptor listener_;
    Descriptor waker_;  // an eventfd, with which the program's threads interrupt the thread's wait
    std::atomic<bool> is_attached_ = false;
    std::atomic<bool> is_paused_ = false;
    std::atomic<bool> has_work_at_round_end_ = false;
    std::atomic<std::uint64_t> wanted_round_ = 0;
    std::atomic<std::uint64_t> departures_ = 0;

    std::mutex mutex_;
    std::condition_variable resumed_;
    bool is_closing_ = false;
    bool waits_for_a_viewer_ = false;
    bool is_pause_due_ = false;
    std::optional<Request> request_;
    WholeStep growing_;
    std::deque<WholeStep> complete_;
    std::shared_ptr<const ConditionList> breaks_;
    message::Status status_;
    bool has_new_status_ = false;

    // Only the thread uses these.
    Descriptor viewer_;
    Lender lender_;
    WholeStep last_sent_;
    std::thread thread_;
};

}  // namespace mote::watching
