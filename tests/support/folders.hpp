#pragma once

// Small folders of steps, whose right answers are known.

#include <fmt/ranges.h>

#include <cmath>

#include "support/files.hpp"

namespace mote::test {

/// Returns an .npy file of float32 rows with named fields.
inline std::string npy_with_fields(const std::vector<std::string>& names, const std::vector<float>& values) {
    return npy_bytes(fmt::format("{{'descr': [('{}', '<f4')], 'fortran_order': False, 'shape': ({},), }}",
                                 fmt::join(names, "', '<f4'), ('"), values.size() / names.size()),
                     bytes_of(values));
}

/// Writes "cloud" at the steps 0, 10 and 20. It is the eight corners of a cube whose half side is 1, 2 and
/// then 3. Their heat is `id` times 3, 2 and then 1, and each step stores the rows in another order.
inline void write_growing_cube(const Scratch& scratch) {
    for (unsigned step = 0; step < 3; ++step) {
        std::vector<float> rows;
        for (unsigned row = 0; row < 8; ++row) {
            const unsigned id = (row + (3 * step)) % 8;
            for (unsigned axis = 0; axis < 3; ++axis)
                rows.push_back((((id >> axis) & 1U) != 0 ? 1.0F : -1.0F) * static_cast<float>(step + 1));
            rows.insert(rows.end(), {static_cast<float>(id * (3 - step)), static_cast<float>(id)});
        }
        std::ignore = scratch.write(fmt::format("cloud_{}.npy", 10 * step),
                                    npy_with_fields({"x", "y", "z", "heat", "id"}, rows));
    }
}

/// Writes three moving points as "positions" and "velocities", with speeds of 5, 0 and 13, and a "wall" of
/// two points with radii. The velocities lack step 1.
inline void write_fluid_and_wall(const Scratch& scratch) {
    for (const char* step : {"0", "1", "2"}) {
        std::ignore = scratch.write(fmt::format("positions_{}.npy", step),
                                    npy_of("(3, 3)", std::vector<float>{0, 0, 1, 1, 0, 1, 2, 1, 1}));
        if (*step != '1')
            std::ignore = scratch.write(fmt::format("velocities_{}.npy", step),
                                        npy_of("(3, 3)", std::vector<float>{3, 4, 0, 0, 0, 0, 12, 0, -5}));
    }
    std::ignore =
        scratch.write("wall.npy", npy_with_fields({"x", "y", "z", "radius"}, {0, 0, 0, 0.1F, 4, 2, 0, 0.3F}));
}

/// Writes "grid", of the shape (2, 3, 5, 20), at steps 0 to 3. Each cell holds its index, except that [1, 2,
/// 3, 17] is infinite from step 2 on.
inline void write_grid_that_overflows(const Scratch& scratch) {
    for (int step = 0; step < 4; ++step) {
        std::vector<float> cells(600);
        for (std::size_t i = 0; i < cells.size(); ++i)
            cells[i] = i == 577 && step >= 2 ? INFINITY : static_cast<float>(i);
        std::ignore = scratch.write(fmt::format("grid_{}.npy", step), npy_of("(2, 3, 5, 20)", cells));
    }
}

}  // namespace mote::test
