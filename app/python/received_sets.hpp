#pragma once

#include <mote/sources/loaded_step.hpp>
#include <mote/sources/program_connection.hpp>

namespace mote::app {

/// The viewer's end of a `watching::Publisher`. It keeps the newest values of each buffer, and puts them
/// together into the point sets that Python has described.
class ReceivedSets {
public:
    /// Data stays on the GPU if it is on the one with that number, and otherwise comes through the host.
    ReceivedSets(watching::Descriptor socket, std::optional<int> device);

    [[nodiscard]] int socket() const { return connection_.socket().number(); }
    /// Asks for the next update, unless that has been done. It also gives back the memory of earlier ones.
    void ask();
    /// Waits for one message. Returns false if Python has gone, and throws if it can send no more updates.
    bool take_message();

    /// Returns the number of the newest update that has arrived, which is 0 before the first.
    [[nodiscard]] std::uint64_t update_number() const { return update_number_; }
    [[nodiscard]] const std::shared_ptr<const LoadedStep>& newest() const { return newest_; }

private:
    void put_together();

    ProgramConnection connection_;
    watching::message::Sets sets_;
    std::map<std::string, std::shared_ptr<const Table>> tables_;
    std::uint64_t update_number_ = 0;
    std::shared_ptr<const LoadedStep> newest_;
};

}  // namespace mote::app
