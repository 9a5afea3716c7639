#pragma once

#include <memory>
#include <vector>

#include <mote/gl/buffer.hpp>
#include <mote/gl/framebuffer.hpp>
#include <mote/gl/texture_3d.hpp>
#include <mote/render/draw_params.hpp>
#include <mote/render/shaders.hpp>

namespace mote {

/// Draws particles in the style `surface`. It sums them into a grid of densities, smooths that, and traces a
/// ray through it for each pixel. The surface is thus fixed in space, and does not shimmer when the camera
/// moves. Every step is a compute shader, since those run on all of a GPU, however few of its units can draw
/// triangles.
class LiquidPass {
public:
    /// Notes float4 points for the next picture.
    void add(unsigned vbo, std::size_t count) { sets_.push_back({vbo, count}); }
    /// Draws the points that were added, with the sky and the floor.
    void finish(const DrawParams& params, const Target& target);
    /// Frees the grid and the images.
    void release() { images_.reset(); }

private:
    struct PointRange {
        unsigned vbo;
        std::size_t count;
    };

    struct Images {
        Images(GlTexture3D::Sides sides, Extent size);

        GlBuffer constants;
        GlBuffer sums;
        GlBuffer measured;
        GlBuffer spray;
        GlBuffer caustics;
        GlTexture3D fine;
        GlTexture3D half_smoothed;
        GlTexture3D coarse;
        GlFramebuffer picture;
    };

    void visit_particles(const std::vector<PointRange>& sets, const char* task,
                         std::size_t most_threads = SIZE_MAX);
    void smooth(const Images& images);

    std::vector<PointRange> sets_;
    std::unique_ptr<Images> images_;
    Shaders shaders_;
};

}  // namespace mote
