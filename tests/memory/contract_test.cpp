// These tests check what every kind of memory promises, for elements of every awkward size.
#include <array>
#include <limits>
#include <numeric>

#include <mote/core/vector.hpp>
#include <mote/gl/buffer.hpp>
#include <mote/interop/mapping.hpp>

#include "support/bytes.hpp"
#include "support/memories.hpp"

namespace mote::test {
namespace {

static_assert(!std::is_copy_constructible_v<Buffer<int>> && !std::is_copy_assignable_v<PingPong<int>>);
static_assert(std::is_nothrow_move_constructible_v<Buffer<int>> &&
              std::is_nothrow_move_assignable_v<PingPong<int>>);
static_assert(std::is_same_v<decltype(std::declval<const Buffer<int>&>().view()), Span<const int>>);
static_assert(!std::is_convertible_v<Span<const int>, Span<int>>);

/// Returns elements that have no zero byte, and no two neighbouring bytes alike.
template <class T>
std::vector<T> pattern(std::size_t count, std::size_t salt = 0) {
    std::vector<T> elements(count);
    auto* bytes = reinterpret_cast<unsigned char*>(elements.data());
    for (std::size_t i = 0; i < count * sizeof(T); ++i)
        bytes[i] = static_cast<unsigned char>(1 + ((i * 7 + salt) % 251));
    return elements;
}

template <class Check>
void for_each_element_type(const Check& check) {
    check(std::uint8_t{});
    check(std::array<std::uint8_t, 3>{});
    check(double{});
    check(Vec3{});
    check(Vec4{});
    check(std::array<Vec4, 5>{});
}

class Contract : public MemoryTest {};

TEST_P(Contract, StartsZeroedAndKnowsItsSize) {
    for_each_element_type([&]<class T>(T) {
        const Buffer<T> buffer(1001, memory());
        EXPECT_EQ(buffer.size(), 1001U);
        EXPECT_EQ(buffer.size_bytes(), 1001 * sizeof(T));
        EXPECT_EQ(buffer.memory(), memory());
        EXPECT_TRUE(same_bytes(buffer.to_vector(), std::vector<T>(1001)));
    });
}

TEST_P(Contract, UploadsAndDownloadsRanges) {
    for_each_element_type([&]<class T>(T) {
        auto expected = pattern<T>(300);
        Buffer<T> buffer(expected, memory());
        const auto patch = pattern<T>(17, 99);
        buffer.upload(patch, 283);
        std::ranges::copy(patch, expected.begin() + 283);
        EXPECT_TRUE(same_bytes(buffer.to_vector(), expected));

        std::vector<T> middle(10);
        buffer.download(middle, 280);
        EXPECT_TRUE(same_bytes(middle, std::vector<T>(expected.begin() + 280, expected.begin() + 290)));
    });
}

TEST_P(Contract, FillsWithWholeElements) {
    for_each_element_type([&]<class T>(T) {
        for (const std::size_t count : {1U, 2U, 1024U, 5003U}) {
            Buffer<T> buffer(count, memory());
            const T value = pattern<T>(1)[0];
            buffer.fill(value);
            EXPECT_TRUE(same_bytes(buffer.to_vector(), std::vector<T>(count, value)))
                << count << " of " << sizeof(T);
        }
    });
}

TEST_P(Contract, ResizesLikeAVector) {
    for_each_element_type([&]<class T>(T) {
        auto expected = pattern<T>(100);
        Buffer<T> buffer(expected, memory());
        for (const std::size_t count : {250U, 40U, 41U, 0U, 3U}) {
            buffer.resize(count);
            expected.resize(count);
            EXPECT_TRUE(same_bytes(buffer.to_vector(), expected)) << count;
            EXPECT_EQ(buffer.memory(), memory());
        }
    });
}

TEST_P(Contract, MovesToEveryOtherMemoryWithBothSides) {
    for (const NamedMemory& other : usable_memories(machine())) {
        PingPong<Vec3> pair(pattern<Vec3>(777), memory());
        pair.upload(Side::write, pattern<Vec3>(777, 5));
        pair.move_to(other.memory);
        EXPECT_EQ(pair.memory(), other.memory);
        EXPECT_TRUE(same_bytes(pair.to_vector(Side::read), pattern<Vec3>(777))) << other;
        EXPECT_TRUE(same_bytes(pair.to_vector(Side::write), pattern<Vec3>(777, 5))) << other;
    }
}

TEST_P(Contract, CopiesFromEveryOtherMemory) {
    for (const NamedMemory& other : usable_memories(machine())) {
        Buffer<double> buffer(50, memory());
        buffer.copy_from(Buffer<double>(pattern<double>(50), other.memory));
        EXPECT_REFUSED(buffer.copy_from(Buffer<double>(49, other.memory)), CopyError,
                       "copy 49 elements into 50");
        EXPECT_TRUE(same_bytes(buffer.to_vector(), pattern<double>(50))) << other;
    }
}

TEST_P(Contract, SwapsSides) {
    PingPong<int> pair(std::vector<int>{1, 2}, memory());
    pair.fill(Side::write, 7);
    pair.swap();
    EXPECT_EQ(pair.to_vector(Side::read), (std::vector{7, 7}));
    EXPECT_EQ(pair.to_vector(Side::write), (std::vector{1, 2}));
}

TEST_P(Contract, ASingleArrayReadsWhatItWrites) {
    PingPong<int> single(std::vector<int>{1, 2}, memory(), Buffering::single);
    single.upload(Side::write, std::vector{9}, 1);
    EXPECT_EQ(single.to_vector(Side::read), (std::vector{1, 9}));
    single.swap();
    single.resize(3);
    single.move_to(host_memory());
    EXPECT_EQ(single.to_vector(Side::write), (std::vector{1, 9, 0}));
    EXPECT_EQ(single.read().data(), single.write().data());
}

TEST_P(Contract, MayBeEmpty) {
    PingPong<int> pair(0, memory());
    const Mapping mapping({pair});
    pair.fill(Side::read, 1);
    pair.upload(Side::write, std::vector<int>{});
    EXPECT_TRUE(pair.empty());
    EXPECT_TRUE(pair.to_vector(Side::read).empty());
    EXPECT_TRUE(mapping.read(pair).span().empty());
}

TEST_P(Contract, RefusesRangesOutOfBoundsAndKeepsItsContents) {
    Buffer<int> buffer(std::vector<int>{1, 2, 3}, memory());
    std::vector<int> two(2);
    EXPECT_REFUSED(buffer.upload(two, 2), RangeError, "upload 2 elements from index 2");
    EXPECT_REFUSED(buffer.download(two, 4), RangeError, "only 3");
    EXPECT_REFUSED(buffer.upload(two, std::numeric_limits<std::size_t>::max()), RangeError, "out of bounds");
    EXPECT_EQ(buffer.to_vector(), (std::vector{1, 2, 3}));
}

TEST_P(Contract, RefusesSizesThatOverflowOrDoNotFit) {
    Buffer<Vec4> buffer(pattern<Vec4>(5), memory());
    EXPECT_REFUSED(buffer.resize(std::size_t{1} << 60), AllocationError, "overflows");
    EXPECT_REFUSED(buffer.resize(std::size_t{1} << 42), AllocationError, "64 TiB");
    EXPECT_TRUE(same_bytes(buffer.to_vector(), pattern<Vec4>(5)));
}

TEST_P(Contract, WorksInAStream) {
    if (!can_use(Mode::pinned)) return;
    const Stream stream;
    const auto data = pattern<int>(100'000);
    PingPong<int> pair(data, memory(), Buffering::ping_pong, stream);
    pair.fill(Side::write, 5, stream);
    pair.resize(100'001, stream);
    pair.upload(Side::write, std::vector{6}, 100'000, stream);
    pair.move_to(host_memory(), stream);
    pair.move_to(memory(), stream);
    const auto written = pair.to_vector(Side::write, stream);
    EXPECT_EQ(std::reduce(written.begin(), written.end()), 500'006);
    EXPECT_TRUE(std::equal(data.begin(), data.end(), pair.to_vector(Side::read, stream).begin()));
}

TEST_P(Contract, MirrorsRangesEitherWay) {
    PingPong<int> pair(std::vector<int>{1, 2, 3, 4}, memory());
    EXPECT_REFUSED(pair.sync_to_mirror(Side::read), CopyError, "there is none");
    std::vector lent{0, 0, 0, 0};
    pair.borrow_mirror(lent);
    pair.sync_to_mirror(Side::read, {1, 2});
    EXPECT_EQ(lent, (std::vector{0, 2, 3, 0}));
    pair.sync_from_mirror(Side::write, {.first = 2});
    EXPECT_EQ(pair.to_vector(Side::write), (std::vector{0, 0, 3, 0}));
    pair.resize(5);
    EXPECT_REFUSED(pair.sync_to_mirror(Side::read), CopyError, "mirror 5 elements in 4");

    EXPECT_REFUSED(pair.own_mirror(device_memory()), InputError, "cannot reach device memory");
    pair.own_mirror();
    pair.resize(6);
    pair.sync_to_mirror(Side::read);
    EXPECT_TRUE(std::ranges::equal(pair.mirror(), std::vector{1, 2, 3, 4, 0, 0}));
    EXPECT_EQ(lent, (std::vector{0, 2, 3, 0}));
}

// This tests sizes and offsets that do not fit in 32 bits. It takes too much memory to run without a GPU.
TEST_P(Contract, HoldsLargeArrays) {
    if (!can_use(Mode::interop)) return;
    constexpr std::size_t four_gib = (std::size_t{1} << 32) / sizeof(int);
    for (const std::size_t count : {four_gib, four_gib + 1001}) {
        Buffer<int> buffer(count, memory(), uninitialized);
        buffer.fill(7);
        buffer.upload(std::vector{1, 2}, count - 2);
        std::vector<int> found(3);
        buffer.download(found, count - 3);
        EXPECT_EQ(found, (std::vector{7, 1, 2}));
        buffer.download(found, 998);  // where the far end would land if the offset wrapped
        EXPECT_EQ(found, (std::vector{7, 7, 7}));
        if (!memory().is_vbo()) continue;
        GlBuffer::wrap(vbo_name(buffer)).download((count - 3) * sizeof(int), found.data(), 3 * sizeof(int));
        EXPECT_EQ(found, (std::vector{7, 1, 2}));
    }
}

INSTANTIATE_TEST_SUITE_P(, Contract, ::testing::ValuesIn(all_memories()),
                         ::testing::PrintToStringParamName());

TEST(HostBuffer, ViewsItsOwnElementsAndSwapsWithAnother) {
    Buffer<int> a(std::vector<int>{1, 2, 3}, host_memory());
    Buffer<int> b;
    a.view()[1] = 20;
    a.swap(b);
    EXPECT_TRUE(a.view().empty());
    EXPECT_EQ(b.to_vector(), (std::vector{1, 20, 3}));
    EXPECT_REFUSED(b.view().subspan(2, 2), RangeError, "only 3");
}

TEST(HostBuffer, AnErrorNamesTheCallersLine) {
    Buffer<int> buffer(1, host_memory());
    const int line = __LINE__ + 2;
    try {
        buffer.upload(std::vector{1, 2});
        FAIL();
    } catch (const Error& error) {
        EXPECT_STREQ(error.caller().file, __FILE__);
        EXPECT_EQ(error.caller().line, line);
        EXPECT_EQ(error.action(), "upload 2 elements from index 0");
    }
}

}  // namespace
}  // namespace mote::test
