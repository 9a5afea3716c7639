// Takes the place of every file that calls the CUDA runtime, in a build without the toolkit.
#include <mote/cuda/copy.hpp>
#include <mote/cuda/copy_2d.hpp>
#include <mote/cuda/detail/allocation.hpp>
#include <mote/cuda/detail/nvtx.hpp>
#include <mote/cuda/detail/without_cuda.hpp>
#include <mote/cuda/device.hpp>
#include <mote/cuda/launch.hpp>
#include <mote/cuda/stream.hpp>
#include <mote/cuda/symbol.hpp>
#include <mote/cuda/texture.hpp>

// The signatures are fixed by the headers.
// NOLINTBEGIN(readability-convert-member-functions-to-static, readability-named-parameter)
namespace mote {

using detail::refuse_without_cuda;

void detail::push_range(const char*) noexcept {}
void detail::pop_range() noexcept {}

CudaVersions cuda_versions() noexcept {
    return {};
}
std::vector<Device> list_devices(Caller) {
    return {};
}
void select_device(int, Caller caller) {
    refuse_without_cuda(caller);
}
Device current_device(Caller caller) {
    refuse_without_cuda(caller);
}
DeviceMemoryUse device_memory_use(Caller caller) {
    refuse_without_cuda(caller);
}
void synchronize_device(Caller caller) {
    refuse_without_cuda(caller);
}

void StreamRef::synchronize(Caller caller) const {
    refuse_without_cuda(caller);
}
Stream::Stream(Caller caller) {
    refuse_without_cuda(caller);
}
Event::Event(Caller caller) {
    refuse_without_cuda(caller);
}
void Event::record(StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}
bool Event::done(Caller caller) const {
    refuse_without_cuda(caller);
}
void Event::synchronize(Caller caller) const {
    refuse_without_cuda(caller);
}
void Event::block(StreamRef, Caller caller) const {
    refuse_without_cuda(caller);
}
float Event::milliseconds_since(const Event&, Caller caller) const {
    refuse_without_cuda(caller);
}

void copy_elements(void*, const void*, std::size_t, std::size_t, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}

namespace detail {

void CudaDeleter::operator()(CUstream_st*) const noexcept {}
void CudaDeleter::operator()(CUevent_st*) const noexcept {}

void set_bytes(void*, unsigned char, std::size_t, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}
void fill_elements(void*, const void*, std::size_t, std::size_t, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}

void copy_rows(PitchedBytes<void*>, PitchedBytes<const void*>, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}
void fill_rows(PitchedBytes<void*>, const void*, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}
void set_row_bytes(PitchedBytes<void*>, unsigned char, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}
void copy_to_symbol(const void*, const void*, std::size_t, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}

UntypedArray::UntypedArray(Size3D, const Layout&, Caller caller) {
    refuse_without_cuda(caller);
}
void UntypedArray::write(const Box&, const void*, std::size_t, std::size_t, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}
void UntypedArray::read(const Box&, void*, std::size_t, std::size_t, StreamRef, Caller caller) const {
    refuse_without_cuda(caller);
}
void UntypedArray::copy_array(const UntypedArray&, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}
UntypedTexture::UntypedTexture(const UntypedArray&, Scalar, Sampling, Caller caller) {
    refuse_without_cuda(caller);
}

Allocation allocate_device(std::size_t, Caller caller) {
    refuse_without_cuda(caller);
}
Allocation allocate_managed(std::size_t, Caller caller) {
    refuse_without_cuda(caller);
}
Allocation allocate_pinned(std::size_t, HostFlags, Caller caller) {
    refuse_without_cuda(caller);
}
Allocation allocate_pitched(std::size_t, std::size_t, std::size_t&, Caller caller) {
    refuse_without_cuda(caller);
}
Allocation pin_in_place(std::byte*, std::size_t, Caller caller) {
    refuse_without_cuda(caller);
}
void require_device_room(std::size_t, Caller caller) {
    refuse_without_cuda(caller);
}
void require_on_current_device(const void*, const char*, Caller caller) {
    refuse_without_cuda(caller);
}
void prefetch(const std::byte*, std::size_t, Processor, StreamRef, Caller caller) {
    refuse_without_cuda(caller);
}

void launch_kernel(const Launch& launch, const void*, void**) {
    refuse_without_cuda(launch.caller);
}
KernelInfo kernel_info(const void*, unsigned, std::size_t, Caller caller) {
    refuse_without_cuda(caller);
}

}  // namespace detail
}  // namespace mote
// NOLINTEND(readability-convert-member-functions-to-static, readability-named-parameter)
