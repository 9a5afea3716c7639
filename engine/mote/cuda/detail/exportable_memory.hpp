#pragma once

#include <cstddef>

namespace mote::detail {

/// Device memory that another API or another process can import through a file descriptor. cudaMalloc's
/// cannot be exported so, and this therefore comes from the virtual memory functions of CUDA's driver.
class ExportableMemory {
public:
    /// Allocates at least that many bytes. The driver's unit is some megabytes.
    ExportableMemory(int device, std::size_t least_bytes);
    /// Imports memory of that size. The caller keeps the descriptor.
    ExportableMemory(int device, std::size_t bytes, int descriptor);
    ExportableMemory(const ExportableMemory&) = delete;
    ExportableMemory& operator=(const ExportableMemory&) = delete;
    /// Unlike cudaFree, this does not wait for kernels that use the memory.
    ~ExportableMemory();

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::size_t size_bytes() const { return bytes_; }
    /// Returns a new descriptor of the memory, which the caller must close or hand on.
    [[nodiscard]] int make_descriptor() const;

private:
    ExportableMemory() = default;  // the others start with this, so that the destructor runs if they throw
    void map(int device);

    unsigned long long handle_ = 0;
    unsigned long long address_ = 0;
    std::size_t bytes_ = 0;
    std::byte* data_ = nullptr;
};

}  // namespace mote::detail
