#pragma once

// The program's end of the link behind `mote.show` in Python.

#include <span>
#include <thread>

#include <mote/watch/lender.hpp>

namespace mote::watching {

/// Offers the newest values of some arrays to one viewer. It checks and records nothing.
///
/// A watched program copies a step only when its viewer asks. Here every update is copied, since it may be
/// the last for a long time. An update that the viewer has not asked for is overwritten by the next, so a
/// slow viewer costs neither time nor memory. Only one thread may call it at a time.
class Publisher {
public:
    explicit Publisher(Descriptor viewer);
    Publisher(const Publisher&) = delete;
    Publisher& operator=(const Publisher&) = delete;
    ~Publisher();

    struct NamedArray {
        std::string name;
        Call call;
    };
    /// Copies these arrays in the order of their streams, and returns the update's number. The others stay as
    /// they were, unless `sets` is given and leaves them out. If there is no room, it throws, and changes
    /// nothing.
    std::uint64_t update(std::span<const NamedArray> arrays, std::optional<message::Sets> sets);

private:
    struct Buffer {
        int device = MemoryLocation::host;
        std::shared_ptr<Checker> checker;  // it allocates the copies, and keeps their work in order
        std::vector<std::shared_ptr<Copy>> copies;
        std::optional<Snapshot> unsent;
    };
    /// An array that is ready to be copied.
    struct Prepared {
        Buffer* buffer;
        Snapshot snapshot;
        StridedArray source;
        StreamRef stream;
        bool must_be_awaited;
    };
    struct Update {
        message::Step about;
        std::optional<message::Sets> sets;
        std::vector<Snapshot> buffers;
    };

    Prepared prepare(const NamedArray& array);
    /// Returns a copy that the viewer does not have. This and the next need the lock.
    static std::shared_ptr<Copy> free_copy(Buffer& buffer, std::size_t bytes);
    void keep_only(const message::Sets& sets);

    // Only the thread calls these. The first two return false if the viewer has gone.
    bool handle_message(const message::Any& order);
    bool send_when_ready();
    void serve();

    Descriptor viewer_;
    Descriptor waker_;  // an eventfd, with which `update` interrupts the thread's wait
    SharedByGpu gpus_;
    std::atomic<bool> is_asked_ = false;

    std::mutex mutex_;
    std::map<std::string, Buffer> buffers_;
    std::optional<message::Sets> unsent_sets_;
    std::uint64_t updates_ = 0;

    // Only the thread uses these.
    Lender lender_;
    Update outgoing_;
    bool awaits_copies_ = false;
    std::thread thread_;
};

}  // namespace mote::watching
