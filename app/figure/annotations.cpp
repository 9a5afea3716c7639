#include "figure/annotations.hpp"

#include <fmt/core.h>

#include <numeric>

#include <mote/inspect/index_text.hpp>

namespace mote::app {
namespace {

std::string caption_of(const Viewer& viewer, bool with_step) {
    const Source& source = viewer.workspace.source();
    const bool has_steps = viewer.workspace.simulation() != nullptr ||
                           std::ranges::any_of(source.buffers(), [](const NamedBuffer& named) {
                               return named.steps.has_value();
                           });
    std::string caption = with_step && has_steps ? fmt::format("step {}", source.step_number()) : "";
    const auto add = [&](const std::string& part) { caption += (caption.empty() ? "" : "  ·  ") + part; };
    if (const std::optional<double> time = source.time(); time && with_step)
        add(fmt::format("time {:.6g}", *time));
    for (const std::string& remark : stale_buffers_in(viewer)) add(remark);
    const std::optional<ShownMap>& shown = viewer.display.map();
    if (!shown) return caption;
    const HeatMap& map = shown->map;
    if (map.plane.rows.count * map.plane.columns.count <
            std::accumulate(map.shape.begin(), map.shape.end(), std::size_t{1}, std::multiplies()) &&
        shown->index_shape.size() > 1)
        add("slice " + shown->map.plane.text(shown->map.shape));
    if (shown->map.is_averaged()) add("averaged");
    if (const jobs::MatchCount& bad = shown->not_finite; bad.count > 0)
        add(fmt::format("{} not finite, {} {}", bad.count, bad.count > 1 ? "the first at" : "at",
                        index_text(bad.first, shown->index_shape)));
    return caption;
}

/// Zooms to the nearest distance from which the fitted box, and the spheres at its corners, lie within an
/// area.
void zoom_to_fill(Display& display, ScreenArea area, Extent size) {
    const Framing& framing = display.fit().framing;
    const auto sphere_radius = static_cast<float>(1 - (framing.box.half_diagonal() / framing.reach));
    const float margin = std::max(
        sphere_radius, display.draw_params({}).appearance.sphere_style.value_or(SphereStyle{}).radius);
    Camera trial = display.camera();
    Pose pose = trial.pose();
    const auto fits = [&] {
        for (unsigned corner = 0; corner < 8; ++corner) {
            const std::optional<Disc> disc =
                trial.disc_of(framing.drawn(framing.box.corner(corner)), margin, size);
            if (!disc || !area.contains(glm::vec2(disc->x, disc->y) - disc->radius) ||
                !area.contains(glm::vec2(disc->x, disc->y) + disc->radius))
                return false;
        }
        return true;
    };
    float near = pose.is_orthographic ? 0.5F : 1.5F;
    float far = 8;
    for (int halving = 0; halving < 12; ++halving) {
        pose.distance = (near + far) / 2;
        trial.set_pose(pose);
        (fits() ? far : near) = pose.distance;
    }
    pose.distance = far;
    if (display.camera().distance() != far) display.camera().set_pose(pose);
}

}  // namespace

std::vector<std::string> stale_buffers_in(const Viewer& viewer) {
    const Source& source = viewer.workspace.source();
    std::vector<std::string> remarks;
    for (const NamedBuffer& named : source.buffers()) {
        bool is_shown = viewer.display.view().map.value_or(MapSettings{}).buffer == named.name;
        for (std::size_t set = 0; set < source.point_sets().size(); ++set) {
            const PaintedSet* painted = viewer.display.painted(set);
            is_shown = is_shown || (painted != nullptr && painted->stale_buffers.contains(named.name));
        }
        if (is_shown && named.is_stale)
            remarks.push_back(
                fmt::format("{} is from step {}", named.name, named.steps.value_or(SideSteps{}).read));
    }
    return remarks;
}

void Annotations::place_camera(Viewer& viewer, ScreenArea area, Extent size, bool fills) {
    if (const float width = legend_width(viewer); width > 0) area.high.x -= width + em(1.5F);
    if (viewer.display.view().shows_axes) {
        area.low.x += em(3.5F);
        area.high -= glm::vec2(em(2), em(2.6F));
    }
    const glm::vec2 whole(size.width, size.height);
    viewer.display.camera().set_margins(area.low.x / whole.x, 1 - (area.high.x / whole.x),
                                        1 - (area.high.y / whole.y), area.low.y / whole.y);
    if (fills && !viewer.workspace.source().has_own_appearance())
        zoom_to_fill(viewer.display, {area.low + em(1.2F), area.high - em(1.2F)}, size);
}

void Annotations::draw(const Viewer& viewer, ScreenArea area, Extent size, bool with_step) {
    const Display& display = viewer.display;
    const DataView& view = display.view();
    const Pen pen(*ImGui::GetBackgroundDrawList(), display.settings().has_light_background());
    const bool is_labelled = view.shows_axes || view.shows_legend;
    const float padding = is_labelled ? em(0.9F) : 0;
    area = {area.low + padding, area.high - padding};

    if (!view.map) {
        draw_arrows(pen, viewer, size);
        if (view.shows_axes) draw_axes(pen, viewer, size);
    }
    if (const std::string caption = caption_of(viewer, with_step); is_labelled && !caption.empty())
        pen.text(area.low, {0, 0}, caption, area.size().x);
    if (is_labelled) area.low.y += em(1.8F);
    if (const float width = legend_width(viewer); width > 0) {
        draw_legends(pen, viewer, {{area.high.x - width, area.low.y}, area.high});
        area.high.x -= width + em(1);
    }
    if (const std::optional<ShownMap>& shown = display.map()) map_.draw(pen, *shown, area, view.shows_axes);
}

}  // namespace mote::app
