#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <set>

#include <mote/watch/internal_thread.hpp>
#include <mote/watch/publisher.hpp>

namespace mote::watching {

Publisher::Publisher(Descriptor viewer)
    : viewer_(std::move(viewer)), waker_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!waker_) throw Error("show arrays", std::strerror(errno));
    thread_ = start_internal_thread([this] { serve(); });
}

Publisher::~Publisher() {
    shutdown(viewer_.number(), SHUT_RDWR);  // the thread takes that as the viewer's end
    thread_.join();
}

Publisher::Prepared Publisher::prepare(const NamedArray& array) {
    const Call& call = array.call;
    const void* data = call.what.data;
    const MemoryLocation location = call.is_on_host || call.is_empty() ? MemoryLocation{} : location_of(data);
    if (location.follows_a_stream() && is_being_captured(call.stream))
        throw InputError(fmt::format("show '{}'", array.name),
                         "its stream is being captured; show it after the graph's launch");
    if (location.is_shared_with_gpu) wait_for_stream(call.stream);
    const auto layout = std::make_shared<const Layout>(call.layout());
    const StridedArray source = call.array_at(data, *layout);
    if (location.device == MemoryLocation::host && !call.is_on_host && source.count > 0)
        require_readable(data);

    std::unique_lock lock(mutex_);
    Buffer& buffer = buffers_[array.name];
    if (!buffer.checker || buffer.device != location.device) {
        buffer.checker = make_checker(*layout, location.device, gpus_);
        buffer.device = location.device;
        buffer.copies.clear();
    }
    lock.unlock();
    // The host stays at most one update ahead of the GPU, or the picture would lag by all that is queued. The
    // program's work for this update is queued already, so the GPU does not fall idle.
    buffer.checker->wait();
    const bool must_be_awaited =
        call.options.blocking || location.host_can_write || !buffer.checker->may_outlast_the_call();
    return {&buffer,
            {array.name, layout, {.count = source.bytes() / layout->stride}},
            source,
            call.stream,
            must_be_awaited};
}

std::shared_ptr<Copy> Publisher::free_copy(Buffer& buffer, std::size_t bytes) {
    const bool has_grown =
        std::ranges::any_of(buffer.copies, [&](const auto& copy) { return copy->capacity < bytes; });
    std::erase_if(buffer.copies, [&](const std::shared_ptr<Copy>& copy) {
        return copy->capacity < bytes || copy->capacity > (4 * bytes) + (1 << 20);
    });
    for (const std::shared_ptr<Copy>& copy : buffer.copies) {
        if (!copy->is_queued) return copy;
    }
    const std::size_t capacity = capacity_for(bytes, has_grown);
    const std::shared_ptr<Copy> copy = buffer.checker->make_shared_copy(capacity);
    if (!copy)
        throw AllocationError(fmt::format("copy {} for the viewer", detail::format_bytes(bytes)),
                              "too little memory is free");
    copy->capacity = capacity;
    return buffer.copies.emplace_back(copy);
}

void Publisher::keep_only(const message::Sets& sets) {
    std::set<std::string> names;
    for (const message::Sets::Set& set : sets.sets) {
        names.insert(set.name);
        for (const std::string& field : set.fields) names.insert(set.name + '/' + field);
    }
    std::erase_if(buffers_, [&](const auto& entry) { return !names.contains(entry.first); });
}

std::uint64_t Publisher::update(std::span<const NamedArray> arrays, std::optional<message::Sets> sets) {
    std::vector<Prepared> all;
    for (const NamedArray& array : arrays) all.push_back(prepare(array));

    // The lock keeps the thread from sending some arrays of this update with others of the one before.
    std::unique_lock lock(mutex_);
    for (Prepared& each : all) each.snapshot.copy = free_copy(*each.buffer, each.source.bytes());
    for (const Prepared& each : all) {
        if (each.source.count > 0) each.snapshot.copy->take(each.source, each.stream);
        each.buffer->unsent = each.snapshot;
    }
    for (const Prepared& each : all) {
        if (each.must_be_awaited) each.buffer->checker->wait();
    }
    if (sets) {
        keep_only(*sets);
        unsent_sets_ = std::move(sets);
    }
    const std::uint64_t number = ++updates_;
    lock.unlock();
    if (is_asked_) eventfd_write(waker_.number(), 1);
    return number;
}

bool Publisher::handle_message(const message::Any& order) {
    if (const auto* hello = std::get_if<message::Hello>(&order)) lender_.set_viewers_gpus(hello->gpus);
    if (const auto* next = std::get_if<message::Next>(&order)) {
        lender_.take_back(next->released);
        is_asked_ = true;
    }
    return !std::holds_alternative<message::UseHost>(order) || !lender_.use_host() ||
           lender_.send(viewer_, outgoing_.buffers, outgoing_.about);
}

bool Publisher::send_when_ready() {
    if (!awaits_copies_) {
        const std::scoped_lock lock(mutex_);
        if (!is_asked_ || updates_ == outgoing_.about.step) return true;
        outgoing_ = {{updates_}, std::exchange(unsent_sets_, std::nullopt), {}};
        for (auto& [name, buffer] : buffers_) {
            if (auto snapshot = std::exchange(buffer.unsent, std::nullopt))
                outgoing_.buffers.emplace_back(std::move(*snapshot)).copy->is_queued = true;
        }
        is_asked_ = false;
    }
    awaits_copies_ =
        !std::ranges::all_of(outgoing_.buffers, [](const Snapshot& each) { return each.copy->is_ready(); });
    return awaits_copies_ || ((!outgoing_.sets || send_message(viewer_, *outgoing_.sets)) &&
                              lender_.send(viewer_, outgoing_.buffers, outgoing_.about));
}

void Publisher::serve() try {
    for (bool goes_on = true; goes_on;) {
        std::array<pollfd, 2> sources{{{viewer_.number(), POLLIN}, {waker_.number(), POLLIN}}};
        const timespec short_while{.tv_nsec = 50'000};
        ppoll(sources.data(), sources.size(), awaits_copies_ ? &short_while : nullptr, nullptr);
        eventfd_t wakes = 0;
        if (sources[1].revents != 0) eventfd_read(waker_.number(), &wakes);
        if (sources[0].revents != 0) {
            const std::optional<Received> received = receive_message(viewer_);
            goes_on = received && handle_message(received->message);
        }
        goes_on = goes_on && send_when_ready();
    }
    shutdown(viewer_.number(), SHUT_RDWR);
} catch (const std::exception& error) {
    send_message(viewer_, message::Status{.problem = error.what(), .is_refused = true});
}

}  // namespace mote::watching
