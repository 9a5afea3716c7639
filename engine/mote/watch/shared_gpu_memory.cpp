// Shared GPU memory, through the virtual memory functions of CUDA's driver. The program's own allocations are
// never exported, because that fails for managed memory and for memory from a pool.
#include <cuda.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include <mote/watch/scoped_state.hpp>

namespace mote::watching {
namespace {

/// Calls a function of the driver by its name, and throws if it fails. The runtime has loaded the driver, so
/// mote need not be linked with it.
template <class Function, class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
    static void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    auto* function = reinterpret_cast<Function*>(driver != nullptr ? dlsym(driver, name) : nullptr);
    const CUresult result = function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_SUPPORTED;
    if (result != CUDA_SUCCESS)
        throw Error("share GPU memory",
                    fmt::format("{} failed with error {}", name, static_cast<int>(result)));
}
#define MOTE_CALL_DRIVER(name, ...) call_driver<decltype(name)>(#name, __VA_ARGS__)

CUmemLocation location_on(int device) {
    CUmemLocation location{};
    location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    location.id = device;
    return location;
}

std::string identity_of(int device) {
    cudaDeviceProp properties{};
    require(cudaGetDeviceProperties(&properties, device), "ask which GPU it is");
    return fmt::format("{:02x}", fmt::join(std::span(reinterpret_cast<const unsigned char*>(&properties.uuid),
                                                     sizeof properties.uuid),
                                           ""));
}

/// An allocation of the driver, with the addresses at which it is mapped. It releases whatever it has got.
struct MappedAllocation : SharedMemory {
    MappedAllocation() = default;
    MappedAllocation(const MappedAllocation&) = delete;
    MappedAllocation& operator=(const MappedAllocation&) = delete;
    ~MappedAllocation() {
        try {
            if (data != nullptr) MOTE_CALL_DRIVER(cuMemUnmap, address, bytes);
            if (address != 0) MOTE_CALL_DRIVER(cuMemAddressFree, address, bytes);
            if (handle != 0) MOTE_CALL_DRIVER(cuMemRelease, handle);
        } catch (const std::exception&) {
            return;  // a kernel has faulted, or CUDA has ended
        }
    }

    void map() {
        MOTE_CALL_DRIVER(cuMemAddressReserve, &address, bytes, 0U, 0U, 0U);
        MOTE_CALL_DRIVER(cuMemMap, address, bytes, 0U, handle, 0U);
        data = detail::bit_cast<std::byte*>(address);
        const CUmemAccessDesc access{location_on(device), CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        MOTE_CALL_DRIVER(cuMemSetAccess, address, bytes, &access, 1U);
    }

    CUmemGenericAllocationHandle handle = 0;
    CUdeviceptr address = 0;
};

}  // namespace

std::shared_ptr<SharedMemory> make_shared_gpu_memory(int device, std::size_t bytes) {
    CUmemAllocationProp kind{};
    kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    kind.location = location_on(device);
    std::size_t unit = 0;
    MOTE_CALL_DRIVER(cuMemGetAllocationGranularity, &unit, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);

    const auto memory = std::make_shared<MappedAllocation>();
    memory->bytes = (bytes + sizeof memory->id + unit - 1) / unit * unit;
    memory->id = random_memory_id();
    memory->gpu = identity_of(device);
    memory->device = device;
    MOTE_CALL_DRIVER(cuMemCreate, &memory->handle, memory->bytes, &kind, 0U);
    memory->map();
    int descriptor = -1;
    MOTE_CALL_DRIVER(cuMemExportToShareableHandle, &descriptor, memory->handle, kind.requestedHandleTypes,
                     0U);
    memory->descriptor = Descriptor(descriptor);
    fcntl(memory->descriptor.number(), F_SETFD, FD_CLOEXEC);
    return memory;
}

std::shared_ptr<SharedMemory> map_shared_gpu_memory(const SharedMemory& offered) {
    const std::vector<std::string> gpus = gpu_identities();
    const auto memory = std::make_shared<MappedAllocation>();
    memory->bytes = offered.bytes;
    memory->id = offered.id;
    memory->gpu = offered.gpu;
    memory->device = static_cast<int>(std::ranges::find(gpus, offered.gpu) - gpus.begin());
    require(cudaSetDevice(memory->device), "use the program's GPU");
    MOTE_CALL_DRIVER(cuMemImportFromShareableHandle, &memory->handle,
                     detail::bit_cast<void*>(std::intptr_t{offered.descriptor.number()}),
                     CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    memory->map();

    // Under WSL2 and between containers, an import may succeed and still give other memory.
    std::uint64_t id = 0;
    require(cudaMemcpyAsync(&id, memory->data + memory->bytes - sizeof id, sizeof id, cudaMemcpyDeviceToHost,
                            cudaStreamPerThread),
            "read shared GPU memory");
    require(cudaStreamSynchronize(cudaStreamPerThread), "read shared GPU memory");
    if (id != offered.id) throw Error("share GPU memory", "it does not hold what the program wrote");
    return memory;
}

std::vector<std::string> gpu_identities() {
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) count = 0;
    std::vector<std::string> all(static_cast<std::size_t>(count));
    for (int device = 0; device < count; ++device)
        all[static_cast<std::size_t>(device)] = identity_of(device);
    return all;
}

#undef MOTE_CALL_DRIVER

}  // namespace mote::watching
