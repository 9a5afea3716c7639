#include <png.h>

#include <string>

#include <mote/core/error.hpp>
#include <mote/io/png.hpp>

namespace mote {

void write_png(const std::filesystem::path& path, const Image& image) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = static_cast<png_uint_32>(image.width);
    png.height = static_cast<png_uint_32>(image.height);
    png.format = PNG_FORMAT_RGB;

    const std::string partial = path.string() + ".partial";
    if (png_image_write_to_file(&png, partial.c_str(), 0, image.rgb.data(), 0, nullptr) == 0) {
        throw InputError("write " + path.string(), png.message);
    }
    std::error_code error;
    std::filesystem::rename(partial, path, error);
    if (error) {
        const std::string cause = error.message();
        std::filesystem::remove(partial, error);
        throw InputError("write " + path.string(), cause);
    }
}

Image decode_png(std::string_view bytes) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0)
        throw InputError("read a PNG", png.message);
    png.format = PNG_FORMAT_RGB;
    Image image{static_cast<int>(png.width), static_cast<int>(png.height),
                std::vector<std::uint8_t>(std::size_t{3} * png.width * png.height)};
    if (png_image_finish_read(&png, nullptr, image.rgb.data(), 0, nullptr) == 0)
        throw InputError("read a PNG", png.message);
    return image;
}

}  // namespace mote
