// The frame stepper's panel shows a frame one phase at a time, with a diagram of the buffers and the calls
// that really ran.
#include <fmt/core.h>

#include <mote/core/detail/sizes.hpp>

#include "teaching/planted_faults.hpp"
#include "ui/panels/panels.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

constexpr std::array phase_help{
    "OpenGL hands its buffers over, and may not touch them until the unmap. The picture stands still.",
    "Each step reads one side and writes the other. A mode that copies does it here.",
    "The buffers are OpenGL's again, and every pointer into them has ended.",
    "What was written becomes what is read. Two handles change places; no byte moves.",
    "OpenGL draws the read side, and the frame is over."};

/// In mode `external`, these take the place of the help for the map and the unmap.
constexpr const char* external_map_help =
    "Nothing is mapped: the memory is CUDA's own. The host waits until OpenGL has finished drawing from it.";
constexpr const char* external_unmap_help =
    "Nothing is unmapped. The host waits for the kernels, so that OpenGL sees what they wrote.";

const char* help_for(std::size_t phase, const Viewer& viewer) {
    if (viewer.workspace.placement().mode == Mode::external) {
        if (phase == static_cast<std::size_t>(FramePhase::map)) return external_map_help;
        if (phase == static_cast<std::size_t>(FramePhase::unmap)) return external_unmap_help;
    }
    return phase_help.at(phase);
}

const ImVec4& ink_of(std::size_t phase) {
    constexpr std::array phases{Phase::map, Phase::kernel, Phase::unmap, Phase::copy, Phase::draw};
    return colour::phases.at(index_of(phases.at(phase)));
}

bool is_last(const FrameStepper& stepper, FramePhase phase) {
    return stepper.phases().size() == static_cast<std::size_t>(phase) + 1;
}

void show_phase_buttons(Controls& controls) {
    const FrameStepper& stepper = controls.stepper;
    const std::size_t next = stepper.is_open() ? stepper.phases().size() : 0;
    const auto count = static_cast<int>(frame_phase_names.size());
    for (std::size_t i = 0; i < frame_phase_names.size(); ++i) {
        ImGui::BeginDisabled(i != next);
        if (shared_button(frame_phase_names.at(i), static_cast<int>(i), count, i == next))
            controls.run_phase();
        ImGui::EndDisabled();
    }
    if (stepper.phases().empty()) {
        wrapped_text(dim_colour(), "The lit phase is next. Click it, or press N, to run it.");
        return;
    }
    const std::size_t last = stepper.phases().size() - 1;
    const bool is_skipped =
        is_last(stepper, FramePhase::swap) && planted_fault(controls.viewer) == PlantedFault::forgotten_swap;
    wrapped_text(dim_colour(), fmt::format("Just run: {}. {} Next: {}.", frame_phase_names.at(last),
                                           is_skipped ? "The planted fault leaves the handles as they were."
                                                      : help_for(last, controls.viewer),
                                           frame_phase_names.at(next)));
}

/// Draws boxes and arrows on a grid of 100 by 100.
class Diagram {
public:
    Diagram() : corner_(ImGui::GetCursorScreenPos()), size_(ImGui::GetContentRegionAvail().x, em(12.5F)) {
        ImGui::Dummy(size_);
    }

    void box(float x, float y, float width, const ImVec4& ink, bool is_lit, const std::string& title,
             const std::string& detail) const {
        const ImVec2 low = at(x - (width / 2), y - 12);
        const ImVec2 high = at(x + (width / 2), y + 12);
        canvas().AddRectFilled(low, high, ImGui::GetColorU32({ink.x, ink.y, ink.z, is_lit ? 0.25F : 0.05F}),
                               em(0.3F));
        canvas().AddRect(low, high, ImGui::GetColorU32({ink.x, ink.y, ink.z, is_lit ? 1 : 0.35F}), em(0.3F));
        label(x, y - 5, ImGui::GetStyleColorVec4(ImGuiCol_Text), title);
        label(x, y + 5, is_lit ? ink : dim_colour(), detail);
    }

