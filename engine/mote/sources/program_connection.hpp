#pragma once

// The viewer's end of its live link to one watched process.

#include <mote/io/series.hpp>
#include <mote/watch/link_protocol.hpp>
#include <mote/watch/shared_memory.hpp>

namespace mote {

/// Receives the steps of one process, maps the memory that they are in, and gives that back once no table
/// uses it.
class ProgramConnection {
public:
    /// Greets the process. With no `gpus`, its data comes through the host.
    ProgramConnection(std::filesystem::path folder, watching::Descriptor socket,
                      std::vector<std::string> gpus);

    struct WholeStep {
        watching::message::Step about;
        std::vector<Series::LiveStep::Buffer> buffers;
    };

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] const watching::Descriptor& socket() const { return socket_; }

    /// Takes a message in, and returns a step if this completes one. Throws an Error if the message is wrong.
    std::optional<WholeStep> take(watching::Received received);
    void send(const watching::message::Any& message) const;
    /// Asks for a step. An ordinary request is left out while the viewer still holds several earlier steps,
    /// so that the program's memory cannot grow.
    void ask(watching::message::Next request);

    watching::message::Status status;
    bool is_asked = false;
    bool has_paused_on_request = false;  ///< and not at a finding
    /// The last step, while it waits for the same step of the other ranks.
    std::optional<WholeStep> arrived;

private:
    struct MappedMemory {
        std::shared_ptr<watching::SharedMemory> memory;
        std::string buffer;
        std::weak_ptr<const SharedRows> user;
        bool is_borrowed = false;
        std::uint64_t last_use = 0;  ///< by `steps_`
    };
    void add_buffer(const watching::message::Buffer& about, watching::Descriptor descriptor);

    std::filesystem::path folder_;
    watching::Descriptor socket_;
    std::map<std::uint64_t, MappedMemory> mapped_;  // by id
    std::vector<Series::LiveStep::Buffer> incoming_;
    std::uint64_t steps_ = 0;
    bool has_import_failed_ = false;  // in the step that is coming in
};

}  // namespace mote
