#pragma once

#include <mote/gl/detail/object.hpp>

struct __GLsync;  // NOLINT(bugprone-reserved-identifier): what GLsync points to

namespace mote {

/// A point in OpenGL's queue, set on construction, that the host can wait for.
class GlFence {
public:
    explicit GlFence(Caller caller = Caller::here());
    void wait() const;

private:
    detail::ContextLink context_;
    __GLsync* sync_;
};

/// The GPU's clock at a point in OpenGL's queue.
class GlTimestamp : public detail::GlObject {
public:
    explicit GlTimestamp(Caller caller = Caller::here());

    void record() const;
    [[nodiscard]] bool done() const;
    [[nodiscard]] float milliseconds_since(const GlTimestamp& start) const;
};

}  // namespace mote
