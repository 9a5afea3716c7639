// Reads GSD, the trajectory format of HOOMD-blue, as the pages "File layer" and "HOOMD Schema" of the gsd
// package describe it. An index lists chunks, each of which is one named array of one frame.
#include <fmt/core.h>

#include <algorithm>

#include <mote/inspect/layout_text.hpp>
#include <mote/io/columns.hpp>
#include <mote/io/formats/readers.hpp>

namespace mote {
namespace {

constexpr std::string_view gsd_signature = "\xdf\x65\xdf\x65\xdf\x65\xdf\x65";

struct GsdHeader {
    std::uint64_t signature, index_offset, index_entries, names_offset, names_entries;
    std::uint32_t schema_version, file_version;
    std::array<char, 64> application, schema;
};

struct GsdChunk {
    std::uint64_t frame, rows, offset;
    std::uint32_t width;
    std::uint16_t name;
    std::uint8_t type, flags;

    [[nodiscard]] Scalar scalar() const {
        constexpr std::array types{Scalar::u8,  Scalar::u16, Scalar::u32, Scalar::u64,
                                   Scalar::i8,  Scalar::i16, Scalar::i32, Scalar::i64,
                                   Scalar::f32, Scalar::f64, Scalar::i8};
        if (type < 1 || type > types.size())
            throw Malformed(fmt::format(
                "its index gives the chunk at byte {} the type {}, which does not exist", offset, type));
        return types.at(type - 1U);
    }
    [[nodiscard]] std::size_t size_bytes() const {
        return checked_product(checked_product(rows, width), detail::size_of(scalar()));
    }
};
static_assert(sizeof(GsdChunk) == 32);

/// Returns the value of a particle's property in a file that does not store it. Most are zero.
double gsd_default(std::string_view property, std::size_t component) {
    if (property == "mass" || property == "diameter" || (property == "orientation" && component == 0))
        return 1;
    return property == "body" ? -1 : 0;
}

class GsdTrajectory final : public Trajectory {
public:
    explicit GsdTrajectory(const DataFile& file) : Trajectory(file, "gsd") {
        index_.may_grow = true;
        InputFile input = file.open();
        GsdHeader header{};
        input.read(&header, sizeof header, "its header");
        if (const std::string_view schema(header.schema.data(), 6); schema != std::string_view("hoomd\0", 6))
            throw Malformed("byte 112: its schema is not hoomd, which is the only one that mote reads");
        if (header.file_version >> 16 > 2)
            throw Malformed(fmt::format("byte 44: its GSD version is {}, and mote reads up to 2",
                                        header.file_version >> 16));
        read_names(input, header);
        read_index(input, header);
        for (std::size_t frame = 0; frame < index_.frames.size(); ++frame) {
            const GsdChunk* step = chunk(frame, "configuration/step");
            const std::vector<std::byte> bytes =
                step != nullptr ? bytes_of(input, *step) : std::vector<std::byte>();
            index_.frames[frame].step = bytes.empty() ? 0 : detail::load_word(step->scalar(), bytes.data());
        }
    }

private:
    void read_names(InputFile& input, const GsdHeader& header) {
        constexpr std::size_t slot = 64;
        const std::size_t bytes =
            std::min<std::size_t>(checked_product(header.names_entries, slot), slot << 16);
        input.go_to(header.names_offset);
        input.require(bytes, "its list of names");
        std::string list(bytes, ' ');
        input.read(list.data(), bytes, "its list of names");
        // Version 1 gives each name a slot, and version 2 only ends it with a zero.
        for (std::size_t at = 0; at < list.size() && list[at] != 0;) {
            const std::string& name = names_.emplace_back(list.c_str() + at);
            at += header.file_version >> 16 < 2 ? slot : name.size() + 1;
        }
    }

    void read_index(InputFile& input, const GsdHeader& header) {
        input.go_to(header.index_offset);
        for (std::size_t entry = 0; entry < header.index_entries; ++entry) {
            GsdChunk next{};
            input.read(&next, sizeof next, "its index");
            if (next.offset == 0) break;
            if (next.name >= names_.size() || next.frame + 1 < index_.frames.size() ||
                next.frame >= max_frames)
                throw Malformed(fmt::format("byte {}: an entry of its index has an impossible frame or name",
                                            input.offset() - sizeof next));
            if (next.offset > input.size() || next.size_bytes() > input.size() - next.offset) {
                const std::string fault = fmt::format(
                    "'{}' of frame {} needs {} bytes from byte {}, and the file ends at byte {}",
                    excerpt(names_[next.name]), next.frame, next.size_bytes(), next.offset, input.size());
                if (next.frame == 0) throw CutShort(fault);
                index_.frames.resize(next.frame);
                index_.remarks.push_back("it is cut short, and only its whole frames were kept: " + fault);
                break;
            }
            while (index_.frames.size() <= next.frame) add_frame({});
            chunks_.push_back(next);
            const std::string& name = names_[next.name];
            const bool is_property = name.starts_with("particles/") || name.starts_with("log/particles/");
            if (is_property && name != "particles/N" && !name.starts_with("particles/type_shapes") &&
                name != "particles/types")
                properties_.try_emplace(name, next);
        }
    }

    /// Finds a chunk of a frame. One that a frame lacks is taken from the first frame.
    [[nodiscard]] const GsdChunk* chunk(std::size_t frame, std::string_view name) const {
        const auto own = std::ranges::equal_range(chunks_, frame, {}, &GsdChunk::frame);
        const auto found = std::ranges::find(
            own, name, [&](const GsdChunk& each) -> std::string_view { return names_[each.name]; });
        if (found != own.end()) return &*found;
        return frame == 0 ? nullptr : chunk(0, name);
    }

