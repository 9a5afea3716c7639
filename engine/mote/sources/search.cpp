#include <fmt/core.h>

#include <mote/core/detail/names.hpp>
#include <mote/inspect/heat_map.hpp>
#include <mote/inspect/index_text.hpp>
#include <mote/inspect/matches.hpp>
#include <mote/inspect/statistics.hpp>
#include <mote/sources/point_sets.hpp>
#include <mote/sources/search.hpp>

namespace mote {
namespace {

/// The elements of one buffer at which the condition holds.
struct Hit {
    const LoadedBuffer* buffer = nullptr;
    jobs::MatchCount matches;
    std::optional<std::size_t>
        field;  ///< The first one's field, if the condition was tested on single numbers.
};

/// Returns an array of three or more axes as single numbers, if the reader has turned its last axis into
/// fields.
std::optional<Elements> cells_of(const LoadedBuffer& buffer) {
    return buffer.table().is_named || buffer.table().shape.empty() ? std::nullopt
                                                                   : with_fields_as_axis(buffer.elements());
}

/// Whether a buffer has vectors for another's points. Its x, y and z are then not what a plain `x` means.
bool has_borrowed_names(const LoadedStep& loaded, const LoadedBuffer& buffer) {
    return !buffer.table().position.empty() && std::ranges::any_of(loaded.sets, [&](const PointSet& set) {
        const auto number = static_cast<std::size_t>(&buffer - loaded.buffers.data());
        return set.has_buffer(number) && set.buffers.front() != number;
    });
}

class Searcher {
public:
    explicit Searcher(const SearchRequest& request) : request_(request) {}

    std::optional<Hit> first_in(const LoadedStep& loaded, bool is_first_step) {
        fitted_last_step_ = request_.condition.empty();
        for (std::size_t number = 0; number < loaded.buffers.size(); ++number) {
            const LoadedBuffer& buffer = loaded.buffers[number];
            const bool is_new = buffer.now.step == loaded.step || (is_first_step && buffer.is_constant);
            if (request_.buffer.value_or(buffer.name) != buffer.name || !loaded.is_up_to_date(buffer))
                continue;
            if (request_.condition.empty() && !is_new) continue;
            const Hit hit =
                request_.condition.empty() ? first_not_finite(buffer) : first_match(loaded, number);
            if (hit.matches.count > 0) return hit;
        }
        return std::nullopt;
    }

    /// Whether the condition could be tested at the last step that was given.
    [[nodiscard]] bool fitted_last_step() const { return fitted_last_step_; }

    /// Throws, with the names of all fields, if the condition has fitted no buffer so far.
    void require_a_fit(const LoadedStep& loaded) const {
        if (request_.condition.empty() || has_fitted_) return;
        std::vector<Elements> all;
        for (const LoadedBuffer& buffer : loaded.buffers) {
            if (request_.buffer.value_or(buffer.name) == buffer.name) all.push_back(buffer.elements());
        }
        if (!all.empty()) compile_filter(request_.condition, all, all.size());
        throw FilterError(request_.condition, 0, "its fields are never in buffers of one length at one step");
    }

private:
    Hit first_not_finite(const LoadedBuffer& buffer) {
        Hit hit{&buffer, {}};
        for (const FieldStatistics& field : statistics_of(runner_, buffer.elements())) {
            if (field.first_bad() < hit.matches.first) hit.matches = field.summary.bad;
        }
        return hit;
    }

    Hit first_match(const LoadedStep& loaded, std::size_t number) {
        const std::vector<const LoadedBuffer*> group = loaded.group_of(number);
        std::vector<Elements> operands(group.size());
        std::ranges::transform(group, operands.begin(), &LoadedBuffer::elements);
        Filter filter;
        try {
            filter = compile_filter(request_.condition, operands);
        } catch (const FilterError&) {  // it may fit another buffer
            return first_match_among_cells(*group.front());
        }
        const LoadedBuffer& named = *group[filter.has_star || request_.buffer ? 0 : filter.first_source];
        // Each buffer has a turn of its own, except those that are reached through their set's positions.
        const bool has_positions = std::ranges::any_of(
            loaded.sets, [&](const PointSet& set) { return set.buffers.front() == number; });
        const bool is_its_turn = has_borrowed_names(loaded, named) ? has_positions : &named == group.front();
        if (!is_its_turn && !filter.has_star && !request_.buffer) return {};
        has_fitted_ = fitted_last_step_ = true;
        const Matches matches(runner_, filter);
        return {&named, {matches.count(), matches.first()}};
    }

