#pragma once

#include <string_view>

#include <mote/core/error.hpp>
#include <mote/inspect/elements.hpp>
#include <mote/inspect/filter_program.hpp>

namespace mote {

/// A mistake in a filter's text.
class FilterError : public InputError {
public:
    FilterError(std::string_view text, std::size_t offset, const std::string& problem);

    /// Counted from 1.
    [[nodiscard]] std::size_t column() const { return column_; }

private:
    std::size_t column_;
};

/// A condition on elements, such as `length(x, y, z) > 5 && id < 4096`. It holds the addresses of the buffers
/// that it reads, so it is compiled anew whenever they may have changed.
struct Filter {
    filter::Program program;
    std::size_t count = 0;
    bool on_gpu = false;
    std::size_t first_source = 0;  ///< the one whose field the text names first
    bool has_star = false;
};

/// Names are sought in each of `sources` in turn, which must be equally long; `BUFFER.FIELD` picks one. `*`
/// stands for the fields of the first `starred` sources. An empty text lets every element pass.
Filter compile_filter(std::string_view text, const std::vector<Elements>& sources, std::size_t starred = 1);

}  // namespace mote
