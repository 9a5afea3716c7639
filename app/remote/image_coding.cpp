#include "remote/image_coding.hpp"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <memory>

#include <mote/core/error.hpp>

namespace mote::app {
namespace {

using JpegCoder = std::unique_ptr<void, int (*)(tjhandle)>;

/// Halves both sides of a part of an image, by taking the mean of each four pixels.
Image halved(const Image& image, const Rectangle& part) {
    Image half{(part.width() + 1) / 2, (part.height() + 1) / 2, {}};
    half.rgb.resize(std::size_t{3} * static_cast<std::size_t>(half.width * half.height));
    std::uint8_t* next = half.rgb.data();
    for (int y = part.top; y < part.bottom; y += 2) {
        const std::uint8_t* upper = pixel_at(image, 0, y);
        const std::uint8_t* lower = pixel_at(image, 0, std::min(y + 1, part.bottom - 1));
        for (int x = part.left; x < part.right; x += 2) {
            const int beside = x + 1 < part.right ? 3 : 0;
            for (int i = 3 * x; i < (3 * x) + 3; ++i)
                *next++ = static_cast<std::uint8_t>(
                    (upper[i] + upper[i + beside] + lower[i] + lower[i + beside] + 2) / 4);
        }
    }
    return half;
}

}  // namespace

Rectangle Rectangle::joined_with(const Rectangle& other) const {
    if (area() == 0 || other.area() == 0) return area() == 0 ? other : *this;
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
}

std::string encode_png(const Image& image, const Rectangle& part) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = static_cast<png_uint_32>(part.width());
    png.height = static_cast<png_uint_32>(part.height());
    png.format = PNG_FORMAT_RGB;
    png.flags = PNG_IMAGE_FLAG_FAST;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, pixel_at(image, part.left, part.top),
                                  3 * image.width, nullptr) == 0)
        throw Error("make a PNG", png.message);
    bytes.resize(size);
    return bytes;
}

std::string encode_jpeg(const Image& image, const Rectangle& part, const JpegSettings& settings) {
    if (settings.shrink > 1) {
        const Image half = halved(image, part);
        return encode_jpeg(half, Rectangle::all_of(half),
                           {settings.quality, settings.shrink / 2, settings.is_progressive});
    }
    const JpegCoder coder(tjInitCompress(), tjDestroy);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    const int outcome = tjCompress2(coder.get(), pixel_at(image, part.left, part.top), part.width(),
                                    3 * image.width, part.height(), TJPF_RGB, &bytes, &size, TJSAMP_420,
                                    settings.quality, settings.is_progressive ? TJFLAG_PROGRESSIVE : 0);
    const std::unique_ptr<unsigned char, void (*)(unsigned char*)> owner(bytes, tjFree);
    if (outcome != 0) throw Error("make a JPEG", tjGetErrorStr2(coder.get()));
    return {reinterpret_cast<const char*>(bytes), size};
}

Image decode_jpeg(std::string_view bytes) {
    const JpegCoder coder(tjInitDecompress(), tjDestroy);
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    Image image;
    int sampling = 0;
    int colour_space = 0;
    if (tjDecompressHeader3(coder.get(), data, bytes.size(), &image.width, &image.height, &sampling,
                            &colour_space) != 0)
        throw InputError("read a JPEG", tjGetErrorStr2(coder.get()));
    image.rgb.resize(std::size_t{3} * static_cast<std::size_t>(image.width * image.height));
    if (tjDecompress2(coder.get(), data, bytes.size(), image.rgb.data(), 0, 0, 0, TJPF_RGB, 0) != 0)
        throw InputError("read a JPEG", tjGetErrorStr2(coder.get()));
    return image;
}

}  // namespace mote::app
