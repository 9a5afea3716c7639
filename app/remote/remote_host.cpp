#include "remote/remote_host.hpp"

#include <mote/core/error.hpp>
#include <mote/render/canvas.hpp>

#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

Extent within_limits(Extent size) {
    return {std::clamp(size.width, limits::least_picture_side, limits::most_picture_side),
            std::clamp(size.height, limits::least_picture_side, limits::most_picture_side)};
}

}  // namespace

RemoteHost::RemoteHost(Extent size, std::optional<float> ui_scale)
    : canvas_(make_canvas(within_limits(size))), reader_(within_limits(size)), ui_scale_(ui_scale) {}

std::optional<FrameInput> RemoteHost::poll() {
    using namespace std::chrono_literals;
    // There is no screen to wait for, so vsync is the pace of a 60 Hz one.
    if (has_vsync_) std::this_thread::sleep_until(next_frame_);
    const auto now = std::chrono::steady_clock::now();
    next_frame_ = std::max(next_frame_ + 16'600us, now);
    // A still window is drawn less often, since others may need the GPU. Input ends the wait at once.
    const double still_ms = since_change_.milliseconds();
    const auto rest = still_ms > 10'000 ? 200ms : 50ms;
    TabInput input = tabs_.take_input(now + (still_ms > 1000 && !wants_frame() ? rest : 0ms));
    if (!input.is_seen && !wants_frame()) return FrameInput{};

    if (!input.events.empty()) since_change_ = {};
    if (input.room.pixels.width > 0 && std::exchange(room_, input.room).pixels != input.room.pixels)
        resize(input.room.pixels);
    const Extent size = target().size;
    for (InputEvent& event : input.events) {
        if (auto* pointer = std::get_if<PointerEvent>(&event)) {
            pointer->x *= static_cast<float>(size.width);
            pointer->y *= static_cast<float>(size.height);
        }
    }
    return FrameInput{std::move(input.events), target(), size,
                      ui_scale_.value_or(automatic_ui_scale(room_.density, size.height)),
                      static_cast<float>(std::exchange(since_frame_, {}).milliseconds() / 1000)};
}

void RemoteHost::resize(Extent size) try {
    GlFramebuffer canvas = make_canvas(size);
    reader_ = PixelReader(size);
    canvas_ = std::move(canvas);
} catch (const AllocationError& error) {
    print_message("mote: {}, so the window keeps its size.\n", error.summary());
}

void RemoteHost::present() {
    const std::span<const std::uint8_t> pixels = reader_.read(target());
    const auto [width, height] = reader_.size();
    // An unchanged picture stays the same object, which is how the senders know that there is nothing to do.
    if (picture_->width != width || !std::ranges::equal(pixels, picture_->rgb)) {
        picture_ = std::make_shared<Image>(Image{width, height, {pixels.begin(), pixels.end()}});
        since_change_ = {};
    }
    tabs_.show(picture_);
}

void RemoteHost::set_text_cursor(bool on) {
    if (std::exchange(shows_text_cursor_, on) != on) tabs_.tell_all({{"text_cursor", on}});
}

}  // namespace mote::app
