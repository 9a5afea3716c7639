#pragma once

#include <chrono>

#include <mote/inspect/difference.hpp>
#include <mote/inspect/heat_map.hpp>
#include <mote/inspect/matches.hpp>
#include <mote/inspect/row_fetcher.hpp>
#include <mote/inspect/statistics.hpp>
#include <mote/viewer/selection.hpp>

namespace mote {

/// Says what the inspector should fetch or compute.
struct InspectorQuery {
    enum class Kind : std::uint8_t { rows, statistics, difference, map };

    Kind kind = Kind::rows;
    Rows rows;           ///< With a filter, `rows.first` counts the matching rows.
    std::string filter;  ///< The filter and the layout must be valid for the buffer.
    std::string layout;
    std::size_t field = 0;
    std::size_t slice = 0;
    Tolerance tolerance;
    bool against_pinned = false;  ///< Compare with the pinned step, and not with the other side.

    friend bool operator==(const InspectorQuery&, const InspectorQuery&) = default;
};

/// The answer to a query. Only the part for `query.kind` is filled in.
struct InspectorResult {
    InspectorQuery query;
    std::size_t serial = 0;  ///< It differs from that of every earlier result.

    std::size_t matches = 0;
    std::vector<std::size_t> indices;
    std::vector<std::byte> rows;
    std::vector<std::byte> rows_on_other_side;  ///< It is empty if there is no step before.

    std::vector<FieldStatistics> statistics;
    jobs::Bins histogram;
    std::optional<Difference> difference;
    std::optional<HeatMap> map;
};

/// Answers one query about the buffers, inside each frame's mapping. Plain rows are copied behind the
/// kernels, so the frame does not wait for them. A pass over a whole buffer does wait, and so is made only a
/// few times a second.
class Inspector {
public:
    /// Sets the query. With `nullopt`, as when the panel is closed, the inspector does no work.
    void ask(const std::optional<InspectorQuery>& query) { query_ = query; }
    void stop_asking() { query_.reset(); }
    /// Brings the result and the selection up to date, and returns the bytes that it fetches across the bus.
    std::size_t update(const MappedState& mapped);
    /// Takes the fetched rows if they have arrived.
    void poll();
    /// Forgets the copies of buffers that have been replaced. If the new ones have the same layouts, the
    /// query and the selection can stay.
    void clear(bool keeps_selection);

    void select(std::optional<Selection> selection) { selection_ = std::move(selection); }
    /// Keeps a copy of a buffer to compare later steps with.
    void pin(const MappedState& mapped, std::size_t buffer);

    [[nodiscard]] const std::optional<InspectorResult>& result() const { return result_; }
    [[nodiscard]] const std::optional<Selection>& selection() const { return selection_; }
    [[nodiscard]] std::optional<std::uint64_t> pinned_step(std::size_t buffer) const;

    /// Returns the query's buffer, seen through the query's layout, and then the buffers that its filter may
    /// name. It throws if that layout is wrong, or wider than an element.
    static std::vector<Elements> operands_of(const MappedState& mapped, const InspectorQuery& query);

private:
    using Clock = std::chrono::steady_clock;

    std::size_t fetch_rows(const MappedState& mapped, const InspectorQuery& query);
    [[nodiscard]] InspectorResult compute(const MappedState& mapped, const InspectorQuery& query) const;
    [[nodiscard]] std::optional<Difference> difference(const MappedState& mapped, const InspectorQuery& query,
                                                       const Elements& shown) const;
    void publish(InspectorResult result);

    std::optional<InspectorQuery> query_;
    std::optional<InspectorResult> result_;
    std::size_t result_count_ = 0;
    std::uint64_t version_ = 0;  // of the source, at the last update
    bool is_stale_ = true;
    Clock::time_point next_pass_;

    std::array<RowFetcher, 2> fetchers_;
    std::optional<InspectorResult> in_flight_;
    std::optional<Selection> selection_;

    struct Pinned {
        std::size_t buffer;
        std::uint64_t step;
        Buffer<std::byte> bytes;
    };
    std::optional<Pinned> pinned_;
};

}  // namespace mote
