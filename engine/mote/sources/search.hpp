#pragma once

// Searches files and folders for the first element at which a condition holds.

#include <mote/sources/loaded_step.hpp>

namespace mote {

struct SearchRequest {
    std::string condition;              ///< If it is empty, any value that is NaN or infinite is found.
    std::optional<std::string> buffer;  ///< The only buffer to search.
    std::uint64_t first_step = 0;
    Progress progress;  ///< It is called before each step and at the end, and may throw to end the search.
};

struct SearchResult {
    std::optional<Manifest::Finding> finding;
    std::vector<std::size_t> at;       ///< The element's index along each axis of its buffer.
    std::string values;                ///< Some of the element's fields, as in "x = 1, y = nan".
    std::optional<std::string> field;  ///< The element's first field that is not finite.
    std::size_t steps_searched = 0;
    std::vector<std::uint64_t> untested_steps;  ///< Those that lack a buffer which the condition names.
    std::vector<std::string> problems;          ///< Why some files before the finding could not be searched.
};

/// Goes through the steps of `shown` in order, and stops at the first in which the condition holds. It
/// throws FilterError if the condition fits none of the buffers.
SearchResult search(const LoadedStep& shown, const SearchRequest& request);

}  // namespace mote