    /// Draws a frame around the middle row of boxes, with words in the gap above them.
    void enclose_middle(const ImVec4& ink, const std::string& words) const {
        canvas().AddRect(at(-1, 35), at(101, 65), ImGui::GetColorU32(ink), em(0.4F), 0, em(0.1F));
        label(50, 30, ink, words);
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

/// Describes how the particles get to OpenGL, and how many bytes cross the bus on the way.
std::string way_to_opengl(const Viewer& viewer, const FrameStepper& stepper) {
    const Placement& placement = viewer.workspace.placement();
    const bool copies = !shares_vbos_with_cuda(placement.mode) && placement.mode != Mode::cpu;
    const char* way = placement.mode == Mode::device ? "a copy on the card" : "a copy through the host";
    if (!copies) way = "no copy";
    if (placement.mode == Mode::external) way = "imported memory, no copy";
    if (placement.splats()) way = "only an image";
    if (!stepper.has_run(FramePhase::kernel)) return way;
    return fmt::format("{}; {} across the bus", way, detail::format_bytes(viewer.timings().bus_bytes()));
}

void show_side(const Diagram& diagram, const Viewer& viewer, const FrameStepper& stepper, Side side,
               const Memory& memory) {
    const ImVec4& kernel_ink = colour::phases.at(index_of(Phase::kernel));
    const ImVec4& gl_ink = colour::phases.at(index_of(Phase::draw));
    const bool is_read = side == Side::read;
    const SideState read = side_state(viewer, Side::read);
    const SideState write = side_state(viewer, Side::write);
    const bool is_first =
        is_read == (memory.is_vbo() ? read.vbo < write.vbo : std::less()(read.identity, write.identity));
    const bool is_workers = side_state(viewer, side).is_mapped || !memory.is_vbo();
    const char* worker = memory.uses_cuda() ? "CUDA" : "the CPU";
    const float x = is_first ? 24 : 76;
    const std::string name = memory.is_vbo() ? fmt::format("VBO {}", side_state(viewer, side).vbo)
                                             : fmt::format("buffer {}", is_first ? 'A' : 'B');
    diagram.box(x, 50, 48, is_workers ? kernel_ink : gl_ink, true,
                fmt::format("{}: {} side", name, is_read ? "read" : "write"),
                memory.kind() == MemoryKind::external
                    ? fmt::format("shared; {}'s turn", is_workers ? worker : "OpenGL")
                    : fmt::format("owned by {}", is_workers ? worker : "OpenGL"));
    diagram.arrow(x, is_read ? 38 : 24, is_read ? 24 : 38, kernel_ink, is_last(stepper, FramePhase::kernel),
                  is_read ? "reads" : "writes");
    // A copy for OpenGL is made in the kernel phase, from the side that has just been written.
    if (!memory.is_vbo() || viewer.workspace.placement().splats()) {
        if (is_read == stepper.has_run(FramePhase::swap))
            diagram.arrow(x, 62, 76, gl_ink, is_last(stepper, FramePhase::kernel), "goes to");
    } else if (is_read) {
        diagram.arrow(x, 62, 76, gl_ink, is_last(stepper, FramePhase::draw), "is drawn by");
    }
}

void show_diagram(const Viewer& viewer, const FrameStepper& stepper) {
    const Memory memory = viewer.workspace.source().memory();
    const Diagram diagram;
    diagram.box(50, 12, 100, colour::phases.at(index_of(Phase::kernel)), is_last(stepper, FramePhase::kernel),
                memory.uses_cuda() ? "CUDA kernels" : "CPU threads",
                fmt::format("mode {}", to_string(viewer.workspace.placement().mode)));
    if (memory.kind() == MemoryKind::external) diagram.enclose_middle(colour::accent, "exported");
    for (const Side side : {Side::read, Side::write}) show_side(diagram, viewer, stepper, side, memory);
    diagram.box(50, 88, 100, colour::phases.at(index_of(Phase::draw)), is_last(stepper, FramePhase::draw),
                "OpenGL", way_to_opengl(viewer, stepper));
}

void show_calls(const FrameStepper::PhaseRecord& record) {
    constexpr std::size_t max_calls = 40;
    if (record.calls.empty()) text(dim_colour(), "no calls");
    push_font(Font::numbers);
    for (std::size_t i = 0; i < std::min(record.calls.size(), max_calls); ++i) {
        text(dim_colour(), fmt::format("{:7.3f}", record.calls[i].milliseconds));
        tooltip("Milliseconds until the call returned. Work that it only queued goes on after that.");
        ImGui::SameLine();
        wrapped_text(ImGui::GetStyleColorVec4(ImGuiCol_Text), record.calls[i].text);
    }
    ImGui::PopFont();
    if (record.calls.size() > max_calls)
        text(dim_colour(), fmt::format("and {} more", record.calls.size() - max_calls));
}

}  // namespace

void show_stepper(Controls& controls) {
    if (ImGui::Begin("stepper", nullptr, fixed_panel)) {
        show_phase_buttons(controls);
        show_diagram(controls.viewer, controls.stepper);
        const FrameStepper& stepper = controls.stepper;
        if (ImGui::BeginChild("calls")) {
            for (std::size_t phase = stepper.phases().size(); phase-- > 0;) {  // the newest first
                ImGui::Separator();
                text(ink_of(phase), frame_phase_names.at(phase));
                ImGui::SameLine();
                right_aligned_text(dim_colour(),
                                   fmt::format("took {:.3f} ms", stepper.phases()[phase].milliseconds));
                show_calls(stepper.phases()[phase]);
            }
        }
        ImGui::EndChild();
    }
    ImGui::End();
}

}  // namespace mote::app
