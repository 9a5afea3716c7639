#include <cstdint>
#include <limits>

#include <mote/core/vector.hpp>
#include <mote/interop/mapping.hpp>
#include <mote/memory/dump.hpp>

#include "support/memories.hpp"

namespace {

struct Body {
    std::int8_t charge;
    double mass;
    mote::Vec3 at;
    std::uint16_t links[2];  // NOLINT(modernize-avoid-c-arrays)
};

}  // namespace

template <>
mote::Layout mote::layout_of<Body>() {
    return describe<Body>(
        {{"charge", &Body::charge}, {"mass", &Body::mass}, {"at", &Body::at}, {"links", &Body::links}});
}

namespace mote::test {
namespace {

class Dump : public MemoryTest {};

TEST_P(Dump, ShowsScalarsVectorsAndStructsExactly) {
    using Limits = std::numeric_limits<float>;
    EXPECT_EQ(dump(Buffer<std::uint8_t>(std::vector<std::uint8_t>{65}, memory())), "[0] 65\n");
    EXPECT_EQ(dump(Buffer<Vec4>(std::vector<Vec4>{{0.1F, 16777216, Limits::quiet_NaN(), -Limits::infinity()}},
                                memory())),
              "[0] x=0.1 y=16777216 z=nan w=-inf\n");
    EXPECT_EQ(dump(Buffer<Body>(std::vector<Body>{{-1, 1e300, {1, 2, 3}, {4, 5}}}, memory())),
              "[0] charge=-1 mass=1e+300 at.x=1 at.y=2 at.z=3 links.0=4 links.1=5\n");
}

TEST_P(Dump, FiltersAndKeepsIndicesOverManyChunks) {
    Buffer<std::uint32_t> cells(700'000, memory());
    cells.fill(0xffffffff);
    cells.upload(std::vector{10U}, 3);
    cells.upload(std::vector{255U}, 699'999);
    EXPECT_EQ(dump(cells, {.hex = true, .keep = [](std::uint32_t cell) { return cell != 0xffffffff; }}),
              "[3] 0x0000000a\n[699999] 0x000000ff\n");
}

TEST_P(Dump, ChangesNoStateMappedOrNot) {
    PingPong<int> pair(std::vector<int>{1}, memory());
    pair.fill(Side::write, 2);
    EXPECT_EQ(dump(pair, {.side = Side::write}), "[0] 2\n");
    EXPECT_FALSE(pair.mapped());
    const Mapping mapping({pair});
    const MappedView<const int> view = mapping.read(pair);
    const int* address = view.data();
    EXPECT_EQ(dump(pair), "[0] 1\n");
    EXPECT_EQ(view.data(), address);
    EXPECT_EQ(pair.mapped(), memory().is_vbo());
}

INSTANTIATE_TEST_SUITE_P(, Dump, ::testing::ValuesIn(all_memories()), ::testing::PrintToStringParamName());

using DumpOfCudaMemory = GpuTest;

TEST_F(DumpOfCudaMemory, TakesTheCallersPointersAndArrays) {
    const Buffer<int> device(std::vector<int>{1, 2, 3, 4}, device_memory());
    const Stream stream;
    EXPECT_EQ(dump(Span(device.view().data(), 4), {.first = 3, .stream = stream}), "[3] 4\n");
    const Array3D<int> array(std::vector<int>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, {3, 2, 2});
    EXPECT_EQ(dump(array, {.first = 5, .count = 3}), "[2, 1, 0] 5\n[0, 0, 1] 6\n[1, 0, 1] 7\n");
}

}  // namespace
}  // namespace mote::test
