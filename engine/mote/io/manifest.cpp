#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <mote/core/error.hpp>
#include <mote/inspect/layout_text.hpp>
#include <mote/io/input_file.hpp>
#include <mote/io/manifest.hpp>

namespace mote {
namespace {

using Json = nlohmann::ordered_json;
constexpr const char* format_name = "mote recording";

Json json_of(const std::vector<Manifest::File>& files) {
    Json list = Json::array();
    for (const Manifest::File& file : files) {
        Json& entry =
            list.emplace_back(Json{{"name", file.buffer}, {"file", file.name}, {"types", Json::array()}});
        for (const Scalar type : file.types) entry["types"].push_back(to_string(type));
        if (const auto& position = file.position) entry["position"] = *position;
    }
    return list;
}

std::vector<Manifest::File> files_in(const Json& list) {
    std::vector<Manifest::File> files;
    for (const Json& entry : list) {
        Manifest::File& file = files.emplace_back(Manifest::File{entry.at("name"), entry.at("file"), {}, {}});
        if (file.name.find('/') != std::string::npos || !file.name.ends_with(".npy"))
            throw Malformed(
                fmt::format("'{}' is not the name of an .npy file in its folder", excerpt(file.name)));
        for (const Json& type : entry.at("types"))
            file.types.push_back(parse_layout(type.get<std::string>()).layout.fields.front().type);
        if (entry.contains("position")) file.position = entry.at("position");
    }
    return files;
}

std::uint64_t unsigned_at(const Json& object, const char* key) {
    if (!object.at(key).is_number_unsigned())
        throw Malformed(fmt::format("'{}' must be a whole number", key));
    return object.at(key);
}

Json parse_shallow(std::string_view text) {
    return Json::parse(text, [](int depth, auto&&...) {
        return depth < 16 ? true : throw Malformed("it is nested too deeply");
    });
}

std::string read_listing(const std::filesystem::path& path) {
    InputFile file(path, {});
    if (file.size() > (64 << 20)) throw Malformed("it is larger than 64 MiB");
    std::string text(file.size(), ' ');
    file.read(text.data(), text.size(), "it");
    return text;
}

/// Adds the files that a journal lists. A last line without its end is still being written.
void apply_journal(Manifest& manifest, std::string_view text) {
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
        const Json line = parse_shallow(text.substr(0, end));
        const std::uint64_t number = unsigned_at(line, "step");
        for (Manifest::File& file : files_in(line.at("buffers"))) {
            Manifest::Step& step = manifest.steps[manifest.current = number];
            step.number = number;
            std::erase_if(step.files,
                          [&](const Manifest::File& other) { return other.buffer == file.buffer; });
            step.files.push_back(std::move(file));
        }
    }
}

Manifest parse(const std::filesystem::path& folder) try {
    const Json all = parse_shallow(read_listing(folder / Manifest::file_name));
    if (!all.is_object() || all.value("format", "") != format_name)
        throw Malformed("it is not the manifest of a mote recording");
    if (const std::uint64_t found = unsigned_at(all, "version"); found != Manifest::version)
        throw Malformed(
            fmt::format("it has version {}, and this mote reads version {}", found, Manifest::version));
    Manifest manifest;
    if (all.contains("watch")) {
        manifest.program = all.at("watch").at("program");
        manifest.journal = all.at("watch").value("journal", "");
        if (manifest.journal.find('/') != std::string::npos)
            throw Malformed("its journal is not in its folder");
        for (const Json& found : all.at("watch").at("findings"))
            manifest.findings.push_back({found.at("buffer"), found.at("condition"),
                                         unsigned_at(found, "step"), unsigned_at(found, "index"),
                                         unsigned_at(found, "count")});
    } else {
        const Json& run = all.at("run");
        manifest.run = {run.at("scene"), unsigned_at(run, "count"),
                        static_cast<std::uint32_t>(unsigned_at(run, "seed")), run.at("origin")};
        manifest.inputs = files_in(run.at("inputs"));
    }
    manifest.current = unsigned_at(all, "current");
    for (const Json& step : all.at("steps")) {
        const std::uint64_t number = unsigned_at(step, "step");
        manifest.steps[number] = {number, step.at("parameters"), files_in(step.at("buffers"))};
        if (manifest.steps[number].files.empty())
            throw Malformed(fmt::format("step {} has no buffers", number));
    }
    if (!manifest.steps.contains(manifest.current))
        throw Malformed(fmt::format("its current step, {}, is not among its steps", manifest.current));
    std::string journal;
    try {
        if (!manifest.journal.empty()) journal = read_listing(folder / manifest.journal);
    } catch (const Malformed&) {  // NOLINT(bugprone-empty-catch): there is none, or a new manifest ended it
    }
    apply_journal(manifest, journal);
    return manifest;
} catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Malformed(std::string(message.substr(message.find(']') + 2)));
}

}  // namespace

std::string Manifest::escaped_for_json(std::string_view name) try {
    std::ignore = Json(name).dump();
    return std::string(name);
} catch (const Json::type_error&) {
    std::string escaped;
    for (const char letter : name) {
        const auto byte = static_cast<unsigned char>(letter);
        escaped += byte < 0x80 ? std::string(1, letter) : fmt::format("\\x{:02x}", byte);
    }
    return escaped;
}

bool Manifest::is_in(const std::filesystem::path& folder) {
    std::error_code unknown;
    return std::filesystem::exists(folder / file_name, unknown);
}

Manifest Manifest::read(const std::filesystem::path& folder) try {
    return parse(folder);
} catch (const Malformed& fault) {
    throw InputError(fmt::format("read the recording '{}'", (folder / file_name).string()), fault.what());
}

std::string Manifest::text() const {
    Json all{{"format", format_name}, {"version", version}};
    if (run) {
        all["run"] = {{"scene", run->scene},
                      {"count", run->count},
                      {"seed", run->seed},
                      {"origin", run->origin},
                      {"inputs", json_of(inputs)}};
    } else {
        all["watch"] = {{"program", program}, {"findings", Json::array()}};
        if (!journal.empty()) all["watch"]["journal"] = journal;
        for (const Finding& found : findings)
            all["watch"]["findings"].push_back({{"buffer", found.buffer},
                                                {"condition", found.condition},
                                                {"step", found.step},
                                                {"index", found.index},
                                                {"count", found.count}});
    }
    all["current"] = current;
    Json& list = all["steps"] = Json::array();
    for (const auto& [number, step] : steps)
        list.push_back({{"step", number}, {"parameters", step.parameters}, {"buffers", json_of(step.files)}});
    return all.dump(run ? 1 : -1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string Manifest::journal_line(std::uint64_t step, const File& file) {
    return Json{{"step", step}, {"buffers", json_of({file})}}.dump(-1, ' ', false,
                                                                   Json::error_handler_t::replace) +
           '\n';
}

}  // namespace mote
