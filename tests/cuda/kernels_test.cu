// These tests cover what only real kernels can show.
#include <cstdlib>
#include <iostream>

#include <mote/cuda/check.hpp>
#include <mote/cuda/launch.hpp>
#include <mote/cuda/symbol.hpp>
#include <mote/cuda/texture.hpp>
#include <mote/interop/mapping.hpp>
#include <mote/interop/vbo.hpp>
#include <mote/memory/dump.hpp>

#include "support/machine.hpp"

namespace mote::test {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays)
__constant__ int weights[3];
__constant__ int2 offset;

__global__ void weigh(Span<const int> before, Span<int> after) {
    const std::size_t i = thread_index();
    if (i < before.size()) after[i] = (before[i] * weights[i % 3]) + offset.y;
}

__global__ __launch_bounds__(128) void with_shared_and_local(Span<int> out, int pick) {
    __shared__ volatile int shared[100];
    int local[500];
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it is only asked for its attributes
    for (int i = 0; i < pick; ++i) local[i] = shared[i];
    out[0] = local[pick / 2];
}
// NOLINTEND(modernize-avoid-c-arrays)

__global__ void note_last(Span<std::size_t> out, std::size_t count) {
    if (thread_index() == count - 1) out[0] = thread_index();
}

__global__ void number_cells(Span2D<int> cells) {
    const std::size_t i = thread_index();
    const std::size_t width = cells.size().width;
    if (i < width * cells.size().height) cells(i % width, i / width) = static_cast<int>(i);
}

__global__ void sample_at(cudaTextureObject_t texture, float3 at, Span<float> out) {
    out[0] = tex3D<float>(texture, at.x, at.y, at.z);
}

__global__ void write_late(Span<int> out, Span<const int> chain) {
    int value = 0;
    for (int i = 0; i < 3'000'000; ++i) value = chain[static_cast<std::size_t>(value)];
    out[0] = value + 7;
}

__global__ void write_to(int* address) {
    *address = 1;
}

using Kernels = GpuTest;

TEST_F(Kernels, ReadSymbolsAndPingPongInVbos) {
    const Stream stream;
    copy_to_symbol(weights, std::vector{1, 2, 3});
    copy_to_symbol(offset, {0, 10}, stream);
    PingPong<int> pair(std::vector<int>{1, 1, 1}, vbo_memory());
    for (int frame = 0; frame < 2; ++frame) {
        const Mapping mapping({pair}, stream);
        launch({"weigh", pair.size(), stream}, weigh, mapping.read(pair), mapping.write(pair));
        pair.swap();
    }
    EXPECT_EQ(pair.to_vector(Side::read), (std::vector{21, 34, 49}));
}

TEST_F(Kernels, ADumpWaitsForTheMappingsNonBlockingStream) {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    {
        const Buffer<int> chain(1, device_memory());
        Buffer<int> vbo(1, vbo_memory());
        const Mapping mapping({vbo}, stream);
        launch({"write_late", 1, stream, 1}, write_late, mapping.view(vbo), chain.view());
        EXPECT_EQ(dump(vbo), "[0] 7\n");
    }
    check(cudaStreamDestroy(stream), "destroy a stream");
}

TEST_F(Kernels, ACopyToWhatIsNoSymbolFails) {
    int on_host = 0;
    EXPECT_REFUSED(copy_to_symbol(on_host, 1), CopyError, "symbol");
}

TEST_F(Kernels, ReachLargeThreadCounts) {
    Buffer<std::size_t> out(1, device_memory());
    for (const std::size_t count : {(std::size_t{1} << 32) - 1, (std::size_t{1} << 32) + 77}) {
        launch({"note_last", count}, note_last, out.view(), count);
        EXPECT_EQ(out.to_vector()[0], count - 1);
    }
}

TEST_F(Kernels, ZeroThreadsLaunchNothingAndBadShapesAreRefused) {
    launch({"write_to", 0}, write_to, nullptr);
    synchronize_device();
    EXPECT_REFUSED(launch({"write_to", 1, {}, 0}, write_to, nullptr), LaunchError, "block size is zero");
    EXPECT_REFUSED(launch({"write_to", 1, {}, 2048}, write_to, nullptr), LaunchError,
                   "kernel 'write_to' in 1 blocks of 2048");
    EXPECT_REFUSED(launch({"write_to", std::size_t{1} << 40, {}, 1}, write_to, nullptr), LaunchError,
                   "a grid holds at most");
#ifdef __CUDACC__
    write_to<<<1, 2048>>>(nullptr);
#endif
    EXPECT_REFUSED(check_launch("mine"), LaunchError, "kernel 'mine'");
    cudaSetDevice(999);
    EXPECT_REFUSED(check_launch("mine", [] {}), Error, "an earlier call had left an unchecked error");
}

