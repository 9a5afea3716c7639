#include "ui/panels/gallery_panel.hpp"

#include <algorithm>

#include "ui/theme.hpp"
#include "ui/widget_list.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

constexpr std::size_t columns = 5;
constexpr float aspect = 16.0F / 9;

bool card(std::string_view title, const GlTexture& picture, float width) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 far_corner{corner.x + width, corner.y + (width / aspect)};
    const bool clicked = ImGui::InvisibleButton("card", {width, (width / aspect) + em(1.5F)});
    list_widget(title);
    const bool hovered = ImGui::IsItemHovered();
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddImageRounded(texture_id(picture.name()), corner, far_corner, {0, 0}, {1, 1}, IM_COL32_WHITE,
                           em(0.3F));
    const ImU32 accent = ImGui::GetColorU32(colour::accent);
    canvas.AddRect(corner, far_corner, hovered ? accent : ImGui::GetColorU32(ImGuiCol_FrameBg), em(0.3F), 0,
                   em(hovered ? 0.14F : 0.07F));
    canvas.AddText({corner.x + em(0.2F), far_corner.y + em(0.2F)},
                   hovered ? accent : ImGui::GetColorU32(ImGuiCol_Text), title.data(),
                   title.data() + title.size());
    return clicked;
}

}  // namespace

void GalleryPanel::show(Controls& controls) {
    while (pictures_.size() < items_.size()) {
        const Image image = items_[pictures_.size()].picture();
        pictures_.emplace_back("gallery", Extent{image.width, image.height}, GlTexture::rgba8)
            .upload_rgb(image.rgb.data());
    }
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const std::size_t rows = (items_.size() + columns - 1) / columns;
    const float width =
        std::max(std::min({em(16), ((screen.x - em(3)) / columns) - em(0.5F),
                           (((screen.y - em(5)) / static_cast<float>(rows)) - em(2)) * aspect}),
                 em(4));
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowBgAlpha(1);
    if (ImGui::Begin("gallery", nullptr, fixed_panel | ImGuiWindowFlags_AlwaysAutoResize)) {
        for (std::size_t i = 0; i < items_.size(); ++i) {
            if (i % columns != 0) ImGui::SameLine();
            ImGui::PushID(static_cast<int>(i));
            if (card(items_[i].title, pictures_[i], width)) controls.show_gallery_item(items_[i]);
            ImGui::PopID();
        }
        // A click outside the gallery also closes it. That click would otherwise hide it under another panel.
        const bool clicked_beside = !ImGui::IsWindowAppearing() &&
                                    ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                                    !ImGui::IsWindowFocused();
        if (button("Close") || clicked_beside) controls.show_gallery = false;
        ImGui::SameLine();
        if (button("Take the tour")) controls.tour.emplace(controls);
    }
    ImGui::End();
}

}  // namespace mote::app
