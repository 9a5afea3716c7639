#pragma once

#include <mote/interop/phase_timer.hpp>
#include <mote/interop/route.hpp>
#include <mote/render/gl_renderer.hpp>
#include <mote/render/splatter.hpp>
#include <mote/viewer/shown_map.hpp>
#include <mote/viewer/workspace.hpp>

namespace mote {

/// Brings the workspace's points to the screen. It owns the camera, the settings of the picture, each point
/// set's painted copy and route to OpenGL, and the renderers. It notices new values by the source's version,
/// so nobody has to tell it about them.
class Display {
public:
    explicit Display(Workspace& workspace);

    [[nodiscard]] Camera& camera() { return camera_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] ViewSettings& settings() { return settings_; }
    [[nodiscard]] const ViewSettings& settings() const { return settings_; }
    /// Moves the camera to where the source is best seen from.
    void reset_camera() { camera_.frame(appearance()); }

    [[nodiscard]] const DataView& view() const { return view_; }
    /// Changes how the data is shown. It throws, and changes nothing, if an expression or a range is wrong.
    void set_view(DataView view);
    [[nodiscard]] const Fit& fit() const { return fit_; }
    /// Measures the data again, and fits the scale and the colour ranges to it.
    void fit_to(Fit::Steps steps);
    /// Does the same, and takes the camera back to the middle. It keeps the direction that the user chose.
    void fit_again(Fit::Steps steps);
    /// Widens the ranges of the colours and the arrows to the present values. It is for data whose later
    /// steps cannot be measured in advance.
    void widen_ranges();
    /// Takes measurements that were made before, as those of a saved view.
    void set_fit(Fit fit);

    /// What the last picture shows of a set. It is null for a set that is hidden, or is drawn as it is.
    [[nodiscard]] const PaintedSet* painted(std::size_t set) const;
    /// The heat map of the last picture, if that is what it shows.
    [[nodiscard]] const std::optional<ShownMap>& map() const { return map_; }
    /// Returns what the colours of the last picture mean, without repeats.
    [[nodiscard]] std::vector<Legend> legends() const;
    /// Counts the points of a set that are drawn, and lie within a picture of that size.
    [[nodiscard]] std::size_t count_in_view(std::size_t set, Extent size);

    /// Describes the whole picture, or with `set` how that one is drawn. `steps` are those since the last
    /// picture.
    [[nodiscard]] DrawParams draw_params(Extent size, unsigned steps = 0,
                                         std::optional<std::size_t> set = {}) const;
    /// Returns the drawn point that a ray hits. Failing that, it returns the one nearest to the ray, within
    /// the angle whose tangent is given.
    [[nodiscard]] std::optional<PointRef> pick(const Ray& ray, float tangent);

private:
    friend class Frame;
    friend class Viewer;

    /// What a set needs on its way to OpenGL.
    struct SetStorage {
        std::size_t capacity = 0;
        PingPong<Vec4> copy;  ///< The painted points. It is empty for a set that is drawn as it is.
        std::unique_ptr<Route> route;
    };
    struct DrawnSet {
        std::shared_ptr<SetStorage> storage;
        std::optional<PaintedSet> painted;
    };
    using DrawnSets = std::vector<DrawnSet>;
    /// Everything besides the data and the view that changes how points are painted.
    using PaintKey = std::tuple<std::optional<std::size_t>, bool, int, int>;

    /// Allocates the storage for a source's sets beside the present one. With `may_reuse`, what still fits is
    /// kept.
    [[nodiscard]] DrawnSets allocate(const Source& source, const DataView& view, const Placement& placement,
                                     bool may_reuse) const;
    void use(DrawnSets sets);
    [[nodiscard]] Appearance appearance() const;
    [[nodiscard]] bool is_shown(std::size_t set) const;
    [[nodiscard]] bool has_copies() const {
        return std::ranges::any_of(sets_, [](const DrawnSet& set) { return !set.storage->copy.empty(); });
    }
    /// Paints the visible sets, or makes the heat map.
    void paint_all();

    // The display's parts of a frame, in their order.

    /// Sets the rasteriser up. This comes before the mapping, since it may register a new texture.
    void begin_frame(Extent size);
    /// Returns every buffer that the frame's one mapping must hold.
    [[nodiscard]] BufferList buffers_to_map();
    /// Returns the rasteriser's texture, if the mapping must hold that too.
    [[nodiscard]] detail::Registration* texture_to_map();
    /// Returns the image that a step kernel could draw into on its way, or null if it needs its own pass.
    [[nodiscard]] const splat::Job* job_for_step() const;
    /// Sends what has changed on its way to OpenGL, and returns the bytes that crossed the bus.
    std::size_t update(const Mapping& mapping, bool step_has_drawn, PhaseTimer& timer);
    void draw(const Target& target, unsigned steps, PhaseTimer& timer);

    [[nodiscard]] PingPong<Vec4>& shown_points(std::size_t set);
    [[nodiscard]] std::size_t count_of(std::size_t set) const {
        return std::min(workspace_.source().point_sets()[set].count,
                        workspace_.source().appearance().shown_count);
    }
    std::size_t send_points(const Mapping& mapping, PhaseTimer& timer);
    std::size_t send_image(Splatter& splatter, const Mapping& mapping, bool step_has_drawn,
                           PhaseTimer& timer);
    void start_timing_copy(bool through_host, PhaseTimer& timer) const;

    Workspace& workspace_;
    Camera camera_;
    ViewSettings settings_;
    DataView view_;
    Fit fit_;
    DrawnSets sets_;
    std::optional<ShownMap> map_;
    PaintKey painted_with_;
    std::optional<GlRenderer> renderer_;
    std::optional<Splatter> splatter_;
    Extent size_;                      // of the frame in hand
    std::uint64_t drawn_version_ = 0;  // the source's version in the last picture; 0 forces an update
};

/// Returns the clock that times the work of kernels, or of the CPU's threads in their place.
inline PhaseTimer::Clock kernel_clock(const Placement& placement) {
    return placement.mode == Mode::cpu ? PhaseTimer::Clock::host : PhaseTimer::Clock::cuda;
}

}  // namespace mote
