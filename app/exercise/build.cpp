#include "exercise/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include <mote/core/error.hpp>
#include <mote/io/embedded.hpp>

#include "exercise/catalogue.hpp"
#include "exercise/libraries.hpp"

namespace mote::app {
namespace {

constexpr unsigned build_seconds = 120;

/// Rewrites each `<<<...>>>` as simulated_launch.hpp describes. Every line keeps its number.
std::string with_simulated_launches(std::string source) {
    for (std::size_t open = source.find("<<<"); open != std::string::npos;
         open = source.find("<<<", open + 1)) {
        const std::size_t close = source.find_first_of(';', open) < source.find(">>>", open)
                                      ? std::string::npos
                                      : source.find(">>>", open);
        if (close == std::string::npos || source.rfind("<<<", close) != open) continue;
        source.replace(close, 3, ")");
        source.replace(open, 3, " * ::mote::simulated::Launch(");
    }
    return source;
}

/// Returns the errors that a compiler or the linker has printed, or else the start of its output.
ExerciseBuild::Findings errors_in(const WorkFolder::Ending& ending) {
    if (ending.exit_code == 0) return {};
    if (ending.is_out_of_time)
        return {{"build", 0, fmt::format("The build took more than {} seconds.", build_seconds)}};
    const std::regex in_source(R"(exercise\.cu[(:](\d{1,9}))");
    const std::regex error(R"((?:error(?: #[-\w]+)?: |(undefined reference)))");
    ExerciseBuild::Findings findings;
    std::istringstream lines(ending.output);
    for (std::string line; std::getline(lines, line) && findings.size() < 10;) {
        line.resize(std::min<std::size_t>(line.size(), 400));
        std::smatch what;
        std::smatch where;
        if (!std::regex_search(line, what, error) || line.starts_with("collect2")) continue;
        findings.push_back({"build", std::regex_search(line, where, in_source) ? std::stoi(where[1]) : 0,
                            what[1].str() + what.suffix().str()});
    }
    if (findings.empty()) findings.push_back({"build", 0, ending.output.substr(0, 400)});
    return findings;
}

}  // namespace

ExerciseBuild::ExerciseBuild(const WorkFolder& folder, std::string source)
    : folder_(folder), source_(std::move(source)) {
    const ExerciseLibraries libraries = exercise_libraries();
    folder.write("liblayer.a", libraries.checking_layer);
    folder.write("libwindow.a", libraries.headless_window);
    folder.write("libsimulated.a", libraries.simulated_runtime);
    // The checking layer blames no line of a folder called include, but the line that called it.
    std::filesystem::create_directory(folder.path() / "include");
    write_supplied_files(folder.path() / "include");
    folder.write("include/simulated_launch.hpp", embedded_file("app/exercise/runtime/simulated_launch.hpp"));
}

WorkFolder::Ending ExerciseBuild::nvcc(std::vector<std::string> options) const {
    options.insert(options.begin(), {"nvcc", "-std=c++17", "-g", "-w", "-Iinclude"});
    WorkFolder::Ending ending = folder_.run(options, build_seconds);
    if (ending.exit_code == 127 && ending.output.starts_with("timeout"))
        throw Error("check an exercise",
                    "nvcc is not on the PATH. Install the CUDA Toolkit, which needs no GPU");
    return ending;
}

ExerciseBuild::Findings ExerciseBuild::compile(bool is_for_gpu) const {
    const auto compiled = [&](const std::string& source) {
        folder_.write("exercise.cu", source);
        return nvcc({is_for_gpu ? "-arch=native" : "-arch=sm_75", "-c", "exercise.cu", "-o", "exercise.o"});
    };
    Findings errors = errors_in(compiled(source_));
    if (errors.empty()) return errors;
    if (errors.front().message.starts_with("identifier \"gl"))
        errors.front().message +=
            " (most of OpenGL is declared only if GL_GLEXT_PROTOTYPES is defined before the first include)";
    // If the supplied files fail by themselves, the fault is the machine's, and must not cost the student
    // marks.
    if (const WorkFolder::Ending control = compiled("#include \"drawing.h\"\n"); control.exit_code != 0)
        throw Error("check an exercise",
                    "nvcc cannot compile even the supplied files, which need the headers of "
                    "GLFW and OpenGL (apt install libglfw3-dev libegl-dev). It said:\n" +
                        control.output);
    return errors;
}

ExerciseBuild::Findings ExerciseBuild::link(std::vector<std::string> options) const {
    options.insert(options.end(),
                   {"-o", program, fmt::format("-Xlinker={}", exercise_libraries().wrap_options),
                    "libwindow.a", "liblayer.a", "-lGL", "-lEGL", "-ldl", "-lpthread"});
    const WorkFolder::Ending ending = nvcc(std::move(options));
    if (ending.output.find("cannot find -l") != std::string::npos)
        throw Error(
            "check an exercise",
            "a library is missing (apt install libglfw3-dev libegl-dev). The linker said:\n" + ending.output);
    if (ending.output.find(".a(") != std::string::npos &&
        ending.output.find("undefined reference to `std::") != std::string::npos)
        throw Error("check an exercise",
                    "this machine's C++ library is too old for mote's. The linker said:\n" + ending.output);
    return errors_in(ending);
}

ExerciseBuild::Findings ExerciseBuild::link_for_gpu() const {
    const bool uses_driver = source_.find("<cuda.h>") != std::string::npos;
    return link({"-arch=native", "exercise.o", uses_driver ? "-lcuda" : "-lm"});
}

ExerciseBuild::Findings ExerciseBuild::build_simulated() const {
    folder_.write("exercise.cu", with_simulated_launches(source_));
    Findings errors = errors_in(nvcc({"-x", "c++", "-include", "simulated_launch.hpp", "-Xcompiler=-Og", "-c",
                                      "exercise.cu", "-o", "simulated.o"}));
    if (errors.empty()) errors = link({"-cudart=none", "--no-device-link", "simulated.o", "libsimulated.a"});
    // nvcc has accepted the source, so anything but a missing function of the student's is the simulation's
    // lack.
    const auto lacking = std::ranges::find_if(errors, [](const CheckResult::Finding& error) {
        return !error.message.starts_with("undefined reference") ||
               error.message.find("`cu") != std::string::npos ||
               error.message.find("`glfw") != std::string::npos;
    });
    if (lacking != errors.end())
        return {{"not-simulated", lacking->line,
                 "The program uses something that the check cannot simulate, such as a rare call of GLFW, "
                 "shared memory, cuRAND "
                 "or Thrust. "
                 "The compiler said: " +
                     lacking->message}};
    return errors;
}

}  // namespace mote::app
