#include "ui/panels/panels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ui/theme.hpp"
#include "ui/widget_list.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

/// Shows the title and the buttons at the top of the main panel.
void show_header(Controls& controls) {
    Viewer& viewer = controls.viewer;
    const float top = ImGui::GetCursorPosY();
    push_font(Font::title);
    text("mote");
    ImGui::PopFont();
    ImGui::SameLine(0, em(0.9F));
    ImGui::SetCursorPosY(top + em(0.4F));
    if (small_button("Gallery")) controls.show_gallery = true;
    ImGui::SameLine();
    ImGui::SetCursorPosY(top + em(0.4F));
    if (small_button("Lab")) controls.show_lab = !controls.show_lab;
    tooltip("Lessons, the frame stepper and planted faults.");
    ImGui::SameLine();
    ImGui::SetCursorPosY(top + em(0.4F));
    const double rate = controls.frame_rate.per_second();
    // The rate would be the only thing that changes in a paused window.
    const bool is_still = controls.playback.is_paused() && !ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    right_aligned_text(
        dim_colour(), fmt::format("step {}  ·  {}", viewer.workspace.source().step_number(),
                                  is_still ? "paused" : fmt::format("{:.{}f} fps", rate, rate < 10 ? 1 : 0)));

    ImGui::BeginDisabled(controls.simulation() == nullptr);
    const bool is_paused = controls.playback.is_paused();
    if (shared_button(is_paused ? "Resume###pause" : "Pause###pause", 0, 5, is_paused))
        controls.playback.toggle_pause();
    if (shared_button("Step", 1, 5)) controls.step_once();
    if (shared_button("Reset", 2, 5)) controls.attempt([&] { viewer.reset(); });
    ImGui::EndDisabled();
    if (shared_button("Inspect", 3, 5, controls.show_inspector))
        controls.show_inspector = !controls.show_inspector;
    tooltip("Look inside the buffers.");
    if (shared_button("Keys", 4, 5, controls.show_keys)) controls.show_keys = !controls.show_keys;
}

/// Shows the name of the data, and the buttons at the top of its panel.
void show_data_header(Controls& controls) {
    const std::shared_ptr<const LoadedStep> loaded = controls.files();
    std::string name = controls.source().title();
    if (loaded) {
        const std::filesystem::path path =
            loaded->series ? loaded->series->path() / ""
                           : std::filesystem::path(loaded->buffers.front().table().name) / "";
        name = std::filesystem::absolute(path).lexically_normal().parent_path().filename();
    }
    push_font(Font::title);
    fitted_text(name, ImGui::GetContentRegionAvail().x);
    ImGui::PopFont();
    toggle_button("Inspect", 0, 4, controls.show_inspector);
    tooltip("Look at the rows and their statistics.");
    ImGui::BeginDisabled(controls.playback.folder() == nullptr);
    toggle_button("Plot", 1, 4, controls.show_plot);
    ImGui::EndDisabled();
    tooltip("Plot a field, or the selected point, over all steps of a folder.");
    toggle_button("Keys", 2, 4, controls.show_keys);
    toggle_button("Demo", 3, 4, controls.show_demo);
    tooltip("Show the scenes and the lab.");
}

bool is_about_data(const Controls& controls) {
    return controls.simulation() == nullptr && !controls.show_demo;
}

/// Shows a panel between `left` and `right` that grows upward from `bottom`. Returns its top.
float show_above(const char* name, float left, float right, float bottom,
                 const std::function<void()>& contents) {
    const float width = std::clamp(right - left, em(8), em(46));
    ImGui::SetNextWindowPos({(left + right) / 2, bottom}, ImGuiCond_Always, {0.5F, 1});
    ImGui::SetNextWindowSizeConstraints({width, 0},
                                        {width, std::max((width <= em(20) ? 0.98F : 0.6F) * bottom, em(4))});
    if (ImGui::Begin(name, nullptr,
                     fixed_panel | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing))
        contents();
    const float top = bottom - ImGui::GetWindowHeight() - em(0.4F);
    ImGui::End();
    return top;
}

bool is_showing(const Notice& notice) {
    return !notice.text.empty() && notice.age.milliseconds() <= (notice.is_warning ? 9000 : 4000);
}

const ImVec4& colour_of_notice(const Notice& notice) {
    return notice.is_warning ? colour::warning : ImGui::GetStyleColorVec4(ImGuiCol_Text);
}

/// Whether a lesson's card is so narrow that it may need its whole column. It then shows the notice itself.
bool card_fills_column(const Controls& controls, float left, float right) {
    return controls.lesson_run && right - left <= em(20);
}

/// Shows the lesson and the compiler's errors, if any, stacked above `bottom`. Returns the top of the stack.
float show_teaching_above(Controls& controls, float left, float right, float bottom) {
    if (const std::optional<LessonRun> lesson_run = controls.lesson_run)
        bottom = show_above("lesson", left, right, bottom, [&] {
            show_lesson(controls, *lesson_run);
            if (card_fills_column(controls, left, right) && is_showing(controls.notice))
                wrapped_text(colour_of_notice(controls.notice), controls.notice.text);
        });
    if (const auto& file = controls.kernel_file; file && !file->errors().empty())
        bottom = show_above("errors", left, right, bottom, [&] { show_compiler_errors(*file); });
    return bottom;
}

