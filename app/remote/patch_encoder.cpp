#include "remote/patch_encoder.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <future>
#include <numeric>

namespace mote::app {
namespace {

constexpr int band_height = 128;
/// Changes are found in columns of this many pixels, which are also JPEG's blocks.
constexpr int column_width = 16;
/// A change of up to this many pixels, such as a button that lights up, is sent without loss at once.
constexpr int small_area = 40'000;

/// From the best quality to the worst. Each level gives between a half and three quarters of the bytes of the
/// one before.
constexpr std::array<JpegSettings, 9> compression_levels{{{90},
                                                          {80},
                                                          {60},
                                                          {45, 1, true},
                                                          {28, 1, true},
                                                          {55, 2, true},
                                                          {35, 2, true},
                                                          {60, 4, true},
                                                          {35, 4, true}}};

/// Returns the smallest rectangle of whole columns that holds what differs within a band.
Rectangle changed_part(const Image& before, const Image& after, const Rectangle& band) {
    Rectangle changed;
    for (int y = band.top; y < band.bottom; ++y) {
        const auto is_same = [&](int left, int width) {
            const auto bytes = static_cast<std::size_t>(3 * std::min(width, band.right - left));
            return std::memcmp(pixel_at(before, left, y), pixel_at(after, left, y), bytes) == 0;
        };
        if (is_same(0, band.right)) continue;
        int first = 0;
        while (is_same(first, column_width)) first += column_width;
        int last = (band.right - 1) / column_width * column_width;
        while (is_same(last, column_width)) last -= column_width;
        changed = changed.joined_with({first, y, std::min(last + column_width, band.right), y + 1});
    }
    return changed;
}

/// Compresses the parts on a few threads, since one alone cannot keep up with a large window.
std::vector<Patch> as_jpeg(const Image& picture, std::vector<Rectangle> parts, const JpegSettings& settings) {
    // Stretched bands would show their seams.
    if (settings.shrink > 1)
        parts = {
            std::accumulate(parts.begin(), parts.end(), Rectangle{}, std::mem_fn(&Rectangle::joined_with))};
    constexpr std::size_t threads = 4;
    std::vector<Patch> patches(parts.size());
    std::vector<std::future<void>> workers;
    for (std::size_t first = 0; first < std::min(threads, parts.size()); ++first) {
        workers.push_back(std::async(std::launch::async, [&, first] {
            for (std::size_t i = first; i < parts.size(); i += threads)
                patches[i] = {parts[i], false, encode_jpeg(picture, parts[i], settings)};
        }));
    }
    for (std::future<void>& worker : workers) worker.get();
    return patches;
}

bool has_area(const Rectangle& part) {
    return part.area() > 0;
}

}  // namespace

std::vector<Patch> PatchEncoder::changes_to(std::shared_ptr<const Image> picture, std::size_t budget) {
    const std::shared_ptr<const Image> before = std::exchange(picture_, std::move(picture));
    if (before == picture_) return {};
    const bool is_resized = !before || before->width != picture_->width || before->height != picture_->height;
    if (is_resized)
        inexact_.assign(static_cast<std::size_t>((picture_->height + band_height - 1) / band_height), {});

    std::vector<Rectangle> parts;
    int area = 0;
    for (int top = 0; top < picture_->height; top += band_height) {
        const Rectangle band{0, top, picture_->width, std::min(top + band_height, picture_->height)};
        const Rectangle part = is_resized ? band : changed_part(*before, *picture_, band);
        if (has_area(part)) parts.push_back(part);
        area += part.area();
    }
    if (area > small_area) return encode_within(parts, budget);

    std::vector<Patch> patches;
    patches.reserve(parts.size());
    for (const Rectangle& part : parts) patches.push_back({part, true, encode_png(*picture_, part)});
    return patches;
}

std::vector<Patch> PatchEncoder::encode_within(const std::vector<Rectangle>& parts, std::size_t budget) {
    std::vector<Patch> patches;
    std::size_t bytes = 0;
    // What is a little too large is sent all the same, and only the next update has the lower quality.
    for (bool is_done = false; !is_done;) {
        patches = as_jpeg(*picture_, parts, compression_levels.at(level_));
        bytes = 0;
        for (const Patch& patch : patches) bytes += patch.bytes.size();
        const bool can_shrink = level_ + 1 < compression_levels.size();
        if (can_shrink && bytes > budget) ++level_;
        is_done = !can_shrink || bytes <= budget + (budget / 2);
    }
    // The quality rises only after a while, or it would flicker between two levels.
    updates_with_room_ = bytes < budget * 3 / 5 ? updates_with_room_ + 1 : 0;
    if (level_ > 0 && (updates_with_room_ >= 10 || bytes < budget / 4)) {
        --level_;
        updates_with_room_ = 0;
    }

    for (const Patch& patch : patches) {
        const Rectangle& part = patch.part;
        for (int band = part.top / band_height; band * band_height < part.bottom; ++band) {
            Rectangle& inexact = inexact_[static_cast<std::size_t>(band)];
            inexact = inexact.joined_with({part.left, std::max(part.top, band * band_height), part.right,
                                           std::min(part.bottom, (band + 1) * band_height)});
        }
    }
    return patches;
}

bool PatchEncoder::is_exact() const {
    return std::ranges::none_of(inexact_, has_area);
}

Patch PatchEncoder::next_exact_part(std::size_t budget) {
    Rectangle& rest = *std::ranges::find_if(inexact_, has_area);
    // A PNG of particles takes about a byte for each pixel.
    const auto rows = static_cast<int>(
        std::clamp<std::size_t>(budget / static_cast<std::size_t>(rest.width()), 1, band_height));
    const Rectangle strip{rest.left, rest.top, rest.right, std::min(rest.top + rows, rest.bottom)};
    rest.top = strip.bottom;
    return {strip, true, encode_png(*picture_, strip)};
}

}  // namespace mote::app
