#pragma once

// The calls that the engine makes to CUDA, OpenGL and OpenMP, for the frame stepper to show.

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include <mote/core/detail/text.hpp>

namespace mote::detail {

/// Collects this thread's calls while it lives.
class Trace {
public:
    struct Call {
        std::string text;
        float milliseconds = 0;  ///< until it returned, which for queued work is before it is done
    };

    Trace() : outer_(std::exchange(current, this)) {}
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;
    ~Trace() { current = outer_; }

    std::vector<Call> calls;
    static inline thread_local Trace* current = nullptr;

private:
    Trace* outer_;
};

/// Notes the call that its scope makes. With no Trace about, it costs one test.
class Traced {
public:
    template <class... Parts>
    explicit Traced(const Parts&... parts) {
        if (trace_ == nullptr) return;
        index_ = trace_->calls.size();
        trace_->calls.push_back({text(parts...)});
        start_ = std::chrono::steady_clock::now();
    }
    Traced(const Traced&) = delete;
    Traced& operator=(const Traced&) = delete;
    ~Traced() {
        if (trace_ != nullptr)
            trace_->calls[index_].milliseconds =
                std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start_).count();
    }

    /// Adds what the call gave back.
    void gave(const void* address) const {
        if (trace_ != nullptr) trace_->calls[index_].text += text(" = ", address);
    }

private:
    Trace* trace_ = Trace::current;
    std::size_t index_ = 0;
    std::chrono::steady_clock::time_point start_;
};

}  // namespace mote::detail
