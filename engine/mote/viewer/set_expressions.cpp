#include <fmt/ranges.h>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/index_text.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/io/input_file.hpp>
#include <mote/viewer/inspector.hpp>
#include <mote/viewer/set_expressions.hpp>

namespace mote {
namespace {

std::optional<std::size_t> buffer_in_set(const Source& source, const PointSet& set, const std::string& name) {
    const auto found = std::ranges::find(set.buffers, name,
                                         [&](std::size_t buffer) { return source.buffers()[buffer].name; });
    return found == set.buffers.end() ? std::nullopt : std::optional(*found);
}

bool compiles(std::string_view text, const std::vector<Elements>& operands) try {
    compile_expression(text, operands);
    return true;
} catch (const FilterError&) {
    return false;
}

/// Returns the components of the vector with that name, or nothing if there is no such vector.
std::vector<std::string> components_named(const std::string& name, const std::vector<Elements>& operands) {
    const auto all_that_exist = [&](const std::string& stem, std::string_view endings) {
        std::vector<std::string> components;
        for (const char ending : endings) {
            std::string component = fmt::format("`{}{}`", stem, ending);
            if (!compiles(component, operands)) break;
            components.push_back(std::move(component));
        }
        return components;
    };
    std::vector<std::string> stems{name + '.', name, name + '_', name + ':'};
    std::ranges::replace(stems.front(), ' ', '_');
    if (names_velocities(name)) stems.emplace_back("v");
    for (const std::string& stem : stems) {
        for (const char* endings : {"xyz", "012"}) {
            if (auto components = all_that_exist(stem, endings); components.size() >= 2) return components;
        }
    }
    const auto buffer = std::ranges::find(operands, name, &Elements::name);
    std::vector<std::string> components;
    for (std::size_t i = 0;
         buffer != operands.end() && i < std::min<std::size_t>(buffer->layout.fields.size(), 3); ++i) {
        components.push_back(fmt::format("`{}.{}`", name, label_of(buffer->layout.fields[i])));
        std::ranges::replace(components.back(), ' ', '_');
    }
    return components.size() >= 2 ? components : std::vector<std::string>();
}

void require_valid_range(const ColourSettings& colour) {
    const std::string action = "use that colour range";
    if (!std::isfinite(colour.low.value_or(0)) || !std::isfinite(colour.high.value_or(0)))
        throw InputError(action, "its ends must be finite");
    if (colour.low && colour.high && *colour.low >= *colour.high)
        throw InputError(action, fmt::format("{} is not below {}", *colour.low, *colour.high));
    if (colour.scale == Scale::log && std::min(colour.low.value_or(1), colour.high.value_or(1)) <= 0)
        throw InputError(action, "a logarithmic range must lie above zero");
}

void require_valid_set(const SetSettings& now, const SetSettings& before,
                       const std::vector<Elements>& operands) {
    require_valid_range(now.colour);
    if (now.filter != before.filter) compile_condition(now.filter, operands);
    if (now.colour.expression != before.colour.expression && !parse_hex_colour(now.colour.expression))
        compile_expression(now.colour.expression, operands);
    if (now.radius != before.radius &&
        compile_expression(now.radius, operands).type == Expression::Type::condition)
        throw InputError(fmt::format("use '{}' as the radius", now.radius),
                         "it is a condition, and not a number");
    if (now.arrows != before.arrows && !now.arrows.empty())
        compile_expression(vector_length(now.arrows, operands), operands);
}

}  // namespace

std::vector<Elements> operands_of(const MappedState& mapped, const PointSet& set, const TableFilter& table) {
    std::vector<Elements> operands = mapped.joined(set.buffers.front());
    for (std::size_t axis = 0; axis < set.position.size(); ++axis)
        operands.front().aliases.emplace_back(set.position[axis]).name =
            std::string(1, std::string_view("xyz")[axis]);
    const std::optional<std::size_t> buffer = buffer_in_set(mapped.source, set, table.buffer);
    try {
        if (buffer && !table.layout.empty())
            operands.push_back(
                Inspector::operands_of(mapped, {.rows = {*buffer}, .layout = table.layout}).front());
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): this step's rows are too narrow
    }
    return operands;
}

