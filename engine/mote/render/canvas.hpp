#pragma once

#include <mote/gl/framebuffer.hpp>
#include <mote/io/png.hpp>

namespace mote {

/// An offscreen stand-in for a window.
GlFramebuffer make_canvas(Extent size);

/// Scales the whole of one into the middle of the other, and leaves the rest black.
void copy_to_fit(const Target& from, const Target& to);

Image read_pixels(const Target& target);

}  // namespace mote
