#pragma once

#include <mote/gl/texture.hpp>

#include "ui/controls.hpp"

namespace mote::app {

/// Shows one side of one buffer as rows, statistics, differences or a map. Each tab is drawn in a file of its
/// own.
class InspectorPanel {
public:
    void show(Controls& controls);
    /// Clears the inspector's query. It is called while the panel is closed, so that nothing is fetched.
    static void hide(Controls& controls);

private:
    void follow_source(Controls& controls);
    void choose_buffer(Controls& controls, std::size_t buffer);
    void show_choices(Controls& controls);
    void show_filter(Controls& controls);
    void show_tabs();
    void show_field_choice(const char* id, std::size_t& field) const;
    void show_colour_choice(Controls& controls) const;
    void send_filter(Controls& controls);
    void go_to(Controls& controls, std::size_t index);

    // rows_tab.cpp
    void show_rows(Controls& controls, const InspectorResult* result, float height);
    void show_table(Controls& controls, const InspectorResult& result, std::size_t columns, float width);
    void show_row(Controls& controls, const InspectorResult& result, std::size_t row, std::size_t columns);
    void scroll(std::size_t size, float height);
    // statistics_tab.cpp
    void show_statistics(Controls& controls, const InspectorResult& result, float height);
    // difference_tab.cpp
    void show_difference(Controls& controls, const InspectorResult* result);
    // map_tab.cpp
    void show_map(Controls& controls, const InspectorResult& result, float height);
    // export_tab.cpp
    void show_export(Controls& controls);

    InspectorQuery query_;
    bool shows_export_ = false;
    Layout layout_;               ///< The buffer's own layout, or the one that the user typed.
    FieldCategories categories_;  ///< The words that the buffer's fields stand for.
    std::size_t layout_version_ = 0;
    std::size_t stops_seen_ = 0;

    std::string typed_filter_;
    std::string given_filter_;  ///< That of the command line, until it is edited.
    bool filters_view_ = true;
    TableFilter sent_filter_;

    std::optional<std::size_t> marked_;  ///< The highlighted row, in a buffer whose rows are not particles.
    std::optional<std::uint64_t> followed_id_;
    bool follows_ = true;
    bool hex_ = false;
    int first_column_ = 0;
    float wheel_remainder_ = 0;

    std::optional<GlTexture> map_texture_;
    std::size_t map_serial_ = 0;
    std::pair<double, double> map_range_;
    std::string export_name_ = "rows.npy";
    std::size_t export_first_ = 0;
    std::size_t export_limit_ = no_index;
};

/// These measure and draw the card that shows the selected particle's values, now and a step ago.
float selection_height(const Selection& selection);
void show_selection(Controls& controls, const Selection& selection, bool& follows);

/// Returns the steps that a buffer's write and read sides hold. In a folder they need not be consecutive.
SideSteps steps_of(const Source& source, const std::string& buffer);

/// Formats a number briefly and at a steady width, so that a column does not jitter as its values change.
std::string steady_text(double value);

}  // namespace mote::app
