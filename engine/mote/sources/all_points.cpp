#include <mote/inspect/filter.hpp>
#include <mote/io/columns.hpp>
#include <mote/io/roles.hpp>
#include <mote/sources/all_points.hpp>

namespace mote {
namespace {

/// Returns the field that one of these names means in a filter, or a column that does not exist.
Column column_called(std::initializer_list<const char*> names, const std::vector<Elements>& operands) {
    for (const char* name : names) {
        try {
            return compile_expression(name, operands).field;
        } catch (const FilterError&) {  // NOLINT(bugprone-empty-catch): the next name may fit
        }
    }
    return {};
}

Table points_of_set(const LoadedStep& loaded, const PointSet& set) {
    std::vector<Elements> operands;
    operands.reserve(set.buffers.size());
    for (const std::size_t buffer : set.buffers) operands.push_back(loaded.buffers[buffer].elements());
    std::vector<ColumnArray> arrays;
    const auto add = [&](const std::string& name, const Column& column) {
        if (column.exists())
            arrays.push_back(
                ColumnArray::computed(name, set.count, [&](std::size_t row) { return column.real(row); }));
    };
    for (std::size_t axis = 0; axis < set.position.size(); ++axis)
        add(component_name("", axis, 3), operands.front().column(set.position[axis]));
    for (const char* name : {"vx", "vy", "vz"}) add(name, column_called({name}, operands));
    add("mass", column_called({"mass", "masses", "m"}, operands));
    return join_columns(set.count, arrays);
}

}  // namespace

Table all_points_of(const LoadedStep& loaded) {
    std::vector<Table> pieces;
    for (const PointSet& set : loaded.sets) {
        if (set.is_present) pieces.push_back(points_of_set(loaded, set));
    }
    const Table& main = loaded.buffers.front().table();
    if (pieces.empty())
        throw InputError("start from '" + main.name + "'", "none of its buffers has positions");
    Table table = concatenate(std::move(pieces));
    table.name = main.name;
    assign_roles(table, {});
    return table;
}

}  // namespace mote
