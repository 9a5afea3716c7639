#include <algorithm>

#include <mote/cuda/device.hpp>
#include <mote/inspect/statistics.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/sources/point_sets.hpp>

namespace mote {
namespace {

/// Finds the scale of a table's colours, which files store as shares, as bytes or as 16-bit numbers.
ColourFields colour_fields_of(const Table& table) {
    if (table.colour.empty()) return {};
    // A Gaussian splat stores the coefficient of the first spherical harmonic, which is 1 / (2 sqrt(pi)).
    if (table.colour.front().name.starts_with("f_dc")) return {table.colour, 0.5, 0.28209479};
    JobRunner runner;
    const bool is_on_gpu = table.shared && table.shared->on_gpu != nullptr;
    Elements rows = table.elements_called("", is_on_gpu ? table.shared->on_gpu : table.data());
    rows.on_gpu = is_on_gpu;
    if (is_on_gpu) select_device(table.shared->device);
    double top = 0;
    for (const Field& channel : table.colour)
        top = std::max(top, statistics_of(runner, rows, channel).greatest());
    if (top <= 1 && table.colour.front().type != Scalar::u8) return {table.colour};
    return {table.colour, 0, top > 255 ? 1.0 / 65535 : 1.0 / 255};
}

/// Whether two buffers can have a row each for the same things.
bool have_matching_rows(const LoadedBuffer& a, const LoadedBuffer& b) {
    if (&a != &b && a.table().is_own_set && b.table().is_own_set) return false;
    return a.table().count == b.table().count && (!a.folder || !b.folder || a.folder == b.folder);
}

/// Returns a name without its folder, and without the parts between underscores that `other` has too.
std::string without_shared_parts(std::string_view name, std::string_view other) {
    const std::string padded = '_' + std::string(other.substr(other.rfind('/') + 1)) + '_';
    name.remove_prefix(name.rfind('/') + 1);
    std::string rest;
    for (std::size_t at = 0; at < name.size();) {
        const std::string part(name.substr(at, name.find('_', at) - at));
        if (padded.find('_' + part + '_') == std::string::npos) rest += (rest.empty() ? "" : "_") + part;
        at += part.size() + 1;
    }
    return rest.empty() ? std::string(name) : rest;
}

/// Whether a buffer's rows look like points. Any array with a short last axis has positions by guess, but one
/// such as an image of (H, W, 3) bytes, or a volume of (32, 32, 16) floats, is better seen as a map.
bool looks_like_points(const LoadedBuffer& buffer) {
    const Table& table = buffer.table();
    if (table.position.empty() || (names_a_cell(buffer.name) && table.count <= 3)) return false;
    if (table.shape.empty() || table.is_named || buffer.now.position) return true;
    const std::size_t width = table.layout.fields.size();
    return detail::is_real(table.position.front().type) && (width <= 4 || width == 6 || width == 7);
}

/// Rates how likely a buffer is to be what the user wants to see. Names count, since velocities have x, y and
/// z too.
int interest_of(const LoadedBuffer& buffer) {
    if (!looks_like_points(buffer)) return buffer.table().shape.empty() ? 0 : 1;
    if (buffer.table().is_own_set) return 4;
    if (names_other_vectors(buffer.name)) return 2;
    return names_positions(buffer.name) && !names_another_time(buffer.name) ? 4 : 3;
}

/// Whether two names differ only in their numbers, as those of two ranks' buffers do.
bool are_numbered_alike(std::string a, std::string b) {
    const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
    std::erase_if(a, is_digit);
    std::erase_if(b, is_digit);
    return a == b;
}

/// Whether a buffer holds points of its own, and not values for the points of those that are already
/// `chosen`.
bool is_another_set(const LoadedBuffer& buffer, const std::vector<const LoadedBuffer*>& chosen) {
    if (!looks_like_points(buffer)) return false;
    if (chosen.empty() || buffer.table().is_own_set) return true;
    const auto owner =
        std::ranges::find_if(chosen, [&](const auto* set) { return have_matching_rows(*set, buffer); });
    if (!buffer.folder) return owner == chosen.end() || !names_other_vectors(buffer.name);
    if (owner != chosen.end())
        return are_numbered_alike((*owner)->name, buffer.name) ||
               (names_positions(buffer.name) && !names_another_time(buffer.name));
    // Beside other points, an array of three axes is more likely to be a picture.
    if (!buffer.table().shape.empty() && !buffer.table().is_named && !names_positions(buffer.name))
        return false;
    return !names_other_vectors(buffer.name) && detail::is_real(buffer.table().position.front().type);
}

std::vector<const LoadedBuffer*> position_buffers(const std::vector<LoadedBuffer>& buffers,
                                                  const std::vector<std::string>& drawn) {
    std::vector<const LoadedBuffer*> chosen;
    for (const std::string& name : drawn) {
        const LoadedBuffer& buffer = *std::ranges::find(buffers, name, &LoadedBuffer::name);
        if (!buffer.table().position.empty() && std::ranges::count(chosen, &buffer) == 0)
            chosen.push_back(&buffer);
    }
    for (int interest = 4; drawn.empty() && interest >= 2; --interest) {
        for (const LoadedBuffer& buffer : buffers) {
            if (interest_of(buffer) == interest && is_another_set(buffer, chosen)) chosen.push_back(&buffer);
        }
    }
    return chosen;
}

/// Returns the set that a buffer has values for: of those that are as long, the first whose name is most
/// alike.
PointSet* owner_of(const LoadedBuffer& buffer, const std::vector<LoadedBuffer>& buffers,
                   std::vector<PointSet>& sets) {
    PointSet* owner = nullptr;
    std::ptrdiff_t most_shared = -1;
    const std::vector<std::string> words = words_in(buffer.name);
    for (PointSet& set : sets) {
        const std::ptrdiff_t shared = std::ranges::count_if(
            words_in(set.name), [&](const std::string& word) { return std::ranges::count(words, word) > 0; });
        if (shared <= most_shared || !have_matching_rows(buffers[set.buffers.front()], buffer)) continue;
        owner = &set;
        most_shared = shared;
    }
    return owner;
}

std::optional<PointSet::IdField> id_field_of(const PointSet& set, const std::vector<LoadedBuffer>& buffers) {
    for (const std::size_t number : set.buffers) {
        const Table& table = buffers[number].table();
        const std::vector<Field>& fields = table.layout.fields;
        for (std::size_t field = 0; field < fields.size(); ++field) {
            const bool is_named_so =
                names_ids(fields[field].name) ||
                (fields.size() == 1 && names_ids(without_shared_parts(buffers[number].name, set.name)));
            const bool may_have_fractions =
                is_named_so && detail::is_real(fields[field].type) && table.count > 0 && !table.shared;
            const double first = may_have_fractions ? detail::load_real(fields[field], table.row(0)) : 0;
            if (is_named_so && first == std::floor(first)) return PointSet::IdField{number, field};
        }
    }
    return std::nullopt;
}

/// Reads a box from three edges in rows, from the lengths of its sides, or from a low and a high end for each
/// axis.
std::optional<SimulationCell> cell_from(const Table& table) {
    std::vector<double> v;
    for (std::size_t row = 0; row < table.count && v.size() <= 9; ++row) {
        for (const Field& field : table.layout.fields) v.push_back(detail::load_real(field, table.row(row)));
    }
    if (!std::ranges::all_of(v, [](double value) { return std::isfinite(value); })) return std::nullopt;
    if (v.size() == 9)
        return SimulationCell{{}, {{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}}}};
    if (v.size() == 3) return SimulationCell::of({{}, {v[0], v[1], v[2]}});
    if (v.size() == 6 && table.count == 2)
        return SimulationCell::of({{v[0], v[1], v[2]}, {v[3], v[4], v[5]}});
    if (v.size() == 6 && table.count == 3)
        return SimulationCell::of({{v[0], v[2], v[4]}, {v[1], v[3], v[5]}});
    return std::nullopt;
}

}  // namespace

