#include "config/live_status.hpp"

#include <fmt/core.h>

#include <mote/sources/running_programs.hpp>

namespace mote::app {

std::string live_status_text(const FileSource& source) {
    const RunningPrograms* programs = source.loaded()->request.programs.get();
    const RunningPrograms::Status status =
        programs != nullptr ? programs->status() : RunningPrograms::Status();
    const FileSource::Origin origin = source.origin();
    if (status.attached == 0 && !status.problem.empty())
        return "the program is not attached: " + status.problem;
    if (status.attached == 0 && !status.has_ended) return "";
    if (status.attached == 0)
        return origin == FileSource::Origin::files
                   ? "the program has ended"
                   : "the program has ended, and this is the last step that it shared";
    constexpr std::array routes{"this step is from its recording",
                                "its data comes through shared host memory", "its data stays on the GPU"};
    return fmt::format("the {} is {}, and {}{}{}",
                       status.attached == 1 ? "program" : fmt::format("job of {} ranks", status.attached),
                       status.is_paused ? "paused" : "running", routes.at(static_cast<std::size_t>(origin)),
                       status.problem.empty() ? "" : "; ", status.problem);
}

}  // namespace mote::app
