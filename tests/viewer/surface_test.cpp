// Tests the style `surface`, for water and for points from a file.

#include <fmt/core.h>

#include <cstdlib>

#include "support/pictures.hpp"
#include "support/scenes.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

class Surface : public OnEachProcessor {
protected:
    static constexpr Extent size{240, 160};

    /// Returns a file with a ball of points on a lattice.
    static std::string ball_of_points() {
        constexpr int radius = 10;
        constexpr int side = (2 * radius) + 1;
        std::string text = "x,y,z\n";
        for (int site = 0; site < side * side * side; ++site) {
            const int x = (site % side) - radius;
            const int y = (site / side % side) - radius;
            const int z = (site / side / side) - radius;
            if ((x * x) + (y * y) + (z * z) <= radius * radius) text += fmt::format("{},{},{}\n", x, y, z);
        }
        return text;
    }

    static std::size_t blue_pixels(const Image& image) {
        return count_pixels(image,
                            [](int red, int green, int blue) { return blue > red + 60 && green > red + 30; });
    }

    /// Counts the pixels in which some channel differs by more than a sixteenth of its range.
    static std::size_t changed_pixels(const Image& before, const Image& after) {
        Image difference = before;
        std::ranges::transform(before.rgb, after.rgb, difference.rgb.begin(),
                               [](int a, int b) { return static_cast<std::uint8_t>(std::abs(a - b)); });
        return count_pixels(difference,
                            [](int red, int green, int blue) { return std::max({red, green, blue}) > 16; });
    }
};
ON_EACH_PROCESSOR(Surface);

TEST_P(Surface, WaterAtRestIsBlueAndDoesNotFlicker) {
    const SceneType& type = scene_type("water");
    Viewer viewer(machine(), SceneRequest{&type, settings_of(type, "still", 3000)}, {GetParam()});
    viewer.display.settings().style = Style::surface;
    advance(viewer, 100);
    const std::string checksum = viewer.workspace.checksum();
    const Image first = viewer.picture(size);
    const std::size_t water = blue_pixels(first);
    EXPECT_GT(water, 1500U);
    EXPECT_EQ(viewer.picture(size).rgb, first.rgb);
    EXPECT_EQ(viewer.workspace.checksum(), checksum);

    advance(viewer, 2);
    EXPECT_LT(changed_pixels(first, viewer.picture(size)), water / 50);
}

TEST_P(Surface, ItTakesTheRendererGlAndGivesItBack) {
    const SceneType& type = scene_type("water");
    Viewer viewer(machine(), SceneRequest{&type, settings_of(type, "still", 3000)}, {GetParam()},
                  {Renderer::splat});
    const Image spheres = viewer.picture(size);
    viewer.display.settings().style = Style::surface;
    EXPECT_GT(changed_pixels(spheres, viewer.picture(size)), 5000U);
    EXPECT_FALSE(viewer.workspace.placement().splats());
    EXPECT_REFUSED(viewer.set_renderer(Renderer::splat), InputError, "only gl");

    viewer.display.settings().style = Style::points;
    EXPECT_EQ(viewer.picture(size).rgb, spheres.rgb);
    EXPECT_TRUE(viewer.workspace.placement().splats());
}

TEST_P(Surface, PointsFromAFileBecomeOneBodyAndCanBePickedAndFiltered) {
    Viewer viewer(machine(), SourceRequest::of_table(table_of(ball_of_points())), {GetParam()});
    viewer.display.settings().style = Style::surface;
    const std::size_t whole = blue_pixels(viewer.picture(size));
    EXPECT_GT(whole, 1000U);
    EXPECT_TRUE(viewer.display.legends().empty());
    EXPECT_TRUE(viewer.display.pick(viewer.display.camera().ray_through(120, 80, size), 0.05F));

    filter_and_colour(viewer, "z < 0");
    EXPECT_LT(blue_pixels(viewer.picture(size)), whole * 4 / 5);
    filter_and_colour(viewer, "z > 100");
    EXPECT_EQ(blue_pixels(viewer.picture(size)), 0U);
}

TEST_P(Surface, AnyFewPointsCanBeDrawn) {
    for (const char* text :
         {"x,y,z\n1,2,3\n", "x,y\n0,0\n1,0\n0,1\n", "x,y,z\n0,0,0\nnan,0,inf\n1e30,1,1\n"}) {
        Viewer viewer(machine(), SourceRequest::of_table(table_of(text)), {GetParam()});
        viewer.display.settings().style = Style::surface;
        const Image image = viewer.picture(size);
        EXPECT_GT(count_pixels(image, [](int red, int, int) { return red > 20; }), 20'000U) << text;
    }
}

}  // namespace
}  // namespace mote::test
