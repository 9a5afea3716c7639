// Shared host memory, which is an anonymous file that both processes map.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <random>

#include <mote/core/detail/host_memory.hpp>
#include <mote/core/error.hpp>
#include <mote/watch/shared_memory.hpp>

namespace mote::watching {
namespace {

std::shared_ptr<SharedMemory> map_file(int descriptor, std::size_t bytes, int protection, std::uint64_t id) {
    void* address = mmap(nullptr, bytes, protection, MAP_SHARED, descriptor, 0);
    if (address == MAP_FAILED) throw Error("map shared memory", std::strerror(errno));
    return {new SharedMemory{static_cast<std::byte*>(address), bytes, id}, [](SharedMemory* memory) {
                munmap(memory->data, memory->bytes);
                delete memory;
            }};
}

}  // namespace

std::uint64_t random_memory_id() {
    std::random_device source;
    return std::uniform_int_distribution<std::uint64_t>(1)(source);
}

std::shared_ptr<SharedMemory> make_shared_host_memory(std::size_t bytes) {
    detail::require_host_room(2 * bytes, {});
    // Growing the file past the program's limit on sizes would raise SIGXFSZ.
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
        throw Error("make shared memory", std::strerror(EFBIG));
    Descriptor file(memfd_create("mote", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    // The seal keeps either process from shrinking the file, which would make the other's next access fault.
    if (!file || ftruncate(file.number(), static_cast<off_t>(bytes)) != 0 ||
        fcntl(file.number(), F_ADD_SEALS, F_SEAL_SHRINK) != 0)
        throw Error("make shared memory", std::strerror(errno));
    std::shared_ptr<SharedMemory> memory =
        map_file(file.number(), bytes, PROT_READ | PROT_WRITE, random_memory_id());
    memory->descriptor = std::move(file);
    return memory;
}

std::shared_ptr<SharedMemory> map_shared_host_memory(const SharedMemory& offered) {
    if (struct stat file{};
        fstat(offered.descriptor.number(), &file) != 0 || std::cmp_less(file.st_size, offered.bytes))
        throw Error("map shared memory", "it is smaller than the program says");
    return map_file(offered.descriptor.number(), offered.bytes, PROT_READ, offered.id);
}

}  // namespace mote::watching
