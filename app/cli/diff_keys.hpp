#pragma once

// Pairs the rows of two tables by a field that identifies them, for `mote diff --key`.

#include "cli/diff_pairs.hpp"

namespace mote::app {

struct Keys {
    std::vector<long double>
        values;  ///< One for each row. The type holds any 64-bit integer or double exactly.
    std::map<std::int64_t, std::string> words;  ///< What the values stand for, if the key is a word.

    [[nodiscard]] std::string text_of(std::size_t row) const;
};

/// Returns the keys of a table's rows. They are in one of its fields, or else in another buffer of the same
/// step that is as long. Returns `nullopt` if they are in neither.
std::optional<Keys> keys_of(const Table& table, const Series& series, const DiffPairs::Side& side,
                            const std::string& key);

struct MatchedRows {
    std::vector<std::size_t> a, b;  ///< The rows whose keys both tables have, in the order of the first.
    std::vector<std::string> differences;  ///< Has a sentence for each table that has other keys too.
};

/// Throws an InputError if a key is NaN, or occurs twice in one table.
MatchedRows match_rows(const Keys& a, const Keys& b, const std::string& key);

}  // namespace mote::app
