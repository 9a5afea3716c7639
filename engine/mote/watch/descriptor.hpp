#pragma once

#include <unistd.h>

#include <utility>

#include <mote/io/output_file.hpp>

namespace mote::watching {

/// Owns a file descriptor. Its number is above those of the standard streams, or -1 if there is none.
class Descriptor {
public:
    Descriptor() = default;
    explicit Descriptor(int number) : number_(above_standard_streams(number)) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) close(number_);
    }

    [[nodiscard]] int number() const { return number_; }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_ = -1;
};

}  // namespace mote::watching
