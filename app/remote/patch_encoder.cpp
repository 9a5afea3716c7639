#include "remote/patch_encoder.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <limits>
#include <utility>

namespace mote::app {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
/// A part has come to rest when it has not changed for this long.
constexpr double resting_time = 250;
/// Changes of up to this many pixels in all, such as a button that lights up, are sent without loss at once.
constexpr int small_area = 32'000;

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

/// Joins the parts that touch, since they would show their seams if each were stretched by itself.
std::vector<Rectangle> joined_where_touching(const std::vector<Rectangle>& parts) {
    std::vector<Rectangle> joined;
    for (const Rectangle& part : parts) {
        const auto above = std::ranges::find_if(joined, [&](const Rectangle& other) {
            return other.bottom >= part.top && other.left < part.right && part.left < other.right;
        });
        if (above == joined.end()) {
            joined.push_back(part);
        } else {
            *above = above->joined_with(part);
        }
    }
    return joined;
}

/// Compresses the parts on a few threads, since one alone cannot keep up with a large window.
std::vector<Patch> as_jpeg(const Image& picture, std::vector<Rectangle> parts, const JpegSettings& settings) {
    if (settings.shrink > 1) parts = joined_where_touching(parts);
    constexpr std::size_t most_threads = 4;
    std::vector<Patch> patches(parts.size());
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers(std::min(most_threads, parts.size()));
    for (std::future<void>& worker : workers) {
        worker = std::async(std::launch::async, [&] {
            for (std::size_t i = next++; i < parts.size(); i = next++)
                patches[i] = {parts[i], false, encode_jpeg(picture, parts[i], settings)};
        });
    }
    for (std::future<void>& worker : workers) worker.get();
    return patches;
}

}  // namespace

std::size_t bytes_in(const std::vector<Patch>& patches) {
    std::size_t bytes = 0;
    for (const Patch& patch : patches) bytes += patch.bytes.size();
    return bytes;
}

std::vector<Patch> PatchEncoder::patches_for(std::shared_ptr<const Image> picture, std::size_t budget,
                                             double now) {
    const std::shared_ptr<const Image> before = std::exchange(picture_, std::move(picture));
    const Extent size{picture_->width, picture_->height};
    const bool is_resized = size != grid_.size();
    if (is_resized) {
        grid_ = CellGrid(size);
        rests_at_.assign(grid_.count(), never);
    }
    std::vector<Rectangle> changed = grid_.cover([&](std::size_t cell) {
        return is_resized || (before != picture_ && grid_.differs(*before, *picture_, cell));
    });

    // The smallest changes go first, since they are mostly text.
    std::vector<Patch> small;
    for (int area = 0; !changed.empty() && bytes_in(small) < budget / 8;) {
        const auto smallest = std::ranges::min_element(changed, {}, &Rectangle::area);
        area += smallest->area();
        if (area > small_area) break;
        small.push_back(lossless(*smallest));
        changed.erase(smallest);
    }
    std::vector<Patch> patches;
    if (!changed.empty()) patches = encode_within(changed, budget - std::min(bytes_in(small), budget / 2));
    std::ranges::move(small, std::back_inserter(patches));
    note(patches, now);

    if (const std::optional<Rectangle> part = part_at_rest(changed.empty() ? budget : budget / 4, now)) {
        patches.push_back(lossless(*part));
        note({{*part, true}}, now);
    }
    return patches;
}

std::optional<double> PatchEncoder::next_rest() const {
    const double first = rests_at_.empty() ? never : std::ranges::min(rests_at_);
    return first == never ? std::nullopt : std::optional(first);
}

std::vector<Patch> PatchEncoder::encode_within(const std::vector<Rectangle>& parts, std::size_t budget) {
    std::vector<Patch> patches;
    std::size_t bytes = 0;
    // What is a little too large is sent all the same, and only the next update has the lower quality.
    for (bool is_done = false; !is_done;) {
        patches = as_jpeg(*picture_, parts, compression_levels.at(level_));
        bytes = bytes_in(patches);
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
    return patches;
}

void PatchEncoder::note(const std::vector<Patch>& patches, double now) {
    for (const Patch& patch : patches) {
        for (const std::size_t cell : grid_.cells_in(patch.part))
            rests_at_[cell] = patch.is_lossless ? never : now + resting_time;
    }
}

std::optional<Rectangle> PatchEncoder::part_at_rest(std::size_t budget, double now) const {
    const std::vector<Rectangle> parts =
        grid_.cover([&](std::size_t cell) { return rests_at_[cell] <= now; });
    if (parts.empty()) return std::nullopt;
    // A PNG of particles takes about a byte for each pixel. The limit keeps the time for making it short.
    Rectangle part = std::ranges::max(parts, {}, &Rectangle::area);
    const int pixels = static_cast<int>(std::min<std::size_t>(budget, 150'000));
    part.right =
        std::min(part.right, part.left + (std::max(pixels / part.height() / cell_side, 1) * cell_side));
    return part;
}

}  // namespace mote::app
