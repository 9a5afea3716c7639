#include <fmt/ranges.h>

#include <algorithm>

#include <mote/inspect/layout_text.hpp>
#include <mote/io/columns.hpp>

namespace mote {
namespace {

/// Copies `size` bytes of each of `count` rows, between arrays with different strides.
void copy_strided(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
                  std::size_t size, std::size_t count) {
    const auto copy = [&](auto known_size) {
        for (std::size_t i = 0; i < count; ++i)
            std::memcpy(to + (i * to_stride), from + (i * from_stride), known_size);
    };
    switch (size) {  // with a size that the compiler knows, a memcpy is one or two instructions
        case 4: copy(std::integral_constant<std::size_t, 4>()); break;
        case 8: copy(std::integral_constant<std::size_t, 8>()); break;
        case 12: copy(std::integral_constant<std::size_t, 12>()); break;
        case 24: copy(std::integral_constant<std::size_t, 24>()); break;
        default: copy(size);
    }
}

void read_rows(const ColumnArray& array, std::size_t first, std::size_t rows, std::byte* to) {
    const std::size_t start = array.offset + (first * array.row_bytes());
    const std::size_t wanted = rows * array.row_bytes();
    if (const std::size_t done = array.source->read_fully(start, to, wanted); done < wanted)
        throw CutShort(fmt::format("it ends at byte {}, within '{}'", start + done, excerpt(array.name)));
}

const Field* field_like(const Field& field, const Table& table) {
    const auto found = std::ranges::find(table.layout.fields, field.name, &Field::name);
    return found == table.layout.fields.end() ? nullptr : &*found;
}

/// Copies a field of a piece into `whole`, from the row `first` on. Where the types differ, it has doubles.
void copy_field(const Table& piece, const Field& from, Table& whole, const Field& to, std::size_t first) {
    std::byte* start = whole.bytes.data() + (first * whole.layout.stride) + to.offset;
    if (from.type == to.type) {
        copy_strided(start, whole.layout.stride, piece.row(0) + from.offset, piece.layout.stride,
                     detail::size_of(to.type), piece.count);
    }
    for (std::size_t row = 0; from.type != to.type && row < piece.count; ++row) {
        const double value = detail::load_real(from, piece.row(row));
        std::memcpy(start + (row * whole.layout.stride), &value, sizeof value);
    }
    if (const auto own = piece.categories.find(from.offset); own != piece.categories.end()) {
        Categories merged = *own->second;
        if (const auto& known = whole.categories[to.offset])
            merged.names.insert(known->names.begin(), known->names.end());
        whole.categories[to.offset] = std::make_shared<const Categories>(std::move(merged));
    }
}

/// Gives `whole` the fields that every piece has, and a remark about the others.
void add_shared_fields(const std::vector<Table>& pieces, Table& whole) {
    std::vector<std::string> left_out;
    for (const Table& piece : pieces) {
        for (const Field& field : piece.layout.fields) {
            if (field_like(field, whole) != nullptr || std::ranges::count(left_out, field.name) > 0) continue;
            const auto has_it = [&](const Table& other) { return field_like(field, other) != nullptr; };
            const auto has_its_type = [&](const Table& other) {
                return field_like(field, other)->type == field.type;
            };
            if (std::ranges::all_of(pieces, has_it)) {
                whole.add_field(field.name,
                                std::ranges::all_of(pieces, has_its_type) ? field.type : Scalar::f64);
            } else {
                left_out.push_back(field.name);
            }
        }
    }
    if (whole.layout.fields.empty()) throw Malformed("its pieces have no field in common");
    if (!left_out.empty())
        whole.remarks.push_back("fields that only some pieces have were left out: " +
                                excerpt(fmt::to_string(fmt::join(left_out, ", "))));
}

}  // namespace

std::size_t MemoryBytes::read_some(std::size_t offset, void* destination, std::size_t count) {
    if (offset >= size_) return 0;
    count = std::min(count, size_ - offset);
    std::memcpy(destination, bytes_.data() + offset, count);
    return count;
}

std::int64_t WordCoder::code(std::string_view word) {
    const auto found = codes_.find(word);
    return found != codes_.end() ? found->second : codes_.emplace(word, code_of_word(word)).first->second;
}

std::shared_ptr<const Categories> WordCoder::categories() const {
    auto all = std::make_shared<Categories>();
    for (const auto& [word, code] : codes_) {
        if (!all->names.emplace(code, word).second)
            throw Malformed(fmt::format("the words '{}' and '{}' would be stored as the same number",
                                        excerpt(word), excerpt(all->names[code])));
    }
    return all;
}

ColumnArray ColumnArray::of_words(std::string name, const std::vector<std::string>& words) {
    WordCoder coder;
    ColumnArray array =
        computed(std::move(name), words.size(), [&](std::size_t row) { return coder.code(words[row]); });
    array.categories = coder.categories();
    return array;
}

void ColumnArray::take_from(InputFile& file, std::size_t rows) {
    const std::size_t bytes = checked_product(checked_product(rows, width), detail::size_of(type));
    const std::string what = name.empty() ? "the array of points" : fmt::format("'{}'", excerpt(name));
    file.require(bytes, what);
    if (file.source()->is_compressed()) {
        const auto memory = std::make_shared<MemoryBytes>(bytes);
        file.read(memory->data(), bytes, what);
        source = memory;
    } else {
        source = file.source();
        offset = file.offset();
        file.skip(bytes, what);
    }
}

std::string component_name(const std::string& array, std::size_t component, std::size_t width) {
    if (width == 1 && !array.empty()) return array;
    const std::string part =
        width <= 3 ? std::string(1, std::string_view("xyz")[component]) : std::to_string(component);
    return array.empty() ? part : array + '.' + part;
}

Table join_columns(std::size_t rows, const std::vector<ColumnArray>& arrays, const Progress& progress) {
    Table table;
    std::vector<std::pair<const ColumnArray*, std::size_t>> placed;  // each with its offset in a row
    std::vector<Field> big_endian;
    for (const ColumnArray& array : arrays) {
        if (array.width > max_fields - table.layout.fields.size()) {
            table.remarks.push_back(fmt::format("'{}' was left out, since a row has at most {} fields",
                                                excerpt(array.name), max_fields));
            continue;
        }
        placed.emplace_back(&array, table.layout.stride);
        for (std::size_t i = 0; i < array.width; ++i) {
            const std::size_t offset =
                table.add_field(component_name(array.name, i, array.width), array.type);
            if (array.categories) table.categories[offset] = array.categories;
            if (array.is_big_endian) big_endian.push_back(table.layout.fields.back());
        }
    }
    if (table.layout.fields.empty()) throw Malformed("it has no array with a value for each point");
    table.allocate(rows);

    // A batch of rows stays in the cache while one array after another fills it.
    const std::size_t stride = table.layout.stride;
    const std::size_t batch = (std::size_t{1} << 19) / stride;
    std::vector<std::byte> scratch(std::min(batch, rows) * stride);
    for (std::size_t first = 0; first < rows; first += batch) {
        const std::size_t count = std::min(batch, rows - first);
        std::byte* to = table.bytes.data() + (first * stride);
        for (const auto& [array, offset] : placed) {
            const std::size_t size = array->row_bytes();
            read_rows(*array, first, count, size == stride ? to : scratch.data());
            if (size != stride) copy_strided(to + offset, stride, scratch.data(), size, size, count);
        }
        if (progress) progress(static_cast<double>(first + count) / static_cast<double>(rows));
    }
    swap_byte_order(table, big_endian);
    return table;
}

Table join_tables(std::span<const Elements> parts) {
    Table table;
    for (const Elements& part : parts) {
        for (const Field& field : part.layout.fields) {
            const std::size_t offset = table.add_field(field.name, field.type);
            if (part.categories.contains(field.offset))
                table.categories[offset] = part.categories.at(field.offset);
        }
    }
    table.allocate(parts.front().count);
    auto to = table.layout.fields.begin();
    for (std::size_t i = 0; table.count > 0 && i < parts.size(); ++i) {
        for (const Field& from : parts[i].layout.fields) {
            copy_strided(table.bytes.data() + (to++)->offset, table.layout.stride,
                         parts[i].data + from.offset, parts[i].layout.stride, detail::size_of(from.type),
                         table.count);
        }
    }
    return table;
}

Table concatenate(std::vector<Table> pieces) {
    // A piece without points often has no arrays either.
    const auto is_empty = [](const Table& piece) { return piece.count == 0; };
    if (pieces.empty()) throw Malformed("it has no pieces");
    if (std::ranges::all_of(pieces, is_empty)) return std::move(pieces.front());
    std::erase_if(pieces, is_empty);
    if (pieces.size() == 1) return std::move(pieces.front());

    const Table& first = pieces.front();
    Table whole{
        .remarks = first.remarks, .cell = first.cell, .time = first.time, .is_own_set = first.is_own_set};
    std::size_t rows = 0;
    for (Table& piece : pieces) {
        make_names_unique(piece.layout);
        rows += piece.count;
    }
    add_shared_fields(pieces, whole);
    whole.allocate(rows);
    rows = 0;
    for (Table& piece : pieces) {
        for (const Field& to : whole.layout.fields)
            copy_field(piece, *field_like(to, piece), whole, to, rows);
        rows += piece.count;
        piece.bytes = {};
    }
    return whole;
}

}  // namespace mote
