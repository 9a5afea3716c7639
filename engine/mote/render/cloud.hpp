#pragma once

#include <cstddef>

namespace mote {

/// Particles as OpenGL knows them: a VBO of positions, each with a value to colour it by.
struct Cloud {
    unsigned vbo = 0;
    std::size_t count = 0;
};

}  // namespace mote
