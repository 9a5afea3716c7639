#pragma once

// Asks OpenGL which objects a call would touch. No query changes any state, or raises an error.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace mote::check {

struct GlName {
    enum class Kind : std::uint8_t { buffer, texture, renderbuffer };

    Kind kind = Kind::buffer;
    unsigned name = 0;

    bool operator==(const GlName&) const = default;
    /// Returns words such as "buffer 3".
    [[nodiscard]] std::string text() const;
};

using GlNames = std::vector<GlName>;

bool has_current_context();

/// Returns a buffer's bytes, or an image's pixels.
std::size_t size_of(GlName object);

/// Returns the buffer or texture that is bound to a target, such as GL_ARRAY_BUFFER or GL_TEXTURE_2D.
GlName bound_to(unsigned target);

/// Returns the colour attachments of a framebuffer.
GlNames attachments_of(unsigned framebuffer);
GlNames draw_attachments();
GlNames read_attachments();

/// Returns the textures, images and blocks that the current shader program uses.
GlNames shader_inputs();

/// Returns all that a draw would read or write, but for its indices.
GlNames used_by_draw();

}  // namespace mote::check
