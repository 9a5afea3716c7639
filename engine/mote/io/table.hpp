#pragma once

// The in-memory form of a data file, which every reader produces.

#include <array>
#include <cstdlib>
#include <memory>
#include <optional>

#include <mote/inspect/elements.hpp>

namespace mote {

/// Uninitialised host memory that grows with `realloc`. A large block grows without a copy, and takes no
/// physical memory until it is written.
class GrowingBytes {
public:
    /// Grows the block to at least `bytes`. Throws an AllocationError if the machine has too little memory.
    void reserve(std::size_t bytes);
    [[nodiscard]] std::byte* data() const { return bytes_.get(); }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }

private:
    struct Free {
        void operator()(std::byte* bytes) const { std::free(bytes); }
    };
    std::unique_ptr<std::byte, Free> bytes_;
    std::size_t capacity_ = 0;
};

/// Rows that are in memory which a running program shares, on the host or on a GPU.
class SharedRows {
public:
    SharedRows() = default;
    SharedRows(const SharedRows&) = delete;
    SharedRows& operator=(const SharedRows&) = delete;
    virtual ~SharedRows() = default;

    /// Returns the rows on the host. Those on a GPU are downloaded by the first call, which drawing never
    /// makes.
    [[nodiscard]] virtual const std::byte* on_host() const = 0;

    std::byte* on_gpu = nullptr;
    int device = 0;
};

/// Up to three fields that form a vector. A missing last component counts as zero.
using Components = std::vector<Field>;

/// The rows that were read from a file, in this machine's byte order and with the file's own types and
/// values.
struct Table {
    std::string name;
    Layout layout;
    std::size_t count = 0;
    std::vector<std::size_t> shape;  ///< the extents of the grid that the rows form, or empty
    GrowingBytes bytes;
    std::shared_ptr<const SharedRows> shared;  ///< if set, it holds the rows, and `bytes` is empty
    std::vector<std::string> remarks;          ///< notes for the user about guesses made and lines left out

    Components position;
    Components velocity;
    Components colour;
    std::optional<Field> mass;
    /// The simulation's box, if the file gives one: three numbers for its corner, and three for each edge.
    std::optional<std::array<double, 12>> cell;
    std::optional<double> time;  ///< the simulation's time, if the file gives it
    FieldCategories categories;
    bool is_own_set = false;  ///< true if the format says that the rows are particles of their own
    bool is_from_text = false;
    bool is_named = true;             ///< false if the fields' names were guessed, not read from the file
    bool are_fields_an_axis = false;  ///< true if the file has a plain array, whose last axis gave the fields

    /// Appends a field to the layout, which must have no rows yet, and returns its offset.
    std::size_t add_field(std::string field_name, Scalar type);
    /// Allocates `rows` rows, which stay uninitialised.
    void allocate(std::size_t rows);
    /// Sets the cell to a box with its sides along the axes.
    void set_box(const std::array<double, 3>& corner, const std::array<double, 3>& sides);

    [[nodiscard]] const std::byte* data() const { return shared ? shared->on_host() : bytes.data(); }
    [[nodiscard]] const std::byte* row(std::size_t index) const { return data() + (index * layout.stride); }
    [[nodiscard]] std::array<double, 3> vector_at(const Components& components, std::size_t index) const;
    /// Returns a view of the rows for inspection. In filters, the position fields can be called x, y and z,
    /// and the velocity fields vx, vy and vz, whatever their own names.
    [[nodiscard]] Elements elements() const;
    /// Does the same for a buffer of that name, whose rows are taken to be at `rows`. If the name says that
    /// it holds velocities, then its unnamed columns are vx, vy and vz too.
    [[nodiscard]] Elements elements_called(const std::string& buffer, const std::byte* rows) const;
    [[nodiscard]] Elements elements_called(const std::string& buffer) const {
        return elements_called(buffer, data());
    }
    /// Formats the shape as NumPy would print it, with a row's fields as the last axis: "(250, 3)".
    [[nodiscard]] std::string shape_text() const;
};

/// Returns a copy of a table with only these rows, in this order.
Table with_rows(const Table& table, const std::vector<std::size_t>& rows);

/// Reverses the bytes of these fields in every row.
void swap_byte_order(Table& table, const std::vector<Field>& fields);

}  // namespace mote
