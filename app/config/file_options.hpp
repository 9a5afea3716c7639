#pragma once

#include <optional>
#include <string>

#include <mote/io/read_options.hpp>

namespace mote::app {

/// Holds the options for reading a file, as the user typed them. Every command that reads a file takes them.
struct FileOptions {
    using Text = std::optional<std::string>;

    Text layout, position, offset, shape, pitch;
    Text buffer, step, frame;  ///< These choose among the buffers and steps.
    Text time_axis;
    bool transpose = false;

    /// Parses the options into `ReadOptions`. On a terminal, long loads show their progress.
    [[nodiscard]] ReadOptions for_reading() const;
    [[nodiscard]] std::optional<std::uint64_t> step_number() const;
    /// Returns the number of --frame, which is negative if it counts from the end.
    [[nodiscard]] std::optional<std::int64_t> frame_number() const;
};

/// Returns a function that shows the progress of long work on a terminal. Elsewhere it is empty.
Progress progress_on_terminal(const char* activity);

}  // namespace mote::app
