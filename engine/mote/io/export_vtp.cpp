#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <numeric>
#include <sstream>

#include <mote/io/export_vtp.hpp>
#include <mote/io/output_file.hpp>

namespace mote {
namespace {

/// One array of the file, and the fields that are its components. A missing last component is written as
/// zero.
struct VtpArray {
    std::string name;
    std::vector<Field> fields;
    std::size_t width = fields.size();

    /// Returns the fields' own type if they share one that VTK has, and otherwise one that holds them all.
    [[nodiscard]] Scalar type() const {
        const auto widened = [](const Field& field) {
            return field.type == Scalar::f16 || field.type == Scalar::bf16 ? Scalar::f32 : field.type;
        };
        const Scalar first = widened(fields.front());
        return std::ranges::all_of(fields, [&](const Field& field) { return widened(field) == first; })
                   ? first
                   : Scalar::f64;
    }
};

/// Returns the fields whose aliases or names are the stem with x, y and perhaps z after it.
std::vector<Field> vector_fields(const Elements& elements, const std::string& stem) {
    for (const std::vector<Field>* list : {&elements.aliases, &elements.layout.fields}) {
        std::vector<Field> found;
        for (const char axis : std::string_view("xyz")) {
            const auto field = std::ranges::find(*list, stem + axis, &Field::name);
            if (field == list->end()) break;
            found.push_back(*field);
        }
        if (found.size() >= 2) return found;
    }
    return {};
}

/// Groups the fields into arrays. The points come first, and vectors stay together, so that ParaView can draw
/// them.
std::vector<VtpArray> vtp_arrays(const Elements& elements) {
    std::vector<VtpArray> arrays{{"Points", vector_fields(elements, ""), 3}};
    const std::vector<Field> velocity = vector_fields(elements, "v");
    for (const Field& field : elements.layout.fields) {
        const auto has_it = [&](const std::vector<Field>& fields) {
            return std::ranges::count(fields, field.offset, &Field::offset) > 0;
        };
        if (std::ranges::any_of(arrays, has_it, &VtpArray::fields)) continue;
        const std::string stem =
            field.name.ends_with(".x") ? field.name.substr(0, field.name.size() - 1) : "";
        if (const std::vector<Field> parts =
                stem.empty() ? std::vector<Field>() : vector_fields(elements, stem);
            !parts.empty()) {
            arrays.push_back({stem.substr(0, stem.size() - 1), parts});
        } else if (has_it(velocity) &&
                   std::ranges::count(elements.layout.fields, "velocity", &Field::name) == 0) {
            arrays.push_back({"velocity", velocity});
        } else {
            arrays.push_back({label_of(field), {field}});
        }
    }
    return arrays;
}

class VtpWriter {
public:
    VtpWriter(JobRunner& runner, const Elements& elements, const RowSelection& choice, std::size_t count)
        : runner_(runner),
          elements_(elements),
          choice_(choice),
          count_(count),
          arrays_(vtp_arrays(elements)) {}

    void write(const std::filesystem::path& path) {
        if (arrays_.front().fields.empty())
            throw InputError(fmt::format("write '{}'", path.string()),
                             "a .vtp file needs positions; --position chooses some");
        std::vector<std::uint64_t> sizes;
        sizes.reserve(arrays_.size());
        for (const VtpArray& array : arrays_) sizes.push_back(size_of_array(array));

        OutputFile file(path);
        file.write(xml(sizes));
        for (std::size_t i = 0; i < arrays_.size(); ++i) {
            file.write(&sizes[i], sizeof(std::uint64_t));
            for_each_piece(arrays_[i], [&](const std::string& bytes) { file.write(bytes); });
        }
        // Vertex i has the point i, and ends at place i + 1 of that list.
        for (const std::int64_t first : {0, 1}) {
            const std::uint64_t size = count_ * sizeof(std::int64_t);
            file.write(&size, sizeof size);
            std::vector<std::int64_t> numbers(1 << 16);
            for (std::size_t done = 0; done < count_; done += numbers.size()) {
                std::iota(numbers.begin(), numbers.end(), first + static_cast<std::int64_t>(done));
                file.write(numbers.data(), std::min(numbers.size(), count_ - done) * sizeof(std::int64_t));
            }
        }
        file.write("\n  </AppendedData>\n</VTKFile>\n");
        file.commit();
    }

private:
    [[nodiscard]] bool has_words(const VtpArray& array) const {
        const Categories* categories = elements_.categories_of(array.fields.front());
        return array.width == 1 && categories != nullptr && categories->are_words;
    }

