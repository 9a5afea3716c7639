#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <system_error>

#include <mote/core/error.hpp>
#include <mote/gl/detail/old_opengl.hpp>

#include "cli/bench.hpp"
#include "cli/doctor.hpp"
#include "cli/exercise.hpp"
#include "cli/files.hpp"
#include "cli/lesson.hpp"
#include "cli/run.hpp"
#include "cli/stepper.hpp"
#include "cli/view.hpp"
#include "common/restart.hpp"
#include "common/standard_streams.hpp"
#include "config/serve_address.hpp"
#include "python/python_view.hpp"

namespace mote::app {
namespace {

enum ExitCode : std::uint8_t { done = 0, found_something = 1, bad_input = 2, machine_cannot = 3 };

void add_file_options(CLI::App& command, FileOptions& options) {
    const auto add = [&](const char* name, FileOptions::Text& value, const char* type, const char* help) {
        command.add_option(name, value, help)->type_name(type)->group("Reading files");
    };
    add("--position", options.position, "A,B,C", "The columns of the positions: names, or numbers from 0");
    add("--layout", options.layout, "FIELDS", "Read raw binary, such as x:f32,y:f32,z:f32,pad:u8[20]");
    add("--offset", options.offset, "BYTES", "What to skip at the start of a raw file");
    add("--shape", options.shape, "HxW", "The grid in a raw file, the slowest axis first");
    add("--pitch", options.pitch, "BYTES", "From one row of that grid to the next");
    add("--buffer", options.buffer, "NAME",
        "Of data that has several; by default the first, or the positions");
    add("--step", options.step, "N",
        "By the data's own number; a folder opens at its last, and a file at its first");
    add("--frame", options.frame, "I", "The same by counting from 0; -1 is the last");
    add("--time-axis", options.time_axis, "N", "The axis of an array along which its frames lie");
    command.add_flag("--transpose", options.transpose, "Take an array's or a table's columns as its rows")
        ->group("Reading files");
}

void add_remote_options(CLI::App& command, RunOptions& options) {
    command
        .add_option("--serve", options.serve,
                    "Show the window in a browser, on this port; 0 takes a free one")
        ->type_name("[PORT]");
    command
        .add_option("--listen", options.listen,
                    "Serve at this address, unencrypted, and not only to this machine")
        ->type_name("ADDRESS");
    command.add_option("--notebook", options.notebook)->group("");  // only Python gives this, so it is hidden
}

void add_display_options(CLI::App& command, RunOptions& options) {
    command
        .add_option("--mode", options.mode,
                    "auto, interop, device, pinned, pageable, zero-copy, managed, cpu or external")
        ->type_name("MODE");
    command.add_option("--renderer", options.renderer, "auto, gl, splat, or none to draw nothing")
        ->type_name("NAME");
    command
        .add_option("--style", options.style,
                    "glow adds up light; in points the nearest wins; surface shows a liquid")
        ->type_name("NAME");
    command.add_option("--palette", options.palette, "moss, heat or ice, in place of the scene's colours")
        ->type_name("NAME");
    command
        .add_option("--ui-scale", options.ui_scale,
                    "The size of the panels, from 0.5 to 4; the default follows the display")
        ->type_name("X");
    command.add_flag("--headless", options.headless, "Run without a window or a display");
    add_remote_options(command, options);
    command.add_option("--size", options.size, "Of the window or picture; 1280x720 by default")
        ->type_name("WxH");
    command.add_option("--screenshot", options.screenshot, "Save the last frame")->type_name("FILE.png");
    command
        .add_option("--screenshot-size", options.screenshot_size, "Of screenshots, if not that of the frames")
        ->type_name("WxH");
}

template <class Paths>
CLI::App* add_reader(CLI::App& app, const char* name, const char* help, Paths& path, FileOptions& file) {
    CLI::App* command = app.add_subcommand(name, help);
    command
        ->add_option("path", path, "A data file, a recording, a folder of numbered files, or a list of them")
        ->type_name("PATH")
        ->required();
    add_file_options(*command, file);
    return command;
}

CLI::App* add_view(CLI::App& app, ViewOptions& options) {
    CLI::App* view =
        add_reader(app, "view", "Show files and folders as points or heat maps, or make figures of them.",
                   options.paths, options.run.file);
    add_display_options(*view, options.run);
    const char* group = "Showing the data";
    const auto add = [&](const char* name, RunOptions::Text& value, const char* type, const char* help) {
        view->add_option(name, value, help)->type_name(type)->group(group);
    };
    add("--draw", options.draw, "B,B,...", "The buffers to draw as sets of points");
    add("--where", options.where, "EXPR", "Show only what passes this filter");
    add("--colour,--color", options.colour, "EXPR",
        "Colour by a field or a formula, such as speed; or #RRGGBB");
    add("--range", options.range, "LO:HI",
        "The values at the ends of the colours; by default those of all steps");
    add("--scale", options.scale, "NAME", "linear, log, diverging or categories");
    add("--radius", options.radius, "EXPR", "Of the spheres; by default a field called radius");
    add("--arrows", options.arrows, "B|X,Y,Z",
        "Draw a vector: a buffer, a name such as velocity, or its components");
    add("--against", options.against, "PATH", "Colour each point by its difference from another run");
    add("--clip", options.clip, "AXIS=LO:HI", "Show only a slab, such as z=0:0.5");
    view->add_flag("--map", options.map, "Show a heat map, even if the data has positions")->group(group);
    add("--slice", options.slice, "I,:,:", "The plane of a heat map, as NumPy writes it");
    group = "Figures";
    add("--camera", options.camera, "x|y|z|YAW,PITCH", "Look along an axis, or from these angles in degrees");
    view->add_flag("--ortho", options.ortho, "Project without perspective")->group(group);
    add("--up", options.up, "x|y|z", "The axis that points up; z by default");
    add("--bounds", options.bounds, "X,Y,Z:X,Y,Z", "The box to look at; by default that of all steps");
    add("--background", options.background, "NAME|#RRGGBB", "Such as white or black");
    view->add_flag("--legend", options.legend, "Add the colour bar and the step")->group(group);
    view->add_flag("--axes", options.axes, "Add labelled axes and the step")->group(group);
    add("--view", options.view, "FILE", "Start from a view that the window saved");
    add("--video", options.run.video, "FILE.mp4", "Record each step, without a window; or frames/%04d.png");
    add("--fps", options.frames_per_second, "N", "Steps in each second of the video; 30 by default");
    view->add_flag("--json", options.run.json, "Print what is shown as one JSON object");
    return view;
}

CLI::App* add_find(CLI::App& app, FindOptions& options) {
    CLI::App* find =
        add_reader(app, "find",
                   "Find the first step and element at which a condition holds; exit with 1 if there is one.",
                   options.paths, options.file);
    find->add_option("--where", options.where, "The condition; by default, any value that is not finite")
        ->type_name("EXPR");
    find->add_flag("--json", options.json, "Print one JSON object");
    find->get_option("--buffer")->description("The only buffer to search");
    find->get_option("--step")->description("The step to begin at");
    return find;
}

CLI::App* add_info(CLI::App& app, InfoOptions& options) {
    CLI::App* info = add_reader(app, "info", "Print a file's count, fields, bounds and statistics.",
                                options.paths, options.file);
    info->add_flag("--json", options.json, "Print one JSON object");
    return info;
}

CLI::App* add_dump(CLI::App& app, DumpOptions& options) {
    CLI::App* dump = add_reader(app, "dump", "Print or export a file's rows.", options.paths, options.file);
    dump->add_option("--start", options.start, "The first index to look at")->type_name("I");
    dump->add_option("--count", options.count, "The most rows to give")->type_name("N");
    dump->add_option("--where", options.where, "Only rows that pass this filter, such as 'isnan(x)'")
        ->type_name("EXPR");
    dump->add_flag("--hex", options.hex, "Give each value's bits");
    CLI::Option* csv = dump->add_flag("--csv", options.csv, "Print CSV");
    dump->add_flag("--index", options.index, "Begin each line of CSV with the row's index")->needs(csv);
    dump->add_option("-o,--output", options.output, "Write an .npy, .csv, .ply or .vtp file")
        ->type_name("FILE")
        ->excludes(csv);
    dump->add_flag("--all-steps", options.all_steps,
                   "Give the chosen rows at every step, with a column for the step");
    dump->add_flag("--statistics", options.statistics,
                   "Give each field's minimum, mean and maximum in place of rows")
        ->excludes("--where", "--start", "--count", "--index");
    return dump;
}

CLI::App* add_diff(CLI::App& app, DiffOptions& options) {
    CLI::App* diff = add_reader(app, "diff", "Compare two files or recordings; exit with 1 if they differ.",
                                options.a, options.file);
    diff->add_option("other", options.b, "What to compare it with")->type_name("PATH")->required();
    diff->add_option("--other-step", options.other_step, "The other recording's step, if it is not --step")
        ->type_name("N");
    diff->add_flag("--first", options.first, "Find the first step and buffer at which two runs part");
    diff->add_option("--key", options.key, "Pair the rows by this field, such as id, and not by their order")
        ->type_name("FIELD");
    diff->add_option("--atol", options.absolute,
                     "Values agree if |a - b| <= atol + rtol |b|; both are 0 by default")
        ->type_name("X");
    diff->add_option("--rtol", options.relative)->type_name("X");
    diff->add_flag("--json", options.json, "Print one JSON object");
    return diff;
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
    CLI::App* run = app.add_subcommand("run", "Run a scene. This is the default command.");
    run->add_option("scene", options.scene, "The scene: " + scene_names())->type_name("SCENE");
    CLI::Option* count = run->add_option("-n,--count", options.count,
                                         "Particles, such as 16M, 1e6 or 250k; the default suits the machine")
                             ->type_name("COUNT");

    run->add_option("--seed", options.seed, "Chooses the first state")->type_name("N");
    run->add_option("--preset", options.preset, "A named set of the scene's parameters")->type_name("NAME");
    run->add_option("--set", options.assignments, "One parameter; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    run->add_option("--config", options.config,
                    "Options and parameters as KEY = VALUE lines; the command line wins")
        ->type_name("FILE");
    run->add_option("--from", options.from, "Start flow or galaxy from the points in a file")
        ->type_name("FILE")
        ->excludes(count);
    run->add_option("--field", options.field, "Take velocities from an (NX, NY, NZ, 3) .npy file")
        ->type_name("FILE");
    run->add_option("--kernel", options.kernel,
                    "Step with your own kernel, and reload it on save; swirl.cu gives a starter")
        ->type_name("FILE.cu");
    run->add_option("--fault", options.fault, "Plant a classic mistake, such as forgotten-swap, to diagnose")
        ->type_name("NAME");
    run->add_flag("--tour", options.tour,
                  "Go through the gallery, with captions; arrow keys or a clicker turn");
    run->add_option("--substeps", options.substeps,
                    "Steps in each frame of the window; the default suits the scene")
        ->type_name("N");
    run->add_option("--block-size", options.block_size, "Threads in each block of a kernel")->type_name("N");
    run->add_flag("--write-combined", options.write_combined, "Make zero-copy memory write-combined");
    run->add_option("--steps", options.steps,
                    "Stop after this many steps; headless, 100, or 600 frames of video")
        ->type_name("N");
    run->add_option("--save", options.save,
                    "Save the last step as a recording; headless, those around a stop")
        ->type_name("DIR");
    run->add_option("--resume", options.resume, "Go on from a recording")->type_name("DIR");
    run->add_option("--break", options.condition,
                    "Stop at the first step after which this holds, such as 'isnan(*)'")
        ->type_name("EXPR");
    run->add_flag("--check", options.check,
                  "Stop at a step that leaves an element unwritten, or writes past the end");
    run->add_option("--history", options.history, "Memory for going back in the window; 512MiB by default")
        ->type_name("SIZE");
    add_display_options(*run, options);
    run->add_option("--trails", options.trails, "Old light fades to half in this many steps")
        ->type_name("STEPS");
    run->add_option("--video", options.video, "Record through ffmpeg, or as pictures such as frames/%04d.png")
        ->type_name("FILE.mp4");
    add_file_options(*run, options.file);
    run->add_flag("--json", options.json, "Print the result as one JSON object");
    return run;
}

CLI::App* add_bench(CLI::App& app, BenchOptions& options) {
    CLI::App* bench = app.add_subcommand("bench", "Measure this machine.");
    bench->add_option("suite", options.suite, "One of " + bench_suite_names() + "; all of them by default")
        ->type_name("SUITE");
    bench->add_option("-n,--count", options.count, "Particles, in place of each suite's own counts")
        ->type_name("COUNT");
    bench
        ->add_option("--seconds", options.seconds,
                     "How long the suite serve measures its slow link; 20 by default")
        ->type_name("N");
    CLI::Option* json = bench->add_flag("--json", options.json, "Print one JSON object");
    bench->add_flag("--csv", options.csv, "Print CSV")->excludes(json);
    return bench;
}

CLI::App* add_lesson(CLI::App& app, LessonOptions& options) {
    CLI::App* lesson = app.add_subcommand("lesson", "Take a lesson on interop, or list them.");
    lesson->add_option("lesson", options.name, "One of mote's by its number, or a teacher's file")
        ->type_name("N|FILE");
    lesson->add_flag("--json", options.json, "Print the results as one JSON object, for marking");
    lesson->add_flag("--headless", options.run.headless, "Ask and answer in this terminal");
    add_remote_options(*lesson, options.run);
    lesson->add_option("--size", options.run.size, "Of the window")->type_name("WxH");
    lesson->add_option("--ui-scale", options.run.ui_scale, "The size of the panels, from 0.5 to 4")
        ->type_name("X");
    return lesson;
}

CLI::App* add_stepper(CLI::App& app, StepperOptions& options) {
    CLI::App* stepper =
        app.add_subcommand("stepper", "Go through interop's calls step by step, in this terminal.");
    CLI::Option* mode =
        stepper
            ->add_option("--mode", options.mode, "By default interop, or its recording where it cannot work")
            ->type_name("MODE");
    stepper->add_flag("--replay", options.replay, "Show the recording from a GPU")->excludes(mode);
    stepper->add_flag("--json", options.json, "Print one JSON object");
    return stepper;
}

CLI::App* add_exercise(CLI::App& app, ExerciseOptions& options) {
    CLI::App* exercise = app.add_subcommand(
        "exercise", "List the exercises in raw interop, write one's starter here, or check a solution.");
    exercise->add_option("number", options.number, "The exercise; with --check, `any` checks only the rules")
        ->type_name("N");
    CLI::Option* check =
        exercise
            ->add_option("--check", options.check, "Build and run this program; exit with 1 if it is wrong")
            ->type_name("FILE");
    const auto add = [&](const char* name, ExerciseOptions::Text& value, const char* type, const char* help) {
        exercise->add_option(name, value, help)->type_name(type)->needs(check);
    };
    add("--runtime", options.runtime, "NAME", "simulated, gpu, or auto for the one and then the other");
    add("--time-limit", options.time_limit, "SECONDS", "Of each run; 30 by default");
    add("--screenshot", options.screenshot, "FILE.png", "Save the program's last frame");
    exercise->add_flag("--json", options.json, "Print one JSON object");
    return exercise;
}

/// Adds the command that the Python package starts. An empty group hides it from the help.
CLI::App* add_python_view(CLI::App& app, PythonViewOptions& options) {
    CLI::App* view =
        app.add_subcommand("python-view", "Show the arrays of mote.show; only Python starts this.")
            ->group("");
    view->add_option("--updates", options.updates)->required();
    view->add_option("--size", options.size)->required();
    view->add_flag("--headless", options.headless);
    view->add_option("--serve", options.serve);
    view->add_option("--notebook", options.notebook);
    return view;
}

bool names_a_command(const CLI::App& app, const std::string& word) {
    return word == "-h" || word == "--help" || word == "--version" ||
           !app.get_subcommands([&](const CLI::App* command) { return command->check_name(word); }).empty();
}

/// Gives a value to each --serve that no port follows, since it would take a scene or a path for one.
void complete_serve_options(std::vector<std::string>& arguments) {
    const auto end = std::ranges::find(arguments, "--");
    for (auto word = arguments.begin(); word != end; ++word) {
        const bool has_port = word + 1 != end && word[1].find_first_not_of("0123456789") == std::string::npos;
        if (*word == "--serve" && !has_port) word->append("=").append(ServeAddress::automatic);
    }
}

ExitCode dispatch(std::vector<std::string> arguments) {
    CLI::App app("mote shows particles that live in GPU memory, and shows the memory too.", "mote");
    app.set_version_flag("--version", "mote " MOTE_VERSION);
    app.require_subcommand(1);
    app.footer("`mote COMMAND --help` lists a command's options.");

    RunOptions run_options;
    ViewOptions view_options;
    InfoOptions info_options;
    DumpOptions dump_options;
    FindOptions find_options;
    DiffOptions diff_options;
    BenchOptions bench_options;
    LessonOptions lesson_options;
    StepperOptions stepper_options;
    ExerciseOptions exercise_options;
    PythonViewOptions python_options;
    bool doctor_json = false;
    ExitCode outcome = done;
    add_run(app, run_options)->callback([&] { outcome = run(run_options) ? done : found_something; });
    add_view(app, view_options)->callback([&] { view(view_options); });
    add_info(app, info_options)->callback([&] { info(info_options); });
    add_dump(app, dump_options)->callback([&] { dump(dump_options); });
    add_find(app, find_options)->callback([&] { outcome = find(find_options) ? found_something : done; });
    add_diff(app, diff_options)->callback([&] { outcome = diff(diff_options) ? done : found_something; });
    add_bench(app, bench_options)->callback([&] { bench(bench_options); });
    add_lesson(app, lesson_options)->callback([&] { lesson(lesson_options); });
    add_stepper(app, stepper_options)->callback([&] { stepper_command(stepper_options); });
    add_exercise(app, exercise_options)->callback([&] {
        outcome = exercise_command(exercise_options) ? done : found_something;
    });
    add_python_view(app, python_options)->callback([&] { python_view(python_options); });
    app.add_subcommand("doctor", "Say what works on this machine, and how to mend what does not.")
        ->callback([&] { doctor(doctor_json); })
        ->add_flag("--json", doctor_json, "Print one JSON object");

    if (arguments.empty() || !names_a_command(app, arguments.front()))
        arguments.insert(arguments.begin(), "run");
    complete_serve_options(arguments);
    std::ranges::reverse(arguments);  // CLI11 takes them in reverse order
    try {
        app.parse(arguments);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? done : bad_input;
    }
    return outcome;
}

/// Runs the command, and handles two failures that any command can meet: an OpenGL that is too old, and a
/// failed write to standard output.
ExitCode run_to_the_end(const std::vector<std::string>& arguments) try {
    const ExitCode code = dispatch(arguments);
    flush_standard_output();
    return code;
} catch (const detail::OldOpenGlError& error) {
    if (is_software_opengl_chosen()) throw;
    print_message("mote: {}, and mote needs 4.5, so it draws in software.\n", error.cause());
    choose_software_opengl();
    restart_with(arguments);
} catch (const std::system_error& error) {  // fmt::print throws this when a write fails
    if (std::ferror(stdout) == 0) throw;
    fail_for_standard_output(error.code().value());
}

}  // namespace

int run_command_line(const std::vector<std::string>& arguments) noexcept {
    try {
        prepare_standard_streams();
        return run_to_the_end(arguments);
    } catch (const InputError& error) {
        std::cerr << "mote: " << error.summary() << '\n';
        return bad_input;
    } catch (const AllocationError& error) {
        std::cerr << "mote: " << error.summary() << '\n';
    } catch (const Error& error) {
        // Show the source location only for unforeseen failures, which are those with a CUDA error code.
        std::cerr << "mote: " << (error.code() != 0 ? error.what() : error.summary()) << '\n';
    } catch (const std::exception& error) {
        std::cerr << "mote: " << error.what() << '\n';
    }
    return machine_cannot;
}

}  // namespace mote::app
