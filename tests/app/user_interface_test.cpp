// The whole user interface, driven by input events and with no window.
#include "ui/user_interface.hpp"

#include <imgui.h>

#include <mote/render/canvas.hpp>

#include "support/pictures.hpp"
#include "support/scenes.hpp"
#include "ui/input_queue.hpp"

namespace mote::test {
namespace {

/// A host that only remembers what it was asked for.
struct RecordingHost final : app::Host {
    void set_title(const std::string& text) override { title = text; }
    [[nodiscard]] bool is_fullscreen() const override { return fullscreen; }
    void set_fullscreen(bool on) override { fullscreen = on; }
    [[nodiscard]] bool has_vsync() const override { return false; }
    void set_vsync(bool /*on*/) override {}
    [[nodiscard]] std::string clipboard() const override { return {}; }
    void set_clipboard(const std::string& /*text*/) override {}
    void set_text_cursor(bool /*on*/) override {}

    std::string title;
    bool fullscreen = false;
};

class WithoutAWindow : public MachineTest {
protected:
    static constexpr Extent size{800, 600};

    /// Gives all the events at once, and then runs enough frames for them to be handled.
    void send(const std::vector<app::InputEvent>& events) {
        ui.frame({events, canvas.target(), size});
        for (std::size_t i = 0; i < events.size(); ++i) ui.frame({{}, canvas.target(), size});
    }
    void press(char label) {
        send({app::KeyEvent{app::key_of(label)},
              app::KeyEvent{app::key_of(label), app::KeyEvent::Action::release}});
    }

    GlFramebuffer canvas = make_canvas(size);
    Viewer viewer{machine(), SceneRequest::of_default(500), {Mode::cpu}};
    RecordingHost host;
    app::UserInterface ui{viewer, host};
};

TEST_F(WithoutAWindow, KeysPauseStepAndAskTheHostForFullscreen) {
    press(' ');
    press('N');
    EXPECT_EQ(host.title, "mote: flow, 500 particles, cpu, paused at step 1");
    press('F');
    EXPECT_TRUE(host.fullscreen);
}

TEST_F(WithoutAWindow, ThePanelsAreDrawnIntoTheGivenTargetAndADragOrbits) {
    press(' ');
    const std::size_t with_panels = lit_pixels(read_pixels(canvas.target()));
    press('H');
    const Image scene = read_pixels(canvas.target());
    EXPECT_LT(lit_pixels(scene) + 1000, with_panels);

    send({app::PointerEvent{600, 300}, app::ButtonEvent{.is_down = true}});
    send({app::PointerEvent{700, 300}});
    send({app::ButtonEvent{}});
    EXPECT_NE(read_pixels(canvas.target()).rgb, scene.rgb);
    press('C');
    EXPECT_EQ(read_pixels(canvas.target()).rgb, scene.rgb);
}

TEST(TypedText, IsHandedOverInAnEarlierFrameThanCtrl) {
    ImGuiContext* context = ImGui::CreateContext();
    app::InputQueue queue;
    queue.add({app::TextEvent{'a'}, app::TextEvent{'b'}, app::KeyEvent{.modifiers = {.control = true}}});
    EXPECT_EQ(queue.feed_imgui().size(), 2U);
    EXPECT_EQ(queue.feed_imgui().size(), 1U);
    ImGui::DestroyContext(context);
}

}  // namespace
}  // namespace mote::test
