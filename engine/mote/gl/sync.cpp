#include <GL/glew.h>

#include <mote/gl/sync.hpp>

namespace mote {
namespace {

GLuint create_query() {
    GLuint name = 0;
    glCreateQueries(GL_TIMESTAMP, 1, &name);
    return name;
}

GLuint64 query_value(GLuint query, GLenum what) {
    GLuint64 value = 0;
    glGetQueryObjectui64v(query, what, &value);
    return value;
}

}  // namespace

GlFence::GlFence(Caller caller)
    : context_("set an OpenGL fence", caller), sync_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) {
    context_.on_release([sync = sync_] { glDeleteSync(sync); });
}

void GlFence::wait() const {
    constexpr GLuint64 one_second = 1'000'000'000;
    while (glClientWaitSync(sync_, GL_SYNC_FLUSH_COMMANDS_BIT, one_second) == GL_TIMEOUT_EXPIRED) {
    }
}

GlTimestamp::GlTimestamp(Caller caller)
    : GlObject(
          GL_QUERY, "phase timer", create_query, [](GLuint name) { glDeleteQueries(1, &name); }, caller) {}

void GlTimestamp::record() const {
    glQueryCounter(name(), GL_TIMESTAMP);
}

bool GlTimestamp::done() const {
    return query_value(name(), GL_QUERY_RESULT_AVAILABLE) != 0;
}

float GlTimestamp::milliseconds_since(const GlTimestamp& start) const {
    const GLuint64 nanoseconds =
        query_value(name(), GL_QUERY_RESULT) - query_value(start.name(), GL_QUERY_RESULT);
    return static_cast<float>(nanoseconds) * 1e-6F;
}

}  // namespace mote
