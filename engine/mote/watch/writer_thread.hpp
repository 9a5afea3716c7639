#pragma once

// The background thread that writes the recording.

#include <condition_variable>
#include <deque>
#include <optional>
#include <thread>

#include <mote/io/call_log.hpp>
#include <mote/watch/log.hpp>
#include <mote/watch/recording_writer.hpp>
#include <mote/watch/settings.hpp>

namespace mote::watching {

/// Writes queued snapshots to disk on a background thread, so that the program does not wait for the disk.
class WriterThread {
public:
    /// Creates the recording and starts the thread. It logs the command that opens the recording, or why
    /// there will be none. The thread calls `collect_results` whenever it is about to write the log of calls.
    WriterThread(const Settings& settings, Log& log, std::function<void()> collect_results);
    WriterThread(const WriterThread&) = delete;
    WriterThread& operator=(const WriterThread&) = delete;
    ~WriterThread();

    /// Returns the recording's folder, which is empty if there is none.
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    void stop_collecting();

    /// Whether snapshots are still being written. It is false once the disk has failed.
    [[nodiscard]] bool takes_snapshots() const { return takes_snapshots_; }
    void post(Snapshot snapshot);
    /// Saves snapshots ahead of the queue, and waits for that. Returns the steps that reached the disk. A
    /// finding comes with the `order` of its call.
    std::vector<std::uint64_t> save_evidence(const std::vector<Snapshot>& snapshots,
                                             const std::optional<Manifest::Finding>& finding = {},
                                             std::uint64_t order = 0);
    /// Whether a step of a name is on the disk or in the queue.
    bool has_or_will_have(const std::string& name, std::uint64_t step);

    /// Adds a name with its fields to the log of calls, and returns the number by which `log_call` refers to
    /// that.
    std::size_t declare_in_log(const std::string& name, const Layout& layout);
    void log_call(std::size_t declaration, const LoggedCall& call, const CallSummary& summary);

    /// Releases an object on the writer thread, since freeing device memory waits for the whole device.
    void discard(std::shared_ptr<void> thing);

    /// Waits until `is_met` returns true, or until no work is left. `is_met` is called whenever snapshots
    /// have been written.
    void wait_until(const std::function<bool()>& is_met);

    /// Waits until all that was posted, logged and discarded so far is done, and the manifest is up to date.
    /// It does not wait for what other threads post meanwhile, since that might never end.
    void flush();

private:
    /// Has the thread run `work`, before or after its other tasks, and waits for that.
    void run_task(const std::function<void()>& work, bool is_urgent);
    void write_log_and_manifest(bool at_once);
    void work();
    /// Runs a task, or else writes a batch of snapshots, without the lock.
    void do_next_work(std::unique_lock<std::mutex>& lock);
    std::vector<Snapshot> take_batch();
    void write(const std::vector<Snapshot>& batch);
    std::vector<std::uint64_t> write_evidence(RecordingWriter& recording,
                                              const std::vector<Snapshot>& snapshots);
    bool try_disk(const std::function<void()>& work);
    bool write_one(RecordingWriter& recording, const Snapshot& snapshot);

    Log* log_;
    std::function<void()> collect_results_;
    std::filesystem::path folder_;
    std::optional<RecordingWriter> recording_;
    std::atomic<bool> takes_snapshots_ = false;

    std::mutex records_mutex_;
    std::string records_;  // of the log of calls, which have yet to be written
    std::size_t declarations_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Snapshot> queue_;
    std::deque<std::function<void()>> tasks_;
    std::uint64_t posted_ = 0;
    std::atomic<std::uint64_t> finished_ = 0;
    bool is_busy_ = false;
    bool is_ending_ = false;
    std::thread thread_;
};

}  // namespace mote::watching
