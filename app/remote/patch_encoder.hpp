#pragma once

#include <memory>
#include <vector>

#include "remote/image_coding.hpp"

namespace mote::app {

/// A compressed image for the browser to draw over a part of its picture.
struct Patch {
    Rectangle part;
    bool is_lossless = false;
    std::string bytes;
};

/// Works out the patches that bring one tab's picture up to date.
///
/// It divides the picture into horizontal bands, and finds what has changed in each. A small change is sent
/// as PNG. A large one is sent as JPEG, at the best quality that fits a budget of bytes, and is remembered so
/// that it can later be sent again without loss.
class PatchEncoder {
public:
    /// Returns the patches for what differs from the last picture. After a change of size, that is all of it.
    std::vector<Patch> changes_to(std::shared_ptr<const Image> picture, std::size_t budget);

    /// Whether the tab has every pixel of the last picture exactly.
    [[nodiscard]] bool is_exact() const;
    /// Returns a lossless patch for the next part that is not exact. It is a strip of about the budget, so
    /// that the answer to new input never waits behind a whole lossless picture.
    Patch next_exact_part(std::size_t budget);

private:
    std::vector<Patch> encode_within(const std::vector<Rectangle>& parts, std::size_t budget);

    std::shared_ptr<const Image> picture_;
    std::vector<Rectangle> inexact_;  // for each band
    std::size_t level_ = 0;           // of compression; 0 is the best quality
    int updates_with_room_ = 0;       // in a row, that would have fitted at a better level
};

}  // namespace mote::app
