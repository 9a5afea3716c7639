#include "ui/panels/stepper_diagram.hpp"

#include <fmt/core.h>

#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

/// Draws boxes and arrows on a grid of 100 by 100.
class Diagram {
public:
    Diagram() : corner_(ImGui::GetCursorScreenPos()), size_(ImGui::GetContentRegionAvail().x, em(12)) {
        ImGui::Dummy(size_);
    }

    /// Draws a box around its lines, of which the second takes the box's colour.
    void box(float x, float y, float width, const ImVec4& ink, bool is_lit,
             const std::vector<std::string>& lines) const {
        constexpr float line_height = 9;
        const float half = (line_height * static_cast<float>(lines.size()) / 2) + 2;
        const ImVec2 low = at(x - (width / 2), y - half);
        const ImVec2 high = at(x + (width / 2), y + half);
        canvas().AddRectFilled(low, high, ImGui::GetColorU32({ink.x, ink.y, ink.z, is_lit ? 0.25F : 0.05F}),
                               em(0.3F));
        canvas().AddRect(low, high, ImGui::GetColorU32({ink.x, ink.y, ink.z, is_lit ? 1 : 0.35F}), em(0.3F));
        for (std::size_t i = 0; i < lines.size(); ++i)
            label(x, y - half + 2 + (line_height * (static_cast<float>(i) + 0.5F)),
                  i == 1 ? ink : ImGui::GetStyleColorVec4(ImGuiCol_Text), fitted(lines[i], high.x - low.x));
    }

    /// Draws a frame around the middle row of boxes, with words in the gap above them.
    void enclose_middle(const ImVec4& ink, const std::string& words) const {
        canvas().AddRect(at(-1, 32), at(101, 68), ImGui::GetColorU32(ink), em(0.4F), 0, em(0.1F));
        label(50, 25, ink, words);
    }

    void arrow(float x, float from_y, float to_y, const ImVec4& ink, bool is_lit,
               const std::string& words) const {
        const ImVec2 tip = at(x, to_y);
        const float back = to_y > from_y ? -em(0.5F) : em(0.5F);
        const ImU32 line = ImGui::GetColorU32(is_lit ? ink : dim_colour());
        canvas().AddLine(at(x, from_y), {tip.x, tip.y + back}, line, em(is_lit ? 0.16F : 0.07F));
        canvas().AddTriangleFilled(tip, {tip.x - em(0.3F), tip.y + back}, {tip.x + em(0.3F), tip.y + back},
                                   line);
        const ImVec2 middle = at(x, (from_y + to_y) / 2);
        canvas().AddText({middle.x + em(0.5F), middle.y - em(0.5F)}, line, words.c_str());
    }

private:
    static ImDrawList& canvas() { return *ImGui::GetWindowDrawList(); }
    [[nodiscard]] ImVec2 at(float x, float y) const {
        return {corner_.x + (size_.x * x / 100), corner_.y + (size_.y * y / 100)};
    }
    void label(float x, float y, const ImVec4& ink, const std::string& words) const {
        const ImVec2 extent = ImGui::CalcTextSize(words.c_str());
        canvas().AddText({at(x, y).x - (extent.x / 2), at(x, y).y - (extent.y / 2)}, ImGui::GetColorU32(ink),
                         words.c_str());
    }

    ImVec2 corner_;
    ImVec2 size_;
};

void show_buffer(const Diagram& diagram, const StepperView& view, const StepperView::BufferView& buffer,
                 float x) {
    const ImVec4& kernel_ink = colour_of(InteropStep::kernel);
    const ImVec4& gl_ink = colour_of(InteropStep::draw);
    const bool is_read = buffer.is_read_side;
    const bool has_stepped = view.has_just_run(InteropStep::kernel);
    diagram.box(x, 50, 48, buffer.is_opengls ? gl_ink : kernel_ink, true,
                {buffer.title(), buffer.owner, buffer.values()});
    diagram.arrow(x, is_read ? 34.5F : 13, is_read ? 13 : 34.5F, kernel_ink, has_stepped,
                  is_read ? "reads" : "writes");
    if (view.is_drawn_in_place) {
        if (is_read) diagram.arrow(x, 65.5F, 87, gl_ink, view.has_just_run(InteropStep::draw), "is drawn by");
    } else if (is_read == (view.record_of(InteropStep::swap) != nullptr)) {
        // The copy or the image for OpenGL is made after the kernel, from the side that it has just written.
        diagram.arrow(x, 65.5F, 87, gl_ink, has_stepped, view.is_splatted ? "its image" : "a copy");
    }
}

}  // namespace

const ImVec4& colour_of(InteropStep step) {
    constexpr std::array phases{Phase::map,  Phase::map,  Phase::kernel, Phase::unmap,
                                Phase::copy, Phase::draw, Phase::unmap};
    return colour::phases.at(index_of(phases.at(static_cast<std::size_t>(step))));
}

void show_stepper_diagram(const StepperView& view) {
    const Diagram diagram;
    diagram.box(50, 6.5F, 100, colour_of(InteropStep::kernel), view.has_just_run(InteropStep::kernel),
                {fmt::format("{}, in mode {}", view.uses_cuda ? "CUDA kernels" : "CPU threads", view.mode)});
    if (view.is_external) diagram.enclose_middle(colour::accent, "exported");
    show_buffer(diagram, view, view.buffers[0], 24);
    show_buffer(diagram, view, view.buffers[1], 76);
    diagram.box(50, 93.5F, 100, colour_of(InteropStep::draw), view.has_just_run(InteropStep::draw),
                {"OpenGL: " + view.way_to_opengl});
}

}  // namespace mote::app
