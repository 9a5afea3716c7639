#pragma once

#include <mote/gl/window.hpp>

#include "timed_run.hpp"

namespace mote::app {

/// After a sticky CUDA error, nothing on the GPU can be read, and only a new process gets CUDA back. So while
/// a live kernel runs, its particles are copied to the host now and then.
class Lifeboat {
public:
    /// Call before each frame.
    void keep_up_with(Visualizer& visualizer, const std::filesystem::path& kernel_file);

    /// Keeps the window up, with the error and the last snapshot, and ends by replacing or leaving the
    /// process. The visualizer is never touched again: even its destruction would call into CUDA.
    [[noreturn]] void take_over(Window& window, const Error& error, float ui_scale);

private:
    /// Returns why it could not.
    [[nodiscard]] std::string restart(const Window& window) const;
    bool show_notice(const Error& error, const std::string& problem, bool& quit) const;

    std::filesystem::path kernel_file_;
    std::vector<Vec4> particles_;
    std::uint64_t step_ = 0;
    std::size_t generation_ = 0;
    std::vector<std::string> parameters_;
    std::vector<std::string> options_;
    std::uint32_t seed_ = 0;
    Shot shot_;
    Stopwatch age_;
    double interval_ = 0;
};

}  // namespace mote::app
