#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <mote/inspect/layout_text.hpp>
#include <mote/io/recording.hpp>

namespace mote {
namespace {

using Json = nlohmann::ordered_json;
constexpr const char* format_name = "mote recording";

Json json_of(const std::vector<Recording::File>& files) {
    Json list = Json::array();
    for (const Recording::File& file : files) {
        Json& entry =
            list.emplace_back(Json{{"name", file.buffer}, {"file", file.name}, {"types", Json::array()}});
        for (const Scalar type : file.types) entry["types"].push_back(to_string(type));
        if (file.position) entry["position"] = *file.position;
    }
    return list;
}

std::vector<Recording::File> files_in(const Json& list) {
    std::vector<Recording::File> files;
    for (const Json& entry : list) {
        Recording::File& file =
            files.emplace_back(Recording::File{entry.at("name"), entry.at("file"), {}, {}});
        if (file.name.find('/') != std::string::npos || !file.name.ends_with(".npy"))
            throw Malformed(
                fmt::format("'{}' is not the name of an .npy file in its folder", excerpt(file.name)));
        for (const Json& type : entry.at("types"))
            file.types.push_back(parse_layout(type.get<std::string>()).layout.fields.front().type);
        if (entry.contains("position")) file.position = entry.at("position");
    }
    return files;
}

std::uint64_t whole_at(const Json& object, const char* key) {
    if (!object.at(key).is_number_unsigned())
        throw Malformed(fmt::format("'{}' must be a whole number", key));
    return object.at(key);
}

}  // namespace

std::string Recording::manifest() const {
    Json steps = Json::array();
    for (const auto& [number, step] : steps_)
        steps.push_back(
            {{"step", number}, {"parameters", step.parameters}, {"buffers", json_of(step.files)}});
    const Json all{{"format", format_name},
                   {"version", version},
                   {"run",
                    {{"scene", run_.scene},
                     {"count", run_.count},
                     {"seed", run_.seed},
                     {"origin", run_.origin},
                     {"inputs", json_of(inputs_)}}},
                   {"current", current_},
                   {"steps", steps}};
    return all.dump(1) + '\n';
}

void Recording::parse(std::string_view manifest) try {
    const Json all = Json::parse(manifest, [](int depth, auto&&...) {
        return depth < 16 ? true : throw Malformed("it is nested too deeply");
    });
    if (!all.is_object() || all.value("format", "") != format_name)
        throw Malformed("it is not the manifest of a mote recording");
    if (const std::uint64_t found = whole_at(all, "version"); found != version)
        throw Malformed(fmt::format("it has version {}, and this mote reads version {}", found, version));
    const Json& run = all.at("run");
    run_ = {run.at("scene"), whole_at(run, "count"), static_cast<std::uint32_t>(whole_at(run, "seed")),
            run.at("origin")};
    inputs_ = files_in(run.at("inputs"));
    current_ = whole_at(all, "current");
    for (const Json& step : all.at("steps")) {
        const std::uint64_t number = whole_at(step, "step");
        steps_[number] = {number, step.at("parameters"), files_in(step.at("buffers"))};
        if (steps_[number].files.empty()) throw Malformed(fmt::format("step {} has no buffers", number));
    }
    if (!steps_.contains(current_))
        throw Malformed(fmt::format("its current step, {}, is not among its steps", current_));
} catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Malformed(std::string(message.substr(message.find(']') + 2)));
}

}  // namespace mote
