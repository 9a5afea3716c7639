#include <fmt/ranges.h>

#include <set>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/buffer_names.hpp>
#include <mote/io/input_file.hpp>
#include <mote/io/roles.hpp>

namespace mote {
namespace {

using ColumnIndices = std::vector<std::size_t>;
using Names = std::vector<std::string>;
using Stems = std::initializer_list<std::string_view>;

/// Whether a word that ends a column's name is a part of a unit, or only says that it is a coordinate.
bool is_unit_word(std::string_view word) {
    constexpr std::string_view words =
        " m mm cm dm km um nm pm fm a aa ang angstrom angstroms bohr au pc kpc mpc gpc ly ft feet in inch "
        "inches "
        "px pix pixel pixels micron microns meter meters metre metres s ms us ns ps fs sec yr myr gyr h per "
        "mps "
        "kms kmh kmps kg amu msun msol lj si cgs coord coordinate ";
    return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

/// Normalises a column name by lowering its case and removing punctuation and any unit in brackets. "Pos_X
/// [m]" becomes "posx", and "Points[0]" becomes "points0". With `drops_units`, "x_mm" and "x in km" become
/// "x".
std::string normalised_name(std::string_view name, bool drops_units) {
    const std::size_t bracket = name.find_first_of("([{</");
    if (bracket != 0 && bracket != std::string_view::npos &&
        (name.size() != bracket + 3 || name.find_first_of("0123", bracket) != bracket + 1))
        name = name.substr(0, bracket);
    Names words = words_in(name);
    while (drops_units && words.size() > 1 && is_unit_word(words.back())) words.pop_back();
    return fmt::to_string(fmt::join(words, ""));
}

/// Whether a column's unit is one of a speed, as in "x (m/s)" or "x_m_per_s".
bool has_unit_of_speed(std::string_view name) {
    const Names words = words_in(name);
    return words.size() > 1 &&
           std::string_view(" s ms ps fs sec h mps kms kmh kmps ").find(' ' + words.back() + ' ') !=
               std::string_view::npos &&
           (words.size() > 2 || words.back().size() > 2);
}

/// Normalises all names. A name keeps its unit if another column has the name without it.
Names normalised_names(const Names& names, bool drops_units = true) {
    Names whole;
    for (const std::string& name : names) whole.push_back(normalised_name(name, false));
    const std::set taken(whole.begin(), whole.end());
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string bare = normalised_name(names[i], true);
        if (drops_units && !taken.contains(bare)) whole[i] = bare;
        if ((bare == "x" || bare == "y" || bare == "z") && has_unit_of_speed(names[i])) whole[i] = 'v' + bare;
    }
    return whole;
}

/// Returns the index in `names` of each wanted name, stopping at the first that is missing.
ColumnIndices find_columns(const Names& names, const Names& wanted) {
    ColumnIndices columns;
    for (const std::string& name : wanted) {
        const auto found = std::ranges::find(names, name);
        if (found == names.end()) break;
        columns.push_back(static_cast<std::size_t>(found - names.begin()));
    }
    return columns;
}

/// Finds the columns of a vector named after one of `stems`, as in vx, xv, v0 or v1 for the stem "v". It
/// prefers three components, accepts two, and otherwise returns none.
ColumnIndices find_vector(const Names& names, Stems stems) {
    ColumnIndices best;
    for (const std::string_view view : stems) {
        const std::string stem(view);
        std::vector<Names> spellings{{stem + 'x', stem + 'y', stem + 'z'}};
        // In LAMMPS, xu is an unwrapped position, and not a part of the velocity u.
        if (stem != "u") spellings.push_back({'x' + stem, 'y' + stem, 'z' + stem});
        if (!stem.empty())
            spellings.insert(spellings.end(),
                             {{stem + '0', stem + '1', stem + '2'}, {stem + '1', stem + '2', stem + '3'}});
        for (const Names& spelling : spellings) {
            if (const ColumnIndices columns = find_columns(names, spelling);
                columns.size() > std::max<std::size_t>(best.size(), 1))
                best = columns;
        }
    }
    return best;
}

/// Finds x, y and z with the same words after each, such as a unit that mote does not know, or a number
/// before.
ColumnIndices find_decorated_position(const Names& given) {
    Names names;
    for (const std::string& name : given) {
        Names words = words_in(name);
        if (words.size() > 1 && std::isdigit(static_cast<unsigned char>(words.front().front())) != 0)
            words.erase(words.begin());
        names.push_back(names_other_vectors(name) || has_unit_of_speed(name)
                            ? ""
                            : fmt::to_string(fmt::join(words, "_")));
    }
    for (const std::string& name : names) {
        if (name != "x" && !name.starts_with("x_")) continue;
        if (ColumnIndices columns = find_columns(names, {name, 'y' + name.substr(1), 'z' + name.substr(1)});
            columns.size() == 3)
            return columns;
    }
    return {};
}

/// Finds the positions among columns, whose names are as the file gives them.
ColumnIndices find_position(const Names& given) {
    const Names names = normalised_names(given);
    for (const Names& spelled : {normalised_names(given, false), names}) {
        if (ColumnIndices columns =
                find_vector(spelled, {"", "pos", "position", "positions", "points", "point", "coord",
                                      "coords", "coordinate", "coordinates", "xyz"});
            !columns.empty())
            return columns;
    }
    // These come later, since beside x and y, px is a momentum.
    if (ColumnIndices columns = find_decorated_position(given); !columns.empty()) return columns;
    if (ColumnIndices columns = find_vector(names, {"p", "r", "x"}); !columns.empty()) return columns;
    if (ColumnIndices unwrapped = find_columns(names, {"xu", "yu", "zu"}); unwrapped.size() >= 2)
        return unwrapped;
    for (const Names& spelling :
         {Names{"easting", "northing", "elevation"}, {"easting", "northing", "height"}}) {
        if (ColumnIndices columns = find_columns(names, spelling); columns.size() == 3) return columns;
    }
    return {};
}

ColumnIndices find_colour(const Names& names) {
    for (const Names& spelling : {Names{"red", "green", "blue"},
                                  {"r", "g", "b"},
                                  {"diffusered", "diffusegreen", "diffuseblue"},
                                  {"fdc0", "fdc1", "fdc2"},
                                  {"colorr", "colorg", "colorb"}}) {
        if (ColumnIndices columns = find_columns(names, spelling); columns.size() == 3) return columns;
    }
    const ColumnIndices columns = find_vector(names, {"rgb", "rgba", "color", "colors", "colour", "colours"});
    return columns.size() == 3 ? columns : ColumnIndices();
}

/// Returns how many fields hold numbers. In a text table those come first, and the words after them.
std::size_t numeric_width(const Table& table) {
    return table.layout.fields.size() - (table.is_from_text ? table.categories.size() : 0);
}

Names names_of(const Table& table) {
    Names names;
    for (const Field& field : table.layout.fields) names.push_back(field.name);
    return names;
}

/// Parses the argument of --position: two or three columns, each given by its name or its number.
ColumnIndices chosen_position(const Table& table, std::string_view text) {
    const Names names = names_of(table);
    ColumnIndices columns;
    for (std::size_t at = 0; at <= text.size();) {
        const std::size_t end = std::min(text.find(',', at), text.size());
        const std::string_view item = detail::trimmed(text.substr(at, end - at));
        at = end + 1;
        auto found = std::ranges::find(names, item);
        if (found == names.end())
            found = std::ranges::find_if(
                names, [&](const std::string& name) { return detail::same_name(name, item); });
        auto column_index = static_cast<std::size_t>(found - names.begin());
        if (found == names.end() && !detail::parses(item, column_index)) column_index = names.size();
        if (item.empty() || column_index >= names.size() || std::ranges::count(columns, column_index) > 0) {
            throw Malformed(fmt::format(
                "--position cannot take '{}'; the columns are 0 to {}{}, each at most once", excerpt(item),
                names.size() - 1,
                names.back().empty() ? "" : excerpt(fmt::format(" ({})", fmt::join(names, ", ")))));
        }
        columns.push_back(column_index);
    }
    if (columns.size() < 2 || columns.size() > 3)
        throw Malformed("--position takes two or three columns, as in --position 0,1,2");
    return columns;
}

/// Guesses names for a table's columns, such as id, mass, x or red, from how many there are and their values.
class ColumnGuess {
public:
    explicit ColumnGuess(const Table& table) : table_(table), width_(numeric_width(table)), names(width_) {
        // An array of four columns is usually float4, whose x may well count up too.
        const bool may_be_float4 = !table.is_from_text && width_ == 4;
        const bool has_ids =
            width_ >= 4 && (has_index_name() || begins_with_ids() || (!may_be_float4 && is_row_counter(0)));
        const std::size_t at = has_ids || (width_ == 3 && table.layout.fields[0].name == "id" &&
                                           table.layout.fields[1].name.empty())
                                   ? 1
                                   : 0;
        if (at == 1) names[0] = "id";
        const std::size_t left = width_ - at;
        const auto has_colour_at = [&](std::size_t column) {
            return looks_like_colour(column) && looks_like_colour(column + 1) &&
                   looks_like_colour(column + 2);
        };
        if (left == 7 && has_colour_at(at + 4)) {
            const bool ends_in_alpha =
                looks_like_colour(at + 3) &&
                all_rows(at + 6, [&](double value, std::size_t) { return value == value_at(at + 6, 0); });
            name(at, ends_in_alpha ? Names{"x", "y", "z", "red", "green", "blue", "alpha"}
                                   : Names{"x", "y", "z", "intensity", "red", "green", "blue"});
        } else if (left >= 6 && has_colour_at(at + 3)) {
            name(at, {"x", "y", "z", "red", "green", "blue"});
        } else if (left == 7 &&
                   all_rows(at, [](double value, std::size_t) { return value > 0 || std::isnan(value); })) {
            name(at, {"mass", "x", "y", "z", "vx", "vy", "vz"});
        } else if (left == 6) {
            name(at, {"x", "y", "z", "vx", "vy", "vz"});
        } else {
            name(at, left == 4 ? Names{"x", "y", "z", "w"} : Names{"x", "y", "z"});
        }
    }

private:
    [[nodiscard]] double value_at(std::size_t column, std::size_t row) const {
        return detail::load_real(table_.layout.fields[column], table_.row(row));
    }

