#include <fmt/core.h>

#include <mote/inspect/layout_text.hpp>
#include <mote/io/export.hpp>
#include <mote/io/output_file.hpp>

#include "common/quantities.hpp"
#include "ui/inspector/inspector_panel.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace mote::app {

void InspectorPanel::show_export(Controls& controls) {
    Viewer& viewer = controls.viewer;
    wrapped_text(dim_colour(), "Writes the rows that pass the filter, as .npy, .csv, .ply or .vtp.");
    row_label("from index");
    if (const auto typed = text_entry("##first", std::to_string(export_first_)))
        controls.attempt([&] { export_first_ = parse_whole("the first index", *typed, 0, max_particles); });
    row_label("at most");
    if (const auto typed =
            text_entry("##most", export_limit_ == no_index ? "" : std::to_string(export_limit_), "all"))
        controls.attempt([&] { export_limit_ = typed->empty() ? no_index : parse_count(*typed); });
    row_label("file");
    live_text_entry("##name", export_name_, "rows.npy");
    if (button("Write the file", {-1, 0})) {
        controls.attempt([&] {
            const std::filesystem::path wanted = export_name_;
            const std::filesystem::path path =
                unused_path((wanted.parent_path() / wanted.stem()).string(), wanted.extension().string());
            viewer.workspace.with_mapped_state([&](const MappedState& mapped) {
                const std::vector<Elements> operands = Inspector::operands_of(mapped, query_);
                const RowSelection choice{compile_filter(query_.filter, operands), export_first_,
                                          export_limit_};
                const std::size_t rows = export_rows(mapped.runner, operands.front(), choice, path, hex_);
                controls.notify(
                    fmt::format("Wrote {} rows to {}", rows, std::filesystem::absolute(path).string()));
            });
        });
    }

    ImGui::Separator();
    wrapped_text(dim_colour(), "Read each element through another layout, or none for its own:");
    ImGui::SetNextItemWidth(-1);
    const auto typed = text_entry("##layout", layout_text(layout_));
    if (!typed) return;
    controls.attempt([&] {
        const NamedBuffer& named = viewer.workspace.source().buffers()[query_.rows.buffer];
        const InspectorQuery plain{
            .kind = query_.kind, .rows = query_.rows, .layout = *typed, .tolerance = query_.tolerance};
        viewer.debugger.require_valid(plain);
        query_ = plain;
        layout_.fields = typed->empty() ? named.layout.fields : parse_layout(*typed).layout.fields;
        shows_export_ = false;
    });
}

}  // namespace mote::app
