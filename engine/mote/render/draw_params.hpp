#pragma once

#include <cstddef>

#include <mote/render/camera.hpp>
#include <mote/render/view_settings.hpp>

namespace mote {

/// Describes one picture, apart from the particles themselves. Both renderers take their sizes and their
/// exposure from here, which is why they agree.
struct DrawParams {
    Appearance appearance;
    Camera camera;
    ViewSettings settings;
    Extent size;
    std::size_t count = 0;  ///< The number of points in the whole picture.
    unsigned steps = 0;     ///< The steps taken since the last picture.

    /// Whether the picture has no pixels, as when the window is minimised.
    [[nodiscard]] bool is_empty() const { return size.width <= 0 || size.height <= 0; }
    [[nodiscard]] Style style() const {
        return settings.style.value_or(
            appearance.sphere_style && appearance.style == Style::glow ? Style::points : appearance.style);
    }
    /// Says how to draw the particles as spheres. It is null if they are not drawn so.
    [[nodiscard]] const SphereStyle* sphere_style() const {
        return style() == Style::points && appearance.sphere_style ? &*appearance.sphere_style : nullptr;
    }
    /// The colour behind points and spheres, as the screen shows it.
    [[nodiscard]] Vec3 background() const { return settings.background.value_or(Vec3{0.05F, 0.058F, 0.09F}); }
    [[nodiscard]] float trails() const { return settings.trails.value_or(appearance.trails); }
    [[nodiscard]] const Palette& palette() const {
        return settings.palette ? even_palettes.at(*settings.palette).colours : appearance.palette;
    }

    /// Returns the diameter of a dot in pixels. It falls to 1 once the particles are enough to cover the
    /// picture.
    [[nodiscard]] float dot_diameter() const;
    /// Returns the factor that brings the summed light to a good exposure, whatever the count, zoom and size.
    [[nodiscard]] float gain() const;
};

}  // namespace mote
