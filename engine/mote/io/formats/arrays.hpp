#pragma once

// What .npy, .npz, safetensors, raw files and plain HDF5 share: they hold arrays, and say nothing of what
// those mean.

#include <mote/inspect/layout_text.hpp>
#include <mote/io/trajectory.hpp>

namespace mote {

/// One index along one axis, as NumPy's a[:, 5] is index 5 along axis 1.
struct ArraySlice {
    std::size_t axis = 0;
    std::size_t index = 0;
};

/// An array in a file, which has not been read yet.
struct StoredArray {
    std::string name;
    std::vector<std::size_t> shape;
    Layout item;  ///< a plain number is one field without a name
    /// Reads the array, or one slice of it, into a table with a row for each item, in C order.
    std::function<Table(std::optional<ArraySlice>, const Progress&)> read;
};

/// An array whose items follow one another without gaps.
struct DenseArray {
    ParsedLayout item;
    std::vector<std::size_t> shape;
    bool is_fortran_order = false;  ///< true if the first axis is the fastest

    [[nodiscard]] std::size_t size_bytes() const;
    /// Reads as `StoredArray::read` does, from a file that is at the array's first byte.
    [[nodiscard]] Table read(InputFile& file, std::optional<ArraySlice> slice) const;
    /// Describes this array as one that begins at `offset` in a file.
    [[nodiscard]] StoredArray stored_at(std::string name, const DataFile& file, std::size_t offset) const;
};

/// Reverses the axes of a table that has a row for each item of an array of this shape.
Table with_axes_reversed(Table items, const std::vector<std::size_t>& shape);

/// Gives such a table its shape, after reversing it if the options ask for that. A last axis of up to 16
/// values becomes the fields of a row. So does a longer one, of up to `max_fields`, if the options name the
/// position.
Table shaped(Table items, std::vector<std::size_t> shape, const ReadOptions& options);

/// Makes a Trajectory with a buffer for each array. Arrays of one axis that are named as coordinates become
/// one buffer together. It has one frame, unless the options give a time axis.
std::shared_ptr<Trajectory> array_trajectory(const DataFile& file, const char* format,
                                             std::vector<StoredArray> arrays, const ReadOptions& options,
                                             std::vector<std::string> remarks = {});

}  // namespace mote
