#pragma once

#include <cstdint>
#include <string>

#include <mote/memory/any_buffer.hpp>

namespace mote {

/// A 64-bit digest of everything added, in order. A change to any one byte changes it.
/// It is for telling runs apart, and is no defence against someone who wants a collision.
class Checksum {
public:
    void add(std::uint64_t word);
    void add(const AnyBuffer& buffer, Side side);

    /// Sixteen hexadecimal digits.
    [[nodiscard]] std::string text() const;

private:
    std::uint64_t sum_ = 0;
    std::uint64_t position_ = 0;
};

}  // namespace mote