    /// Returns whether `test(value, row)` holds in the column's first 10,000 rows. It is false if there are
    /// none.
    template <class Test>
    [[nodiscard]] bool all_rows(std::size_t column, const Test& test) const {
        for (std::size_t row = 0; row < std::min<std::size_t>(table_.count, 10'000); ++row) {
            if (!test(value_at(column, row), row)) return false;
        }
        return table_.count > 0;
    }
    /// Returns whether the column counts up in steps of one, from 0 or from 1.
    [[nodiscard]] bool is_row_counter(std::size_t column) const {
        return table_.count >= 3 && (value_at(column, 0) == 0 || value_at(column, 0) == 1) &&
               all_rows(column, [&](double value, std::size_t row) {
                   return value == value_at(column, 0) + static_cast<double>(row);
               });
    }
    /// Returns whether the first column is named as an index is. pandas leaves its index without a name.
    [[nodiscard]] bool has_index_name() const {
        const std::vector<Field>& fields = table_.layout.fields;
        const std::string first = normalised_name(fields[0].name, false);
        return ((first.empty() && !fields[1].name.empty()) || first == "unnamed0" || first == "index" ||
                first == "idx" || names_ids(first));
    }
    /// Returns whether the first column has whole numbers that all differ, and the next three have fractions.
    [[nodiscard]] bool begins_with_ids() const {
        const auto is_whole = [](double value, std::size_t) {
            return !(std::abs(value - std::round(value)) > 0);
        };
        if (table_.count < 8 || width_ == 6) return false;  // six columns are positions and velocities
        // Values at any equal distance but 1 are more likely those of a lattice.
        const double gap = value_at(0, 1) - value_at(0, 0);
        if (gap != 1 && all_rows(0, [&](double value, std::size_t row) {
                return value == value_at(0, 0) + (gap * static_cast<double>(row));
            }))
            return false;
        std::set<double> seen;
        return all_rows(0, is_whole) && !all_rows(1, is_whole) && !all_rows(2, is_whole) &&
               !all_rows(3, is_whole) && all_rows(0, [&](double value, std::size_t) {
                   return value >= 0 && seen.insert(value).second;
               });
    }
    /// Returns whether the column holds whole numbers from 0 to 255, and not only zeros and ones.
    [[nodiscard]] bool looks_like_colour(std::size_t column) const {
        return all_rows(column,
                        [](double value, std::size_t) {
                            return value >= 0 && value <= 255 && value == std::floor(value);
                        }) &&
               !all_rows(column, [](double value, std::size_t) { return value <= 1; });
    }
    void name(std::size_t first, const Names& given) {
        for (std::size_t i = 0; i < given.size() && first + i < width_; ++i) names[first + i] = given[i];
    }

    const Table& table_;
    std::size_t width_;

public:
    Names names;
};

/// Names the numeric columns of a table in which they have no names.
void name_unnamed_columns(Table& table, const ColumnIndices& position) {
    std::vector<Field>& fields = table.layout.fields;
    Names names = ColumnGuess(table).names;
    if (!position.empty() && position != find_columns(names, {"x", "y", "z"})) {
        names.assign(fields.size(), "");
        for (std::size_t axis = 0; axis < position.size(); ++axis)
            names[position[axis]] = std::string(1, std::string_view("xyz")[axis]);
    }
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (fields[column].name.empty()) fields[column].name = names[column];
    }
    make_names_unique(table.layout);
    table.is_named = false;
    if (position.empty() && (numeric_width(table) > (table.is_from_text ? 3 : 4) || names.front() == "id")) {
        table.remarks.push_back(
            fmt::format("its columns have no names, and were taken as {}, with positions in columns {}; "
                        "--position chooses others",
                        excerpt(fmt::to_string(fmt::join(names_of(table), ", "))),
                        fmt::join(find_columns(names, {"x", "y", "z"}), ",")));
    }
}

Components fields_at(const Table& table, const ColumnIndices& columns) {
    Components components;
    for (const std::size_t column_index : columns) components.push_back(table.layout.fields[column_index]);
    return components;
}

}  // namespace

std::vector<std::size_t> position_among(const Names& names) {
    return find_position(names);
}

void assign_roles(Table& table, const std::optional<std::string>& position) {
    const std::vector<Field>& fields = table.layout.fields;
    const std::size_t width = numeric_width(table);
    ColumnIndices columns = position ? chosen_position(table, *position) : ColumnIndices();
    if (fields.size() == 1) return;
    if (width > 1 &&
        std::all_of(fields.data() + (table.is_from_text && fields[0].name == "id" ? 1 : 0),
                    fields.data() + width, [](const Field& field) { return field.name.empty(); }))
        name_unnamed_columns(table, columns);
    const bool may_guess = table.is_from_text && width >= 3;
    const ColumnIndices guessed =
        may_guess ? find_columns(ColumnGuess(table).names, {"x", "y", "z"}) : ColumnIndices();
    make_names_unique(table.layout);

    Names given = names_of(table);
    for (std::size_t i = 0; i < given.size(); ++i) {
        if (table.categories.contains(fields[i].offset)) given[i].clear();  // words have no role
    }
    const Names names = normalised_names(given);
    if (columns.empty()) columns = find_position(given);
    if (columns.empty() && may_guess) {
        columns = guessed;
        table.remarks.push_back(fmt::format(
            "no columns are named as positions are, so columns {} were taken; --position chooses others",
            fmt::join(columns, ",")));
    } else if (columns.empty() && width >= 3) {
        table.remarks.emplace_back(no_positions_remark);
    } else if (columns.size() == 2 && width > 2 && !position) {
        table.remarks.emplace_back("no column is named as z is, so z was taken as 0; --position chooses one");
    }
    table.position = fields_at(table, columns);
    table.velocity =
        fields_at(table, find_vector(names, {"v", "vel", "velo", "velocity", "velocities", "vxyz", "u"}));
    table.colour = fields_at(table, find_colour(names));
    for (const char* name : {"m", "masses", "mass"}) {
        if (const ColumnIndices found = find_columns(names, {name}); !found.empty())
            table.mass = fields[found.front()];
    }
}

}  // namespace mote