void put_main_buffer_first(std::vector<LoadedBuffer>& buffers, const std::vector<std::string>& drawn) {
    const auto first = drawn.empty() ? std::ranges::max_element(buffers, {}, interest_of)
                                     : std::ranges::find(buffers, drawn.front(), &LoadedBuffer::name);
    std::rotate(buffers.begin(), first, first + 1);
}

std::vector<PointSet> point_sets_in(const std::vector<LoadedBuffer>& buffers,
                                    const std::vector<std::string>& drawn) {
    const std::vector<const LoadedBuffer*> chosen = position_buffers(buffers, drawn);
    std::vector<PointSet> sets;
    sets.reserve(chosen.size());
    for (const LoadedBuffer* buffer : chosen) {
        sets.push_back({.name = buffer->name,
                        .buffers = {static_cast<std::size_t>(buffer - buffers.data())},
                        .position = buffer->table().position,
                        .colour = colour_fields_of(buffer->table()),
                        .count = buffer->table().count});
    }
    for (std::size_t number = 0; number < buffers.size(); ++number) {
        if (std::ranges::count(chosen, &buffers[number]) > 0 || names_a_cell(buffers[number].name)) continue;
        if (PointSet* owner = owner_of(buffers[number], buffers, sets)) owner->buffers.push_back(number);
    }
    for (PointSet& set : sets) set.ids = id_field_of(set, buffers);
    return sets;
}

void give_short_names(std::vector<LoadedBuffer>& buffers, const std::vector<PointSet>& sets) {
    for (const PointSet& set : sets) {
        for (const std::size_t number : set.buffers) {
            const std::string name = without_shared_parts(buffers[number].name, set.name);
            if (name != buffers[number].name) buffers[number].short_name = name;
        }
    }
}

bool are_of_one_grid(const LoadedBuffer& a, const LoadedBuffer& b) {
    const bool are_constant_cells =
        (a.is_constant || b.is_constant) && a.table().position.empty() && b.table().position.empty();
    return have_matching_rows(a, b) &&
           (a.now.step == b.now.step || are_constant_cells || !a.folder || !b.folder);
}

std::optional<SimulationCell> cell_in(const std::vector<LoadedBuffer>& buffers) {
    for (const LoadedBuffer& buffer : buffers) {
        if (const auto& numbers = buffer.table().cell) {
            const auto vector = [&](std::size_t at) {
                return glm::dvec3(numbers->at(at), numbers->at(at + 1), numbers->at(at + 2));
            };
            return SimulationCell{vector(0), {vector(3), vector(6), vector(9)}};
        }
        if (const auto cell = names_a_cell(buffer.name) ? cell_from(buffer.table()) : std::nullopt)
            return cell;
    }
    return std::nullopt;
}

}  // namespace mote
