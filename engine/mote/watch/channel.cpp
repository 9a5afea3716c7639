// The part of a Channel that handles a call. The results of its checks are handled in channel_results.cpp.
#include <fmt/format.h>

#include <mote/inspect/filter.hpp>
#include <mote/memory/detail/transfer.hpp>
#include <mote/watch/channel.hpp>

namespace mote::watching {

void Channel::take(const Call& call, Label label) {
    guarded([&] {
        if (call.mistake != nullptr) throw InputError("use its arguments", call.mistake);
        if (static_cast<std::int64_t>(label.step) < 0) throw InputError("record it", "its step is negative");
        then_ = call.options.then;
        caller_ = call.caller;
        const AnyBuffer* buffer = call.what.buffer;
        if (buffer == nullptr || buffer->empty()) {
            take_step(call, call.what.data, std::move(label));
        } else {
            // This maps the buffer if it is a VBO.
            detail::Access access(*detail::storage_of(*buffer, Side::read), call.stream, caller_);
            take_step(call, access.data(), std::move(label));
            access.finish();
        }
        collect();
    });
}

std::optional<Report> Channel::take_report() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(report_, std::nullopt);
}

void Channel::take_step(const Call& call, const void* data, Label label) {
    const StreamRef stream = call.stream;
    MemoryLocation location{device_, false};
    if (!call.is_empty()) location = call.is_on_host ? MemoryLocation{} : location_of(data);
    if (location.follows_a_stream() && is_being_captured(stream)) {
        shared_.log.say_once(
            "capture " + name_,
            fmt::format("'{}' is not watched while its stream is captured; watch it after the graph's launch",
                        name_));
        return;
    }
    if (location.is_shared_with_gpu) wait_for_stream(stream);
    adapt(call, location);
    StridedArray source = call.array_at(data, *layout_);
    if (device_ == MemoryLocation::host && source.count > 0 && std::exchange(readable_, data) != data)
        require_readable(data);
    label.count = source.bytes() / layout_->stride;
    label.shape = call.grid_shape();
    if (label.call % 1024 == 0) copies_->forget_refusal();

    if (shared_.link.is_attached()) wait_for_the_gpu_to_catch_up();
    if (source.even_stride() == 0 || source.element_size != layout_->stride) source = pack(source, stream);
    check(source, label, stream);
    if (shared_.link.wants(label.round)) show_to_viewer(source, label, stream);
    const std::uint64_t every = shared_.settings.every;
    const bool is_wanted = shared_.settings.wants(label.step);
    if ((is_wanted || (every != 0 && (label.call - 1) % every == 0)) && shared_.writer.takes_snapshots())
        take_snapshot(source, label, stream, call.options.keep_all || is_wanted);
    first_step_ = first_step_.value_or(label.step);
    last_ = std::move(label);

    // A pause is of use only if the program has not run on.
    const bool may_pause = break_ || (then_ == Then::pause && (active_condition() != nullptr || good_calls_));
    if (call.options.blocking || may_pause || (location.host_can_write && stream.blocking()) ||
        !checker_->may_outlast_the_call())
        checker_->wait();
}

/// Copies an array so that its elements lie side by side, because a check needs them at an even stride.
StridedArray Channel::pack(const StridedArray& source, StreamRef stream) {
    const std::shared_ptr<Copy> packed = copies_->for_packing(source.bytes());
    if (!packed) throw Error("check pitched rows or strided axes", "there is no room for a copy of them");
    packed->take(source, stream);
    return StridedArray::packed(packed->data(), layout_->stride, source.bytes() / layout_->stride);
}

/// Follows a change in the name's element type, processor or condition. Checks that are still running are
/// finished and reported first.
void Channel::adapt(const Call& call, const MemoryLocation& location) {
    const bool is_new = !checker_ || call.what.layout != type_ || call.layout_text != layout_text_ ||
                        location.device != device_ || !checker_->is_alive();
    if (is_new) {
        if (checker_) {
            finish_checks();
        } else if (shared_.good_run) {
            good_calls_ = shared_.good_run->cursor_for(name_);
            if (!good_calls_)
                shared_.log.say(fmt::format("the good run has no '{}', so it is not compared", name_));
        }
        running_.clear();  // a reset of the device may have lost some
        checker_.reset();
        copies_.reset();
        layout_ = std::make_shared<Layout>(call.layout());
        checker_ = make_checker(*layout_, location.device, shared_.gpus);
        copies_ = std::make_unique<CopyPool>(name_, checker_, shared_.budget, shared_.writer, shared_.log);
        type_ = call.what.layout;
        layout_text_ = call.layout_text;
        device_ = location.device;
        kept_ = {};
        declaration_ = shared_.writer.declare_in_log(name_, *layout_);
        summary_ = {0, layout_->fields, std::vector<FieldSummary>(layout_->fields.size())};
    }
    choose_condition(call.options, is_new);
}

void Channel::choose_condition(const WatchOptions& options, bool is_new_layout) {
    const std::shared_ptr<const ConditionList> breaks = shared_.link.breaks();
    const bool is_another = options.condition != asked_condition_;
    if (!is_new_layout && !is_another && breaks == viewers_breaks_) return;
    finish_checks();
    ++condition_number_;
    has_held_ = has_held_ && !is_another;
    asked_condition_ = options.condition;
    viewers_breaks_ = breaks;

    break_.reset();
    try {
        const std::optional<std::string_view> text = breaks ? breaks->for_name(name_) : std::nullopt;
        if (text && !text->empty()) break_.emplace(name_, *layout_, text);
    } catch (const FilterError&) {  // NOLINT(bugprone-empty-catch): it is for the names that have its fields
    }
    for (const std::optional<std::string_view> text : {options.condition, {}}) {
        try {
            condition_.emplace(name_, *layout_, text);
            return;
        } catch (const FilterError& error) {
            shared_.log.say_once(
                fmt::format("condition {} {}", name_, text.has_value()),
                fmt::format("'{}' is {}: {}", name_,
                            text ? "checked only for NaN and infinity" : "not checked", error.summary()));
        }
    }
}

