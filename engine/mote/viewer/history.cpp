#include <fmt/core.h>

#include <mote/core/detail/trace.hpp>
#include <mote/viewer/history.hpp>

namespace mote {
namespace {

constexpr auto snapshot_interval = std::chrono::milliseconds(250);
constexpr int longest_gap = 16;  // in intervals, so that no seek runs for more than about four seconds
constexpr std::size_t max_snapshots = 1000;

bool are_same(const Parameters& a, const Parameters& b) {
    return std::ranges::equal(a.list(), b.list(), {}, &Parameter::value, &Parameter::value);
}

}  // namespace

void History::set_budget(std::size_t bytes) {
    budget_ = bytes;
    clear();
}

void History::clear() {
    problem_.clear();
    snapshots_.clear();
    inputs_.clear();
}

void History::end_at(std::uint64_t step) {
    last_step_ = step;
    while (!snapshots_.empty() && snapshots_.back().step > step) snapshots_.pop_back();
    while (inputs_.size() > 1 && inputs_.back().from_step >= step) inputs_.pop_back();
}

void History::record(const MappedState& mapped, const Parameters& parameters, const MouseForce& mouse_force) {
    if (budget_ == 0 || !problem_.empty()) return;
    end_at(mapped.source.step_number());
    const bool on_gpu = mapped.source.memory().uses_cuda();
    if (!snapshots_.empty() && snapshots_.back().step == mapped.source.step_number()) {
        snapshots_.back().on_gpu = on_gpu;
    } else if (snapshots_.empty() || snapshots_.back().on_gpu != on_gpu || Clock::now() >= next_snapshot_) {
        try {
            take_snapshot(mapped);
        } catch (const AllocationError& error) {
            clear();
            problem_ = error.cause();
            return;
        }
    }
    if (inputs_.empty() || !are_same(*inputs_.back().parameters, parameters)) {
        inputs_.push_back(
            {mapped.source.step_number(), std::make_shared<Parameters>(parameters), mouse_force});
    } else if (mouse_force.tool != Tool::none || inputs_.back().mouse_force.tool != Tool::none) {
        inputs_.push_back({mapped.source.step_number(), inputs_.back().parameters, mouse_force});
    }
    while (inputs_.size() > 1 && inputs_[1].from_step <= first_step()) inputs_.pop_front();
}

void History::take_snapshot(const MappedState& mapped) {
    std::size_t size = 0;
    for (const std::size_t number : mapped.state_buffers())
        size += mapped.source.buffers()[number].buffer->size_bytes();
    if (size > budget_) {
        throw AllocationError("keep a history",
                              fmt::format("a snapshot takes {}, and the budget is {}; --history sets it",
                                          detail::format_bytes(size), detail::format_bytes(budget_)));
    }
    const Memory memory = scratch_memory(mapped.source.memory());
    Buffer<std::byte> bytes;
    if (snapshots_.size() >= std::min(budget_ / std::max<std::size_t>(size, 1), max_snapshots))
        bytes = thin_out();
    if (bytes.empty() || bytes.memory() != memory) {
        bytes = {};
        bytes = Buffer<std::byte>(size, memory, uninitialized);
    }
    const detail::Traced traced("(the debugger's history takes a snapshot)");
    std::byte* to = bytes.view().data();
    for (const std::size_t number : mapped.state_buffers()) {
        const AnyBuffer& buffer = *mapped.source.buffers()[number].buffer;
        mapped.copy(to, mapped.address(buffer), buffer.size_bytes(), memory.uses_cuda());
        to += buffer.size_bytes();
    }
    snapshots_.push_back({mapped.source.step_number(), memory.uses_cuda(), 1, std::move(bytes)});
    next_snapshot_ = Clock::now() + snapshot_interval;
}

/// Drops the snapshot whose loss leaves the smallest gap for its age, or else the oldest. Returns its memory.
Buffer<std::byte> History::thin_out() {
    std::size_t victim = 0;
    double min_harm = INFINITY;
    int age = 0;
    for (std::size_t i = snapshots_.size() - 1; i > 0; --i) {
        age += snapshots_[i].intervals;
        const int gap = snapshots_[i - 1].intervals + snapshots_[i].intervals;
        const double harm = static_cast<double>(gap) / age;
        if (gap > longest_gap || snapshots_[i - 1].on_gpu != snapshots_[i].on_gpu || harm >= min_harm)
            continue;
        min_harm = harm;
        victim = i;
    }
    if (victim > 0) snapshots_[victim - 1].intervals += snapshots_[victim].intervals;
    Buffer<std::byte> bytes = std::move(snapshots_[victim].bytes);
    snapshots_.erase(snapshots_.begin() + static_cast<std::ptrdiff_t>(victim));
    return bytes;
}

void History::require_step(std::uint64_t step) const {
    if (is_empty()) {
        const std::string why = budget_ == 0 ? "--history is 0" : "nothing has been recorded yet";
        throw InputError("go back", problem_.empty() ? why : "history is off, because " + problem_);
    }
    if (step < first_step() || step > last_step())
        throw InputError(fmt::format("go to step {}", step),
                         fmt::format("history runs from {} to {}", first_step(), last_step()));
}

const History::Snapshot& History::snapshot_for(std::uint64_t step, bool on_gpu) const {
    auto found = std::ranges::upper_bound(snapshots_, step, {}, &Snapshot::step) - 1;
    if (found->step == step && found != snapshots_.begin() && (found - 1)->on_gpu == on_gpu) --found;
    return *found;
}

const History::Inputs& History::inputs_at(std::uint64_t step) const {
    const auto after = std::ranges::upper_bound(inputs_, step, {}, &Inputs::from_step);
    return after == inputs_.begin() ? *after : *(after - 1);
}

void History::restore(const Snapshot& snapshot, const MappedState& mapped) {
    const std::byte* from = snapshot.bytes.view().data();
    for (const std::size_t number : mapped.state_buffers()) {
        const AnyBuffer& buffer = *mapped.source.buffers()[number].buffer;
        const bool uses_cuda = buffer.memory().uses_cuda() || snapshot.bytes.memory().uses_cuda();
        for (const Side side : {Side::read, Side::write})
            mapped.copy(mapped.address(buffer, side), from, buffer.size_bytes(), uses_cuda);
        from += buffer.size_bytes();
    }
}

}  // namespace mote
