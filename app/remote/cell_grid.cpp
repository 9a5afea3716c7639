#include "remote/cell_grid.hpp"

#include <algorithm>
#include <cstring>

namespace mote::app {
namespace {

constexpr int rows_in_band = 4;
/// Each rectangle costs some 700 bytes, but a band needs one for the scene and one for each side's panel.
constexpr std::size_t most_parts_in_band = 3;

int cells_along(int pixels) {
    return (pixels + cell_side - 1) / cell_side;
}

/// Joins the neighbours in a band that touch, and then the nearest ones until few enough are left.
void join_neighbours(std::vector<Rectangle>& parts) {
    while (parts.size() > 1) {
        const auto gap_after = [&](std::size_t i) { return parts[i + 1].left - parts[i].right; };
        std::size_t nearest = 0;
        for (std::size_t i = 1; i + 1 < parts.size(); ++i)
            nearest = gap_after(i) < gap_after(nearest) ? i : nearest;
        if (gap_after(nearest) > 0 && parts.size() <= most_parts_in_band) return;
        parts[nearest] = parts[nearest].joined_with(parts[nearest + 1]);
        parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(nearest) + 1);
    }
}

}  // namespace

CellGrid::CellGrid(Extent size)
    : size_(size), columns_(cells_along(size.width)), rows_(cells_along(size.height)) {}

Rectangle CellGrid::part_of(std::size_t cell) const {
    const int left = static_cast<int>(cell) % columns_ * cell_side;
    const int top = static_cast<int>(cell) / columns_ * cell_side;
    return {left, top, std::min(left + cell_side, size_.width), std::min(top + cell_side, size_.height)};
}

std::vector<std::size_t> CellGrid::cells_in(const Rectangle& part) const {
    std::vector<std::size_t> cells;
    for (int row = part.top / cell_side; row < cells_along(part.bottom); ++row) {
        for (int column = part.left / cell_side; column < cells_along(part.right); ++column)
            cells.push_back(index_of(column, row));
    }
    return cells;
}

bool CellGrid::differs(const Image& a, const Image& b, std::size_t cell) const {
    const Rectangle part = part_of(cell);
    const std::size_t bytes = 3 * static_cast<std::size_t>(part.width());
    for (int y = part.top; y < part.bottom; ++y) {
        if (std::memcmp(pixel_at(a, part.left, y), pixel_at(b, part.left, y), bytes) != 0) return true;
    }
    return false;
}

std::vector<Rectangle> CellGrid::cover(const std::function<bool(std::size_t)>& is_chosen) const {
    std::vector<Rectangle> all;
    for (int first_row = 0; first_row < rows_; first_row += rows_in_band) {
        std::vector<Rectangle> band;
        for (int column = 0; column < columns_; ++column) {
            Rectangle chosen;
            for (int row = first_row; row < std::min(first_row + rows_in_band, rows_); ++row) {
                if (is_chosen(index_of(column, row)))
                    chosen = chosen.joined_with(part_of(index_of(column, row)));
            }
            if (chosen.area() > 0) band.push_back(chosen);
        }
        join_neighbours(band);
        all.insert(all.end(), band.begin(), band.end());
    }
    return all;
}

}  // namespace mote::app
