#pragma once

#include <array>

#include <mote/watch/writer_thread.hpp>

namespace mote::watching {

/// Owns the copies of one name: those of its recent steps, which the checks write, those that wait for the
/// disk, and those that are lent to a viewer. All but the last count against the memory budget.
class CopyPool {
public:
    struct Budget {
        std::size_t bytes;
        std::atomic<std::size_t> used = 0;
    };
    /// A copy that the checks write, and the call that the host last heard it to hold.
    struct Recent {
        std::shared_ptr<Copy> copy;
        Label label;
    };

    CopyPool(std::string name, std::shared_ptr<Checker> checker, Budget& budget, WriterThread& writer,
             Log& log)
        : name_(std::move(name)), checker_(std::move(checker)), budget_(budget), writer_(writer), log_(log) {}
    CopyPool(const CopyPool&) = delete;
    CopyPool& operator=(const CopyPool&) = delete;
    /// Has the writer thread free the copies, since freeing device memory waits for the whole device.
    ~CopyPool();

    std::array<Recent, max_recent_copies> recent;
    /// Allocates the recent copies that are missing. The fourth must leave half of the budget
    /// free.
    void allocate_recent(std::size_t bytes, std::size_t wanted);
    [[nodiscard]] bool has_outgrown_recent(std::size_t bytes) const;
    /// Replaces the oldest recent copy that is too small, unless its bit is set in `kept`. No check may be
    /// running.
    void grow_recent(std::size_t bytes, unsigned kept);

    /// Returns the copy in which an array with several strides is packed for its check, or null.
    std::shared_ptr<Copy> for_packing(std::size_t bytes);
    /// Returns a free copy, or null if the name has all that it may have and all are queued.
    std::shared_ptr<Copy> for_snapshot(std::size_t bytes);
    [[nodiscard]] bool has_snapshot_copies() const { return !for_snapshots_.empty(); }
    [[nodiscard]] bool has_free_snapshot_copy() const;

    std::shared_ptr<Copy> for_viewer(std::size_t bytes);
    void release_viewer_copies();

    /// Lets copies be asked for again that were refused, since memory may have become free.
    void forget_refusal() { refused_bytes_ = no_index; }

private:
    using Copies = std::vector<std::shared_ptr<Copy>>;

    /// Allocates all `count` copies within `limit` bytes of the budget, or none. If they replace one that the
    /// buffer `outgrew`, they get a quarter more room.
    Copies allocate(std::size_t bytes, bool outgrew, std::size_t count, std::size_t limit);
    /// Allocates a copy that is needed, and says so once if there is no room.
    std::shared_ptr<Copy> allocate_one(std::size_t bytes, bool outgrew);
    /// Returns a free copy that is large enough, and discards the free ones before it, which are not.
    std::shared_ptr<Copy> find_free(Copies& copies, std::size_t bytes, bool& outgrew);

    std::string name_;
    std::shared_ptr<Checker> checker_;
    Budget& budget_;
    WriterThread& writer_;
    Log& log_;
    // The size of the last copy that was refused. Asking for as much again would only cost time.
    std::size_t refused_bytes_ = no_index;
    bool has_asked_for_spares_ = false;
    std::shared_ptr<Copy> for_packing_;
    Copies for_snapshots_;
    Copies for_viewer_;
};

}  // namespace mote::watching