Expression compile_table_filter(const MappedState& mapped, const PointSet& set, const TableFilter& table) {
    const std::optional<std::size_t> buffer = buffer_in_set(mapped.source, set, table.buffer);
    if (!buffer || table.text.empty()) return {};
    return compile_condition(table.text,
                             Inspector::operands_of(mapped, {.rows = {*buffer}, .layout = table.layout}));
}

std::vector<std::string> vector_components(std::string_view text, const std::vector<Elements>& operands) {
    std::vector<std::string> components = split_at_commas(text);
    if (components.size() == 1) components = components_named(components.front(), operands);
    if (components.size() == 2 || components.size() == 3) return components;
    const std::vector<std::string> names = vector_names(operands);
    throw InputError(fmt::format("draw arrows for '{}'", text),
                     fmt::format("give two or three components of {}{}{}",
                                 excerpt(fmt::to_string(fmt::join(field_names(operands), ", "))),
                                 names.empty() ? "" : ", or one of the vectors ", fmt::join(names, ", ")));
}

std::string vector_length(std::string_view text, const std::vector<Elements>& operands) {
    return fmt::format("length({})", fmt::join(vector_components(text, operands), ", "));
}

std::vector<std::string> vector_names(const std::vector<Elements>& operands) {
    std::vector<std::string> names;
    const auto consider = [&](const std::string& name) {
        if (!name.empty() && std::ranges::count(names, name) == 0 &&
            !components_named(name, operands).empty())
            names.push_back(name);
    };
    for (std::size_t i = 0; i < operands.size(); ++i) {
        if (i > 0) consider(operands[i].name);
        for (const Field& field : operands[i].layout.fields) {
            if (field.name.ends_with('y'))
                consider(field.name.substr(0, field.name.find_last_not_of("._:", field.name.size() - 2) + 1));
        }
    }
    if (std::ranges::none_of(names, names_velocities)) consider("velocity");
    std::erase(names, "y");
    return names;
}

ArrayValues array_values(const MappedState& mapped, const MapSettings& settings) {
    const std::size_t buffer =
        detail::find_name("buffer", settings.buffer, mapped.source.buffers(), &NamedBuffer::name);
    const std::vector<Elements> operands = mapped.joined(buffer);
    const Elements& rows = operands.front();
    const std::string& text = settings.colour.expression;

    ArrayValues array{rows, {}, text};
    const std::optional<Elements> matrix =
        !rows.is_named || rows.shape.empty() ? with_fields_as_axis(rows) : std::nullopt;
    if (matrix && compiles(text, {*matrix})) array.cells = *matrix;
    if (text.empty()) {
        const Field& field = array.cells.layout.fields.front();
        array.value = Expression::of_field(array.cells.column(field));
        // A single file's buffer is always called "rows", which says nothing.
        array.name = field.name.empty() && rows.name != "rows" ? rows.name : label_of(field);
    } else {
        array.value =
            compile_expression(text, array.cells.count == rows.count ? operands : std::vector{array.cells});
    }
    array.shape =
        array.cells.shape.size() >= 2 ? array.cells.shape : std::vector<std::size_t>{1, array.cells.count};
    return array;
}

void require_valid(const DataView& changed, const DataView& before, const MappedState& mapped) {
    for (const PointSet& set : mapped.source.point_sets()) {
        const auto earlier = before.sets.find(set.name);
        require_valid_set(changed.sets.at(set.name),
                          earlier != before.sets.end() ? earlier->second : SetSettings{},
                          operands_of(mapped, set, changed.table_filter));
        if (changed.table_filter != before.table_filter)
            compile_table_filter(mapped, set, changed.table_filter);
    }
    if (changed.map) {
        require_valid_range(changed.map->colour);
        array_values(mapped, *changed.map);
    }
    if (const bool is_right = !changed.slab || (changed.slab->low <= changed.slab->high &&
                                                changed.slab->axis >= 0 && changed.slab->axis < 3);
        !is_right)
        throw InputError("use that slab", "it takes an axis, and a low end that is not above the high end");
}

}  // namespace mote
