#pragma once

// The top-level object behind `mote::watch` and the C interface.

#include <map>

#include <mote/watch/channel.hpp>
#include <mote/watch/rounds.hpp>

namespace mote::watching {

/// Owns one recording, and passes each call to the Channel of its name. It also does what concerns all names
/// at the end of a round: it saves them for a finding, shows them to a viewer, and pauses. A process has one
/// Watcher.
class Watcher {
public:
    Watcher(Settings settings, Log::Sink sink);
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;
    ~Watcher();

    struct Outcome {
        std::optional<Report> report;
        bool is_watched = false;
        std::string failure;            ///< why it is not
        bool must_be_repeated = false;  ///< true if a pause that is left to the caller came before the call
    };
    Outcome take(std::string_view name, Call call);
    std::optional<Report> take(std::string_view name, const detail::Watched& what, StreamRef stream = {},
                               const WatchOptions& options = {}) {
        return take(name, Call{what, stream, options}).report;
    }

    /// Waits until every call so far has been checked and written. If there are several reports, it returns
    /// the first that asks to throw or trap.
    std::optional<Report> flush();
    /// Flushes for the last time, after it has detached any viewer.
    std::optional<Report> finish();
    [[nodiscard]] bool has_findings() const { return findings_.has_any; }
    [[nodiscard]] Findings& findings() { return findings_; }
    [[nodiscard]] const std::filesystem::path& folder() const { return writer_.folder(); }
    [[nodiscard]] bool is_paused_after(std::chrono::milliseconds most) { return link_.is_paused_after(most); }
    void close_sockets_after_fork() { link_.close_sockets_after_fork(); }

private:
    struct Name {
        Name(std::size_t number, std::string recorded, const SharedState& shared)
            : index(number), channel(std::move(recorded), shared) {}

        std::size_t index;
        std::uint64_t calls = 0;
        Channel channel;
    };

    /// Finds or creates a name. Returns null if there are too many.
    Name* find(std::string_view name);
    std::vector<Channel*> channels();
    std::optional<Label> label_for(Name& name, const WatchOptions& options);
    // These two return false if a pause has begun, and is left to the caller.
    bool wait_while_paused();
    bool end_round();
    void report_findings_in_order();
    void save_names(const Findings::PendingSave& pending, const std::vector<Channel*>& names);
    void save_all_names_for_findings();

    Settings settings_;
    Log log_;
    std::optional<GoodRun> good_run_;
    CopyPool::Budget budget_;
    SharedByGpu gpus_;
    Findings findings_;
    std::mutex mutex_;  // for the names and the rounds
    std::mutex saving_mutex_;
    std::vector<Channel*> channels_;
    std::atomic<std::size_t> name_count_ = 0;
    Rounds rounds_;
    std::optional<Findings::PendingSave> last_saved_;  // changing it takes both locks
    std::uint64_t calls_ = 0;
    WriterThread writer_;
    ViewerLink link_;
    std::map<std::string, Name, std::less<>> names_;
    std::set<std::string> recorded_names_;
};

}  // namespace mote::watching
