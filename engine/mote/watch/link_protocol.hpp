#pragma once

// The socket between a watched program and a viewer, and the messages that cross it.

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <variant>

#include <mote/core/layout.hpp>
#include <mote/watch/descriptor.hpp>

namespace mote::watching {
namespace message {

// From the viewer to the program.

/// The first message. It lists the GPUs whose memory the viewer can map.
struct Hello {
    static constexpr int present_protocol = 1;
    int protocol = present_protocol;
    std::vector<std::string> gpus;
};
/// Asks for the next whole step whose number is at least `from`.
struct Next {
    std::uint64_t from = 0;
    bool pauses = false;                  ///< the program is to wait after that step
    bool resumes = false;                 ///< a program that waits is to go on until then
    std::vector<std::uint64_t> released;  ///< the ids of the memory that the viewer no longer reads
};
struct Run {};
struct Break {
    std::string conditions;  ///< a ConditionList, or empty for none
};
/// Says that the viewer could not map the GPU memory of the last step, and asks for that step through the
/// host.
struct UseHost {};

// From the program to the viewer.

struct Status {
    bool is_paused = false;
    std::string conditions;  ///< of the break that is set
    std::string problem;
    bool is_refused = false;  ///< true if `problem` says why the viewer may not attach
};
/// One buffer of a step. The descriptor of its memory comes with the message.
struct Buffer {
    std::string name;
    Layout layout;
    std::uint64_t step = 0;
    std::size_t count = 0;
    std::vector<std::size_t> shape;
    std::uint64_t memory_id = 0;
    std::size_t memory_bytes = 0;
    std::string gpu;
};
/// Follows the buffers of a step, all of which have been written completely.
struct Step {
    std::uint64_t step = 0;
    bool pauses = false;
    bool is_addition = false;  ///< true for a buffer that was watched after its step seemed complete
};
/// Comes before a Publisher's step if its buffers form other point sets than before.
struct Sets {
    struct Set {
        std::string name;                 ///< it is also the name of the buffer of positions
        std::vector<std::string> fields;  ///< each is in the buffer "NAME/FIELD"
        /// For each field whose numbers stand for words, the word for 0, that for 1, and so on.
        std::map<std::string, std::vector<std::string>> words;
    };
    std::vector<Set> sets;
};

using Any = std::variant<Hello, Next, Run, Break, UseHost, Status, Buffer, Step, Sets>;

}  // namespace message

/// Listens for viewers of the recording in a folder. Returns no descriptor if it cannot.
///
/// The socket is not a file, so it vanishes with its process. Its name is made from the identity of the
/// folder's marker file, so a copy of the folder leads to no program.
Descriptor listen_for_viewers(const std::filesystem::path& folder);

// These return no descriptor if nobody is there, or if the other process is another user's.
Descriptor accept_viewer(const Descriptor& listener);
Descriptor connect_to_program(const std::filesystem::path& folder);

/// Sends a message, with a descriptor unless that is -1. Returns false if the other process has gone, or has
/// read nothing for some seconds.
bool send_message(const Descriptor& socket, const message::Any& message, int attached = -1);

struct Received {
    message::Any message;
    Descriptor attached;
};
/// Waits for a message. Returns nothing if the other process has gone, or has sent something that is no
/// message.
std::optional<Received> receive_message(const Descriptor& socket);
/// Waits for a packet of one byte, and returns the descriptor that comes with it. There is none if the other
/// process has gone.
Descriptor receive_descriptor(const Descriptor& socket);

/// Sends all of `bytes` over a stream socket, or as many as it can if the other process goes.
void send_all(const Descriptor& socket, std::span<const std::byte> bytes);

}  // namespace mote::watching
