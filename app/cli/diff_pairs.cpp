#include "cli/diff_pairs.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include <mote/core/error.hpp>

namespace mote::app {
namespace {

using Step = std::optional<std::uint64_t>;
using Track = Series::Track;

const Track* track_named(const Series& series, const std::string& name) {
    const auto found = std::ranges::find(series.tracks(), name, &Track::name);
    return found == series.tracks().end() ? nullptr : &*found;
}

Step last_in_common(const Track& a, const Track& b) {
    const auto found = std::ranges::find_if(a.entries.rbegin(), a.entries.rend(), [&](const auto& entry) {
        return b.entries.contains(entry.first);
    });
    return found == a.entries.rend() ? Step() : found->first;
}

/// Pairs a buffer at the last step that both recordings have. This is the default when no step is given,
/// since two programs need not end at the same step.
void pair_at_the_end(DiffPairs& all, const Track& a, const Track& b) {
    const Step step = last_in_common(a, b);
    if (!step)
        throw InputError(fmt::format("compare '{}'", a.name),
                         "the two have no step of it in common; choose with --step and --other-step");
    all.pairs.push_back({{&a, *step}, {&b, *step}});
    std::string note = fmt::format("comparing {} at step {}", a.name, *step);
    for (const auto& [which, track] : {std::pair{"first", &a}, {"second", &b}}) {
        if (const std::uint64_t last = track->entries.rbegin()->first; last > *step)
            note += fmt::format("; the {} goes on to step {}", which, last);
    }
    all.notes.push_back(note);
}

/// Pairs a buffer at the given steps. If neither side saved it there, and both last saved it at the same
/// earlier step, it is compared as it was then. Different steps are never compared unasked.
void pair_up_to(DiffPairs& all, const Track& a, const Track& b, std::uint64_t step,
                std::uint64_t other_step) {
    const Step ours = a.last_step_up_to(step);
    const Step theirs = b.last_step_up_to(other_step);
    const bool are_constants =
        a.entries.size() == 1 && b.entries.size() == 1 && ours != step && theirs != other_step;
    if (ours && theirs && ((ours == step && theirs == other_step) || ours == theirs || are_constants)) {
        all.pairs.push_back({{&a, *ours}, {&b, *theirs}});
        if (ours != step || theirs != other_step)
            all.notes.push_back(
                fmt::format("comparing {} as it was last saved, at steps {} and {}", a.name, *ours, *theirs));
    } else if (ours != step && theirs != other_step) {
        all.notes.push_back(fmt::format("{} is left out, since neither saved it at that step", a.name));
    } else {
        all.notes.push_back(fmt::format("{} is left out, since the {} did not save it at step {}", a.name,
                                        ours == step ? "second" : "first", ours == step ? other_step : step));
    }
}

/// Calls `pair` for each buffer that both have, and notes those that only one has.
template <class PairTracks>
void for_each_shared_buffer(DiffPairs& all, const Series& first, const Series& second,
                            const PairTracks& pair) {
    for (const Track& track : first.tracks()) {
        if (const Track* other = track_named(second, track.name)) {
            pair(track, *other);
        } else {
            all.differences.push_back("only the first has the buffer " + track.name);
        }
    }
    for (const Track& track : second.tracks()) {
        if (track_named(first, track.name) == nullptr)
            all.differences.push_back("only the second has the buffer " + track.name);
    }
}

void pair_recordings(DiffPairs& all, const Series& first, const Series& second, const FileOptions::Text& only,
                     Step asked, Step other_asked) {
    const std::uint64_t step = first.step_of(asked, only);
    const std::uint64_t other_step = second.step_of(other_asked, only);
    const bool has_steps = other_asked || (first.run() && second.run());
    if (has_steps && !asked && step != other_step)
        all.notes.push_back(fmt::format("comparing step {} with step {}", step, other_step));
    const auto pair = [&](const Track& a, const Track& b) {
        if (has_steps) {
            pair_up_to(all, a, b, step, other_step);
        } else {
            pair_at_the_end(all, a, b);
        }
    };
    if (only) {
        pair(first.track(*only), second.track(*only));
    } else {
        for_each_shared_buffer(all, first, second, pair);
    }
}

using StepPairs = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

/// Pairs all frames: by their steps if both sides number them in the same way, and otherwise in order.
StepPairs pair_all_steps(DiffPairs& all, const Series& first, const Series& second) {
    const std::vector<std::uint64_t>& ours = first.steps();
    const std::vector<std::uint64_t>& theirs = second.steps();
    const bool by_step = first.has_own_steps() && second.has_own_steps() &&
                         (first.kind() == Series::Kind::file) == (second.kind() == Series::Kind::file) &&
                         (ours.size() > 1 || theirs.size() > 1);
    StepPairs pairs;
    if (!by_step) {
        for (std::size_t frame = 0; frame < std::min(ours.size(), theirs.size()); ++frame)
            pairs.emplace_back(ours[frame], theirs[frame]);
        if (ours.size() != theirs.size())
            all.differences.push_back(fmt::format("the first has {} frame{}, and the second has {}",
                                                  ours.size(), ours.size() == 1 ? "" : "s", theirs.size()));
        if (std::ranges::any_of(pairs, [](const auto& pair) { return pair.first != pair.second; }))
            all.notes.emplace_back("their frames are numbered differently, and were paired in order");
        return pairs;
    }
    for (const auto& [which, own, other] :
         {std::tuple{"first", &ours, &theirs}, {"second", &theirs, &ours}}) {
        std::vector<std::uint64_t> unmatched;
        std::ranges::set_difference(*own, *other, std::back_inserter(unmatched));
        if (!unmatched.empty())
            all.differences.push_back(fmt::format("only the {} has step{} {}", which,
                                                  unmatched.size() == 1 ? "" : "s",
                                                  excerpt(fmt::to_string(fmt::join(unmatched, ", ")))));
    }
    for (const std::uint64_t step : ours) {
        if (std::ranges::binary_search(theirs, step)) pairs.emplace_back(step, step);
    }
    return pairs;
}

using TrackPairs = std::vector<std::pair<const Track*, const Track*>>;

TrackPairs pair_tracks(DiffPairs& all, const Series& first, const Series& second,
                       const FileOptions::Text& only) {
    TrackPairs tracks;
    const auto chosen = [&](const Series& series, const Series& other) {
        return &(series.tracks().size() == 1 && other.tracks().size() > 1 ? series.tracks().front()
                                                                          : series.track(only.value_or("")));
    };
    const auto is_shared = [&](const Track& track) { return track_named(second, track.name) != nullptr; };
    if (only) {
        tracks.emplace_back(chosen(first, second), chosen(second, first));
    } else if (std::min(first.tracks().size(), second.tracks().size()) == 1 &&
               std::ranges::none_of(first.tracks(), is_shared)) {
        // A single buffer is usually named after its file, so it is compared with the other side's main one.
        tracks.emplace_back(first.tracks().data(), second.tracks().data());
        for (const auto& [which, series] : {std::pair{"first", &first}, {"second", &second}}) {
            for (std::size_t i = 1; i < series->tracks().size(); ++i)
                all.differences.push_back(
                    fmt::format("only the {} has the buffer {}", which, series->tracks()[i].name));
        }
    } else {
        for_each_shared_buffer(all, first, second,
                               [&](const Track& a, const Track& b) { tracks.emplace_back(&a, &b); });
    }
    return tracks;
}

/// Pairs the buffers of two trajectories at these steps.
void pair_frames(DiffPairs& all, const Series& first, const Series& second, const FileOptions::Text& only,
                 const StepPairs& steps) {
    const TrackPairs tracks = pair_tracks(all, first, second, only);
    // The stamps of each buffer's last pair, so that a constant counts once.
    std::map<const Track*, std::string> compared;
    for (const auto& [step, other_step] : steps) {
        for (const auto& [a, b] : tracks) {
            const bool in_a = a->entries.contains(step);
            if (const bool in_b = b->entries.contains(other_step); in_a != in_b)
                all.differences.push_back(
                    fmt::format("only the {} has {} at step {}", in_a ? "first" : "second", a->name, step));
            if (!in_a || !b->entries.contains(other_step)) continue;
            const DiffPairs::Pair pair{{a, step}, {b, other_step}};
            const std::string stamps = pair.a.entry().stamp + pair.b.entry().stamp;
            if (std::exchange(compared[a], stamps) != stamps) all.pairs.push_back(pair);
        }
    }
}

}  // namespace

DiffPairs::DiffPairs(const Series& a, const Series& b, const std::string& buffer, std::uint64_t step)
    : names_buffers(true), is_frame_by_frame(true) {
    const Track* ours = track_named(a, buffer);
    const Track* theirs = track_named(b, buffer);
    if (ours != nullptr && theirs != nullptr && ours->entries.contains(step) &&
        theirs->entries.contains(step))
        pairs.push_back({{ours, step}, {theirs, step}});
}

DiffPairs::DiffPairs(const OpenedData& a, const OpenedData& b, const DiffOptions& options) {
    const Series& first = a.series();
    const Series& second = b.series();
    for (const Series* series : {&first, &second})
        std::ignore = series->step_of({});  // it refuses an empty folder
    if (options.other_step && second.is_one_table() && !second.has_own_steps())
        throw InputError(fmt::format("use --other-step on '{}'", options.b),
                         "it is a single table, not a recording");
    // Beside data that has steps, a single table stands for whichever step is chosen there.
    const auto step_of = [](const OpenedData& own, const Series& other) -> Step {
        if (own.series().is_one_table() && !other.is_one_table()) return own.series().steps().front();
        return own.asked_step();
    };
    const Step asked = step_of(a, second);
    const Step other_asked =
        options.other_step ? FileOptions{.step = options.other_step}.step_number() : step_of(b, first);
    const FileOptions::Text& only = options.file.buffer;
    const auto is_recorded = [](const Series& series) { return series.is_like_a_recording(); };
    names_buffers = only || first.tracks().size() > 1 || second.tracks().size() > 1;

    if (options.first) {
        // Recordings drop snapshots, so what only one of them has is no difference.
        names_buffers = is_frame_by_frame = true;
        StepPairs steps = pair_all_steps(*this, first, second);
        std::erase_if(steps, [&](const auto& pair) { return pair.first < asked.value_or(0); });
        pair_frames(*this, first, second, only, steps);
        notes.insert(notes.end(), differences.begin(),
                     differences.begin() + std::min<std::ptrdiff_t>(std::ssize(differences), 5));
        differences.clear();
    } else if (is_recorded(first) && is_recorded(second)) {
        names_buffers = true;
        pair_recordings(*this, first, second, only, asked, other_asked);
    } else if ((is_recorded(first) && second.is_one_table()) ||
               (first.is_one_table() && is_recorded(second))) {
        names_buffers = only.has_value();
        const auto side_of = [&](const Series& series, Step wanted) {
            const FileOptions::Text buffer = series.is_one_table() ? std::nullopt : only;
            const std::uint64_t step = series.step_of(wanted, buffer);
            return Side{&series.track_at(step, buffer), step};
        };
        pairs.push_back({side_of(first, asked), side_of(second, other_asked)});
    } else {
        is_frame_by_frame = !first.is_one_table() || !second.is_one_table();
        const bool is_chosen = options.file.step || options.file.frame || options.other_step;
        pair_frames(*this, first, second, only,
                    is_chosen ? StepPairs{{first.step_of(asked), second.step_of(other_asked)}}
                              : pair_all_steps(*this, first, second));
    }
}

}  // namespace mote::app
