#include <mote/cuda/detail/without_cuda.hpp>
#include <mote/watch/checker.hpp>

namespace mote::watching {

bool has_cuda_started() {
    return false;
}
MemoryLocation location_of(const void* /*address*/) {
    return {};
}
std::unique_ptr<Checker> make_gpu_checker(const Layout& /*layout*/, int /*device*/, SharedByGpu& /*shared*/) {
    detail::refuse_without_cuda();
}
bool is_being_captured(StreamRef /*stream*/) {
    return false;
}
void wait_for_stream(StreamRef /*stream*/) {}

std::vector<std::string> gpu_identities() {
    return {};
}
std::shared_ptr<SharedMemory> map_shared_gpu_memory(const SharedMemory& /*offered*/) {
    detail::refuse_without_cuda();
}

std::function<void()> mark_stream(const void* /*data*/, StreamRef /*stream*/) {
    return [] {};
}

}  // namespace mote::watching
