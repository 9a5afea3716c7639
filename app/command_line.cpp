#include "command_line.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iostream>

#include <mote/core/error.hpp>

#include "commands/bench.hpp"
#include "commands/doctor.hpp"
#include "commands/run.hpp"

namespace mote::app {
namespace {

enum ExitCode : std::uint8_t { done = 0, found_something = 1, bad_input = 2, machine_cannot = 3 };

CLI::App* add_run(CLI::App& app, RunOptions& options) {
    CLI::App* run = app.add_subcommand("run", "Run a scene. This is the default command.");
    run->add_option("scene", options.scene, "The scene: " + scene_names())->type_name("SCENE");
    CLI::Option* count = run->add_option("-n,--count", options.count,
                                         "Particles, such as 16M, 1e6 or 250k; the default suits the machine")
                             ->type_name("COUNT");
    run->add_option("--mode", options.mode,
                    "auto, interop, device, pinned, pageable, zero-copy, managed or cpu")
        ->type_name("MODE");
    run->add_option("--renderer", options.renderer, "auto, gl, or none to draw nothing")->type_name("NAME");
    run->add_option("--seed", options.seed, "Chooses the first state")->type_name("N");
    run->add_option("--preset", options.preset, "A named set of the scene's parameters")->type_name("NAME");
    run->add_option("--set", options.assignments, "One parameter; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    run->add_option("--config", options.config,
                    "Options and parameters as KEY = VALUE lines; the command line wins")
        ->type_name("FILE");
    run->add_option("--from", options.from, "Start from the points in an Nx3 or Nx4 .npy file")
        ->type_name("FILE")
        ->excludes(count);
    run->add_option("--field", options.field, "Take velocities from an (NX, NY, NZ, 3) .npy file")
        ->type_name("FILE");
    run->add_option("--substeps", options.substeps,
                    "Steps in each frame of the window; the default suits the scene")
        ->type_name("N");
    run->add_option("--block-size", options.block_size, "Threads in each block of a kernel")->type_name("N");
    run->add_flag("--write-combined", options.write_combined, "Make zero-copy memory write-combined");
    run->add_option("--ui-scale", options.ui_scale,
                    "The size of the panels, from 0.5 to 4; the default follows the display")
        ->type_name("X");
    run->add_flag("--headless", options.headless, "Run without a window or a display");
    run->add_option("--steps", options.steps, "Stop after this many steps; 100 when headless")
        ->type_name("N");
    run->add_option("--size", options.size, "Of the window or picture; 1280x720 by default")
        ->type_name("WxH");
    run->add_option("--screenshot", options.screenshot, "Save the last frame")->type_name("FILE.png");
    run->add_flag("--json", options.json, "Print the result as one JSON object");
    return run;
}

CLI::App* add_bench(CLI::App& app, BenchOptions& options) {
    CLI::App* bench = app.add_subcommand("bench", "Measure this machine.");
    bench->add_option("suite", options.suite, "One of " + bench_suite_names() + "; all of them by default")
        ->type_name("SUITE");
    bench->add_option("-n,--count", options.count, "Particles, in place of each suite's own counts")
        ->type_name("COUNT");
    CLI::Option* json = bench->add_flag("--json", options.json, "Print one JSON object");
    bench->add_flag("--csv", options.csv, "Print CSV")->excludes(json);
    return bench;
}

bool names_a_command(const CLI::App& app, const std::string& word) {
    return word == "-h" || word == "--help" || word == "--version" ||
           !app.get_subcommands([&](const CLI::App* command) { return command->check_name(word); }).empty();
}

ExitCode dispatch(std::vector<std::string>& arguments) {
    CLI::App app("mote shows particles that live in GPU memory, and shows the memory too.", "mote");
    app.set_version_flag("--version", "mote " MOTE_VERSION);
    app.require_subcommand(1);
    app.footer("`mote COMMAND --help` lists a command's options.");

    RunOptions run_options;
    BenchOptions bench_options;
    bool doctor_json = false;
    ExitCode outcome = done;
    add_run(app, run_options)->callback([&] { outcome = run(run_options) ? done : found_something; });
    add_bench(app, bench_options)->callback([&] { bench(bench_options); });
    app.add_subcommand("doctor", "Say what works on this machine, and how to mend what does not.")
        ->callback([&] { doctor(doctor_json); })
        ->add_flag("--json", doctor_json, "Print one JSON object");

    if (arguments.empty() || !names_a_command(app, arguments.front()))
        arguments.insert(arguments.begin(), "run");
    std::ranges::reverse(arguments);  // as CLI11 wants them
    try {
        app.parse(arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? done : bad_input;
    }
    return outcome;
}

}  // namespace

int run_command_line(std::vector<std::string> arguments) noexcept {
    try {
        const ExitCode code = dispatch(arguments);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw Error("write to standard output", std::strerror(errno));
        return code;
    } catch (const InputError& error) {
        std::cerr << "mote: " << error.summary() << '\n';
        return bad_input;
    } catch (const AllocationError& error) {
        std::cerr << "mote: " << error.summary() << '\n';
    } catch (const Error& error) {
        // The source location helps with a failure that nobody foresaw, and those carry a CUDA code.
        std::cerr << "mote: " << (error.code() != 0 ? error.what() : error.summary()) << '\n';
    } catch (const std::exception& error) {
        std::cerr << "mote: " << error.what() << '\n';
    }
    return machine_cannot;
}

}  // namespace mote::app
