#include "cli/joined_rows.hpp"

#include <fmt/core.h>

#include <cstring>

#include <mote/inspect/layout_text.hpp>

namespace mote::app {

JoinedRows::JoinedRows(const LoadedStep& opened) {
    const PointSet& set = opened.sets.at(0);
    const auto& steps = opened.series->track(set.name).entries;
    for (const std::size_t number : set.buffers) {
        const LoadedBuffer& buffer = opened.buffers[number];
        const auto& own_steps = opened.series->track(buffer.name).entries;
        const bool lacks_steps =
            std::ranges::any_of(steps, [&](const auto& entry) { return !own_steps.contains(entry.first); });
        parts_.push_back({buffer.name, buffer.table().layout, layout_.fields.size(), lacks_steps});
        for (const Field& field : buffer.table().layout.fields) {
            std::string name = field.name.empty() ? buffer.name : field.name;
            if (std::ranges::count(layout_.fields, name, &Field::name) > 0)
                name = buffer.name + '.' + label_of(field);
            layout_.fields.push_back({name, lacks_steps ? Scalar::f64 : field.type, layout_.stride});
            layout_.stride += detail::size_of(layout_.fields.back().type);
        }
    }
}

Elements JoinedRows::at(const LoadedStep& loaded) {
    const auto set = std::ranges::find(loaded.sets, parts_.front().buffer, &PointSet::name);
    const std::size_t count = set != loaded.sets.end() ? set->count : 0;
    bytes_.resize(count * layout_.stride);
    FieldCategories categories;
    for (std::size_t i = 0; count > 0 && i < parts_.size(); ++i) {
        const Part& part = parts_[i];
        const auto buffer = std::ranges::find(loaded.buffers, part.buffer, &LoadedBuffer::name);
        const bool is_there = buffer != loaded.buffers.end() && loaded.is_up_to_date(*buffer) &&
                              set->has_buffer(static_cast<std::size_t>(buffer - loaded.buffers.begin()));
        if (is_there ? layout_text(buffer->table().layout) != layout_text(part.layout) : !part.may_be_missing)
            throw InputError(
                fmt::format("dump step {}", loaded.step),
                fmt::format("{} has another length or other fields there; --buffer chooses one buffer",
                            part.buffer));
        fill(part, is_there ? &buffer->table() : nullptr, count);
        for (std::size_t field = 0; is_there && !part.may_be_missing && field < part.layout.fields.size();
             ++field) {
            if (const auto own = buffer->table().categories.find(part.layout.fields[field].offset);
                own != buffer->table().categories.end())
                categories[layout_.fields[part.first_field + field].offset] = own->second;
        }
    }
    return {.name = parts_.front().buffer,
            .layout = layout_,
            .data = bytes_.data(),
            .count = count,
            .categories = categories};
}

void JoinedRows::fill(const Part& part, const Table* table, std::size_t count) {
    for (std::size_t i = 0; i < part.layout.fields.size(); ++i) {
        const Field& from = part.layout.fields[i];
        std::byte* to = bytes_.data() + layout_.fields[part.first_field + i].offset;
        for (std::size_t row = 0; row < count; ++row) {
            if (table != nullptr && !part.may_be_missing) {
                std::memcpy(to + (row * layout_.stride), table->row(row) + from.offset,
                            detail::size_of(from.type));
            } else {
                const double value = table != nullptr ? detail::load_real(from, table->row(row)) : NAN;
                std::memcpy(to + (row * layout_.stride), &value, sizeof value);
            }
        }
    }
}

}  // namespace mote::app
