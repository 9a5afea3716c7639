#include <GL/glew.h>

#include <array>

#include <mote/interop/mapping.hpp>

#include "support/memories.hpp"

namespace mote::test {
namespace {

/// Creates a VBO with glGenBuffers and glBufferData, as most programs do, and leaves it bound.
GLuint callers_vbo(const std::vector<int>& values) {
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(values.size() * sizeof(int)), values.data(),
                 GL_DYNAMIC_DRAW);
    return name;
}

int first_in(GLuint vbo) {
    int value = 0;
    glGetNamedBufferSubData(vbo, 0, sizeof value, &value);
    return value;
}

class Adoption : public MemoryTest {};

TEST_P(Adoption, UsesTheCallersVbosAndNeverDeletesThem) {
    const GLuint a = callers_vbo({1, 2, 3});
    const GLuint b = callers_vbo({4, 5, 6});
    {
        PingPong<int> pair = adopt_vbos<int>(a, b, memory());
        EXPECT_EQ(pair.to_vector(Side::read), (std::vector{1, 2, 3}));
        pair.fill(Side::write, 9);
        pair.swap();
        EXPECT_EQ(vbo_name(pair, Side::read), b);
        EXPECT_EQ(vbo_name(pair, Side::write), a);
        EXPECT_REFUSED(pair.resize(9), InteropError, "borrowed");
    }
    EXPECT_EQ(first_in(a), 1);
    EXPECT_EQ(first_in(b), 9);

    EXPECT_EQ(adopt_vbos<int>(a, a, memory()).buffering(), Buffering::single);
    Buffer<int> one = adopt_vbo<int>(a, memory());
    one.move_to(host_memory());
    one.resize(1);
    one.fill(0);
    EXPECT_EQ(first_in(a), 1);
}

TEST_P(Adoption, RefusesWhatCannotBeRight) {
    const GLuint three = callers_vbo({1, 2, 3});
    EXPECT_REFUSED(adopt_vbo<int>(4321, memory()), InteropError, "no buffer of that name");
    EXPECT_REFUSED(adopt_vbo<double>(three, memory()), InteropError,
                   "12 bytes are not a whole number of 8-byte elements");
    EXPECT_REFUSED(adopt_vbos<int>(three, callers_vbo({1}), memory()), InteropError, "12 and 4 bytes");
    EXPECT_REFUSED(adopt_vbo<int>(three, device_memory()), InputError, "vbo_memory()");
}

TEST_P(Adoption, TheCallersBindingsAndPendingErrorStayAsTheyWere) {
    const GLuint theirs = callers_vbo({1});
    const GLuint bound = callers_vbo({2});
    glBindBuffer(GL_COPY_READ_BUFFER, bound);
    glBindBuffer(GL_COPY_WRITE_BUFFER, bound);
    glEnable(0);  // leaves a pending error that belongs to the caller
    {
        Buffer<int> adopted = adopt_vbo<int>(theirs, memory());
        PingPong<int> own(std::vector<int>{3}, memory());
        own.resize(5);
        const Mapping mapping({adopted, own});
        adopted.fill(4);
    }
    for (const GLenum binding : std::array<GLenum, 3>{GL_ARRAY_BUFFER_BINDING, GL_COPY_READ_BUFFER_BINDING,
                                                      GL_COPY_WRITE_BUFFER_BINDING}) {
        GLint name = 0;
        glGetIntegerv(binding, &name);
        EXPECT_EQ(static_cast<GLuint>(name), bound);
    }
    EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM});
}

INSTANTIATE_TEST_SUITE_P(, Adoption, adoptable_kinds_of_vbo(), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace mote::test
