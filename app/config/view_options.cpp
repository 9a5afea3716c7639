#include "config/view_options.hpp"

#include <fmt/ranges.h>
#include <glm/trigonometric.hpp>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/index_text.hpp>
#include <mote/viewer/set_expressions.hpp>

namespace mote::app {
namespace {

std::optional<double> number_in(std::string_view text) {
    text = detail::trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    return detail::parses(text, value) && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Parses numbers between commas. The result is empty unless every item is one.
std::vector<double> numbers_in(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string& item : split_at_commas(text)) {
        const std::optional<double> number = number_in(item);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

int axis_named(std::string_view name) {
    return static_cast<int>(detail::find_name("axis", detail::trimmed(name), axis_names));
}

Slab parse_slab(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos)
        throw InputError(fmt::format("clip to '{}'", text), "write AXIS=LO:HI, as in z=-0.5:0.5");
    ColourSettings ends;
    parse_range(text.substr(equals + 1), ends);
    return {axis_named(text.substr(0, equals)), ends.low.value_or(-DBL_MAX), ends.high.value_or(DBL_MAX)};
}

void aim(Camera& camera, std::string_view text) {
    if (const std::vector<double> angles = numbers_in(text);
        angles.size() == 2 && std::abs(angles[1]) <= 90) {
        Pose pose = camera.pose();
        pose.yaw = static_cast<float>(glm::radians(std::fmod(angles[0], 360)));
        pose.pitch = static_cast<float>(glm::radians(angles[1]));
        camera.set_pose(pose);
        return;
    }
    const std::string_view axis = text.substr(text.starts_with('-') ? 1 : 0);
    if (std::ranges::none_of(axis_names, [&](const char* name) { return detail::same_name(name, axis); }))
        throw InputError(
            fmt::format("aim the camera with '{}'", text),
            "the choices are x, y, z, -x, -y, -z, or YAW,PITCH in degrees with a pitch from -90 to 90");
    camera.look_along(axis_named(axis), text.starts_with('-'));
}

void apply_colour_options(const ViewOptions& options, ColourSettings& colour) {
    if (options.scale)
        colour.scale = static_cast<Scale>(detail::find_name("scale", *options.scale, scale_names));
    if (options.range) parse_range(*options.range, colour);
}

/// Makes the same change in each set for which it is valid.
void change_sets(DataView& view, const MappedState& state, const char* option, const std::string& text,
                 std::vector<std::string>& remarks,
                 const std::function<void(SetSettings&, const std::string&)>& change) {
    std::vector<std::string> passed_over;
    std::vector<Elements> all_operands;
    std::string cause;
    for (const PointSet& set : state.source.point_sets()) {
        const std::vector<Elements> operands = operands_of(state, set);
        all_operands.insert(all_operands.end(), operands.begin(), operands.end());
        DataView trial = view;
        change(trial.sets.at(set.name), quoted_if_a_name(text, operands));
        try {
            require_valid(trial, view, state);
            view = std::move(trial);
        } catch (const InputError& error) {
            passed_over.push_back(set.name);
            if (cause.empty()) cause = error.cause();
        }
    }
    if (passed_over.size() < state.source.point_sets().size()) {
        if (!passed_over.empty())
            remarks.push_back(fmt::format("{} does not apply to {}, for lack of its fields", option,
                                          fmt::join(passed_over, ", ")));
        return;
    }
    try {  // with the fields of all sets, the message lists every choice
        if (passed_over.size() > 1 && option != std::string_view("--arrows"))
            compile_expression(text, all_operands);
    } catch (const FilterError& error) {
        cause = error.cause();
    }
    throw InputError(fmt::format("use {} '{}'", option, excerpt(text)), cause);
}

void apply_to_map(DataView& view, const ViewOptions& options, const MappedState& state,
                  std::vector<std::string>& remarks) {
    const std::string& first = state.source.buffers().front().name;
    MapSettings map = view.map.value_or(MapSettings{first});
    const std::size_t buffer =
        detail::find_name("buffer", map.buffer, state.source.buffers(), &NamedBuffer::name);
    if (options.colour) map.colour = {quoted_if_a_name(*options.colour, state.joined(buffer))};
    apply_colour_options(options, map.colour);
    const std::vector<std::size_t> shape = array_values(state, map).shape;
    if (options.slice) map.plane = Plane::parse(*options.slice, shape);
    view.map = map;
    if (options.where) compile_filter(*options.where, state.joined(0));
    if (options.radius || options.arrows || options.clip || options.camera || options.bounds ||
        (options.where && options.run.headless))
        remarks.emplace_back("a heat map is shown, so the options for points have no effect");
}

}  // namespace

void parse_range(std::string_view text, ColourSettings& colour) {
    const std::size_t colon = text.find(':');
    const std::string_view low = detail::trimmed(text.substr(0, colon));
    const std::string_view high =
        detail::trimmed(colon == std::string_view::npos ? "" : text.substr(colon + 1));
    const std::string action = fmt::format("use the range '{}'", excerpt(text));
    if (colon == std::string_view::npos || (!low.empty() && !number_in(low)) ||
        (!high.empty() && !number_in(high)))
        throw InputError(action, "write LO:HI with two finite numbers, as in 0:1.5; one may be left out");
    if (number_in(low).value_or(-HUGE_VAL) >= number_in(high).value_or(HUGE_VAL))
        throw InputError(action, "in LO:HI, the first number must be the lower one");
    colour.low = number_in(low);
    colour.high = number_in(high);
}

DataBox parse_bounds(std::string_view text) {
    const std::size_t colon = text.find(':');
    std::vector<double> low = numbers_in(text.substr(0, colon));
    std::vector<double> high = numbers_in(colon == std::string_view::npos ? "" : text.substr(colon + 1));
    if (low.size() != high.size() || low.size() < 2 || low.size() > 3 || low == high ||
        !std::ranges::equal(low, high, std::less_equal()))
        throw InputError(fmt::format("use the bounds '{}'", excerpt(text)),
                         "write the low corner and then the high one, as in 0,0,0:4,2,1");
    low.resize(3);
    high.resize(3);
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

Vec3 parse_colour(std::string_view text) {
    // The values are those of CSS.
    static const std::vector<std::pair<const char*, const char*>> named{
        {"black", "#000000"},   {"white", "#ffffff"}, {"grey", "#808080"},   {"gray", "#808080"},
        {"silver", "#c0c0c0"},  {"ivory", "#fffff0"}, {"navy", "#000080"},   {"red", "#ff0000"},
        {"green", "#008000"},   {"blue", "#0000ff"},  {"yellow", "#ffff00"}, {"orange", "#ffa500"},
        {"gold", "#ffd700"},    {"brown", "#a52a2a"}, {"pink", "#ffc0cb"},   {"purple", "#800080"},
        {"magenta", "#ff00ff"}, {"cyan", "#00ffff"},  {"teal", "#008080"},   {"lime", "#00ff00"}};
    for (const auto& [name, hex] : named) text = detail::same_name(name, text) ? hex : text;
    if (const std::optional<Vec3> colour = parse_hex_colour(text)) return *colour;
    std::string choices;
    for (const auto& [name, hex] : named) choices.append(name).append(", ");
    throw InputError(fmt::format("use the colour '{}'", excerpt(text)),
                     fmt::format("the choices are {}or #RRGGBB", choices));
}

std::string quoted_if_a_name(const std::string& text, const std::vector<Elements>& operands) {
    const bool is_one_word = std::ranges::all_of(
        text, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
    if (text.empty() || (is_one_word && std::isdigit(static_cast<unsigned char>(text.front())) == 0))
        return text;
    for (const Elements& buffer : operands) {
        for (const Field& field : buffer.layout.fields) {
            if (detail::same_name(field.name.empty() ? buffer.name : field.name, text))
                return '`' + text + '`';
        }
    }
    return text;
}

void require_well_formed(const ViewOptions& options) {
    ColourSettings colour;
    apply_colour_options(options, colour);
    Camera camera;
    if (options.camera) aim(camera, *options.camera);
    if (options.up) axis_named(*options.up);
    if (options.clip) parse_slab(*options.clip);
    if (options.bounds) parse_bounds(*options.bounds);
    if (options.background) parse_colour(*options.background);
    for (const auto* text : {&options.colour, &options.radius, &options.arrows, &options.draw}) {
        if (*text && detail::trimmed(**text).empty())
            throw InputError("use an empty name or expression", "leave the option out instead");
    }
}

DataView with_options(DataView view, const ViewOptions& options, const MappedState& state,
                      std::vector<std::string>& remarks) {
    view.shows_axes = view.shows_axes || options.axes;
    view.shows_legend = view.shows_legend || options.legend;
    if (view.map || options.map || options.slice) {
        apply_to_map(view, options, state, remarks);
        return view;
    }
    if (options.clip) view.slab = parse_slab(*options.clip);
    if (options.where)
        change_sets(view, state, "--where", *options.where, remarks,
                    [](SetSettings& set, const std::string& text) { set.filter = text; });
    if (options.colour)
        change_sets(view, state, "--colour", *options.colour, remarks,
                    [](SetSettings& set, const std::string& text) { set.colour = {text}; });
    if (options.radius)
        change_sets(view, state, "--radius", *options.radius, remarks,
                    [](SetSettings& set, const std::string& text) { set.radius = text; });
    if (options.arrows)
        change_sets(view, state, "--arrows", *options.arrows, remarks,
                    [&](SetSettings& set, const std::string&) { set.arrows = *options.arrows; });
    for (auto& [name, set] : view.sets) apply_colour_options(options, set.colour);
    return view;
}

void apply_camera_options(const ViewOptions& options, Display& display, const Source& source) {
    Camera& camera = display.camera();
    if (options.up) {
        Pose pose = camera.pose();
        pose.up = axis_named(*options.up);
        camera.set_pose(pose);
        if (!options.view) display.reset_camera();
    }
    if (options.bounds) frame_box(display, source, parse_bounds(*options.bounds));
    if (options.camera) aim(camera, *options.camera);
    Pose pose = camera.pose();
    pose.is_orthographic = pose.is_orthographic || options.ortho;
    camera.set_pose(pose);
    if (options.background) display.settings().background = parse_colour(*options.background);
}

void frame_box(Display& display, const Source& source, const DataBox& box) {
    Fit fit = display.fit();
    fit.framing = source.has_own_appearance() ? Framing{box} : Framing::around(box);
    display.set_fit(fit);
    display.reset_camera();
    if (!source.has_own_appearance()) return;
    // A scene is drawn in its own coordinates, so it is the camera that must go to the box.
    Appearance appearance = source.appearance();
    appearance.centre = fit.framing.drawn(box.centre());
    appearance.radius = static_cast<float>(1.1 * box.half_diagonal());
    display.camera().frame(appearance);
}

}  // namespace mote::app
