#include "cli/row_output.hpp"

#include <fmt/core.h>

#include <mote/inspect/index_text.hpp>
#include <mote/inspect/layout_text.hpp>

#include "common/standard_streams.hpp"

namespace mote::app {
namespace {

constexpr std::size_t step_width = 8;

std::size_t width_of(const Field& field, bool hex) {
    const std::size_t size = detail::size_of(field.type);
    const std::size_t decimal =
        detail::is_real(field.type) ? std::max<std::size_t>(13, 2 * size + 2) : 2 * size + 2;
    return std::max(excerpt(label_of(field)).size(), hex ? 2 * size + 2 : decimal);
}

}  // namespace

void RowOutput::add(const Elements& elements, const RowSelection& choice, std::optional<std::uint64_t> step) {
    if (options_.output && !step) {
        write_file(elements, choice);
        return;
    }
    if (!layout_) {
        layout_ = elements.layout;
        if (!options_.output) print_header(elements, step.has_value());
    } else if (layout_text(*layout_) != layout_text(elements.layout)) {
        throw InputError(fmt::format("dump step {}", step.value_or(0)),
                         fmt::format("its fields are {}, and before they were {}",
                                     layout_text(elements.layout), layout_text(*layout_)));
    }
    if (options_.output) keep_names(elements);
    for_each_batch(runner_, elements, choice,
                   [&](const std::vector<std::size_t>& indices, const std::vector<std::byte>& rows) {
                       if (options_.output) {
                           keep_rows(elements.layout, rows, step.value_or(0));
                       } else {
                           print_rows(elements, indices, rows, step);
                       }
                   });
}

void RowOutput::print_header(const Elements& elements, bool has_step) {
    const bool has_index = !options_.statistics;
    if (options_.csv) {
        fmt::print("{}{}{}", has_step ? "step," : "", options_.index ? "index," : "",
                   csv_header(elements.layout));
        return;
    }
    const std::size_t widest =
        elements.shape.size() < 2 ? elements.count : std::max<std::size_t>(elements.count, 1) - 1;
    index_width_ = has_index ? std::max<std::size_t>(index_text(widest, elements.shape).size(), 5) : 0;
    std::string text = has_step ? fmt::format("{:>{}}{}", "step", step_width, has_index ? "  " : "") : "";
    if (has_index) text += fmt::format("{:>{}}", "index", index_width_);
    for (const Field& field : elements.layout.fields)
        text += fmt::format("  {:>{}}", excerpt(label_of(field)), width_of(field, options_.hex));
    fmt::print("{}\n", text);
}

void RowOutput::print_rows(const Elements& elements, const std::vector<std::size_t>& indices,
                           const std::vector<std::byte>& rows, std::optional<std::uint64_t> step) const {
    const Layout& layout = elements.layout;
    std::string text;
    for (std::size_t row = 0; row < indices.size(); ++row) {
        const std::byte* bytes = &rows[row * layout.stride];
        if (options_.csv) {
            if (step) text += fmt::format("{},", *step);
            if (options_.index) text += fmt::format("{},", indices[row]);
            text += csv_row(elements, bytes, options_.hex);
            continue;
        }
        if (step) text += fmt::format("{:>{}}{}", *step, step_width, index_width_ > 0 ? "  " : "");
        if (index_width_ > 0)
            text += fmt::format("{:>{}}", index_text(indices[row], elements.shape), index_width_);
        for (const Field& field : layout.fields) {
            const std::optional<std::string> word = elements.word_in(field, bytes);
            text += fmt::format("  {:>{}}",
                                word ? excerpt(*word) : detail::format_field(field, bytes, options_.hex),
                                width_of(field, options_.hex));
        }
        text += '\n';
    }
    fmt::print("{}", text);
}

void RowOutput::keep_names(const Elements& elements) {
    aliases_ = elements.aliases;
    for (Field& alias : aliases_) alias.offset += sizeof(std::int64_t);
    for (const auto& [offset, own] : elements.categories) {
        Categories merged = *own;
        std::shared_ptr<const Categories>& known = categories_[offset + sizeof(std::int64_t)];
        if (known) merged.names.insert(known->names.begin(), known->names.end());
        known = std::make_shared<const Categories>(std::move(merged));
    }
}

void RowOutput::keep_rows(const Layout& layout, const std::vector<std::byte>& rows, std::uint64_t step) {
    const auto step_bytes = std::bit_cast<std::array<std::byte, sizeof step>>(step);
    for (const std::byte* row = rows.data(); row != rows.data() + rows.size(); row += layout.stride) {
        kept_.insert(kept_.end(), step_bytes.begin(), step_bytes.end());
        kept_.insert(kept_.end(), row, row + layout.stride);
    }
}

void RowOutput::finish() {
    if (!options_.output || !layout_) return;
    Layout layout{{{"step", Scalar::i64, 0}}, layout_->stride + sizeof(std::int64_t)};
    for (const Field& field : layout_->fields)
        layout.fields.push_back({label_of(field), field.type, field.offset + sizeof(std::int64_t)});
    make_names_unique(layout);
    const Elements all{.name = "rows",
                       .layout = layout,
                       .data = kept_.data(),
                       .count = kept_.size() / layout.stride,
                       .aliases = aliases_,
                       .categories = categories_};
    write_file(all, {compile_filter("", {all})});
}

void RowOutput::write_file(const Elements& elements, const RowSelection& choice) {
    const std::string output = options_.output.value_or("");
    const std::size_t rows = export_rows(runner_, elements, choice, output, options_.hex);
    print_message("mote: wrote {} row{} to {}\n", rows, rows == 1 ? "" : "s", output);
    if (const std::string ending = extension_of(output); ending != "npy" && ending != "ply") return;
    for (const Field& field : elements.layout.fields) {
        const Categories* categories = elements.categories_of(field);
        if (categories == nullptr || !categories->are_words) continue;
        std::string codes;
        for (const auto& [code, word] : categories->names)
            codes += codes.size() > 400 ? "" : fmt::format(", {} for {}", code, excerpt(word));
        print_message("mote: only .csv and .vtp keep words, so {} has numbers{}.\n", excerpt(field.name),
                      codes);
    }
}

}  // namespace mote::app