TEST_F(Kernels, TellTheirResourcesAndOccupancy) {
    const KernelInfo info = kernel_info(with_shared_and_local, 128);
    EXPECT_GT(info.registers, 0);
    EXPECT_EQ(info.shared_bytes, 400U);
    EXPECT_GE(info.local_bytes, 2000U);
    EXPECT_EQ(info.max_block_size, 128);
    EXPECT_GE(info.ptx_version, 75);
    EXPECT_EQ(info.binary_version / 10, current_device().compute_capability / 10);
    EXPECT_GE(kernel_info(weigh).constant_bytes, 20U);
    EXPECT_DOUBLE_EQ(kernel_info(write_to, 256).occupancy, 1);
    EXPECT_LT(kernel_info(write_to, 32, 40'000).occupancy, 0.2);
    EXPECT_EQ(kernel_info(with_shared_and_local, 256).occupancy, 0);
}

TEST_F(Kernels, IndexPitchedRows) {
    PitchedBuffer<int> cells({3, 2});
    launch({"number_cells", 6}, number_cells, cells.view());
    EXPECT_EQ(cells.to_vector(), (std::vector{0, 1, 2, 3, 4, 5}));
}

TEST_F(Kernels, SampleTexturesThatOutliveTheirArrays) {
    const auto sample = [](Sampling sampling, float3 at) {
        const Texture texture(
            Array3D<float>(std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, {2, 3, 2}), sampling);
        Buffer<float> out(1, device_memory());
        launch({"sample_at", 1, {}, 1}, sample_at, texture.handle(), at, out.view());
        return out.to_vector()[0];
    };
    EXPECT_EQ(sample({}, {0.5F, 2.5F, 1.5F}), 11);
    EXPECT_EQ(sample({.linear = true}, {1, 0.5F, 1}), 4.5F);
    EXPECT_EQ(sample({}, {9, 0.5F, 0.5F}), 2);
    EXPECT_EQ(sample({.edge = Edge::zero}, {9, 0.5F, 0.5F}), 0);
    EXPECT_EQ(sample({.edge = Edge::wrap, .normalized = true}, {1.25F, 0.1F, 0.1F}), 1);
    EXPECT_EQ(sample({.edge = Edge::mirror, .normalized = true}, {1.25F, 0.1F, 0.1F}), 2);
}

TEST_F(Kernels, CudasVectorTypesDumpByComponent) {
    EXPECT_EQ(dump(Buffer<uchar3>(std::vector<uchar3>{{1, 2, 3}}, device_memory())), "[0] x=1 y=2 z=3\n");
}

/// Makes a kernel fault, and reports the error. That leaves CUDA unusable in this process, which must still
/// unwind and exit cleanly.
[[noreturn]] void fault_and_report(bool synchronized) {
    try {
        PingPong<int> pair(10, vbo_memory());
        const Buffer<int> device(10, device_memory());
        const Mapping mapping({pair});
        synchronize_launches(synchronized);
        launch({"guilty", 1}, write_to, nullptr);
        static_cast<void>(device.to_vector());
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        std::_Exit(error.sticky() && error.code() == cudaErrorIllegalAddress ? 0 : 1);
    }
    std::_Exit(2);
}

TEST_F(Kernels, AFaultIsStickyAndNamesItsKernelOnRequest) {
    if (std::getenv("MOTE_TEST_FAULTS") == nullptr) {
        GTEST_SKIP()
            << "a real fault can leave interop hanging for other processes, so this needs MOTE_TEST_FAULTS=1";
    }
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(fault_and_report(true), ::testing::ExitedWithCode(0), "cannot run kernel 'guilty'");
    EXPECT_EXIT(fault_and_report(false), ::testing::ExitedWithCode(0), "cannot copy .*MOTE_SYNC_LAUNCHES=1");
}

}  // namespace
}  // namespace mote::test
