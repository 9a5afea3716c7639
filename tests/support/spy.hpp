#pragma once

#include <cstddef>

namespace mote::test {

/// What really reached the CUDA runtime and OpenGL, counted below mote's own book-keeping.
struct Calls {
    int maps = 0;
    int unmaps = 0;
    int mapped_resources = 0;
    int allocations = 0;
    std::size_t device_to_device = 0;  ///< bytes, as are the rest
    std::size_t device_to_pinned = 0;
    std::size_t device_to_pageable = 0;
    std::size_t other_cuda_copies = 0;
    std::size_t migrated = 0;
    std::size_t to_opengl = 0;
};

/// Counts while it lives. It needs a current context.
class Spy {
public:
    Spy();
    Spy(const Spy&) = delete;
    Spy& operator=(const Spy&) = delete;
    ~Spy();

    [[nodiscard]] const Calls& calls() const { return calls_; }

private:
    Calls calls_;
};

}  // namespace mote::test
