#include "debug/opening.hpp"

#include <fmt/core.h>

#include <mote/sim/file/file_scene.hpp>

namespace mote::app {

void SavedState::restore(const Moment& moment) const {
    for (const std::size_t number : moment.state()) {
        const NamedBuffer& named = moment.buffers[number];
        for (const Side side : {Side::read, Side::write}) {
            const auto& tables = side == Side::write && !before.empty() ? before : now;
            const auto found = tables.find(named.name);
            if (found == tables.end())
                throw InputError("resume the recording", "it lacks the buffer " + named.name);
            const Table& table = found->second;
            const auto is_alike = [](const Field& a, const Field& b) {
                return a.type == b.type && a.offset == b.offset;
            };
            if (table.count != named.buffer->size() || table.layout.stride != named.layout.stride ||
                !std::ranges::equal(table.layout.fields, named.layout.fields, is_alike)) {
                throw InputError(
                    fmt::format("resume from '{}'", table.name),
                    fmt::format("it has {} rows of {} bytes, and the scene needs {} of its own {}-byte rows",
                                table.count, table.layout.stride, named.buffer->size(), named.layout.stride));
            }
            moment.copy(moment.address(*named.buffer, side), table.bytes.data(), named.buffer->size_bytes(),
                        named.buffer->memory().uses_cuda());
        }
    }
}

Opening Opening::of_table(Table table) {
    return {&file::scene_type(), {.from = std::make_shared<Table>(std::move(table))}, {}};
}

Opening Opening::of_album(std::shared_ptr<const file::Album> album) {
    std::shared_ptr<const Table> drawn = album->leaves.front().now.table;
    return {&file::scene_type(), {.from = std::move(drawn), .album = std::move(album)}, {}};
}

Opening Opening::of_folder(const std::filesystem::path& folder, const file::Album::Wish& wish,
                           const Progress& progress) {
    const auto series = std::make_shared<const Series>(Series::scan(folder));
    if (!series->run()) {
        if (wish.position && !wish.drawn && series->tracks().size() > 1)
            throw InputError("use --position", "the folder has several buffers; name one with --buffer");
        return of_album(std::make_shared<file::Album>(file::Album::open(series, wish, nullptr, progress)));
    }
    if (!wish.drawn && !wish.position) return of_recording(Recording::open(folder), wish.step, progress);
    return of_table(series->read(wish.drawn, wish.step, {.position = wish.position, .progress = progress}));
}

Opening Opening::of_recording(const Recording& recording, std::optional<std::uint64_t> step_number,
                              const Progress& progress) {
    const Recording::Step& step = recording.step(step_number);
    const Recording::Run& run = recording.run();
    const SceneType& type = scene_type(run.scene);
    Opening opening{&type, {run.count, run.seed, type.parameters}, {}};
    for (const std::string& assignment : step.parameters) opening.settings.parameters.assign(assignment);
    if (auto from = recording.read_input("from"))
        opening.settings.from = std::make_shared<Table>(std::move(*from));
    if (auto field = recording.read_input("field"))
        opening.settings.field = std::make_shared<Table>(std::move(*field));

    const auto tables_of = [&](const Recording::Step& saved) {
        std::map<std::string, Table> tables;
        for (const Recording::File& file : saved.files)
            tables[file.buffer] = recording.read(saved, file.buffer, {.progress = progress});
        return tables;
    };
    auto saved = std::make_shared<SavedState>(SavedState{step.number, tables_of(step), {}});
    if (const Table& first = saved->now.at(step.files.front().buffer);
        first.count != run.count || run.count == 0)
        throw InputError(fmt::format("resume from '{}'", first.name),
                         fmt::format("it has {} rows, and the manifest says {}", first.count, run.count));
    if (step.number > 0 && recording.steps().contains(step.number - 1) &&
        recording.step(step.number - 1).parameters == step.parameters)
        saved->before = tables_of(recording.step(step.number - 1));
    opening.saved = std::move(saved);
    return opening;
}

Opening Opening::of_path(const std::filesystem::path& path, const ReadOptions& options) {
    const auto folder = recording_at(path);
    return folder ? of_folder(*folder, {}, options.progress) : of_table(read_table(path, options));
}

std::optional<std::filesystem::path> recording_at(const std::filesystem::path& path) {
    if (path.filename() == "manifest.json") return path.parent_path() / ".";
    if (std::error_code unknown; !std::filesystem::is_directory(path, unknown)) return std::nullopt;
    return path;
}

}  // namespace mote::app
