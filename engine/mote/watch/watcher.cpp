#include <fmt/ranges.h>

#include <mote/core/detail/names.hpp>
#include <mote/watch/report.hpp>
#include <mote/watch/watcher.hpp>

namespace mote::watching {
namespace {

std::optional<GoodRun> read_good_run(const Settings& settings, Log& log) try {
    return settings.against.empty() ? std::nullopt : std::optional<GoodRun>(settings);
} catch (const Error& error) {
    log.say("MOTE_WATCH_AGAINST is ignored: " + error.summary());
    return std::nullopt;
}

constexpr std::size_t max_names = 256;

std::string too_many_names(std::string_view name) {
    return fmt::format(
        "'{}' and any further names are not watched: the limit is {}. A step's number belongs in "
        "the options, not in the name",
        name, max_names);
}

bool stops_the_program(const std::optional<Report>& report) {
    return report && (report->then == Then::throw_error || report->then == Then::trap);
}

}  // namespace

Watcher::Watcher(Settings settings, Log::Sink sink)
    : settings_(std::move(settings)),
      log_([sink = std::move(sink), prefix = settings_.rank
                                                 ? fmt::format("rank {}: ", settings_.rank->number)
                                                 : ""](const std::string& words) { sink(prefix + words); }),
      good_run_(read_good_run(settings_, log_)),
      budget_{settings_.memory_bytes},
      writer_(settings_, log_, [this] { std::ranges::for_each(channels(), &Channel::collect_if_idle); }),
      link_(writer_.folder(), settings_.waits_for_a_viewer, log_) {}

Watcher::~Watcher() {
    try {
        link_.close();
        writer_.stop_collecting();
    } catch (const std::exception&) {
        std::terminate();  // the writer thread would go on to use the channels
    }
}

Watcher::Name* Watcher::find(std::string_view name) {
    if (name.empty()) name = "unnamed";
    const std::scoped_lock lock(mutex_);
    if (const auto found = names_.find(name); found != names_.end()) return &found->second;
    if (names_.size() == max_names) {
        log_.say_once("names", too_many_names(name));
        return nullptr;
    }
    std::string recorded = Manifest::escaped_for_json(name);
    // Escaping can give two names the same spelling, so apostrophes are added until this one is unique.
    while (!recorded_names_.insert(recorded).second) recorded += '\'';
    const SharedState shared{settings_, good_run_, log_,      writer_,    link_,
                             budget_,   gpus_,     findings_, name_count_};
    Name& added =
        names_.try_emplace(std::string(name), names_.size(), std::move(recorded), shared).first->second;
    channels_.push_back(&added.channel);
    name_count_ = names_.size();
    return &added;
}

std::vector<Channel*> Watcher::channels() {
    const std::scoped_lock lock(mutex_);
    return channels_;
}

/// Numbers a call. If it begins a round, the round before is ended first, and the program may pause there.
std::optional<Label> Watcher::label_for(Name& name, const WatchOptions& options) {
    std::unique_lock lock(mutex_);
    if (rounds_.would_begin(name.index, options.step.value_or(name.calls))) {
        lock.unlock();
        if (!end_round()) return std::nullopt;
        lock.lock();
    }
    const std::uint64_t step = options.step.value_or(name.calls);
    if (rounds_.would_begin(name.index, step)) link_.begin_round(rounds_.number() + 1, step);
    rounds_.add(name.index, step);
    return Label{++name.calls, ++calls_, rounds_.number(), step};
}

Watcher::Outcome Watcher::take(std::string_view name, Call call) {
    Name* found = find(name);
    if (found == nullptr) return {.failure = too_many_names(name)};
    Channel& channel = found->channel;
    if (channel.has_failed()) return {channel.take_report(), false, channel.failure()};
    call.options = settings_.applied_to(name, call.options);
    std::optional<Label> label = wait_while_paused() ? label_for(*found, call.options) : std::nullopt;
    if (!label) return {.is_watched = true, .must_be_repeated = true};
    if (channel.first_unreported()) report_findings_in_order();
    const std::uint64_t round = label->round;
    channel.take(call, std::move(*label));
    if (channel.first_unreported()) report_findings_in_order();
    std::optional<Report> report = channel.take_report();

    std::unique_lock lock(mutex_);
    const bool is_round_complete = rounds_.is_complete();
    const std::optional<Findings::PendingSave> missed =
        last_saved_ && last_saved_->round == round ? last_saved_ : std::nullopt;
    lock.unlock();
    // A name that is not watched in every round may come after its round seemed complete.
    if (missed && missed->channel != &channel) save_names(*missed, {&channel});
    // Flush first, because a trap or an uncaught exception ends the program and would lose the queued
    // snapshots.
    if (stops_the_program(report)) {
        flush();
    } else if (is_round_complete) {
        end_round();
    }
    return {std::move(report), !channel.has_failed(), channel.failure()};
}

bool Watcher::wait_while_paused() {
    if (settings_.leaves_pauses_to_the_caller) return !link_.is_paused_after({});
    link_.wait_while_paused();
    return true;
}

bool Watcher::end_round() {
    save_all_names_for_findings();
    link_.end_round();
    return wait_while_paused();
}

/// Reports the findings that have arrived under all names. A NaN soon spreads from one buffer to the next,
/// and the first must be printed first.
void Watcher::report_findings_in_order() {
    const std::vector<Channel*> all = channels();
    std::uint64_t first_difference = UINT64_MAX;
    const auto by_order = [&] {
        std::map<std::uint64_t, Channel*> found;
        for (Channel* channel : all) {
            const std::optional<Channel::FirstUnreported> first = channel->first_unreported();
            if (first) found[first->order] = channel;
            if (first && first->is_difference) first_difference = std::min(first_difference, first->order);
        }
        return found;
    };
    std::map<std::uint64_t, Channel*> found = by_order();
    // An earlier call may differ too, in another stream or on another processor that has not got so far.
    if (first_difference != UINT64_MAX && !findings_.has_differed) {
        for (Channel* channel : all) channel->collect_before(first_difference);
        found = by_order();
    }
    for (const auto& [order, channel] : found) channel->report_findings();
}

void Watcher::save_names(const Findings::PendingSave& pending, const std::vector<Channel*>& names) {
    std::vector<std::string> missing;
    for (Channel* channel : names) {
        const auto steps =
            channel != pending.channel ? channel->save_for(pending) : std::vector<std::uint64_t>();
        if (!steps.empty())
            missing.push_back(fmt::format("'{}' at {}", channel->name(), phrase_for_steps(steps)));
    }
    if (!missing.empty())
        log_.say(fmt::format(
            "for the finding at step {}, these could not be saved: {}. Another run with {} saves them",
            pending.step, fmt::join(missing, ", "), setting_to_save(pending.step)));
}

void Watcher::save_all_names_for_findings() {
    if (!findings_.has_pending_saves) return;
    const std::scoped_lock saving(saving_mutex_);
    report_findings_in_order();
    std::uint64_t last_round = findings_.saved_round;
    for (const Findings::PendingSave& pending : findings_.take_pending_saves()) {
        last_round = std::max(last_round, pending.round);
        if (pending.channel == nullptr || (last_saved_ && last_saved_->round == pending.round)) continue;
        save_names(pending, channels());
        const std::scoped_lock lock(mutex_);
        last_saved_ = pending;
    }
    findings_.saved_round = last_round;
}

std::optional<Report> Watcher::flush() {
    const std::vector<Channel*> all = channels();
    std::ranges::for_each(all, &Channel::wait_for_checks);
    report_findings_in_order();
    save_all_names_for_findings();
    std::optional<Report> most_severe;
    for (Channel* each : all) {
        each->flush();
        std::optional<Report> report = each->take_report();
        if (report && !stops_the_program(most_severe)) most_severe = std::move(report);
    }
    writer_
        .flush();  // it also waits for what was discarded, since a cudaFree during CUDA's clean-up can crash
    link_.end_round();
    wait_while_paused();
    return most_severe;
}

std::optional<Report> Watcher::finish() {
    link_.close();
    const std::vector<Channel*> all = channels();
    for (const std::string& name : settings_.conditions.names()) {
        if (std::ranges::none_of(all,
                                 [&](const Channel* each) { return detail::same_name(each->name(), name); }))
            log_.say(
                fmt::format("MOTE_WATCH_CONDITION names '{}', which was never watched; a semicolon separates "
                            "two conditions",
                            name));
    }
    writer_.stop_collecting();
    return flush();
}

}  // namespace mote::watching
