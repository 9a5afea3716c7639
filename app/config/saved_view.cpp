#include "config/saved_view.hpp"

#include <mote/core/detail/names.hpp>
#include <mote/io/output_file.hpp>
#include <mote/sources/file_source.hpp>

#include "common/json.hpp"
#include "common/quantities.hpp"
#include "common/small_text_file.hpp"

namespace mote::app {
namespace {

constexpr const char* format_name = "mote view";
constexpr int format_version = 1;

/// Copies values to JSON or from it. One list of keys serves both directions, so they cannot disagree. When
/// it reads, a value whose key is missing or null stays as it is.
class JsonCopier {
public:
    explicit JsonCopier(bool is_reading) : is_reading_(is_reading) {}

    void copy(Json& json, SavedView& saved) {
        key(json, "size", saved.size);
        key(json, "step", saved.step);
        key(json, "draw", saved.drawn);
        key(json, "position", saved.position);
        named(json, "renderer", saved.renderer, renderer_names);
        key(json, "scene", saved.is_of_a_scene);
        key(json, "sets", saved.view.sets);
        key(json, "table_filter", saved.view.table_filter);
        key(json, "slab", saved.view.slab);
        key(json, "map", saved.view.map);
        key(json, "cell", saved.view.shows_cell);
        key(json, "axes", saved.view.shows_axes);
        key(json, "legend", saved.view.shows_legend);
        key(json, "camera", saved.pose);
        key(json, "look", saved.settings);
        key(json, "fit", saved.fit);
    }

private:
    template <class Value>
    void key(Json& object, const char* name, Value& value) {
        if (is_reading_ && !object.is_object())
            throw InputError("read it", fmt::format("an object with '{}' is needed", name));
        if (!is_reading_ || (object.contains(name) && !object[name].is_null())) copy(object[name], value);
    }

    /// Copies a number, which must lie in a range.
    template <class Number>
    void key(Json& object, const char* name, Number& value, double least, double most) {
        auto wide = static_cast<double>(value);
        if (is_reading_) key(object, name, wide);
        if (is_reading_ && (wide < least || wide > most))
            throw InputError("read it", fmt::format("'{}' must be from {} to {}", name, least, most));
        key(object, name, value);
    }

    /// Copies an enumerator or an index by its name.
    template <class Value, class Names>
    void named(Json& object, const char* name, std::optional<Value>& value, const Names& names) {
        std::optional<std::string> text;
        if (value) text = names.at(static_cast<std::size_t>(*value));
        key(object, name, text);
        if (text) value = static_cast<Value>(detail::find_name(name, *text, names));
    }

    template <class Value, class Names>
    void named(Json& object, const char* name, Value& value, const Names& names) {
        std::optional<Value> given = value;
        named(object, name, given, names);
        value = given.value_or(value);
    }

    template <class Plain>
    void copy(Json& json, Plain& value) const {
        if (is_reading_) {
            json.get_to(value);
        } else {
            json = value;
        }
    }

    template <class Value>
    void copy(Json& json, std::optional<Value>& value) {
        if (is_reading_) value = Value{};
        if (value) copy(json, *value);
    }

    template <class Value>
    void copy(Json& json, std::map<std::string, Value>& values) {
        if (!is_reading_) json = Json::object();
        for (const auto& item : json.items()) values[item.key()];
        for (auto& [name, value] : values) key(json, name.c_str(), value);
    }

    template <class Number, glm::qualifier Qualifier>
    void copy(Json& json, glm::vec<3, Number, Qualifier>& vector) {
        std::array numbers{vector.x, vector.y, vector.z};
        copy(json, numbers);
        vector = {numbers[0], numbers[1], numbers[2]};
    }

    void copy(Json& json, Extent& size) {
        std::string text = fmt::format("{}x{}", size.width, size.height);
        copy(json, text);
        size = parse_extent(text);
    }

    void copy(Json& json, Vec3& colour) {
        std::string text = hex_colour_text(colour);
        copy(json, text);
        const std::optional<Vec3> parsed = parse_hex_colour(text);
        if (!parsed) throw InputError("read it", "a colour is written as #RRGGBB");
        colour = *parsed;
    }

    void copy(Json& json, ColourSettings& colour) {
        key(json, "expression", colour.expression);
        named(json, "scale", colour.scale, scale_names);
        key(json, "low", colour.low);
        key(json, "high", colour.high);
    }

    void copy(Json& json, SetSettings& set) {
        key(json, "visible", set.is_visible);
        key(json, "where", set.filter);
        key(json, "colour", set.colour);
        key(json, "radius", set.radius);
        key(json, "arrows", set.arrows);
        key(json, "arrow_length", set.arrow_length, 0, 100);
    }

    void copy(Json& json, TableFilter& filter) {
        key(json, "buffer", filter.buffer);
        key(json, "layout", filter.layout);
        key(json, "where", filter.text);
    }

    void copy(Json& json, Slab& slab) {
        named(json, "axis", slab.axis, axis_names);
        key(json, "low", slab.low);
        key(json, "high", slab.high);
    }

    void copy(Json& json, Plane::Range& range) {
        key(json, "axis", range.axis);
        key(json, "first", range.first);
        key(json, "count", range.count);
    }

    void copy(Json& json, Plane& plane) {
        key(json, "rows", plane.rows);
        key(json, "columns", plane.columns);
        key(json, "slice", plane.slice);
    }

