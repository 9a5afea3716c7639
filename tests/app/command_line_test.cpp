#include <gmock/gmock.h>
#include <png.h>

#include "support/commands.hpp"
#include "support/machine.hpp"
#include "support/pictures.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

/// Runs mote in a changed environment. `changes` are arguments for `env`.
Outcome run_with(Words changes, const Words& arguments) {
    changes.insert(changes.begin(), "env");
    for (const std::string& word : mote_command(arguments)) changes.push_back(word);
    return Process(changes).wait();
}

Words no_display() {
    return {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"};
}

Words keys_of(const Json& object) {
    Words keys;
    for (const auto& item : object.items()) keys.push_back(item.key());
    return keys;
}

using CommandLine = MachineTest;

TEST_F(CommandLine, JsonHasTheContractsKeys) {
    const Json result = json_of({"run", "flow", "-n", "2k", "--headless", "--steps", "7", "--size", "64x48"});
    EXPECT_THAT(
        keys_of(result),
        UnorderedElementsAre("scene", "count", "steps", "mode", "renderer", "checksum", "ms_per_frame",
                             "phases_ms", "bus_bytes_per_frame", "readings", "blow_up", "stop", "refusal"));
    EXPECT_THAT(keys_of(result["phases_ms"]), UnorderedElementsAre("map", "kernel", "copy", "unmap", "draw"));
    EXPECT_EQ(result["scene"], "flow");
    EXPECT_EQ(result["count"], 2000);
    EXPECT_EQ(result["steps"], 7);
    EXPECT_EQ(result["mode"], to_string(machine().best_mode(true)));
    EXPECT_EQ(result["renderer"],
              result["mode"] == "interop" && !machine().draws_in_software() ? "gl" : "splat");
    EXPECT_GT(result["ms_per_frame"].get<double>(), 0);
}

TEST_F(CommandLine, TheChecksumFollowsTheSimulationAndNothingElse) {
    const auto checksum = [](Words more) {
        more.insert(more.end(), {"-n", "1000", "--headless", "--steps", "5", "--size", "32x32"});
        return json_of(more)["checksum"];
    };
    const Json plain = checksum({});
    EXPECT_EQ(checksum({"FLOW", "--mode", "CPU", "--renderer", "none"}), plain);
    EXPECT_NE(checksum({"--seed", "2"}), plain);
    EXPECT_NE(checksum({"--set", "rho=30"}), plain);
    EXPECT_EQ(checksum({"--preset", "curl"}), checksum({"--set", "field=curl", "flow"}));
}

TEST_F(CommandLine, AConfigFileDoesWhatItsOptionsDo) {
    const Scratch scratch;
    const std::string path = scratch.write(
        "orbit.ini", "[galaxy]\npreset = figure-eight\nsteps = 9\nsoftening = 0.1\nheadless\njson\n");
    const Json stored = Json::parse(run_mote({"--config", path}).out);
    const Json typed = json_of(
        {"galaxy", "--preset", "figure-eight", "--steps", "9", "--set", "softening=0.1", "--headless"});
    EXPECT_EQ(stored["checksum"], typed["checksum"]);
    EXPECT_EQ(stored["count"], 3);
    EXPECT_EQ(keys_of(stored["readings"]),
              (Words{"energy", "kinetic_energy", "measured_at_step", "momentum"}));
    EXPECT_TRUE(stored["blow_up"].is_null());
}

TEST_F(CommandLine, ABlowUpEndsTheRunWithOneAndSaysWhere) {
    const Outcome outcome = run_mote({"water", "-n", "500", "--set", "courant=4", "--headless", "--renderer",
                                      "none", "--steps", "1e9", "--json"});
    EXPECT_EQ(outcome.exit_code, 1);
    const Json result = Json::parse(outcome.out);
    EXPECT_EQ(result["steps"], result["blow_up"]["step"]);
    EXPECT_THAT(outcome.err, HasSubstr("blew up in step " + result["steps"].dump() +
                                       ", at the particle with id " + result["blow_up"]["id"].dump()));
}

TEST_F(CommandLine, AScreenshotIsAPngOfTheSizeAskedFor) {
    const Scratch scratch;
    const std::string path = scratch / "100% {a} $(b).png";
    const Outcome outcome =
        run_mote({"-n", "5k", "--headless", "--steps", "2", "--size", "321x200", "--screenshot", path});
    EXPECT_THAT(outcome.err, HasSubstr(path));
    png_image png{.version = PNG_IMAGE_VERSION};
    ASSERT_NE(png_image_begin_read_from_file(&png, path.c_str()), 0);
    Image image{321, 200, std::vector<std::uint8_t>(PNG_IMAGE_SIZE(png))};
    ASSERT_NE(png_image_finish_read(&png, nullptr, image.rgb.data(), 0, nullptr), 0);
    EXPECT_EQ(png.width, 321U);
    EXPECT_EQ(png.height, 200U);
    EXPECT_GT(lit_pixels(image), 2000U);
}

TEST_F(CommandLine, StartsFromThePublicSample) {
    if (!std::filesystem::exists(sample(""))) GTEST_SKIP() << "the sample files are absent";
    EXPECT_EQ(json_of({"--from", sample("bcc_f64.npy"), "--headless", "--steps", "3"})["count"], 250);
}

TEST_F(CommandLine, BadInputExitsWithTwoAndSaysWhy) {
    const std::vector<std::pair<Words, std::string>> cases{
        {{"flwo"}, "the choices are flow"},
        {{"--mode", "fast"}, "interop, device, pinned"},
        {{"-n", "0"}, "valid range"},
        {{"--steps", "-1"}, "valid range"},
        {{"--block-size", "0"}, "1 to 1024"},
        {{"--ui-scale", "9"}, "0.5 to 4"},
        {{"--set", "rho=-1"}, "2 to 60"},
        {{"--no-such-flag"}, "--no-such-flag"},
        {{"--renderer", "none"}, "--headless"},
        {{"--headless", "--from", "missing.npy"}, "missing.npy"},
        {{"--headless", "--from", "a.npy", "-n", "5"}, "excludes"},
        {{"--headless", "--screenshot", "no/such/folder.png"}, "No such file"},
        {{"--headless", "--screenshot", "err/under-a-file.png"}, "Not a directory"},
        {{"--headless", "--screenshot", "picture.jpg"}, ".png"},
        {{"--headless", "--write-combined"}, "zero-copy"},
        {{"--serve", "--headless"}, "--headless"},
        {{"--serve", "65536"}, "valid range"},
        {{"--serve", "--listen", "somewhere"}, "in numbers"},
        {{"--listen", "0.0.0.0"}, "--serve"},
        {{"lesson", "--serve", "2"}, "before --serve"},
        {{"bench", "nothing"}, "modes"},
        {{"water", "--set", "sound=1"}, "30 to 300"},
        {{"water", "--preset", "plummer"}, "dam-break, still, waves; that one is of the scene galaxy"},
        {{"galaxy", "--preset", "figure-eight", "-n", "4"}, "exactly 3"},
        {{"spheres", "--field", "a.npy"}, "takes no --field"},
        {{"spheres", "--headless", "-n", "4000", "--set", "box=5"}, "valid range is 20 to"},
        {{"--config", "missing.ini"}, "missing.ini"},
    };
    for (const auto& [arguments, words] : cases) {
        const Outcome outcome = run_mote(arguments);
        EXPECT_EQ(outcome.exit_code, 2) << words;
        EXPECT_THAT(outcome.err, HasSubstr(words));
        EXPECT_EQ(outcome.out, "");
    }
}

TEST_F(CommandLine, OptionsWithoutEffectAreMentioned) {
    const Outcome outcome =
        run_mote({"-n", "10", "--headless", "--renderer", "none", "--set", "twist=1", "--substeps", "2"});
    EXPECT_THAT(outcome.err, HasSubstr("twist has no effect unless field=aizawa"));
    EXPECT_THAT(outcome.err, HasSubstr("--substeps has no effect"));
}

TEST_F(CommandLine, OutputThatCannotBeWrittenIsAFailure) {
    EXPECT_EQ(run_with({"sh", "-c", R"(exec "$0" "$@" >/dev/full)"},
                       {"-n", "10", "--headless", "--renderer", "none", "--json"})
                  .exit_code,
              3);
}

TEST_F(CommandLine, WhatTheMachineCannotDoExitsWithThree) {
    const Outcome no_gpu = run_with({"CUDA_VISIBLE_DEVICES="}, {"--headless", "--mode", "pinned", "--json"});
    EXPECT_EQ(no_gpu.exit_code, 3);
    EXPECT_THAT(no_gpu.err, HasSubstr("cannot use mode pinned"));
    EXPECT_EQ(no_gpu.out, "");
    const Outcome no_window = run_with(no_display(), {});
    EXPECT_EQ(no_window.exit_code, 3);
    EXPECT_THAT(no_window.err, HasSubstr("--headless"));
    EXPECT_EQ(run_mote({"--headless", "-n", "9e11"}).exit_code, 3);
}

TEST_F(CommandLine, DoctorAndBenchAgreeWithTheProbe) {
    const Json doctor = Json::parse(run_with(no_display(), {"doctor", "--json"}).out);
    const Json rows = json_of({"bench", "modes", "-n", "1000"})["modes"]["rows"];
    ASSERT_EQ(rows.size(), modes.size());
    for (const ModeInfo& mode : modes) {
        const bool works = !machine().problem_with({mode.mode});
        EXPECT_EQ(doctor["modes"][mode.name]["works"], works) << mode.name;
        EXPECT_EQ(doctor["modes"][mode.name]["remedy"].is_null(), works);
        EXPECT_EQ(rows[index_of(mode.mode)].contains("ms_per_frame"), works);
    }
    EXPECT_THAT(run_mote({"doctor"}).out, HasSubstr("(auto chooses this)"));
}

TEST_F(CommandLine, ARunThatWasSavedWithoutASolverGoesOnWithTheDirectSum) {
    const Scratch scratch;
    const auto checksum_after = [](Words arguments) {
        arguments.insert(arguments.end(), {"--mode", "cpu"});
        return json_of(undrawn(arguments))["checksum"];
    };
    checksum_after(
        {"galaxy", "-n", "3000", "--set", "solver=direct", "--steps", "2", "--save", scratch / "old"});
    // Release 0.1 had one solver, and so its recordings name none.
    Json manifest = Json::parse(read_file(scratch / "old/manifest.json"));
    for (Json& step : manifest["steps"])
        step["parameters"] = {"start=discs", "time_step=0.008", "softening=0.04"};
    std::ignore = scratch.write("old/manifest.json", manifest.dump());

    const Json resumed = checksum_after({"--resume", scratch / "old", "--steps", "2"});
    EXPECT_EQ(resumed, checksum_after({"galaxy", "-n", "3000", "--set", "solver=direct", "--steps", "4"}));
    EXPECT_NE(resumed, checksum_after({"galaxy", "-n", "3000", "--steps", "4"}));
}

TEST_F(CommandLine, TheTourAndTheSurfaceRefuseOptionsThatContradictThem) {
    for (const auto& [arguments, words] :
         {std::pair{Words{"--tour", "--headless"}, "needs a window"},
          std::pair{Words{"water", "--tour"}, "its own scenes"},
          std::pair{Words{"water", "--style", "surface", "--renderer", "splat", "--headless"}, "only gl"}}) {
        const Outcome outcome = run_mote(arguments);
        EXPECT_EQ(outcome.exit_code, 2);
        EXPECT_THAT(outcome.err, HasSubstr(words));
    }
}

}  // namespace
}  // namespace mote::test
