#include "exercise/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include <mote/core/error.hpp>

#include "exercise/build.hpp"

namespace mote::app {
namespace {

namespace run_files = exercise::run_files;

std::vector<CheckResult::Finding> read_findings(const WorkFolder& folder) {
    std::vector<CheckResult::Finding> findings;
    std::istringstream lines(folder.read(run_files::findings, 1 << 16));
    for (CheckResult::Finding finding;
         lines >> finding.rule >> finding.line >> std::ws && std::getline(lines, finding.message);) {
        if (finding.rule == run_files::machine_cannot) throw Error("check an exercise", finding.message);
        findings.push_back(finding);
    }
    return findings;
}

/// Reads the last picture that the program showed, and returns how many frames it has shown.
int read_picture(const WorkFolder& folder, std::optional<Image>& picture) {
    const std::string bytes = folder.read(run_files::picture, 64 << 20);
    const std::size_t start = bytes.find('\n') + 1;
    int frames = 0;
    Image image;
    std::istringstream(bytes.substr(0, start)) >> frames >> image.width >> image.height;
    const std::ptrdiff_t row = 3L * image.width;
    if (row <= 0 || image.height <= 0 || std::ssize(bytes) != std::ptrdiff_t(start) + (row * image.height))
        return frames;
    for (auto end = bytes.end(); std::ssize(image.rgb) < row * image.height;
         end -= row)  // the bottom row came first
        image.rgb.insert(image.rgb.end(), end - row, end);
    picture = std::move(image);
    return frames;
}

int line_that_includes_drawing(const std::string& source) {
    std::istringstream lines(source);
    int number = 0;
    for (std::string line; ++number, std::getline(lines, line);) {
        std::erase(line, ' ');
        if (line.starts_with("#include") && line.find("drawing.h") != std::string::npos) return number;
    }
    return 0;
}

CheckResult run_program(const WorkFolder& folder, const CheckRequest& request, bool is_on_gpu) {
    folder.write(run_files::task, fmt::format("{} {:d}", static_cast<int>(request.expected), is_on_gpu));
    folder.write(run_files::findings, "");
    folder.write(run_files::picture, "");
    const WorkFolder::Ending ending = folder.run({ExerciseBuild::program}, request.seconds);
    CheckResult result{read_findings(folder), true, is_on_gpu, ending.output.substr(0, 2000)};
    const int frames = read_picture(folder, result.picture);
    const int wanted = request.expected == exercise::Expected::anything ? 1 : exercise::frame_count;
    const auto add = [&](const char* rule, std::string message) {
        result.findings.push_back({rule, 0, std::move(message)});
    };
    if (ending.is_out_of_time) {
        add("time-limit",
            fmt::format("The program was stopped after {} seconds and {} frames.", request.seconds, frames));
    } else if (result.findings.empty() && ending.exit_code != 0) {
        add("exit-code",
            fmt::format("The program ended with code {}, after {} frames.", ending.exit_code, frames));
    } else if (result.findings.empty() && frames < wanted) {
        add("too-few-frames",
            fmt::format("The program ended after {} frames, before its window asked to close.", frames));
    }
    return result;
}

}  // namespace

CheckResult check_program(const CheckRequest& request) {
    if (!request.may_use_drawing) {
        if (const int line = line_that_includes_drawing(request.source); line > 0)
            return {{{"build", line, "In this exercise, the window and the drawing are yours to write."}}};
    }
    const WorkFolder folder;
    const ExerciseBuild build(folder, request.source);
    CheckResult result{build.compile(request.runtime != Runtime::simulated)};
    if (!result.findings.empty()) return result;

    if (request.runtime != Runtime::gpu) {
        result.findings = build.build_simulated();
        if (result.findings.empty()) result = run_program(folder, request, false);
        const bool is_students_fault = std::ranges::any_of(
            result.findings,
            [](const CheckResult::Finding& finding) { return finding.rule != "not-simulated"; });
        if (request.runtime == Runtime::simulated || is_students_fault) return result;
    }
    result = {build.link_for_gpu()};
    return result.findings.empty() ? run_program(folder, request, true) : result;
}

}  // namespace mote::app
