#include <GL/glew.h>

#include <thread>

#include <mote/gl/buffer.hpp>
#include <mote/interop/mapping.hpp>

#include "support/memories.hpp"

namespace mote::test {
namespace {

/// The GPU copies the buffer first, since a driver may answer a read from a copy on the host, which it does
/// not know to be stale when the memory is external.
std::vector<int> as_opengl_sees(const AnyBuffer& buffer, Side side = Side::read) {
    GlBuffer copy("copy", buffer.size_bytes(), GlBuffer::Use::gpu);
    copy.copy_from(GlBuffer::wrap(vbo_name(buffer, side)), 0, buffer.size_bytes());
    std::vector<int> values(buffer.size());
    copy.download(0, values.data(), buffer.size_bytes());
    return values;
}

class Mapped : public MemoryTest {
protected:
    void TearDown() override { EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR}); }
};

TEST_P(Mapped, WhatIsWrittenReachesOpenGl) {
    PingPong<int> pair(std::vector<int>{1, 2, 3}, memory());
    Buffer<int> other(2, memory());
    for (int frame = 0; frame < 3; ++frame) {
        {
            const Mapping mapping({pair, other});
            EXPECT_TRUE(pair.mapped());
            pair.fill(Side::write, frame);
            other.upload(std::vector{frame}, 1);
        }
        pair.swap();
        EXPECT_EQ(as_opengl_sees(pair), std::vector(3, frame));
        EXPECT_EQ(as_opengl_sees(other), (std::vector{0, frame}));
    }
    EXPECT_NE(vbo_name(pair, Side::read), vbo_name(pair, Side::write));
}

TEST_P(Mapped, ViewsFollowASwap) {
    PingPong<int> pair(4, memory());
    const Mapping mapping({pair});
    const Span<int> written = mapping.write(pair);
    EXPECT_NE(mapping.read(pair).data(), written.data());
    pair.swap();
    EXPECT_EQ(mapping.read(pair).data(), written.data());
}

TEST_P(Mapped, MappingTwiceIsRefusedAndMapsNothing) {
    Buffer<int> first(4, memory());
    Buffer<int> second(4, memory());
    EXPECT_REFUSED(Mapping({second, second}), InteropError, "listed twice");
    const Mapping mapping({first});
    EXPECT_REFUSED(Mapping({second, first}), InteropError, "already mapped");
    EXPECT_TRUE(first.mapped());
    EXPECT_FALSE(second.mapped());
}

TEST_P(Mapped, CannotBeDrawnResizedOrMoved) {
    Buffer<int> buffer(4, memory());
    Mapping mapping({buffer});
    EXPECT_REFUSED(vbo_name(buffer), InteropError, "cannot draw from a VBO: it is still mapped");
    EXPECT_REFUSED(buffer.resize(8), InteropError, "it is mapped");
    EXPECT_REFUSED(buffer.move_to(host_memory()), InteropError, "it is mapped");
    mapping.unmap();
    EXPECT_EQ(glIsBuffer(vbo_name(buffer)), GL_TRUE);
}

TEST_P(Mapped, ViewsComeOnlyFromTheMappingAndEndWithIt) {
    Buffer<int> buffer(4, memory());
    Buffer<int> stranger(4, memory());
    EXPECT_REFUSED(buffer.view(), InteropError, "ask a Mapping");
    Mapping mapping({buffer});
    EXPECT_REFUSED(mapping.view(stranger), InteropError, "not among those");
    const MappedView<int> view = mapping.view(buffer);
    EXPECT_TRUE(view.valid());
    mapping.unmap();
    const Mapping again({buffer});
    EXPECT_FALSE(view.valid());
    EXPECT_REFUSED(Span<int>(view), InteropError, "its Mapping has ended");
    EXPECT_REFUSED(mapping.view(buffer), InteropError, "has ended");
}

TEST_P(Mapped, AnExceptionUnmaps) {
    Buffer<int> buffer(4, memory());
    const auto fail_inside = [&] {
        const Mapping mapping({buffer});
        buffer.upload(std::vector<int>(5));
    };
    EXPECT_THROW(fail_inside(), RangeError);
    EXPECT_FALSE(buffer.mapped());
}

TEST_P(Mapped, TheWrongThreadIsNamed) {
    Buffer<int> buffer(std::vector<int>{4, 2}, memory());
    std::thread([&] {
        EXPECT_REFUSED(Mapping({buffer}), InteropError, "wrong thread");
        EXPECT_REFUSED(buffer.fill(0), InteropError, "wrong thread");
        EXPECT_REFUSED(Buffer<int>(1, memory()), InteropError, "no OpenGL context is current on this thread");
    }).join();
    EXPECT_EQ(buffer.to_vector(), (std::vector{4, 2}));
}

TEST_P(Mapped, AMissingOrForeignContextIsNamed) {
    Buffer<int> outer(1, memory());
    const HeadlessContext inner;
    EXPECT_REFUSED(Mapping({outer}), InteropError, "another OpenGL context");
    Buffer<int> buffer(std::vector<int>{7}, memory());
    Mapping mapping({buffer});
    inner.release();
    EXPECT_REFUSED(mapping.unmap(), InteropError, "no OpenGL context is current");
    inner.make_current();
    mapping.unmap();
    EXPECT_EQ(as_opengl_sees(buffer), std::vector{7});
}

TEST_P(Mapped, OtherMemoryRidesAlong) {
    Buffer<int> vbo(1, memory());
    Buffer<int> plain(std::vector<int>{3}, host_memory());
    const Mapping mapping({vbo, plain});
    EXPECT_EQ(mapping.view(plain).span()[0], 3);
    EXPECT_REFUSED(vbo_name(plain), InteropError, "in host memory");
}

INSTANTIATE_TEST_SUITE_P(, Mapped, every_kind_of_vbo(), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace mote::test