    std::uint64_t size_of_array(const VtpArray& array) {
        if (!has_words(array)) return count_ * array.width * detail::size_of(array.type());
        std::uint64_t size = 0;
        for_each_piece(array, [&](const std::string& bytes) { size += bytes.size(); });
        return size;
    }

    static void append_number(std::string& bytes, const Field& field, const std::byte* row, Scalar type) {
        const double wide = detail::load_real(field, row);
        const auto narrow = static_cast<float>(wide);
        const void* converted = type == Scalar::f32 ? static_cast<const void*>(&narrow) : &wide;
        bytes.append(static_cast<const char*>(type == field.type ? row + field.offset : converted),
                     detail::size_of(type));
    }

    /// Calls `take` with the bytes of an array, a batch of rows at a time.
    void for_each_piece(const VtpArray& array, const std::function<void(const std::string&)>& take) {
        const Scalar type = array.type();
        const bool is_of_words = has_words(array);
        for_each_batch(
            runner_, elements_, choice_,
            [&](const std::vector<std::size_t>& /*indices*/, const std::vector<std::byte>& rows) {
                std::string bytes;
                for (std::size_t at = 0; at < rows.size(); at += elements_.layout.stride) {
                    if (is_of_words) {
                        const std::string word = elements_.text_of(array.fields.front(), &rows[at]);
                        bytes.append(word, 0, word.find('\0')) += '\0';
                        continue;
                    }
                    for (const Field& field : array.fields) append_number(bytes, field, &rows[at], type);
                    bytes.append((array.width - array.fields.size()) * detail::size_of(type), '\0');
                }
                take(bytes);
            });
    }

    /// Returns the file's XML, up to the first byte of its appended data.
    [[nodiscard]] std::string xml(const std::vector<std::uint64_t>& sizes) const {
        constexpr std::array type_names{"Int8",   "UInt8", "Int16",  "UInt16",  "Int32",
                                        "UInt32", "Int64", "UInt64", "Float32", "Float64"};
        pugi::xml_document document;
        pugi::xml_node piece = document.append_child("PolyData").append_child("Piece");
        piece.append_attribute("NumberOfPoints") = count_;
        piece.append_attribute("NumberOfVerts") = count_;
        std::uint64_t offset = 0;
        const auto declare = [&](const char* section, std::string name, const char* type, std::size_t width,
                                 std::uint64_t size) {
            pugi::xml_node parent =
                piece.child(section).empty() ? piece.append_child(section) : piece.child(section);
            pugi::xml_node element =
                parent.append_child(std::string_view(type) == "String" ? "Array" : "DataArray");
            std::ranges::replace_if(
                name, [](unsigned char letter) { return letter < ' '; }, ' ');  // XML has none of these
            element.append_attribute("type") = type;
            element.append_attribute("Name") = name.c_str();
            element.append_attribute("NumberOfComponents") = width;
            element.append_attribute("format") = "appended";
            element.append_attribute("offset") = offset;
            offset += sizeof(std::uint64_t) + size;
        };
        for (std::size_t i = 0; i < arrays_.size(); ++i) {
            const VtpArray& array = arrays_[i];
            declare(i == 0 ? "Points" : "PointData", array.name,
                    has_words(array) ? "String" : type_names.at(static_cast<std::size_t>(array.type())),
                    array.width, sizes[i]);
        }
        for (const char* name : {"connectivity", "offsets"})
            declare("Verts", name, "Int64", 1, count_ * sizeof(std::int64_t));

        std::ostringstream text;
        text << "<?xml version=\"1.0\"?>\n"
             << R"(<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">)"
             << '\n';
        document.first_child().print(text, "  ", pugi::format_default, pugi::encoding_utf8, 1);
        text << "  <AppendedData encoding=\"raw\">\n   _";
        return text.str();
    }

    JobRunner& runner_;
    const Elements& elements_;
    const RowSelection& choice_;
    std::size_t count_;
    std::vector<VtpArray> arrays_;
};

}  // namespace

void write_vtp(JobRunner& runner, const Elements& elements, const RowSelection& choice, std::size_t count,
               const std::filesystem::path& path) {
    VtpWriter(runner, elements, choice, count).write(path);
}

}  // namespace mote
