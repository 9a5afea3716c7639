#include "ui/panels/data_panel.hpp"

#include <fmt/ranges.h>

#include <mote/viewer/set_expressions.hpp>

#include "common/quantities.hpp"
#include "config/view_options.hpp"
#include "ui/slider.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

std::string size_text(const Table& table) {
    return table.shape.empty() ? format_count(table.count) : fmt::to_string(fmt::join(table.shape, "×"));
}

/// Shows a buffer that is not the positions of a set, with buttons to see it in another way.
void show_buffer_row(Controls& controls, const LoadedStep& loaded, const LoadedBuffer& buffer) {
    const std::optional<MapSettings> map = controls.viewer.display.view().map;
    FolderFollower* folder = controls.playback.folder();
    const bool can_be_drawn = folder != nullptr && !buffer.table().position.empty();
    const bool is_stale = !loaded.is_up_to_date(buffer);
    const std::string size = is_stale ? fmt::format("step {}", buffer.now.step) : size_text(buffer.table());

    ImGui::PushID(buffer.name.c_str());
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    ImGui::AlignTextToFramePadding();
    fitted_text(buffer.name,
                ImGui::GetContentRegionAvail().x - text_size(size).x - em(can_be_drawn ? 7.4F : 4));
    ImGui::SameLine();
    text(is_stale ? colour::warning : dim_colour(), size);
    if (is_stale) tooltip("It was not saved at this step, so another of its steps is shown.");
    ImGui::SameLine(right - em(can_be_drawn ? 6.5F : 3.1F));
    if (can_be_drawn) {
        if (button("Draw", {em(3.1F), 0})) {
            std::vector<std::string> drawn(loaded.sets.size());
            std::ranges::transform(loaded.sets, drawn.begin(), &PointSet::name);
            drawn.push_back(buffer.name);
            folder->draw(drawn);
        }
        tooltip("Draw it as a set of points of its own.");
        ImGui::SameLine();
    }
    if (shared_button("Map", 0, 1, map && map->buffer == buffer.name))
        controls.change_view([&](DataView& view) { view.map = MapSettings{buffer.name}; });
    tooltip("Show it as a heat map.");
    ImGui::PopID();
}

void show_findings(FolderFollower& folder) {
    std::size_t id = 1000;  // apart from those of the sets
    for (const Manifest::Finding& found : folder.series().findings()) {
        ImGui::PushStyleColor(ImGuiCol_Text, colour::warning);
        const std::string element = found.count > 0 ? fmt::format("[{}]", found.index) : "";
        if (choice(fmt::format("Found at step {}: {}{}", found.step, fitted(found.buffer, em(7)), element),
                   id++, false))
            folder.go_to(found);
        ImGui::PopStyleColor();
        tooltip(fmt::format("'{}' first held there{}.", found.condition,
                            found.count > 0 ? fmt::format(", for {} elements", found.count) : ""));
    }
}

void show_comparison(Controls& controls, const LoadedStep& loaded) {
    const Series* against = loaded.request.against.get();
    row_label("against");
    if (const auto typed = text_entry("##against", against != nullptr ? against->path().string() : "",
                                      "the path of another run"))
        controls.compare_with(*typed);
    tooltip(
        "Colours each point by its difference from the same point in that run. Points that agree are grey.");
}

std::string range_text(const ColourSettings& colour) {
    const auto end = [](std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; };
    return colour.low || colour.high ? end(colour.low) + " : " + end(colour.high) : "";
}

void show_fit_buttons(Controls& controls) {
    const bool has_steps = controls.playback.folder() != nullptr;
    if (shared_button(has_steps ? "Fit this step" : "Fit again", 0, has_steps ? 2 : 1))
        controls.fit(Fit::Steps::present);
    tooltip(
        "Fits the scale and the colours to what the filters keep. They stay as they are from step to step.");
    if (has_steps && shared_button("Fit all steps", 1, 2)) controls.fit(Fit::Steps::all);
}

/// Gives a set's settings to every other set that has their fields.
void copy_to_all_sets(Controls& controls, const SetSettings& settings) {
    const MappedState state = controls.viewer.workspace.state();
    controls.change_view([&](DataView& view) {
        for (const PointSet& set : state.source.point_sets()) {
            DataView trial = view;
            trial.sets.at(set.name) = settings;
            try {
                require_valid(trial, view, state);
                view = trial;
            } catch (const InputError&) {
                controls.notify(set.name + " lacks some of those fields, and stays as it was.");
            }
        }
    });
}

}  // namespace

void DataPanel::show_contents(Controls& controls) {
    const std::shared_ptr<const LoadedStep> loaded = controls.files();
    for (std::size_t set = 0; set < controls.source().point_sets().size(); ++set) show_set_row(controls, set);
    if (!loaded) return;
    for (const LoadedBuffer& buffer : loaded->buffers) {
        const bool is_a_set =
            std::ranges::count(loaded->sets, &buffer - loaded->buffers.data(), [](const PointSet& set) {
                return static_cast<std::ptrdiff_t>(set.buffers.front());
            }) > 0;
        if (!is_a_set) show_buffer_row(controls, *loaded, buffer);
    }
    if (FolderFollower* folder = controls.playback.folder()) show_findings(*folder);
    if (loaded->series && !loaded->sets.empty()) show_comparison(controls, *loaded);
    for (const std::string& remark : loaded->buffers.front().table().remarks)
        wrapped_text(dim_colour(), remark);
    for (const std::string& remark : loaded->remarks) wrapped_text(colour::warning, remark + ".");
    for (const std::string& problem : loaded->problems)
        wrapped_text(colour::warning, "mote " + problem + ".");
}

