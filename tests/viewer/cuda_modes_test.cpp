// These tests check the six CUDA modes against what the runtime itself reports, and the calls that it gets.
#include <cuda_runtime_api.h>

#include <set>

#include <mote/memory/detail/storage.hpp>
#include <mote/render/canvas.hpp>

#include "support/machine.hpp"
#include "support/scenes.hpp"
#include "support/spy.hpp"

namespace mote::test {
namespace {

class CudaModes : public GpuTest {
protected:
    [[nodiscard]] Viewer start(Mode mode, std::size_t count) const {
        return {machine(), SceneRequest{&scene_types().front(), flow_with(count)}, {mode}};
    }
    [[nodiscard]] Target target() const { return canvas_.target(); }

    /// Returns the calls of one frame, after warm-up frames have made everything that is created on first
    /// use.
    Calls calls_in_a_frame(Viewer& viewer, unsigned steps) const {
        app::time_steps(viewer, 5, target());
        const Spy spy;
        viewer.frame(steps, target());
        return spy.calls();
    }

private:
    GlFramebuffer canvas_ = make_canvas({320, 180});
};

/// Changes mode after each step until every ordered pair has been taken, and returns how many there were.
std::size_t switch_through_all_pairs(Viewer& viewer, const Target& target) {
    std::set<std::pair<Mode, Mode>> taken;
    const auto go = [&](Mode mode) {
        if (mode != viewer.workspace.placement().mode) taken.emplace(viewer.workspace.placement().mode, mode);
        viewer.set_mode(mode);
        viewer.frame(1, target);
    };
    for (std::size_t from = 0; from < cuda_modes.size(); ++from) {
        go(cuda_modes.at(from));
        for (std::size_t to = from + 1; to < cuda_modes.size(); ++to) {
            go(cuda_modes.at(to));
            go(cuda_modes.at(from));
        }
    }
    return taken.size();
}

class CudaModesAtSize : public CudaModes, public ::testing::WithParamInterface<std::size_t> {};

TEST_P(CudaModesAtSize, SwitchingThroughAllPairsKeepsTheChecksum) {
    Viewer steady = start(Mode::interop, GetParam());
    steady.frame(200, target());
    Viewer switched = start(Mode::interop, GetParam());
    switched.frame(20, target());
    EXPECT_EQ(switch_through_all_pairs(switched, target()), 42U);
    switched.frame(static_cast<unsigned>(200 - switched.workspace.source().step_number()), target());
    EXPECT_EQ(switched.workspace.checksum(), steady.workspace.checksum());
}

INSTANTIATE_TEST_SUITE_P(, CudaModesAtSize, ::testing::Values(10'007, 16'000'000),
                         [](const auto& test) { return test.index == 0 ? "Small" : "Large"; });

TEST_F(CudaModes, ASwitchLeavesThePictureAsItWas) {
    Viewer viewer = start(Mode::interop, 1'100'000);  // more than one chunk of shared staging
    for (const ModeInfo& mode : modes) {
        viewer.frame(3, target());
        const Image before = read_pixels(target());
        viewer.set_mode(modes.at((index_of(mode.mode) + 1) % modes.size()).mode);
        viewer.frame(0, target());
        EXPECT_EQ(read_pixels(target()).rgb, before.rgb) << "after " << mode.name;
    }
}

TEST_F(CudaModes, ExternalMemoryShowsEveryNewStep) {
    for (const std::size_t count : {50U, 200'000U}) {
        Viewer mapped = start(Mode::interop, count);
        Viewer external = start(Mode::external, count);
        for (int frame = 0; frame < 12; ++frame) {
            mapped.frame(1, target());
            const Image expected = read_pixels(target());
            external.frame(1, target());
            ASSERT_EQ(read_pixels(target()).rgb, expected.rgb) << count << " particles, frame " << frame;
        }
    }
}

TEST_F(CudaModes, EachWorksOnTheMemoryThatItClaims) {
    constexpr std::array expected{cudaMemoryTypeDevice,       cudaMemoryTypeDevice, cudaMemoryTypeDevice,
                                  cudaMemoryTypeDevice,       cudaMemoryTypeHost,   cudaMemoryTypeManaged,
                                  cudaMemoryTypeUnregistered, cudaMemoryTypeDevice};
    Viewer viewer = start(Mode::cpu, 1000);
    for (const ModeInfo& mode : modes) {
        viewer.set_mode(mode.mode);
        AnyBuffer& buffer = *viewer.workspace.source().buffers().front().buffer;
        const Mapping mapping({buffer});
        EXPECT_EQ(buffer.mapped(), shares_vbos_with_cuda(mode.mode) || mode.mode == Mode::cpu) << mode.name;
        for (const Side side : {Side::read, Side::write}) {
            cudaPointerAttributes attributes{};
            ASSERT_EQ(cudaPointerGetAttributes(&attributes, detail::storage_of(buffer, side)->address()),
                      cudaSuccess);
            EXPECT_EQ(attributes.type, expected.at(index_of(mode.mode))) << mode.name;
        }
    }
}

TEST_F(CudaModes, WriteCombiningIsOffUntilSwitchedOn) {
    Viewer viewer = start(Mode::zero_copy, 1000);
    const std::string checksum = viewer.workspace.checksum();
    for (const bool on : {false, true, false}) {
        viewer.set_write_combined(on);
        unsigned flags = 0;
        ASSERT_EQ(
            cudaHostGetFlags(
                &flags, detail::storage_of(*viewer.workspace.source().buffers().front().buffer, Side::read)
                            ->address()),
            cudaSuccess);
        EXPECT_EQ((flags & cudaHostAllocWriteCombined) != 0, on);
        EXPECT_EQ(viewer.workspace.checksum(), checksum);
    }
}

TEST_F(CudaModes, EachCopiesTheBytesThatItReports) {
    constexpr std::size_t count = 1'500'000;
    constexpr std::size_t side = count * sizeof(Vec4);
    struct Expected {
        std::size_t on_card, to_pinned, to_pageable, migrated, to_opengl, bus;
    };
    constexpr std::array<Expected, 8> table{{{0, 0, 0, 0, 0, 0},
                                             {side, 0, 0, 0, 0, 0},
                                             {0, side, 0, 0, side, 2 * side},
                                             {0, 0, side, 0, side, 2 * side},
                                             {0, 0, 0, 0, side, 3 * side},
                                             {0, 0, 0, 2 * side, side, 3 * side},
                                             {0, 0, 0, 0, 0, 0},
                                             {0, 0, 0, 0, 0, 0}}};
    for (const ModeInfo& mode : modes) {
        SCOPED_TRACE(mode.name);
        Viewer viewer = start(mode.mode, count);
        const Calls calls = calls_in_a_frame(viewer, 1);
        const Expected& expected = table.at(index_of(mode.mode));
        EXPECT_EQ(calls.device_to_device, expected.on_card);
        EXPECT_EQ(calls.device_to_pinned, expected.to_pinned);
        EXPECT_EQ(calls.device_to_pageable, expected.to_pageable);
        EXPECT_EQ(calls.migrated, expected.migrated);
        EXPECT_EQ(calls.to_opengl, expected.to_opengl);
        EXPECT_EQ(calls.other_cuda_copies, 0U);
        EXPECT_EQ(calls.allocations, 0);
        EXPECT_EQ(calls.maps, mode.mode == Mode::interop || mode.mode == Mode::device ? 1 : 0);
        EXPECT_EQ(viewer.timings().bus_bytes(), expected.bus);
    }
}

TEST_F(CudaModes, AnInteropFrameHandsOverOnceWithSubstepsAndADump) {
    Viewer viewer = start(Mode::interop, 100'000);
    viewer.debugger.inspector().ask(InspectorQuery{.rows = {0, Side::read, 500, 30}});
    const Calls calls = calls_in_a_frame(viewer, 8);
    EXPECT_EQ(calls.maps, 1);
    EXPECT_EQ(calls.mapped_resources, 2);
    EXPECT_EQ(calls.unmaps, 1);
    EXPECT_EQ(calls.allocations, 0);
    EXPECT_EQ(calls.device_to_pinned, 30 * sizeof(Vec4) * 2);  // both sides, to show what changed
    EXPECT_EQ(calls.device_to_device + calls.device_to_pageable + calls.to_opengl, 0U);
}

TEST_F(CudaModes, TheSplatTextureIsHandedOverWithTheVbos) {
    Viewer viewer(machine(), SceneRequest{&scene_types().front(), flow_with(5000)}, {Mode::interop},
                  {Renderer::splat});
    const Calls calls = calls_in_a_frame(viewer, 3);
    EXPECT_EQ(calls.maps, 1);
    EXPECT_EQ(calls.unmaps, 1);
    EXPECT_EQ(calls.mapped_resources, 3);
    EXPECT_EQ(calls.allocations, 0);
}

TEST_F(CudaModes, ASwitchTooLargeToFitIsRefusedAndTheRunGoesOn) {
    constexpr std::size_t count = 16'000'000;
    Viewer viewer = start(Mode::interop, count);
    viewer.frame(3, target());
    const std::string before = viewer.workspace.checksum();
    {
        const Buffer<char> hog(device_memory_use().free_bytes - (count * sizeof(Vec4)), device_memory(),
                               uninitialized);
        for (const Mode mode : {Mode::device, Mode::pinned, Mode::managed})
            EXPECT_REFUSED(viewer.set_mode(mode), AllocationError, "is free");
        EXPECT_EQ(viewer.workspace.placement().mode, Mode::interop);
        EXPECT_EQ(viewer.workspace.checksum(), before);
        viewer.frame(1, target());
    }
    viewer.set_mode(Mode::device);
    EXPECT_EQ(viewer.workspace.source().step_number(), 4U);
}

}  // namespace
}  // namespace mote::test
