#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include <mote/core/error.hpp>

#include "video/video.hpp"

namespace mote::app {
namespace {

std::vector<std::string> command_for(const std::filesystem::path& path, Extent size) {
    return {"ffmpeg", "-hide_banner", "-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgb24",
            "-video_size", fmt::format("{}x{}", size.width, size.height), "-framerate",
            std::to_string(video_frames_per_second), "-i", "pipe:0",
            // What players take for granted: even sides, and the colours of HD video.
            "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p",
            "-colorspace", "bt709", "-crf", "17",
            "file:" + path.string()};  // so that no name is taken for an option or a URL
}

/// Returns 0 or an errno.
int spawn(std::vector<std::string> words, int input, pid_t& child) {
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID);  // Ctrl+C is for mote, which then ends the film
    const int error = posix_spawnp(&child, arguments.front(), &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

class Ffmpeg final : public Video {
public:
    Ffmpeg(const std::filesystem::path& path, Extent size)
        : path_(path),
          partial_(std::filesystem::path(path).replace_extension(
              fmt::format("partial-{}{}", getpid(), path.extension().string()))) {
        // A socket, since writing to a pipe whose reader has died would kill mote.
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw Error(action(), std::strerror(errno));
        const int error = spawn(command_for(partial_, size), ends[0], child_);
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
        if (frames_ >= 0) {
            kill(child_, SIGKILL);
            wait_for_end();
        }
        std::error_code never_made;
        std::filesystem::remove(partial_, never_made);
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
        if (const int status = wait_for_end(); status != 0) fail(status);
        std::error_code error;
        std::filesystem::rename(partial_, path_, error);
        if (error) throw Error(action(), error.message());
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
        throw Error(action(), WIFSIGNALED(status)
                                  ? fmt::format("ffmpeg was ended by signal {}", WTERMSIG(status))
                                  : fmt::format("ffmpeg gave up with code {}; its own words are above",
                                                WEXITSTATUS(status)));
    }

    std::filesystem::path path_;
    std::filesystem::path partial_;
    pid_t child_ = 0;
    int frames_ = -1;
};

}  // namespace

std::unique_ptr<Video> open_with_ffmpeg(const std::filesystem::path& path, Extent size) {
    return std::make_unique<Ffmpeg>(path, size);
}

}  // namespace mote::app
