// Turns a list of arrays into buffers and frames, by their names and shapes.
#include <fmt/ranges.h>

#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/io/columns.hpp>
#include <mote/io/formats/arrays.hpp>
#include <mote/io/roles.hpp>

namespace mote {
namespace {

/// Returns the part of a name such as "fluid/x" up to its last slash, and the part after it.
std::string group_in(const std::string& name) {
    return name.substr(0, name.rfind('/') + 1);
}
std::string last_part_of(const std::string& name) {
    return name.substr(name.rfind('/') + 1);
}

std::vector<std::string> field_names_in(const Layout& layout) {
    std::vector<std::string> names;
    names.reserve(layout.fields.size());
    for (const Field& field : layout.fields) names.push_back(field.name);
    return names;
}

/// Makes one array of structures from several arrays of plain numbers that have the same shape.
StoredArray joined_arrays(std::string name, const std::vector<StoredArray>& parts) {
    Table example;
    for (const StoredArray& part : parts)
        example.add_field(last_part_of(part.name), part.item.fields.front().type);
    return {std::move(name), parts.front().shape, example.layout,
            [parts](std::optional<ArraySlice> slice, const Progress& progress) {
                std::vector<Table> tables;
                std::vector<Elements> columns;
                for (const StoredArray& part : parts) {
                    Table& table = tables.emplace_back(part.read(slice, progress));
                    table.layout.fields.front().name = last_part_of(part.name);
                    columns.push_back(table.elements());
                }
                return join_tables(columns);
            }};
}

/// Replaces each group's arrays x, y and z, which have `rank` axes, with one that is called "positions".
void join_coordinates(std::vector<StoredArray>& arrays, std::size_t rank) {
    std::map<std::pair<std::string, std::vector<std::size_t>>, std::vector<StoredArray>> alike;
    for (const StoredArray& array : arrays) {
        if (array.shape.size() == rank && array.item.fields.size() == 1 &&
            array.item.fields.front().name.empty())
            alike[{group_in(array.name), array.shape}].push_back(array);
    }
    for (const auto& [key, candidates] : alike) {
        std::vector<std::string> names(candidates.size());
        std::ranges::transform(candidates, names.begin(), last_part_of, &StoredArray::name);
        std::vector<StoredArray> parts;
        for (const std::size_t index : position_among(names)) parts.push_back(candidates[index]);
        const std::string name = key.first + "positions";
        if (parts.empty() || std::ranges::count(arrays, name, &StoredArray::name) > 0) continue;
        std::erase_if(arrays, [&](const StoredArray& array) {
            return std::ranges::count(parts, array.name, &StoredArray::name) > 0;
        });
        arrays.push_back(joined_arrays(name, parts));
    }
}

/// Rates how likely an array is to be what the user wants to see.
int interest_in(const StoredArray& array) {
    if (names_a_position(field_names_in(array.item))) return 5;
    if (array.shape.size() < 2) return array.shape.empty() ? 0 : 1;
    if (names_positions(array.name)) return names_another_time(array.name) ? 4 : 5;
    const bool has_vectors =
        array.shape.back() >= 2 && array.shape.back() <= 4 && detail::is_real(array.item.fields.front().type);
    return has_vectors && !names_other_vectors(array.name) && !names_a_cell(array.name) ? 3 : 2;
}

class ArrayTrajectory final : public Trajectory {
public:
    ArrayTrajectory(const DataFile& file, const char* format, std::vector<StoredArray> arrays,
                    const ReadOptions& options, std::vector<std::string> remarks)
        : Trajectory(file, format),
          arrays_(std::move(arrays)),
          time_axis_(options.time_axis),
          is_transposed_(options.is_transposed) {
        if (arrays_.empty()) throw Malformed(remarks.empty() ? "it holds no arrays" : remarks.front());
        if (arrays_.size() > max_buffers)
            throw Malformed(fmt::format("it has more than {} arrays", max_buffers));
        index_.is_of_arrays = true;
        index_.remarks = std::move(remarks);
        join_coordinates(arrays_, time_axis_ ? 2 : 1);
        // The first array decides the number of frames, so with a time axis it must have one beside its
        // points.
        std::ranges::stable_sort(arrays_, std::greater(), [&](const StoredArray& array) {
            const bool has_frames =
                time_axis_ && array.shape.size() >= (array.item.fields.size() > 1 ? 2 : 3);
            return std::tuple(has_frames && array.name == options.main_buffer, has_frames,
                              interest_in(array));
        });

        const StoredArray& main = arrays_.front();
        if (time_axis_ && *time_axis_ >= main.shape.size())
            throw Malformed(fmt::format("--time-axis is {}, and its shape ({}) has no such axis", *time_axis_,
                                        fmt::join(main.shape, ", ")));
        for (std::size_t frame = 0; frame < (time_axis_ ? main.shape[*time_axis_] : 1); ++frame)
            add_frame({});
        index_.buffers.clear();
        for (const StoredArray& array : arrays_) {
            if (std::ranges::count(index_.buffers, array.name, &Buffer::name) > 0)
                throw Malformed(fmt::format("two of its arrays are called '{}'", excerpt(array.name)));
            index_.buffers.push_back({array.name, time_axis_ && !time_axis_of(array)});
            if (&array != &main) take_steps_or_times(array);
        }
    }

private:
    /// Returns the axis along which an array has the frames, or nothing if it is the same in all of them.
    [[nodiscard]] std::optional<std::size_t> time_axis_of(const StoredArray& array) const {
        if (!time_axis_ || &array == arrays_.data()) return time_axis_;
        const std::size_t frames = index_.frames.size();
        const std::size_t axis = array.shape.size() == 1 ? 0 : *time_axis_;
        if (axis >= array.shape.size() || array.shape[axis] != frames) return std::nullopt;
        // With as many frames as points, an array over both has that length twice.
        const std::vector<std::size_t>& main = arrays_.front().shape;
        const std::size_t point_axis = *time_axis_ == 0 ? 1 : 0;
        const bool is_ambiguous = main.size() > 1 && main[point_axis] == frames;
        const bool is_over_both = array.shape.size() > 1 && array.shape[point_axis] == frames;
        return !is_ambiguous || is_over_both || is_called(array, {"t", "time", "times", "step", "steps"})
                   ? std::optional(axis)
                   : std::nullopt;
    }

