#include <fmt/ranges.h>

#include <mote/core/detail/names.hpp>
#include <mote/io/export.hpp>
#include <mote/io/output_file.hpp>
#include <mote/io/recording.hpp>

namespace mote {
namespace {

namespace fs = std::filesystem;

/// Returns the table's position columns in the syntax of --position, such as "0,1,2".
std::string position_text(const Table& table) {
    std::vector<std::ptrdiff_t> columns;
    for (const Field& axis : table.position)
        columns.push_back(std::ranges::find(table.layout.fields, axis.offset, &Field::offset) -
                          table.layout.fields.begin());
    return fmt::to_string(fmt::join(columns, ","));
}

/// Returns whether the folder has .npy files other than those that a failed save may have left.
bool has_foreign_arrays(const fs::path& folder) {
    std::error_code error;
    for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator();
         next.increment(error)) {
        const std::string stem = next->path().stem();
        const std::size_t dash = stem.find_last_not_of("0123456789");
        const bool is_ours = stem == "from" || stem == "field" ||
                             (dash < stem.size() && stem[dash] == '-' && stem.size() - dash > 6);
        if (!is_ours && detail::same_name(next->path().extension().string(), ".npy")) return true;
    }
    return false;
}

}  // namespace

Recording Recording::open(const fs::path& folder) {
    Recording recording;
    recording.folder_ = folder;
    recording.manifest_ = Manifest::read(folder);
    if (!recording.manifest_.run)
        throw InputError(fmt::format("use '{}' as a saved run", folder.string()),
                         "it is the recording of a watched program, which `mote view` opens");
    return recording;
}

Recording Recording::open_for(const fs::path& folder, const Run& run) {
    const std::string action = fmt::format("save into '{}'", folder.string());
    if (Manifest::is_in(folder)) {
        Recording existing = open(folder);
        if (const Run other = existing.run(); other != run) {
            throw InputError(action, fmt::format("it holds another run ({}, {} particles, seed {}, from {}); "
                                                 "choose another folder, or remove it",
                                                 other.scene, other.count, other.seed, other.origin));
        }
        return existing;
    }
    if (has_foreign_arrays(folder))
        throw InputError(action,
                         "it has other .npy files, which a recording would hide; choose another folder");
    if (std::error_code error; fs::create_directories(folder, error), error)
        throw InputError(action, error.message());
    // Test now that the folder is writable, so that a long run does not fail only when it saves.
    const OutputFile trial(folder / Manifest::file_name);
    Recording fresh;
    fresh.folder_ = folder;
    fresh.manifest_.run = run;
    return fresh;
}

const Recording::Step& Recording::step(std::optional<std::uint64_t> number) const {
    const auto found = manifest_.steps.find(number.value_or(manifest_.current));
    if (found != manifest_.steps.end()) return found->second;
    std::vector<std::uint64_t> numbers;
    numbers.reserve(manifest_.steps.size());
    for (const auto& entry : manifest_.steps) numbers.push_back(entry.first);
    throw InputError(
        fmt::format("find step {} in '{}'", number.value_or(manifest_.current), folder_.string()),
        "it has " + excerpt(fmt::to_string(fmt::join(numbers, ", "))));
}

Table read_recorded(const fs::path& folder, const Manifest::File& file, ReadOptions options) {
    options.keeps_last_axis = file.types.size() == 1;
    options.is_listed_in_manifest = true;
    options.time_axis.reset();
    if (!options.position) options.position = file.position;
    Table table = read_table(folder / file.name, options);
    std::vector<Field>& fields = table.layout.fields;
    const auto agrees = [](const Field& field, Scalar type) {
        return field.type == (type == Scalar::bf16 ? Scalar::u16 : type);
    };
    if (!std::ranges::equal(fields, file.types, agrees))
        throw InputError(fmt::format("read '{}'", table.name),
                         "its fields are not those that the manifest gives");
    for (std::size_t i = 0; i < fields.size(); ++i) {
        fields[i].type = file.types[i];
        for (Components* components : {&table.position, &table.velocity, &table.colour}) {
            for (Field& field : *components)
                field.type = field.offset == fields[i].offset ? fields[i].type : field.type;
        }
    }
    return table;
}

