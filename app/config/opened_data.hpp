#pragma once

#include <mote/io/series.hpp>

#include "config/file_options.hpp"

namespace mote::app {

/// The data that a command was given, with the options that choose from it. Opening it prints its remarks,
/// and fixes its steps, so that several reads of a growing folder all see the same ones.
class OpenedData {
public:
    /// How much of a long file must be indexed.
    enum class Need : std::uint8_t { all_frames, chosen_frame };

    OpenedData(const std::vector<std::string>& paths, FileOptions options, Need need = Need::all_frames);

    [[nodiscard]] const Series& series() const { return *series_; }
    [[nodiscard]] const std::shared_ptr<const Series>& shared_series() const { return series_; }
    [[nodiscard]] const FileOptions& options() const { return options_; }

    /// Returns the step that --step or --frame asks for. Throws if the data has nothing to choose in that
    /// way.
    [[nodiscard]] std::optional<std::uint64_t> asked_step() const;
    /// Returns that step, or else the one at which the data opens.
    [[nodiscard]] std::uint64_t step() const { return series_->step_of(asked_step(), options_.buffer); }
    [[nodiscard]] const Series::Track& track() const { return series_->track_at(step(), options_.buffer); }

    /// Reads the chosen buffer at the chosen step, and prints the table's remarks.
    [[nodiscard]] Table read() const;
    /// Reads the points from which a scene starts. Of a file with several buffers, those are all of its sets.
    [[nodiscard]] Table read_points() const;

private:
    FileOptions options_;
    std::shared_ptr<const Series> series_;
};

void print_remarks(const Table& table);

}  // namespace mote::app
