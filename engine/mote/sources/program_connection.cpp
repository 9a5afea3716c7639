#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include <mote/inspect/layout_text.hpp>
#include <mote/memory/detail/transfer.hpp>
#include <mote/sources/program_connection.hpp>

namespace mote {
namespace {

class MappedRows final : public SharedRows {
public:
    MappedRows(std::shared_ptr<watching::SharedMemory> memory, std::size_t bytes)
        : memory_(std::move(memory)), bytes_(bytes) {
        if (!memory_->gpu.empty()) on_gpu = memory_->data;
        device = memory_->device;
    }

    [[nodiscard]] const std::byte* on_host() const override {
        if (on_gpu == nullptr) return memory_->data;
        const std::scoped_lock lock(mutex_);
        if (download_.capacity() < bytes_) {
            GrowingBytes whole;
            whole.reserve(bytes_);
            detail::transfer(whole.data(), on_gpu, bytes_, true, {}, {});
            download_ = std::move(whole);
        }
        return download_.data();
    }

private:
    std::shared_ptr<watching::SharedMemory> memory_;
    std::size_t bytes_;
    mutable std::mutex mutex_;
    mutable GrowingBytes download_;
};

bool is_consistent(const watching::message::Buffer& about) {
    const Layout& layout = about.layout;
    const auto is_inside = [&](const Field& field) {
        return field.type <= Scalar::bf16 && field.offset < layout.stride &&
               detail::size_of(field.type) <= layout.stride - field.offset;
    };
    std::size_t cells = 1;
    for (const std::size_t length : about.shape) cells *= length;
    return !layout.fields.empty() && layout.fields.size() <= max_fields &&
           std::ranges::all_of(layout.fields, is_inside) &&
           about.count <= about.memory_bytes / layout.stride && (about.shape.empty() || cells == about.count);
}

}  // namespace

ProgramConnection::ProgramConnection(std::filesystem::path folder, watching::Descriptor socket,
                                     std::vector<std::string> gpus)
    : folder_(std::move(folder)), socket_(std::move(socket)) {
    send(watching::message::Hello{.gpus = std::move(gpus)});
}

void ProgramConnection::send(const watching::message::Any& message) const {
    watching::send_message(socket_, message);  // if the program has gone, the next `receive_message` says so
}

void ProgramConnection::ask(watching::message::Next request) {
    constexpr int most_steps_held = 4;
    std::map<std::string, int> held;
    for (const auto& [id, each] : mapped_) {
        if (!each.user.expired() && ++held[each.buffer] > most_steps_held && !request.pauses) return;
    }
    for (auto& [id, each] : mapped_) {
        if (each.user.expired() && std::exchange(each.is_borrowed, false)) request.released.push_back(id);
    }
    // Memory that has not come again for a while has probably been outgrown.
    std::erase_if(mapped_, [&](const auto& entry) {
        return !entry.second.is_borrowed && entry.second.last_use + 16 < steps_;
    });
    send(request);
    is_asked = true;
    if (request.resumes) status.is_paused = false;
}

void ProgramConnection::add_buffer(const watching::message::Buffer& about, watching::Descriptor descriptor) {
    if (!descriptor || !is_consistent(about)) throw Error("read its step", "a buffer is described wrongly");
    if (!mapped_.contains(about.memory_id)) {
        const watching::SharedMemory offered{.bytes = about.memory_bytes,
                                             .id = about.memory_id,
                                             .gpu = about.gpu,
                                             .descriptor = std::move(descriptor)};
        try {
            const auto memory = about.gpu.empty() ? watching::map_shared_host_memory(offered)
                                                  : watching::map_shared_gpu_memory(offered);
            mapped_[about.memory_id] = {memory, about.name};
        } catch (const Error&) {
            if (about.gpu.empty()) throw;
            has_import_failed_ = true;
            return;
        }
    }
    MappedMemory& mapped = mapped_.at(about.memory_id);
    if (mapped.memory->bytes != about.memory_bytes)
        throw Error("read its step", "its memory has changed its size");
    const auto rows = std::make_shared<const MappedRows>(mapped.memory, about.count * about.layout.stride);
    mapped = {mapped.memory, about.name, rows, true, steps_};
    static std::atomic<std::uint64_t> tables;
    incoming_.push_back(
        {folder_, about.name, about.step, fmt::format("live/{}", ++tables),
         std::make_shared<const Table>(
             Table{.layout = about.layout, .count = about.count, .shape = about.shape, .shared = rows})});
}

std::optional<ProgramConnection::WholeStep> ProgramConnection::take(watching::Received received) {
    namespace message = watching::message;
    if (const auto* buffer = std::get_if<message::Buffer>(&received.message))
        add_buffer(*buffer, std::move(received.attached));
    if (const auto* news = std::get_if<message::Status>(&received.message)) status = *news;
    const auto* step = std::get_if<message::Step>(&received.message);
    if (step == nullptr) return std::nullopt;
    WholeStep whole{*step, std::exchange(incoming_, {})};
    if (std::exchange(has_import_failed_, false)) {
        for (auto& [id, each] : mapped_) each.is_borrowed = each.is_borrowed && each.last_use != steps_;
        send(message::UseHost{});
        return std::nullopt;
    }
    ++steps_;
    is_asked = is_asked && step->is_addition;
    return whole;
}

}  // namespace mote
