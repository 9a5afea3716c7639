// Reads Tipsy, the snapshot format of the N-Body Shop's codes. A header with the time and the counts is
// followed by the gas, the dark matter and the stars, each family as rows of its own floats.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include <mote/io/formats/readers.hpp>

namespace mote {
namespace {

struct TipsyHeader {
    static constexpr std::size_t unpadded_bytes = 28;

    double time = 0;
    std::array<std::size_t, 3> counts{};
    bool is_big_endian = false;
};

/// Returns the header, if the bytes make one whose counts add up in either byte order.
std::optional<TipsyHeader> tipsy_header(std::string_view head) {
    if (head.size() < TipsyHeader::unpadded_bytes) return std::nullopt;
    for (const bool is_big_endian : {false, true}) {
        const auto number_at = [&]<class T>(std::size_t offset, T value) {
            std::string bytes(head.substr(offset, sizeof value));
            if (is_big_endian) std::ranges::reverse(bytes);
            std::memcpy(&value, bytes.data(), sizeof value);
            return value;
        };
        const TipsyHeader header{
            number_at(0, 0.0), {number_at(16, 0U), number_at(20, 0U), number_at(24, 0U)}, is_big_endian};
        const std::size_t total = header.counts[0] + header.counts[1] + header.counts[2];
        if (number_at(12, 0U) == 3 && number_at(8, 0U) == total && total > 0) return header;
    }
    return std::nullopt;
}

/// The floats that each family has after its mass, position and velocity.
std::vector<std::string> family_fields(std::size_t family) {
    if (family == 0) return {"density", "temperature", "smoothing", "metals", "potential"};
    if (family == 1) return {"softening", "potential"};
    return {"metals", "formation_time", "softening", "potential"};
}

/// How the rows are stored. Some codes write positions, or velocities too, as doubles.
struct TipsyVariant {
    std::size_t header_bytes = 0;
    Scalar position = Scalar::f32;
    Scalar velocity = Scalar::f32;

    [[nodiscard]] Table empty_table() const {
        Table table;
        table.add_field("mass", Scalar::f32);
        for (const char* name : {"x", "y", "z"}) table.add_field(name, position);
        for (const char* name : {"vx", "vy", "vz"}) table.add_field(name, velocity);
        return table;
    }
    [[nodiscard]] std::size_t file_bytes(const TipsyHeader& header) const {
        std::size_t bytes = header_bytes;
        for (std::size_t family = 0; family < 3; ++family)
            bytes += header.counts.at(family) *
                     (empty_table().layout.stride + (family_fields(family).size() * sizeof(float)));
        return bytes;
    }
};

/// Finds the variant by the file's size, since nothing else tells them apart.
TipsyVariant variant_of(const TipsyHeader& header, std::size_t size) {
    constexpr std::size_t padded_bytes = 32;
    for (const auto& [position, velocity] :
         {std::pair{Scalar::f32, Scalar::f32}, {Scalar::f64, Scalar::f32}, {Scalar::f64, Scalar::f64}}) {
        for (const std::size_t header_bytes : {padded_bytes, TipsyHeader::unpadded_bytes}) {
            if (const TipsyVariant variant{header_bytes, position, velocity};
                variant.file_bytes(header) == size)
                return variant;
        }
    }
    throw Malformed(
        fmt::format("its Tipsy header gives {} gas, {} dark and {} star particles, which need {} bytes, and "
                    "it ends at byte {}",
                    header.counts[0], header.counts[1], header.counts[2],
                    TipsyVariant{padded_bytes}.file_bytes(header), size));
}

/// Reads one family into the table's rows from `first` on. Their other fields become zero.
void read_family(InputFile& file, std::size_t family, std::size_t count, std::size_t first,
                 std::size_t shared_bytes, Table& table) {
    std::vector<std::size_t> offsets;
    for (const std::string& name : family_fields(family))
        offsets.push_back(std::ranges::find(table.layout.fields, name, &Field::name)->offset);
    const std::size_t row_bytes = shared_bytes + (offsets.size() * sizeof(float));
    const std::size_t stride = table.layout.stride;
    constexpr std::size_t batch = 8192;
    std::vector<std::byte> stored(batch * row_bytes);
    for (std::size_t done = 0; done < count; done += batch) {
        const std::size_t rows = std::min(batch, count - done);
        file.read(stored.data(), rows * row_bytes, "its particles");
        std::byte* to = table.bytes.data() + ((first + done) * stride);
        std::memset(to, 0, rows * stride);
        for (const std::byte* from = stored.data(); from != stored.data() + (rows * row_bytes);
             from += row_bytes, to += stride) {
            std::memcpy(to, from, shared_bytes);
            for (std::size_t i = 0; i < offsets.size(); ++i)
                std::memcpy(to + offsets[i], from + shared_bytes + (i * sizeof(float)), sizeof(float));
            to[stride - 1] = static_cast<std::byte>(family);
        }
    }
}

Table read_tipsy(InputFile& file) {
    const std::optional<TipsyHeader> header = tipsy_header(file.peek(TipsyHeader::unpadded_bytes));
    if (!header) throw Malformed("it has changed meanwhile");
    const TipsyVariant variant = variant_of(*header, file.size());
    file.skip(variant.header_bytes, "its header");

    Table table = variant.empty_table();
    const std::size_t shared_bytes = table.layout.stride;
    for (std::size_t family = 0; family < 3; ++family) {
        for (const std::string& name : family_fields(family)) {
            if (header->counts.at(family) > 0 &&
                std::ranges::count(table.layout.fields, name, &Field::name) == 0)
                table.add_field(name, Scalar::f32);
        }
    }
    table.categories[table.add_field("type", Scalar::u8)] =
        std::make_shared<const Categories>(Categories{{{0, "gas"}, {1, "dark"}, {2, "star"}}, false});
    table.allocate(header->counts[0] + header->counts[1] + header->counts[2]);
    for (std::size_t family = 0, first = 0; family < 3; first += header->counts.at(family++)) {
        if (header->counts.at(family) > 0)
            read_family(file, family, header->counts.at(family), first, shared_bytes, table);
    }
    if (header->is_big_endian) swap_byte_order(table, table.layout.fields);
    table.time = header->time;
    table.is_own_set = true;
    return table;
}

}  // namespace

bool is_tipsy(InputFile& file) {
    return tipsy_header(file.peek(TipsyHeader::unpadded_bytes)).has_value();
}

std::shared_ptr<Trajectory> open_tipsy(const DataFile& file, const ReadOptions& /*options*/) {
    return one_table(file, "tipsy", read_tipsy);
}

}  // namespace mote
