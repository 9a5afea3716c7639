// Shared GPU memory. The program's own allocations are never exported, because that fails for managed memory
// and for memory from a pool.
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include <mote/cuda/detail/exportable_memory.hpp>
#include <mote/watch/scoped_state.hpp>

namespace mote::watching {
namespace {

std::string identity_of(int device) {
    cudaDeviceProp properties{};
    require(cudaGetDeviceProperties(&properties, device), "ask which GPU it is");
    return fmt::format("{:02x}", fmt::join(std::span(reinterpret_cast<const unsigned char*>(&properties.uuid),
                                                     sizeof properties.uuid),
                                           ""));
}

/// Shared memory that owns its mapping on a GPU.
struct MappedAllocation : SharedMemory {
    template <class... Arguments>
    explicit MappedAllocation(int on_device, Arguments... arguments) : mapping(on_device, arguments...) {
        data = mapping.data();
        bytes = mapping.size_bytes();
        device = on_device;
    }

    detail::ExportableMemory mapping;
};

}  // namespace

std::shared_ptr<SharedMemory> make_shared_gpu_memory(int device, std::size_t bytes) {
    const auto memory = std::make_shared<MappedAllocation>(device, bytes + sizeof(SharedMemory::id));
    memory->id = random_memory_id();
    memory->gpu = identity_of(device);
    memory->descriptor = Descriptor(memory->mapping.make_descriptor());
    return memory;
}

std::shared_ptr<SharedMemory> map_shared_gpu_memory(const SharedMemory& offered) {
    const std::vector<std::string> gpus = gpu_identities();
    const auto device = static_cast<int>(std::ranges::find(gpus, offered.gpu) - gpus.begin());
    require(cudaSetDevice(device), "use the program's GPU");
    const auto memory =
        std::make_shared<MappedAllocation>(device, offered.bytes, offered.descriptor.number());
    memory->id = offered.id;
    memory->gpu = offered.gpu;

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

}  // namespace mote::watching
