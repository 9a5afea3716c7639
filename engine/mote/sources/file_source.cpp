#include <fmt/core.h>

#include <algorithm>

#include <mote/io/quantities.hpp>
#include <mote/memory/detail/storage.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/sources/point_sets.hpp>

namespace mote {
namespace {

/// A buffer over a table's own bytes, which can move to the GPU like any other. The table of the step before,
/// if there is one, is its write side.
class TableBuffer final : public AnyBuffer {
public:
    explicit TableBuffer(const LoadedBuffer& loaded)
        : AnyBuffer(loaded.now.table->layout.stride, sides_of(loaded)) {}

private:
    struct Borrowed final : detail::Storage {
        explicit Borrowed(std::shared_ptr<const Table> owner) : table(std::move(owner)) {}
        [[nodiscard]] std::byte* address() const noexcept override { return table->bytes.data(); }
        std::shared_ptr<const Table> table;
    };

    static detail::Sides sides_of(const LoadedBuffer& loaded) {
        const auto now = std::make_shared<Borrowed>(loaded.now.table);
        return {now, loaded.before.table ? std::make_shared<Borrowed>(loaded.before.table) : now,
                host_memory(), loaded.now.table->count};
    }
};

NamedBuffer describe_buffer(const LoadedBuffer& loaded, AnyBuffer& storage, bool has_steps) {
    const LoadedTable& now = loaded.now;
    const LoadedTable& before = loaded.before;
    const Elements rows = loaded.elements();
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

FileSource::FileSource(std::shared_ptr<const LoadedStep> loaded, const Memory& memory) : Source(memory) {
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
        AnyBuffer& table =
            *tables.emplace_back(is_unchanged ? tables_[i] : std::make_shared<TableBuffer>(buffer));
        if (!is_unchanged) table.move_to(scratch_memory(memory()));
        named.emplace_back(describe_buffer(buffer, table, loaded->has_steps())).is_stale =
            !loaded->is_up_to_date(buffer);
        has_previous = has_previous || buffer.before.table != nullptr;
    }
    set_contents(std::move(named), loaded->sets);
    set_step(loaded->step, has_previous);
    tables_ = std::move(tables);
    loaded_ = std::move(loaded);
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

}  // namespace mote
