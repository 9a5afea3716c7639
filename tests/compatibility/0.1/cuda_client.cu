// What mote::memory offers to kernels. Without a GPU it is only compiled and linked.
#include <mote/cuda/check.hpp>
#include <mote/cuda/device.hpp>
#include <mote/cuda/launch.hpp>
#include <mote/cuda/symbol.hpp>
#include <mote/cuda/texture.hpp>
#include <mote/memory/dump.hpp>

#include "expect.hpp"

namespace {

using Floats = std::vector<float>;

__constant__ float gain;

MOTE_HOST_DEVICE float centre_of(std::size_t cell) {
    return static_cast<float>(cell) + 0.5F;
}

__global__ void sample(cudaTextureObject_t texture, mote::Span<float> out) {
    const std::size_t i = mote::thread_index();
    if (i < out.size()) out[i] = gain * tex3D<float>(texture, centre_of(i), centre_of(0), centre_of(0));
}

void use_devices() {
    mote::select_device(0);
    const mote::Device device = mote::current_device();
    expect(device.index == 0 && !device.name.empty() && device.compute_capability >= 75);
    expect(device.multiprocessors > 0 &&
           device.max_threads_per_multiprocessor >= device.max_threads_per_block);
    expect(device.shared_bytes_per_block > 0 && device.l2_bytes < device.memory_bytes);
    expect(device.maps_host_memory && (device.has_managed_memory || !device.concurrent_managed_access));
    const mote::DeviceMemoryUse use = mote::device_memory_use();
    const mote::CudaVersions versions = mote::cuda_versions();
    expect(use.free_bytes < use.total_bytes && versions.driver > 0 && versions.runtime > 0);
}

void use_copies() {
    mote::Buffer<float> buffer(4, mote::device_memory());
    Floats host(4);
    mote::fill(buffer.view(), 2.0F);
    mote::set_bytes(buffer.view().subspan(3, 1), 0);
    expect(mote::copy_what_fits(buffer.view(), Floats{1}) == 1);
    mote::copy_elements(buffer.view().data() + 1, host.data(), 1, sizeof(float));
    mote::copy(host, buffer.view());
    expect(host == Floats{1, 0, 2, 0});

    mote::PitchedBuffer<float> rows({2, 2});
    const auto side = static_cast<int>(host.size() / 2);
    mote::copy(rows.view(), mote::Span2D(host.data(), {side, side}, 2 * sizeof(float)));
    mote::fill(rows.view().subspan(1, 0, {1, 2}), 5.0F);
    mote::set_bytes(rows.view().subspan(0, 0, {1, 1}), 0);
    expect(rows.to_vector() == Floats{0, 5, 2, 5} && rows.size().width * 4 <= rows.pitch_bytes());
}

void use_kernels() {
    mote::Array3D<float> array(mote::Size3D{.width = 2, .height = 1, .depth = 1});
    array.copy_from(mote::Array3D<float>(Floats{1, 0}, array.size()));
    array.upload(Floats{2}, mote::Box{.x = 1, .y = 0, .z = 0, .size = {1, 1, 1}});
    Floats host(2);
    array.download(host);
    expect(host == Floats{1, 2} && array.to_vector() == host && array.handle() != nullptr);
    const mote::Texture texture(
        array, mote::Sampling{.linear = false, .edge = mote::Edge::clamp, .normalized = false});

    const mote::Stream stream;
    mote::Event start;
    mote::Event end;
    mote::Buffer<float> out(2, mote::device_memory());
    mote::copy_to_symbol(gain, 3.0F);
    mote::synchronize_launches(false);
    start.record(stream);
    mote::launch(mote::Launch("sample", out.size(), stream, 64, 0), sample, texture.handle(), out.view());
    mote::check_launch("sample");
    end.record(mote::StreamRef(stream.handle()));
    end.block(stream);
    end.synchronize();
    stream.synchronize();
    mote::synchronize_device();
    mote::check(cudaEventQuery(end.handle()), "ask an event");
    mote::check([] { return cudaDeviceSynchronize(); }, "wait");
    expect(end.done() && end.milliseconds_since(start) >= 0 && out.to_vector() == Floats{3, 6});

    const mote::KernelInfo info = mote::kernel_info(sample, 64);
    expect(info.registers > 0 && info.shared_bytes + info.local_bytes == 0 && info.constant_bytes < 65536);
    expect(info.max_block_size >= 64 && info.ptx_version <= info.binary_version);
    expect(info.blocks_per_multiprocessor > 0 && info.occupancy <= 1);
}

}  // namespace

int main() try {
    if (mote::list_devices().empty()) {
        std::cout << "there is no GPU, so cuda_client does not run\n";
        return 0;
    }
    use_devices();
    use_copies();
    use_kernels();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
