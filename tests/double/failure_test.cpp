// These tests make each allocation, registration, map and copy of an operation fail in turn.
#include <GL/glew.h>

#include <mote/cuda/texture.hpp>
#include <mote/interop/shared_staging.hpp>
#include <mote/memory/pitched_buffer.hpp>

#include "double/state.hpp"
#include "stress/random_user.hpp"
#include "support/memories.hpp"
#include "support/scenes.hpp"

namespace mote::test {
namespace {

using fake::state;

/// Adds OpenGL's allocations and maps to the calls that can be made to fail, for as long as it exists.
class GlFaults {
public:
    GlFaults() {
        storage = std::exchange(glNamedBufferStorage,
                                [](GLuint name, GLsizeiptr bytes, const void* data, GLbitfield flags) {
                                    if (!fake::failure_is_due()) storage(name, bytes, data, flags);
                                });
        image = std::exchange(glTextureStorage2D,
                              [](GLuint name, GLsizei levels, GLenum format, GLsizei width, GLsizei height) {
                                  if (!fake::failure_is_due()) image(name, levels, format, width, height);
                              });
        volume = std::exchange(glTextureStorage3D, [](GLuint name, GLsizei levels, GLenum format,
                                                      GLsizei width, GLsizei height, GLsizei depth) {
            if (!fake::failure_is_due()) volume(name, levels, format, width, height, depth);
        });
        map = std::exchange(glMapNamedBufferRange,
                            [](GLuint name, GLintptr offset, GLsizeiptr bytes, GLbitfield flags) {
                                return fake::failure_is_due() ? nullptr : map(name, offset, bytes, flags);
                            });
        create = std::exchange(glCreateBuffers, [](GLsizei count, GLuint* names) {
            if (fake::failure_is_due()) return;
            live_buffers += count;
            create(count, names);
        });
        remove = std::exchange(glDeleteBuffers, [](GLsizei count, const GLuint* names) {
            live_buffers -= count;
            remove(count, names);
        });
    }
    GlFaults(const GlFaults&) = delete;
    GlFaults& operator=(const GlFaults&) = delete;
    ~GlFaults() {
        glNamedBufferStorage = storage;
        glTextureStorage2D = image;
        glTextureStorage3D = volume;
        glMapNamedBufferRange = map;
        glCreateBuffers = create;
        glDeleteBuffers = remove;
    }

    static inline int live_buffers = 0;

private:
    static inline PFNGLNAMEDBUFFERSTORAGEPROC storage;
    static inline PFNGLTEXTURESTORAGE2DPROC image;
    static inline PFNGLTEXTURESTORAGE3DPROC volume;
    static inline PFNGLMAPNAMEDBUFFERRANGEPROC map;
    static inline PFNGLCREATEBUFFERSPROC create;
    static inline PFNGLDELETEBUFFERSPROC remove;
};

/// Fails the first call, then the second, and so on until `operation` gets through. After each failure
/// nothing may have leaked, and `check_unchanged` is run. Returns how many failures there were.
template <class Operation, class Check>
long fail_each_call(const Operation& operation, const Check& check_unchanged) {
    const GlFaults faults;
    for (long turn = 0;; ++turn) {
        SCOPED_TRACE("failing call " + std::to_string(turn));
        const auto live_before = std::pair(state().live_things(), GlFaults::live_buffers);
        state().calls_until_failure = turn;
        try {
            operation();
            EXPECT_GE(std::exchange(state().calls_until_failure, -1), 0) << "a failure was swallowed";
            return turn;
        } catch (const Error& error) {
            if (std::exchange(state().calls_until_failure, -1) >= 0) throw;
            EXPECT_EQ(std::pair(state().live_things(), GlFaults::live_buffers), live_before) << error.what();
            EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
            check_unchanged();
        }
    }
}

class Failing : public MemoryTest {
protected:
    static PingPong<int> known_pair() {
        PingPong<int> pair(std::vector<int>{1, 2, 3}, memory());
        pair.fill(Side::write, 9);
        return pair;
    }

    static void expect_as_known(const PingPong<int>& pair, const Memory& in = memory()) {
        EXPECT_EQ(pair.memory(), in);
        EXPECT_FALSE(pair.mapped());
        EXPECT_EQ(pair.to_vector(Side::read), (std::vector{1, 2, 3}));
        EXPECT_EQ(pair.to_vector(Side::write), (std::vector{9, 9, 9}));
    }

