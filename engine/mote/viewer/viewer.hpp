#pragma once

#include <mote/io/png.hpp>
#include <mote/viewer/debugger.hpp>
#include <mote/viewer/display.hpp>
#include <mote/viewer/frame_timings.hpp>
#include <mote/viewer/renderer_choice.hpp>

namespace mote {

inline constexpr unsigned max_substeps = 1000;

/// Shows a source. The window, headless runs and tests all drive this one class.
///
/// It has three parts, which callers use directly. Its own methods are the frame loop, and the commands that
/// must change several parts together. A command that throws has changed nothing, because it builds the new
/// buffers beside the old ones before it lets those go.
class Viewer {
public:
    /// Opens a first source. The renderer of `placement` is replaced by the one that `choice` gives.
    Viewer(Machine machine, const LoadRequest& request, const Placement& placement,
           const RendererChoice& choice = {});
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    ~Viewer() = default;

    /// Takes `steps` steps, and draws into `target`. After a blow-up, or if the source does not step, it only
    /// draws. If it throws, the steps that it has taken stand.
    void frame(unsigned steps, const Target& target);
    /// Waits for the GPU, and collects the timings, readings and rows that were still on their way.
    void drain();
    /// Draws the present state, centred and without panels.
    [[nodiscard]] Image picture(Extent size);

    /// Shows another source, with its own camera, style, trails and palette, fitted to its present step.
    void open(const LoadRequest& request);
    /// Shows another step of the open folder. The view, its fit and the inspector stay, as far as the buffers
    /// allow.
    void show_step(const std::shared_ptr<const LoadedStep>& loaded);

    /// Tells the open folder of steps that have appeared, so that searches, plots and videos include them.
    void use_listing(const std::shared_ptr<const Series>& series);
    void set_mode(Mode mode);
    void set_write_combined(bool on);
    /// Selects the renderer. With `nullopt`, mote chooses from the mode, the count and the OpenGL driver.
    void set_renderer(std::optional<Renderer> renderer);
    [[nodiscard]] const RendererChoice& renderer_choice() const { return choice_; }

    // Commands for scenes, in scene_commands.cpp.

    /// Starts a scene with its default parameters and count.
    void set_scene(const SceneType& type);
    /// Starts the scene again with a preset's parameters, and the defaults for the rest.
    void set_preset(std::string_view name);
    /// Starts the scene again with that many particles of its own.
    void set_count(std::size_t count);
    /// Changes a parameter. One that shapes the first state starts the scene again.
    void set_parameter(std::string_view name, double value);
    /// Replaces the kernel of a live scene. The particles stay.
    void set_kernel(std::shared_ptr<const live::Kernel> kernel);
    /// Starts the scene again with other settings, and keeps the view.
    void restart(SceneSettings settings);
    /// Goes back to the scene's first state, in the same buffers.
    void reset();
    /// Describes the kernels that a frame now launches.
    [[nodiscard]] std::vector<NamedKernel> kernels() const;

    [[nodiscard]] const FrameTimings& timings() const { return timings_; }

    Workspace workspace;
    Display display;
    Debugger debugger;

private:
    friend class Frame;

    void load(SceneRequest request);
    void load(const SourceRequest& request);
    void adopt(std::unique_ptr<Source> source, const Placement& placement);
    void place(Placement placement, RendererChoice choice);
    /// Changes the renderer if the style that has been chosen needs that.
    void follow_style();
    void restart_with(Parameters parameters);
    void use_placement(const Placement& placement, Display::DrawnSets sets);
    [[nodiscard]] Placement placement_for(std::size_t count, bool prefers_gl) const;
    /// Returns the image that the frame's last step should draw into on its way, or null.
    [[nodiscard]] const splat::Job* job_for_step() const;
    void collect_results();

    RendererChoice choice_;
    PhaseTimer timer_;
    FrameTimings timings_;
};

}  // namespace mote