    /// Tests the condition on each number of an array whose last axis was read as fields, so that it can say
    /// `value`.
    Hit first_match_among_cells(const LoadedBuffer& buffer) try {
        const std::optional<Elements> cells = cells_of(buffer);
        if (!cells) return {};
        const Matches matches(runner_, compile_filter(request_.condition, {*cells}));
        has_fitted_ = fitted_last_step_ = true;
        const std::size_t width = buffer.table().layout.fields.size();
        return {&buffer, {matches.count(), matches.first() / width}, matches.first() % width};
    } catch (const FilterError&) {
        return {};
    }

    const SearchRequest& request_;
    JobRunner runner_;
    bool has_fitted_ = false;
    bool fitted_last_step_ = false;
};

void describe(const Hit& hit, SearchResult& result) {
    constexpr std::size_t most_shown = 8;
    const Table& table = hit.buffer->table();
    const std::vector<Field>& fields = table.layout.fields;
    const std::byte* row = table.row(hit.matches.first);
    result.at = index_along_axes(hit.matches.first, table.shape);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        const bool is_first_bad =
            hit.field ? i == hit.field : !result.field && !std::isfinite(detail::load_real(fields[i], row));
        if (is_first_bad) result.field = label_of(fields[i]);
        // The reader turned this array's last axis into fields, though it is too long to be a vector.
        if (is_first_bad && !table.shape.empty() && !table.is_named && fields.size() > 4)
            result.at.push_back(i);
        if (i < most_shown || is_first_bad)
            result.values += fmt::format("{}{} = {}", i == 0 ? "" : ", ", excerpt(label_of(fields[i])),
                                         excerpt(table.elements().text_of(fields[i], row)));
    }
}

}  // namespace

SearchResult search(const LoadedStep& shown, const SearchRequest& request) {
    const LoadedStep opened = shown.with_whole_index();
    SearchResult result;
    Searcher searcher(request);
    std::vector<std::uint64_t> steps = opened.steps();
    std::erase_if(steps, [&](std::uint64_t step) { return step < request.first_step; });
    const auto note = [&](const std::string& problem) {
        if (std::ranges::count(result.problems, problem) == 0) result.problems.push_back(problem);
    };

    // Refuse a mistake before a long search. Every buffer is in `opened`, whichever steps it has.
    if (!request.condition.empty() && opened.problems.empty()) {
        std::vector<Elements> all(opened.buffers.size());
        std::ranges::transform(opened.buffers, all.begin(), &LoadedBuffer::elements);
        for (const LoadedBuffer& buffer : opened.buffers) {
            if (const std::optional<Elements> cells = cells_of(buffer)) all.push_back(*cells);
        }
        if (request.condition.find('*') == std::string::npos) compile_filter(request.condition, all);
    }

    LoadedStep loaded = opened;
    std::size_t done = 0;
    for (const std::uint64_t step : steps) {
        if (request.progress)
            request.progress(static_cast<double>(done++) / static_cast<double>(steps.size()));
        try {
            loaded = loaded.at(step);
        } catch (const InputError& error) {
            note(error.summary());
            continue;
        }
        std::ranges::for_each(loaded.problems, note);
        const std::optional<Hit> hit = searcher.first_in(loaded, step == steps.front());
        if (searcher.fitted_last_step()) {
            ++result.steps_searched;
        } else {
            result.untested_steps.push_back(step);
        }
        if (hit) {
            result.finding = {hit->buffer->name,
                              request.condition.empty() ? "!isfinite(*)" : request.condition, step,
                              hit->matches.first, hit->matches.count};
            describe(*hit, result);
            break;
        }
    }
    if (request.progress) request.progress(1);
    searcher.require_a_fit(loaded);
    return result;
}

}  // namespace mote
