#pragma once

// The kinds of scene that mote can run, and the settings that start one. A running scene is a Simulation.

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <mote/io/table.hpp>
#include <mote/memory/memory.hpp>
#include <mote/scene/appearance.hpp>
#include <mote/sim/parameters.hpp>
#include <mote/sim/planted_faults.hpp>

namespace mote {

class Simulation;

namespace live {
class Kernel;
}

/// Everything that decides a scene's first state and its steps.
struct SceneSettings {
    std::size_t count = 0;
    std::uint32_t seed = 1;
    Parameters parameters;
    std::shared_ptr<const Table> from;           ///< Points to start from, which then set the count.
    std::shared_ptr<const Table> field;          ///< A grid of velocities.
    std::shared_ptr<const live::Kernel> kernel;  ///< The kernel of a live scene. It owns that scene's type.
    std::optional<PlantedFault> planted;
};

/// Refuses a table that has no rows or no positions, or whose positions are not all finite.
void require_points(const Table& table);

/// A named set of parameters, as KEY=VALUE assignments.
struct Preset {
    std::string name;
    std::vector<std::string> assignments;
};

/// The particle counts that look good and keep a smooth frame rate, for each way of running a scene.
struct DefaultCounts {
    std::size_t on_gpu = 0;
    std::size_t through_host = 0;  ///< The GPU simulates, but every frame crosses the bus.
    std::size_t on_cpu = 0;
    std::size_t software_gl = 0;
    std::size_t splatted_on_cpu = 0;  ///< A scene that is drawn as spheres does not use this.
    double cost_exponent = 1;         ///< A step's cost grows with this power of the count.
};

/// Describes one kind of scene. The command line and the panels are built from it.
struct SceneType {
    std::string name;
    Parameters parameters;
    std::vector<Preset> presets;
    /// Gives the parameters that an older recording lacks the values with which it was made.
    std::vector<std::string> assignments_before_recorded;
    bool takes_points = false;  ///< It can start from `SceneSettings::from`.
    bool takes_field = false;
    std::vector<std::string> assignments_from_file;  ///< Defaults that change when it starts from a file.
    bool has_mouse_tools = false;
    bool follows_pointer = false;      ///< A pointer that merely moves through it stirs it.
    bool is_drawn_as_spheres = false;  ///< OpenGL draws those best.
    DefaultCounts default_counts;
    /// Returns the counts that take their place for some parameters.
    std::optional<DefaultCounts> (*other_default_counts)(const Parameters& parameters) =
        [](const Parameters&) { return std::optional<DefaultCounts>(); };
    /// Returns what `splatted_on_cpu` is divided by, for parameters that make a step slow.
    std::size_t (*cpu_cost)(const Parameters& parameters) = [](const Parameters&) { return std::size_t{1}; };
    /// Returns the only count that these parameters allow, if there is one.
    std::optional<std::size_t> (*fixed_count)(const Parameters& parameters) = nullptr;
    std::size_t max_particles = std::numeric_limits<std::size_t>::max();
    unsigned substeps = 1;                       ///< The steps in a frame that give a window a good pace.
    std::size_t state_bytes_per_particle = 0;    ///< This counts one side.
    std::size_t scratch_bytes_per_particle = 0;  ///< This is an estimate.
    /// Constructs the scene's own class. Callers use `make`.
    std::unique_ptr<Simulation> (*create)(const SceneSettings& settings, const Memory& memory) = nullptr;

    /// Allocates a simulation of this scene. It has no state until `Simulation::restart`.
    [[nodiscard]] std::unique_ptr<Simulation> make(const SceneSettings& settings, const Memory& memory) const;
    [[nodiscard]] const Preset& preset(std::string_view preset_name) const;
    [[nodiscard]] Parameters parameters_of(const Preset& chosen) const;
    [[nodiscard]] std::optional<std::size_t> count_fixed_by(const Parameters& chosen) const {
        return fixed_count != nullptr ? fixed_count(chosen) : std::nullopt;
    }
    /// Refuses a count that the scene cannot take.
    void require_valid(const SceneSettings& settings) const;
};

/// Returns every scene. The first is the default.
const std::vector<SceneType>& scene_types();
const SceneType& scene_type(std::string_view name);

}  // namespace mote