Table Recording::read_file(const fs::path& folder, const File& file, ReadOptions options) {
    const bool has_position = options.position || file.position;
    Table table = read_recorded(folder, file, std::move(options));
    table.remarks.clear();  // they would only be about field names that mote itself wrote
    if (!has_position && table.layout.fields.front().name != "x") table.position.clear();
    return table;
}

Table Recording::read(const Step& step, const std::optional<std::string>& buffer,
                      const ReadOptions& options) const {
    return read_file(folder_,
                     step.files[buffer ? detail::find_name("buffer", *buffer, step.files, &File::buffer) : 0],
                     options);
}

std::optional<Table> Recording::read_input(const std::string& name) const {
    const auto found = std::ranges::find(manifest_.inputs, name, &File::buffer);
    return found == manifest_.inputs.end() ? std::nullopt : std::optional(read_file(folder_, *found, {}));
}

Recording::File Recording::write_file(JobRunner& runner, const Elements& elements,
                                      const std::string& stem) const {
    File file{elements.name, stem + ".npy", {}, {}};
    // Choose an unused name, because the manifest on disk may still refer to an existing file.
    for (int copy = 2; fs::exists(folder_ / file.name); ++copy)
        file.name = fmt::format("{}-{}.npy", stem, copy);
    for (const Field& field : elements.layout.fields) file.types.push_back(field.type);
    write_npy(runner, elements, folder_ / file.name);
    return file;
}

std::vector<std::string> Recording::file_names() const {
    std::vector<std::string> names;
    names.reserve(manifest_.inputs.size() + manifest_.steps.size());
    for (const File& file : manifest_.inputs) names.push_back(file.name);
    for (const auto& entry : manifest_.steps) {
        for (const File& file : entry.second.files) names.push_back(file.name);
    }
    std::ranges::sort(names);
    return names;
}

void Recording::remove_files_not_in(const Recording& other) const {
    const std::vector<std::string> kept = other.file_names();
    std::error_code ignored;
    for (const std::string& name : file_names()) {
        if (!std::ranges::binary_search(kept, name)) fs::remove(folder_ / name, ignored);
    }
}

void Recording::save(JobRunner& runner, std::uint64_t number, std::vector<std::string> parameters,
                     const std::vector<Elements>& buffers, const std::map<std::string, const Table*>& inputs,
                     bool make_current) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder_, ignored)) {
        // A temporary file is named NAME.npy.PID.mote-partial, so this gives its original extension.
        const fs::path ending = entry.path().stem().stem().extension();
        if (ending == ".npy" || ending == ".json") OutputFile::remove_if_abandoned(entry);
    }

    Recording next = *this;
    Step& step = next.manifest_.steps[number] = {number, std::move(parameters), {}};
    next.manifest_.inputs.clear();
    if (make_current || manifest_.steps.empty()) next.manifest_.current = number;
    try {
        for (const auto& [name, table] : inputs) {
            Elements elements = table->elements();
            elements.name = name;
            File& file = next.manifest_.inputs.emplace_back(write_file(runner, elements, name));
            if (!table->position.empty()) file.position = position_text(*table);
        }
        for (const Elements& buffer : buffers)
            step.files.push_back(write_file(runner, buffer, fmt::format("{}-{:06}", buffer.name, number)));
        OutputFile manifest_file(folder_ / Manifest::file_name);
        manifest_file.write(next.manifest_.text());
        manifest_file.commit();
    } catch (...) {
        next.remove_files_not_in(*this);
        throw;
    }
    remove_files_not_in(next);
    *this = std::move(next);
}

}  // namespace mote
