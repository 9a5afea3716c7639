// How data is shown: its colours, radii, arrows, slab, cell and camera, with both renderers.

#include <gmock/gmock.h>

#include <numbers>

#include <mote/sources/search.hpp>
#include <mote/viewer/arrows.hpp>
#include <mote/viewer/time_series.hpp>

#include "support/folders.hpp"
#include "support/pictures.hpp"
#include "support/scenes.hpp"
#include "support/tables.hpp"

namespace mote::test {
namespace {

using ::testing::ElementsAre;

class ShownData : public OnEachProcessor {
protected:
    static constexpr Extent size{320, 240};

    /// Opens a table without axes, and looks along z without perspective.
    void open(const std::string& text, Renderer renderer = Renderer::gl) {
        viewer = std::make_unique<Viewer>(machine(), SourceRequest::of_table(table_of(text)),
                                          Placement{GetParam()}, RendererChoice{renderer});
        change([](DataView& view, SetSettings&) { view.shows_axes = false; });
        Camera& camera = viewer->display.camera();
        camera.look_along(2);
        Pose pose = camera.pose();
        pose.is_orthographic = true;
        camera.set_pose(pose);
    }

    void change(const std::function<void(DataView&, SetSettings&)>& edit) const {
        DataView view = viewer->display.view();
        edit(view, view.sets.begin()->second);
        viewer->display.set_view(view);
    }

    [[nodiscard]] Legend legend_for(const ColourSettings& colour) const {
        change([&](DataView&, SetSettings& set) { set.colour = colour; });
        std::ignore = viewer->picture(size);
        return viewer->display.legends().at(0);
    }

    [[nodiscard]] Disc disc_at(const glm::dvec3& point, double radius = 0) const {
        const Framing& framing = viewer->display.fit().framing;
        return viewer->display.camera()
            .disc_of(framing.drawn(point), static_cast<float>(radius / framing.reach), size)
            .value_or(Disc{});
    }

    /// Returns the strongest channel at a point of the picture: 0, 1 or 2.
    [[nodiscard]] std::ptrdiff_t strongest_channel_at(const glm::dvec3& point) const {
        const Image image = viewer->picture(size);
        const Disc disc = disc_at(point);
        const auto pixel =
            image.rgb.begin() +
            (std::ptrdiff_t{3} * ((static_cast<int>(disc.y) * size.width) + static_cast<int>(disc.x)));
        return std::max_element(pixel, pixel + 3) - pixel;
    }

