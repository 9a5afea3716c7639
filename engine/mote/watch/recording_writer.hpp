#pragma once

// Writes snapshots into a recording's folder, within a disk budget.

#include <list>
#include <set>

#include <mote/core/detail/stopwatch.hpp>
#include <mote/io/manifest.hpp>
#include <mote/watch/appended_file.hpp>
#include <mote/watch/call.hpp>
#include <mote/watch/checker.hpp>
#include <mote/watch/disk_reserve.hpp>

namespace mote::watching {

/// One step of one buffer, which is waiting to be written to disk.
struct Snapshot {
    std::string name;
    std::shared_ptr<const Layout> layout;
    Label label;
    std::shared_ptr<Copy> copy;
    /// True for the step at which a condition held, for the one before, and for those of MOTE_WATCH_STEPS.
    /// Such evidence is never removed to make room for other snapshots.
    bool is_evidence = false;
    /// True for evidence of the name in which the condition held. A later call at the same step does not
    /// replace it.
    bool is_of_own_finding = false;

    /// Returns the space that the snapshot takes on disk: its file with a header, in whole blocks, and its
    /// place in the manifest.
    [[nodiscard]] std::size_t file_bytes() const {
        constexpr std::size_t block = 4096;
        const std::size_t fields = layout->fields.size();
        const std::size_t blocks = ((label.count * layout->stride) + 128 + (64 * fields) + block - 1) / block;
        return (blocks * block) + 192 + (16 * fields);
    }
};

/// Keeps a recording's folder as a ring buffer, in which new steps replace the oldest. The manifest on disk
/// only ever lists complete files: a new file is written before it is listed, and an old one is removed after
/// it is no longer listed.
class RecordingWriter {
public:
    static constexpr std::size_t max_steps_of_a_buffer = 1000;

    RecordingWriter(std::filesystem::path folder, std::size_t budget);

    /// Returns the space that snapshots may take. The log of calls takes up to half of the whole budget from
    /// it.
    [[nodiscard]] std::size_t budget() const;

    /// Removes the oldest steps until `bytes` more fit in the budget, but keeps each buffer's newest step.
    /// Returns false if they still do not fit.
    bool make_room(std::size_t bytes);
    /// Makes room for a snapshot as `make_room` does. If need be, it also removes the only step of the
    /// snapshot's own buffer, or, for evidence, everything that is not evidence.
    bool make_room_for(const Snapshot& snapshot);
    /// True if a snapshot's step is already saved as part of a finding, which it must not replace.
    [[nodiscard]] bool has_evidence_for(const Snapshot& snapshot) const;
    void write(const Snapshot& snapshot);
    [[nodiscard]] bool has(const std::string& name, std::uint64_t step) const {
        return entry_of(name, step) != nullptr;
    }
    /// Adds a finding. They are listed in the order of their calls, whichever the host heard of first.
    void note(std::uint64_t order, Manifest::Finding finding) {
        findings_.emplace(order, std::move(finding));
    }
    /// Appends records to the log of calls. If that fails, it throws, and the log has ended.
    void append_to_log(std::string_view records);

    /// Lists the files that have been written since the last time, in the journal or else as `commit` does.
    void list_new_files();
    /// Commits what only the journal lists, `at_once` or else if the manifest is a few seconds old.
    void catch_up(bool at_once);
    /// Rewrites the manifest to list the files written since the last commit. If that fails, it removes those
    /// files and throws.
    void commit();
    /// Removes old steps from a full disk, so that `bytes` of evidence may fit. The first call removes every
    /// step but the newest of each buffer, and the next call removes the rest. Returns false if there is
    /// nothing to remove, or if removing it could not make the room.
    bool give_up_history_for(std::size_t bytes);
    /// Cuts off the end of the log, if the disk is full and that makes room for `bytes`. Returns whether it
    /// did.
    bool give_up_end_of_log_for(std::size_t bytes);

private:
    struct Entry {
        Manifest::File file;
        std::uint64_t step;
        std::size_t bytes;
        bool is_evidence;
        bool is_of_own_finding;
        bool is_committed = false;
    };
    using Entries = std::list<Entry>;

    [[nodiscard]] const Entry* entry_of(const std::string& name, std::uint64_t step) const;
    [[nodiscard]] std::string journal_name() const;
    /// True if the entry is at one of a finding's steps. Those steps are kept for every buffer, not only the
    /// bad one.
    [[nodiscard]] bool is_at_evidence_step(const Entry& entry) const {
        return evidence_steps_.contains(entry.step);
    }
    bool retire_until_fits(std::size_t bytes, const std::function<bool(const Entry&)>& may_go);
    /// Drops an entry, and returns the next. If the manifest lists its file, that is deleted at the next
    /// commit.
    Entries::iterator retire(Entries::iterator entry);
    [[nodiscard]] std::string unused_name(const Snapshot& snapshot) const;
    void write_manifest();
    void remove_retired_files();
    void remove_uncommitted_files();

    std::filesystem::path folder_;
    std::size_t budget_;
    std::size_t bytes_ = 0;
    Entries entries_;  // the oldest first
    std::map<std::string, std::map<std::uint64_t, Entries::iterator>> steps_of_;
    std::set<std::uint64_t> evidence_steps_;
    std::vector<std::string> retired_;
    std::size_t retired_bytes_ = 0;
    std::multimap<std::uint64_t, Manifest::Finding> findings_;
    DiskReserve reserve_;

    AppendedFile call_log_;
    bool has_log_ended_ = false;
    std::uint64_t manifests_ = 0;
    bool has_manifest_ = false;
    Stopwatch since_manifest_;
    AppendedFile journal_;
    std::size_t files_in_journal_ = 0;
};

}  // namespace mote::watching
