// Reads VTK's XML formats: datasets with points, their parallel index files, and ParaView's collections
// (.pvd), which list a file for each time.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include <mote/io/formats/readers.hpp>
#include <mote/io/formats/text_cells.hpp>
#include <mote/io/formats/vtk.hpp>
#include <mote/io/formats/vtk_xml_document.hpp>

namespace mote {
namespace {

namespace fs = std::filesystem;

bool has_points(std::string_view type) {
    return type == "UnstructuredGrid" || type == "PolyData" || type == "StructuredGrid";
}
bool is_parallel_index(std::string_view type) {
    return type.starts_with('P') && has_points(type.substr(1));
}

std::size_t point_count_of(pugi::xml_node piece) {
    if (piece.attribute("Extent").empty()) return VtkXmlDocument::number_in(piece, "NumberOfPoints");
    std::istringstream extent(piece.attribute("Extent").value());  // the first and last index along each axis
    std::size_t count = 1;
    for (int axis = 0; axis < 3; ++axis) {
        int first = 0;
        int last = 0;
        if (!(extent >> first >> last)) VtkXmlDocument::fail(piece, "Extent must be six whole numbers");
        count = checked_product(
            count, static_cast<std::size_t>(std::max<std::int64_t>(std::int64_t{last} - first + 1, 0)));
    }
    return count;
}

Table read_piece(const VtkXmlDocument& document, pugi::xml_node piece, const Progress& progress) {
    const std::size_t count = point_count_of(piece);
    const pugi::xml_node points = piece.child("Points").child("DataArray");
    if (points.empty() && count == 0) return join_columns(0, {{"", Scalar::f32, 3}});
    const std::optional<ColumnArray> positions = document.read_array(points, "", count);
    if (!positions || positions->width < 2 || positions->width > 3 || positions->categories)
        VtkXmlDocument::fail(piece, "Points must have an array of numbers with three components");

    std::vector<ColumnArray> arrays{*positions};
    std::vector<std::string> remarks;
    for (const pugi::xml_node element : piece.child("PointData").children()) {
        if (element.attribute("type").empty()) continue;
        const std::string name = element.attribute("Name").empty() ? fmt::format("array{}", arrays.size())
                                                                   : element.attribute("Name").value();
        if (const std::optional<ColumnArray> array =
                document.read_array(element, name.empty() ? "value" : name, count)) {
            arrays.push_back(*array);
        } else {
            remarks.push_back(fmt::format("'{}' was left out, since mote cannot read its type, {}",
                                          excerpt(name), excerpt(element.attribute("type").value())));
        }
    }
    Table table = join_columns(count, arrays, progress);
    table.remarks.insert(table.remarks.end(), remarks.begin(), remarks.end());
    return table;
}

std::optional<double> time_in(const VtkXmlDocument& document) {
    for (const pugi::xml_node element : document.dataset().child("FieldData").children("DataArray")) {
        if (!names_vtk_time(element.attribute("Name").value()) ||
            element.attribute("NumberOfTuples").as_int(1) != 1)
            continue;
        if (const std::optional<ColumnArray> array = document.read_array(element, "time", 1);
            array && !array->categories) {
            const Table table = join_columns(1, {*array});
            return detail::load_real(table.layout.fields.front(), table.row(0));
        }
    }
    return std::nullopt;
}

/// Returns the file that an attribute names, which is relative to the file that it is in.
fs::path file_named(pugi::xml_node element, const char* attribute, const fs::path& own) {
    std::string name = element.attribute(attribute).value();
    std::ranges::replace(name, '\\', '/');
    return (own.parent_path() / name).lexically_normal();
}

std::vector<fs::path> piece_files(const VtkXmlDocument& document, const fs::path& own) {
    std::vector<fs::path> files;
    for (const pugi::xml_node piece : document.dataset().children("Piece")) {
        if (!piece.attribute("Source").empty()) files.push_back(file_named(piece, "Source", own));
    }
    return files;
}

Table read_dataset(const DataFile& file, const Progress& progress, bool may_be_an_index);

/// Reads files that another one lists, as one table.
Table read_listed(const std::vector<fs::path>& files, const Progress& progress, bool may_be_indices) {
    std::vector<Table> pieces;
    for (const fs::path& path : files) {
        const auto share_of_all = [&](double share) {
            progress((static_cast<double>(pieces.size()) + share) / static_cast<double>(files.size()));
        };
        try {
            pieces.push_back(
                read_dataset(DataFile(path), progress ? share_of_all : Progress(), may_be_indices));
        } catch (const Malformed& fault) {
            throw Malformed(
                fmt::format("'{}', which it lists: {}", excerpt(path.filename().string()), fault.what()));
        }
    }
    return concatenate(std::move(pieces));
}

Table read_dataset(const DataFile& file, const Progress& progress, bool may_be_an_index) {
    InputFile input = file.open(progress);
    if (is_legacy_vtk(input)) return read_legacy_vtk(input);
    const VtkXmlDocument document(input);
    const pugi::xml_node dataset = document.dataset();
    Table table;
    if (may_be_an_index && is_parallel_index(dataset.name())) {
        table = read_listed(piece_files(document, file.path()), progress, false);
    } else if (has_points(dataset.name())) {
        std::vector<Table> pieces;
        for (const pugi::xml_node piece : dataset.children("Piece"))
            pieces.push_back(read_piece(document, piece, progress));
        table = concatenate(std::move(pieces));
    } else {
        VtkXmlDocument::fail(
            dataset,
            fmt::format("its dataset is {}, which stores no points; save it from ParaView as .vtu or .vtp",
                        excerpt(dataset.name())));
    }
    if (!dataset.attribute("TimeValues").empty())
        VtkXmlDocument::fail(
            dataset, "it has several times in one dataset, which mote does not read; save a file for each");
    if (const std::optional<double> time = time_in(document)) table.time = time;
    table.is_own_set = true;
    return table;
}

/// A dataset, or a parallel index of its pieces.
class VtkDataset final : public Trajectory {
public:
    VtkDataset(const DataFile& file, const char* format, bool is_an_index) : Trajectory(file, format) {
        add_frame({});
        if (!is_an_index) return;
        InputFile input = file.open();
        index_.other_files = piece_files(VtkXmlDocument(input), path());
    }

private:
    [[nodiscard]] Table read_frame(std::size_t /*frame*/, std::size_t /*buffer*/,
                                   const ReadOptions& options) const override {
        return read_dataset(file_, options.progress, true);
    }
};

/// A collection. Files with the same time are the pieces of one buffer, unless they have different names or
/// groups.
class VtkCollection final : public Trajectory {
public:
    explicit VtkCollection(const DataFile& file) : Trajectory(file, "pvd") {
        index_.may_grow = true;
        InputFile input = file.open();
        const VtkXmlDocument document(input, true);
        std::map<double, Files> by_time;
        std::set<std::tuple<double, std::size_t, std::string>> parts;
        for (const pugi::xml_node element : document.dataset().children("DataSet")) {
            if (element.attribute("file").empty()) continue;
            const text::Number time = text::number_in(element.attribute("timestep").as_string("0"));
            if (!time.is_number() || std::isnan(time.value))
                VtkXmlDocument::fail(element, "timestep must be a number");
            const fs::path listed = file_named(element, "file", path());
            std::vector<fs::path>& pieces = by_time[time.value][buffer_of(element)];
            // A program that writes a time twice lists the same part twice.
            const bool is_again = !parts
                                       .emplace(time.value, buffer_of(element),
                                                element.attribute("part").as_string(listed.c_str()))
                                       .second;
            if (!is_again) pieces.push_back(listed);
            if (is_again && index_.remarks.empty())
                index_.remarks.push_back(
                    fmt::format("it lists the time {} twice, and the first file was taken", time.value));
            index_.other_files.push_back(listed);
        }
        for (auto& [time, files] : by_time) {
            Frame& frame = add_frame({.time = time});
            for (const auto& entry : files) frame.buffers.push_back(entry.first);
            files_.push_back(std::move(files));
        }
        if (!document.is_finished())
            index_.remarks.emplace_back("it is cut short, and the files that it lists so far were taken");
        leave_out_unfinished_frame();
    }

private:
    using Files = std::map<std::size_t, std::vector<fs::path>>;  ///< the pieces of each buffer

