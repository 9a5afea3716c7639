#pragma once

#include <mote/watch/link_protocol.hpp>
#include <mote/watch/recording_writer.hpp>

namespace mote::watching {

/// Sends copies of buffers to a viewer, and keeps each marked as in use until the viewer gives it back. Only
/// one thread may use it.
class Lender {
public:
    /// Names the GPUs whose memory the viewer can map. Copies on any other go through the host.
    void set_viewers_gpus(std::vector<std::string> gpus) { viewers_gpus_ = std::move(gpus); }
    /// Sends all later copies through the host. Returns false if they went that way already.
    bool use_host() { return !std::exchange(viewers_gpus_, {}).empty(); }

    /// Sends a step whose copies are ready. Returns false if the viewer has gone.
    bool send(const Descriptor& viewer, const std::vector<Snapshot>& buffers, const message::Step& step);
    void take_back(const std::vector<std::uint64_t>& memory_ids);

private:
    std::vector<std::string> viewers_gpus_;
    std::map<std::uint64_t, std::shared_ptr<Copy>> lent_;  // by the id of the memory that the viewer got
};

}  // namespace mote::watching
