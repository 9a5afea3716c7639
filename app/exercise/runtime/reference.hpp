#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exercise/run_files.hpp"

namespace mote::exercise {

/// Compares what a program draws with what the exercise's formulas give. It reports only the first
/// difference, since the later ones mostly follow from it.
class Reference {
public:
    Reference(Expected expected, bool is_on_gpu) : expected_(expected), is_on_gpu_(is_on_gpu) {}

    /// Judges the vertices that glDrawArrays is about to read, in a window of that many pixels.
    void before_draw(int first, int count, int window_pixels);
    /// Judges a finished frame. Its rows of RGB bytes go from the bottom up.
    void end_frame(const std::vector<std::uint8_t>& rgb, int width);

    [[nodiscard]] int frame() const { return frame_; }
    /// Whether the program is meant to cope with a window that changes its size.
    [[nodiscard]] bool resizes() const {
        return expected_ == Expected::resized_spiral || expected_ == Expected::anything;
    }

private:
    void judge_ripples(const std::vector<std::uint8_t>& rgb, int width) const;
    void judge_points_picture(const std::vector<std::uint8_t>& rgb) const;
    void fail(const char* rule, const std::string& message) const;

    Expected expected_;
    bool is_on_gpu_;  // where an old driver may hide from the checking layer what a kernel is given
    int frame_ = 0;
    bool has_drawn_ = false;
};

}  // namespace mote::exercise
