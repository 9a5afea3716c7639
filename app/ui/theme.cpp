#include "ui/theme.hpp"

#include <string>

namespace mote::app {
namespace {

void set_colours(ImGuiStyle& style) {
    const auto accent = [](float alpha) { return ImVec4{0.26F, 0.52F, 0.92F, alpha}; };
    const auto white = [](float alpha) { return ImVec4{0.80F, 0.86F, 1.00F, alpha}; };
    auto& colours = style.Colors;
    colours[ImGuiCol_Text] = {0.90F, 0.92F, 0.96F, 1};
    colours[ImGuiCol_TextDisabled] = {0.56F, 0.60F, 0.68F, 1};
    colours[ImGuiCol_WindowBg] = {0.060F, 0.068F, 0.100F, 0.94F};
    colours[ImGuiCol_PopupBg] = {0.095F, 0.105F, 0.150F, 0.99F};
    colours[ImGuiCol_Border] = colours[ImGuiCol_Separator] = white(0.12F);
    colours[ImGuiCol_FrameBg] = white(0.07F);
    colours[ImGuiCol_Button] = white(0.11F);
    colours[ImGuiCol_FrameBgHovered] = colours[ImGuiCol_HeaderHovered] = white(0.15F);
    colours[ImGuiCol_FrameBgActive] = colours[ImGuiCol_Header] = accent(0.36F);
    colours[ImGuiCol_ButtonHovered] = white(0.2F);
    colours[ImGuiCol_HeaderActive] = accent(0.60F);
    colours[ImGuiCol_PlotHistogram] = accent(0.45F);
    colours[ImGuiCol_SliderGrab] = accent(0.75F);
    colours[ImGuiCol_ButtonActive] = colours[ImGuiCol_SliderGrabActive] = accent(1);
    colours[ImGuiCol_CheckMark] = colour::accent;
    colours[ImGuiCol_ScrollbarBg] = colours[ImGuiCol_TableHeaderBg] = white(0);
    colours[ImGuiCol_TableRowBgAlt] = white(0.035F);
}

}  // namespace

void apply_theme(float scale) {
    // The fonts are added in the order of the Font enum.
    add_font(body_font, 16 * scale);
    add_font((std::string(body_font) + ":semibold").c_str(), 24 * scale);
    add_font("DejaVu Sans Mono,monospace", 14 * scale);

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 3};
    style.ItemSpacing = {6, 5};
    style.CellPadding = {4, 2};
    style.WindowRounding = 8;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 10;
    set_colours(style);
    style.ScaleAllSizes(scale);
}

void push_font(Font font) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]);
}

}  // namespace mote::app
