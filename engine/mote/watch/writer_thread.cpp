#include <fmt/core.h>

#include <future>

#include <mote/io/call_log.hpp>
#include <mote/watch/internal_thread.hpp>
#include <mote/watch/recording_folder.hpp>
#include <mote/watch/report.hpp>
#include <mote/watch/writer_thread.hpp>

namespace mote::watching {

WriterThread::WriterThread(const Settings& settings, Log& log, std::function<void()> collect_results)
    : log_(&log), collect_results_(std::move(collect_results)) {
    try {
        const RecordingFolder claimed = RecordingFolder::claim(settings);
        recording_.emplace(claimed.own, settings.disk_bytes);
        folder_ = claimed.own;
        if (claimed.own == claimed.of_job || settings.rank.value_or(Rank{}).number == 0)
            log.say("to see it, run: mote view " + shell_quoted(claimed.of_job));
        takes_snapshots_ = true;
    } catch (const std::exception& error) {
        log.say(fmt::format("{}. Conditions are still checked; MOTE_WATCH_DIR names another folder",
                            error.what()));
    }
    thread_ = start_internal_thread([this] { work(); });
}

WriterThread::~WriterThread() {
    {
        const std::scoped_lock lock(mutex_);
        is_ending_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void WriterThread::post(Snapshot snapshot) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(snapshot));
    queue_.back().copy->is_queued = true;
    ++posted_;
    changed_.notify_all();
}

void WriterThread::discard(std::shared_ptr<void> thing) {
    if (!thing) return;
    const std::scoped_lock lock(mutex_);
    tasks_.emplace_back([thing = std::move(thing)]() mutable { thing.reset(); });
    changed_.notify_all();
}

void WriterThread::run_task(const std::function<void()>& work, bool is_urgent) {
    const auto task = std::make_shared<std::packaged_task<void()>>(work);
    std::future<void> done = task->get_future();
    {
        const std::scoped_lock lock(mutex_);
        tasks_.emplace(is_urgent ? tasks_.begin() : tasks_.end(), [task] { (*task)(); });
    }
    changed_.notify_all();
    done.get();
}

std::vector<std::uint64_t> WriterThread::save_evidence(const std::vector<Snapshot>& snapshots,
                                                       const std::optional<Manifest::Finding>& finding,
                                                       std::uint64_t order) {
    std::vector<std::uint64_t> saved;
    run_task(
        [&] {
            if (!recording_) return;
            if (finding) recording_->note(order, *finding);
            saved = write_evidence(*recording_, snapshots);
            write_log_and_manifest(false);
        },
        true);
    return saved;
}

bool WriterThread::has_or_will_have(const std::string& name, std::uint64_t step) {
    bool found = false;
    run_task(
        [&] {
            const auto is_it = [&](const Snapshot& each) {
                return each.name == name && each.label.step == step;
            };
            const std::scoped_lock lock(mutex_);
            found = (recording_ && recording_->has(name, step)) ||
                    (takes_snapshots_ && std::ranges::any_of(queue_, is_it));
        },
        true);
    return found;
}

std::size_t WriterThread::declare_in_log(const std::string& name, const Layout& layout) {
    const std::scoped_lock lock(records_mutex_);
    CallLog::append_declaration(records_, name, layout.fields);
    return ++declarations_;
}

void WriterThread::log_call(std::size_t declaration, const LoggedCall& call, const CallSummary& summary) {
    const std::scoped_lock lock(records_mutex_);
    CallLog::append_call(records_, declaration, call, summary.fields, summary.summaries);
}

void WriterThread::stop_collecting() {
    run_task([this] { collect_results_ = {}; }, true);
}

void WriterThread::wait_until(const std::function<bool()>& is_met) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_met() || (queue_.empty() && tasks_.empty() && !is_busy_); });
}

void WriterThread::flush() {
    {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this, posted = posted_] { return finished_ >= posted; });
    }
    run_task([this] { write_log_and_manifest(true); }, false);
}

void WriterThread::write_log_and_manifest(bool at_once) {
    if (collect_results_) collect_results_();
    std::string records;
    {
        const std::scoped_lock lock(records_mutex_);
        records.swap(records_);
    }
    if (!recording_) return;
    RecordingWriter& recording = *recording_;
    try {
        if (!records.empty()) recording.append_to_log(records);
    } catch (const std::exception& error) {
        log_->say_once("log", fmt::format("{}. Later calls are not in the log", error.what()));
    }
    try_disk([&] { recording.catch_up(at_once); });
}