    std::unique_ptr<Viewer> viewer;
};
ON_EACH_PROCESSOR(ShownData);

TEST_P(ShownData, EachSphereCoversTheAreaOfItsOwnRadiusAtAnyDepth) {
    for (const Renderer renderer : {Renderer::gl, Renderer::splat}) {
        open("x,y,z,Radius\n-1,0,-1,0.5\n1,0,1,0.25\n0,1,0,0.1\n", renderer);
        viewer->display.settings().background = Vec3{1, 1, 1};
        const auto covered = [&] {
            return static_cast<double>(
                count_pixels(viewer->picture(size), [](int r, int g, int b) { return r + g + b < 3 * 255; }));
        };
        const double unit_area = std::numbers::pi * std::pow(disc_at({}, 1).radius, 2);
        EXPECT_NEAR(covered() / unit_area, 0.25 + 0.0625 + 0.01, 0.008);
        change([](DataView&, SetSettings& set) { set.radius = "0.2"; });
        EXPECT_NEAR(covered() / unit_area, 3 * 0.04, 0.005);
        change([](DataView& view, SetSettings&) { view.slab = {2, -0.5, 2}; });
        EXPECT_NEAR(covered() / unit_area, 2 * 0.04, 0.005);

        change([](DataView& view, SetSettings& set) {
            view.slab.reset();
            set.radius = "radius";
        });
        std::ignore = viewer->picture(size);
        const auto picked_at = [&](const glm::dvec3& point) {
            const Ray ray = viewer->display.camera().ray_through(disc_at(point).x, disc_at(point).y, size);
            return viewer->display.pick(ray, 0).value_or(PointRef{no_index}).index;
        };
        EXPECT_EQ(picked_at({-1.45, 0, 0}), 0U);
        EXPECT_EQ(picked_at({1.3, 0, 0}), no_index);
    }
}

TEST_P(ShownData, ScalesAreFittedToTheValuesOrFixed) {
    open("x,y,z,charge,type\n0,0,0,-2,7\n1,0,0,0.01,3\n2,0,0,100,7\n3,1,0,nan,3\n");
    const auto ends = [&](const ColourSettings& colour) {
        const ColourMap map = legend_for(colour).map;
        return std::pair(map.low, map.high);
    };
    EXPECT_EQ(ends({"charge"}), std::pair(-2.0, 100.0));
    EXPECT_EQ(ends({"2 * charge + x"}), std::pair(-4.0, 202.0));
    EXPECT_EQ(ends({"charge", Scale::log}), std::pair(0.01, 100.0));
    EXPECT_EQ(ends({"charge", Scale::diverging}), std::pair(-100.0, 100.0));
    EXPECT_EQ(ends({"charge", {}, 0, {}}), std::pair(0.0, 100.0));
    EXPECT_DOUBLE_EQ(legend_for({"charge", Scale::log}).map.place_of(1), 0.5);

    const ColourMap types = legend_for({"type"}).map;
    EXPECT_EQ(std::tuple(types.scale, types.category_count, types.categories[0], types.categories[1]),
              std::tuple(Scale::categories, 2, 3.0, 7.0));
    EXPECT_TRUE(legend_for({"charge > 0"}).is_condition);
}

TEST_P(ShownData, PointsGetTheColoursOfTheirValues) {
    for (const Renderer renderer : {Renderer::gl, Renderer::splat}) {
        for (const char* radius : {"0.3", "0.2 + x / 20"}) {
            open("x,y,z,charge\n0,0,0,-2\n1,0,0,2\n2,1,0,nan\n", renderer);
            change([&](DataView&, SetSettings& set) {
                set = {.colour = {"charge", Scale::diverging}, .radius = radius};
            });
            EXPECT_EQ(strongest_channel_at({0, 0, 0}), 2);
            EXPECT_EQ(strongest_channel_at({1, 0, 0}), 0);
            change([](DataView&, SetSettings& set) { set.colour = {"#00ff00"}; });
            EXPECT_EQ(strongest_channel_at({2, 1, 0}), 1);
        }
    }
}

TEST_P(ShownData, AWrongSettingIsRefusedAndThePictureStays) {
    open("x,y,z,vx,vy\n0,0,0,3,4\n1,1,1,0,1\n");
    EXPECT_EQ(legend_for({"speed"}).map.high, 5);
    const Image before = viewer->picture(size);
    const auto with = [&](const SetSettings& settings) {
        change([&](DataView&, SetSettings& set) { set = settings; });
    };
    EXPECT_REFUSED(with({.colour = {"sped"}}), InputError, "x, y, z, vx, vy, speed");
    EXPECT_REFUSED(with({.colour = {"x", Scale::log, 0, 1}}), InputError, "above zero");
    EXPECT_REFUSED(with({.colour = {"x", {}, 2, 1}}), InputError, "2 is not below 1");
    EXPECT_REFUSED(with({.colour = {" "}}), InputError, "missing");
    EXPECT_REFUSED(with({.radius = "x > 1"}), InputError, "is a condition");
    EXPECT_REFUSED(with({.arrows = "force"}), InputError, "one of the vectors v");
    EXPECT_REFUSED(with({.filter = "x"}), InputError, "a condition is needed");
    EXPECT_EQ(viewer->picture(size).rgb, before.rgb);
}

TEST_P(ShownData, ArrowsAreThinnedAndPointAlongTheirVectors) {
    std::string text = "x,y,vx,vy\n";
    for (int i = 0; i < 10'000; ++i)
        text += fmt::format("{0},{1},{2},{0}\n", (i % 100) - 50, (i / 100) - 50, 50 - (i / 100));
    open(text);
    change([](DataView&, SetSettings& set) { set.arrows = "velocity"; });
    std::ignore = viewer->picture(size);
    const std::vector<ScreenArrow> arrows =
        arrows_on_screen(viewer->display.painted(0)->arrows, viewer->display.camera(), size, 20, 50, 16);
    EXPECT_THAT(arrows.size(), ::testing::AllOf(::testing::Gt(40U), ::testing::Lt(100U)));
    const Disc centre = disc_at({0, 0, 0});
    for (const ScreenArrow& arrow : arrows) {
        // The field turns anticlockwise about the origin, and the screen's y runs downward.
        const glm::vec2 outward = arrow.tail - glm::vec2(centre.x, centre.y);
        if (glm::length(outward) < 1) continue;
        EXPECT_GT(glm::dot(glm::normalize(arrow.tip - arrow.tail),
                           glm::normalize(glm::vec2(outward.y, -outward.x))),
                  0.999F);
        EXPECT_LE(glm::distance(arrow.tip, arrow.tail), 16.01F);
    }
}

TEST_P(ShownData, ATriclinicCellIsDrawnAndFramed) {
    for (const Renderer renderer : {Renderer::gl, Renderer::splat}) {
        open("3\nLattice=\"4 0 0 2 4 0 0 0 4\" Properties=species:S:1:pos:R:3\nC 3 2 2\nO 3 2 1\nO 3 2 3\n",
             renderer);
        EXPECT_EQ(viewer->display.fit().framing.box.high, glm::dvec3(6, 4, 4));
        const auto is_lit_near = [&](const glm::dvec3& point) {
            const Image image = viewer->picture(size);
            const auto at = 3 * static_cast<std::size_t>((static_cast<int>(disc_at(point).y) * size.width) +
                                                         static_cast<int>(disc_at(point).x));
            return image.rgb[at] > 100;
        };
        EXPECT_TRUE(is_lit_near({1, 2, 0}));
        EXPECT_FALSE(is_lit_near({0, 2, 0}));
        change([](DataView& view, SetSettings&) { view.shows_cell = false; });
        EXPECT_FALSE(is_lit_near({1, 2, 0}));
    }
}

TEST_P(ShownData, AViewAlongAnAxisHasTheUpAxisUpAndTheOtherGrowingToTheRight) {
    open("x,y,z\n-1,-1,-1\n1,1,1\n");
    Camera& camera = viewer->display.camera();
    for (int up = 0; up < 3; ++up) {
        for (const int along : {(up + 1) % 3, (up + 2) % 3}) {
            Pose pose = camera.pose();
            pose.up = up;
            camera.set_pose(pose);
            camera.look_along(along);
            glm::dvec3 point(0);
            point[up] = 1;
            point[3 - up - along] = 0.5;
            point[along] = 0.7;
            EXPECT_NEAR(disc_at(point).x, 160 + disc_at({}, 0.5).radius, 0.01);
            EXPECT_NEAR(disc_at(point).y, 120 - disc_at({}, 1).radius, 0.01);
        }
    }
}

TEST_P(ShownData, AnExpressionIsRightAcrossChunksOfRows) {
    constexpr std::size_t count = (std::size_t{1} << 22) + 1001;
    std::vector<float> rows(2 * count);
    rows[rows.size() - 2] = 3;
    Viewer large(machine(), SourceRequest::of_table(table_of(npy_of(fmt::format("({}, 2)", count), rows))),
                 {GetParam(), false});
    filter_and_colour(large, "index % 1000 == 0 || x > 0", "index + x");
    advance(large, 0);
    EXPECT_EQ(large.display.painted(0)->totals.kept, (count / 1000) + 2);
    EXPECT_EQ(large.display.legends().at(0).map.high, count + 2);
}

TEST(PackedPoints, KeepTheirRadiusToHalfAPercent) {
    for (int i = 0; i < 1000; ++i) {
        const float share = std::pow(0.99F, static_cast<float>(i));
        const float word = point_packing::colour_and_radius({1, 0, 0.5F}, share);
        EXPECT_NEAR(point_packing::radius_share_in(word) / share, 1, 0.004);
        EXPECT_NEAR(point_packing::colour_beside_radius(word).z, 0.25, 0.005);
    }
    for (const float wrong : {0.0F, -1.0F, NAN})
        EXPECT_LT(point_packing::radius_share_in(point_packing::colour_and_radius({}, wrong)), 2e-5);
}

std::string sets_in(const LoadedStep& loaded) {
    std::string text;
    for (const PointSet& set : loaded.sets) {
        for (const std::size_t buffer : set.buffers) text += loaded.buffers[buffer].name + ' ';
        text.back() = ';';
    }
    return text;
}

LoadedStep open_folder(const Scratch& scratch, const StepRequest& request = {}) {
    return LoadedStep::open(std::make_shared<const Series>(Series::scan(scratch / "")), request);
}

TEST(PointSets, AreFoundByTheirBuffersNamesAndLengths) {
    const Scratch scratch;
    const auto write = [&](const std::string& name, std::size_t rows, std::size_t columns) {
        std::ignore = scratch.write(name + "_0.npy", npy_of(fmt::format("({}, {})", rows, columns),
                                                            std::vector<float>(rows * columns, 1)));
    };
    for (const char* name : {"gasVel", "gas_pos", "pos_old", "star_pos", "star_vel"}) write(name, 5, 3);
    write("heat", 5, 1);
    write("wall", 7, 3);
    write("forces", 9, 3);
    write("cell", 3, 3);
    EXPECT_EQ(sets_in(open_folder(scratch)), "gas_pos gasVel heat pos_old;star_pos star_vel;wall;");
    EXPECT_EQ(sets_in(open_folder(scratch, {.drawn = {"gas_pos", "STAR_POS"}})),
              "gas_pos gasVel heat pos_old;star_pos star_vel;");
    EXPECT_EQ(sets_in(open_folder(scratch, {.drawn = {"heat"}})), "");
    EXPECT_TRUE(open_folder(scratch).cell);
    EXPECT_REFUSED(open_folder(scratch, {.drawn = {"gas"}}), InputError,
                   "the choices are cell, forces, gasVel");
}

TEST(TimeSeries, FollowsAPointByItsIdAndSummarizesAField) {
    const Scratch scratch;
    write_growing_cube(scratch);
    const TimeSeries point = follow_point(open_folder(scratch), "cloud", 5, {});
    EXPECT_THAT(point.steps, ElementsAre(0, 10, 20));
    EXPECT_THAT(point.curves.at(1).values, ElementsAre(-1, -2, -3));
    EXPECT_EQ(point.curves.at(3).name, "heat");
    EXPECT_THAT(point.curves.at(3).values, ElementsAre(15, 10, 5));

    const TimeSeries heat = summarize_steps(open_folder(scratch), "cloud", "heat + 1", {});
    EXPECT_THAT(heat.curves.at(0).values, ElementsAre(22, 15, 8));
    EXPECT_THAT(heat.curves.at(1).values, ElementsAre(11.5, 8, 4.5));
    EXPECT_THAT(heat.curves.at(2).values, ElementsAre(1, 1, 1));
}

TEST(PointSets, JoinABufferOfAnotherStepByIdOrNotAtAll) {
    const Scratch scratch;
    write_growing_cube(scratch);
    const std::string tens = npy_of("(8,)", std::vector<float>{0, 10, 20, 30, 40, 50, 60, 70});
    for (const char* name : {"mass_0.npy", "stray_5.npy", "stray_6.npy", "late_20.npy", "late_21.npy"})
        std::ignore = scratch.write(name, tens);
    const LoadedStep loaded = open_folder(scratch, {.step = 10});
    EXPECT_EQ(sets_in(loaded), "cloud mass;");
    EXPECT_THAT(values_of(loaded.buffers.at(loaded.sets.at(0).buffers.at(1)).table()),
                ElementsAre(30, 40, 50, 60, 70, 0, 10, 20));
    EXPECT_THAT(loaded.remarks, ElementsAre("late was not saved until step 20",
                                            ::testing::StartsWith("stray is from step 6")));
    EXPECT_FALSE(search(loaded, {.condition = "mass != 10 * id"}).finding);
}

TEST(PointSets, OfRanksAndOfFoldersShareTheirFieldsNames) {
    const Scratch scratch;
    std::filesystem::create_directories(scratch / "high_velocity");
    for (const std::string rank : {"0", "1"}) {
        std::ignore = scratch.write("high_velocity/pos_rank" + rank + "_step3.npy",
                                    npy_of("(1, 3)", std::vector<float>{1, 2, 3}));
        std::ignore = scratch.write("high_velocity/T_rank" + rank + "_step3.npy",
                                    npy_of("(1,)", std::vector{std::stof(rank)}));
    }
    std::ignore = scratch.write("p_0.npy", npy_of("(2, 3)", std::vector<float>(6)));
    const LoadedStep loaded = LoadedStep::open(
        std::make_shared<const Series>(Series::scan_together({scratch / "", scratch / "high_velocity"})), {});
    EXPECT_EQ(loaded.sets.size(), 3U);
    EXPECT_EQ(search(loaded, {.condition = "T > 0"}).finding.value_or(Manifest::Finding{}).buffer,
              "high_velocity/T_rank1_step");
    EXPECT_REFUSED(search(loaded, {.condition = "speed > 0"}), FilterError, "no field 'speed'");
}

TEST(TimeSeries, HasAGapWhereABufferWasNotSaved) {
    const Scratch scratch;
    write_fluid_and_wall(scratch);
    const TimeSeries point = follow_point(open_folder(scratch), "positions", 2, {});
    EXPECT_EQ(point.curves.at(3).name, "velocities.x");
    EXPECT_THAT(point.curves.at(3).values, ElementsAre(12, ::testing::IsNan(), 12));
    EXPECT_THAT(summarize_steps(open_folder(scratch), "positions", "speed", {}).curves.at(0).values,
                ElementsAre(13, ::testing::IsNan(), 13));
}

TEST_P(ShownData, ARunInTwoDimensionsIsFlatAlthoughItsCellIsNot) {
    const Scratch scratch;
    const auto is_flat = [&](const std::string& cell_z, const std::string& second_z) {
        const std::string dump =
            "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 20\n0 10\n" + cell_z +
            "\nITEM: ATOMS id x y z\n1 1 1 0\n2 15 8 " + second_z + '\n';
        const Viewer opened(machine(), read_paths({scratch.write("run.dump", dump)}), {GetParam()});
        return opened.display.fit().framing.is_flat();
    };
    EXPECT_TRUE(is_flat("-0.5 0.5", "0"));
    EXPECT_FALSE(is_flat("-0.5 0.5", "0.25"));
    EXPECT_FALSE(is_flat("0 10", "0"));  // a layer on the floor of a tall box
}

}  // namespace
}  // namespace mote::test
