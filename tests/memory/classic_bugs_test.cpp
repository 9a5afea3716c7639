// These tests cover the bugs that home-made helper headers share. Against the CUDA double, a wrong or missing
// release also fails the test.
#include <GL/glew.h>

#include <thread>

#include <mote/cuda/symbol.hpp>
#include <mote/interop/mapping.hpp>
#include <mote/memory/dump.hpp>

#include "support/memories.hpp"

namespace mote::test {
namespace {

class ClassicBug : public MemoryTest {};

TEST_P(ClassicBug, DoubleFreeAfterACopy) {
    static_assert(!std::is_copy_constructible_v<PingPong<int>> &&
                  !std::is_copy_constructible_v<PitchedBuffer<int>> &&
                  !std::is_copy_constructible_v<Array3D<int>> && !std::is_copy_constructible_v<Mapping>);
    std::vector<Buffer<int>> growing;  // it moves its elements whenever it reallocates
    for (int i = 0; i < 9; ++i)
        growing.emplace_back(std::vector{i}, memory());  // NOLINT(performance-inefficient-vector-operation)
    growing[0] = std::move(growing[8]);
    EXPECT_TRUE(growing[8].empty());
    growing.pop_back();
    Buffer<int>& same = growing[0];
    growing[0] = std::move(same);
    EXPECT_EQ(growing[0].to_vector(), std::vector{8});
}

TEST_P(ClassicBug, DestructionWhenEmpty) {
    PingPong<int> never_allocated;
    PingPong<int> emptied(5, memory());
    emptied.resize(0);
    const Mapping mapping({never_allocated, emptied});
    EXPECT_EQ(dump(never_allocated) + dump(emptied), "");
}

TEST_P(ClassicBug, DestructionWhileMapped) {
    std::optional<PingPong<int>> doomed(std::in_place, 4, memory());
    Buffer<int> survivor(std::vector<int>{1}, memory());
    Mapping mapping({*doomed, survivor});
    const MappedView<int> view = mapping.write(*doomed);
    doomed.reset();
    EXPECT_REFUSED(view.data(), InteropError, "destroyed");
    survivor.fill(2);
    mapping.unmap();
    EXPECT_EQ(survivor.to_vector(), std::vector{2});
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

TEST_P(ClassicBug, RecreationAfterASwap) {
    PingPong<int> pair(std::vector<int>{1, 2}, memory());
    pair.swap();
    pair.resize(3);
    EXPECT_EQ(pair.to_vector(Side::write), (std::vector{1, 2, 0}));
    pair = PingPong<int>(std::vector{5}, memory());
    EXPECT_EQ(pair.to_vector(Side::read), std::vector{5});
}

TEST_P(ClassicBug, ADumpThatStartsPastZero) {
    const Buffer<int> buffer(std::vector<int>{10, 11, 12, 13, 14}, memory());
    EXPECT_EQ(dump(buffer, {.first = 2, .count = 2}), "[2] 12\n[3] 13\n");
    EXPECT_EQ(dump(buffer, {.first = 4}), "[4] 14\n");
    EXPECT_REFUSED(dump(buffer, {.first = 4, .count = 2}), RangeError, "only 5");
    EXPECT_REFUSED(dump(buffer, {.first = 6}), RangeError, "only 5");
}

INSTANTIATE_TEST_SUITE_P(, ClassicBug, ::testing::ValuesIn(all_memories()),
                         ::testing::PrintToStringParamName());

class ClassicVboBug : public MemoryTest {};

TEST_P(ClassicVboBug, DestructionAfterTheContextIsGone) {
    std::optional<HeadlessContext> context(std::in_place);
    Buffer<int> plain(1, memory());
    Buffer<int> held(1, memory());
    const Mapping mapping({held});
    const MappedView<int> view = mapping.view(held);
    context.reset();
    EXPECT_FALSE(view.valid());
    EXPECT_REFUSED(plain.to_vector(), InteropError, "context has been destroyed");

    context.emplace();  // perhaps at the same address, and with the same buffer names
    const Buffer<int> namesake(std::vector<int>{3}, memory());
    plain = {};
    EXPECT_EQ(namesake.to_vector(), std::vector{3});
}

TEST_P(ClassicVboBug, DestructionOnAnotherThreadWaitsForTheContext) {
    Buffer<int> buffer(1, memory());
    Buffer<int> other(1, memory());
    const unsigned name = vbo_name(buffer);
    std::thread([&] { buffer = {}; }).join();
    EXPECT_EQ(glIsBuffer(name), GL_TRUE);
    other.fill(1);
    EXPECT_EQ(glIsBuffer(name), GL_FALSE);
}

TEST_P(ClassicVboBug, AMappingThatEndsWithoutItsContextIsFinishedLater) {
    const HeadlessContext context;
    Buffer<int> buffer(1, memory());
    {
        const Mapping mapping({buffer});
        buffer.fill(5);
        context.release();
    }
    context.make_current();
    int found = 0;
    glGetNamedBufferSubData(vbo_name(buffer), 0, sizeof found, &found);
    EXPECT_EQ(found, 5);
}

// A context that mote did not make can be replaced unseen by one at the same address. To mote, that is a
// context which has lost all its objects.
TEST(ClassicContextBug, AReplacedContextIsNotTakenForTheOld) {
    const HeadlessContext context;
    Buffer<int> stale(1, host_vbo_memory());
    for (GLuint name = vbo_name(stale); name > 0; --name) glDeleteBuffers(1, &name);
    EXPECT_REFUSED(stale.fill(9), InteropError, "context has been destroyed");
    const Buffer<int> namesake(std::vector<int>{3}, host_vbo_memory());
    stale = {};
    EXPECT_EQ(namesake.to_vector(), std::vector{3});
}

INSTANTIATE_TEST_SUITE_P(, ClassicVboBug, every_kind_of_vbo(), ::testing::PrintToStringParamName());

using ClassicCudaBug = GpuTest;

TEST_F(ClassicCudaBug, AShortSourceForASymbol) {
    // NOLINTBEGIN(modernize-avoid-c-arrays)
    float table[4]{};  // refused before CUDA is asked about it
    EXPECT_REFUSED(copy_to_symbol(table, std::vector{1.0F, 2.0F, 3.0F}), CopyError, "copy 3 elements into 4");
    EXPECT_REFUSED(copy_to_symbol(table, std::vector<float>(5)), CopyError, "copy 5 elements into 4");
    // NOLINTEND(modernize-avoid-c-arrays)
}

TEST_F(ClassicCudaBug, WidthAndHeightTransposed) {
    const std::vector elements{1, 2, 3, 4, 5, 6};
    PitchedBuffer<int> wide({.width = 3, .height = 2});
    EXPECT_REFUSED(copy(wide.view(), Span2D(elements, {.width = 2, .height = 3})), CopyError, "transposed");
    copy(wide.view(), Span2D(elements, wide.size()));
    EXPECT_EQ(dump(wide, {.first = 2, .count = 2}), "[2, 0] 3\n[0, 1] 4\n");
}

}  // namespace
}  // namespace mote::test
