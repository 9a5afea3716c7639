#pragma once

// Compares the values of paired tables, for `mote diff`.

#include <set>

#include <mote/inspect/difference.hpp>

#include "cli/diff_keys.hpp"

namespace mote::app {

/// A pair of values that differ, with the buffer and the step that they are in, where those need naming.
struct PlacedMismatch : Mismatch {
    FileOptions::Text buffer;
    std::optional<std::uint64_t> step;
    std::vector<std::size_t> shape;
};

/// Parses the values of --atol and --rtol.
Tolerance tolerance_of(const DiffOptions& options);

/// Compares the pairs one after another, and adds up their differences. With --first, it stops at the first
/// pair that differs.
class Comparison {
public:
    Comparison(const OpenedData& a, const OpenedData& b, const DiffPairs& pairs, const DiffOptions& options);

    [[nodiscard]] bool differ() const { return mismatches > 0 || !remarks.empty(); }

    std::size_t pairs_compared = 0;
    std::size_t values = 0;
    std::size_t mismatches = 0;
    std::optional<PlacedMismatch> first, worst;
    std::vector<std::string> remarks;

private:
    void add_remark(const std::string& remark);
    /// Reads one side, and prints those of its remarks that no earlier frame has had.
    Table read(const OpenedData& data, const DiffPairs::Side& side);
    /// Returns a sentence for a cell or a time that both tables have, and in which they disagree.
    [[nodiscard]] std::vector<std::string> header_differences(const Table& a, const Table& b) const;
    std::optional<MatchedRows> rows_by_key(const Table& a, const Table& b, const DiffPairs::Pair& pair);
    void add(const DiffPairs::Pair& pair);

    const OpenedData& a_;
    const OpenedData& b_;
    const DiffPairs& pairs_;
    FileOptions::Text key_;
    Tolerance tolerance_;
    JobRunner runner_;
    bool has_used_key_ = false;
    std::set<std::string> key_notes_;
    std::set<std::pair<const OpenedData*, std::string>> said_;
    std::size_t remarks_left_out_ = 0;
};

}  // namespace mote::app
