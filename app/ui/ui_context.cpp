#include "ui/ui_context.hpp"

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>

#include "ui/theme.hpp"
#include "ui/widget_list.hpp"

namespace mote::app {

void UiContext::create(float scale) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;               // leave no file in the user's folder
    ImGui::GetIO().ConfigInputTextCursorBlink = false;  // a still window must cost a browser no bandwidth
    ImGui::GetIO().UserData = this;
    connect_clipboard();
    apply_theme(scale);
    ImGui_ImplOpenGL3_Init("#version 450 core");
    scale_ = scale;
}

void UiContext::destroy() {
    if (scale_ == 0) return;
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
    scale_ = 0;
}

void UiContext::connect_clipboard() {
    const auto paste = [](auto* /*context*/) {
        auto& self = *static_cast<UiContext*>(ImGui::GetIO().UserData);
        self.pasted_ = self.host_.clipboard();
        return self.pasted_.c_str();
    };
    const auto copy = [](auto* /*context*/, const char* text) {
        static_cast<UiContext*>(ImGui::GetIO().UserData)->host_.set_clipboard(text);
    };
#if IMGUI_VERSION_NUM < 19110
    ImGui::GetIO().GetClipboardTextFn = paste;
    ImGui::GetIO().SetClipboardTextFn = copy;
#else
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = paste;
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = copy;
#endif
}

std::vector<InputEvent> UiContext::begin_frame(const FrameInput& input) {
    // The fonts are rasterised for one scale. A new context would drop the text field in use, and the rest of
    // the text would then be taken as shortcuts, so it waits.
    if (input.ui_scale != scale_ && (scale_ == 0 || !ImGui::IsAnyItemActive())) {
        destroy();
        create(input.ui_scale);
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {static_cast<float>(input.size.width), static_cast<float>(input.size.height)};
    io.DisplayFramebufferScale = {static_cast<float>(input.target.size.width) / io.DisplaySize.x,
                                  static_cast<float>(input.target.size.height) / io.DisplaySize.y};
    io.DeltaTime = std::max(input.seconds, 1e-6F);
    queue_.add(input.events);
    std::vector<InputEvent> events = queue_.feed_imgui();
    ImGui::NewFrame();
    return events;
}

void UiContext::end_frame(const Target& target) {
    host_.set_text_cursor(ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput);
    ImGui::Render();
    target.bind();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    finish_widget_list();
}

}  // namespace mote::app
