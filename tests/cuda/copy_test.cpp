#include <array>

#include <mote/core/vector.hpp>
#include <mote/cuda/copy.hpp>
#include <mote/cuda/texture.hpp>
#include <mote/memory/pitched_buffer.hpp>

#include "support/memories.hpp"

namespace mote::test {
namespace {

using Copy = GpuTest;

std::array<Memory, 4> pointer_memories() {
    return {host_memory(), pinned_memory(), managed_memory(), device_memory()};
}

TEST_F(Copy, GoesInEveryDirectionBlockingOrInAStream) {
    const Stream stream;
    for (const Memory& from : pointer_memories()) {
        for (const Memory& to : pointer_memories()) {
            const Buffer<int> source(std::vector<int>{1, 2, 3}, from);
            Buffer<int> destination(9, to);
            copy(destination.view().subspan(0, 3), source.view());
            copy(Span(destination.view().data() + 3, 3), source.view(), stream);
            copy_elements(destination.view().data() + 7, source.view().data(), 2, sizeof(int), stream);
            EXPECT_EQ(destination.to_vector(stream), (std::vector{1, 2, 3, 1, 2, 3, 0, 1, 2}));
        }
    }
}

TEST_F(Copy, AMismatchIsAnErrorUnlessWhatFitsIsAskedFor) {
    Buffer<int> two(2, device_memory());
    std::vector three{1, 2, 3};
    EXPECT_REFUSED(copy(two.view(), three), CopyError, "copy 3 elements into 2");
    EXPECT_REFUSED(copy(three, two.view()), CopyError, "copy 2 elements into 3");
    EXPECT_EQ(two.to_vector(), (std::vector{0, 0}));
    EXPECT_EQ(copy_what_fits(two.view(), three), 2U);
    three = {7, 7, 7};
    EXPECT_EQ(copy_what_fits(three, two.view()), 2U);
    EXPECT_EQ(three, (std::vector{1, 2, 7}));
}

TEST_F(Copy, SettingBytesAndFillingDifferAndStayInsideTheirSpan) {
    for (const Memory& memory : pointer_memories()) {
        Buffer<int> buffer(8, memory);
        set_bytes(buffer.view().subspan(0, 2), 1);
        fill(buffer.view().subspan(3, 4), 1);
        EXPECT_EQ(buffer.to_vector(), (std::vector{0x01010101, 0x01010101, 0, 1, 1, 1, 1, 0}));
    }
}

TEST_F(Copy, RectanglesLeaveTheirSurroundingsAlone) {
    for (const Memory& memory : pointer_memories()) {
        Buffer<short> buffer(15, memory);
        const Span2D rows(buffer.view(), {5, 3});
        fill(rows.subspan(1, 0, {3, 2}), 7);
        set_bytes(rows.subspan(4, 1, {1, 2}), 1);
        const std::vector<short> corner{1, 2, 3, 4};
        copy(rows.subspan(0, 1, {2, 2}), Span2D(corner, {2, 2}));
        EXPECT_EQ(buffer.to_vector(), (std::vector<short>{0, 7, 7, 7, 0, 1, 2, 7, 7, 257, 3, 4, 0, 0, 257}));
        EXPECT_REFUSED(rows.subspan(0, 2, {1, 2}), RangeError, "along y");
    }
}

TEST_F(Copy, PitchedBuffersHoldAnyElement) {
    PitchedBuffer<Vec3> buffer({.width = 7, .height = 3});
    EXPECT_GT(buffer.pitch_bytes(), 7 * sizeof(Vec3));
    fill(buffer.view().subspan(0, 1, {7, 2}), {1, 2, 3});
    PitchedBuffer<Vec3> other(buffer.size());
    copy(other.view(), buffer.view());
    const std::vector<Vec3> found = other.to_vector();
    for (std::size_t i = 0; i < found.size(); ++i)
        EXPECT_EQ(dot(found[i], {1, 10, 100}), i < 7 ? 0 : 321) << i;
    EXPECT_TRUE(PitchedBuffer<int>({0, 5}).to_vector().empty());
    EXPECT_REFUSED(PitchedBuffer<int>({std::size_t{1} << 40, std::size_t{1} << 40}), AllocationError,
                   "overflows");
}

TEST(Span2D, RefusesAPitchInElementsAndAWrongArea) {
    std::vector<int> six(6);
    EXPECT_REFUSED(Span2D(six.data(), {3, 2}, 3), RangeError, "a pitch is in bytes");
    EXPECT_REFUSED(Span2D(six, {4, 2}), RangeError, "6 elements as 4x2");
}

TEST_F(Copy, ArraysCopyWholeOrByTheBox) {
    Array3D<short> array(std::vector<short>(24), {4, 3, 2});
    array.upload(Buffer<short>(std::vector<short>{1, 2, 3, 4}, device_memory()).view(),
                 Box{1, 2, 0, {2, 1, 2}});
    Array3D<short> twin(array.size());
    twin.copy_from(array);
    EXPECT_EQ(twin.to_vector(),
              (std::vector<short>{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 4, 0}));
    std::vector<short> column(2);
    twin.download(column, Box{2, 2, 0, {1, 1, 2}});
    EXPECT_EQ(column, (std::vector<short>{2, 4}));

    EXPECT_REFUSED(array.upload(column), CopyError, "copy 2 elements into 24");
    EXPECT_REFUSED(array.download(column, Box{0, 0, 1, {1, 1, 2}}), RangeError, "along z");
    EXPECT_REFUSED(twin.copy_from(Array3D<short>({2, 3, 4})), CopyError, "2x3x4");
    EXPECT_REFUSED(Array3D<Vec3>({1, 1, 1}), AllocationError, "1, 2 or 4 numbers");
}

TEST_F(Copy, TexturesRefuseSamplingThatCudaWouldIgnore) {
    const Array3D<int> array({2, 2, 2});
    EXPECT_REFUSED(Texture(array, {.linear = true}), InputError, "only float");
    EXPECT_REFUSED(Texture(array, {.edge = Edge::wrap}), InputError, "normalized");
    EXPECT_REFUSED(Texture(Array3D<int>()), InputError, "empty");
}

}  // namespace
}  // namespace mote::test
