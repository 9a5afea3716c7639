#pragma once

// The requests that the Python package makes of its helper processes. python/mote/_helper.py is the other
// end.

#include <span>

#include <mote/watch/descriptor.hpp>

#include "common/json.hpp"

namespace mote::app {

/// One request, with the socket for its answer. Both are a line of JSON, and raw bytes may follow the answer.
///
/// Each request brings a socket of its own. If Ctrl+C stops Python halfway through an answer, it closes that
/// one, and the next request is not affected.
class Request {
public:
    /// Waits for the next request that arrives on `requests`. Returns nothing once Python has gone.
    static std::optional<Request> receive(const watching::Descriptor& requests);

    /// Returns a member of the request as text, or nothing if it is missing.
    [[nodiscard]] std::optional<std::string> text(const char* key) const {
        return members.contains(key) ? std::optional(members[key].get<std::string>()) : std::nullopt;
    }
    /// Whether Python has stopped waiting for the answer.
    [[nodiscard]] bool is_abandoned() const;

    // These ignore a failure to write, since it means that Python has stopped waiting.

    void answer(const Json& object) const;
    void append(std::span<const std::byte> bytes) const;
    /// Answers with an exception's message, and with the kind of Python exception that suits it.
    void refuse(const std::exception& failure) const;

    Json members;

private:
    watching::Descriptor socket_;
};

/// Reads a path, which comes as a list of bytes because it need not be UTF-8.
std::filesystem::path path_from(const Json& bytes);

}  // namespace mote::app
