#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include <mote/core/error.hpp>

namespace mote::detail {

struct ContextRecord;

/// Throws unless this thread has an OpenGL 4.5 context, and loads OpenGL's functions the first time.
void require_context(const char* action, Caller caller);

/// Runs every release still tied to the current context, newest first. Its owner is about to destroy it.
void retire_current_context() noexcept;

/// Ties something to the context that is current now, and releases it only with that context current:
/// when the link is destroyed, or else when the context is next used or about to be destroyed.
class ContextLink {
public:
    ContextLink() = default;
    ContextLink(const char* action, Caller caller);
    ContextLink(ContextLink&& other) noexcept = default;
    ContextLink& operator=(ContextLink&& other) noexcept;
    ~ContextLink() { release(); }

    void on_release(std::function<void()> release);
    [[nodiscard]] bool is_alive() const noexcept;
    /// Tells a destroyed context, the wrong thread, another context and none apart.
    void require_current(const char* action, Caller caller) const;

private:
    [[nodiscard]] bool is_current() const noexcept;
    void release() noexcept;

    std::shared_ptr<ContextRecord> record_;
    std::uint64_t ticket_ = 0;
};

}  // namespace mote::detail
