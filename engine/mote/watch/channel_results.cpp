// The part of a Channel that collects the results of its checks, and saves the steps of findings.
#include <fmt/core.h>

#include <mote/watch/channel.hpp>
#include <mote/watch/report.hpp>

namespace mote::watching {
namespace {

/// How long a finding waits for another name's stream, which may itself be waiting for this thread.
constexpr double most_ms_for_another_name = 10'000;

FieldSummary summary_from(const FieldTotals& totals, Scalar type, std::size_t count) {
    if (totals.not_finite == count) return {.not_finite = count};
    const auto finite = static_cast<double>(count - totals.not_finite);
    return {word_of_ordered(type, ~totals.inverted_least), word_of_ordered(type, totals.greatest),
            (totals.sum / finite) + (totals.shrunk_sum / finite / FieldTotals::shrinking), totals.not_finite};
}

}  // namespace

void Channel::collect() {
    while (!running_.empty()) {
        const CheckResult* result = checker_->result(turn_ + 1 - running_.size());
        if (result == nullptr) return;
        const Label& label = running_.front().label;
        kept_ = result->kept;
        if (result->copy != no_copy) copies_->recent.at(static_cast<std::size_t>(result->copy)).label = label;
        summary_.count = label.count;
        for (std::size_t i = 0; i < summary_.fields.size(); ++i)
            summary_.summaries[i] = summary_from(result->totals()[i], summary_.fields[i].type, label.count);
        shared_.writer.log_call(
            declaration_, {label.order, label.step, label.count, result->checksum + label.shape_checksum()},
            summary_);
        note_findings(running_.front(), *result);
        last_collected_step_ = label.step;
        running_.pop_front();
    }
}

void Channel::note_findings(const RunningCheck& check, const CheckResult& result) {
    const Label& label = check.label;
    const std::optional<std::uint64_t> step_before =
        last_collected_step_ != label.step ? last_collected_step_ : std::nullopt;
    if (result.differs && shared_.good_run) {
        const GoodRun& good = *shared_.good_run;
        unreported_.push_back(
            {label,
             step_before,
             result.turn,
             {name_, fmt::format("it differs from {}", good.path().string()), label.step},
             fmt::format("'{}' is the first to differ from the good run, at step {}: {}", name_, label.step,
                         summary_difference(good.summary_of(*check.expected), summary_)
                             .value_or("the checksums differ, although the summaries agree")),
             true});
    }
    if (const Condition* condition = active_condition(); result.found.count > 0 && condition != nullptr) {
        const Manifest::Finding finding{name_, condition->text(), label.step, result.found.first,
                                        result.found.count};
        unreported_.push_back({label, step_before, result.turn, finding,
                               sentence_for(finding, *layout_, label.shape, checker_->matched_element()),
                               false});
    }
}

void Channel::finish_checks() {
    checker_->wait();
    collect();
    report_unreported();
}

void Channel::collect_until(const std::function<bool()>& is_done, double most_ms) {
    const Stopwatch waited;
    for (collect(); !is_done() && waited.milliseconds() < most_ms; collect())
        std::this_thread::sleep_for(std::chrono::microseconds(50));
}

std::vector<Snapshot> Channel::evidence_for(std::uint64_t round) const {
    std::vector<Snapshot> steps;
    for (std::size_t i = 0; i < copies_->recent.size(); ++i) {
        const auto& [copy, label] = copies_->recent.at(i);
        // While checks are running, only a copy that they keep is safe to read.
        const bool is_stable =
            running_.empty() || ((kept_.after_saving(told_turn_, told_round_) >> i) & 1) != 0;
        if (label.call != 0 && label.round <= round && is_stable)
            steps.push_back({name_, layout_, label, copy, true});
    }
    std::ranges::sort(steps, std::greater(), [](const Snapshot& each) { return each.label.call; });
    const bool has_two = steps.size() > 1 && steps[0].label.round == round &&
                         steps[1].label.call + 1 == steps[0].label.call &&
                         steps[1].label.step != steps[0].label.step;
    steps.resize(std::min<std::size_t>(steps.size(), has_two ? 2 : 1));
    return steps;
}

void Channel::report_unreported() {
    for (const Unreported& found : std::exchange(unreported_, {})) {
        const bool is_later_difference = found.is_difference && shared_.findings.has_differed.exchange(true);
        if (!is_later_difference) report(found);
        saved_turn_ = found.turn;
        shared_.findings.add(Findings::PendingSave{is_later_difference ? nullptr : this, found.label.round,
                                                   found.label.step, found.step_before});
    }
}

void Channel::report(const Unreported& found) {
    std::vector<Snapshot> evidence = evidence_for(found.label.round);
    std::erase_if(evidence, [&](const Snapshot& each) { return each.label.call + 1 < found.label.call; });
    for (Snapshot& each : evidence) each.is_of_own_finding = true;
    const std::string saved =
        sentence_for_saved(shared_.writer.save_evidence(evidence, found.finding, found.label.order));

    const bool is_break = break_ && !found.is_difference;
    if (found.is_difference) {
        shared_.log.say(fmt::format("{}. {}; {} saves the same in another good run", found.sentence, saved,
                                    setting_to_save(found.label.step)));
    } else if (is_break) {
        shared_.log.say(fmt::format("{}. {}", found.sentence, saved));
        shared_.link.clear_breaks();
    } else {
        shared_.log.say(fmt::format("{}. {}, and it is not checked again", found.sentence, saved));
        has_held_ = true;
    }
    if (is_break || then_ == Then::pause) shared_.link.pause_after_this_round(is_break);
    if (is_break) return;
    shared_.findings.add(Findings::Details{found.finding, found.label, found.sentence, then_});
    if (!report_)
        report_ = {WatchError(found.sentence, name_, found.finding.step, found.finding.index, caller_),
                   then_};
}

void Channel::wait_for_checks() {
    guarded([&] {
        if (checker_) checker_->wait();
    });
}

void Channel::collect_if_idle() try {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) return;
    collect();
    release_copies_of_past_viewers();
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next call tries again, and reports it
}

