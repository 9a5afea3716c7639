#pragma once

// Words in a column, such as the names of chemical elements. Kernels work on numbers, so each word is stored
// as one.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mote {

/// The names that the values of one integer field stand for.
struct Categories {
    std::map<std::int64_t, std::string> names;
    /// True if the file has the words, and `code_of_word` gave the numbers. False if the file has the
    /// numbers, and a list of their names.
    bool are_words = true;
    bool may_have_others = false;  ///< true if other frames may have words that this one lacks

    /// Returns the number that stands for a name, if this field has that name.
    [[nodiscard]] std::optional<std::int64_t> code_of(std::string_view name) const;
};

/// The categories of some fields of a row, keyed by each field's offset.
using FieldCategories = std::map<std::size_t, std::shared_ptr<const Categories>>;

/// Returns the number that stands for a word: the atomic number for an element's symbol, and otherwise a hash
/// of 52 bits. It depends on the word alone, so it is the same in every frame and every file.
std::int64_t code_of_word(std::string_view word);

}  // namespace mote
