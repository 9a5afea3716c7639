#pragma once

#include <memory>
#include <optional>

#include "remote/cell_grid.hpp"

namespace mote::app {

/// A compressed image for the browser to draw over a part of its picture.
struct Patch {
    Rectangle part;
    bool is_lossless = false;
    std::string bytes;
};

std::size_t bytes_in(const std::vector<Patch>& patches);

/// Works out the patches that bring one tab's picture up to date. Times are in milliseconds.
///
/// A small change is sent as PNG. A large one is sent as JPEG, at the best quality that fits a budget of
/// bytes. Whatever then stays still is sent again as PNG, so a panel is sharp even beside a moving scene.
class PatchEncoder {
public:
    /// Returns the patches for what differs from the last picture, and one for a part that has come to rest.
    /// That one keeps to the budget too, so that the answer to new input never waits behind a whole lossless
    /// picture.
    std::vector<Patch> patches_for(std::shared_ptr<const Image> picture, std::size_t budget, double now);

    /// Returns the time at which the next part will have come to rest, or nothing if the tab has every pixel
    /// exactly.
    [[nodiscard]] std::optional<double> next_rest() const;

private:
    std::vector<Patch> encode_within(const std::vector<Rectangle>& parts, std::size_t budget);
    [[nodiscard]] Patch lossless(const Rectangle& part) const {
        return {part, true, encode_png(*picture_, part)};
    }
    void note(const std::vector<Patch>& patches, double now);
    [[nodiscard]] std::optional<Rectangle> part_at_rest(std::size_t budget, double now) const;

    std::shared_ptr<const Image> picture_;
    CellGrid grid_;
    std::vector<double> rests_at_;  // for each cell; infinite if the tab has it exactly
    std::size_t level_ = 0;         // of compression; 0 is the best quality
    int updates_with_room_ = 0;     // in a row, that would have fitted at a better level
};

}  // namespace mote::app
