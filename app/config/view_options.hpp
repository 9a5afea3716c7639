#pragma once

// The options of `mote view` that say how the data is shown, and their effect on a viewer.

#include <mote/viewer/viewer.hpp>

#include "config/run_options.hpp"

namespace mote::app {

/// Holds the options of `mote view` as the user typed them.
struct ViewOptions {
    std::vector<std::string> paths;
    RunOptions run;  ///< Only the options for the window, the mode, the output and the file are used.
    RunOptions::Text draw, where, colour, range, scale, radius, arrows, clip, slice, camera, up, bounds,
        background, view, frames_per_second, against;
    bool ortho = false;
    bool legend = false;
    bool axes = false;
    bool map = false;
};

// These parse one option each, and throw an InputError that says what is accepted.

/// Parses LO:HI into the ends of a colour range. Either may be left out.
void parse_range(std::string_view text, ColourSettings& colour);
/// Parses X,Y,Z:X,Y,Z. Without z, the box is flat.
DataBox parse_bounds(std::string_view text);
/// Parses the name of a colour, or #RRGGBB.
Vec3 parse_colour(std::string_view text);

/// Returns `text`, or the quoted name of a field if that is what it is. "Temp (K)" would otherwise be a call.
std::string quoted_if_a_name(const std::string& text, const std::vector<Elements>& operands);

/// Throws if an option is malformed. This needs no data, and so can come before a long load.
void require_well_formed(const ViewOptions& options);

/// Returns `view` with the options applied. An expression goes to each set that has its fields, and it is an
/// error if none has. `remarks` gets a line for each set that was passed over.
DataView with_options(DataView view, const ViewOptions& options, const MappedState& state,
                      std::vector<std::string>& remarks);

/// Applies the options for the bounds, the camera and the background.
void apply_camera_options(const ViewOptions& options, Display& display, const Source& source);

/// Fits the picture to a box, whatever the data.
void frame_box(Display& display, const Source& source, const DataBox& box);

}  // namespace mote::app
