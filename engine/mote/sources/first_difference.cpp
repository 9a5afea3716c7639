#include <fmt/core.h>

#include <algorithm>

#include <mote/core/detail/names.hpp>
#include <mote/io/call_log.hpp>
#include <mote/sources/first_difference.hpp>

namespace mote {
namespace {

/// Compares the logs of two processes, and keeps the differing call that came first.
class LogComparison {
public:
    LogComparison(const Series::WatchedFolder& a, const Series::WatchedFolder& b,
                  const FirstDifferenceRequest& request, FirstDifference& total)
        : a_(a.path), b_(b.path), request_(request), total_(total) {
        const auto is_chosen = [&](const std::string& name) {
            return !request.buffer || detail::same_name(*request.buffer, name) ||
                   detail::same_name(*request.buffer, b.prefix + name);
        };
        for (const auto& [name, ours] : a_.calls()) {
            if (!is_chosen(name)) continue;
            if (const auto theirs = b_.calls().find(name); theirs != b_.calls().end()) {
                compare(b.prefix + name, ours, theirs->second);
            } else {
                total.notes.push_back(
                    fmt::format("only the first has {}{}, so it was not compared", a.prefix, name));
            }
        }
        for (const auto& [name, theirs] : b_.calls()) {
            if (is_chosen(name) && !a_.calls().contains(name))
                total.notes.push_back(
                    fmt::format("only the second has {}{}, so it was not compared", b.prefix, name));
        }
    }

    std::optional<FirstDifference::Found> found;
    std::uint64_t order = UINT64_MAX;

private:
    void compare(const std::string& name, const CallLog::Entries& ours, const CallLog::Entries& theirs) {
        auto a = std::ranges::lower_bound(ours, request_.first_step, {}, &CallLog::Entry::step);
        auto b = std::ranges::lower_bound(theirs, request_.first_step, {}, &CallLog::Entry::step);
        while (a != ours.end() && b != theirs.end()) {
            // A step that only one run watched is no difference, since a second run often watches more
            // closely.
            if (a->step != b->step) {
                ++(a->step < b->step ? a : b);
                continue;
            }
            ++total_.calls_compared;
            if (const std::optional<std::string> reason =
                    b->order < order ? difference_of(*a, *b) : std::nullopt) {
                const auto calls_at_step = [&](const CallLog::Entries& all) {
                    return std::ranges::equal_range(all, b->step, {}, &CallLog::Entry::step).size();
                };
                found = {b->step, name, *reason, calls_at_step(ours) > 1 || calls_at_step(theirs) > 1};
                order = b->order;
            }
            ++a;
            ++b;
        }
        const std::uint64_t our_last = ours.back().step;
        const std::uint64_t their_last = theirs.back().step;
        if (our_last != their_last && !std::exchange(has_noted_ends_, true))
            total_.notes.push_back(fmt::format(
                "{} ends at step {} in the first, and at step {} in the second", name, our_last, their_last));
    }

    [[nodiscard]] std::optional<std::string> difference_of(const CallLog::Entry& a,
                                                           const CallLog::Entry& b) const {
        if (a.checksum == b.checksum && a.count == b.count) return std::nullopt;
        std::optional<std::string> reason =
            summary_difference(a_.summary_of(a), b_.summary_of(b), request_.absolute, request_.relative);
        if (request_.absolute > 0 || request_.relative > 0) return reason;
        return reason.value_or("the checksums differ, although the summaries agree");
    }

    CallLog a_;
    CallLog b_;
    const FirstDifferenceRequest& request_;
    FirstDifference& total_;
    bool has_noted_ends_ = false;
};

}  // namespace

bool has_call_logs(const Series& series) {
    const std::vector<Series::WatchedFolder> folders = series.watched_folders();
    return std::ranges::any_of(folders, CallLog::is_in, &Series::WatchedFolder::path);
}

FirstDifference first_difference(const Series& a, const Series& b, const FirstDifferenceRequest& request) {
    const std::vector<Series::WatchedFolder> ours = a.watched_folders();
    const std::vector<Series::WatchedFolder> theirs = b.watched_folders();
    if (ours.size() != theirs.size())
        throw InputError("compare them",
                         fmt::format("the first has {} rank{}, and the second has {}", ours.size(),
                                     ours.size() == 1 ? "" : "s", theirs.size()));
    FirstDifference total;
    std::uint64_t order = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        if (!CallLog::is_in(ours[i].path) || !CallLog::is_in(theirs[i].path)) {
            total.notes.push_back(
                fmt::format("'{}' has logged no call, so that rank was not compared",
                            (CallLog::is_in(ours[i].path) ? theirs : ours)[i].path.string()));
            continue;
        }
        const LogComparison rank(ours[i], theirs[i], request, total);
        if (rank.found &&
            (!total.found || std::tie(rank.found->step, rank.order) < std::tie(total.found->step, order))) {
            total.found = rank.found;
            order = rank.order;
        }
    }
    return total;
}

}  // namespace mote
