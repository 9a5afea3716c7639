#pragma once

#include <mote/gl/headless_context.hpp>
#include <mote/render/pixel_reader.hpp>

#include "remote/tabs.hpp"
#include "window/window_host.hpp"

namespace mote::app {

/// Connects the user interface to browser tabs. Frames are drawn offscreen, read back, and sent to the tabs,
/// and the tabs' input comes back as events. Derived classes provide the way to the tabs.
class RemoteHost : public WindowHost {
public:
    /// The window has that size until a tab says how much room it has. Without `ui_scale`, the size of the
    /// panels follows the tab's screen.
    RemoteHost(Extent size, std::optional<float> ui_scale);

    /// Waits until the next frame is due. While no tab is visible, the window counts as minimised.
    std::optional<FrameInput> poll() override;
    void present() override;
    [[nodiscard]] Target target() const override { return canvas_.target(); }
    /// Whether `poll` would ask for a frame.
    [[nodiscard]] bool is_seen() const { return wants_frame() || tabs_.is_any_visible(); }

    void set_title(const std::string& title) override { tabs_.tell_all({{"title", title}}); }
    [[nodiscard]] bool is_fullscreen() const override { return room_.is_fullscreen; }
    void set_fullscreen(bool on) override { tabs_.tell_user({{"fullscreen", on}}); }
    [[nodiscard]] bool has_vsync() const override { return has_vsync_; }
    void set_vsync(bool on) override { has_vsync_ = on; }
    [[nodiscard]] std::string clipboard() const override { return tabs_.clipboard(); }
    void set_clipboard(const std::string& text) override { tabs_.set_clipboard(text); }
    void set_text_cursor(bool on) override;

protected:
    /// Whether a frame is needed even if no tab is visible.
    [[nodiscard]] virtual bool wants_frame() const { return false; }
    [[nodiscard]] Tabs& tabs() { return tabs_; }
    /// The last frame that was presented.
    [[nodiscard]] const Image& picture() const { return *picture_; }

private:
    void resize(Extent size);

    HeadlessContext context_;
    GlFramebuffer canvas_;
    PixelReader reader_;
    Tabs tabs_;
    std::shared_ptr<const Image> picture_ = std::make_shared<Image>();
    SizeMessage room_;
    std::optional<float> ui_scale_;
    bool has_vsync_ = true;
    bool shows_text_cursor_ = false;
    std::chrono::steady_clock::time_point next_frame_;
    Stopwatch since_frame_;
    Stopwatch since_change_;
};

}  // namespace mote::app
