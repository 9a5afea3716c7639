#include <algorithm>
#include <utility>

#include <mote/sources/folder_follower.hpp>

namespace mote {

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
        const auto series =
            lists_again && !known->is_current() ? std::make_shared<const Series>(known->rescanned()) : known;
        const std::vector<std::uint64_t>& steps = series->steps();
        if (steps.empty()) return result;
        result.series = series;
        const auto next = std::ranges::upper_bound(steps, request.step.value_or(0));
        if (state != PlayState::still)
            request.step = state == PlayState::playing && next != steps.end() ? *next : steps.back();
        if (state == PlayState::following && series->findings().size() > known->findings().size()) {
            request.step = series->findings()[known->findings().size()].step;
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
    const bool lists_again = state_ != PlayState::playing || now >= next_listing_ms_;
    if (lists_again) next_listing_ms_ = now + listing_interval_ms;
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
    if (result.loaded) loaded_ = result.loaded;
    if (!has_new_request_ && result.step) {
        request_.step = result.step;
        if (state_ == PlayState::playing && result.step == series_->steps().back() &&
            series_->share_indexed() == 1)
            state_ = PlayState::following;
        if (result.is_at_finding || (result.loaded && result.loaded->finding())) state_ = PlayState::still;
    }
    if (state_ == PlayState::playing) start_scan_if_due();  // the next step is read while this one is shown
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
