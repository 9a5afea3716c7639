#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include <mote/core/detail/names.hpp>
#include <mote/core/error.hpp>
#include <mote/io/output_file.hpp>

#include "common/child_process.hpp"
#include "video/video.hpp"

namespace mote::app {
namespace {

/// Returns ffmpeg's name for the container format that matches a file's extension.
const char* container_of(const std::filesystem::path& path) {
    const std::string ending = path.extension().string();
    if (detail::same_name(ending, ".mkv")) return "matroska";
    if (detail::same_name(ending, ".mov")) return "mov";
    return detail::same_name(ending, ".webm") ? "webm" : "mp4";
}

std::vector<std::string> command_for(const std::filesystem::path& path, const char* container, Extent size,
                                     int frames_per_second) {
    return {"ffmpeg", "-hide_banner", "-loglevel", "level+error", "-xerror", "-y", "-f", "rawvideo",
            "-pixel_format", "rgb24", "-video_size", fmt::format("{}x{}", size.width, size.height),
            "-framerate", std::to_string(frames_per_second), "-i", "pipe:0",
            // Players expect an even width and height, and the colour space of HD video.
            "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p",
            "-colorspace", "bt709", "-crf", "17", "-f", container,
            "file:" + path.string()};  // the prefix keeps a name from being read as an option or a URL
}

/// Collects what ffmpeg prints, in an in-memory file. Unlike a pipe, that never makes ffmpeg wait for a
/// reader.
class FfmpegLog {
public:
    FfmpegLog() = default;
    FfmpegLog(const FfmpegLog&) = delete;
    FfmpegLog& operator=(const FfmpegLog&) = delete;
    ~FfmpegLog() { close(descriptor_); }

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::string text() const {
        std::string text(4096, ' ');
        text.resize(
            static_cast<std::size_t>(std::max<ssize_t>(pread(descriptor_, text.data(), text.size(), 0), 0)));
        return text.erase(text.find_last_not_of('\n') + 1);
    }
    [[nodiscard]] bool has_error() const {
        const std::string said = text();
        return said.find("[error]") != std::string::npos || said.find("[fatal]") != std::string::npos;
    }

private:
    int descriptor_ = memfd_create("ffmpeg's messages", MFD_CLOEXEC);
};

/// Encodes a video by sending raw frames to an ffmpeg child process.
class Ffmpeg final : public Video {
public:
    Ffmpeg(const std::filesystem::path& path, Extent size, int frames_per_second) : path_(path), file_(path) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw Error(action(), std::strerror(errno));
        const int error =
            spawn(command_for(file_.partial_path(), container_of(path), size, frames_per_second), ends[0],
                  log_.descriptor(), child_);
        close(ends[0]);
        frames_ = ends[1];
        if (error == 0) return;
        close(frames_);
        throw Error(action(), error == ENOENT
                                  ? "ffmpeg is not on the PATH. Install it (apt install ffmpeg), or write "
                                    "pictures with --video frames/%04d.png"
                                  : fmt::format("ffmpeg does not start: {}", std::strerror(error)));
    }
    Ffmpeg(const Ffmpeg&) = delete;
    Ffmpeg& operator=(const Ffmpeg&) = delete;
    ~Ffmpeg() override {
        if (frames_ < 0) return;
        kill(child_, SIGKILL);
        wait_for_end();
    }

    void add(const Image& frame) override {
        for (std::size_t sent = 0; sent < frame.rgb.size();) {
            const ssize_t count =
                send(frames_, frame.rgb.data() + sent, frame.rgb.size() - sent, MSG_NOSIGNAL);
            if (count < 0 && errno != EINTR) fail(wait_for_end());
            sent += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        }
    }

    void finish() override {
        // Some versions exit with 0 although they could not write the end of the file.
        if (const int status = wait_for_end(); status != 0 || log_.has_error()) fail(status);
        file_.commit();
    }

private:
    [[nodiscard]] std::string action() const { return fmt::format("write the video '{}'", path_.string()); }

    int wait_for_end() {
        close(std::exchange(frames_, -1));
        int status = 0;
        while (waitpid(child_, &status, 0) < 0 && errno == EINTR) {
        }
        return status;
    }

    [[noreturn]] void fail(int status) const {
        std::string cause = "ffmpeg could not finish it";
        if (WIFSIGNALED(status)) {
            cause = fmt::format("ffmpeg was ended by signal {}", WTERMSIG(status));
        } else if (status != 0) {
            cause = fmt::format("ffmpeg gave up with code {}", WEXITSTATUS(status));
        }
        const std::string said = log_.text();
        throw Error(action(), said.empty() ? cause : fmt::format("{}. It said:\n{}", cause, said));
    }

    std::filesystem::path path_;
    OutputFile file_;
    FfmpegLog log_;
    pid_t child_ = 0;
    int frames_ = -1;
};

}  // namespace

std::unique_ptr<Video> open_with_ffmpeg(const std::filesystem::path& path, Extent size,
                                        int frames_per_second) {
    return std::make_unique<Ffmpeg>(path, size, frames_per_second);
}

}  // namespace mote::app