void WriterThread::work() {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds log_interval(20);
    Clock::time_point log_is_due = Clock::now() + log_interval;
    std::unique_lock lock(mutex_);
    while (true) {
        is_busy_ = false;
        changed_.notify_all();
        changed_.wait_until(lock, log_is_due,
                            [&] { return is_ending_ || !queue_.empty() || !tasks_.empty(); });
        const bool is_idle = queue_.empty() && tasks_.empty();
        if (const bool ends = is_idle && is_ending_; ends || Clock::now() >= log_is_due) {
            lock.unlock();
            write_log_and_manifest(ends);
            if (ends) return;
            lock.lock();
            log_is_due = Clock::now() + log_interval;
        }
        if (is_idle) continue;
        // Poll the copy instead of waiting for its stream. That stream may itself be waiting for a thread
        // that needs this one to run a task.
        if (tasks_.empty() && !queue_.front().copy->is_ready()) {
            changed_.wait_for(lock, std::chrono::microseconds(200));
            continue;
        }
        is_busy_ = true;
        do_next_work(lock);
    }
}

void WriterThread::do_next_work(std::unique_lock<std::mutex>& lock) {
    if (tasks_.empty()) {
        lock.unlock();
        const std::vector<Snapshot> batch = take_batch();
        write_log_and_manifest(false);  // first, so that after a crash the log has every step that was saved
        if (takes_snapshots_) write(batch);
        for (const Snapshot& snapshot : batch) snapshot.copy->is_queued = false;
        finished_ += batch.size();
    } else {
        const std::function<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        task();
    }
    lock.lock();
}

/// Removes a batch from the queue: the first snapshot, and the small ones behind it whose copies have
/// finished. They are then listed together.
std::vector<Snapshot> WriterThread::take_batch() {
    const std::size_t max_bytes = std::min<std::size_t>(recording_ ? recording_->budget() / 8 : 0, 16 << 20);
    std::vector<Snapshot> batch;
    std::size_t bytes = 0;
    const std::scoped_lock lock(mutex_);
    while (!queue_.empty() && (batch.empty() || (bytes + queue_.front().file_bytes() <= max_bytes &&
                                                 queue_.front().copy->is_ready()))) {
        bytes += queue_.front().file_bytes();
        batch.push_back(std::move(queue_.front()));
        queue_.pop_front();
    }
    return batch;
}

void WriterThread::write(const std::vector<Snapshot>& batch) {
    if (!recording_) return;
    RecordingWriter& recording = *recording_;
    try_disk([&] {
        std::size_t bytes = 0;
        for (const Snapshot& snapshot : batch) bytes += snapshot.file_bytes();
        if (bytes <= recording.budget() / 2) recording.make_room(bytes);
        for (const Snapshot& snapshot : batch) write_one(recording, snapshot);
    });
    // This is done even after a failure, for the files that were written before it.
    try_disk([&] { recording.list_new_files(); });
}

/// Writes the steps of a finding, and returns those that were saved. Each is committed separately, so that
/// the bad step is saved even if the one before does not fit.
std::vector<std::uint64_t> WriterThread::write_evidence(RecordingWriter& recording,
                                                        const std::vector<Snapshot>& snapshots) {
    std::vector<std::uint64_t> steps;
    for (const Snapshot& snapshot : snapshots) {
        const auto save = [&] {
            if (!write_one(recording, snapshot)) return;
            recording.commit();
            steps.push_back(snapshot.label.step);
        };
        for (bool may_fit = true; may_fit && !try_disk(save);) {
            may_fit = false;
            try_disk([&] { may_fit = recording.give_up_history_for(snapshot.file_bytes()); });
            if (may_fit || !snapshot.is_of_own_finding ||
                !recording.give_up_end_of_log_for(snapshot.file_bytes()))
                continue;
            log_->say_once(
                "cut log",
                "the end of the log of calls has made way for the finding, since the disk is full");
            may_fit = true;
        }
    }
    // Record the finding even without its steps.
    if (steps.empty()) try_disk([&] { recording.commit(); });
    return steps;
}

/// Runs `work`, and returns false if the disk failed. That ends the ordinary snapshots.
bool WriterThread::try_disk(const std::function<void()>& work) try {
    work();
    return true;
} catch (const std::exception& error) {
    takes_snapshots_ = false;
    log_->say_once(
        "disk", fmt::format("{}. No more snapshots are taken; conditions are still checked", error.what()));
    return false;
}

/// Writes one snapshot, and returns false if it was skipped or lost. It throws only if the disk has failed.
bool WriterThread::write_one(RecordingWriter& recording, const Snapshot& snapshot) {
    if (recording.has_evidence_for(snapshot)) return false;
    if (!recording.make_room_for(snapshot)) {
        log_->say_once(
            "budget " + snapshot.name,
            fmt::format("step {} of '{}' is dropped, and others may be: the disk budget of {} has no room. "
                        "MOTE_WATCH_DISK sets it",
                        snapshot.label.step, snapshot.name, detail::format_bytes(recording.budget())));
        return false;
    }
    try {
        recording.write(snapshot);
        return true;
    } catch (const Error& error) {
        if (error.code() == 0) throw;
        log_->say_once("cuda", fmt::format("step {} of '{}' is lost: {}", snapshot.label.step, snapshot.name,
                                           error.summary()));
        return false;
    }
}

}  // namespace mote::watching