void DataPanel::show_set_row(Controls& controls, std::size_t number) {
    const Source& source = controls.source();
    const PointSet& set = source.point_sets()[number];
    const NamedBuffer& positions = source.buffers()[set.buffers.front()];
    const bool shows_map = controls.viewer.display.view().map.has_value();
    bool is_visible = controls.viewer.display.view().sets.at(set.name).is_visible && !shows_map;

    ImGui::PushID(static_cast<int>(number));
    if (checkbox(fmt::format("##show {}", set.name).c_str(), &is_visible)) {
        controls.change_view([&](DataView& view) {
            view.sets.at(set.name).is_visible = is_visible;
            view.map.reset();
        });
    }
    ImGui::PopID();
    ImGui::SameLine();
    const bool is_stale = positions.is_stale;
    const std::string size = is_stale ? fmt::format("step {}", positions.steps.value_or(SideSteps{}).read)
                                      : format_count(set.count);
    const bool is_chosen = number == chosen_set_ && !shows_map && source.point_sets().size() > 1;
    if (choice(set.name, number, is_chosen, 0,
               ImGui::GetContentRegionAvail().x - text_size(size).x - em(1))) {
        chosen_set_ = number;
        entries_.forget_refused();
        controls.change_view([](DataView& view) { view.map.reset(); });
    }
    ImGui::SameLine();
    right_aligned_text(is_stale ? colour::warning : dim_colour(), size);
}

void DataPanel::show_settings(Controls& controls) {
    const std::vector<PointSet>& sets = controls.source().point_sets();
    chosen_set_ = chosen_set_ < sets.size() ? chosen_set_ : 0;
    if (const std::optional<MapSettings> map = controls.viewer.display.view().map) {
        show_map_settings(controls, *map);
    } else if (!sets.empty()) {
        show_set_settings(controls, sets[chosen_set_]);
    }
    show_fit_buttons(controls);
}

void DataPanel::show_set_settings(Controls& controls, const PointSet& set) {
    const Display& display = controls.viewer.display;
    const SetSettings settings = display.view().sets.at(set.name);
    const std::vector<Elements> operands = operands_of(controls.viewer.workspace.state(), set);
    const PaintedSet* last = display.painted(chosen_set_);
    const std::optional<Legend> legend = last != nullptr ? last->legend : std::nullopt;
    if (last != nullptr && !last->problem.empty())
        wrapped_text(colour::warning, "At this step, mote " + last->problem + ".");
    const auto setter = [&](std::string SetSettings::* member) {
        return [&, member](const std::string& typed) {
            return controls.change_view(
                [&](DataView& view) { view.sets.at(set.name).*member = quoted_if_a_name(typed, operands); });
        };
    };

    show_colour(controls, settings.colour, legend ? &*legend : nullptr, operands,
                [&](DataView& view) -> ColourSettings& { return view.sets.at(set.name).colour; });
    entries_.show(
        "radius", settings.radius, "automatic", [&] { return field_names(operands); },
        setter(&SetSettings::radius));
    entries_.show(
        "arrows", settings.arrows, "none", [&] { return vector_names(operands); },
        setter(&SetSettings::arrows));
    if (float length = settings.arrow_length; !settings.arrows.empty()) {
        row_label("length");
        if (slider("##length", length, 0.25F, 8.0F, "× %.2f", ImGuiSliderFlags_Logarithmic))
            controls.change_view([&](DataView& view) { view.sets.at(set.name).arrow_length = length; });
    }
    entries_.show("where", settings.filter, "such as x < 100", {}, setter(&SetSettings::filter));
    if (controls.source().point_sets().size() > 1 && button("Use for all sets", {-1, 0}))
        copy_to_all_sets(controls, settings);
    if (const NamedBuffer& positions = controls.source().buffers()[set.buffers.front()];
        !positions.shape.empty() && button("Show as a heat map", {-1, 0}))
        controls.change_view([&](DataView& view) { view.map = MapSettings{positions.name}; });
}

void DataPanel::show_colour(Controls& controls, const ColourSettings& colour, const Legend* legend,
                            const std::vector<Elements>& operands,
                            const std::function<ColourSettings&(DataView&)>& place) {
    entries_.show(
        "colour", colour.expression, "automatic", [&] { return field_names(operands); },
        [&](const std::string& typed) {
            return controls.change_view(
                [&](DataView& view) { place(view) = {quoted_if_a_name(typed, operands)}; });
        });
    if (legend == nullptr) return;
    for (std::size_t i = 0; i < scale_names.size(); ++i) {
        const auto scale = static_cast<Scale>(i);
        if (i > 0) ImGui::SameLine();
        // Each button is as wide as its name needs, since the names differ so much.
        const float width = i + 1 == scale_names.size() ? -1 : text_size(scale_names.at(i)).x + em(1.3F);
        if (lit_button(scale_names.at(i), width, scale == legend->map.scale))
            controls.change_view([&](DataView& view) { place(view).scale = scale; });
    }
    if (legend->map.scale == Scale::categories) return;
    const std::string fitted_range =
        fmt::format("{0:.{2}g} : {1:.{2}g}", legend->map.low, legend->map.high,
                    std::abs(legend->map.low) > 100 * (legend->map.high - legend->map.low) ? 12 : 4);
    entries_.show("range", range_text(colour), fitted_range.c_str(), {}, [&](const std::string& typed) {
        return controls.change_view(
            [&](DataView& view) { parse_range(typed.empty() ? ":" : typed, place(view)); });
    });
}

}  // namespace mote::app
