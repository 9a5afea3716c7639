#pragma once

#include <array>
#include <csignal>
#include <optional>

#include <mote/gl/framebuffer.hpp>

#include "timed_run.hpp"
#include "video/video.hpp"

namespace mote::app {

/// What `--video` records. It reports its progress, and while it lasts Ctrl+C ends the run with the frames so
/// far.
class Film {
public:
    Film(const std::filesystem::path& path, Extent size, std::optional<std::uint64_t> expected_frames);
    Film(const Film&) = delete;
    Film& operator=(const Film&) = delete;
    ~Film();

    /// A target of another size is scaled to fit. A failure is kept for `finish` to throw, so that the run's
    /// other results are not lost.
    void add(const Target& target);
    void finish();
    [[nodiscard]] static bool is_interrupted();
    [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

private:
    void report_progress();

    std::filesystem::path path_;
    Extent size_;
    std::optional<std::uint64_t> expected_frames_;
    std::unique_ptr<Video> video_;
    std::uint64_t frames_ = 0;
    std::optional<Stopwatch> since_report_;
    std::optional<Error> failure_;
    static constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP};
    std::array<struct sigaction, ending_signals.size()> usual_actions_{};
};

}  // namespace mote::app
