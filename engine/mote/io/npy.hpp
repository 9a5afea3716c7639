#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

namespace mote {

/// A NumPy array of float32 or float64: any format version, either byte order, C or Fortran order.
class NpyArray {
public:
    /// Throws an InputError that names the file and the fault. A header that claims more than the file holds
    /// is refused before anything is allocated.
    explicit NpyArray(const std::filesystem::path& path);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
    /// As NumPy prints it: "(250, 3)".
    [[nodiscard]] std::string shape_text() const;
    /// One index an axis.
    [[nodiscard]] double at(std::initializer_list<std::size_t> index) const;

private:
    std::string name_;
    std::vector<std::size_t> shape_;
    std::vector<std::size_t> strides_;
    std::size_t item_size_ = 0;
    std::vector<char> data_;  // in this machine's byte order
};

}  // namespace mote
