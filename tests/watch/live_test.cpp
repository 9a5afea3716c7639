// Tests a viewer that attaches to the watched program while that runs.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <csignal>
#include <random>

#include <mote/cuda/device.hpp>
#include <mote/io/call_log.hpp>
#include <mote/sources/file_source.hpp>
#include <mote/sources/save_buffers.hpp>
#include <mote/viewer/playback.hpp>

#include "support/commands.hpp"
#include "support/in_window.hpp"
#include "watch/recorded.hpp"
#include "watch/subject_command.hpp"

namespace mote::test {
namespace {

using ::testing::HasSubstr;

/// Expects every buffer that the viewer shows to hold exactly the shown step. With `may_lag`, one may hold an
/// earlier step instead, if it is marked as stale.
void expect_a_whole_step(Viewer& viewer, bool may_lag = false) {
    const Source& source = viewer.workspace.source();
    viewer.workspace.with_mapped_state([&](const MappedState& mapped) {
        for (std::size_t buffer = 0; buffer < source.buffers().size(); ++buffer) {
            const NamedBuffer& named = source.buffers()[buffer];
            const std::uint64_t step =
                may_lag && named.is_stale ? named.steps.value_or(SideSteps{}).read : source.step_number();
            std::vector<Vec3> points(subject_count);
            for (std::size_t index = 0; index < subject_count; ++index)
                points[index] = stamped_point(step, index);
            const std::vector<Stamp> right_stamps = stamps(step, subject_count);
            const std::vector<std::byte> rows = mapped.runner.rows(mapped.elements(buffer), 0, subject_count);
            const void* right = named.name.ends_with("stamps") ? static_cast<const void*>(right_stamps.data())
                                                               : points.data();
            EXPECT_EQ(std::memcmp(rows.data(), right, rows.size()), 0) << named.name << " at step " << step;
        }
    });
}

/// Calls the playback until a condition holds, as the window's frames do.
bool plays_until(Playback& playback, const std::function<bool()>& is_met) {
    for (const Stopwatch waited; waited.milliseconds() < 20'000;
         std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        playback.update();
        if (is_met()) return true;
    }
    return false;
}

/// The parameter says whether the program's data is on the GPU.
class Live : public MachineTest, public ::testing::WithParamInterface<bool> {
protected:
    void SetUp() override { static_cast<void>(!GetParam() || can_use(device_memory())); }

    /// Starts the program without snapshots, so that whatever is shown must have come through shared memory.
    void start(Words variables = {}) {
        variables.insert(variables.begin(), "MOTE_WATCH_EVERY=0");
        std::filesystem::create_directory(folder());
        programs.emplace_back(subject(folder(), GetParam() ? "gpu-live" : "live", variables));
        ASSERT_TRUE(eventually([&] {
            return Series::scan(folder()).watched_folders().size() == programs.size() &&
                   std::ranges::all_of(Series::scan(folder()).watched_folders(), is_listening);
        }));
    }
    static bool is_listening(const Series::WatchedFolder& each) {
        return static_cast<bool>(watching::connect_to_program(each.path));
    }

    [[nodiscard]] std::filesystem::path folder() const { return scratch / std::to_string(run); }
    [[nodiscard]] Viewer attach() const {
        return {machine(), read_paths({folder()}), {GetParam() ? Mode::device : Mode::cpu}};
    }
    static FileSource::Origin origin() {
        return GetParam() ? FileSource::Origin::gpu : FileSource::Origin::host;
    }
    static const FileSource& shown_in(const Viewer& viewer) {
        return dynamic_cast<const FileSource&>(viewer.workspace.source());
    }
    static RunningPrograms& programs_of(const Viewer& viewer) {
        return *shown_in(viewer).loaded()->request.programs;
    }

    [[nodiscard]] std::uint64_t last_logged_step() const {
        if (!CallLog::is_in(folder())) return 0;
        const CallLog log(folder());
        return log.calls().contains("stamps") ? log.calls().at("stamps").back().step : 0;
    }
    [[nodiscard]] bool goes_on() const {
        return eventually([&, before = last_logged_step()] { return last_logged_step() > before + 5; });
    }
    /// Plays until the program is paused, and the step at which it stands is shown.
    static bool comes_to_rest(Playback& playback, const Viewer& viewer) {
        return plays_until(playback, [&] {
            RunningPrograms& attached = programs_of(viewer);
            return attached.status().is_paused && attached.newest()->age.milliseconds() > 100 &&
                   attached.newest()->step == viewer.workspace.source().step_number();
        });
    }

