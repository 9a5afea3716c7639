#include "cli/doctor.hpp"

#include <fmt/core.h>

#include <mote/core/detail/sizes.hpp>
#include <mote/gl/detail/old_opengl.hpp>
#include <mote/gl/window.hpp>
#include <mote/interop/diagnosis.hpp>
#include <mote/render/sprite_pass.hpp>

#include "common/headless.hpp"
#include "common/json.hpp"
#include "common/restart.hpp"

namespace mote::app {
namespace {

/// Holds what `mote doctor` found out about the machine and its display.
struct Examination {
    Machine machine;
    std::optional<float> content_scale;  ///< The display's scale, if a window could be opened.
    std::optional<Problem> window_problem;
};

/// Probes the machine, through a hidden window if possible. A window's context may be on another card than a
/// headless one, and the window is what people use.
Examination examine() {
    Problem problem{"there is no display", "Use --serve for a browser, or --headless, or set DISPLAY."};
    if (has_display()) {
        try {
            const Window window({.visible = false});
            return {probe_machine(), window.content_scale(), std::nullopt};
        } catch (const detail::OldOpenGlError& error) {
            // Restart with software OpenGL, as a run would, so that the report describes what a run gets.
            if (!is_software_opengl_chosen()) throw;
            problem = {error.summary(), "Update Mesa, whose software OpenGL has 4.5 from version 20.2 on."};
        } catch (const Error& error) {
            problem = {error.summary(),
                       "Check that DISPLAY names a running display with OpenGL 4.5, or use --headless."};
        }
    }
    return {Headless().machine(), std::nullopt, problem};
}

Json to_json(const std::optional<Problem>& problem) {
    if (!problem) return {{"works", true}, {"cause", nullptr}, {"remedy", nullptr}};
    return {{"works", false}, {"cause", problem->cause}, {"remedy", problem->remedy}};
}

void print_examination_as_json(const Examination& examination) {
    const Machine& machine = examination.machine;
    const auto version = [](int number) { return number == 0 ? Json() : Json(format_cuda_version(number)); };
    Json report{{"driver", version(machine.versions.driver)},
                {"runtime", version(machine.versions.runtime)},
                {"gpus", Json::array()}};
    for (const Device& device : machine.devices) {
        report["gpus"].push_back({{"name", device.name},
                                  {"compute_capability", device.compute_capability},
                                  {"memory_bytes", device.memory_bytes},
                                  {"selected", machine.device && machine.device->index == device.index}});
    }
    report["cuda"] = to_json(machine.cuda_problem);
    report["opengl"] = to_json(machine.gl_problem);
    report["opengl"]["renderer"] = machine.gl ? Json(machine.gl->renderer) : Json();
    report["opengl"]["version"] = machine.gl ? Json(machine.gl->version) : Json();
    report["window"] = to_json(examination.window_problem);
    report["window"]["content_scale"] = examination.content_scale ? Json(*examination.content_scale) : Json();
    report["interop"] = to_json(machine.interop_problem);
    for (const ModeInfo& mode : modes)
        report["modes"][mode.name] = to_json(machine.problem_with({mode.mode}));
    report["auto"] = machine.gl ? Json(to_string(machine.best_mode(true))) : Json();
    print_object(report);
}

void print_row(std::string_view label, std::string_view text) {
    fmt::print("{:<11}{}\n", label, text);
}

void print_check(std::string_view label, const std::optional<Problem>& problem, std::string_view success) {
    print_row(label, problem ? "NO: " + problem->cause : success);
    if (problem) print_row("", problem->remedy);
}

void print_examination_as_text(const Examination& examination) {
    const Machine& machine = examination.machine;
    const auto [driver, runtime] = machine.versions;
    if (runtime != 0)
        print_row("Driver", driver == 0 ? "none" : "supports CUDA " + format_cuda_version(driver));
    print_row("Runtime", runtime == 0 ? "none" : "CUDA " + format_cuda_version(runtime));
    for (const Device& device : machine.devices) {
        const bool selected = machine.device && machine.device->index == device.index;
        print_row(fmt::format("GPU {}", device.index),
                  fmt::format("{}, sm_{}, {}{}", device.name, device.compute_capability,
                              detail::format_bytes(device.memory_bytes), selected ? " (selected)" : ""));
    }
    print_check("CUDA", machine.cuda_problem, "works: a kernel wrote, and the values came back");
    const GlInfo gl = machine.gl.value_or(GlInfo{});
    print_check("OpenGL", machine.gl_problem, fmt::format("{}; {}", gl.renderer, gl.version));
    if (machine.device && machine.gl) {
        print_check("Interop", machine.interop_problem,
                    "works: a kernel wrote into a VBO, and OpenGL read the values back");
        print_row("Staging", machine.shared_staging ? "shared: mode pinned reaches OpenGL by DMA alone"
                                                    : "not shared: mode pinned uploads with glBufferSubData");
    } else {
        print_row("Interop", "NO: it needs both CUDA and OpenGL");
    }
    print_check("Window", examination.window_problem,
                fmt::format("opens, at content scale {}; if the panels are too small, use --ui-scale 2",
                            examination.content_scale.value_or(1)));
    if (machine.gl) {
        print_row("Sprites", fmt::format("this driver crops points at {} pixels; mote draws quads above {}",
                                         gl.max_point_size, largest_point_sprite));
    }

    fmt::print("\nModes\n");
    for (const ModeInfo& mode : modes) {
        const auto problem = machine.problem_with({mode.mode});
        const bool chosen = mode.mode == machine.best_mode(true);
        fmt::print("  {:<11}{}\n", mode.name,
                   problem ? "no: " + problem->cause
                           : std::string("works") + (chosen ? " (auto chooses this)" : ""));
    }
}

}  // namespace

void doctor(bool json) {
    (json ? print_examination_as_json : print_examination_as_text)(examine());
}

}  // namespace mote::app
