#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <mote/core/detail/host_memory.hpp>
#include <mote/core/error.hpp>
#include <mote/io/npy.hpp>
#include <mote/io/npy_header.hpp>

namespace mote {
namespace {

static_assert(std::endian::native == std::endian::little);

std::size_t float_size(const std::string& type) {
    if (type == "<f4" || type == ">f4" || type == "=f4") return 4;
    if (type == "<f8" || type == ">f8" || type == "=f8") return 8;
    if (type.empty())
        throw std::invalid_argument(
            "it has named fields; stack them into one float array with numpy.column_stack");
    throw std::invalid_argument(
        fmt::format("it holds '{}' values; convert them with .astype('float32')", type));
}

template <class Number>
double load(const char* source) {
    Number number{};
    std::memcpy(&number, source, sizeof number);
    return number;
}

}  // namespace

NpyArray::NpyArray(const std::filesystem::path& path) try : name_(path.string()) {
    std::error_code error;
    const std::size_t file_bytes = std::filesystem::file_size(path, error);
    if (error) throw std::invalid_argument(error.message());
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::invalid_argument(std::strerror(errno));

    const NpyHeader header = read_npy_header(file);
    shape_ = header.shape;
    item_size_ = float_size(header.type);

    std::size_t bytes = item_size_;
    strides_.resize(shape_.size());
    for (std::size_t i = 0; i < shape_.size(); ++i) {
        const std::size_t axis = header.fortran_order ? i : shape_.size() - 1 - i;
        strides_[axis] = bytes;
        if (__builtin_mul_overflow(bytes, shape_[axis], &bytes)) {
            throw std::invalid_argument(fmt::format("its shape {} overflows", shape_text()));
        }
    }
    const auto data_offset = static_cast<std::size_t>(file.tellg());
    if (bytes != file_bytes - data_offset) {
        throw std::invalid_argument(
            fmt::format("shape {} needs {} bytes of data from byte {}, and the file has {}", shape_text(),
                        bytes, data_offset, file_bytes - data_offset));
    }

    detail::require_host_room(bytes, {});
    data_.resize(bytes);
    if (!file.read(data_.data(), static_cast<std::streamsize>(bytes)))
        throw std::invalid_argument("reading its data failed");
    if (header.type.starts_with('>')) {
        for (std::size_t i = 0; i < bytes; i += item_size_) std::reverse(&data_[i], &data_[i] + item_size_);
    }
} catch (const std::invalid_argument& fault) {
    throw InputError("read " + path.string(), fault.what());
}

std::string NpyArray::shape_text() const {
    return fmt::format("({}{})", fmt::join(shape_, ", "), shape_.size() == 1 ? "," : "");
}

double NpyArray::at(std::initializer_list<std::size_t> index) const {
    const char* source = data_.data();
    const std::size_t* stride = strides_.data();
    for (const std::size_t position : index) source += position * *stride++;
    return item_size_ == sizeof(float) ? load<float>(source) : load<double>(source);
}

}  // namespace mote
