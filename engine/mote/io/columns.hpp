#pragma once

// Builds a Table from arrays that a file stores one after another, as most binary formats do.

#include <cstring>
#include <span>

#include <mote/io/input_file.hpp>
#include <mote/io/table.hpp>

namespace mote {

/// A ByteSource over a block of memory that it owns.
class MemoryBytes final : public ByteSource {
public:
    /// Allocates `size` bytes, which stay uninitialised.
    explicit MemoryBytes(std::size_t size) : size_(size) { bytes_.reserve(size); }
    MemoryBytes(GrowingBytes bytes, std::size_t size) : bytes_(std::move(bytes)), size_(size) {}

    [[nodiscard]] std::byte* data() const { return bytes_.data(); }
    std::size_t read_some(std::size_t offset, void* destination, std::size_t count) override;
    std::size_t size() override { return size_; }

private:
    GrowingBytes bytes_;
    std::size_t size_;
};

/// Turns words into their numbers, and remembers which it has met.
class WordCoder {
public:
    std::int64_t code(std::string_view word);
    [[nodiscard]] std::shared_ptr<const Categories> categories() const;

private:
    std::map<std::string, std::int64_t, std::less<>> codes_;
};

/// An array that has `width` numbers for each row of a table.
struct ColumnArray {
    std::string name;  ///< if it is empty, the fields are called x, y and z
    Scalar type = Scalar::f32;
    std::size_t width = 1;
    std::shared_ptr<ByteSource> source;
    std::size_t offset = 0;  ///< where in `source` it begins
    bool is_big_endian = false;
    std::shared_ptr<const Categories> categories;

    /// Makes an array in memory, in which the row with index i holds `value_of(i)`.
    template <class ValueOf>
    static ColumnArray computed(std::string name, std::size_t rows, const ValueOf& value_of) {
        using T = decltype(value_of(rows));
        const auto memory = std::make_shared<MemoryBytes>(checked_product(rows, sizeof(T)));
        for (std::size_t row = 0; row < rows; ++row) {
            const T value = value_of(row);
            std::memcpy(memory->data() + (row * sizeof(T)), &value, sizeof(T));
        }
        return {std::move(name), detail::scalar_of<T>(), 1, memory};
    }
    static ColumnArray of_words(std::string name, const std::vector<std::string>& words);

    /// Takes `rows` rows from the file's place onward, and moves past them. They stay in the file until they
    /// are joined, unless it is compressed.
    void take_from(InputFile& file, std::size_t rows);
    [[nodiscard]] std::size_t row_bytes() const { return width * detail::size_of(type); }
};

/// Returns the name of one number of an array's row, such as "mass", "velocity.x" or "stress.5".
std::string component_name(const std::string& array, std::size_t component, std::size_t width);

/// Puts the arrays side by side. An array that would take the table past its limit of fields is left out,
/// with a remark.
Table join_columns(std::size_t rows, const std::vector<ColumnArray>& arrays, const Progress& progress = {});

/// Puts tables of equal length side by side. Each gives its fields with the names that its layout has.
Table join_tables(std::span<const Elements> parts);

/// Puts the pieces of one set of particles one below another. A field that some piece lacks is left out, with
/// a remark.
Table concatenate(std::vector<Table> pieces);

}  // namespace mote