std::optional<Channel::FirstUnreported> Channel::first_unreported() {
    std::optional<FirstUnreported> first;
    const auto look = [&] {
        collect();
        if (!unreported_.empty())
            first = {unreported_.front().label.order, unreported_.front().is_difference};
    };
    guarded(look, true);
    return first;
}

void Channel::collect_before(std::uint64_t order) {
    const auto is_past_it = [&] { return running_.empty() || running_.front().label.order > order; };
    guarded([&] { collect_until(is_past_it, most_ms_for_another_name); }, true);
}

void Channel::report_findings() {
    guarded([&] { report_unreported(); }, true);
}

std::vector<std::uint64_t> Channel::save_for(const Findings::PendingSave& pending) {
    std::vector<std::uint64_t> missing;
    const auto save = [&] {
        if (!checker_ || !first_step_) return;
        collect_until(
            [&] { return running_.empty() || (kept_.round >= pending.round && kept_.round > told_round_); },
            most_ms_for_another_name);
        const std::vector<Snapshot> evidence = evidence_for(pending.round);
        if (!evidence.empty()) shared_.writer.save_evidence(evidence);
        // A name that was last watched long ago has had no such step.
        if (last_.round + 1 < pending.round || last_.step < pending.step_before.value_or(pending.step))
            return;
        for (const std::optional<std::uint64_t> step : {pending.step_before, std::optional(pending.step)}) {
            if (step && step >= first_step_ && !shared_.writer.has_or_will_have(name_, *step))
                missing.push_back(*step);
        }
    };
    if (!guarded(save, true)) missing = {pending.step};
    return missing;
}

}  // namespace mote::watching