    std::size_t buffer_of(pugi::xml_node element) {
        std::string name = element.attribute("name").value();
        if (name.empty()) name = element.attribute("group").value();
        return buffer_called(name.empty() ? stem_of(path()) : name);
    }

    /// Drops the last frame if its files are missing or end early, as they do while a program writes them.
    void leave_out_unfinished_frame() {
        if (files_.size() < 2) return;
        for (const auto& [buffer, pieces] : files_.back()) {
            const auto unfinished = std::ranges::find_if(pieces, lacks_its_end);
            if (unfinished == pieces.end()) continue;
            index_.remarks.push_back(
                fmt::format("its last frame is cut short, and was left out: '{}' is missing or unfinished",
                            excerpt(unfinished->filename().string())));
            index_.is_waiting = true;
            index_.frames.pop_back();
            files_.pop_back();
            return;
        }
    }

    static bool lacks_its_end(const fs::path& path) try {
        InputFile file(path, {});
        if (!is_xml_vtk(file)) return file.size() < 64;
        file.go_to(file.size() - std::min(file.size(), signature_bytes));
        return file.peek(signature_bytes).find("</VTKFile") == std::string_view::npos;
    } catch (const Malformed&) {
        return true;
    }

    [[nodiscard]] Table read_frame(std::size_t frame, std::size_t buffer,
                                   const ReadOptions& options) const override {
        return read_listed(files_[frame].at(buffer), options.progress, true);
    }

    std::vector<Files> files_;  ///< for each frame
};

}  // namespace

bool is_xml_vtk(InputFile& file) {
    const std::string_view head = file.peek(signature_bytes);
    const std::size_t start = head.find("<VTKFile");
    return start != std::string_view::npos && !is_binary(head.substr(0, start));
}

std::shared_ptr<Trajectory> open_xml_vtk(const DataFile& file, const ReadOptions& /*options*/) {
    InputFile input = file.open();
    const std::string_view head = input.peek(signature_bytes);
    const std::size_t start = head.find("<VTKFile");
    const std::string_view tag = head.substr(start, head.find('>', start) - start);
    const auto has_type = [&](const char* type) { return tag.find(type) != std::string_view::npos; };
    if (has_type("Collection") && !has_type("DataSetCollection"))
        return std::make_shared<VtkCollection>(file);
    for (const auto& [type, format] : {std::pair{"PUnstructuredGrid", "pvtu"},
                                       {"PPolyData", "pvtp"},
                                       {"PStructuredGrid", "pvts"},
                                       {"PolyData", "vtp"},
                                       {"StructuredGrid", "vts"}}) {
        if (has_type(type)) return std::make_shared<VtkDataset>(file, format, is_parallel_index(type));
    }
    return std::make_shared<VtkDataset>(file, "vtu", false);
}

}  // namespace mote
