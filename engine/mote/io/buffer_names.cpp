#include <algorithm>
#include <cctype>

#include <mote/io/buffer_names.hpp>

namespace mote {
namespace {

using WordList = std::initializer_list<std::string_view>;

/// Returns the words of a name, without those of any folder in front of it.
std::vector<std::string> own_words_in(std::string_view name) {
    return words_in(name.substr(name.rfind('/') + 1));
}

/// Whether a name has one of these words, or its plural.
bool has_word(std::string_view name, WordList wanted) {
    return std::ranges::any_of(own_words_in(name), [&](const std::string& word) {
        return std::ranges::any_of(wanted, [&](std::string_view each) {
            return word == each || (word.size() > 2 && word == std::string(each) + 's');
        });
    });
}

/// Whether a name is one of these, apart from letter case, punctuation and any folder in front.
bool is_one_of(std::string_view name, WordList wanted) {
    std::string joined;
    for (const std::string& word : own_words_in(name)) joined += word;
    return std::ranges::count(wanted, joined) > 0;
}

}  // namespace

std::vector<std::string> words_in(std::string_view name) {
    std::vector<std::string> words;
    unsigned char before = ' ';
    for (const char each : name) {
        const auto letter = static_cast<unsigned char>(each);
        const bool starts_word = std::isalnum(before) == 0 ||
                                 (std::isdigit(before) != 0) != (std::isdigit(letter) != 0) ||
                                 (std::islower(before) != 0 && std::isupper(letter) != 0);
        before = letter;
        if (std::isalnum(letter) == 0) continue;
        if (starts_word) words.emplace_back();
        words.back() += static_cast<char>(std::tolower(letter));
    }
    return words;
}

bool names_positions(std::string_view name) {
    const auto begins_a_word = [&](std::string_view stem) {
        return std::ranges::any_of(own_words_in(name),
                                   [&](const std::string& word) { return word.starts_with(stem); });
    };
    return !names_other_vectors(name) && !names_categories(name) && !names_ids(name) &&
           (is_one_of(name, {"x", "xyz", "means", "means3d", "centers", "centres", "vertices", "verts"}) ||
            std::ranges::any_of(WordList{"pos", "point", "particle", "bodies", "coord"}, begins_a_word));
}

bool names_velocities(std::string_view name) {
    return is_one_of(name, {"v", "vxyz"}) || has_word(name, {"vel", "velo", "velocity", "velocities"});
}

bool names_other_vectors(std::string_view name) {
    return names_velocities(name) ||
           has_word(name,
                    {"force", "acc", "accel", "acceleration", "momentum", "momenta", "normal", "grad",
                     "gradient", "colour", "color", "rgb", "displacement", "torque", "dipole", "vorticity"});
}

bool names_another_time(std::string_view name) {
    return has_word(name, {"old", "prev", "previous", "last", "new", "next", "init", "initial", "start",
                           "ref", "reference", "rest", "predicted", "unwrapped", "tmp"});
}

bool names_ids(std::string_view name) {
    return is_one_of(name, {"id", "ids", "pid", "pids", "uid", "idp", "iord", "particleid", "particleids",
                            "particleidentifier", "atomid", "pointid", "globalid"});
}

bool names_a_cell(std::string_view name) {
    return is_one_of(name, {"cell", "box", "lattice", "unitcell", "boxsize", "boxvectors"});
}

bool names_categories(std::string_view name) {
    return has_word(
        name, {"type", "typeid", "species", "kind", "category", "label", "class", "classification", "phase",
               "group", "element", "material", "cluster", "flag", "mk"});
}

}  // namespace mote
