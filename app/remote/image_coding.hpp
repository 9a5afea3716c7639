#pragma once

// Compresses parts of a picture in memory, in the two formats that every browser decodes.

#include <string>
#include <string_view>

#include <mote/gl/extent.hpp>
#include <mote/io/png.hpp>

namespace mote::app {

/// A part of a picture, in pixels from its top left. `right` and `bottom` lie just outside it.
struct Rectangle {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    static Rectangle all_of(const Image& image) { return {0, 0, image.width, image.height}; }

    [[nodiscard]] int width() const { return right - left; }
    [[nodiscard]] int height() const { return bottom - top; }
    [[nodiscard]] int area() const { return width() * height(); }
    /// Returns the smallest rectangle that holds both. One without area counts as nothing.
    [[nodiscard]] Rectangle joined_with(const Rectangle& other) const;
};

struct JpegSettings {
    int quality = 90;
    /// The picture's sides are divided by this first, and the browser stretches it again.
    int shrink = 1;
    /// A progressive JPEG takes about three times as long to make, and is much smaller at a low quality.
    bool is_progressive = false;
};

/// Returns the address of a pixel's three bytes.
inline const std::uint8_t* pixel_at(const Image& image, int x, int y) {
    return image.rgb.data() + (3 * ((std::ptrdiff_t{y} * image.width) + x));
}

std::string encode_png(const Image& image, const Rectangle& part);
std::string encode_jpeg(const Image& image, const Rectangle& part, const JpegSettings& settings);
Image decode_jpeg(std::string_view bytes);

}  // namespace mote::app
