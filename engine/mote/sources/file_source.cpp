#include <fmt/core.h>

#include <algorithm>

#include <mote/cuda/device.hpp>
#include <mote/io/quantities.hpp>
#include <mote/memory/buffer.hpp>
#include <mote/memory/detail/storage.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/sources/point_sets.hpp>

namespace mote {
namespace {

/// A buffer over a table's own bytes, which can move to the GPU like any other. The table of the step before,
/// if there is one, is its write side.
class TableBuffer final : public AnyBuffer {
public:
    /// With `is_on_gpu`, the buffer is the GPU memory that a running program shares.
    TableBuffer(const LoadedBuffer& loaded, bool is_on_gpu, bool has_write_side)
        : AnyBuffer(loaded.now.table->layout.stride,
                    sides_of(loaded.now.table, has_write_side ? loaded.before.table : nullptr, is_on_gpu)) {}

private:
    struct Borrowed final : detail::Storage {
        Borrowed(std::shared_ptr<const Table> owner, const std::byte* first)
            : table(std::move(owner)), rows(first) {}
        // No source writes to a buffer of data.
        [[nodiscard]] std::byte* address() const noexcept override { return const_cast<std::byte*>(rows); }
        std::shared_ptr<const Table> table;
        const std::byte* rows;
    };

    static detail::Sides sides_of(const std::shared_ptr<const Table>& now,
                                  const std::shared_ptr<const Table>& before, bool is_on_gpu) {
        const auto read = std::make_shared<Borrowed>(now, is_on_gpu ? now->shared->on_gpu : now->data());
        std::shared_ptr<detail::Storage> write = read;
        if (before && is_on_gpu) {
            const Span<const std::byte> rows(before->data(), before->count * before->layout.stride);
            write = detail::storage_of(Buffer<std::byte>(rows, device_memory()), Side::read);
        } else if (before) {
            write = std::make_shared<Borrowed>(before, before->data());
        }
        return {read, write, is_on_gpu ? device_memory() : host_memory(), now->count};
    }
};

NamedBuffer describe_buffer(const LoadedBuffer& loaded, AnyBuffer& storage, bool has_steps) {
    const LoadedTable& now = loaded.now;
    const LoadedTable& before = loaded.before;
    const Elements rows = loaded.elements_at(nullptr);
    NamedBuffer named{loaded.name, rows.layout,  &storage, Role::data,   "",
                      rows.shape,  rows.aliases, {},       rows.is_named};
    named.categories = rows.categories;
    if (loaded.folder && has_steps) named.steps = SideSteps{before.table ? before.step : now.step, now.step};
    if (before.table)
        named.help =
            fmt::format("The read side is step {}, and the write side step {}.", now.step, before.step);
    return named;
}

}  // namespace

FileSource::FileSource(std::shared_ptr<const LoadedStep> loaded, const Memory& memory, Use use)
    : Source(memory), use_(use) {
    show(std::move(loaded));
}

void FileSource::show(std::shared_ptr<const LoadedStep> loaded) {
    // The new tables are built beside the old ones, which stay if there is no room.
    std::vector<std::shared_ptr<AnyBuffer>> tables;
    std::vector<NamedBuffer> named;
    bool has_previous = false;
    for (const LoadedBuffer& buffer : loaded->buffers) {
        const std::size_t i = tables.size();
        const bool is_unchanged = i < tables_.size() && loaded_->buffers[i].now.table == buffer.now.table &&
                                  loaded_->buffers[i].before.table == buffer.before.table;
        AnyBuffer& table = *tables.emplace_back(
            is_unchanged ? tables_[i]
                         : std::make_shared<TableBuffer>(buffer, stays_on_gpu(buffer), use_ == Use::values));
        if (!is_unchanged && use_ == Use::values) table.move_to(scratch_memory(memory()));
        named.emplace_back(describe_buffer(buffer, table, loaded->has_steps())).is_stale =
            !loaded->is_up_to_date(buffer);
        has_previous = has_previous || buffer.before.table != nullptr;
    }
    set_contents(std::move(named), loaded->sets);
    set_step(loaded->step, has_previous);
    tables_ = std::move(tables);
    loaded_ = std::move(loaded);
}

bool FileSource::stays_on_gpu(const LoadedBuffer& buffer) {
    const SharedRows* shared = buffer.table().shared.get();
    if (shared == nullptr || shared->on_gpu == nullptr) return false;
    if (use_ == Use::description) return true;
    if (memory().uses_cuda() && !device_) device_ = current_device().index;
    return memory().uses_cuda() && device_ == shared->device;
}

FileSource::Origin FileSource::origin() const {
    Origin all = Origin::files;
    for (std::size_t i = 0; i < tables_.size(); ++i) {
        const LoadedBuffer& buffer = loaded_->buffers[i];
        const SharedRows* shared = buffer.table().shared.get();
        if (shared == nullptr || buffer.now.step != loaded_->step) continue;
        const bool is_on_gpu = shared->on_gpu != nullptr && address_of(*tables_[i]) == shared->on_gpu;
        all = std::max(all, is_on_gpu ? Origin::gpu : Origin::host);
    }
    return all;
}

void FileSource::use_listing(std::shared_ptr<const Series> series) {
    LoadedStep listed = *loaded_;
    listed.series = std::move(series);
    loaded_ = std::make_shared<const LoadedStep>(std::move(listed));
}

std::string FileSource::title() const {
    const Table& table = loaded_->buffers.front().table();
    const std::string name =
        loaded_->series ? buffers().front().name : std::filesystem::path(table.name).filename().string();
    const std::string step = loaded_->has_steps() ? fmt::format(", step {}", step_number()) : "";
    if (point_sets().size() < 2) return fmt::format("{}, {} rows{}", name, format_count(table.count), step);
    return fmt::format("{} and {} more, {} rows{}", name, point_sets().size() - 1,
                       format_count(point_count()), step);
}

void FileSource::visit_sample_of_steps(const std::function<void(const Source&)>& visit) const {
    const std::vector<std::uint64_t> steps = loaded_->steps();
    if (steps.size() < 2) return;
    constexpr std::size_t bytes_to_read = std::size_t{256} << 20;
    std::size_t wanted = 3;
    for (std::size_t i = 0; i < wanted; ++i) {
        try {
            const auto other =
                std::make_shared<const LoadedStep>(loaded_->at(steps[i * (steps.size() - 1) / (wanted - 1)]));
            if (i == 0) {  // the first step's size decides how many are read
                std::size_t bytes = 1;
                for (const LoadedBuffer& buffer : other->buffers)
                    bytes += buffer.table().count * buffer.table().layout.stride;
                wanted = std::min(std::clamp<std::size_t>(bytes_to_read / bytes, 3, 64), steps.size());
            }
            visit(FileSource(other, host_memory()));
        } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it is reported if that step is chosen
        }
    }
}

std::vector<std::size_t> FileSource::buffers_beside(std::size_t buffer) const {
    if (set_of(buffer)) return Source::buffers_beside(buffer);
    std::vector<std::size_t> beside;
    for (std::size_t other = 0; other < buffers().size(); ++other) {
        if (are_of_one_grid(loaded_->buffers.at(buffer), loaded_->buffers[other])) beside.push_back(other);
    }
    return beside;
}

const char* origin_name(const Source& source) {
    const auto* files = dynamic_cast<const FileSource*>(&source);
    return std::array{"files", "host", "gpu"}.at(files != nullptr ? static_cast<std::size_t>(files->origin())
                                                                  : 0);
}

}  // namespace mote