/// Shows the notice between `left` and `right`. It stands above `bottom`, as far as the window has room.
void show_notice(const Notice& notice, float left, float right, float bottom) {
    if (!is_showing(notice)) return;
    const ImVec2 padding = ImGui::GetStyle().WindowPadding;
    const float width = std::clamp(right - left - (2 * padding.x), em(7), em(23));
    const float height = ImGui::CalcTextSize(notice.text.c_str(), nullptr, false, width).y + (2 * padding.y);
    ImGui::SetNextWindowPos({(left + right) / 2, std::max(bottom - em(0.9F) - height, 0.0F)},
                            ImGuiCond_Always, {0.5F, 0});
    if (ImGui::Begin("notice", nullptr,
                     fixed_panel | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs |
                         ImGuiWindowFlags_NoFocusOnAppearing)) {
        ImGui::PushTextWrapPos(padding.x + width);
        text(colour_of_notice(notice), notice.text);
        list_widget("notice");
        ImGui::PopTextWrapPos();
    }
    ImGui::End();
}

/// Returns the widths of the main panel and of the side panel. A panel that is not shown has none.
std::pair<float, float> panel_widths(const Controls& controls, ImVec2 screen) {
    const bool has_side = controls.show_inspector || controls.show_stepper || controls.sweep;
    // A lesson's card needs a column of its own, so the side panel may have to be narrower.
    const float card_width = controls.lesson_run ? em(16) : 0;
    const float side_width =
        controls.show_panels && has_side ? std::clamp(screen.x - card_width, em(18), em(28)) : 0;
    // If there is no room for all, the side panel or the card replaces the main panel.
    const bool has_main =
        controls.show_panels &&
        (has_side ? screen.x > em(72) : screen.x > em(27) + card_width || !controls.lesson_run);
    const float main_width = has_main ? em(is_about_data(controls) ? 21 : 25) : 0;
    return {main_width, side_width};
}

}  // namespace

void Panels::show_data_sections(Controls& controls) {
    show_data_header(controls);
    if (section("Data", true)) data_.show_contents(controls);
    const bool shows_map = controls.viewer.display.view().map.has_value();
    if (section(shows_map ? "Heat map" : "Points", true)) data_.show_settings(controls);
    if (!shows_map && section("Camera", true)) show_camera(controls);
    if (section("Figure", true)) show_figure(controls);
    if (section("View", false)) {
        show_renderers(controls);
        show_view(controls);
    }
    show_open(controls);
}

void Panels::show_main_panel(Controls& controls, float margin, float width) {
    ImGui::SetNextWindowPos({margin, margin});
    ImGui::SetNextWindowSizeConstraints(
        {width, 0}, {width, std::max(ImGui::GetIO().DisplaySize.y - (2 * margin), em(4))});
    const bool is_open = ImGui::Begin(is_about_data(controls) ? "data" : "mote", nullptr,
                                      fixed_panel | ImGuiWindowFlags_AlwaysAutoResize);
    if (is_open && is_about_data(controls)) {
        show_data_sections(controls);
    } else if (is_open && controls.show_lab) {
        show_header(controls);
        ImGui::Separator();
        show_teaching(controls);
        ImGui::Separator();
        if (button("Back to the settings", {-1, 0})) controls.show_lab = false;
    } else if (is_open) {
        show_header(controls);
        if (controls.simulation() == nullptr && button("Back to the data", {-1, 0}))
            controls.show_demo = false;
        if (controls.simulation() != nullptr && section("Memory mode", true)) {
            show_modes(controls);
            show_timing(controls.viewer);
        }
        show_renderers(controls);
        if (section("Scene", true)) show_scene(controls);
        if (section("Kernels", controls.kernel_file.has_value())) show_kernels(controls);
        if (section("View", false)) show_view(controls);
        if (controls.simulation() != nullptr && section("Colours and figure", false)) {
            data_.show_settings(controls);
            show_camera(controls);
            show_figure(controls);
        }
    }
    ImGui::End();
}

void Panels::show_side_panel(Controls& controls, float margin, float width) {
    if (width > 0) {
        ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - margin - width, margin});
        ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y - (2 * margin)});
    }
    if (width > 0 && controls.show_inspector) {
        inspector_.show(controls);
        return;
    }
    if (width > 0 && controls.show_stepper) {
        show_stepper(controls);
    } else if (width > 0 && controls.sweep) {
        sweep_.show(controls, *controls.sweep);
    }
    InspectorPanel::hide(controls);
}

void Panels::show(Controls& controls) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float margin = em(0.6F);
    const auto [main_width, side_width] = panel_widths(controls, screen);
    const float left = main_width + (2 * margin);
    const float right = screen.x - side_width - (2 * margin);

    if (controls.tour) controls.tour->show(controls);
    if (main_width > 0) show_main_panel(controls, margin, main_width);
    show_side_panel(controls, margin, side_width);
    if (controls.show_keys) {
        show_keys(controls);
    } else if (controls.show_gallery) {
        gallery_.show(controls);
    }
    if (controls.loader || controls.video) show_loading(controls);

    float top = 0;
    float bottom = screen.y - margin;
    if (controls.show_panels) {
        if (!card_fills_column(controls, left, right)) top = show_time_panel(controls, left, right, margin);
        // The plots would show a question's answer before it is given.
        if (!controls.lesson_run || !controls.lesson_run->awaits_answer())
            bottom = show_readings(controls.viewer, left, right, bottom);
        if (controls.show_plot && controls.playback.folder() != nullptr && controls.files())
            bottom = show_above("plot", left, right, bottom, [&] { plot_.show(controls); });
    }
    bottom = show_teaching_above(controls, left, right, bottom);
    if (!controls.show_keys && !card_fills_column(controls, left, right))
        show_notice(controls.notice, left, right, bottom);
    hint_.show(controls, (left + right) / 2, top);
    controls.free_area = {{main_width, controls.simulation() == nullptr ? top : 0},
                          {screen.x - side_width, bottom + margin}};
}

}  // namespace mote::app
