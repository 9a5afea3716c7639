#include <fmt/core.h>

#include <cstring>

#include <mote/inspect/checksum.hpp>
#include <mote/viewer/saving.hpp>

namespace mote {

Recording::Run identity_of(const Simulation& simulation) {
    const SceneSettings& settings = simulation.settings();
    std::string origin = settings.planted ? origin_of(*settings.planted) : "";
    const std::vector<std::string> assignments = settings.parameters.assignments();
    for (std::size_t i = 0; i < assignments.size(); ++i) {
        const Parameter& parameter = settings.parameters.list()[i];
        // Values that older releases did not record are left out, so that their recordings still match.
        if (parameter.restarts &&
            std::ranges::count(simulation.type().assignments_before_recorded, assignments[i]) == 0)
            origin += fmt::format("{}={} ", parameter.name, parameter.value);
    }
    Checksum files;
    for (const Table* table : {settings.from.get(), settings.field.get()}) {
        const std::size_t bytes = table == nullptr ? 0 : table->count * table->layout.stride;
        files.add(bytes);
        for (std::size_t at = 0; at < bytes; at += sizeof(std::uint64_t)) {
            std::uint64_t word = 0;
            std::memcpy(&word, table->bytes.data() + at, std::min(sizeof word, bytes - at));
            files.add(word);
        }
    }
    origin += settings.from || settings.field ? "files=" + files.text() : "files=none";
    return {simulation.type().name, simulation.point_count(), settings.seed, origin};
}

Recording open_recording(const Workspace& workspace, const std::filesystem::path& folder) {
    if (workspace.simulation() == nullptr)
        throw InputError("save a recording", "a file does not move; export its rows instead");
    return Recording::open_for(folder, identity_of(*workspace.simulation()));
}

void save_step(Workspace& workspace, const std::filesystem::path& folder, Saving saving) {
    Recording recording = open_recording(workspace, folder);
    const Simulation& simulation = *workspace.simulation();
    std::map<std::string, const Table*> inputs;
    if (const auto& from = simulation.settings().from) inputs["from"] = from.get();
    if (const auto& field = simulation.settings().field) inputs["field"] = field.get();
    workspace.with_mapped_state([&](const MappedState& mapped) {
        const auto save_side = [&](Side side, std::uint64_t number, bool make_current) {
            std::vector<Elements> state;
            for (const std::size_t buffer : mapped.state_buffers())
                state.push_back(mapped.elements(buffer, side));
            recording.save(mapped.runner, number, simulation.parameters().assignments(), state, inputs,
                           make_current);
        };
        save_side(Side::read, simulation.step_number(), saving != Saving::as_an_extra);
        if (saving == Saving::with_step_before && simulation.has_previous_step())
            save_side(Side::write, simulation.step_number() - 1, false);
    });
}

}  // namespace mote
