#include <png.h>

#include <memory>
#include <string>

#include <mote/core/error.hpp>
#include <mote/io/output_file.hpp>
#include <mote/io/png.hpp>

namespace mote {

void write_png(const std::filesystem::path& path, const Image& image) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = static_cast<png_uint_32>(image.width);
    png.height = static_cast<png_uint_32>(image.height);
    png.format = PNG_FORMAT_RGB;

    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(png);
    const auto encoded = std::make_unique_for_overwrite<char[]>(bytes);  // NOLINT(modernize-avoid-c-arrays)
    if (png_image_write_to_memory(&png, encoded.get(), &bytes, 0, image.rgb.data(), 0, nullptr) == 0)
        throw InputError("write " + path.string(), png.message);
    OutputFile file(path);
    file.write(encoded.get(), bytes);
    file.commit();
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
