#pragma once

// The state and logic of the watcher for one buffer name.

#include <mote/watch/condition.hpp>
#include <mote/watch/copy_pool.hpp>
#include <mote/watch/findings.hpp>
#include <mote/watch/good_run.hpp>
#include <mote/watch/viewer_link.hpp>

namespace mote::watching {

/// The parts of a Watcher that all its channels share.
struct SharedState {
    const Settings& settings;
    const std::optional<GoodRun>& good_run;
    Log& log;
    WriterThread& writer;
    ViewerLink& link;
    CopyPool::Budget& budget;
    SharedByGpu& gpus;
    Findings& findings;
    const std::atomic<std::size_t>& name_count;
};

/// The outcome of a condition that has held. Its steps are already saved and its message is printed.
struct Report {
    WatchError error;
    Then then;
};

/// Handles the `watch` calls for one name: it starts their checks, logs the results, and takes snapshots. The
/// checks keep copies of the last steps, so that the step before a fault can still be saved.
///
/// No public function throws. A failure is logged once, and the name is no longer watched.
class Channel {
public:
    Channel(std::string name, const SharedState& shared) : name_(std::move(name)), shared_(shared) {}

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool has_failed() const { return has_failed_; }
    /// Says why the name is no longer watched. It is empty until then.
    [[nodiscard]] std::string failure() const { return has_failed_ ? failure_ : std::string(); }

    /// Handles one call. `label` lacks the count and the shape.
    void take(const Call& call, Label label);
    /// Returns the report of a finding that has been saved and printed, once.
    std::optional<Report> take_report();
    /// Waits for the calls so far, and saves the last.
    void flush();
    void wait_for_checks();
    /// Logs the results that have arrived, unless another thread is using the channel.
    void collect_if_idle();

    // The rest is also called for another name's finding. A thread of the program may be using this name, and
    // be waiting for the caller, so these give up if the name stays busy.

    struct FirstUnreported {
        std::uint64_t order;
        bool is_difference;
    };
    /// Describes the first call whose finding has arrived and is not yet saved and printed.
    std::optional<FirstUnreported> first_unreported();
    /// Waits, for a limited time, until the checks of all calls before that one have finished.
    void collect_before(std::uint64_t order);
    /// Saves and prints the findings that have arrived.
    void report_findings();
    /// Saves this name as it was at another name's finding, and returns those of its steps that are still
    /// missing.
    std::vector<std::uint64_t> save_for(const Findings::PendingSave& pending);

private:
    /// A check whose result has not been collected.
    struct RunningCheck {
        Label label;
        const CallLog::Entry* expected;
    };
    struct Unreported {
        Label label;
        std::optional<std::uint64_t> step_before;
        std::uint64_t turn;
        Manifest::Finding finding;
        std::string sentence;
        bool is_difference;
    };

    /// Runs `work` under the lock, and turns exceptions into log messages. With `may_give_up`, it returns
    /// false if the lock stays taken.
    template <class Work>
    bool guarded(const Work& work, bool may_give_up = false);
    void take_step(const Call& call, const void* data, Label label);
    [[nodiscard]] StridedArray pack(const StridedArray& source, StreamRef stream);
    void adapt(const Call& call, const MemoryLocation& location);
    void choose_condition(const WatchOptions& options, bool is_new_layout);
    [[nodiscard]] const Condition* active_condition() const;
    void check(const StridedArray& source, const Label& label, StreamRef stream);
    void take_snapshot(const StridedArray& source, const Label& label, StreamRef stream, bool keep_all);
    void show_to_viewer(const StridedArray& source, const Label& label, StreamRef stream);
    void wait_for_the_gpu_to_catch_up();
    void release_copies_of_past_viewers();

    void finish_checks();
    /// Collects results until `is_done` or until that many milliseconds have passed. It makes no CUDA call.
    void collect_until(const std::function<bool()>& is_done, double most_ms);
    void collect();
    void note_findings(const RunningCheck& check, const CheckResult& result);
    void report_unreported();
    void report(const Unreported& found);
    /// Returns the newest copy from up to a round, and the one before if that is from the round itself.
    [[nodiscard]] std::vector<Snapshot> evidence_for(std::uint64_t round) const;

    std::string name_;
    SharedState shared_;
    std::timed_mutex mutex_;
    std::atomic<bool> has_failed_ = false;
    std::string failure_;  // it is written once, before that flag is set
    Then then_ = Then::go_on;
    Caller caller_;

    Layout (*type_)() = nullptr;
    std::string layout_text_;
    std::shared_ptr<const Layout> layout_;
    int device_ = MemoryLocation::host;
    const void* readable_ = nullptr;  // the last host address that was found to be readable
    std::shared_ptr<Checker> checker_;
    std::unique_ptr<CopyPool> copies_;

    std::optional<std::string> asked_condition_;
    std::optional<Condition> condition_;
    bool has_held_ = false;
    std::shared_ptr<const ConditionList> viewers_breaks_;
    std::optional<Condition> break_;  // it replaces `condition_` until it holds
    std::uint64_t condition_number_ = 0;
    std::optional<GoodRun::Cursor> good_calls_;

    std::deque<RunningCheck> running_;
    std::uint64_t turn_ = 0;
    std::uint64_t saved_turn_ = 0;
    KeptCopies kept_{};  // by the last check that has finished
    // The `saved_turn` and `saved_round` that were passed to the newest check.
    std::uint64_t told_turn_ = 0;
    std::uint64_t told_round_ = 0;
    std::optional<std::uint64_t> last_collected_step_;
    std::size_t declaration_ = 0;  // in the log of calls
    CallSummary summary_;
    std::vector<Unreported> unreported_;
    std::optional<Report> report_;

    std::optional<std::uint64_t> first_step_;
    Label last_;
    std::uint64_t last_call_posted_ = 0;
    std::uint64_t dropped_ = 0;
    std::uint64_t viewers_departures_ = 0;
    std::size_t most_ahead_ = 1;  // the checks that may be running while a viewer is attached
};

template <class Work>
bool Channel::guarded(const Work& work, bool may_give_up) {
    std::unique_lock lock(mutex_, std::defer_lock);
    if (!may_give_up) lock.lock();
    if (may_give_up && !lock.try_lock() && !lock.try_lock_for(std::chrono::seconds(2))) return false;
    const auto attempt = [&](const auto& part) {
        try {
            part();
        } catch (const std::exception& failure) {
            if (has_failed_) return;
            const auto* error = dynamic_cast<const Error*>(&failure);
            failure_ = '\'' + name_ +
                       "' is no longer watched: " + (error != nullptr ? error->summary() : failure.what());
            has_failed_ = true;
            shared_.log.say(failure_);
        }
    };
    if (!has_failed_) attempt(work);
    if (!has_failed_ || !checker_) return true;
    // A check that is still running may yet find a bad step.
    attempt([&] { checker_->wait(); });
    attempt([&] {
        collect();
        report_unreported();
    });
    running_.clear();
    checker_.reset();
    copies_.reset();
    return true;
}

}  // namespace mote::watching
