// The part of Display that decides how the data looks. display.cpp has its share of each frame.

#include <utility>

#include <mote/viewer/display.hpp>
#include <mote/viewer/set_expressions.hpp>

namespace mote {
namespace {

/// With more points than this, they are too small to be told apart, and are not drawn as spheres.
constexpr std::size_t most_spheres = 300'000;
/// A sphere with this radius covers the centre of a pixel wherever it is.
constexpr float least_sphere_pixels = 0.72F;

SphereStyle plain_spheres(float radius) {
    return {.radius = radius,
            .gloss = 0.15F,
            .has_floor = false,
            .has_box = false,
            .least_pixels = least_sphere_pixels};
}

/// Returns where to look for the surface of a scene that is not a liquid.
Liquid liquid_in(const Appearance& scene) {
    if (const std::optional<SphereStyle>& spheres = scene.sphere_style; spheres && spheres->has_floor)
        return {spheres->box, true, 2 * spheres->radius};
    const Vec3 reach = Vec3{1, 1, 1} * scene.radius;
    return {{scene.centre - reach, scene.centre + reach}};
}

}  // namespace

void Display::set_view(DataView view) {
    const Source& source = workspace_.source();
    view.complete_for(source);
    require_valid(view, view_, workspace_.state());
    workspace_.wait();
    DrawnSets sets = allocate(source, view, workspace_.placement(), true);
    workspace_.with_mapped_state([&](const MappedState& mapped) { fit_.complete(mapped, view, true); });
    view_ = std::move(view);
    use(std::move(sets));
}

void Display::fit_to(Fit::Steps steps) {
    workspace_.with_mapped_state([&](const MappedState& mapped) { set_fit(Fit::of(mapped, view_, steps)); });
}

void Display::fit_again(Fit::Steps steps) {
    const bool was_flat = fit_.framing.is_flat();
    fit_to(steps);
    Pose pose = camera_.pose();
    reset_camera();
    pose.target = camera_.pose().target;
    if (was_flat == fit_.framing.is_flat()) camera_.set_pose(pose);
}

void Display::widen_ranges() {
    if (fit_.values.empty()) return;
    workspace_.with_mapped_state([&](const MappedState& mapped) { fit_.widen(mapped, view_); });
    drawn_version_ = 0;
}

void Display::set_fit(Fit fit) {
    fit_ = std::move(fit);
    drawn_version_ = 0;
}

Display::DrawnSets Display::allocate(const Source& source, const DataView& view, const Placement& placement,
                                     bool may_reuse) const {
    const std::vector<PointSet>& sets = source.point_sets();
    DrawnSets drawn(sets.size());
    for (std::size_t i = 0; i < sets.size(); ++i) {
        const std::size_t count = sets[i].count;
        const bool has_copy = needs_painting(source, sets[i], view);
        const SetStorage* old = may_reuse && i < sets_.size() ? sets_[i].storage.get() : nullptr;
        const bool is_same_kind = old != nullptr && old->copy.empty() != has_copy;
        if (is_same_kind && count <= old->capacity && count >= old->capacity / 4) {
            drawn[i] = sets_[i];
            continue;
        }
        // A set that has grown gets room to grow further, so that it needs no new VBO at every step.
        const std::size_t capacity =
            std::max<std::size_t>(is_same_kind && count > old->capacity ? count + (count / 4) : count, 1);
        const std::size_t bytes = capacity * sizeof(Vec4);
        if (has_copy) require_room(placement, bytes, 0, bytes);
        // These are made first, because g++ 11 leaks a struct's earlier members if a later one throws.
        PingPong<Vec4> copy =
            has_copy ? PingPong<Vec4>(capacity, memory_for(placement), Buffering::single, uninitialized)
                     : PingPong<Vec4>();
        auto route = make_route(placement, capacity, workspace_.machine().shared_staging);
        drawn[i].storage =
            std::make_shared<SetStorage>(SetStorage{capacity, std::move(copy), std::move(route)});
    }
    return drawn;
}

void Display::use(DrawnSets sets) {
    sets_ = std::move(sets);
    drawn_version_ = 0;
}

bool Display::is_shown(std::size_t set) const {
    const PointSet& points = workspace_.source().point_sets()[set];
    return !view_.map && points.count > 0 && points.is_present && view_.sets.at(points.name).is_visible;
}

Appearance Display::appearance() const {
    const Source& source = workspace_.source();
    const std::vector<PointSet>& sets = source.point_sets();
    const auto any_set = [&](const auto& test) {
        return std::ranges::any_of(sets, [&](const PointSet& set) {
            const SetSettings& settings = view_.sets.at(set.name);
            return settings.is_visible && test(set, settings);
        });
    };
    const bool has_radius =
        any_set([](const PointSet&, const SetSettings& settings) { return !settings.radius.empty(); });
    if (source.has_own_appearance()) {
        Appearance own = source.appearance();
        if (has_radius && !own.sphere_style) own.sphere_style = plain_spheres(0);
        // A surface is slow in software, and the rasteriser cannot draw one, so there it must be asked for.
        if (own.style == Style::surface &&
            (workspace_.machine().draws_in_software() || workspace_.placement().splats()))
            own.style = Style::points;
        if (own.liquid.spacing == 0) own.liquid = liquid_in(own);
        return own;
    }

    Appearance fitted{
        .radius = 1.1F,
        .yaw = -1.15F,
        .pitch = 0.4F,
        .packed_colours = true,
        .liquid = {{fit_.framing.drawn(fit_.framing.box.low), fit_.framing.drawn(fit_.framing.box.high)}},
        .is_flat = fit_.framing.is_flat(),
        .fog = 0.3F};
    // Added light burns to white, so wherever colours mean something, the nearest point must win.
    if (view_.map || sets.size() > 1 || settings_.has_light_background() ||
        any_set([](const PointSet& set, const SetSettings& settings) {
            return !set.colour.channels.empty() || !settings.colour.expression.empty();
        }))
        fitted.style = Style::points;
    if (has_radius || fit_.point_count <= most_spheres)
        fitted.sphere_style =
            plain_spheres(std::min(0.9F / std::sqrt(static_cast<float>(fit_.point_count)), 0.035F));
    return fitted;
}

DrawParams Display::draw_params(Extent size, unsigned steps, std::optional<std::size_t> set) const {
    const Source& source = workspace_.source();
    DrawParams params{
        appearance(),
        camera_,
        settings_,
        size,
        std::max<std::size_t>(std::min(source.point_count(), source.appearance().shown_count), 1),
        steps};
    if (view_.map) {  // only the background is drawn
        params.appearance.sphere_style.reset();
        params.settings.style = Style::points;
    }
    const PaintedSet* result = set ? painted(*set) : nullptr;
    if (result == nullptr) return params;
    params.appearance.packed_colours = params.appearance.packed_colours || result->is_recoloured;
    if (std::optional<SphereStyle>& spheres = params.appearance.sphere_style;
        spheres && result->largest_radius) {
        spheres->radius = *result->largest_radius;
        spheres->has_radii = result->has_radii;
        spheres->least_pixels = least_sphere_pixels;
    }
    return params;
}

void Display::paint_all() {
    map_.reset();
    for (DrawnSet& set : sets_) set.painted.reset();
    if (!view_.map && !has_copies()) return;

    const MappedState mapped = workspace_.state();
    fit_.complete(mapped, view_, false);
    const PaintSettings settings{
        view_, fit_,
        settings_.palette ? std::optional(even_palettes.at(*settings_.palette).colours) : std::nullopt,
        draw_params({}).sphere_style() != nullptr, camera_.pose().up};
    for (std::size_t set = 0; set < sets_.size(); ++set) {
        PingPong<Vec4>& copy = sets_[set].storage->copy;
        // A set without points is painted too, for its legend.
        const bool is_wanted = is_shown(set) || (!view_.map && count_of(set) == 0);
        if (is_wanted && !copy.empty())
            sets_[set].painted = paint(mapped, set, settings, reinterpret_cast<Vec4*>(address_of(copy)));
    }
    if (!view_.map) return;
    const auto max_side = static_cast<std::size_t>(std::clamp(std::max(size_.width, size_.height), 64, 2048));
    try {
        map_ = ShownMap::of(mapped, *view_.map, settings, max_side);
    } catch (const FilterError&) {  // this step lacks a field, so the buffer is shown plainly
        MapSettings plain = view_.map.value_or(MapSettings{});
        plain.colour.expression.clear();
        map_ = ShownMap::of(mapped, plain, settings, max_side);
    }
}

const PaintedSet* Display::painted(std::size_t set) const {
    const std::optional<PaintedSet>& result = sets_.at(set).painted;
    return result ? &*result : nullptr;
}

std::vector<Legend> Display::legends() const {
    if (map_) return {map_->legend};
    if (draw_params({}).style() == Style::surface) return {};  // it shows no colours of the points
    std::vector<Legend> all;
    for (const DrawnSet& set : sets_) {
        if (!set.painted || !set.painted->legend) continue;
        const Legend& legend = *set.painted->legend;
        if (std::ranges::none_of(all, [&](const Legend& other) { return legend.is_like(other); }))
            all.push_back(legend);
    }
    return all;
}

std::size_t Display::count_in_view(std::size_t set, Extent size) {
    if (!is_shown(set)) return 0;
    workspace_.wait();
    const Mapping mapping(buffers_to_map(), workspace_.stream());
    const PingPong<Vec4>& points = shown_points(set);
    jobs::CountInView job{mapping.read(points).data(), {}};
    const glm::mat4 matrix = camera_.view_projection(size);
    for (int row = 0; row < 4; ++row)
        job.rows[row] = {matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]};
    return workspace_.state().runner.total(job, points.memory().uses_cuda(), 0, count_of(set)).count;
}

std::optional<PointRef> Display::pick(const Ray& ray, float tangent) {
    workspace_.wait();
    const Mapping mapping(buffers_to_map(), workspace_.stream());
    std::optional<PointRef> picked;
    jobs::ArgMax best;
    for (std::size_t set = 0; set < sets_.size(); ++set) {
        const PingPong<Vec4>& points = shown_points(set);
        if (!is_shown(set) || (!sets_[set].storage->copy.empty() && !sets_[set].painted)) continue;
        const SphereStyle spheres = draw_params({}, 0, set).appearance.sphere_style.value_or(SphereStyle{});
        const jobs::Pick job{
            mapping.read(points).data(), ray.origin, ray.direction, spheres.radius * settings_.sprite_size,
            spheres.has_radii,           tangent};
        const jobs::ArgMax hit =
            workspace_.state().runner.total(job, points.memory().uses_cuda(), 0, count_of(set));
        if (hit.score <= best.score) continue;
        best = hit;
        picked = PointRef{hit.index, set};
    }
    return picked;
}

}  // namespace mote
