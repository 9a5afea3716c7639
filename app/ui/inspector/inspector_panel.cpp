#include "ui/inspector/inspector_panel.hpp"

#include <fmt/core.h>

#include <mote/core/detail/sizes.hpp>
#include <mote/inspect/index_text.hpp>

#include "common/quantities.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {

using Kind = InspectorQuery::Kind;

std::string steady_text(double value) {
    if (std::isnan(value)) return "nan";
    const double size = std::abs(value);
    if (size >= 1e4 && size < 1e7) return fmt::format("{:.2f}", value);
    return size == 0 || (size >= 1e-3 && size < 1e4) ? fmt::format("{:.5f}", value)
                                                     : fmt::format("{:.3e}", value);
}

SideSteps steps_of(const Source& source, const std::string& buffer) {
    const auto named = std::ranges::find(source.buffers(), buffer, &NamedBuffer::name);
    const SideSteps usual{std::max<std::uint64_t>(source.step_number(), 1) - 1, source.step_number()};
    return named == source.buffers().end() ? usual : named->steps.value_or(usual);
}

void InspectorPanel::show(Controls& controls) {
    Inspector& inspector = controls.viewer.debugger.inspector();
    follow_source(controls);
    if (ImGui::Begin("inspector", nullptr,
                     fixed_panel | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse)) {
        show_choices(controls);
        show_filter(controls);
        show_tabs();

        // The result is a frame or two old, and may belong to an earlier query about something else.
        const std::optional<InspectorResult> last = inspector.result();
        const bool fits = last && last->query.kind == query_.kind &&
                          last->query.rows.buffer == query_.rows.buffer &&
                          last->query.layout == query_.layout;
        const InspectorResult* result = fits ? &*last : nullptr;
        const std::optional<Selection> selection = inspector.selection();
        const float height = std::max(
            ImGui::GetContentRegionAvail().y - (selection ? selection_height(*selection) : 0), em(4));
        const float bottom = ImGui::GetCursorPosY() + height;
        if (shows_export_) {
            show_export(controls);
        } else if (query_.kind == Kind::rows) {
            show_rows(controls, result, height);
        } else if (query_.kind == Kind::difference) {
            show_difference(controls, result);
        } else if (result != nullptr && query_.kind == Kind::statistics) {
            show_statistics(controls, *result, height);
        } else if (result != nullptr) {
            show_map(controls, *result, height);
        }
        ImGui::SetCursorPosY(std::max(bottom, ImGui::GetCursorPosY()));
        if (selection) show_selection(controls, *selection, follows_);
        ImGui::Dummy({});
    }
    ImGui::End();
    inspector.ask(shows_export_ ? std::nullopt : std::optional(query_));
    send_filter(controls);
}

void InspectorPanel::hide(Controls& controls) {
    controls.viewer.debugger.inspector().stop_asking();
}

/// Resets the panel when the source's buffers change. After a stop, it shows the element that caused it.
void InspectorPanel::follow_source(Controls& controls) {
    Viewer& viewer = controls.viewer;
    if (std::exchange(layout_version_, viewer.workspace.source().layout_version()) !=
        viewer.workspace.source().layout_version()) {
        sent_filter_ = viewer.display.view().table_filter;
        given_filter_ = std::exchange(controls.first_filter, "");
        typed_filter_ = given_filter_.empty() ? sent_filter_.text : given_filter_;
        const std::vector<NamedBuffer>& all = controls.source().buffers();
        const auto filtered = std::ranges::find(all, sent_filter_.buffer, &NamedBuffer::name);
        choose_buffer(controls, filtered == all.end() ? 0 : static_cast<std::size_t>(filtered - all.begin()));
    }
    if (const auto element = std::exchange(controls.element_to_inspect, std::nullopt);
        element && element->first < controls.source().buffers().size() &&
        element->second < controls.source().buffers()[element->first].buffer->size()) {
        choose_buffer(controls, element->first);
        shows_export_ = false;
        go_to(controls, element->second);
    }
    const auto& selection = viewer.debugger.inspector().selection();
    const std::optional<std::uint64_t> id = selection ? std::optional(selection->id) : std::nullopt;
    if (std::exchange(followed_id_, id) != id) {
        follows_ = true;
        if (selection && selection->set < controls.source().point_sets().size() &&
            controls.source().set_of(query_.rows.buffer) != selection->set)
            choose_buffer(controls, controls.source().point_sets().at(selection->set).buffers.front());
    }
    if (std::exchange(stops_seen_, controls.stop_count) == controls.stop_count) return;

    const auto& buffers = viewer.workspace.source().buffers();
    const auto named =
        std::ranges::find(buffers, viewer.debugger.stop().value_or(Stop{}).buffer, &NamedBuffer::name);
    typed_filter_.clear();
    choose_buffer(controls, named == buffers.end() ? 0 : static_cast<std::size_t>(named - buffers.begin()));
    query_.kind = Kind::rows;
    query_.rows.side = Side::read;
    shows_export_ = false;
    follows_ = true;
    if (const auto& stop = viewer.debugger.stop();
        stop && (!selection || !buffers[query_.rows.buffer].shape.empty()) &&
        stop->index < buffers.at(query_.rows.buffer).buffer->size())
        go_to(controls, stop->index);
}