    static long at_least(long calls) { return memory().kind() == MemoryKind::host ? 0 : calls; }
};

TEST_P(Failing, ConstructionLeavesNothing) {
    EXPECT_GE(fail_each_call([] { known_pair(); }, [] {}), at_least(4));
}

TEST_P(Failing, ResizeKeepsTheContents) {
    PingPong<int> pair = known_pair();
    EXPECT_GE(fail_each_call([&] { pair.resize(4); }, [&] { expect_as_known(pair); }), at_least(4));
    EXPECT_EQ(pair.to_vector(Side::read), (std::vector{1, 2, 3, 0}));
}

TEST_P(Failing, BuffersMoveTogetherOrNotAtAll) {
    for (const NamedMemory& other : all_memories()) {
        PingPong<int> a = known_pair();
        PingPong<int> b = known_pair();
        const long failures = fail_each_call([&] { move_together({a, b}, other.memory); },
                                             [&] {
                                                 expect_as_known(a);
                                                 expect_as_known(b);
                                             });
        EXPECT_EQ(failures == 0, other.memory == memory()) << other;
        expect_as_known(b, other.memory);
    }
}

TEST_P(Failing, AMappingTakesAllOrNothing) {
    PingPong<int> pair = known_pair();
    Buffer<int> for_cuda(1, vbo_memory());
    Buffer<int> for_host(1, host_vbo_memory());
    EXPECT_GE(fail_each_call([&] { const Mapping mapping({for_host, pair, for_cuda}); },
                             [&] {
                                 EXPECT_FALSE(for_cuda.mapped() || for_host.mapped());
                                 expect_as_known(pair);
                             }),
              3);
}

INSTANTIATE_TEST_SUITE_P(, Failing, ::testing::ValuesIn(all_memories()), ::testing::PrintToStringParamName());

using FailingElsewhere = GpuTest;

TEST_F(FailingElsewhere, PitchedMemoryArraysAndTexturesLeaveNothing) {
    EXPECT_EQ(fail_each_call([] { const PitchedBuffer<int> rows({5, 3}); }, [] {}), 2);
    EXPECT_EQ(fail_each_call([] { const Texture texture(Array3D<float>(std::vector<float>(8), {2, 2, 2})); },
                             [] {}),
              3);
}

TEST_F(FailingElsewhere, AdoptionLeavesTheCallersVbos) {
    const PingPong<int> owner(std::vector<int>{4, 5}, host_vbo_memory());
    const auto adopt = [&] { adopt_vbos<int>(vbo_name(owner, Side::read), vbo_name(owner, Side::write)); };
    EXPECT_EQ(fail_each_call(adopt, [&] { EXPECT_EQ(owner.to_vector(Side::read), (std::vector{4, 5})); }), 2);
}

TEST_F(FailingElsewhere, TheSceneGoesOnAfterAFailedSwitchOrCount) {
    // A failure of shared staging is not an error, as the next test shows, so it is turned off here.
    Machine without_staging = machine();
    without_staging.shared_staging = false;
    for (const ModeInfo& from : modes) {
        for (const ModeInfo& to : modes) {
            Viewer viewer(without_staging, SceneRequest{&scene_types().front(), flow_with(50)}, {from.mode});
            const std::string checksum = viewer.workspace.checksum();
            const auto unchanged_in = [&](Mode mode) {
                return [&, mode] {
                    EXPECT_EQ(viewer.workspace.placement().mode, mode);
                    EXPECT_EQ(viewer.workspace.checksum(), checksum);
                };
            };
            EXPECT_EQ(fail_each_call([&] { viewer.set_mode(to.mode); }, unchanged_in(from.mode)) == 0,
                      from.mode == to.mode);
            EXPECT_GE(fail_each_call([&] { viewer.set_count(60); }, unchanged_in(to.mode)), 4);
        }
    }
}

TEST_F(FailingElsewhere, SharedStagingLeavesNothingAndIsThenDoneWithout) {
    const long calls = fail_each_call([] { const SharedStaging staging(1000); }, [] {});
    EXPECT_GE(calls, 3);
    const GlFaults faults;
    for (long turn = 0; turn <= calls; ++turn) {
        state().calls_until_failure = turn;
        EXPECT_EQ(SharedStaging::if_possible(1000) != nullptr, turn == calls);
        EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
    }
}

TEST_F(FailingElsewhere, APictureCanBeTriedAgain) {
    for (const Renderer renderer : {Renderer::gl, Renderer::splat}) {
        Viewer viewer(machine(), SceneRequest{&scene_types().front(), flow_with(500)}, {Mode::interop},
                      {renderer});
        viewer.display.settings().bloom = 1;
        Image picture;
        EXPECT_GE(fail_each_call([&] { picture = viewer.picture({64, 64}); }, [] {}), 3);
        EXPECT_EQ(picture.rgb, viewer.picture({64, 64}).rgb);
    }
}

TEST_F(FailingElsewhere, ASurfaceCanBeTriedAgain) {
    const SceneType& water = scene_type("water");
    Viewer viewer(machine(), SceneRequest{&water, {200, 1, water.parameters}, {}}, {Mode::interop},
                  {Renderer::gl});
    viewer.display.settings().style = Style::surface;
    Image picture;
    EXPECT_GE(fail_each_call([&] { picture = viewer.picture({32, 32}); }, [] {}), 8);
    EXPECT_EQ(picture.rgb, viewer.picture({32, 32}).rgb);
}

TEST_F(FailingElsewhere, TheSceneGoesOnAfterATreeOrDataHasFailedToOpen) {
    const SceneType& galaxy = scene_type("galaxy");
    Parameters with_tree = galaxy.parameters;
    with_tree.assign("solver=tree");
    const Scratch scratch;
    for (const char* name : {"fluid_positions_0.npy", "wall_positions_0.npy"})
        std::ignore =
            scratch.write(name, npy_of("(4, 3)", std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 3, 2, 1}));
    for (const Mode mode : {Mode::interop, Mode::external}) {
        for (const LoadRequest& request :
             {LoadRequest(SceneRequest{&galaxy, {100, 1, with_tree}, {}}), read_paths({scratch / ""})}) {
            Viewer viewer(machine(), SceneRequest{&scene_types().front(), flow_with(50)}, {mode});
            const std::string checksum = viewer.workspace.checksum();
            EXPECT_GE(fail_each_call([&] { viewer.open(request); },
                                     [&] { EXPECT_EQ(viewer.workspace.checksum(), checksum); }),
                      4);
        }
    }
}

TEST_F(FailingElsewhere, TheStepsBeforeAFailureInAFrameStand) {
    const GlFaults faults;
    for (const Mode mode : {Mode::interop, Mode::device, Mode::pinned}) {
        Viewer unbroken(machine(), SceneRequest{&scene_types().front(), flow_with(50)}, {mode});
        Viewer broken(machine(), SceneRequest{&scene_types().front(), flow_with(50)}, {mode}, {Renderer::gl});
        int failures = 0;
        for (long turn = 0; turn < 8; ++turn) {
            state().calls_until_failure = turn;
            failures += throws<Error>([&] { broken.frame(3, {}); }, "cannot") ? 1 : 0;
            state().calls_until_failure = -1;
            advance(unbroken, static_cast<unsigned>(broken.workspace.source().step_number() -
                                                    unbroken.workspace.source().step_number()));
            EXPECT_EQ(broken.workspace.checksum(), unbroken.workspace.checksum())
                << to_string(mode) << ", call " << turn;
        }
        EXPECT_GE(failures, 2) << to_string(mode);
    }
}

TEST_F(FailingElsewhere, RandomActionsGoOnAfterAnyCallHasFailed) {
    const GlFaults faults;
    RandomUser user(machine(), number_from_environment("MOTE_STRESS_SEED", 1), 300);
    int failures = 0;
    for (unsigned action = 0; action < number_from_environment("MOTE_STRESS_ACTIONS", 300); ++action) {
        state().calls_until_failure = action % 23;
        try {
            user.act();
        } catch (const Error& error) {
            EXPECT_LT(state().calls_until_failure, 0) << error.what();
            ++failures;
            user.forget_checksums();
        }
        state().calls_until_failure = -1;
        EXPECT_NO_THROW(user.act());
        ASSERT_FALSE(HasFailure()) << "action " << action << ", after " << user.recent_actions();
    }
    EXPECT_GT(failures, 30);
}

}  // namespace
}  // namespace mote::test