    Scratch scratch;
    int run = 0;
    std::list<Process> programs;
};
INSTANTIATE_TEST_SUITE_P(, Live, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "gpu" : "host"; });

TEST_P(Live, ShowsOnlyWholeSteps) {
    start();
    Viewer viewer = attach();
    Playback playback(viewer);
    for (int shown = 0; shown < 40; ++shown) {
        ASSERT_EQ(shown_in(viewer).origin(), origin());
        ASSERT_EQ(viewer.workspace.source().buffers().size(), 2U);
        expect_a_whole_step(viewer);
        ASSERT_TRUE(plays_until(playback, [&, step = viewer.workspace.source().step_number()] {
            return viewer.workspace.source().step_number() > step;
        }));
    }
}

TEST_P(Live, TheRangeOfColoursWidensAsTheValuesGrow) {
    start({"MOTE_WATCH_PAUSE=1"});
    Viewer viewer = attach();
    Playback playback(viewer);
    ASSERT_TRUE(comes_to_rest(playback, viewer));
    DataView view = viewer.display.view();
    view.sets.at("positions").colour.expression = "z";
    viewer.display.set_view(view);
    const std::uint64_t first = viewer.workspace.source().step_number();
    for (std::uint64_t step = first + 1; step <= first + 3; ++step) {
        playback.step_program();
        ASSERT_TRUE(plays_until(playback, [&] { return viewer.workspace.source().step_number() == step; }));
        ASSERT_TRUE(comes_to_rest(playback, viewer));
        EXPECT_EQ(viewer.display.fit().values.at("z").least, static_cast<double>(first));
        EXPECT_EQ(viewer.display.fit().values.at("z").greatest, static_cast<double>(step));
    }
}

TEST_P(Live, TheCommandSaysWhichWayTheDataComesAndAllItsOptionsWork) {
    start();
    const Words view{"view",  folder(),  "--headless", "--size",   "200x150", "--colour",
                     "value", "--where", "x < 1",      "--arrows", "y,x"};
    const Json report = json_of(view);
    EXPECT_EQ(report["source"], GetParam() ? "gpu" : "host");
    EXPECT_EQ(report["sets"][0]["drawn"], (subject_count / 256) + 1);
    Words on_cpu = view;
    on_cpu.insert(on_cpu.end(), {"--mode", "cpu"});
    EXPECT_EQ(json_of(on_cpu)["source"], "host");
    EXPECT_TRUE(goes_on());
}

TEST_P(Live, IsPausedSteppedAndRunOn) {
    start({"MOTE_WATCH_PAUSE=1"});
    EXPECT_FALSE(eventually([&] { return CallLog::is_in(folder()); }, 6));
    Viewer viewer = attach();
    Playback playback(viewer);
    for (std::uint64_t step = 0; step < 3; ++step) {
        ASSERT_TRUE(comes_to_rest(playback, viewer));
        EXPECT_EQ(viewer.workspace.source().step_number(), step);
        expect_a_whole_step(viewer);
        playback.step_forward();
    }
    ASSERT_TRUE(comes_to_rest(playback, viewer));
    playback.toggle_pause();
    EXPECT_TRUE(goes_on());
    playback.toggle_pause();
    ASSERT_TRUE(comes_to_rest(playback, viewer));
    EXPECT_TRUE(eventually([&] { return last_logged_step() == viewer.workspace.source().step_number(); }));
}

TEST_P(Live, PausesWhereABreakHoldsAndTakesAnother) {
    start({"MOTE_WATCH_PAUSE=1"});
    Viewer viewer = attach();
    Playback playback(viewer);
    ASSERT_TRUE(comes_to_rest(playback, viewer));
    RunningPrograms& attached = programs_of(viewer);
    EXPECT_REFUSED(attached.set_break("heat > 1"), InputError, "heat");
    EXPECT_REFUSED(attached.set_break("forces: x > 1"), InputError, "positions");
    for (const auto& [condition, step] : {std::pair{"z == 20 && x == 3", 20U}, {"stamps: step == 45", 45U}}) {
        attached.set_break(condition);
        playback.toggle_pause();
        ASSERT_TRUE(plays_until(playback, [&] {
            return attached.status().is_paused && viewer.debugger.stop() &&
                   std::ranges::none_of(viewer.workspace.source().buffers(), &NamedBuffer::is_stale) &&
                   attached.status().conditions.empty() &&
                   viewer.workspace.source().step_number() == last_logged_step();
        }));
        EXPECT_EQ(viewer.workspace.source().step_number(), step);
        expect_a_whole_step(viewer);
    }
}

TEST_P(Live, WaitsAtAFindingUntilItsViewerHasGone) {
    start({"MOTE_WATCH_THEN=pause", "MOTE_WATCH_CONDITION=positions: z == 9"});
    ASSERT_TRUE(eventually([&] { return last_logged_step() == 9; }));
    {
        Viewer viewer = attach();
        EXPECT_TRUE(programs_of(viewer).status().is_paused);
        EXPECT_EQ(viewer.workspace.source().step_number(), 9U);
        expect_a_whole_step(viewer);
        EXPECT_EQ(last_logged_step(), 9U);
    }
    EXPECT_TRUE(goes_on());
}

TEST_P(Live, KeepsAndSavesTheLastStepOfAProgramThatCrashed) {
    start();
    Viewer viewer = attach();
    Playback playback(viewer);
    programs.clear();
    ASSERT_TRUE(plays_until(playback, [&] { return programs_of(viewer).status().has_ended; }));
    expect_a_whole_step(viewer);
    save_buffers(*shown_in(viewer).loaded(), scratch / "saved");
    const Series saved = Series::scan(scratch / "saved");
    EXPECT_THAT(saved.steps(), ::testing::ElementsAre(viewer.workspace.source().step_number()));
    expect_true_stamps(saved, "stamps", subject_count);
}

TEST_P(Live, AViewerThatNeverReadsOrTalksNonsenseDoesNoHarm) {
    namespace message = watching::message;
    start();
    {
        const watching::Descriptor deaf = watching::connect_to_program(folder());
        watching::send_message(deaf, message::Hello{});
        for (int i = 0; i < 50; ++i) watching::send_message(deaf, message::Next{});
        EXPECT_TRUE(goes_on());
        EXPECT_THAT(run_mote({"view", folder(), "--headless", "--json"}).err,
                    HasSubstr("another viewer is attached"));
    }
    for (const std::string_view nonsense :
         {"{", "[1]", R"({"kind":1})", R"({"kind":0,"protocol":99,"gpus":[]})"}) {
        const watching::Descriptor socket = watching::connect_to_program(folder());
        ASSERT_EQ(write(socket.number(), nonsense.data(), nonsense.size()), std::ssize(nonsense));
        while (watching::receive_message(socket)) {
        }
    }
    Viewer viewer = attach();
    expect_a_whole_step(viewer);
}

TEST_P(Live, ASecondViewerIsToldOfTheFirst) {
    start();
    const Viewer first = attach();
    EXPECT_REFUSED(attach(), InputError, "another viewer is attached");
}

TEST_P(Live, AnotherUserCannotAttach) {
    if (geteuid() != 0) GTEST_SKIP() << "only root can become another user";
    start();
    // This client skips the viewer's own test of who the program is, so that only the program's test is left.
    const char* client =
        "import os, socket, sys\n"
        "m = os.stat(sys.argv[1] + '/.mote-watch')\n"
        "os.setuid(int(sys.argv[2]))\n"
        "s = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)\n"
        "s.connect('\\0mote-watch-%x-%x-%x.%x' % (m.st_dev, m.st_ino, *divmod(m.st_mtime_ns, 10**9)))\n"
        "try:\n"
        "    s.send(b'{\"kind\":0,\"protocol\":1,\"gpus\":[]}')\n"
        "    print(len(s.recv(1000)) > 0)\n"
        "except ConnectionError:\n"
        "    print(False)\n";
    EXPECT_EQ(Process({"env", "python3", "-c", client, folder(), "65534"}).wait().out, "False\n");
    EXPECT_EQ(Process({"env", "python3", "-c", client, folder(), "0"}).wait().out, "True\n");
}

TEST_P(Live, RanksAreShownAndPausedAtOneStep) {
    for (const char* rank : {"RANK=0", "RANK=1"}) start({rank, "WORLD_SIZE=2", "MOTE_WATCH_PAUSE=1"});
    Viewer viewer = attach();
    Playback playback(viewer);
    ASSERT_EQ(viewer.workspace.source().point_sets().size(), 2U);
    ASSERT_TRUE(comes_to_rest(playback, viewer));
    playback.toggle_pause();
    for (int shown = 0; shown < 8; ++shown) {
        ASSERT_TRUE(plays_until(playback, [&, step = viewer.workspace.source().step_number()] {
            return viewer.workspace.source().step_number() > step;
        }));
        expect_a_whole_step(viewer,
                            true);  // these ranks never wait for each other, and so may drift far apart
    }
    playback.toggle_pause();
    ASSERT_TRUE(plays_until(playback, [&] {
        const auto last_of = [&](const char* rank) {
            return CallLog(folder() / rank).calls().at("stamps").back().step;
        };
        const std::uint64_t step = viewer.workspace.source().step_number();
        return programs_of(viewer).status().is_paused && last_of("rank-0") == step &&
               last_of("rank-1") == step &&
               std::ranges::none_of(viewer.workspace.source().buffers(), &NamedBuffer::is_stale);
    }));
    expect_a_whole_step(viewer);
}

TEST_P(Live, AFindingInOneRankPausesTheOthers) {
    start({"RANK=0", "WORLD_SIZE=2", "MOTE_WATCH_PAUSE=1"});
    start({"RANK=1", "WORLD_SIZE=2", "MOTE_WATCH_PAUSE=1", "MOTE_WATCH_THEN=pause",
           "MOTE_WATCH_CONDITION=positions: z == 9"});
    Viewer viewer = attach();
    Playback playback(viewer);
    ASSERT_TRUE(comes_to_rest(playback, viewer));
    playback.toggle_pause();
    ASSERT_TRUE(plays_until(playback, [&] { return viewer.debugger.stop().has_value(); }));
    const auto log_size = [&] {
        return std::filesystem::file_size(folder() / "rank-0" / CallLog::file_name);
    };
    EXPECT_TRUE(eventually(
        [&] {
            const auto before = log_size();
            std::this_thread::sleep_for(std::chrono::milliseconds(300));
            return log_size() == before;
        },
        20));
}

TEST_P(Live, EitherSideMayBeKilledAtAnyMoment) {
    const unsigned kills = number_from_environment("MOTE_STRESS_KILLS", 6);
    std::mt19937 random(kills);
    const auto moment = [&](unsigned most_ms) { return random() % (std::size_t{1000} * most_ms); };
    const auto free_bytes = [&] { return GetParam() ? device_memory_use().free_bytes : 0; };
    std::vector<std::size_t> free_mib;
    for (; std::cmp_less(2 * run, kills); ++run) {
        start({"MOTE_WATCH_EVERY=50", "MOTE_WATCH_DISK=20M",
               run % 2 == 0 ? "MOTE_WATCH_PAUSE=1" : "MOTE_WATCH_PAUSE=0"});
        {
            const Process killed(
                mote_command({"view", folder(), "--headless", "--json", "--size", "200x150"}));
            std::this_thread::sleep_for(std::chrono::microseconds(moment(GetParam() ? 1500 : 300)));
        }
        {
            Viewer viewer = attach();
            Playback playback(viewer);
            programs_of(viewer).run();
            ASSERT_TRUE(goes_on());
            std::jthread killer([&, delay = moment(100)] {
                std::this_thread::sleep_for(std::chrono::microseconds(delay));
                programs.front().send(SIGKILL);
            });
            ASSERT_TRUE(plays_until(playback, [&] {
                expect_a_whole_step(viewer);
                return programs_of(viewer).status().has_ended;
            }));
        }
        programs.clear();
        expect_true_stamps(Series::scan(folder()), "stamps", subject_count);
        EXPECT_GT(last_logged_step(), 0U);
        std::filesystem::remove_all(folder());
        free_mib.push_back(free_bytes() >> 20);
    }
    // A step that leaked would take at least 4 MiB in each round. The first rounds also load kernels.
    std::cout << fmt::format("free GPU memory after each round, in MiB: {}\n", fmt::join(free_mib, " "));
    EXPECT_TRUE(
        eventually([&] { return (free_bytes() >> 20) + 2 >= free_mib.at(free_mib.size() / 2); }, 100));
}

TEST_F(InWindow, ARunningProgramIsPausedSteppedBrokenAndSaved) {
    const Scratch scratch;
    std::optional<Process> program(
        subject(scratch / "", "live", {"MOTE_WATCH_PAUSE=1", "MOTE_WATCH_EVERY=0"}));
    start_again_with({"view", scratch / "", "--size", "1280x720"});
    ASSERT_TRUE(title_has("step 0\n"));
    click("Step program");
    EXPECT_TRUE(title_has("step 1\n"));
    click("program break");
    enter("z == 30");
    click("Run on");
    EXPECT_TRUE(title_has("step 30\n"));
    click("Step program");
    EXPECT_TRUE(title_has("step 31\n"));
    program.reset();
    click("Save this step");
    ASSERT_TRUE(eventually([&] { return has_saved("mote-recording/manifest.json"); }));
    expect_true_stamps(Series::scan(saved("mote-recording")), "stamps", subject_count);
    EXPECT_EQ(quit(), 0);
}

}  // namespace
}  // namespace mote::test