void InspectorPanel::choose_buffer(Controls& controls, std::size_t buffer) {
    const NamedBuffer& named = controls.source().buffers().at(buffer);
    query_ = {.kind = query_.kind,
              .rows = {buffer, query_.rows.side, 0, query_.rows.count},
              .tolerance = query_.tolerance};
    if (named.buffer->buffering() == Buffering::single) query_.rows.side = Side::read;
    layout_ = named.layout;
    categories_ = named.categories;
    marked_.reset();
    first_column_ = 0;
}

void InspectorPanel::go_to(Controls& controls, std::size_t index) {
    Viewer& viewer = controls.viewer;
    typed_filter_.clear();
    query_.filter.clear();
    query_.kind = Kind::rows;
    query_.rows.first = index - std::min(index, query_.rows.count / 2);
    marked_ = index;
    const NamedBuffer& named = viewer.workspace.source().buffers()[query_.rows.buffer];
    if (const auto& shape = named.shape; shape.size() > 2)
        query_.slice = index / (shape.back() * shape[shape.size() - 2]);
    const std::optional<std::size_t> set = controls.source().set_of(query_.rows.buffer);
    if (!set) return;
    marked_.reset();
    follows_ = true;
    controls.attempt([&] { viewer.debugger.select(PointRef{index, *set}, query_.rows.side); });
}

void InspectorPanel::show_choices(Controls& controls) {
    const std::vector<NamedBuffer>& buffers = controls.source().buffers();
    Rows& rows = query_.rows;
    ImGui::SetNextItemWidth(em(11));
    if (ImGui::BeginCombo("##buffer", fitted(buffers[rows.buffer].name, em(8.8F)).c_str(),
                          ImGuiComboFlags_HeightLargest)) {
        for (std::size_t i = 0; i < buffers.size(); ++i) {
            if (choice(buffers[i].name, i, i == rows.buffer, 0, em(26))) choose_buffer(controls, i);
        }
        ImGui::EndCombo();
    }
    const AnyBuffer& buffer = *buffers[rows.buffer].buffer;
    tooltip(fmt::format("{}: {} × {} B = {} in {} memory. {}", buffers[rows.buffer].name,
                        format_count(buffer.size()), buffer.element_size(),
                        detail::format_bytes(buffer.size_bytes()), to_string(buffer.memory().kind()),
                        buffers[rows.buffer].help));
    ImGui::SameLine();
    ImGui::BeginDisabled(buffer.buffering() == Buffering::single);
    const float side_width =
        (ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - (2 * ImGui::GetStyle().ItemSpacing.x)) /
        2;
    if (lit_button("Read side", side_width, rows.side == Side::read)) rows.side = Side::read;
    tooltip("The newest state: what is drawn, and what the next step reads.");
    ImGui::SameLine();
    if (lit_button("Write side", side_width, rows.side == Side::write)) rows.side = Side::write;
    tooltip("The state one step ago, which the next step overwrites.");
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (button("×", {-1, 0})) controls.show_inspector = false;
    tooltip("Close the inspector. D opens it again.");

    ImGui::SetNextItemWidth(em(11));
    if (const auto typed = text_entry("##index", "", "Go to index"); typed && !buffer.empty())
        controls.attempt([&] {
            go_to(controls, typed->find_first_of(",[") == std::string::npos
                                ? parse_whole("an index", *typed, 0, buffer.size() - 1)
                                : parse_index(*typed, buffers[rows.buffer].shape, buffer.size()));
        });
    ImGui::SameLine();
    checkbox("Hex", &hex_);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    show_colour_choice(controls);
}

