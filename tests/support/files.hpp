#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mote::test {

/// A fresh folder, removed with all in it.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return folder_ / name; }
    [[nodiscard]] std::filesystem::path write(std::string_view name, std::string_view contents) const;

private:
    std::filesystem::path folder_;
};

std::string read_file(const std::filesystem::path& path);

/// The bytes of an .npy file, with the dictionary as given.
std::string npy_bytes(const std::string& dictionary, std::string_view data, int version = 1);

template <class Number>
std::string_view bytes_of(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// A well-formed little-endian array in C order; `shape` is such as "(2, 3)".
template <class Number>
std::string npy_of(const std::string& shape, const std::vector<Number>& numbers) {
    return npy_bytes("{'descr': '<f" + std::to_string(sizeof(Number)) +
                         "', 'fortran_order': False, 'shape': " + shape + ", }",
                     bytes_of(numbers));
}

/// A public sample file, which lives beside the repository and may be absent.
std::filesystem::path sample(std::string_view name);

}  // namespace mote::test