    static std::vector<std::byte> bytes_of(InputFile& input, const GsdChunk& chunk) {
        std::vector<std::byte> bytes(chunk.size_bytes());
        input.go_to(chunk.offset);
        input.read(bytes.data(), bytes.size(), "a chunk");
        return bytes;
    }

    [[nodiscard]] std::vector<double> numbers_of(InputFile& input, std::size_t frame,
                                                 std::string_view name) const {
        const GsdChunk* found = chunk(frame, name);
        if (found == nullptr) return {};
        const std::vector<std::byte> bytes = bytes_of(input, *found);
        std::vector<double> numbers;
        for (std::size_t at = 0; at < bytes.size(); at += detail::size_of(found->scalar()))
            numbers.push_back(detail::load_real({"", found->scalar(), at}, bytes.data()));
        return numbers;
    }

    [[nodiscard]] std::shared_ptr<const Categories> type_names(InputFile& input, std::size_t frame) const {
        Categories types{{{0, "A"}}, false};
        if (const GsdChunk* found = chunk(frame, "particles/types"); found != nullptr && found->width > 0) {
            const std::vector<std::byte> bytes = bytes_of(input, *found);
            for (std::size_t type = 0; type < found->rows; ++type) {
                const std::string_view name(reinterpret_cast<const char*>(&bytes[type * found->width]),
                                            found->width);
                types.names[static_cast<std::int64_t>(type)] = name.substr(0, name.find('\0'));
            }
        }
        return std::make_shared<const Categories>(std::move(types));
    }

    /// Returns a property of all particles. `example` gives its type and width if the frame does not store
    /// it.
    [[nodiscard]] ColumnArray property(InputFile& input, std::size_t frame, std::size_t count,
                                       const std::string& path, const GsdChunk& example) const {
        std::string name = path.substr(path.find("particles/") + std::string_view("particles/").size());
        std::ranges::replace(name, '/', '.');
        const GsdChunk* stored = chunk(frame, path);
        if (stored != nullptr && stored->rows != count && stored->frame == frame)
            throw Malformed(fmt::format("frame {} has {} particles, and its '{}' at byte {} has {}", frame,
                                        count, excerpt(path), stored->offset, stored->rows));
        if (stored != nullptr && stored->rows == count)
            return {name == "position" ? "" : name, stored->scalar(), stored->width, input.source(),
                    stored->offset};

        ColumnArray array{name == "position" ? "" : name, example.scalar(),
                          std::min<std::size_t>(example.width, max_fields + 1)};
        const auto memory = std::make_shared<MemoryBytes>(checked_product(count, array.row_bytes()));
        detail::with_type(array.type, [&]<class T>(T value) {
            if constexpr (std::is_arithmetic_v<T>) {
                for (std::size_t i = 0; i < count * array.width; ++i) {
                    value = static_cast<T>(static_cast<int>(gsd_default(name, i % array.width)));
                    std::memcpy(memory->data() + (i * sizeof value), &value, sizeof value);
                }
            }
        });
        array.source = memory;
        return array;
    }

    [[nodiscard]] Table read_frame(std::size_t frame, std::size_t /*buffer*/,
                                   const ReadOptions& options) const override {
        InputFile input = file_.open();
        const std::vector<double> counts = numbers_of(input, frame, "particles/N");
        if (!counts.empty() && (std::isnan(counts[0]) || counts[0] < 0 || counts[0] >= 0x1p32))
            throw Malformed(fmt::format("frame {} has an impossible count", frame));
        const std::size_t count = counts.empty() ? 0 : static_cast<std::size_t>(counts[0]);

        const GsdChunk* positions = chunk(frame, "particles/position");
        if (count > input.size() && (positions == nullptr || positions->rows != count))
            throw Malformed(
                fmt::format("frame {} claims {} particles, and stores no positions for them", frame, count));

        // Every frame gets the same fields: the position, the type, and whatever any frame stores.
        std::vector<ColumnArray> arrays{
            property(input, frame, count, "particles/position", {.width = 3, .type = 9}),
            property(input, frame, count, "particles/typeid", {.width = 1, .type = 3})};
        arrays.back().categories = type_names(input, frame);
        for (const auto& [path, example] : properties_) {
            if (path != "particles/position" && path != "particles/typeid" && example.width > 0)
                arrays.push_back(property(input, frame, count, path, example));
        }
        Table table = join_columns(count, arrays, options.progress);
        table.is_own_set = true;
        if (const std::vector<double> box = numbers_of(input, frame, "configuration/box"); box.size() == 6) {
            // The box is three lengths and three tilt factors, and its centre is the origin.
            std::array<double, 12>& cell = table.cell.emplace();
            cell = {0,     0, 0, box[0], 0, 0, box[3] * box[1], box[1], 0, box[4] * box[2], box[5] * box[2],
                    box[2]};
            for (std::size_t axis = 0; axis < 3; ++axis)
                cell.at(axis) = -(cell.at(3 + axis) + cell.at(6 + axis) + cell.at(9 + axis)) / 2;
        }
        return table;
    }

    std::vector<std::string> names_;
    std::vector<GsdChunk> chunks_;                ///< in the order of their frames
    std::map<std::string, GsdChunk> properties_;  ///< the first chunk of each property of the particles
};

}  // namespace

bool is_gsd(InputFile& file) {
    return file.peek(gsd_signature.size()) == gsd_signature;
}

std::shared_ptr<Trajectory> open_gsd(const DataFile& file, const ReadOptions& /*options*/) {
    file.require_uncompressed("GSD");
    return std::make_shared<GsdTrajectory>(file);
}

}  // namespace mote