void InspectorPanel::show_colour_choice(Controls& controls) const {
    const Source& source = controls.source();
    const std::optional<std::size_t> set = source.set_of(query_.rows.buffer);
    const std::string name = set ? source.point_sets()[*set].name : "";
    std::string present = set ? controls.viewer.display.view().sets.at(name).colour.expression : "";
    std::erase(present, '`');
    std::optional<std::string> chosen;
    ImGui::BeginDisabled(!set);
    if (ImGui::BeginCombo("##colour", present.empty() ? "Colour by" : fitted(present, em(7)).c_str(),
                          ImGuiComboFlags_HeightLarge)) {
        if (ImGui::Selectable("its own colours", present.empty())) chosen = "";
        for (std::size_t i = 0; i < layout_.fields.size(); ++i) {
            std::string qualified =
                source.buffers()[query_.rows.buffer].name + '.' + label_of(layout_.fields[i]);
            std::ranges::replace(qualified, ' ', '_');
            if (choice(label_of(layout_.fields[i]), i, qualified == present)) chosen = '`' + qualified + '`';
        }
        ImGui::EndCombo();
    }
    ImGui::EndDisabled();
    if (chosen) controls.change_view([&](DataView& view) { view.sets.at(name).colour = {*chosen}; });
}

void InspectorPanel::show_filter(Controls& controls) {
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - em(3.6F));
    push_font(Font::numbers);
    const std::string before = typed_filter_;
    live_text_entry("##filter", typed_filter_, "Filter, such as isnan(*) || x > 5");
    // --where is given both to the sets and to this field, so editing it here lifts it there.
    if (typed_filter_ != before && !given_filter_.empty()) {
        controls.change_view([&, given = std::exchange(given_filter_, "")](DataView& view) {
            for (auto& [name, set] : view.sets) set.filter = set.filter == given ? "" : set.filter;
        });
    }
    ImGui::PopFont();
    if (typed_filter_.empty())  // otherwise the tooltip would cover the result
        tooltip(
            "Fields of this buffer and of others as long; index; + - * / % & | >>; < <= > >= == !=; && || !; "
            "isnan, isinf, isfinite, length, min, max, abs, sqrt.");
    ImGui::SameLine();
    checkbox("3D", &filters_view_);
    tooltip("Draw only the particles that pass.");

    InspectorQuery trial = query_;
    trial.filter = typed_filter_.find_first_not_of(' ') == std::string::npos ? "" : typed_filter_;
    try {
        controls.viewer.debugger.require_valid(trial);
        if (trial.filter != query_.filter) trial.rows.first = 0;
        query_ = trial;
    } catch (const FilterError& error) {
        query_.filter.clear();
        show_mistake(typed_filter_, error.column(), error.cause());
    }
}

void InspectorPanel::show_tabs() {
    constexpr std::array names{"Rows", "Statistics", "Diff", "Map", "Export"};
    constexpr auto count = static_cast<int>(names.size());
    for (int i = 0; i < count; ++i) {
        const bool is_export = i == count - 1;
        const bool is_open = shows_export_ ? is_export : i == static_cast<int>(query_.kind);
        if (!shared_button(names.at(static_cast<std::size_t>(i)), i, count, is_open)) continue;
        shows_export_ = is_export;
        if (!is_export) query_.kind = static_cast<Kind>(i);
    }
    ImGui::Separator();
}

void InspectorPanel::show_field_choice(const char* id, std::size_t& field) const {
    if (!ImGui::BeginCombo(id, label_of(layout_.fields[field]).c_str(), ImGuiComboFlags_HeightLarge)) return;
    for (std::size_t i = 0; i < layout_.fields.size(); ++i) {
        if (choice(label_of(layout_.fields[i]), i, i == field)) field = i;
    }
    ImGui::EndCombo();
}

void InspectorPanel::send_filter(Controls& controls) {
    TableFilter filter{controls.source().buffers()[query_.rows.buffer].name, query_.layout,
                       filters_view_ ? query_.filter : ""};
    if (filter.text.empty() && filter.layout.empty()) filter = {};
    if (std::exchange(sent_filter_, filter) != filter)
        controls.change_view([&](DataView& view) { view.table_filter = filter; });
}

}  // namespace mote::app
