#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include <mote/core/detail/sizes.hpp>

#include "common/quantities.hpp"
#include "ui/panels/panels.hpp"
#include "ui/theme.hpp"
#include "ui/widget_list.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

std::string format_milliseconds(float milliseconds) {
    if (milliseconds == 0) return "·";
    if (milliseconds >= 100) return fmt::format("{:.0f}", milliseconds);
    return fmt::format("{:.{}f}", milliseconds, milliseconds >= 10 ? 1 : 2);
}

void show_heading() {
    ImGui::TableSetupColumn("mode", ImGuiTableColumnFlags_WidthFixed, ImGui::CalcTextSize("zero-copy").x);
    for (const char* name : phase_names)
        ImGui::TableSetupColumn(name, ImGuiTableColumnFlags_WidthStretch,
                                std::max(ImGui::CalcTextSize(name).x, ImGui::CalcTextSize("8.88").x));
    ImGui::TableSetupColumn("bus", ImGuiTableColumnFlags_WidthFixed, ImGui::CalcTextSize("888 MiB").x);
    ImGui::TableNextColumn();
    text(dim_colour(), "ms/frame");
    for (std::size_t phase = 0; phase < phase_names.size(); ++phase) {
        ImGui::TableNextColumn();
        right_aligned_text(colour::phases.at(phase), phase_names.at(phase));
    }
    ImGui::TableNextColumn();
    right_aligned_text(dim_colour(), "bus");
    tooltip("Bytes that cross between host and GPU in each frame.");
}

void show_row(Controls& controls, const ModeInfo& mode) {
    Viewer& viewer = controls.viewer;
    const auto problem = viewer.workspace.machine().problem_with({mode.mode});
    const auto& figures = viewer.timings().last_in(mode.mode);
    const bool other_count = figures && figures->count != viewer.workspace.source().point_count();

    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    ImGui::BeginDisabled(problem.has_value());
    if (ImGui::Selectable(mode.name, mode.mode == viewer.workspace.placement().mode,
                          ImGuiSelectableFlags_SpanAllColumns)) {
        controls.attempt([&] { viewer.set_mode(mode.mode); });
    }
    list_widget(mode.name);
    ImGui::EndDisabled();
    std::string help = mode.summary;
    if (problem) help += fmt::format("\n\nNot here: {}. {}", problem->cause, problem->remedy);
    if (other_count)
        help += fmt::format("\n\nLast measured with {} particles.", format_count(figures->count));
    tooltip(help);

    if (!figures) return;
    const ImVec4 ink = other_count ? dim_colour() : ImGui::GetStyleColorVec4(ImGuiCol_Text);
    for (const float milliseconds : figures->times) {
        ImGui::TableNextColumn();
        right_aligned_text(ink, format_milliseconds(milliseconds));
    }
    ImGui::TableNextColumn();
    right_aligned_text(ink, detail::format_bytes(figures->bus_bytes));
}

/// Returns advice if the last frames show that another renderer or mode would be much faster.
std::string advice_on_speed(const Viewer& viewer) {
    const Workspace& workspace = viewer.workspace;
    const Placement& placement = workspace.placement();
    const auto& figures = viewer.timings().last_in(placement.mode);
    const Simulation* simulation = workspace.simulation();
    if (!figures || simulation == nullptr || placement.mode == Mode::cpu) return {};
    const float total = std::reduce(figures->times.begin(), figures->times.end());
    const auto dominates = [&](Phase phase) {
        return total > 8 && figures->times[index_of(phase)] > total * 2 / 3;
    };
    if (placement.draws_from_vbo() && dominates(Phase::draw) && !simulation->type().is_drawn_as_spheres &&
        figures->count > max_particles_for_gl / 2)
        return "Drawing takes most of the frame. The renderer splat would be much faster.";
    // Only a kernel that does little but stream through its buffers feels the slower memory of a mapped VBO.
    if (placement.mode == Mode::interop && dominates(Phase::kernel) && simulation->can_splat() &&
        !workspace.machine().problem_with({Mode::external}))
        return "Kernels stream through large mapped VBOs slowly. Try mode external.";
    return {};
}

}  // namespace

void show_modes(Controls& controls) {
    Viewer& viewer = controls.viewer;
    if (ImGui::BeginTable("modes", phase_names.size() + 2, ImGuiTableFlags_PadOuterX)) {
        show_heading();
        for (const ModeInfo& mode : modes) show_row(controls, mode);
        ImGui::EndTable();
    }
    if (const auto problem = viewer.workspace.machine().problem_with({Mode::interop})) {
        wrapped_text(colour::warning, fmt::format("Greyed out: {}.", problem->cause));
        tooltip(problem->remedy);
    }
    if (const std::string advice = advice_on_speed(viewer); !advice.empty())
        wrapped_text(colour::accent, advice);
    if (viewer.workspace.placement().mode == Mode::zero_copy) {
        if (bool on = viewer.workspace.placement().write_combined; checkbox("Write-combined", &on)) {
            controls.attempt([&] { viewer.set_write_combined(on); });
        }
        tooltip(
            "Host memory that bypasses the CPU's caches. The upload has to read it, which can be very slow.");
    }
}

}  // namespace mote::app