    static bool is_called(const StoredArray& array, std::initializer_list<std::string_view> names) {
        return std::ranges::any_of(names, [own = last_part_of(array.name)](std::string_view name) {
            return detail::same_name(own, name);
        });
    }

    /// Gives the frames their times or steps, if the array is named so and has one number for each.
    void take_steps_or_times(const StoredArray& array) {
        const bool has_times = is_called(array, {"t", "time", "times"});
        const bool has_steps = time_axis_ && is_called(array, {"step", "steps"});
        if ((!has_times && !has_steps) || array.shape.size() > 1 ||
            (array.shape.empty() ? 1 : array.shape[0]) != index_.frames.size())
            return;
        const Table table = array.read({}, {});
        for (std::size_t frame = 0; frame < table.count; ++frame) {
            const double value = detail::load_real(table.layout.fields.front(), table.row(frame));
            if (has_times) index_.frames[frame].time = value;
            if (has_steps && value >= 0 && value < 0x1p63 && value == std::floor(value))
                index_.frames[frame].step = static_cast<std::uint64_t>(value);
        }
    }

    [[nodiscard]] Table read_frame(std::size_t frame, std::size_t buffer,
                                   const ReadOptions& options) const override {
        const StoredArray& array = arrays_[buffer];
        std::vector<std::size_t> shape = array.shape;
        std::optional<ArraySlice> slice;
        if (const std::optional<std::size_t> axis = time_axis_of(array)) {
            slice = {*axis, frame};
            shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(*axis));
        }
        ReadOptions own = options;
        own.time_axis = time_axis_;
        own.is_transposed = is_transposed_;
        Table table = shaped(array.read(slice, options.progress), shape, own);
        if (time_axis_ && !slice && shape.size() >= 3)
            table.remarks.push_back(
                fmt::format("'{}' does not have {} frames as '{}' has, so it was read whole",
                            excerpt(array.name), index_.frames.size(), excerpt(arrays_.front().name)));
        return table;
    }

    std::vector<StoredArray> arrays_;
    std::optional<std::size_t> time_axis_;
    bool is_transposed_;
};

}  // namespace

std::shared_ptr<Trajectory> array_trajectory(const DataFile& file, const char* format,
                                             std::vector<StoredArray> arrays, const ReadOptions& options,
                                             std::vector<std::string> remarks) {
    return std::make_shared<ArrayTrajectory>(file, format, std::move(arrays), options, std::move(remarks));
}

}  // namespace mote
