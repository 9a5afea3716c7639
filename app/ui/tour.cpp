#include "ui/tour.hpp"

#include <fmt/core.h>

#include "common/quantities.hpp"
#include "ui/controls.hpp"
#include "ui/theme.hpp"
#include "ui/widget_list.hpp"
#include "ui/widgets.hpp"

namespace mote::app {

Tour::Tour(Controls& controls) {
    controls.show_panels = false;
    turn_to(controls, 0);
}

bool Tour::take_key(Controls& controls, Key key) {
    if (key == Key::page_down || key == Key::right || key == Key::down || key == Key::enter) {
        turn_to(controls, index_ + 1);
    } else if (key == Key::page_up || key == Key::left || key == Key::up) {
        turn_to(controls, index_ + items_.size() - 1);
    } else if (key == key_of('B') || key == key_of('.')) {
        is_blank_ = !is_blank_;
    } else {
        return false;
    }
    moves_on_ = false;
    return true;
}

void Tour::show(Controls& controls) {
    // A look stays while it is paused, or after someone has taken hold of it.
    constexpr double milliseconds_each = 25'000;
    if (controls.playback.is_paused() || ImGui::IsAnyMouseDown()) shown_for_ = {};
    if (moves_on_ && shown_for_.milliseconds() > milliseconds_each) turn_to(controls, index_ + 1);

    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (is_blank_) ImGui::GetForegroundDrawList()->AddRectFilled({0, 0}, screen, IM_COL32_BLACK);
    if (controls.show_panels || is_blank_) return;
    const GalleryItem& item = items_[index_];
    ImGui::SetNextWindowPos({em(1.2F), screen.y - em(1.2F)}, ImGuiCond_Always, {0, 1});
    ImGui::SetNextWindowBgAlpha(0.82F);
    if (ImGui::Begin("caption", nullptr,
                     fixed_panel | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs)) {
        push_font(Font::title);
        text(std::string(item.title));
        list_widget(item.title);
        ImGui::PopFont();
        ImGui::PushTextWrapPos(std::min(em(27), screen.x - em(4)));
        text(std::string(item.caption));
        ImGui::PopTextWrapPos();
        text(dim_colour(), fmt::format("{} of {}  ·  {} particles  ·  arrow keys turn, Esc ends", index_ + 1,
                                       items_.size(), format_count(controls.source().point_count())));
    }
    ImGui::End();
}

void Tour::turn_to(Controls& controls, std::size_t index) {
    index_ = index % items_.size();
    is_blank_ = false;
    controls.show_gallery_item(items_[index_]);
    shown_for_ = {};
}

}  // namespace mote::app
