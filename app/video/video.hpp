#pragma once

#include <filesystem>
#include <memory>

#include <mote/gl/extent.hpp>
#include <mote/io/png.hpp>

namespace mote::app {

inline constexpr int video_frames_per_second = 60;

/// Somewhere that frames of one size go.
class Video {
public:
    Video() = default;
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    virtual ~Video() = default;

    virtual void add(const Image& frame) = 0;
    virtual void finish() = 0;
};

/// An .mp4, .mkv, .mov or .webm file. It appears at `finish`, so a failure leaves an earlier one as it was.
std::unique_ptr<Video> open_with_ffmpeg(const std::filesystem::path& path, Extent size);

/// PNG files whose names have one %d or %04d, counted from 0. Their folder is made.
std::unique_ptr<Video> open_picture_sequence(const std::filesystem::path& pattern);

}  // namespace mote::app
