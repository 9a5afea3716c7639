#pragma once

// The display settings that the user can adjust, and the palettes to choose from.

#include <array>
#include <optional>

#include <mote/scene/appearance.hpp>

namespace mote {

/// The names of the drawing styles, indexed by Style.
inline constexpr std::array style_names{"glow", "points", "surface"};

struct NamedPalette {
    const char* name;
    Palette colours;
};

/// Palettes whose lightness rises in even steps, so that equal differences of value look equal.
inline constexpr std::array<NamedPalette, 3> even_palettes{{
    {"moss", measuring_palette},
    {"heat",
     {{{0.09F, 0.02F, 0.36F},
       {0.52F, 0.03F, 0.34F},
       {0.95F, 0.14F, 0.08F},
       {1.15F, 0.42F, 0.03F},
       {1.10F, 0.86F, 0.36F}}}},
    {"ice",
     {{{0.03F, 0.03F, 0.46F},
       {0.02F, 0.14F, 0.78F},
       {0.02F, 0.35F, 0.85F},
       {0.12F, 0.64F, 0.88F},
       {0.68F, 0.93F, 1.00F}}}},
}};

/// The largest value of `ViewSettings::trails`, in steps.
inline constexpr float max_trail_half_life = 500;

/// The display settings that the user may adjust. An empty optional means that the scene's own choice is
/// used.
struct ViewSettings {
    float exposure = 0;     ///< in photographic stops: each one doubles the light
    float sprite_size = 1;  ///< a factor on the size of dots and spheres
    float bloom = 0.35F;    ///< the strength of bloom in the glow style; 0 skips its passes
    float relief = 1;       ///< the strength of ambient occlusion and slope lighting on spheres; 0 skips them
    float eye_dome = 1;     ///< the strength of eye-dome lighting, which shades flat points behind edges
    std::optional<Style> style;
    std::optional<float> trails;         ///< the half-life of trails, in simulation steps
    std::optional<std::size_t> palette;  ///< an index into `even_palettes`
    std::optional<Vec3> background;      ///< red, green and blue as the screen shows them, from 0 to 1

    /// Whether the background is so light that marks on it must be dark.
    [[nodiscard]] bool has_light_background() const {
        return background && dot(*background, {0.3F, 0.59F, 0.11F}) > 0.5F;
    }
};

}  // namespace mote
