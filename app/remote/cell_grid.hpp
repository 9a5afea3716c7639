#pragma once

// A picture is compared and sent in square cells, which line up with JPEG's blocks.

#include <functional>
#include <vector>

#include "remote/image_coding.hpp"

namespace mote::app {

inline constexpr int cell_side = 32;

/// Divides a picture of some size into cells, which are numbered row by row.
class CellGrid {
public:
    explicit CellGrid(Extent size = {});

    [[nodiscard]] Extent size() const { return size_; }
    [[nodiscard]] std::size_t count() const { return index_of(0, rows_); }
    /// Returns the cells that a part of the picture touches.
    [[nodiscard]] std::vector<std::size_t> cells_in(const Rectangle& part) const;
    [[nodiscard]] bool differs(const Image& a, const Image& b, std::size_t cell) const;

    /// Returns a few rectangles of whole cells that hold all the chosen ones, from the top down. Each lies
    /// within one band of the picture, so that threads can share them out.
    [[nodiscard]] std::vector<Rectangle> cover(const std::function<bool(std::size_t)>& is_chosen) const;

private:
    [[nodiscard]] std::size_t index_of(int column, int row) const {
        return static_cast<std::size_t>(row) * static_cast<std::size_t>(columns_) +
               static_cast<std::size_t>(column);
    }
    [[nodiscard]] Rectangle part_of(std::size_t cell) const;

    Extent size_;
    int columns_;
    int rows_;
};

}  // namespace mote::app
