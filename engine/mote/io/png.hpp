#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace mote {

/// Eight-bit sRGB, three bytes a pixel, top row first.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgb;
};

/// The file appears whole or not at all, so a failure leaves an earlier one as it was.
void write_png(const std::filesystem::path& path, const Image& image);

Image decode_png(std::string_view bytes);

}  // namespace mote
