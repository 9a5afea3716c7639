#pragma once

// These are small helpers over ImGui. They never treat the text given to them as a format string.

#include <imgui.h>

#include <optional>
#include <string>
#include <string_view>

namespace mote::app {

inline constexpr ImGuiWindowFlags fixed_panel =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

const ImVec4& dim_colour();

void text(std::string_view words);
void text(const ImVec4& colour, std::string_view words);
void wrapped_text(const ImVec4& colour, std::string_view words);
void right_aligned_text(const ImVec4& colour, std::string_view words);

/// Returns `name`, without its middle if it is wider than `width`. Names that begin alike often differ at the
/// end.
std::string fitted(std::string_view name, float width);
/// Shows a name as `fitted` gives it, and whole in a tooltip.
void fitted_text(std::string_view name, float width);

/// Gives a tooltip to the item that was just made, even if that is disabled.
void tooltip(std::string_view words);

/// Shows a heading that folds what follows, and returns whether it is open.
bool section(const char* title, bool open_at_first);

/// Puts `label` in the left column, and has the next widget fill the rest of the row.
void row_label(std::string_view label);

// These call ImGui's own widgets, and also add them to the list in widget_list.hpp.
bool button(const char* label, ImVec2 size = {});
bool small_button(const char* label);
bool arrow_button(const char* id, ImGuiDir direction);
bool checkbox(const char* label, bool* value);

/// Shows a button that is highlighted if `is_lit`, and returns whether it was clicked.
bool lit_button(const char* label, float width, bool is_lit);
/// Shows button number `index` of `count` that share a row equally, and returns whether it was clicked.
bool shared_button(const char* label, int index, int count, bool highlighted = false);
/// Does the same for a button that switches `value`, and is lit while that is true.
bool toggle_button(const char* label, int index, int count, bool& value);
void progress_bar(double share, float width);

/// Shows a text field that holds `shown`, and returns what was typed over it when Enter is pressed.
std::optional<std::string> text_entry(const char* id, const std::string& shown, const char* hint = "");
/// Shows a text field that changes `value` with every key.
void live_text_entry(const char* id, std::string& value, const char* hint);

/// Shows a selectable line, whose label may be any text, and returns whether it was clicked.
bool choice(std::string_view label, std::size_t id, bool selected, ImGuiSelectableFlags flags = 0,
            float width = FLT_MAX);

/// Shows the part of `typed` around a column, with a mark under it.
void show_mistake(std::string_view typed, std::size_t column, std::string_view problem);

/// Returns the colour of `measuring_palette` at a place from 0 to 1. NaN is pink.
ImU32 measuring_colour(float place);
void show_colour_scale(double least, double greatest, std::string_view name = "");

}  // namespace mote::app
