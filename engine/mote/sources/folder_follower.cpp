#include <algorithm>
#include <utility>

#include <mote/sources/folder_follower.hpp>

namespace mote {
namespace {

/// Returns the step to follow in the recording of programs that are, or were, attached. That is their live
/// step while new ones come. Otherwise the disk may have a later one, which counts once all its buffers are
/// there.
std::uint64_t step_to_follow(const Series& series, bool has_new_live_step, std::uint64_t shown) {
    const Series::LiveStep& live = *series.live_step();
    if (has_new_live_step) return live.step;
    if (live.age.milliseconds() < 1000) return shown;
    const auto is_whole = [&](std::uint64_t step) {
        return std::ranges::all_of(series.tracks(), [&](const Series::Track& track) {
            return !track.entries.contains(live.step) || track.entries.contains(step);
        });
    };
    const std::vector<std::uint64_t>& steps = series.steps();
    const auto found = std::ranges::find_if(steps.rbegin(), steps.rend(), is_whole);
    return found != steps.rend() ? *found : shown;
}

/// Returns the first finding of `series` that `known` lacks, or null.
const Manifest::Finding* new_finding(const Series& series, const Series& known) {
    const auto found = std::ranges::find_if(series.findings(), [&](const Manifest::Finding& each) {
        return std::ranges::count(known.findings(), each) == 0;
    });
    return found == series.findings().end() ? nullptr : &*found;
}

}  // namespace

FolderFollower::FolderFollower(std::shared_ptr<const LoadedStep> shown)
    : series_(shown->series),
      loaded_(std::move(shown)),
      request_(loaded_->request),
      state_(request_.step || loaded_->finding() || !series_->opens_at_newest() ? PlayState::still
                                                                                : PlayState::following),
      follows_once_it_grows_(!request_.step && !series_->opens_at_newest()) {
    request_.step = loaded_->step;
}

FolderFollower::ScanResult FolderFollower::scan(const std::shared_ptr<const Series>& known,
                                                const std::shared_ptr<const LoadedStep>& shown,
                                                StepRequest request, PlayState state, bool lists_again) {
    ScanResult result{known};
    try {
        const Stopwatch listing;
        auto series =
            lists_again && !known->is_current() ? std::make_shared<const Series>(known->rescanned()) : known;
        result.listing_ms = lists_again ? listing.milliseconds() : -1;
        if (RunningPrograms* programs = request.programs.get()) {
            if (lists_again) programs->attach(*series);
            series = Series::with_live_step(
                series, state == PlayState::following ? programs->wait_for_step_after(known->live_step(), 50)
                                                      : known->live_step());
            // The step before would have to come from the disk, which is too slow while steps arrive.
            const RunningPrograms::Status status = programs->status();
            request.with_step_before =
                state != PlayState::following || status.attached == 0 || status.is_paused;
        }
        const std::vector<std::uint64_t>& steps = series->steps();
        if (steps.empty()) return result;
        result.series = series;
        const auto next = std::ranges::upper_bound(steps, request.step.value_or(0));
        if (state == PlayState::following && series->live_step()) {
            request.step = step_to_follow(*series, series->live_step() != known->live_step(), shown->step);
        } else if (state != PlayState::still) {
            request.step = state == PlayState::playing && next != steps.end() ? *next : steps.back();
        }
        if (const Manifest::Finding* found = new_finding(*series, *known);
            state == PlayState::following && found != nullptr &&
            std::ranges::binary_search(steps, found->step)) {
            request.step = found->step;
            result.is_at_finding = true;
        }
        result.step = request.step;
        const bool is_shown = request.step == shown->step && request.drawn == shown->request.drawn &&
                              request.finding == shown->request.finding;
        // A step stays in view even if the watched program has since deleted it to make room.
        if (is_shown && (shown->is_current_in(*series) || !std::ranges::binary_search(steps, shown->step)))
            return result;
        result.loaded = std::make_shared<LoadedStep>(LoadedStep::open(series, request, shown.get()));
    } catch (const Error& error) {
        result.problem = error.summary();
    } catch (const std::bad_alloc&) {
        result.problem = "out of host memory";
    }
    return result;
}

void FolderFollower::start_scan_if_due() {
    constexpr double listing_interval_ms = 150;
    const double now = clock_.milliseconds();
    if (scanning_.valid() || (!std::exchange(has_new_request_, false) && now < next_scan_ms_)) return;
    // Each deadline follows from the one before, so that the rate does not depend on when frames happen to
    // fall.
    const double interval = state_ == PlayState::playing ? 1000 / steps_per_second_ : listing_interval_ms;
    next_scan_ms_ = std::clamp(next_scan_ms_, now - (interval / 2), now) + interval;
    if (series_->share_indexed() < 1 && state_ != PlayState::playing)
        next_scan_ms_ = now;  // indexing goes on at once
    // A scan for a live step waits for the program itself, and listing must take only a small share of its
    // time.
    const bool is_live =
        state_ == PlayState::following && programs() != nullptr && programs()->status().attached > 0;
    if (is_live) next_scan_ms_ = now;
    const bool lists_again = (state_ != PlayState::playing && !is_live) || now >= next_listing_ms_;
    if (lists_again) next_listing_ms_ = now + std::max(listing_interval_ms, is_live ? 20 * listing_ms_ : 0);
    scanning_ = std::async(std::launch::async, scan, series_, loaded_, request_, state_, lists_again);
}

std::shared_ptr<const LoadedStep> FolderFollower::poll() {
    start_scan_if_due();
    if (!scanning_.valid() || scanning_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        return nullptr;
    const ScanResult result = scanning_.get();
    const bool has_grown =
        series_->share_indexed() == 1 && result.series->steps().size() > series_->steps().size();
    if (has_grown && follows_once_it_grows_) set_state(PlayState::following);
    series_ = result.series;
    problem_ = result.problem;
    if (result.listing_ms >= 0) listing_ms_ = result.listing_ms;
    const std::uint64_t step_before = loaded_->step;
    if (result.loaded) loaded_ = result.loaded;
    if (!has_new_request_ && result.step) {
        request_.step = result.step;
        if (state_ == PlayState::playing && result.step == series_->steps().back() &&
            series_->share_indexed() == 1)
            state_ = PlayState::following;
        // After a pause at a finding, following goes on from that step.
        const bool has_reached_finding =
            result.loaded && result.loaded->finding() && result.loaded->step != step_before;
        if (result.is_at_finding || has_reached_finding) state_ = PlayState::still;
    }
    if (state_ != PlayState::still) start_scan_if_due();  // the next step is read while this one is shown
    return result.loaded;
}

void FolderFollower::go_to(std::uint64_t step) {
    request_.step = step;
    set_state(PlayState::still);
}

void FolderFollower::go_to(const Manifest::Finding& finding) {
    request_.finding = finding;
    go_to(finding.step);
}

void FolderFollower::move(int steps) {
    const auto last = std::ssize(series_->steps()) - 1;
    go_to(series_->steps()[static_cast<std::size_t>(
        std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(place()) + steps, 0, last))]);
}

void FolderFollower::draw(std::vector<std::string> buffers) {
    // --position names columns of the buffers that were drawn at first, which another buffer need not have.
    const auto was_drawn = [&](const std::string& name) {
        return std::ranges::count(request_.drawn, name) > 0;
    };
    if (!std::ranges::all_of(buffers, was_drawn)) request_.position.reset();
    request_.drawn = std::move(buffers);
    request_.finding.reset();
    has_new_request_ = true;
}

void FolderFollower::set_state(PlayState state) {
    if (state == PlayState::playing && place() + 1 == series_->steps().size())
        request_.step = series_->steps().front();
    state_ = state;
    follows_once_it_grows_ = false;
    has_new_request_ = true;
}

std::size_t FolderFollower::place() const {
    const std::vector<std::uint64_t>& steps = series_->steps();
    return std::min(
        static_cast<std::size_t>(std::ranges::lower_bound(steps, request_.step.value_or(0)) - steps.begin()),
        steps.size() - 1);
}

}  // namespace mote