    void copy(Json& json, MapSettings& map) {
        key(json, "buffer", map.buffer);
        key(json, "colour", map.colour);
        key(json, "plane", map.plane);
    }

    void copy(Json& json, Pose& pose) {
        key(json, "target", pose.target);
        key(json, "distance", pose.distance, 1e-30, 1e30);
        key(json, "yaw", pose.yaw, -1e9, 1e9);
        key(json, "pitch", pose.pitch, -1.571, 1.571);
        named(json, "up", pose.up, axis_names);
        key(json, "orthographic", pose.is_orthographic);
    }

    void copy(Json& json, ViewSettings& settings) {
        std::array<const char*, even_palettes.size()> palettes{};
        std::ranges::transform(even_palettes, palettes.begin(), &NamedPalette::name);
        named(json, "style", settings.style, style_names);
        named(json, "palette", settings.palette, palettes);
        key(json, "background", settings.background);
        key(json, "exposure", settings.exposure, -20, 20);
        key(json, "sprite_size", settings.sprite_size, 0.01, 100);
        key(json, "bloom", settings.bloom, 0, 100);
        key(json, "relief", settings.relief, 0, 100);
        key(json, "eye_dome", settings.eye_dome, 0, 100);
    }

    // JSON has no infinity, so the ends of an empty survey are written as null, and keep their defaults.
    void copy(Json& json, jobs::ValueSurvey& survey) {
        key(json, "least", survey.least);
        key(json, "greatest", survey.greatest);
        key(json, "least_positive", survey.least_positive);
        key(json, "distinct_count", survey.distinct_count, 0, max_categories + 1);
        std::vector<double> distinct(&survey.distinct[0],
                                     &survey.distinct[0] + std::min(survey.distinct_count, max_categories));
        key(json, "distinct", distinct);
        distinct.resize(max_categories);
        std::ranges::copy(distinct, &survey.distinct[0]);
    }

    void copy(Json& json, Fit& fit) {
        key(json, "low", fit.framing.box.low);
        key(json, "high", fit.framing.box.high);
        key(json, "origin", fit.framing.origin);
        key(json, "reach", fit.framing.reach, DBL_MIN, DBL_MAX);
        key(json, "points", fit.point_count, 0, max_particles);
        named(json, "steps", fit.steps, std::array{"present", "all"});
        key(json, "values", fit.values);
        if (glm::min(fit.framing.box.low, fit.framing.box.high) != fit.framing.box.low)
            throw InputError("read it", "'low' lies above 'high'");
    }

    bool is_reading_;
};

}  // namespace

SavedView SavedView::of(const Viewer& viewer, Extent size) {
    const Display& display = viewer.display;
    const Source& source = viewer.workspace.source();
    SavedView saved{size,
                    {},
                    {},
                    {},
                    viewer.workspace.placement().renderer,
                    source.has_own_appearance(),
                    display.view(),
                    display.fit(),
                    display.camera().pose(),
                    display.settings()};
    if (const auto* files = dynamic_cast<const FileSource*>(&source)) {
        const LoadedStep& loaded = *files->loaded();
        if (loaded.series) saved.step = loaded.step;
        saved.drawn = loaded.request.drawn;
        saved.position = loaded.request.position;
    }
    return saved;
}

SavedView SavedView::read(const std::filesystem::path& path) {
    const std::string action = fmt::format("read the view '{}'", path.string());
    const std::string text = read_small_text_file(path, "the view");
    try {
        const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
            return depth < 16;
        };
        Json json = Json::parse(text, limit_depth);
        if (!json.is_object() || json.value("format", "") != format_name)
            throw InputError(action, "it is not a view that mote saved");
        if (json.value("version", 0) != format_version)
            throw InputError(action, "it is of a version that this mote does not know");
        SavedView saved;
        JsonCopier(true).copy(json, saved);
        return saved;
    } catch (const Json::exception& error) {
        const std::string_view said = error.what();
        throw InputError(action, std::string(said.substr(said.find(' ') + 1)));
    } catch (const InputError& error) {
        throw InputError(action, error.cause());
    }
}

void SavedView::write(const std::filesystem::path& path) const {
    Json json{{"format", format_name}, {"version", format_version}};
    SavedView copy = *this;
    JsonCopier(false).copy(json, copy);
    OutputFile file(path);
    file.write(json_text(json));
    file.commit();
}

std::vector<std::string> SavedView::apply_to(Viewer& viewer) const {
    Display& display = viewer.display;
    const Source& source = viewer.workspace.source();
    const std::vector<PointSet>& sets = source.point_sets();
    DataView fitting = view;
    // A set is named after its file, and a view of one file should serve for the next.
    if (view.sets.size() == 1 && sets.size() == 1)
        fitting.sets = {{sets.front().name, view.sets.begin()->second}};
    std::vector<std::string> remarks;
    for (const auto& [name, set] : fitting.sets) {
        if (std::ranges::count(sets, name, &PointSet::name) == 0)
            remarks.push_back(fmt::format("the view has settings for '{}', which is not drawn", name));
    }
    display.set_view(fitting);
    display.settings() = settings;
    if (is_of_a_scene != source.has_own_appearance()) {
        remarks.emplace_back(
            "the view's camera is for a running scene, or the data is one, so it is not used");
        return remarks;
    }
    display.set_fit(fit);
    display.reset_camera();
    display.camera().set_pose(pose);
    return remarks;
}

}  // namespace mote::app
