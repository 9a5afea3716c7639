#include "desktop/lifeboat.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <mote/gl/buffer.hpp>
#include <mote/sim/live/kernel.hpp>

#include "desktop/theme.hpp"
#include "desktop/ui_context.hpp"
#include "panels/widgets.hpp"
#include "quantities.hpp"

namespace mote::app {

void Lifeboat::keep_up_with(Visualizer& visualizer, const std::filesystem::path& kernel_file) {
    shot_ = visualizer.shot({});
    // After a fault in one process, some drivers hang the next one in the hand-over to OpenGL.
    const Mode mode = visualizer.placement().mode;
    options_ = {
        "--mode",       to_string(mode == Mode::interop || mode == Mode::device ? Mode::pinned : mode),
        "--renderer",   renderer_names.at(static_cast<std::size_t>(visualizer.placement().renderer)),
        "--block-size", std::to_string(visualizer.block_size())};
    parameters_ = visualizer.parameters().assignments();
    const bool is_another_run = generation_ != visualizer.generation() || visualizer.step() < step_;
    if (visualizer.stepped().is_open() ||
        (!is_another_run && (visualizer.step() == step_ || age_.milliseconds() < interval_)))
        return;
    const Stopwatch cost;
    visualizer.drain();
    particles_.resize(visualizer.count());
    visualizer.buffers().front().buffer->download_elements(Side::read, particles_.data(), 0,
                                                           particles_.size());
    kernel_file_ = kernel_file;
    step_ = visualizer.step();
    seed_ = visualizer.seed();
    generation_ = visualizer.generation();
    interval_ = std::max(500.0, 20 * cost.milliseconds());
    age_ = {};
}

std::string Lifeboat::restart(const Window& window) const try {
    const std::filesystem::path folder = unused_path(fmt::format("mote-fault-{}", step_), "");
    Workbench bench;
    const Elements elements{"particles", layout_of<Vec4>(),
                            reinterpret_cast<const std::byte*>(particles_.data()), particles_.size()};
    Recording::open_for(folder, {live::scene_name, particles_.size(), seed_, "files=none"})
        .save(bench, step_, parameters_, {elements}, {});

    std::vector<std::string> words{"mote",
                                   "run",
                                   "--kernel=" + kernel_file_.string(),
                                   "--resume",
                                   folder,
                                   "--size",
                                   fmt::format("{}x{}", window.size().width, window.size().height)};
    words.insert(words.end(), options_.begin(), options_.end());
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    fmt::print(stderr, "mote: starting again from step {}, which is saved in '{}'.\n", step_,
               folder.string());
    std::fflush(nullptr);
    execv(std::filesystem::read_symlink("/proc/self/exe").c_str(), arguments.data());
    return fmt::format("Cannot start again: {}", std::strerror(errno));
} catch (const std::exception& error) {
    return error.what();
}

bool Lifeboat::show_notice(const Error& error, const std::string& problem, bool& quit) const {
    bool restarts = false;
    ImGui::SetNextWindowPos({em(0.6F), em(0.6F)});
    ImGui::SetNextWindowSizeConstraints({em(25), 0}, {em(25), em(60)});
    if (ImGui::Begin("fault", nullptr, fixed_panel | ImGuiWindowFlags_AlwaysAutoResize)) {
        push_font(Font::title);
        text(colour::warning, "A kernel has faulted");
        ImGui::PopFont();
        restarts = shared_button("Start again", 0, 2, true);
        quit = shared_button("Quit", 1, 2);
        const ImVec4 ink = ImGui::GetStyleColorVec4(ImGuiCol_Text);
        wrapped_text(ink, fmt::format("mote {}.", error.summary()));
        wrapped_text(
            dim_colour(),
            fmt::format(
                "This error is sticky: CUDA stays unusable until the process starts again. The picture is "
                "step {}, from a copy on the host. Mend {}, save it, and start again from there.",
                step_, kernel_file_.filename().string()));
        if (!problem.empty()) wrapped_text(colour::warning, problem);
    }
    ImGui::End();
    return restarts;
}

void Lifeboat::take_over(Window& window, const Error& error, float ui_scale) {
    fmt::print(stderr, "mote: {}\n", error.summary());
    window.set_title("mote: a kernel has faulted");
    // Fresh objects, of which CUDA has never heard.
    GlBuffer vbo("last snapshot", particles_.size() * sizeof(Vec4), GlBuffer::Use::gpu);
    vbo.upload(0, particles_.data(), vbo.size_bytes());
    GlRenderer renderer;
    const UiContext ui(window, ui_scale);
    std::string problem;
    shot_.count = particles_.size();
    for (bool quit = false; !quit && window.poll();) {
        UiContext::begin_frame();
        if (show_notice(error, problem, quit)) problem = restart(window);
        if (const ImGuiIO& io = ImGui::GetIO(); !io.WantCaptureMouse) {
            shot_.camera.zoom(io.MouseWheel);
            if (ImGui::IsMouseDragging(ImGuiMouseButton_Left))
                shot_.camera.orbit(io.MouseDelta.x / io.DisplaySize.y, io.MouseDelta.y / io.DisplaySize.y);
        }
        shot_.size = window.size();
        renderer.draw(vbo.name(), shot_, 0);
        UiContext::end_frame();
        window.present();
    }
    std::fflush(nullptr);
    std::_Exit(3);
}

}  // namespace mote::app
