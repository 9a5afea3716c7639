// Takes the place of registration.cpp and external_buffer.cpp in a build without the CUDA toolkit.
#include <mote/cuda/detail/without_cuda.hpp>
#include <mote/interop/detail/external_buffer.hpp>
#include <mote/interop/detail/registration.hpp>

namespace mote::detail {

Registration::Registration(unsigned /*name*/, Caller caller, Kind /*kind*/) {
    refuse_without_cuda(caller);
}

// No Registration can exist, so there is nothing for these to do.
void Registration::fill_texture(const void* /*texels*/, std::size_t /*row_bytes*/, std::size_t /*rows*/,
                                Caller /*caller*/) const {}
void Registration::detach_from_stream() noexcept {}
void Registration::map(const std::vector<Registration*>& /*group*/, StreamRef /*stream*/, Caller /*caller*/) {
}
void Registration::unmap(const std::vector<Registration*>& /*group*/, Caller /*caller*/) {}

ExternalBuffer make_external_buffer(std::size_t /*bytes*/, Caller caller) {
    refuse_without_cuda(caller);
}

int gl_device_index(Caller caller) {
    refuse_without_cuda(caller);
}

}  // namespace mote::detail