const Condition* Channel::active_condition() const {
    if (break_) return &*break_;
    return condition_ && !condition_->is_none() && !has_held_ ? &*condition_ : nullptr;
}

void Channel::check(const StridedArray& source, const Label& label, StreamRef stream) {
    // Spare copies keep this name's steps when a GPU finds something under another name, before the host
    // knows. They are made at the second call, by when every name has had its share.
    const bool wants_spares = device_ != MemoryLocation::host && shared_.name_count > 1 && label.call > 1;
    copies_->allocate_recent(source.bytes(), wants_spares ? max_recent_copies : 2);
    const bool has_outgrown = copies_->has_outgrown_recent(source.bytes());
    if (has_outgrown || running_.size() == checker_->max_results()) finish_checks();
    if (has_outgrown)
        copies_->grow_recent(source.bytes(), kept_.after_saving(saved_turn_, shared_.findings.saved_round));

    const Condition* condition = active_condition();
    const CallLog::Entry* expected =
        good_calls_ && !shared_.findings.has_differed ? good_calls_->next_at(label.step) : nullptr;
    Check job{.data = source.data,
              .count = source.count,
              .element_size = source.element_size,
              .stride = source.even_stride(),
              .turn = turn_ + 1,
              .round = label.round,
              .saved_turn = saved_turn_,
              .saved_round = shared_.findings.saved_round,
              .condition = condition != nullptr ? condition_number_ : 0,
              .has_expected_checksum = expected != nullptr,
              .expected_checksum = expected != nullptr ? expected->checksum - label.shape_checksum() : 0};
    for (int i = 0; i < max_recent_copies; ++i) {
        const std::shared_ptr<Copy>& copy = copies_->recent.at(static_cast<std::size_t>(i)).copy;
        if (copy && copy->capacity >= source.bytes()) job.copies[i] = copy->data();
    }
    const std::optional<jobs::Count> filter =
        condition != nullptr ? condition->filter_for(job.data, job.stride) : std::nullopt;
    checker_->check(job, filter ? &*filter : nullptr, stream);
    ++turn_;
    told_turn_ = job.saved_turn;
    told_round_ = job.saved_round;
    running_.push_back({label, expected});
}

void Channel::take_snapshot(const StridedArray& source, const Label& label, StreamRef stream, bool keep_all) {
    std::shared_ptr<Copy> copy = copies_->for_snapshot(source.bytes());
    if (!copy && keep_all) {
        shared_.writer.wait_until([&] { return copies_->has_free_snapshot_copy(); });
        copy = copies_->for_snapshot(source.bytes());
    }
    if (!copy) {
        if (!copies_->has_snapshot_copies()) return;  // there is no memory, which the pool has reported
        if (dropped_++ == 0)
            shared_.log.say_once("slow",
                                 fmt::format("the disk is behind, so snapshots are being dropped, from step "
                                             "{} of '{}' on; MOTE_WATCH_KEEP_ALL=1 waits for it",
                                             label.step, name_));
        return;
    }
    if (source.count > 0) copy->take(source, stream);
    shared_.writer.post({name_, layout_, label, std::move(copy), shared_.settings.wants(label.step)});
    last_call_posted_ = label.call;
}

/// Keeps the host only a few milliseconds ahead of the GPU, since a viewer sees a step only when the GPU has
/// got that far. The program's own work for this step is queued already, so the GPU does not fall idle.
void Channel::wait_for_the_gpu_to_catch_up() {
    if (running_.size() < most_ahead_) return;
    const Stopwatch waited;
    collect_until([&] { return running_.size() < most_ahead_; }, 1000);
    const auto checks_in_2_ms = static_cast<std::size_t>(2 / std::max(waited.milliseconds(), 0.05));
    most_ahead_ = std::clamp<std::size_t>(checks_in_2_ms, 1, most_ahead_ + 1);
}

void Channel::release_copies_of_past_viewers() {
    const std::uint64_t departures = shared_.link.departures();
    if (std::exchange(viewers_departures_, departures) != departures && copies_)
        copies_->release_viewer_copies();
}

void Channel::show_to_viewer(const StridedArray& source, const Label& label, StreamRef stream) {
    release_copies_of_past_viewers();
    std::shared_ptr<Copy> copy = copies_->for_viewer(source.bytes());
    if (copy && source.count > 0) copy->take(source, stream);
    shared_.link.add({name_, layout_, label, std::move(copy)});
}

void Channel::flush() {
    guarded([&] {
        if (!checker_) return;
        finish_checks();
        // Save the last step even if no snapshot of it was due, because it is the one that people look for.
        const std::uint64_t every = shared_.settings.every;
        const CopyPool::Recent& newest = *std::ranges::max_element(
            copies_->recent, {}, [](const CopyPool::Recent& each) { return each.label.call; });
        if (newest.label.call == last_.call && last_.call > last_call_posted_ && every != 0 &&
            shared_.writer.takes_snapshots()) {
            shared_.writer.post({name_, layout_, newest.label, newest.copy});
            shared_.writer.wait_until([&] { return !newest.copy->is_queued; });
            if ((last_.call - 1) % every == 0 && dropped_ > 0) --dropped_;
            last_call_posted_ = last_.call;
        }
        if (dropped_ > 0)
            shared_.log.say(
                fmt::format("{} snapshots of '{}' were dropped", std::exchange(dropped_, 0), name_));
    });
}

}  // namespace mote::watching
