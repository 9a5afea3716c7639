#include "config/config_file.hpp"

#include "config/run_plan.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"

namespace mote::test {
namespace {

class ConfigFile : public ::testing::Test {
protected:
    app::RunPlan plan_of(std::string_view text, app::RunOptions options = {}) {
        const auto parameters = app::read_config(scratch.write("run.ini", text), options);
        return {options, parameters};
    }

    Scratch scratch;
};

TEST_F(ConfigFile, AKernelsSlidersMayHaveTheNamesOfOptionsThatCameAfter01) {
    app::RunOptions options;
    const std::string sliders = "frame = 3\ntranspose = 0.5\ntime_axis = 1\n";
    EXPECT_EQ(app::read_config(scratch.write("a.ini", sliders + "kernel = mine.cu"), options).size(), 3U);
    EXPECT_FALSE(options.file.frame || options.file.time_axis || options.file.transpose);
    EXPECT_EQ(app::read_config(scratch.write("b.ini", sliders), options).size(), 3U);

    options = {};
    EXPECT_TRUE(app::read_config(scratch.write("c.ini", "frame = 3\ntranspose"), options).empty());
    EXPECT_EQ(options.file.frame, "3");
    EXPECT_TRUE(options.file.transpose);
}

TEST_F(ConfigFile, ReadsTheSameHoweverItWasTyped) {
    for (const std::string_view text : {
             "scene = water\npreset = still\ncount = 20k\nblock-size = 64\ngravity = 1.62\nsound = 60\n",
             "\xEF\xBB\xBFSCENE=Water\r\nPreset=STILL\r\n\r\nCount=20K\r\nBLOCK_SIZE=64\r\nGravity=1."
             "62\r\nSound=60",
             "scene: water\rpreset: still\rn: 2e4\rblock_size: 64\rgravity: 1.62\rsound: 60\r",
             "# The moon\n\n  scene\twater\npreset still ; calm\n-n 20000\n--block-size 64\n--set "
             "gravity=1.62 # m/s²\nsound 60\n",
             "[run]\nscene = \"water\"\npreset = 'still'\ncount = 20000\nblock-size = 64\nset = "
             "[\"gravity=1.62\", \"sound=60\"]\n",
             "[Water]\ngravity = +1.62\ncount = 20k\ncount = 20k\nblock-size=64\npreset = "
             "still\n[parameters]\nsound = 6e1\n",
         }) {
        SCOPED_TRACE(text);
        const app::RunPlan plan = plan_of(text);
        EXPECT_EQ(plan.request.type->name, "water");
        EXPECT_EQ(plan.request.settings.count, 20'000U);
        EXPECT_EQ(plan.block_size, 64U);
        EXPECT_EQ(plan.request.settings.parameters.chosen("start"), "still");
        EXPECT_EQ(plan.request.settings.parameters["gravity"], 1.62F);
        EXPECT_EQ(plan.request.settings.parameters["sound"], 60);
    }
}

TEST_F(ConfigFile, TheCommandLineWins) {
    const app::RunPlan plan =
        plan_of("scene=spheres\ncount=5\nseed=9\nspring=1\nshear=0.2\nheadless\nrenderer=none",
                {.count = "7", .preset = "reference", .assignments = {"spring=0.75"}});
    EXPECT_EQ(plan.request.settings.count, 7U);
    EXPECT_EQ(plan.request.settings.seed, 9U);
    EXPECT_FALSE(plan.drawn);
    EXPECT_EQ(plan.request.settings.parameters["spring"], 0.75F);
    EXPECT_EQ(plan.request.settings.parameters["shear"], 0.2F);
    EXPECT_EQ(plan.request.settings.parameters["gravity"], 3e-4F);
}

TEST_F(ConfigFile, APresetOnTheCommandLineWinsOverTheFilesParameters) {
    EXPECT_EQ(plan_of("field = curl", {.preset = "aizawa"}).request.settings.parameters.chosen("field"),
              "aizawa");
    EXPECT_EQ(
        plan_of("[galaxy]\nstart = plummer", {.preset = "discs"}).request.settings.parameters.chosen("start"),
        "discs");
    EXPECT_REFUSED(plan_of("[water]\ngravity = 0", {.scene = "spheres"}), InputError,
                   "its parameters are for water");
}

TEST_F(ConfigFile, FindsFilesBesideItself) {
    static_cast<void>(scratch.write("my #1, points.npy", npy_of("(2, 3)", std::vector<float>(6))));
    const app::RunPlan plan = plan_of("from = \"my #1, points.npy\"\nfield = curl");
    EXPECT_EQ(plan.request.settings.from->count, 2U);
    EXPECT_EQ(plan.request.settings.parameters.chosen("field"), "curl");
}

TEST_F(ConfigFile, NamesTheLineAndTheCause) {
    EXPECT_REFUSED(plan_of("scene=water\r\n\r\ngravity = 9,81"), InputError, "'9,81' in line 3 of");
    EXPECT_REFUSED(plan_of("scene=water\ngravity = 9,81"), InputError, "with a decimal point");
    EXPECT_REFUSED(plan_of("scene=water\ngravity = 99"), InputError, "the valid range is 0 to 25");
    EXPECT_REFUSED(plan_of("scene=water\ngravity"), InputError, "line 2 of");
    EXPECT_REFUSED(plan_of("My settings\nscene=water"), InputError, "a title or comment starts with #");
    EXPECT_REFUSED(plan_of("count=5\nn=6"), InputError, "an earlier line sets it to '5'");
    EXPECT_REFUSED(plan_of("[water]\n[galaxy]"), InputError, "an earlier line sets it to 'water'");
    EXPECT_REFUSED(plan_of("---\ncount = abc"), InputError, "line 2 of");
    EXPECT_REFUSED(plan_of("json ="), InputError, "line 1 of");
    EXPECT_REFUSED(plan_of("[lava]"), InputError, "the choices are flow");
    EXPECT_REFUSED(plan_of("\nheadless = maybe"), InputError, "line 2 of");
    EXPECT_REFUSED(plan_of("count=5\nfrom=a.npy"), InputError, "both count and from");
    EXPECT_REFUSED(plan_of(std::string_view("\xFF\xFEn\0=\0", 6)), InputError, "UTF-16");
    EXPECT_REFUSED(plan_of(std::string(2'000'000, '\n')), InputError, "larger than 1 MiB");
    app::RunOptions options;
    EXPECT_REFUSED(app::read_config(scratch / "absent.ini", options), InputError, "No such file");
    EXPECT_REFUSED(app::read_config(scratch / ".", options), InputError, "Is a directory");
}

}  // namespace
}  // namespace mote::test
