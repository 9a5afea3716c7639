#include <cuda.h>
#include <dlfcn.h>
#include <fcntl.h>

#include <bit>
#include <cstdint>

#include <mote/core/detail/text.hpp>
#include <mote/core/error.hpp>
#include <mote/cuda/detail/exportable_memory.hpp>

namespace mote::detail {
namespace {

/// Calls a function of the driver by its name, and throws if it fails. The runtime has loaded the driver, so
/// mote need not be linked with it.
template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    auto* function = reinterpret_cast<Function*>(driver != nullptr ? dlsym(driver, name) : nullptr);
    const CUresult result = function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_SUPPORTED;
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        throw AllocationError("share GPU memory", "the GPU is out of memory");
    if (result != CUDA_SUCCESS)
        throw Error("share GPU memory", text(name, " failed with error ", static_cast<int>(result)));
}
#define MOTE_CALL_DRIVER(name, ...) call_driver<decltype(name)>(#name, __VA_ARGS__)

constexpr CUmemAllocationHandleType by_descriptor = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;

CUmemLocation location_on(int device) {
    CUmemLocation location{};
    location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    location.id = device;
    return location;
}

}  // namespace

ExportableMemory::ExportableMemory(int device, std::size_t least_bytes) : ExportableMemory() {
    CUmemAllocationProp kind{};
    kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind.requestedHandleTypes = by_descriptor;
    kind.location = location_on(device);
    std::size_t unit = 0;
    MOTE_CALL_DRIVER(cuMemGetAllocationGranularity, &unit, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    bytes_ = (least_bytes + unit - 1) / unit * unit;
    MOTE_CALL_DRIVER(cuMemCreate, &handle_, bytes_, &kind, 0U);
    map(device);
}

ExportableMemory::ExportableMemory(int device, std::size_t bytes, int descriptor) : ExportableMemory() {
    bytes_ = bytes;
    MOTE_CALL_DRIVER(cuMemImportFromShareableHandle, &handle_,
                     std::bit_cast<void*>(std::intptr_t{descriptor}), by_descriptor);
    map(device);
}

ExportableMemory::~ExportableMemory() {
    try {
        if (data_ != nullptr) MOTE_CALL_DRIVER(cuMemUnmap, address_, bytes_);
        if (address_ != 0) MOTE_CALL_DRIVER(cuMemAddressFree, address_, bytes_);
        if (handle_ != 0) MOTE_CALL_DRIVER(cuMemRelease, handle_);
    } catch (const std::exception&) {
        return;  // a kernel has faulted, or CUDA has ended
    }
}

int ExportableMemory::make_descriptor() const {
    int descriptor = -1;
    MOTE_CALL_DRIVER(cuMemExportToShareableHandle, &descriptor, handle_, by_descriptor, 0U);
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return descriptor;
}

void ExportableMemory::map(int device) {
    MOTE_CALL_DRIVER(cuMemAddressReserve, &address_, bytes_, 0U, 0U, 0U);
    MOTE_CALL_DRIVER(cuMemMap, address_, bytes_, 0U, handle_, 0U);
    data_ = std::bit_cast<std::byte*>(address_);
    const CUmemAccessDesc access{location_on(device), CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    MOTE_CALL_DRIVER(cuMemSetAccess, address_, bytes_, &access, 1U);
}

#undef MOTE_CALL_DRIVER

}  // namespace mote::detail
