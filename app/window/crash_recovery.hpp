#pragma once

#include "ui/user_interface.hpp"
#include "window/window_host.hpp"

namespace mote::app {

/// Lets a window survive a fault in a live kernel. After such a sticky error nothing on the GPU can be read,
/// and only a new process gets CUDA back. So this copies the particles to the host now and then.
class CrashRecovery {
public:
    explicit CrashRecovery(WindowHost& host) : host_(host) {}

    /// Takes a copy if a live kernel runs and one is due. Call it before each frame.
    void keep_up_with(Controls& controls);

    /// Shows the error and the last copy, and ends by replacing or leaving the process. The viewer is never
    /// touched again, because even its destructor would call CUDA.
    [[noreturn]] void take_over(const Error& error, UserInterface& ui);

    /// Shows the error of the process before this one, if its OpenGL hung before it could do that itself.
    /// Returns false if the user then chooses to quit.
    [[nodiscard]] bool show_inherited_fault() const;

private:
    /// Saves the copy, and returns the command that resumes from it.
    [[nodiscard]] std::vector<std::string> resuming_command(Extent size) const;
    /// Runs the window until the user chooses, and returns true for "Start again". It calls `on_frame`
    /// whenever OpenGL has finished a frame.
    bool show_fault(const std::string& words, const std::function<void()>& on_frame) const;

    WindowHost& host_;
    std::filesystem::path kernel_file_;
    std::vector<Vec4> particles_;
    std::uint64_t step_ = 0;
    std::size_t layout_version_ = 0;
    std::vector<std::string> parameters_;
    Placement placement_;
    unsigned block_size_ = default_block_size;
    Recording::Run run_;
    DrawParams params_;
    Stopwatch age_;
    double interval_ = 0;
};

}  // namespace mote::app
