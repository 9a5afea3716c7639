#include <fmt/core.h>

#include <mote/watch/copy_pool.hpp>

namespace mote::watching {
namespace {

bool is_free(const std::shared_ptr<Copy>& copy) {
    return !copy->is_queued;
}

}  // namespace

CopyPool::~CopyPool() {
    try {
        for (Recent& each : recent) writer_.discard(std::move(each.copy));
        for (std::shared_ptr<Copy>& copy : for_snapshots_) writer_.discard(std::move(copy));
        writer_.discard(std::move(for_packing_));
        release_viewer_copies();
        writer_.discard(std::move(checker_));
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): this thread frees the rest
    }
}

CopyPool::Copies CopyPool::allocate(std::size_t bytes, bool outgrew, std::size_t count, std::size_t limit) {
    const std::size_t capacity = capacity_for(bytes, outgrew);
    std::atomic<std::size_t>& used = budget_.used;
    // A copy that was too small still counts against the budget until the writer thread has freed it.
    if (outgrew) writer_.wait_until([&] { return used + capacity <= limit; });
    const bool fits = (used += capacity * count) <= limit;
    const std::shared_ptr<void> share(nullptr, [&used, all = capacity * count](void*) { used -= all; });
    Copies copies = fits ? checker_->make_copies(capacity, count) : Copies();
    for (const std::shared_ptr<Copy>& copy : copies) {
        copy->capacity = capacity;
        copy->share_of_budget = share;
    }
    return copies;
}

std::shared_ptr<Copy> CopyPool::allocate_one(std::size_t bytes, bool outgrew) {
    if (bytes >= refused_bytes_) return nullptr;
    if (const Copies copies = allocate(bytes, outgrew, 1, budget_.bytes); !copies.empty())
        return copies.front();
    refused_bytes_ = bytes;
    log_.say_once(
        "memory " + name_,
        fmt::format("there is no room for another copy of '{}' ({}), so steps of it may go unsaved: {}",
                    name_, detail::format_bytes(bytes),
                    budget_.used + capacity_for(bytes, outgrew) <= budget_.bytes
                        ? "too little memory is free"
                        : fmt::format("the budget is {}, and MOTE_WATCH_MEMORY sets it",
                                      detail::format_bytes(budget_.bytes))));
    return nullptr;
}

void CopyPool::allocate_recent(std::size_t bytes, std::size_t wanted) {
    for (std::size_t i = 0; i < wanted; ++i) {
        std::shared_ptr<Copy>& copy = recent.at(i).copy;
        if (!copy && i < 2) copy = allocate_one(bytes, false);
        if (copy || i < 2 || has_asked_for_spares_) continue;
        if (const Copies spare = allocate(bytes, false, 1, i == 2 ? budget_.bytes : budget_.bytes / 2);
            !spare.empty())
            copy = spare.front();
    }
    has_asked_for_spares_ = has_asked_for_spares_ || wanted > 2;
}

bool CopyPool::has_outgrown_recent(std::size_t bytes) const {
    return std::ranges::any_of(recent,
                               [&](const Recent& each) { return each.copy && each.copy->capacity < bytes; });
}

void CopyPool::grow_recent(std::size_t bytes, unsigned kept) {
    Recent* oldest = nullptr;
    for (std::size_t i = 0; i < recent.size(); ++i) {
        Recent& each = recent.at(i);
        if (each.copy && each.copy->capacity < bytes && ((kept >> i) & 1) == 0 &&
            (oldest == nullptr || each.label.call < oldest->label.call))
            oldest = &each;
    }
    if (oldest == nullptr) return;
    writer_.discard(std::exchange(*oldest, {}).copy);
    oldest->copy = allocate_one(bytes, true);
}

std::shared_ptr<Copy> CopyPool::for_packing(std::size_t bytes) {
    const bool outgrew = for_packing_ && for_packing_->capacity < bytes;
    if (outgrew) writer_.discard(std::exchange(for_packing_, nullptr));
    if (!for_packing_) for_packing_ = allocate_one(bytes, outgrew);
    return for_packing_;
}

std::shared_ptr<Copy> CopyPool::find_free(Copies& copies, std::size_t bytes, bool& outgrew) {
    for (auto found = std::ranges::find_if(copies, is_free); found != copies.end();
         found = std::ranges::find_if(copies, is_free)) {
        if ((*found)->capacity >= bytes) return *found;
        writer_.discard(std::move(*found));
        copies.erase(found);
        outgrew = true;
    }
    return nullptr;
}

std::shared_ptr<Copy> CopyPool::for_snapshot(std::size_t bytes) {
    bool outgrew = false;
    if (std::shared_ptr<Copy> copy = find_free(for_snapshots_, bytes, outgrew)) return copy;
    // A small buffer may have many copies, which absorbs variations in the disk's speed. Their number doubles
    // each time, so that there are few allocations.
    const std::size_t room = std::min<std::size_t>(budget_.bytes / 32, 64 << 20);
    const std::size_t most = std::clamp<std::size_t>(room / (bytes + 1), 1, 256);
    const std::size_t present = for_snapshots_.size();
    if (present >= most || bytes >= refused_bytes_) return nullptr;
    Copies more =
        present > 1 ? allocate(bytes, outgrew, std::min(present, most - present), budget_.bytes) : Copies();
    if (more.empty()) more = {allocate_one(bytes, outgrew)};
    if (more.front()) for_snapshots_.insert(for_snapshots_.end(), more.begin(), more.end());
    return more.front();
}

bool CopyPool::has_free_snapshot_copy() const {
    return std::ranges::any_of(for_snapshots_, is_free);
}

std::shared_ptr<Copy> CopyPool::for_viewer(std::size_t bytes) {
    constexpr std::size_t most = 8;
    bool outgrew = false;
    if (std::shared_ptr<Copy> copy = find_free(for_viewer_, bytes, outgrew)) return copy;
    const std::size_t capacity = capacity_for(bytes, outgrew);
    std::shared_ptr<Copy> copy = for_viewer_.size() < most ? checker_->make_shared_copy(capacity) : nullptr;
    if (copy) for_viewer_.emplace_back(copy)->capacity = capacity;
    return copy;
}

void CopyPool::release_viewer_copies() {
    for (std::shared_ptr<Copy>& copy : std::exchange(for_viewer_, {})) writer_.discard(std::move(copy));
}

}  // namespace mote::watching
