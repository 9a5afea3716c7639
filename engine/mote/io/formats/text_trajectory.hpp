#pragma once

// Finds the frames of a text file in which each frame is a header and a counted number of rows.

#include <mote/io/trajectory.hpp>

namespace mote {

/// What indexing needs to know from a frame's header.
struct FrameHeading {
    std::size_t rows = 0;
    std::size_t count_line = 0;  ///< the number of the line that gives `rows`
    std::optional<std::uint64_t> step;
    std::optional<double> time;
};

/// The two things that differ between such formats. Both begin where the frame before has ended.
struct TextFrameFormat {
    const char* name;
    /// Reads up to a frame's first row. It returns `nullopt` if no frame follows, and throws CutShort if the
    /// file ends within the header.
    std::optional<FrameHeading> (*read_heading)(InputFile& file);
    Table (*read_frame)(InputFile& file);
};

/// Indexes a file. A last frame that is cut short is left out with a remark, unless it is the only one.
std::shared_ptr<Trajectory> text_trajectory(const DataFile& file, const TextFrameFormat& format,
                                            const ReadOptions& options);

}  // namespace mote
