#include <fmt/core.h>

#include <numeric>

#include <mote/core/detail/fields.hpp>
#include <mote/core/detail/names.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/export.hpp>
#include <mote/io/export_vtp.hpp>
#include <mote/io/formats/ply_header.hpp>
#include <mote/io/npy_header.hpp>
#include <mote/io/output_file.hpp>

namespace mote {
namespace {

using Bytes = std::vector<std::byte>;

/// Returns a layout of the same fields without padding. A field whose type `is_kept` rejects becomes a float
/// if it has 16 bits, and otherwise a double.
template <class IsKept>
Layout packed(const Layout& layout, const IsKept& is_kept) {
    Layout result;
    for (const Field& field : layout.fields) {
        const Scalar wider = detail::size_of(field.type) == 2 ? Scalar::f32 : Scalar::f64;
        const Scalar type = is_kept(field.type) ? field.type : wider;
        result.fields.push_back({field.name, type, result.stride});
        result.stride += detail::size_of(type);
    }
    return result;
}

/// Converts rows from the layout `from` to the layout `to`, which `packed` made from it.
Bytes repacked(const Bytes& rows, const Layout& from, const Layout& to) {
    const std::size_t count = rows.size() / from.stride;
    Bytes result(count * to.stride);
    for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t i = 0; i < to.fields.size(); ++i) {
            const Field& field = from.fields[i];
            const std::byte* source = &rows[(row * from.stride) + field.offset];
            std::byte* destination = &result[(row * to.stride) + to.fields[i].offset];
            if (field.type == to.fields[i].type) {
                std::memcpy(destination, source, detail::size_of(field.type));
                continue;
            }
            const double value = detail::real_of(field.type, detail::load_word(field.type, source));
            const auto narrow = static_cast<float>(value);
            if (detail::size_of(field.type) == 2) {
                std::memcpy(destination, &narrow, sizeof narrow);
            } else if (std::abs(value) < 0x1p53) {
                std::memcpy(destination, &value, sizeof value);
            } else {
                throw InputError(
                    "write PLY",
                    fmt::format(
                        "it has no 64-bit integers, and {} is too large for a double; write .npy or .csv",
                        label_of(field)));
            }
        }
    }
    return result;
}

/// Returns whether the elements have a shape and fill it exactly. A live buffer may be padded beyond its
/// shape.
bool fills_shape(const Elements& elements) {
    return !elements.shape.empty() && std::accumulate(elements.shape.begin(), elements.shape.end(),
                                                      std::size_t{1}, std::multiplies()) == elements.count;
}

std::string ply_header(const Elements& elements, const Layout& layout, std::size_t count) {
    Layout named = layout;
    for (std::size_t i = 0; i < named.fields.size(); ++i) {
        std::string& name = named.fields[i].name;
        name = label_of(named.fields[i]);
        // Rename the position fields to x, y and z, the only names by which other programs recognise them.
        for (const Field& alias : elements.aliases) {
            if (alias.offset == elements.layout.fields[i].offset && alias.name != "w") name = alias.name;
        }
        std::ranges::replace_if(name, [](unsigned char letter) { return letter <= ' '; }, '_');
    }
    make_names_unique(named);
    std::string text = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", count);
    for (const Field& field : named.fields)
        text += fmt::format("property {} {}\n", ply_type_name(field.type), field.name);
    return text + "end_header\n";
}

/// Returns a name or a word as a cell, quoted where necessary. One that a spreadsheet would take for a
/// formula gets a leading apostrophe.
std::string csv_text(std::string text) {
    if (text.find_first_of("=+-@\t\r") == 0) text.insert(text.begin(), '\'');
    if (text.find_first_of(",;\"\r\n\t#%!/| ") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

}  // namespace

void for_each_batch(JobRunner& runner, const Elements& elements, const RowSelection& choice,
                    const std::function<void(const std::vector<std::size_t>&, const Bytes&)>& take) {
    Matches(runner, choice.filter, choice.first)
        .list(0, choice.most, [&](const std::vector<std::size_t>& indices) {
            take(indices, gather_rows(runner, elements, indices));
        });
}

std::size_t export_rows(JobRunner& runner, const Elements& elements, const RowSelection& choice,
                        const std::filesystem::path& path, bool hex) {
    const auto ends_in = [&](const char* ending) {
        return detail::same_name(path.extension().string(), ending);
    };
    const bool is_csv = ends_in(".csv");
    if (!is_csv && !ends_in(".npy") && !ends_in(".ply") && !ends_in(".vtp"))
        throw InputError(fmt::format("write '{}'", path.string()),
                         "the name must end in .npy, .csv, .ply or .vtp");
    const std::size_t count = std::min(Matches(runner, choice.filter, choice.first).count(), choice.most);
    if (ends_in(".vtp")) {
        write_vtp(runner, elements, choice, count, path);
        return count;
    }
    // Widen the types that the format lacks. An exported .npy file cannot keep bf16, because it has no
    // manifest to say that its 16-bit integers are bf16.
    const Layout layout = packed(elements.layout, [&](Scalar type) {
        return ends_in(".ply") ? ply_type_name(type) != nullptr : type != Scalar::bf16;
    });

    OutputFile file(path);
    if (is_csv) file.write(csv_header(layout));
    if (ends_in(".ply")) file.write(ply_header(elements, layout, count));
    if (ends_in(".npy"))
        file.write(npy_header(
            layout, count == elements.count && fills_shape(elements) ? elements.shape : std::vector{count}));
    for_each_batch(runner, elements, choice,
                   [&](const std::vector<std::size_t>& /*indices*/, const Bytes& rows) {
                       if (is_csv) {
                           for (std::size_t at = 0; at < rows.size(); at += elements.layout.stride)
                               file.write(csv_row(elements, &rows[at], hex));
                       } else {
                           const Bytes bytes = repacked(rows, elements.layout, layout);
                           file.write(bytes.data(), bytes.size());
                       }
                   });
    file.commit();
    return count;
}

void write_npy(JobRunner& runner, const Elements& elements, const std::filesystem::path& path) {
    OutputFile file(path);
    file.write(
        npy_header(elements.layout, fills_shape(elements) ? elements.shape : std::vector{elements.count}));
    const std::size_t batch = (std::size_t{1} << 24) / elements.layout.stride + 1;
    for (std::size_t first = 0; first < elements.count; first += batch) {
        const Bytes rows = runner.rows(elements, first, std::min(batch, elements.count - first));
        file.write(rows.data(), rows.size());
    }
    file.commit();
}

std::string csv_header(const Layout& layout) {
    std::string line;
    for (const Field& field : layout.fields) line += (line.empty() ? "" : ",") + csv_text(label_of(field));
    return line + '\n';
}

std::string csv_row(const Elements& elements, const std::byte* row, bool hex) {
    std::string text;
    for (const Field& field : elements.layout.fields) {
        const std::optional<std::string> word = elements.word_in(field, row);
        text.append(word ? csv_text(*word) : detail::format_field(field, row, hex)) += ',';
    }
    text.back() = '\n';
    return text;
}

}  // namespace mote
