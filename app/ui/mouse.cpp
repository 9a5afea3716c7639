#include "ui/mouse.hpp"

#include <algorithm>

#include "ui/theme.hpp"

namespace mote::app {
namespace {

constexpr float tool_reach = 0.13F;  // the tool's radius, as a fraction of the view's height

/// Returns whether a drag is in progress. The frame of the click does not count, since its movement came
/// before the click.
bool dragging(ImGuiMouseButton button) {
    return ImGui::IsMouseDown(button) && !ImGui::IsMouseClicked(button);
}

void move_camera(Camera& camera, bool may_orbit) {
    const ImGuiIO& io = ImGui::GetIO();
    camera.zoom(io.MouseWheel);
    const float right = io.MouseDelta.x / io.DisplaySize.y;
    const float down = io.MouseDelta.y / io.DisplaySize.y;
    if (dragging(ImGuiMouseButton_Right) || dragging(ImGuiMouseButton_Middle) ||
        (dragging(ImGuiMouseButton_Left) && io.KeyShift)) {
        camera.pan(right, down);
    } else if (dragging(ImGuiMouseButton_Left) && may_orbit) {
        camera.orbit(right, down);
    }
}

bool points_at(const Ray& ray, const Ball& ball) {
    return dot(ball.centre - ray.origin, ray.direction) > 0 &&
           length(ball.centre - ray.nearest_to(ball.centre)) < ball.radius;
}

void draw_ring(ImVec2 centre, float radius, bool active) {
    ImVec4 ink = colour::accent;
    ink.w = active ? 0.9F : 0.45F;
    ImGui::GetBackgroundDrawList()->AddCircle(centre, radius, ImGui::GetColorU32(ink), 64,
                                              em(active ? 0.14F : 0.09F));
}

/// Draws a ring around the ball, to show where it is even when spheres hide it.
void ring_ball(const Camera& camera, const Ball& ball, Extent size, bool held) {
    if (const auto disc = camera.disc_of(ball.centre, ball.radius, size))
        draw_ring({disc->x, disc->y}, disc->radius, held);
}

/// Selects the point under the pointer. In a scene that needs the inspector, so that a stray click does
/// nothing.
void select_point(Controls& controls, const Ray& ray, float tangent) {
    if (controls.simulation() != nullptr && !controls.show_inspector) return;
    controls.attempt([&] {
        const std::optional<PointRef> point = controls.viewer.display.pick(ray, tangent);
        controls.viewer.debugger.select(point);
        if (point && !controls.show_plot) controls.show_inspector = true;
    });
}

/// Lets a moving pointer leave a wake in a scene that follows it. Whoever studies a run needs it undisturbed,
/// so the tools for that turn this off.
void stir_under_pointer(Controls& controls, const Ray& ray, Extent size) {
    const Simulation* simulation = controls.simulation();
    const ImVec2 moved = ImGui::GetIO().MouseDelta;
    const bool is_studied = controls.show_inspector || controls.show_stepper || controls.lesson_run ||
                            controls.sweep || controls.playback.is_paused() ||
                            controls.viewer.debugger.breakpoints().is_armed();
    if (simulation == nullptr || !simulation->type().follows_pointer || simulation->settings().planted ||
        is_studied || !controls.stirs_on_hover || (moved.x == 0 && moved.y == 0))
        return;
    const Camera& camera = controls.viewer.display.camera();
    const float pixels = 0.6F * tool_reach * static_cast<float>(size.height);
    controls.viewer.workspace.set_mouse_force(
        {Tool::stir, ray.origin, ray.direction, pixels * camera.distance() / camera.focal_length(size)});
}

}  // namespace

void Mouse::apply(Controls& controls) {
    Viewer& viewer = controls.viewer;
    const ImGuiIO& io = ImGui::GetIO();
    viewer.workspace.set_mouse_force({});
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) grip_.reset();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) pressed_in_scene_ = !io.WantCaptureMouse;
    const Extent size{static_cast<int>(io.DisplaySize.x), static_cast<int>(io.DisplaySize.y)};
    if ((controls.show_panels && slab_.drag(controls, size)) || io.WantCaptureMouse ||
        !ImGui::IsMousePosValid())
        return;
    const bool is_click = ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
                          io.MouseDragMaxDistanceSqr[0] < 16 && pressed_in_scene_;
    if (const std::optional<ShownMap>& shown = viewer.display.map()) {
        map_.apply(controls, *shown, is_click);
    } else {
        apply_to_scene(controls, size, is_click);
    }
}

void Mouse::apply_to_scene(Controls& controls, Extent size, bool is_click) {
    Viewer& viewer = controls.viewer;
    const ImGuiIO& io = ImGui::GetIO();
    const bool pressed = ImGui::IsMouseDown(ImGuiMouseButton_Left);
    Camera& camera = viewer.display.camera();
    const Ray ray = camera.ray_through(io.MousePos.x, io.MousePos.y, size);
    const bool for_the_camera = io.KeyCtrl || io.KeyShift;
    const bool has_tool = controls.tool != Tool::none && controls.simulation() != nullptr &&
                          controls.simulation()->type().has_mouse_tools && !for_the_camera;

    if (has_tool) {
        const float pixels = tool_reach * io.DisplaySize.y;
        draw_ring(io.MousePos, pixels, pressed);
        if (pressed) {
            viewer.workspace.set_mouse_force({controls.tool, ray.origin, ray.direction,
                                              pixels * camera.distance() / camera.focal_length(size)});
        }
    } else if (const std::optional<SphereStyle> sphere_style =
                   viewer.workspace.source().appearance().sphere_style) {
        const bool hovers = !for_the_camera && points_at(ray, sphere_style->ball);
        if (hovers && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
            grip_ = sphere_style->ball.centre - ray.nearest_to(sphere_style->ball.centre);
        if (grip_ || (hovers && !pressed)) ring_ball(camera, sphere_style->ball, size, grip_.has_value());
        if (grip_) drag_ball(controls, *sphere_style, ray);
    }
    if (!has_tool && !ImGui::IsAnyMouseDown()) stir_under_pointer(controls, ray, size);
    if (is_click && !has_tool) select_point(controls, ray, camera.tangent_of(em(0.8F), size));
    const unsigned moves = camera.moves();
    move_camera(camera, !has_tool && !grip_);
    if (camera.moves() != moves) controls.fills_view = false;
}

void Mouse::drag_ball(Controls& controls, const SphereStyle& sphere_style, const Ray& ray) {
    const Ball& ball = sphere_style.ball;
    Vec3 goal = ray.nearest_to(ball.centre - grip_.value_or(Vec3{})) + grip_.value_or(Vec3{});
    Vec3 no_velocity{};
    sphere_style.box.confine(goal, no_velocity, 0, 0);
    const Vec3 pull = goal - ball.centre;
    // Limit how far the ball moves in a frame. If it jumped, it would overlap spheres and shoot them out.
    const Vec3 centre = ball.centre + pull * std::min(sphere_style.ball_step / (length(pull) + 1e-12F), 1.0F);
    const Vec3 in_sides = (centre - sphere_style.box.low) * (1 / sphere_style.box.size().x);
    controls.attempt([&] {
        for (const auto& [name, value] :
             {std::pair{"ball_x", in_sides.x}, {"ball_y", in_sides.y}, {"ball_z", in_sides.z}})
            controls.viewer.set_parameter(name, std::clamp(value, -0.25F, 1.25F));
    });
}

}  // namespace mote::app
