#include "ui/panels/plot_panel.hpp"

#include <fmt/core.h>

#include <mote/viewer/set_expressions.hpp>

#include "config/view_options.hpp"
#include "ui/theme.hpp"
#include "ui/widget_list.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

/// Returns the buffer whose fields are plotted: that of the heat map, the selected point's, or else the
/// first.
std::size_t plotted_buffer(const Controls& controls) {
    const Source& source = controls.source();
    if (const std::optional<MapSettings>& map = controls.viewer.display.view().map) {
        const auto found = std::ranges::find(source.buffers(), map->buffer, &NamedBuffer::name);
        return found != source.buffers().end() ? static_cast<std::size_t>(found - source.buffers().begin())
                                               : 0;
    }
    const std::optional<Selection>& selection = controls.viewer.debugger.inspector().selection();
    return selection && selection->set < source.point_sets().size()
               ? source.point_sets()[selection->set].buffers.front()
               : 0;
}

std::string usual_expression(const Controls& controls, std::size_t buffer) {
    const Source& source = controls.source();
    const DataView& view = controls.viewer.display.view();
    const std::optional<std::size_t> set = source.set_of(buffer);
    std::string colour =
        set && !view.map ? view.sets.at(source.point_sets()[*set].name).colour.expression : "";
    if (!colour.empty() && !parse_hex_colour(colour)) return colour;
    return quoted_if_a_name(label_of(source.buffers()[buffer].layout.fields.back()),
                            {controls.viewer.workspace.state().elements(buffer)});
}

}  // namespace

PlotPanel::Subject PlotPanel::subject_in(const Controls& controls) const {
    const Source& source = controls.source();
    const std::optional<Selection>& selection = controls.viewer.debugger.inspector().selection();
    if (follows_point_ && selection && selection->set < source.point_sets().size())
        return {source.point_sets()[selection->set].name, selection->id, "", source.layout_version()};
    const std::size_t buffer = plotted_buffer(controls);
    return {source.buffers()[buffer].name, std::nullopt,
            expression_.empty() ? usual_expression(controls, buffer) : expression_, source.layout_version()};
}

void PlotPanel::update(Controls& controls) {
    if (reading_ && reading_->is_done()) {
        controls.attempt([&, done = std::shared_ptr(std::move(reading_))] { series_ = done->take(); });
        since_reading_ = {};
    }
    const Subject subject = subject_in(controls);
    const std::shared_ptr<const LoadedStep> opened = controls.files();
    // A folder that grows is read again, but not all the time.
    const bool has_grown =
        !reading_ && since_reading_.milliseconds() > 2000 && opened->series->steps() != steps_read_;
    if (subject == subject_ && !has_grown) return;
    if (subject != subject_) series_ = {};
    subject_ = subject;
    steps_read_ = opened->steps();
    reading_ =
        std::make_unique<BackgroundTask<TimeSeries>>("Reading", [opened, subject](const Progress& progress) {
            return subject.id ? follow_point(*opened, subject.owner, *subject.id, progress)
                              : summarize_steps(*opened, subject.owner, subject.expression, progress);
        });
}

void PlotPanel::show_choices(Controls& controls) {
    const Subject subject = subject_.value_or(Subject{});
    const std::optional<Selection>& selection = controls.viewer.debugger.inspector().selection();
    if (shared_button("All elements", 0, 2, !subject.id)) follows_point_ = false;
    ImGui::BeginDisabled(!selection);
    const std::string point = selection
                                  ? fmt::format("Point {}###point", static_cast<std::int64_t>(selection->id))
                                  : "Click a point###point";
    if (shared_button(point.c_str(), 1, 2, subject.id.has_value())) follows_point_ = true;
    ImGui::EndDisabled();

    if (subject.id) {
        std::vector<std::string> names(series_.curves.size());
        std::ranges::transform(series_.curves, names.begin(), &TimeSeries::Curve::name);
        if (!names.empty() && std::ranges::count(names, field_) == 0) field_ = names.front();
        row_label("field");
        if (!ImGui::BeginCombo("##field", fitted(field_, em(18)).c_str(), ImGuiComboFlags_HeightLarge)) {
            list_widget("##field");
            return;
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (choice(names[i], i, names[i] == field_)) field_ = names[i];
        }
        ImGui::EndCombo();
        return;
    }
    const std::vector<Elements> operands = controls.viewer.workspace.state().joined(plotted_buffer(controls));
    entries_.show(
        "field", subject.expression, "as the colours", [&] { return field_names(operands); },
        [&](const std::string& typed) {
            const std::string text = quoted_if_a_name(typed, operands);
            controls.attempt([&] {
                compile_expression(text, operands);
                expression_ = text;
            });
            return expression_ == text;
        });
}

void PlotPanel::show(Controls& controls) {
    if (subject_ && subject_->layout_version != controls.source().layout_version()) expression_.clear();
    update(controls);
    show_choices(controls);
    std::vector<TimeSeries::Curve> curves = series_.curves;
    if (subject_ && subject_->id)
        std::erase_if(curves, [&](const TimeSeries::Curve& curve) { return curve.name != field_; });
    const float height = std::clamp(ImGui::GetIO().DisplaySize.y * 0.21F, em(6), em(14));
    if (reading_ && curves.empty()) {
        const float top = ImGui::GetCursorPosY();
        progress_bar(reading_->share_done(), -1);
        ImGui::Dummy({0, height - (ImGui::GetCursorPosY() - top)});
    } else if (const auto step = plot(series_.steps, curves, controls.source().step_number(), height)) {
        // A watched program's log has steps of which there is no snapshot.
        const std::vector<std::uint64_t> saved = controls.files()->steps();
        controls.playback.seek(*std::ranges::min_element(
            saved, {}, [&](std::uint64_t each) { return std::max(each, *step) - std::min(each, *step); }));
    }
}

}  // namespace mote::app
