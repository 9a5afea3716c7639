#include "window/crash_recovery.hpp"

#include <fmt/core.h>

#include <atomic>
#include <thread>

#include <mote/gl/buffer.hpp>
#include <mote/io/output_file.hpp>
#include <mote/viewer/saving.hpp>

#include "common/interrupt.hpp"
#include "common/quantities.hpp"
#include "common/restart.hpp"
#include "common/standard_streams.hpp"
#include "ui/theme.hpp"
#include "ui/ui_context.hpp"
#include "ui/widgets.hpp"

namespace mote::app {
namespace {

constexpr const char* inherited_fault = "MOTE_INHERITED_FAULT";

[[noreturn]] void restart_in(std::vector<std::string> words, Mode mode, Renderer renderer) {
    words.insert(words.end(), {"--mode", to_string(mode), "--renderer",
                               renderer_names.at(static_cast<std::size_t>(renderer))});
    restart_with(std::move(words));
}

/// Shows the error. Once the user has chosen, it returns whether to start again.
std::optional<bool> show_fault_panel(const std::string& words, const std::string& advice) {
    std::optional<bool> restarts;
    ImGui::SetNextWindowPos({em(0.6F), em(0.6F)});
    ImGui::SetNextWindowSizeConstraints({em(25), 0}, {em(25), em(60)});
    if (ImGui::Begin("fault", nullptr, fixed_panel | ImGuiWindowFlags_AlwaysAutoResize)) {
        push_font(Font::title);
        text(colour::warning, "A kernel has faulted");
        ImGui::PopFont();
        if (shared_button("Start again", 0, 2, true)) restarts = true;
        if (shared_button("Quit", 1, 2)) restarts = false;
        wrapped_text(ImGui::GetStyleColorVec4(ImGuiCol_Text), words);
        wrapped_text(dim_colour(), advice);
    }
    ImGui::End();
    return restarts;
}

}  // namespace

void CrashRecovery::keep_up_with(Controls& controls) {
    const Simulation* simulation = controls.simulation();
    if (!controls.kernel_file || simulation == nullptr || !simulation->settings().kernel) return;
    Viewer& viewer = controls.viewer;
    params_ = viewer.display.draw_params({});
    placement_ = viewer.workspace.placement();
    block_size_ = viewer.workspace.block_size();
    parameters_ = simulation->parameters().assignments();
    const bool is_another_run =
        layout_version_ != simulation->layout_version() || simulation->step_number() < step_;
    if (controls.stepper.is_open() ||
        (!is_another_run && (simulation->step_number() == step_ || age_.milliseconds() < interval_)))
        return;
    const Stopwatch cost;
    viewer.drain();
    particles_.resize(simulation->point_count());
    simulation->particles().download_elements(Side::read, particles_.data(), 0, particles_.size());
    kernel_file_ = controls.kernel_file->path();
    step_ = simulation->step_number();
    run_ = identity_of(*simulation);
    layout_version_ = simulation->layout_version();
    interval_ = std::max(500.0, 20 * cost.milliseconds());
    age_ = {};
}

std::vector<std::string> CrashRecovery::resuming_command(Extent size) const {
    const std::filesystem::path folder = unused_path(fmt::format("mote-fault-{}", step_), "");
    std::vector<std::string> words{"run", "--kernel=" + kernel_file_.string(),
                                   fmt::format("--size={}x{}", size.width, size.height),
                                   fmt::format("--block-size={}", block_size_)};
    std::ranges::copy(host_.prepare_restart(), std::back_inserter(words));
    try {
        JobRunner bench;
        const Elements elements{"particles", layout_of<Vec4>(),
                                reinterpret_cast<const std::byte*>(particles_.data()), particles_.size()};
        Recording::open_for(folder, run_).save(bench, step_, parameters_, {elements}, {});
        words.push_back("--resume=" + folder.string());
        print_message("mote: saved step {} in '{}'.\n", step_, folder.string());
    } catch (const Error& error) {
        print_message("mote: {}; a new start will be from step 0.\n", error.summary());
    }
    return words;
}

bool CrashRecovery::show_fault(const std::string& words, const std::function<void()>& on_frame) const {
    host_.set_title("mote: a kernel has faulted");
    // These objects are new, so CUDA has never registered them.
    GlBuffer vbo("last snapshot", particles_.size() * sizeof(Vec4), GlBuffer::Use::gpu);
    vbo.upload(0, particles_.data(), vbo.size_bytes());
    GlRenderer renderer;
    UiContext ui(host_);
    DrawParams params = params_;
    params.count = std::min<std::size_t>(
        particles_.size(), gl_info().is_software() ? 100'000 : 4'000'000);  // so that the window stays quick
    const std::string advice = fmt::format(
        "This error is sticky: CUDA is unusable until the process starts again. The picture is step {}, from "
        "a copy on the host. Mend {}, save it, and start again from there.",
        step_, kernel_file_.filename().string());
    std::optional<bool> restarts;
    for (auto input = host_.poll(); input && !restarts; input = host_.poll()) {
        Interrupt::reraise();
        if (input->size.width == 0) {  // the window is minimised
            on_frame();
            std::this_thread::sleep_for(std::chrono::milliseconds(30));
            continue;
        }
        ui.begin_frame(*input);
        restarts = show_fault_panel(words, advice);
        if (const ImGuiIO& io = ImGui::GetIO(); !io.WantCaptureMouse) {
            params.camera.zoom(io.MouseWheel);
            if (ImGui::IsMouseDragging(ImGuiMouseButton_Left))
                params.camera.orbit(io.MouseDelta.x / io.DisplaySize.y, io.MouseDelta.y / io.DisplaySize.y);
        }
        params.size = input->target.size;
        renderer.draw_picture(vbo.name(), params, 0);
        ui.end_frame(input->target);
        host_.present();
        finish_gl();
        on_frame();
    }
    return restarts.value_or(false);
}

void CrashRecovery::take_over(const Error& error, UserInterface& ui) {
    const std::string words = fmt::format("mote {}.", error.summary());
    print_message("mote: {}\n", error.summary());
    const std::vector<std::string> command = resuming_command(host_.target().size);

    // On some cards the fault takes the driver's OpenGL with it, for every process, and a call never returns.
    // CUDA does come back, so the way on is then a software OpenGL that is handed finished images.
    std::atomic<int> frames = 0;
    std::thread([&] {
        constexpr int enough_frames = 10;
        for (int seen = -1; frames < enough_frames; std::this_thread::sleep_for(std::chrono::seconds(3))) {
            if (std::exchange(seen, frames.load()) != frames) continue;
            print_message("mote: OpenGL has hung too, so mote goes on with a software OpenGL.\n");
            choose_software_opengl();
            setenv(inherited_fault,
                   (words + " It has hung the driver's OpenGL too, so this is drawn in software.").c_str(),
                   1);
            restart_in(command, Mode::pinned, Renderer::splat);
        }
    }).detach();

    try {
        ui.close();
        if (show_fault(words, [&] { ++frames; })) restart_in(command, placement_.mode, placement_.renderer);
    } catch (const std::exception& failure) {
        print_message("mote: {}\n", failure.what());
    }
    std::fflush(nullptr);
    std::_Exit(3);
}

bool CrashRecovery::show_inherited_fault() const {
    const char* inherited = std::getenv(inherited_fault);
    if (inherited == nullptr) return true;
    const std::string words = inherited;
    unsetenv(inherited_fault);
    return show_fault(words, [] {});
}

}  // namespace mote::app
