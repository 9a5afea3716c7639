#pragma once

#include <array>
#include <cstdlib>
#include <memory>
#include <optional>

#include <mote/inspect/elements.hpp>

namespace mote {

/// Host memory that grows without a copy, and takes no room until it is written.
class GrowingBytes {
public:
    /// Refuses what the machine cannot hold.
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

/// Up to three fields that make a vector. A missing last one counts as zero.
using Components = std::vector<Field>;

/// A file's rows, in this machine's byte order and with the file's own types and values.
struct Table {
    std::string name;
    Layout layout;
    std::size_t count = 0;
    std::vector<std::size_t> shape;  ///< of the rows, where they form a grid
    GrowingBytes bytes;
    std::vector<std::string> remarks;  ///< guesses made and lines left out, for the user to hear of

    Components position;
    Components velocity;
    Components colour;
    std::optional<Field> mass;
    bool is_from_text = false;
    bool is_named = true;  ///< by the file, and not by a guess

    [[nodiscard]] const std::byte* row(std::size_t index) const {
        return bytes.data() + (index * layout.stride);
    }
    [[nodiscard]] std::array<double, 3> vector_at(const Components& components, std::size_t index) const;
    /// Its positions answer to x, y and z in filters, whatever their names.
    [[nodiscard]] Elements elements() const;
    /// As NumPy would print it, a row's fields being the last axis: "(250, 3)".
    [[nodiscard]] std::string shape_text() const;
};

/// Reverses the bytes of these fields in every row.
void swap_byte_order(Table& table, const std::vector<Field>& fields);

}  // namespace mote
